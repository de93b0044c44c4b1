"""How far each piece is from scoring, as learned from the pushes that a search has seen.

A piece is something that the avatar moves, such as a box. One from whose place no pushes are known
to score is stranded, and whatever it could have won may be lost for good.
"""

from libc.stdint cimport uint16_t, uint32_t, uint64_t

from edsgym._core.model cimport MOVABLE, Sighting
from edsgym._core.search.council.hashes cimport hash_sighting


cdef enum:
    SPOTS = 1 << 15
    SOURCES = 5


cdef struct Spot:  # a kind of piece in one place
    uint32_t mark  # of the last state that had it
    uint16_t distance  # one more than the pushes to a gain, or 0 if none are known
    uint16_t sources[SOURCES]  # where it has been pushed here from


cdef struct Prospect:  # of a state
    int stranded  # pieces
    int distance  # summed over the others


cdef class Pieces:
    """Compares the pieces of a state with those of the state that it came from."""

    cdef Spot[SPOTS] spots
    cdef uint32_t mark
    cdef uint64_t total  # of the hashes of the marked pieces
    cdef int count  # of those
    cdef bint pay  # some push has scored
    cdef bint all_can_score  # in some state; until then, they may be just in the way

    cdef inline bint is_piece(self, Observer observer, const Sighting* seen) noexcept nogil:
        return seen.category == MOVABLE and not observer.traits[seen.kind] & (SELF_MOVING | RANDOM)

    cdef void start_from(self, Observer observer) noexcept nogil:
        """Mark the pieces of the state that was observed last."""
        cdef const Sighting* seen = <Sighting*>observer.seen.data
        cdef int index
        self.mark, self.total, self.count = self.mark + 1, 0, 0
        for index in range(observer.seen_count):
            if self.is_piece(observer, &seen[index]):
                self.total, self.count = self.total + hash_sighting(&seen[index]), self.count + 1
                self.spots[hash_sighting(&seen[index]) % SPOTS].mark = self.mark

    cdef void learn(self, Observer observer, double gain) noexcept nogil:
        """Learn from the state that was observed last, if one piece has moved."""
        cdef const Sighting* seen = <Sighting*>observer.seen.data
        cdef uint64_t piece, source = self.total, target = 0
        cdef int index, stayed = 0
        for index in range(observer.seen_count):
            if self.is_piece(observer, &seen[index]):
                piece = hash_sighting(&seen[index])
                if self.spots[piece % SPOTS].mark == self.mark:
                    source, stayed = source - piece, stayed + 1
                else:
                    target = piece
        if stayed == self.count - 1:
            self.pay |= gain > 0
            self.link(source % SPOTS, target % SPOTS, gain)

    cdef Prospect judge(self, Observer observer) noexcept nogil:
        """Judge the state that was observed last."""
        cdef const Sighting* seen = <Sighting*>observer.seen.data
        cdef Prospect prospect = Prospect(0, 0)
        cdef int index, distance
        for index in range(observer.seen_count if self.pay else 0):
            if self.is_piece(observer, &seen[index]):
                distance = self.spots[hash_sighting(&seen[index]) % SPOTS].distance
                prospect.stranded += not distance
                prospect.distance += distance
        self.all_can_score |= prospect.distance > 0 and prospect.stranded == 0
        if not self.all_can_score:
            prospect = Prospect(0, 0)
        return prospect

    cdef void link(self, int source, int target, double gain) noexcept nogil:
        """Note a push. A piece that has scored is still home while it keeps its points."""
        cdef Spot* spot = &self.spots[target]
        cdef int index = 0
        if target:  # or the piece has gone
            while index < SOURCES - 1 and spot.sources[index] not in (0, source):
                index += 1
            spot.sources[index] = source
        if gain > 0 or gain == 0 and self.spots[source].distance == 1:
            self.shorten(target, 1)
        if gain > 0 or spot.distance:
            self.shorten(source, 2 if gain > 0 else spot.distance + 1)

    cdef void shorten(self, int at, int distance) noexcept nogil:
        cdef int index
        if at and distance < (self.spots[at].distance or 256):
            self.spots[at].distance = distance
            for index in range(SOURCES):
                self.shorten(self.spots[at].sources[index], distance + 1)
