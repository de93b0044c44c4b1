"""Experiments that show whether a game is deterministic, and what happens if its player idles."""

from libc.stdint cimport uint64_t, uint8_t
from libc.stdlib cimport free
from libc.string cimport memset

from edsgym._core.buffer cimport Buffer, require
from edsgym._core.model cimport LOSS, NO_ACTION, WIN, Model, Place, Sighting
from edsgym._core.rng cimport random_below, random_word
from edsgym._core.search.looks cimport hash_at, hash_score, hash_sighting


cdef enum:
    WALKS = 4
    WALK_LENGTH = 30
    SETTLING = 20  # what moves only in the first idle ticks, as a rock that falls, is not restless
    PAIRED_IDLING = 300  # ticks for which a second copy idles beside the first, to show chance
    LONGEST_IDLING = 2000
    GLANCE_EVERY = 13  # ticks, once it has settled; a prime, so as not to keep time with a cycle


cdef class Probe:
    """Takes two steps at a time, so that it can be spread over several moves."""

    cdef bint done
    cdef bint random  # the same moves have led to different sights
    cdef int safe_until  # the tick up to which idling is known to cost neither life nor score
    cdef bint idling_wins
    cdef bint still  # nothing that shows changes by itself
    cdef uint8_t* restless  # for each kind, and last for the score: whether it changes by itself

    cdef Model start, one, other
    cdef int player, walks, depth, action
    cdef uint64_t rng
    cdef uint64_t* digests  # of each kind and the score: now, and at the last look
    cdef int* actions
    cdef Buffer memory, seen

    def __cinit__(self, Model real not None):
        cdef int parts = real.kind_count + 1
        self.start, self.one, self.other = real.clone(), real.clone(), real.clone()
        require(&self.memory, parts * (2 * sizeof(uint64_t) + 1) + real.action_count * sizeof(int))
        self.digests = <uint64_t*>self.memory.data
        self.actions = <int*>(self.digests + 2 * parts)
        self.restless = <uint8_t*>(self.actions + real.action_count)

    def __dealloc__(self):
        free(self.memory.data)
        free(self.seen.data)

    cdef int begin(self, Model real, int player, uint64_t seed) except -1 nogil:
        self.start.load(real)
        self.player, self.rng, self.safe_until = player, seed, real.steps_taken()
        self.done = self.random = self.idling_wins = self.walks = 0
        self.still = True
        memset(self.restless, 0, real.kind_count + 1)
        return self.restart()

    cdef int restart(self) except -1 nogil:
        self.depth = 0
        self.one.load(self.start)
        self.other.load(self.start)
        self.one.reseed(random_word(&self.rng))
        return self.other.reseed(random_word(&self.rng))

    cdef int advance(self, SearchBudget* budget) except -1 nogil:
        if self.walks < WALKS:
            self.walk(budget)
        elif self.start.idle_action == NO_ACTION:
            self.done = True
        else:
            self.idle(budget)
        self.done |= self.random
        return 0

    cdef int walk(self, SearchBudget* budget) except -1 nogil:
        if self.depth == 0 or random_word(&self.rng) & 1:
            self.action = self.actions[random_below(&self.rng, self.one.legal(self.actions))]
        self.one.advance(self.action)
        self.other.advance(self.action)
        spend(budget)
        spend(budget)
        self.compare()
        self.depth += 1
        if self.depth == WALK_LENGTH or self.one.ended():
            self.walks += 1
            self.restart()
        return 0

    cdef int idle(self, SearchBudget* budget) except -1 nogil:
        cdef int part, parts = self.start.kind_count + 1
        cdef uint64_t* last = self.digests + parts
        self.one.advance(self.start.idle_action)
        spend(budget)
        self.depth += 1
        if self.depth <= PAIRED_IDLING:
            self.other.advance(self.start.idle_action)
            spend(budget)
        self.done = self.one.ended() or self.depth == LONGEST_IDLING
        self.idling_wins = self.one.outcome_of(self.player) == WIN
        cdef bint harmless = self.one.outcome_of(self.player) != LOSS
        harmless &= self.one.score_of(self.player) >= self.start.score_of(self.player)
        self.safe_until += harmless and self.safe_until + 1 == self.one.steps_taken()
        if self.one.ended() or (self.depth > 2 * SETTLING and self.depth % GLANCE_EVERY):
            return 0
        if self.depth <= PAIRED_IDLING:
            self.compare()
        else:
            self.look_at(self.one)
        if self.depth == SETTLING:
            memset(self.restless, 0, parts)
        for part in range(parts):
            if self.depth > 1 and self.digests[part] != last[part]:
                self.restless[part], self.still = True, False
            last[part] = self.digests[part]
        return 0

    cdef int compare(self) except -1 nogil:
        self.random |= self.look_at(self.other) != self.look_at(self.one)
        self.random |= self.other.ended() != self.one.ended()
        return 0

    cdef uint64_t look_at(self, Model state) except? 0 nogil:
        """A hash of all that shows. Its parts are left in `digests`."""
        cdef int index, count = state.changes(&self.seen)
        cdef Sighting* seen = <Sighting*>self.seen.data
        cdef Place place = state.place_of(self.player)
        cdef uint64_t whole = hash_at(-1, place.x, place.y)
        memset(self.digests, 0, state.kind_count * sizeof(uint64_t))
        self.digests[state.kind_count] = hash_score(state.score_of(self.player))
        for index in range(count):
            self.digests[seen[index].kind] += hash_sighting(&seen[index])
        for index in range(state.kind_count + 1):
            whole += self.digests[index]
        return whole
