"""A board that notes which rules fire, and what the players touch, in any of its states."""

from libc.stdint cimport uint8_t

from edsgym._core.grid.layout cimport BARRIER, DISABLED, UNSCORED, Effect, Rule, Sprite, World
from edsgym._core.grid.sprites cimport in_cells, is_doomed, on_screen


cdef enum:  # what is known of a rule
    MET = 1  # its effect was applied
    FIRED_ONCE = 2  # and any condition of that held
    MUST_KILL = 4  # its report does not tell whether the condition held


cdef struct Notes:
    const Rule* rules  # the real ones
    uint8_t* marks  # for each of them
    uint8_t* touched  # for each kind, a byte for each cell and then one for anywhere
    size_t places  # those bytes of a kind


cdef inline void note_touched(const World* world, Notes* notes, const Sprite* it) noexcept nogil:
    cdef uint8_t* places = notes.touched + it.kind * notes.places
    places[notes.places - 1] = True
    if on_screen(world.tables, it.x, it.y):
        places[
            in_cells(world.tables, it.y) * world.tables.width + in_cells(world.tables, it.x)
        ] = True


cdef int noted_for_all(
    World* world, const Effect* effect, Sprite* it, Sprite** others, int count
) noexcept nogil:
    cdef Notes* notes = <Notes*>world.tables.listener
    cdef int slot, report, index = index_of(world, effect)
    cdef const Rule* real = &notes.rules[index]
    cdef bint by_player = False
    for slot in range(max(count, 1) if real.noted and others[0] != NULL else 0):
        if is_players(world, it):
            note_touched(world, notes, others[slot])
            by_player = True
        if is_players(world, others[slot]):
            note_touched(world, notes, it)
    report = apply_really(world, real, it, others, count)
    notes.marks[index] |= MET
    if (report != UNSCORED and not notes.marks[index] & MUST_KILL) or (
        it != NULL and (is_doomed(world, it) or it.flags & DISABLED)
    ):
        notes.marks[index] |= FIRED_ONCE
        if not real.noted or (by_player and real.contact == BARRIER):
            world.tables.rules[index] = real[0]  # it can tell no more, so it takes its shortcuts
    return report


cdef int noted(World* world, const Effect* effect, Sprite* it, Sprite* other) noexcept nogil:
    return noted_for_all(world, effect, it, &other, 0)


cdef class CoveredBoard(Board):
    """CoveredBoard(placement, rows, width, salt, killers)\n--\n
    Its states play as those of any board. `killers` are the interactions that fire only by killing.
    """

    cdef Notes notes
    cdef list blocks

    def __cinit__(self, placement, rows, width, salt, killers):
        cdef int index, count = self.tables.rule_count + self.program.timed_count
        self.blocks, self.notes.rules = [], self.tables.rules
        self.notes.places = self.tables.width * self.tables.height + 1
        self.notes.marks = <uint8_t*>allocate(self.blocks, count)
        self.notes.touched = <uint8_t*>allocate(
            self.blocks, self.tables.kind_count * self.notes.places
        )
        for index in range(count):
            self.notes.marks[index] = MUST_KILL * (
                interaction_of(&self.notes.rules[index]) in killers
            )
        divert(&self.tables, count, self.blocks, &self.notes, noted, noted_for_all)

    def interactions(self, bint fired):
        """Return the numbers of those whose effect was applied; with `fired`, to some purpose."""
        return {
            interaction_of(&self.notes.rules[index])
            for index in range(self.tables.rule_count + self.program.timed_count)
            if self.notes.marks[index] & (FIRED_ONCE if fired else MET)
        }

    def touched(self, int kind):
        """Return a byte for each cell, and one for anywhere: whether a player met one there."""
        if not 0 <= kind < self.tables.kind_count:
            raise IndexError(f"there is no kind {kind}")
        return (<char*>self.notes.touched + kind * self.notes.places)[:self.notes.places]
