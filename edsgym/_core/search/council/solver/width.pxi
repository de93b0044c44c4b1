"""Best-first width search of a game with its seed fixed, with duplicate detection.

A node is a state in which something has just happened, such as a push. Opening it walks the avatar
breadth first to everywhere that it can go without changing anything else. The search takes turns
with an archive, and each goes on from whatever is new among the other's nodes.
"""

from libc.stdint cimport int64_t, uint16_t, uint64_t
from libc.stdlib cimport free

from edsgym._core.buffer cimport Buffer, require
from edsgym._core.model cimport DRAW, NO_ACTION, OFF_MAP, WIN, Model
from edsgym._core.search.council.hashes cimport hash_at


cdef enum:
    FRONT = 256  # states of a walk that wait to be gone on from
    LONGEST_WALK = 1 << 16
    HEAD_START = 4000  # steps that the walks have to themselves, as their lines are the shorter


cdef class WidthSearch(Walk):
    """Searches for a win, and can stop after any step and go on later."""

    cdef int opened_count, breadth  # nodes, and those that the first leads to
    cdef double expected_length  # of the game, at the pace of the best node; 0 if not known

    cdef Archive archive
    cdef double share, owed  # the archive's share of the steps, and those that it is behind by
    cdef Frontier frontier
    cdef bint walked_out  # the frontier is empty
    cdef Pieces pieces
    cdef double base_score
    cdef StatePool walked
    cdef Buffer options
    cdef int option

    def __cinit__(self, Lines lines not None, bint large):
        self.archive, self.frontier, self.pieces = Archive(lines, large), Frontier(), Pieces()
        self.walked = StatePool()
        require(&self.options, self.state.action_count * sizeof(int))

    def __dealloc__(self):
        free(self.options.data)

    cdef int begin(
        self, bint coarse, bint still, uint64_t seed, const uint16_t* moves, int count
    ) except -1 nogil:
        """Begin a search from the origin of the lines, with some moves that are worth a try."""
        self.share = self.params.solver_still_share if still else self.params.solver_moving_share
        self.owed = count or -self.share * HEAD_START
        if self.observer.momentum:
            self.share, self.owed = self.params.solver_momentum_share, count
        self.still = still and not self.observer.random
        self.archive.begin(seed, moves, count)
        self.observer.find_clutter(self.lines.origin)
        self.expected_length = 0
        return self.begin_walks(coarse)

    cdef int begin_walks(self, bint coarse) except -1 nogil:
        cdef Snapshot snapshot
        self.coarse, self.opened_count, self.breadth = coarse, 0, 0
        self.table.clear()
        self.frontier.clear()
        self.go_to_origin()
        self.observe(&snapshot)
        self.node, self.lines.at(0).opened = -1, False
        return self.queue(self.state, &snapshot, 0, Prospect(0, 0))

    cdef int refine(self) except -1 nogil:
        """Stop overlooking clutter."""
        cdef bint overlooked = self.coarse and self.observer.overlooked
        self.coarse = False
        return self.begin_walks(False) if overlooked else 0

    cdef int run(self, SearchBudget* budget) except -1 nogil:
        cdef int64_t before
        cdef bint scoreless
        self.budget = self.archive.budget = budget
        while self.lines.status == UNFINISHED and affords(budget, 1):
            before = budget.steps
            scoreless = self.opened_count > 1 and not self.observer.points
            if self.lines.wins and (self.walked_out or scoreless):
                self.lines.status = SOLVED  # as no win can score more
            elif self.owed <= 0 and not self.walked_out:
                self.advance()
                self.owed += self.share * (budget.steps - before)
            else:
                self.explore()
        return 0

    cdef inline int explore(self) except -1 nogil:
        cdef int node = self.archive.advance()
        self.owed = max(self.owed - (1 - self.share), -1)
        if node and not self.archive.state.ended():
            self.take_from_archive(node)
        if self.walked_out and self.archive.is_barren() and not self.lines.wins:
            self.lines.status = self.lines.status or EXHAUSTED
        return 0

    cdef int take_from_archive(self, int node) except -1 nogil:
        cdef Snapshot snapshot = self.archive.snapshot
        cdef uint64_t census = self.observer.census(self.archive.state, &snapshot)
        if self.frontier.count_of(census) and not self.walked_out:
            return 0
        self.observer.observe_as(self.archive.state, &snapshot, self.coarse)
        if not self.is_known(self.table.key_of(self.archive.state, &snapshot)):
            self.queue(self.archive.state, &snapshot, node, self.pieces.judge(self.observer))
        return 0

    cdef inline int advance(self) except -1 nogil:
        if self.node < 0:
            self.open_next()
        elif self.replayed < self.trail_count:
            self.replay()
        elif self.step_count == 0:
            self.start_walk()
        elif self.step < self.step_count:
            self.walk()
        else:
            self.node = -1
        return 0

    cdef int open_next(self) except -1 nogil:
        cdef int node = self.frontier.next_node()
        if node < 0:
            self.walked_out = True
            return self.refine()
        cdef LineNode* found = self.lines.at(node)
        if not (found.opened or self.table.is_marked(found.key, WALKED)):
            found.opened, self.step_count = True, 0
            self.open(node)
        return 0

    cdef int start_walk(self) except -1 nogil:
        if self.opened_count % self.params.solver_lag_check_interval == 0:
            self.gait.add_credit(self.state.action_count)
        self.opened_count, self.option = self.opened_count + 1, 0
        self.base_score = self.state.score_of(self.player)
        self.walked.put(0, self.state)
        self.set_off()
        self.pieces.start_from(self.observer)
        return 0

    cdef int walk(self) except -1 nogil:
        """Try one action from the state that has waited longest."""
        cdef int* options = <int*>self.options.data
        self.walked.get(self.step % FRONT, self.state)
        cdef int count = self.state.legal(options)
        while self.option < count and count > 1 and self.is_pointless(options[self.option]):
            self.option += 1
        if self.option < count:
            self.try_action(options[self.option])
        self.option += 1
        if self.option >= count:
            self.step, self.option = self.step + 1, 0
        return 0

    cdef inline int try_action(self, int action) except -1 nogil:
        cdef Snapshot snapshot
        cdef int waits = 0
        self.play(action)
        self.observe(&snapshot)
        if not self.state.ended():
            self.gait.note_turn(self.last_step(), action, snapshot.facing)
            if self.state.cell_size:
                self.hold(action, &snapshot)
        if self.has_launched(&snapshot):
            waits = self.settle(&snapshot)
            if waits == -1:  # it needs more than waiting, as a bomb does
                self.walked.get(self.step % FRONT, self.state)
                self.times = 1
                self.play(action)
                waits = self.observe(&snapshot)
        if waits != MISSED:
            self.arrive(&snapshot, action, waits)
        self.times = 1
        return 0

    cdef int arrive(self, const Snapshot* snapshot, int action, int waits) except -1 nogil:
        cdef bint is_walk = same_world(snapshot, &self.base) and snapshot.shots == self.base.shots
        cdef Prospect prospect = Prospect(0, 0)
        cdef int merit = self.lines.merit(self.state, snapshot), node = 0
        if self.state.ended() and self.state.outcome_of(self.player) not in (WIN, DRAW):
            return 0
        if not is_walk:
            self.pieces.learn(self.observer, self.state.score_of(self.player) - self.base_score)
            prospect = self.pieces.judge(self.observer)
            merit -= <int>(self.params.solver_stranded_merit * prospect.stranded)
        elif not waits:
            self.note_stride(action, snapshot)
        if (self.state.ended() or not is_walk or self.lines.target is not None) and (
            self.lines.is_best(self.state, snapshot, merit)
        ):
            node = self.add_node(action, waits)
            self.estimate_length()
        if self.state.ended() or self.state.crowding() > self.params.solver_most_crowding:
            return 0
        if self.state.cell_size and snapshot.place.cell == self.last_step().place.cell == OFF_MAP:
            if same_world(snapshot, &self.base):  # there is no end to where it could go
                return 0
        cdef Key key = self.table.key_of(self.state, snapshot)
        if self.table.is_marked(key, WALKED) or is_walk and waits:  # or a shot has missed
            return 0
        if is_walk and self.step_count < min(self.step + FRONT, <int>LONGEST_WALK):
            self.table.mark(key, WALKED)
            self.add_step(snapshot, action)
            return self.walked.put((self.step_count - 1) % FRONT, self.state)
        if not self.table.is_marked(key, QUEUED):
            node = node or self.add_node(action, waits)
            if self.queue(self.state, snapshot, node, prospect):
                self.archive.offer(self.state, snapshot, snapshot.place, node)
        self.breadth += self.opened_count == 1
        return 0

    cdef bint queue(
        self, Model state, const Snapshot* snapshot, int node, Prospect prospect
    ) except -1 nogil:
        """Queue the state that was observed last, and say whether it has a new feature."""
        self.walked_out, self.lines.at(node).key = False, self.table.key_of(state, snapshot)
        self.table.mark(self.lines.at(node).key, QUEUED)
        return self.frontier.add(
            node, self.lines.at(node).depth, self.lines.merit(state, snapshot), prospect,
            hash_at(-1, snapshot.place.x, snapshot.place.y), self.observer.census(state, snapshot),
            self.observer.features, self.observer.feature_count,
        )

    cdef void estimate_length(self) noexcept nogil:
        cdef int kind, taken, ticks = self.state.steps_taken() - self.lines.origin.steps_taken()
        cdef double share = 0, gain = self.lines.gain(self.state)
        cdef bint is_sampled = False  # by a kind that may be what scores
        for kind in range(self.state.kind_count):
            taken = self.lines.origin.population(kind) - self.state.population(kind)
            if taken > 1:
                share = max(share, <double>taken / self.lines.origin.population(kind))
                is_sampled |= self.params.solver_pace_sample <= taken <= gain
        self.expected_length = ticks / share if is_sampled else 0
