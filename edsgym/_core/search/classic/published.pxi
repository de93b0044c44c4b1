"""Where the agents of the ensemble paper, as they were run, depart from its text."""

from libc.math cimport fabs
from libc.stdint cimport int64_t
from libc.stdlib cimport free

from edsgym._core.buffer cimport Buffer, require
from edsgym._core.model cimport (
    LOSS, NPC, PORTAL, WIN, Category, Model, Outcome, Place, Sighting, Touch
)


cdef class LastRolloutRS(RS):
    """LastRolloutRS(heuristic=None, *, depth=10, idle=True)\n--\n
    This RS chooses by its best rollout, but argues with the value of its last."""

    cdef int search(self) except -1 nogil:
        self.worth = self.sample()
        return 0


cdef class OwnSubtreeOLETS(OLETS):
    """OwnSubtreeOLETS(heuristic=None, *, idle=False)\n--\n
    This OLETS keeps the subtree of the move that it proposed, whichever was played."""

    cdef int proposed

    cdef int follow(self, int action) except -1:
        return 0

    cdef int search(self) except -1 nogil:
        if self.node_count:
            with gil:
                OLETS.follow(self, self.proposed)
        OLETS.search(self)
        self.proposed = self.choice
        return 0


cdef class UnscaledMCTS(MCTS):
    """UnscaledMCTS(heuristic=None, *, depth=10, exploration=1.4142135623730951, idle=False)\n--\n
    This MCTS does not normalise values, so large ones drown its exploration."""

    def __cinit__(self):
        self.unscaled = True


cdef class EagerKDH(KDH):
    """EagerKDH()\n--\n
    This KDH knows a kind of sprite from its first simulated sight, and so rewards it once."""

    cdef double value(self, Model state, int depth) except? -1e300 nogil:
        cdef double value = KDH.value(self, state, depth)
        self.note_kinds(state)
        return value


cdef class EagerKEH(KEH):
    """EagerKEH()\n--\n
    This KEH rewards a kind of shot once, and counts simulated interactions as tried."""

    cdef Buffer counts  # as `tries`, with the simulated ones
    cdef int64_t total
    cdef int known

    def __dealloc__(self):
        free(self.counts.data)

    cdef int forget(self, Model real) except -1:
        zeroed(&self.counts, 2 * real.kind_count * sizeof(int64_t))
        self.total = self.known = 0
        return KEH.forget(self, real)

    cdef int remember(self, Model real) except -1:
        self.count(real)
        return KEH.remember(self, real)

    cdef int64_t count(self, Model state) noexcept nogil:
        """Add the state's interactions, and return the lowest of their counts, or 0 for none."""
        cdef const Touch* touches
        cdef int64_t* count
        cdef int64_t fewest = 0
        cdef int index
        for index in range(state.touches(&touches)):
            count = <int64_t*>self.counts.data + 2 * touches[index].kind + touches[index].fired
            self.known += count[0] == 0
            self.total += 1
            count[0] += 1
            fewest = min(fewest, count[0]) if index else count[0]
        return fewest

    cdef double value(self, Model state, int depth) except? -1e300 nogil:
        cdef double value = KEH.value(self, state, depth)
        cdef int64_t fewest = self.count(state)
        self.note_kinds(state)
        if fabs(value) >= NEW_INTERACTION:
            return value
        if fewest:
            return 100 * (1 - <double>fewest / self.total)
        return -(50 // self.known) if self.known else 0


cdef class CornerDistance(Heuristic):
    """CornerDistance()\n--\n
    This is Distance as GVGAI's OSLA has it, which measures an NPC from the top left corner.

    Only the last kind of portal or of NPC is measured. NPCs count only until a portal is seen.
    """

    cdef Buffer seen
    cdef bint knows_portals

    def __dealloc__(self):
        free(self.seen.data)

    cdef int forget(self, Model real) except -1:
        self.knows_portals = False
        return 0

    cdef int remember(self, Model real) except -1:
        cdef Sighting _portal
        self.knows_portals |= self.survey(real, PORTAL, &_portal) > 0
        return 0

    cdef double value(self, Model state, int depth) except? -1e300 nogil:
        cdef Outcome outcome = state.outcome_of(self.player)
        if outcome == WIN or outcome == LOSS:
            return 1e15 if outcome == WIN else -1e15
        cdef double score = state.score_of(self.player)
        cdef Place avatar = state.place_of(self.player)
        cdef Sighting nearest
        if self.survey(state, PORTAL, &nearest):
            return score - 10 * squared_distance(&nearest, avatar.x, avatar.y)
        cdef int npcs = 0 if self.knows_portals else self.survey(state, NPC, &nearest)
        return score - 100 * npcs - squared_distance(&nearest, -1, -1) / 100 if npcs else score

    cdef int survey(self, Model state, Category category, Sighting* nearest) except -1 nogil:
        """Count the sprites of a category, and find the nearest of its last kind."""
        cdef Place avatar = state.place_of(self.player)
        cdef Sighting* seen
        cdef double squared, least = 0
        cdef int kind, index, count = 0
        for kind in range(state.kind_count):
            if state.category_of(kind) != category:
                continue
            require(&self.seen, state.population(kind) * sizeof(Sighting))
            seen = <Sighting*>self.seen.data
            for index in range(state.sightings(kind, seen)):
                squared = squared_distance(&seen[index], avatar.x, avatar.y)
                if index == 0 or squared < least:
                    nearest[0], least = seen[index], squared
                count += 1
        return count
