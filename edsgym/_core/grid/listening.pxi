"""Hearing of each effect as it is applied. It takes a copy of the rules, so others pay nothing."""

from libc.string cimport memcpy

from edsgym._core.grid.layout cimport (
    BARRIER, ON_TILES, Apply, ApplyToAll, Effect, Rule, Sprite, Tables, World,
)


cdef int divert(
    Tables* tables, int count, list owner, void* listener, Apply one, ApplyToAll all
) except -1:
    """Give the tables rules of their own, whose effects all go through the listener."""
    cdef Rule* rule
    cdef int index
    tables.rules = <Rule*>memcpy(
        allocate(owner, count * sizeof(Rule)), tables.rules, count * sizeof(Rule)
    )
    tables.listener = listener
    for index in range(count):
        rule = &tables.rules[index]
        rule.effect.apply = <size_t>all if rule.effect.batch else <size_t>one
        rule.idempotent = rule.final = False
        if rule.contact == BARRIER:
            rule.contact = ON_TILES
        choose_runner(tables, rule)
    return 0


cdef inline int index_of(const World* world, const Effect* effect) noexcept nogil:
    """Of its rule, in the tables."""
    return (<char*>effect - <char*>world.tables.rules) // sizeof(Rule)


cdef inline int interaction_of(const Rule* rule) noexcept nogil:
    return max(rule.number, rule.effect.number)


cdef inline int apply_really(
    World* world, const Rule* real, Sprite* it, Sprite** others, int count
) noexcept nogil:
    """The count is 0 for an effect that takes one second sprite."""
    if count:
        return (<ApplyToAll>real.effect.apply)(world, &real.effect, it, others, count)
    return (<Apply>real.effect.apply)(world, &real.effect, it, others[0])
