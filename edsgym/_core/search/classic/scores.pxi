"""Heuristics that follow the score and the outcome."""

from libc.math cimport INFINITY, fabs
from libc.stdlib cimport free

from edsgym._core.buffer cimport Buffer, require
from edsgym._core.model cimport LOSS, NPC, PORTAL, WIN, Category, Model, Outcome, Place, Sighting


cdef enum:
    DECISIVE = 10000  # what the paper's heuristics give for a win, and take for a loss


cdef class FadingLoss(Heuristic):
    """FadingLoss()\n--\n
    Adds a win or a loss to the score, in proportion to it. A later loss costs less."""

    cdef double value(self, Model state, int depth) except? -1e300 nogil:
        cdef Outcome outcome = state.outcome_of(self.player)
        cdef double score = state.score_of(self.player), stake = 1 + fabs(score)
        if outcome == LOSS:
            return score - stake * 2000 / ((depth + 1.0) * (depth + 1.0))
        return score + stake * 100 if outcome == WIN else score


cdef class WMH(Heuristic):
    """WMH()\n--\n
    Values winning: it gives the outcome, or else the score gained since the real state."""

    cdef double real_score

    def __cinit__(self):
        self.summed = True

    cdef int remember(self, Model real) except -1:
        self.real_score = real.score_of(self.player)
        return 0

    cdef double value(self, Model state, int depth) except? -1e300 nogil:
        cdef Outcome outcome = state.outcome_of(self.player)
        if outcome == WIN or outcome == LOSS:
            return DECISIVE if outcome == WIN else -DECISIVE
        return state.score_of(self.player) - self.real_score


cdef inline double squared_distance(const Sighting* sprite, double x, double y) noexcept nogil:
    return (sprite.x - x) * (sprite.x - x) + (sprite.y - y) * (sprite.y - y)


cdef class Distance(Heuristic):
    """Distance()\n--\n
    Values the score and a near portal; with no portal, having few NPCs and being near one."""

    cdef Buffer seen

    def __dealloc__(self):
        free(self.seen.data)

    cdef double value(self, Model state, int depth) except? -1e300 nogil:
        cdef Outcome outcome = state.outcome_of(self.player)
        cdef double score = state.score_of(self.player), squared
        if outcome == WIN or outcome == LOSS:
            return 1e15 if outcome == WIN else -1e15
        if self.survey(state, PORTAL, &squared):
            return score - 10 * squared
        cdef int npcs = self.survey(state, NPC, &squared)
        return score - 100 * npcs - squared / 100 if npcs else score

    cdef int survey(self, Model state, Category category, double* squared) except -1 nogil:
        """Count the sprites of a category, and find the squared distance to the nearest."""
        cdef Place avatar = state.place_of(self.player)
        cdef Sighting* seen
        cdef int kind, index, count = 0
        squared[0] = INFINITY
        for kind in range(state.kind_count):
            if state.category_of(kind) != category:
                continue
            require(&self.seen, state.population(kind) * sizeof(Sighting))
            seen = <Sighting*>self.seen.data
            for index in range(state.sightings(kind, seen)):
                squared[0] = min(squared[0], squared_distance(&seen[index], avatar.x, avatar.y))
                count += 1
        return count
