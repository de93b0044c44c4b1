"""Heuristics that seek what is new: places, kinds of sprite, and interactions."""

from libc.stdint cimport uint32_t, uint64_t
from libc.stdlib cimport free
from libc.string cimport memset

from edsgym._core.buffer cimport Buffer, require
from edsgym._core.model cimport AVATAR, FIRED, LOSS, OFF_MAP, WIN, Model, Outcome, Place, Touch
from edsgym._core.rng cimport scramble
from edsgym._core.search.base.keyset cimport KeySet, add_key, forget_keys, has_key


cdef enum:
    NEW_INTERACTION = 1000


cdef inline void* zeroed(Buffer* buffer, size_t size) except NULL:
    require(buffer, size + 1)
    return memset(buffer.data, 0, size)


cdef class EMH(Heuristic):
    """EMH()\n--\n
    Rewards exploration, of cells that the avatar has never really stood on."""

    cdef Buffer visited
    cdef Place real_place

    def __cinit__(self):
        self.summed = True

    def __dealloc__(self):
        free(self.visited.data)

    cdef int forget(self, Model real) except -1:
        zeroed(&self.visited, real.cell_count)
        return 0

    cdef int remember(self, Model real) except -1:
        self.real_place = real.place_of(self.player)
        if self.real_place.cell != OFF_MAP:
            self.visited.data[self.real_place.cell] = True
        return 0

    cdef double value(self, Model state, int depth) except? -1e300 nogil:
        cdef Outcome outcome = state.outcome_of(self.player)
        if outcome == WIN:
            return DECISIVE
        cdef Place place = state.place_of(self.player)
        if outcome == LOSS or place.cell == OFF_MAP:
            return -DECISIVE
        if not self.visited.data[place.cell]:
            return 100
        return -50 if place.x == self.real_place.x and place.y == self.real_place.y else -25


cdef class Knowledge(Heuristic):
    """Remembers which kinds have been seen, and how often each has been touched or shot."""

    cdef Buffer seen, tally
    cdef int* tries  # two for each kind: by the avatar, and by what it fires
    cdef int total_tries, known_interactions
    cdef bint only_shots  # no other kind of sprite counts as new

    def __cinit__(self):
        self.summed = True

    def __dealloc__(self):
        free(self.seen.data)
        free(self.tally.data)

    cdef int forget(self, Model real) except -1:
        zeroed(&self.seen, real.kind_count)
        self.tries = <int*>zeroed(&self.tally, 2 * real.kind_count * sizeof(int))
        self.total_tries = self.known_interactions = 0
        return 0

    cdef int remember(self, Model real) except -1:
        cdef const Touch* touches
        cdef int index
        self.note_kinds(real)
        for index in range(real.touches(&touches)):
            self.known_interactions += self.tries_of(&touches[index])[0] == 0
            self.tries_of(&touches[index])[0] += 1
            self.total_tries += 1
        return 0

    cdef inline int* tries_of(self, const Touch* touch) noexcept nogil:
        return &self.tries[2 * touch.kind + touch.fired]

    cdef inline bint shows_new_kind(self, Model state) noexcept nogil:
        cdef int kind
        for kind in range(self.kind_count):
            if not self.seen.data[kind] and state.population(kind):
                if state.category_of(kind) == FIRED:
                    return True
                if state.category_of(kind) != AVATAR and not self.only_shots:
                    return True
        return False

    cdef inline void note_kinds(self, Model state) noexcept nogil:
        cdef int kind
        for kind in range(state.kind_count):
            if not self.seen.data[kind] and state.population(kind):
                self.seen.data[kind] = True

    cdef inline int fewest_tries(self, const Touch* touches, int count) noexcept nogil:
        cdef int index, fewest = self.total_tries + 1
        for index in range(count):
            fewest = min(fewest, self.tries_of(&touches[index])[0])
        return fewest


cdef inline uint64_t touch_key(const Touch* touch) noexcept nogil:
    cdef uint64_t place = <uint64_t><uint32_t>touch.x << 32 | <uint32_t>touch.y
    return scramble(scramble(place) + 2 * touch.kind + touch.fired)


cdef class KDH(Knowledge):
    """KDH()\n--\n
    Rewards discovery, of new kinds of sprite, new interactions, and old ones in new places."""

    cdef KeySet touch_keys

    def __dealloc__(self):
        forget_keys(&self.touch_keys)

    cdef int forget(self, Model real) except -1:
        forget_keys(&self.touch_keys)
        return Knowledge.forget(self, real)

    cdef int remember(self, Model real) except -1:
        cdef const Touch* touches
        cdef int index
        for index in range(real.touches(&touches)):
            add_key(&self.touch_keys, touch_key(&touches[index]))
        return Knowledge.remember(self, real)

    cdef double value(self, Model state, int depth) except? -1e300 nogil:
        cdef Outcome outcome = state.outcome_of(self.player)
        if outcome == WIN:
            return DECISIVE
        if outcome == LOSS or state.place_of(self.player).cell == OFF_MAP:
            return -DECISIVE
        if self.shows_new_kind(state):
            return DECISIVE // 2
        cdef const Touch* touches
        cdef int index, value = -25, count = state.touches(&touches)
        if self.fewest_tries(touches, count) == 0:
            return NEW_INTERACTION
        for index in range(count):
            if not has_key(&self.touch_keys, touch_key(&touches[index])):
                value = max(value, 25 if touches[index].fired else 50)
        return value


cdef class KEH(Knowledge):
    """KEH()\n--\n
    Estimates knowledge, by rewarding interactions that were seldom tried. It avoids an ending."""

    def __cinit__(self):
        self.only_shots = True

    cdef double value(self, Model state, int depth) except? -1e300 nogil:
        cdef Outcome outcome = state.outcome_of(self.player)
        if outcome == WIN:
            return -DECISIVE // 2
        if outcome == LOSS or state.place_of(self.player).cell == OFF_MAP:
            return -DECISIVE
        if self.shows_new_kind(state):
            return DECISIVE
        cdef const Touch* touches
        cdef int count = state.touches(&touches), fewest = self.fewest_tries(touches, count)
        if count == 0:
            return -50.0 / self.known_interactions if self.known_interactions else 0
        return 100 * (1 - <double>fewest / self.total_tries) if fewest else NEW_INTERACTION
