"""Experiments that show what in a game is random, and what happens if its player idles."""

from libc.stdint cimport uint16_t, uint64_t, uint8_t
from libc.stdlib cimport free
from libc.string cimport memcpy, memset

from edsgym._core.buffer cimport Buffer, require
from edsgym._core.model cimport FIRED, LOSS, NO_ACTION, NPC, WIN, Model, Place, Sighting
from edsgym._core.rng cimport random_below, random_word
from edsgym._core.search.council.hashes cimport hash_at, hash_score, hash_sighting
from edsgym._core.search.council.parameters cimport Parameters


cdef class Probe:
    """Runs the experiments two steps at a time, so that they can be spread over several moves.

    What it learns of each kind of sprite goes into the observer's traits.
    """

    cdef bint done
    cdef int safe_until  # the tick up to which idling is known to cost neither life nor score
    cdef bint idling_wins

    cdef const Parameters* params
    cdef Observer observer
    cdef uint8_t* traits  # the observer's
    cdef Checkpoints checkpoints
    cdef Model start, one, other
    cdef bint paired  # the two have had the same moves, and their avatars the same fate
    cdef int player, parts, walks, depth, action, speed_count
    cdef double score  # below which idling has done harm
    cdef uint64_t rng
    cdef uint64_t speeds  # a bit for each that the avatar has had
    cdef uint64_t* digests  # of each kind and the score: in `one`, in `other`, at the last check
    cdef int* change_counts  # how often each has changed by itself
    cdef int* changed_at  # and on which tick it was last seen to
    cdef int* populations  # at the last check
    cdef int* count_changes
    cdef int* actions
    cdef Buffer memory, seen

    def __cinit__(self, Model real not None, Observer observer not None):
        cdef int parts = real.kind_count + 1
        self.observer, self.player, self.parts = observer, observer.player, parts
        self.start, self.one, self.other = real.clone(), real.clone(), real.clone()
        self.params, self.traits = observer.params, observer.traits
        self.checkpoints = Checkpoints(observer)
        require(
            &self.memory,
            3 * parts * sizeof(uint64_t) + (4 * parts + real.action_count) * sizeof(int),
        )
        self.digests = <uint64_t*>self.memory.data
        self.change_counts = <int*>(self.digests + 3 * parts)
        self.changed_at = self.change_counts + parts
        self.populations = self.changed_at + parts
        self.count_changes, self.actions = self.populations + parts, self.populations + 2 * parts

    def __dealloc__(self):
        free(self.memory.data)
        free(self.seen.data)

    cdef int begin(self, Model real, uint64_t seed) except -1 nogil:
        cdef int part
        self.start.load(real)
        self.rng, self.safe_until, self.score = seed, real.steps_taken(), real.score_of(self.player)
        self.done = self.observer.random = self.idling_wins = self.walks = 0
        for part in range(self.parts):
            self.traits[part] &= MET
            self.change_counts[part] = self.changed_at[part] = self.count_changes[part] = 0
        return self.restart()

    cdef bint is_still(self) noexcept nogil:
        """Say whether nothing that shows changes by itself, but for what is random."""
        cdef int part
        for part in range(self.parts):
            if self.traits[part] & (SELF_CHANGED | RANDOM) == SELF_CHANGED:
                return False
        return True

    cdef int idle_moves(self, int tick, Buffer* moves) except -1 nogil:
        """Write moves that idle from the tick until all that happens only once or twice has."""
        cdef int index, count = 0
        for index in range(self.parts):
            if not self.traits[index] & (SELF_MOVING | RANDOM):
                count = max(count, self.changed_at[index] - tick)
        require(moves, (count + 1) * sizeof(uint16_t))
        write_before(<uint16_t*>moves.data + count, self.start.idle_action, count)
        return count

    cdef int restart(self) except -1 nogil:
        self.depth, self.paired = 0, True
        self.one.load(self.start)
        self.other.load(self.start)
        self.one.reseed(random_word(&self.rng))
        self.checkpoints.begin(self.one, 0)
        return self.other.reseed(random_word(&self.rng))

    cdef int advance(self, SearchBudget* budget) except -1 nogil:
        if self.walks < self.params.solver_probe_walks:
            self.walk(budget)
        elif self.start.idle_action == NO_ACTION:
            self.done = True
        else:
            self.idle(budget)
        self.done |= self.observer.random and not self.start.kind_count  # none to put it down to
        return 0

    cdef int walk(self, SearchBudget* budget) except -1 nogil:
        if self.depth == 0 or random_word(&self.rng) & 1:
            self.action = self.actions[random_below(&self.rng, self.one.legal(self.actions))]
        cdef Place last = self.one.place_of(self.player)
        take_step(self.one, self.action, budget)
        take_step(self.other, self.action, budget)
        self.observer.points |= not self.one.ended() and self.one.score_of(self.player) > self.score
        cdef int speed = pixels_between(last, self.one.place_of(self.player))
        if speed < self.one.cell_size and not self.speeds >> speed % 64 & 1:
            self.speeds, self.speed_count = self.speeds | 1ULL << speed % 64, self.speed_count + 1
            self.observer.momentum = self.speed_count > 4
        self.observer.met_chance(self.one)
        self.observer.met_chance(self.other)
        self.digest(self.one, self.digests)
        self.compare()
        self.depth += 1
        cdef bint is_complete = self.depth == self.params.solver_probe_walk_length
        if is_complete or not self.paired or self.one.ended():
            self.walks += 1
            self.restart()
        return 0

    cdef int idle(self, SearchBudget* budget) except -1 nogil:
        take_step(self.one, self.start.idle_action, budget)
        self.depth += 1
        self.paired &= self.depth <= self.params.solver_probe_paired_ticks
        if self.paired:
            take_step(self.other, self.start.idle_action, budget)
        if self.observer.random and self.undo_accident():
            return 0
        self.done = self.one.ended() or self.depth == self.params.solver_probe_idle_ticks
        self.idling_wins = self.one.outcome_of(self.player) == WIN
        cdef bint harmless = self.one.outcome_of(self.player) != LOSS
        harmless &= self.one.score_of(self.player) >= self.score
        self.safe_until += harmless and self.safe_until + 1 == self.one.steps_taken()
        cdef bint is_due = self.depth <= self.params.solver_probe_watched_ticks
        is_due |= self.depth % self.params.solver_probe_interval == 0
        if is_due and not self.one.ended():
            self.check_changes()
        return 0

    cdef bint undo_accident(self) except -1 nogil:
        """Go back after a random accident, which a player could dodge. Say whether it did."""
        cdef int earned, depth = -1
        if self.observer.met_chance(self.one):
            self.score = min(self.score, self.one.score_of(self.player))
            if self.one.outcome_of(self.player) == LOSS:
                earned = self.depth // self.params.solver_probe_retry_ticks
                depth = self.checkpoints.retry(self.one, random_word(&self.rng), earned)
        if depth < 0:
            self.checkpoints.passed(self.one, self.depth)
        else:
            self.depth, self.paired = depth, False
        return depth >= 0

    cdef int check_changes(self) except -1 nogil:
        cdef int part, count
        cdef uint64_t* last = self.digests + 2 * self.parts
        self.digest(self.one, self.digests)
        if self.paired:
            self.compare()
        for part in range(self.parts):
            if self.depth == self.params.solver_probe_settling_ticks:
                self.change_counts[part] = 0
                self.traits[part] &= ~SELF_MOVING
            if self.depth > 1 and self.digests[part] != last[part]:
                self.change_counts[part] += 1
                self.changed_at[part] = self.one.steps_taken()
                self.traits[part] |= SELF_CHANGED
                if self.change_counts[part] >= self.params.solver_probe_least_changes:
                    self.traits[part] |= SELF_MOVING
            count = self.one.population(part) if part < self.start.kind_count else 0
            self.count_changes[part] += self.depth > 1 and count != self.populations[part]
            self.populations[part] = count
            if self.count_changes[part] >= self.params.solver_probe_least_changes:
                self.traits[part] |= MULTIPLYING
        memcpy(last, self.digests, self.parts * sizeof(uint64_t))
        return 0

    cdef int compare(self) except -1 nogil:
        """Mark as random what differs between the two copies, unless their avatars have parted."""
        cdef Place here = self.one.place_of(self.player), there = self.other.place_of(self.player)
        cdef int part
        self.paired = hash_at(self.one.ended(), here.x, here.y) == (
            hash_at(self.other.ended(), there.x, there.y)
        )
        self.observer.random |= not self.paired
        self.digest(self.other, self.digests + self.parts)
        for part in range(self.parts if self.paired else 0):
            if self.digests[part] != self.digests[self.parts + part]:
                self.traits[part] |= RANDOM * self.is_itself_random(part)
                self.observer.random = True
        return 0

    cdef inline bint is_itself_random(self, int part) noexcept nogil:
        """Say whether the part is itself random. In a walk, it may just have met what is."""
        if self.walks == self.params.solver_probe_walks or part == self.start.kind_count:
            return True
        return self.one.category_of(part) in (NPC, FIRED)

    cdef int digest(self, Model state, uint64_t* digests) except -1 nogil:
        cdef int index, count = state.changes(&self.seen)
        cdef Sighting* seen = <Sighting*>self.seen.data
        memset(digests, 0, state.kind_count * sizeof(uint64_t))
        digests[state.kind_count] = hash_score(state.score_of(self.player))
        for index in range(count):
            digests[seen[index].kind] += hash_sighting(&seen[index])
        return 0
