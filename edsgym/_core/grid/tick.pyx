"""One tick, in GVGAI's order: the avatar, other sprites, timers, rules, deaths, endings."""

from edsgym._core.grid.collisions cimport run_pending_rules
from edsgym._core.grid.layout cimport (
    DISABLED, DOOMED, LAST_TICK, NEVER, NIL, NONE, STANDING, Apply, Ending, Herd, Kind, Rule,
    Sprite, Tables, Turn,
)
from edsgym._core.grid.population cimport admit, remove, start_timer, sweep
from edsgym._core.grid.sprites cimport among, begin_turn, kind_of, record, stand_in
from edsgym._core.model cimport LOSS, WIN


cdef void tick(World* world, int action) noexcept nogil:
    world.head.tick += 1
    world.head.touch_count = 0
    move_avatar(world, action)
    move_others(world)
    if world.head.next_alarm <= world.head.tick:
        ring_timers(world)
    run_pending_rules(world)
    if world.doomed_count or world.falling_count:
        sweep(world)
    if world.head.recount or world.head.tick >= world.tables.first_timeout:
        check_endings(world)


cdef inline void move_avatar(World* world, int action) noexcept nogil:
    if world.head.avatar == NONE:
        return
    cdef Sprite* avatar = record(world, world.head.avatar)
    cdef const Kind* kind = kind_of(world, avatar)
    if avatar.flags & DISABLED:
        return
    world.action = action if (kind.actions >> action) & 1 else NIL
    begin_turn(avatar)
    (<Turn>kind.turn)(world, kind, avatar, 1)
    admit(world)


cdef inline void move_others(World* world) noexcept nogil:
    cdef const Tables* tables = world.tables
    cdef const Kind* kind
    cdef Herd* herd
    cdef int index
    for index in range(tables.turn_count):
        kind = &tables.kinds[tables.turn_order[index]]
        herd = &world.herds[tables.turn_order[index]]
        if herd[1].start == herd.start:
            continue
        if kind.inert:
            if herd.restless == 0:
                continue
            herd.restless -= 1
        (<Turn>kind.turn)(world, kind, record(world, herd.start), herd[1].start - herd.start)
        admit(world)


cdef void ring_timers(World* world) noexcept nogil:
    cdef const Rule* rule
    cdef Sprite* timer = next_timer(world)
    cdef int index
    while timer != NULL and timer.x <= world.head.tick:
        index = timer.counter
        rule = &world.tables.rules[index]
        remove(world, timer)
        if rule.spriteless:
            (<Apply>rule.effect.apply)(world, &rule.effect, NULL, NULL)
            world.head.score += rule.effect.score
        else:
            apply_to_each(world, rule)
        if rule.every:
            start_timer(world, index, world.head.tick + rule.every)
        admit(world)
        timer = next_timer(world)
    world.head.next_alarm = NEVER if timer == NULL else timer.x


cdef inline Sprite* next_timer(World* world) noexcept nogil:
    """The one due first (its x); of several, the newest."""
    cdef Herd* timers = &world.herds[world.tables.kind_count]
    cdef Sprite* first = NULL
    cdef Sprite* timer
    cdef int index
    for index in range(timers.start, timers[1].start):
        timer = record(world, index)
        if not timer.flags & DOOMED and (first == NULL or timer.x <= first.x):
            first = timer
    return first


cdef inline void apply_to_each(World* world, const Rule* rule) noexcept nogil:
    """A timed rule scores for every sprite, whatever its effect's own condition says."""
    cdef const Tables* tables = world.tables
    cdef Apply apply = <Apply>rule.effect.apply
    cdef Sprite spare
    cdef int kind, index
    for kind in range(tables.kind_count):
        if not among(rule.first.members, kind):
            continue
        for index in range(tables.kinds[kind].first_tile, tables.kinds[kind].last_tile):
            if world.fates[tables.tiles[index].fate] == STANDING:
                apply(world, &rule.effect, stand_in(world, index, &spare), NULL)
                world.head.score += rule.effect.score
        for index in range(world.herds[kind].start, world.herds[kind + 1].start):
            if not record(world, index).flags & (DOOMED | DISABLED):
                apply(world, &rule.effect, record(world, index), NULL)
                world.head.score += rule.effect.score
        admit(world)


cdef inline void check_endings(World* world) noexcept nogil:
    cdef int index
    world.head.recount = False
    for index in range(world.tables.ending_count):
        if holds(world, &world.tables.endings[index]):
            world.head.outcome = WIN if world.tables.endings[index].win else LOSS
            return
    if world.head.tick >= LAST_TICK:
        world.head.outcome = LOSS


cdef inline bint holds(const World* world, const Ending* ending) noexcept nogil:
    cdef int kind, alive = 0
    if ending.timeout:
        return world.head.tick >= ending.limit
    for kind in range(ending.low, ending.high):
        alive += ending.weights[kind] * (world.herds[kind].count - world.herds[kind].disabled)
    return alive == ending.limit if ending.exact else alive <= ending.limit
