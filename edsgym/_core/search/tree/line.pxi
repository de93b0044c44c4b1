"""One long line of moves in a game for one, which is kept between moves and grown depth first.

It sees a danger that builds up over more moves than a random rollout survives. It is only advice
once a replay with other random numbers has ended in the same way.
"""

cimport cython
from libc.math cimport INFINITY
from libc.stdint cimport uint64_t
from libc.stdlib cimport free

from edsgym._core.buffer cimport Buffer, require
from edsgym._core.model cimport NO_ACTION, WIN, Outcome
from edsgym._core.network.inference cimport reward_of
from edsgym._core.rng cimport random_below, random_word


cdef enum:
    SEGMENT = 8  # random moves between checkpoints
    SEGMENT_TRIES = 3  # from a checkpoint, before the one before it is tried again
    MOST_DEAD_ENDS = 12  # with no new depth, before an attempt begins further back
    MOST_MISSES = 3  # moves in a row on which the line was no advice, before it is given up


cdef struct LineEntry:  # each field is a list of its own
    int action, trial  # by move: of the line, and of the attempt to better it
    double gain  # by move: since the root, in the last replay
    int tries  # by checkpoint


cdef struct BestReturn:  # of the tree's simulations from this root
    double gain
    int length
    bint ended


cdef struct LineEnd:
    int length
    bint ended
    double score
    Outcome outcome


@cython.final
cdef class Line:
    cdef Buffer memory
    cdef LineEntry* entries
    cdef StatePool checkpoints  # after the first move, and after each segment from there
    cdef int shared  # the last checkpoint that is on the line
    cdef LineEnd end
    cdef uint64_t next_root  # the digest of the state after the first move
    cdef bint confirmed
    cdef int misses

    def __cinit__(self):
        self.checkpoints = StatePool()

    def __dealloc__(self):
        free(self.memory.data)

    cdef int replay(self, Simulator search) except -1 nogil:
        """Drop the move that was played, and see whether the rest still ends as it did."""
        cdef LineEnd expected = self.end
        require(&self.memory, (search.settings.long_rollout + 2 * SEGMENT) * sizeof(LineEntry))
        self.entries = <LineEntry*>self.memory.data
        self.end.length, self.confirmed = 0, False
        if expected.length < 2 or search.root.digest() != self.next_root:
            return 0
        search.leave_root()
        while self.end.length < expected.length - 1 and self.may_go_on(search):
            self.append(search, self.entries[self.end.length + 1].action)
        self.confirmed = self.end.length == expected.length - 1 and (
            self.end.ended == expected.ended
            and self.end.score == expected.score
            and self.end.outcome == expected.outcome
        )
        if not self.confirmed and affords(search.budget, 1):
            self.misses = MOST_MISSES  # there is chance, so the best line is only the luckiest
        return 0

    cdef inline bint may_go_on(self, Simulator search) noexcept nogil:
        return affords(search.budget, 1) and not search.state.ended()

    cdef int append(self, Simulator search, int action) except -1 nogil:
        cdef LineEntry* entry = &self.entries[self.end.length]
        entry.action = entry.trial = legal_stand_in(search.state, action, search.actions)
        search.step(entry.action)
        search.read_gains()
        entry.gain = search.gains[0]
        if not self.end.length and not search.state.ended():
            self.next_root = search.state.digest()
        if self.end.length % SEGMENT == 0 and not search.state.ended():
            self.shared = self.end.length // SEGMENT
            self.checkpoints.put(self.shared, search.state)
        self.end = end_of(search, self.end.length + 1)
        return 0

    cdef int advice(self, const BestReturn* rival) noexcept nogil:
        """Return the line's first action, or NO_ACTION if the best simulation did better.

        They are compared after the same number of moves, so that length alone does not count.
        """
        cdef int length = self.end.length
        if self.confirmed and (self.end.ended or length >= rival.length):
            if self.entries[min(max(rival.length, 1), length) - 1].gain >= rival.gain and (
                self.entries[length - 1].gain >= rival.gain or not rival.ended
            ):
                self.misses = 0
                return self.entries[0].action
        self.misses += length > 0
        return NO_ACTION

    cdef int grow(self, Simulator search, int action, int horizon) except -1 nogil:
        """Better the line that begins with the action. Each failure doubles the part given up."""
        cdef int back = 0
        search.leave_root()
        if not self.end.length or self.entries[0].action != action:
            self.end.length = 0
            if not affords(search.budget, 1):
                return 0
            self.append(search, action)
        if self.end.ended and self.end.length == 1:
            return 0
        while affords(search.budget, 1) and (self.end.ended or self.end.length < horizon):
            if self.attempt(search, max(self.shared - back, 0), horizon):
                back = 1
            else:
                back = min(2 * back + 1, horizon)
        return 0

    cdef bint attempt(self, Simulator search, int first, int horizon) except -1 nogil:
        """Search depth first from a checkpoint, and return whether the line is now better."""
        cdef int length, level = first, deepest = first, dead_ends = 0
        cdef bint bettered = False
        self.entries[level].tries = 0
        while dead_ends < MOST_DEAD_ENDS and affords(search.budget, 1):
            self.shared = min(self.shared, level)
            length = self.play_segment(search, level)
            if search.state.ended() or length >= horizon:
                if self.offer(search, length):
                    bettered, self.shared = True, level
                if not search.state.ended():
                    break
                dead_ends += 1
                self.entries[level].tries += 1
                while level > first and self.entries[level].tries >= SEGMENT_TRIES:
                    level -= 1
                    self.entries[level].tries += 1
            else:
                level += 1
                self.checkpoints.put(level, search.state)
                self.entries[level].tries = 0
                if level > deepest:
                    deepest, dead_ends = level, 0
        return bettered

    cdef int play_segment(self, Simulator search, int level) except -1 nogil:
        """Play at random from a checkpoint, and return how many moves that is from the root."""
        cdef int count, length = 1 + level * SEGMENT
        self.checkpoints.get(level, search.state)
        search.state.reseed(random_word(&search.rng))
        while length <= (level + 1) * SEGMENT and self.may_go_on(search):
            count = search.state.legal(search.actions)
            self.entries[length].trial = search.actions[random_below(&search.rng, count)]
            search.step(self.entries[length].trial)
            length += 1
        return length

    cdef bint offer(self, Simulator search, int length) except -1 nogil:
        """Make the attempt the line if it is better. Of equals the longer is, unless they win."""
        cdef int index
        search.read_gains()
        cdef double lead = INFINITY  # over a line that has yet to end
        if self.end.ended:
            lead = search.gains[0] - reward_of(
                &search.rewards, self.end.score - search.old_scores[0], self.end.outcome
            )
        if lead < 0 or lead == 0 and (
            length >= self.end.length if self.end.outcome == WIN else length <= self.end.length
        ):
            return False
        for index in range(length):
            self.entries[index].action = self.entries[index].trial
        self.end = end_of(search, length)
        return True


cdef inline LineEnd end_of(Simulator search, int length) noexcept nogil:
    return LineEnd(length, search.state.ended(), search.scores[0], search.outcomes[0])
