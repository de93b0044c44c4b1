"""Best-first width search of a game with its seed fixed, with duplicate detection.

A node is a state in which something has just happened, such as a push. Opening it walks the avatar
breadth first to everywhere that it can go without changing anything else. Nodes keep moves, not
states, so a million fit in 100 MB; the walk repays the replay that this needs.
"""

from libc.math cimport pow
from libc.stdint cimport int32_t, uint16_t, uint32_t
from libc.stdlib cimport free
from libc.string cimport memcpy

from edsgym._core.buffer cimport Buffer, require
from edsgym._core.model cimport DRAW, NO_ACTION, OFF_MAP, WIN, Model
from edsgym._core.search.base.keyset cimport KeySet, forget_keys
from edsgym._core.search.council.hashes cimport hash_at


cdef enum SearchStatus:
    UNFINISHED
    SOLVED
    EXHAUSTED  # of states
    FULL  # of nodes


cdef enum:
    KEPT = 512  # states of the nodes opened last


cdef struct WidthNode:  # a state in which something has just happened
    int32_t parent
    int32_t depth  # in nodes
    uint32_t first_move, move_count  # that lead here from the parent, among `moves`
    int32_t slot  # where its state was kept, or -1 if it has not been opened
    uint32_t epoch
    Key key


cdef enum:
    MOST_NODES = 1 << 20
    MOST_MOVES = 1 << 25
    FRONT = 256  # states of a walk that wait to be gone on from
    LONGEST_WALK = 1 << 16


cdef class WidthSearch(Walk):
    """Searches for a win, and can stop after any step and go on later."""

    cdef SearchStatus status
    cdef int best  # the node that wins, or else has the best score
    cdef double best_score
    cdef Route target
    cdef bint has_target  # to join that route is as good as to win
    cdef int joined  # at which waypoint
    cdef int breadth  # the nodes that the first leads to
    cdef double expected_length  # of the game, at the pace of the best node; 0 if not known

    cdef Model origin
    cdef int last_event
    cdef Frontier frontier
    cdef StatePool kept, walked
    cdef int[KEPT] kept_nodes
    cdef Buffer nodes, moves, trail, options
    cdef int node_count, move_count, opened_count
    cdef int waits_left
    cdef bint tracking  # on the last attempt
    cdef KeySet tracked  # the cells that self-moving sprites have been in

    # Where the search stands, so that it can stop after any step.
    cdef int node  # the one that is open, or -1
    cdef int trail_count, replayed, option
    cdef int waited, longest_wait

    def __cinit__(self, Model real not None, Observer observer not None, bint large):
        self.origin = real.clone()
        self.frontier, self.kept, self.walked = Frontier(), StatePool(), StatePool()
        require(&self.options, real.action_count * sizeof(int))

    def __dealloc__(self):
        free(self.nodes.data)
        free(self.moves.data)
        free(self.trail.data)
        free(self.options.data)
        forget_keys(&self.tracked)

    cdef int begin(self, Model origin, int attempt, bint coarse, int last_event) except -1 nogil:
        """Begin a search. It ignores what moves by itself, so later attempts heed timing.

        By default, a place counts anew in each of 3, then 9 and 27 ticks. On the last attempt,
        everything counts anew whenever something that moves gets to a cell for the first time.
        """
        cdef Snapshot snapshot
        self.origin.load(origin)
        self.state.load(origin)
        self.tracking, self.has_target = attempt == self.params.solver_attempts - 1, False
        self.coarse, self.last_event = coarse, last_event
        self.observer.find_clutter(origin)
        cdef int phases = <int>pow(self.params.solver_phase_growth, attempt)
        self.table.clear(self.params.solver_last_phases if self.tracking else phases)
        forget_keys(&self.tracked)
        self.frontier.clear()
        self.kept_nodes[0] = 0
        self.status, self.node, self.joined = UNFINISHED, -1, OFF_ROUTE
        self.best, self.best_score, self.expected_length = 0, origin.score_of(self.player), 0
        self.node_count = self.move_count = self.opened_count = self.step = self.breadth = 0
        self.waits_left = self.params.solver_first_idle_nodes
        self.observe(&snapshot)
        return self.add_node(&snapshot, NO_ACTION, 0)

    cdef int run(self, SearchBudget* budget) except -1 nogil:
        self.budget = budget
        while self.status == UNFINISHED and affords(budget, 1):
            if self.node < 0:
                self.open_next()
            elif self.step_count == 0:
                self.replay()
            elif self.step < self.step_count:
                self.walk()
            elif self.waited < self.longest_wait:
                self.wait()
            else:
                self.node = -1
        return 0

    cdef int trace(self, int node, int ancestor, Buffer* route) except -1 nogil:
        """Write the moves from the ancestor to the node, and return how many there are."""
        cdef const WidthNode* nodes = <WidthNode*>self.nodes.data
        cdef int at = node, count = 0
        while at != ancestor:
            at, count = nodes[at].parent, count + nodes[at].move_count
        require(route, (count + 1) * sizeof(uint16_t))
        cdef uint16_t* end = <uint16_t*>route.data + count
        while node != ancestor:
            end -= nodes[node].move_count
            memcpy(
                end,
                <uint16_t*>self.moves.data + nodes[node].first_move,
                nodes[node].move_count * sizeof(uint16_t),
            )
            node = nodes[node].parent
        return count

    cdef int open_next(self) except -1 nogil:
        cdef WidthNode* nodes = <WidthNode*>self.nodes.data
        cdef int node = self.frontier.take(), ancestor = node
        if node < 0:
            self.status = EXHAUSTED
        elif self.node_count > MOST_NODES or self.move_count > MOST_MOVES:
            self.status = FULL
        elif nodes[node].slot < 0 and not self.table.is_marked(nodes[node].key, WALKED):
            while ancestor and self.kept_nodes[max(nodes[ancestor].slot, 0)] != ancestor:
                ancestor = nodes[ancestor].parent
            if ancestor:
                self.kept.get(nodes[ancestor].slot, self.state)
            else:
                self.state.load(self.origin)
            self.node, self.trail_count = node, self.trace(node, ancestor, &self.trail)
            self.replayed = self.step_count = 0
            self.table.epoch = nodes[node].epoch
        return 0

    cdef int replay(self) except -1 nogil:
        """Take a step towards the open node's state; once there, start the walk."""
        if self.replayed < self.trail_count:
            self.replayed += 1
            return self.play((<uint16_t*>self.trail.data)[self.replayed - 1])
        cdef int slot = self.opened_count % KEPT
        self.opened_count += 1
        (<WidthNode*>self.nodes.data)[self.node].slot, self.kept_nodes[slot] = slot, self.node
        self.kept.put(slot, self.state)
        self.walked.put(0, self.state)
        self.observe(&self.base)
        self.table.mark(self.table.key_of(self.state, &self.base), WALKED)
        self.step_count, self.step, self.option = 1, 0, 0
        cdef WalkStep* first = <WalkStep*>self.steps.data
        first.form = self.origin.condition_of(self.player).kind
        first[0] = self.step_to(&self.base, NO_ACTION)
        if (self.opened_count - 1) % self.params.solver_lag_check_interval == 0:
            self.gait.add_credit(self.state.action_count)
        self.plan_wait()
        return 0

    cdef inline void plan_wait(self) noexcept nogil:
        """Decide for how long to idle in the open node. Idling is dear, so most nodes get none."""
        cdef int until_last_event
        self.waited = self.longest_wait = 0
        if self.table.phases > 1 or self.opened_count % self.params.solver_idle_node_interval == 0:
            self.waits_left += 1
        if self.waits_left and self.state.idle_action != NO_ACTION:
            self.waits_left -= 1
            until_last_event = self.last_event - self.state.steps_taken()
            self.longest_wait = max(self.params.solver_node_idle_ticks, until_last_event)

    cdef int wait(self) except -1 nogil:
        """Idle in the open node for one more tick, until something happens."""
        cdef Snapshot snapshot
        cdef int interval = self.params.solver_node_idle_interval
        if self.waited == 0:
            self.kept.get((<WidthNode*>self.nodes.data)[self.node].slot, self.state)
            self.step = self.step_count = 1
        self.play(self.state.idle_action)
        self.waited += 1
        if self.waited % interval and not (self.state.ended() or self.tracking):
            return 0
        self.observe(&snapshot)
        self.step = 0  # as the moves to a new node do not include a walk
        if self.begin_epoch(&snapshot, self.state.idle_action, self.waited - 1):
            self.node = -1
        elif self.state.ended() or not same_world(&snapshot, &self.base):
            if self.waited > interval and not self.state.ended():
                self.waits_left += self.params.solver_idle_node_reward
            self.arrive(&snapshot, self.state.idle_action, self.waited - 1)
            self.node = -1
        self.step = 1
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
        if self.has_launched(&snapshot, self.node_count):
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
        if self.has_target and not self.state.ended():
            self.joined = self.target.joined_by(snapshot)
        if self.state.outcome_of(self.player) == WIN or self.joined != OFF_ROUTE:
            self.status, self.best = SOLVED, self.node_count
            return self.add_node(snapshot, action, waits)
        cdef bint best = self.state.score_of(self.player) > self.best_score
        if self.state.ended() and not (best and self.state.outcome_of(self.player) == DRAW):
            return 0
        if self.state.crowding() > self.params.solver_most_crowding:
            return 0
        if self.state.cell_size and snapshot.place.cell == self.last_step().place.cell == OFF_MAP:
            if same_world(snapshot, &self.base):  # there is no end to where it could go
                return 0
        self.begin_epoch(snapshot, action, waits)
        cdef Key key = self.table.key_of(self.state, snapshot)
        if self.table.is_marked(key, WALKED):
            return 0
        if same_world(snapshot, &self.base) and snapshot.shots == self.base.shots:
            if waits:  # a shot that missed
                return 0
            if self.step_count < min(self.step + FRONT, <int>LONGEST_WALK):
                self.table.mark(key, WALKED)
                require(&self.steps, (self.step_count + 1) * sizeof(WalkStep))
                (<WalkStep*>self.steps.data)[self.step_count] = self.step_to(snapshot, action)
                self.step_count += 1
                return self.walked.put((self.step_count - 1) % FRONT, self.state)
        if not self.table.is_marked(key, QUEUED):
            self.table.mark(key, QUEUED)
            self.add_node(snapshot, action, waits)
            if best:
                self.best, self.best_score = self.node_count - 1, self.state.score_of(self.player)
                self.estimate_length()
        return 0

    cdef bint begin_epoch(self, const Snapshot* snapshot, int action, int waits) except -1 nogil:
        """Make a node of the state, if it is tracking and a moving thing is somewhere new."""
        if not self.tracking or self.state.ended():
            return False
        if not self.observer.track(self.state, &self.tracked):
            return False
        cdef uint32_t epoch = self.table.epoch
        self.table.epoch = self.node_count
        self.add_node(snapshot, action, waits)
        self.table.epoch = epoch
        return True

    cdef void estimate_length(self) noexcept nogil:
        cdef int kind, taken, ticks = self.state.steps_taken() - self.origin.steps_taken()
        cdef double share = 0, gain = self.best_score - self.origin.score_of(self.player)
        cdef bint is_sampled = False  # by a kind that may be what scores
        for kind in range(self.state.kind_count):
            taken = self.origin.population(kind) - self.state.population(kind)
            if taken > 1:
                share = max(share, <double>taken / self.origin.population(kind))
                is_sampled |= self.params.solver_pace_sample <= taken <= gain
        self.expected_length = ticks / share if is_sampled else 0

    cdef int add_node(self, const Snapshot* snapshot, int action, int waits) except -1 nogil:
        cdef int count = self.write_moves(&self.moves, self.move_count, action, waits)
        require(&self.nodes, (self.node_count + 1) * sizeof(WidthNode))
        cdef WidthNode* nodes = <WidthNode*>self.nodes.data
        cdef WidthNode* node = &nodes[self.node_count]
        node.parent, node.depth = self.node, nodes[self.node].depth + 1 if self.node_count else 0
        node.first_move, node.move_count = self.move_count, count
        node.slot, node.epoch = -1, self.table.epoch
        node.key = self.table.key_of(self.state, snapshot)
        cdef double gain = self.state.score_of(self.player) - self.origin.score_of(self.player)
        cdef double merit = min(self.params.solver_point_merit * gain, <int>MOST_MERIT)
        self.frontier.add(
            self.node_count, node.depth, <int>max(merit, -<int>MOST_MERIT) + snapshot.vanished,
            hash_at(-1, snapshot.place.x, snapshot.place.y),
            self.observer.population_hash(self.state),
            self.observer.features, self.observer.feature_count,
        )
        self.breadth += node.depth == 1
        self.node_count, self.move_count = self.node_count + 1, self.move_count + count
        return 0
