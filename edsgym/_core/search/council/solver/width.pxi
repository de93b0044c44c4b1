"""Best-first width search of a game with its luck fixed, with duplicate detection.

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


cdef enum Verdict:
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
    int32_t slot  # where its state was shelved, or -1 if it has not been opened
    uint32_t epoch
    Key key


cdef enum:
    MOST_NODES = 1 << 20
    MOST_MOVES = 1 << 25
    FRONT = 256  # states of a walk that wait to be gone on from
    LONGEST_WALK = 1 << 16


cdef class WidthSearch(Walk):
    cdef Verdict verdict
    cdef int best  # the node that wins, or else has the best score
    cdef double best_score
    cdef Route aim
    cdef bint aiming  # to join that route is as good as to win
    cdef int joined  # at which waypoint
    cdef int breadth  # the nodes that the first leads to
    cdef double foreseen_length  # of the game, at the pace of the best node; 0 if not known

    cdef Model origin
    cdef int last_event
    cdef Frontier frontier
    cdef StatePool kept, walked
    cdef int[KEPT] keepers
    cdef Buffer nodes, moves, trail, options
    cdef int node_count, move_count, opened_count
    cdef int waits_left
    cdef bint tracking  # on the last attempt
    cdef KeySet tracked  # the cells that restless sprites have been in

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
        """What is restless is ignored, so later attempts tell more states apart by their timing.

        By default, a place counts anew in each of 3, then 9 and 27 ticks. On the last attempt,
        everything counts anew whenever something restless gets to a cell for the first time.
        """
        cdef Look look
        self.origin.load(origin)
        self.state.load(origin)
        self.tracking, self.aiming = attempt == self.params.solver_attempts - 1, False
        self.coarse, self.last_event = coarse, last_event
        self.observer.find_clutter(origin)
        cdef int phases = <int>pow(self.params.solver_phase_growth, attempt)
        self.table.clear(self.params.solver_last_phases if self.tracking else phases)
        forget_keys(&self.tracked)
        self.frontier.clear()
        self.keepers[0] = 0
        self.verdict, self.node, self.joined = UNFINISHED, -1, OFF_ROUTE
        self.best, self.best_score, self.foreseen_length = 0, origin.score_of(self.player), 0
        self.node_count = self.move_count = self.opened_count = self.stride = self.breadth = 0
        self.waits_left = self.params.solver_first_idle_nodes
        self.observe(&look)
        return self.add_node(&look, NO_ACTION, 0)

    cdef int run(self, SearchBudget* budget) except -1 nogil:
        self.budget = budget
        while self.verdict == UNFINISHED and affords(budget, 1):
            if self.node < 0:
                self.open_next()
            elif self.stride_count == 0:
                self.replay()
            elif self.stride < self.stride_count:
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
            self.verdict = EXHAUSTED
        elif self.node_count > MOST_NODES or self.move_count > MOST_MOVES:
            self.verdict = FULL
        elif nodes[node].slot < 0 and not self.table.is_marked(nodes[node].key, WALKED):
            while ancestor and self.keepers[max(nodes[ancestor].slot, 0)] != ancestor:
                ancestor = nodes[ancestor].parent
            if ancestor:
                self.kept.get(nodes[ancestor].slot, self.state)
            else:
                self.state.load(self.origin)
            self.node, self.trail_count = node, self.trace(node, ancestor, &self.trail)
            self.replayed = self.stride_count = 0
            self.table.epoch = nodes[node].epoch
        return 0

    cdef int replay(self) except -1 nogil:
        """Take a step towards the open node's state; once there, start the walk."""
        if self.replayed < self.trail_count:
            self.replayed += 1
            return self.play((<uint16_t*>self.trail.data)[self.replayed - 1])
        cdef int slot = self.opened_count % KEPT
        self.opened_count += 1
        (<WidthNode*>self.nodes.data)[self.node].slot, self.keepers[slot] = slot, self.node
        self.kept.put(slot, self.state)
        self.walked.put(0, self.state)
        self.observe(&self.look)
        self.table.mark(self.table.key_of(self.state, &self.look), WALKED)
        self.stride_count, self.stride, self.option = 1, 0, 0
        cdef Stride* first = <Stride*>self.strides.data
        first.form = self.origin.condition_of(self.player).kind
        first[0] = self.stride_to(&self.look, NO_ACTION)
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
        cdef Look look
        cdef int interval = self.params.solver_node_idle_interval
        if self.waited == 0:
            self.kept.get((<WidthNode*>self.nodes.data)[self.node].slot, self.state)
            self.stride = self.stride_count = 1
        self.play(self.state.idle_action)
        self.waited += 1
        if self.waited % interval and not (self.state.ended() or self.tracking):
            return 0
        self.observe(&look)
        self.stride = 0  # as the moves to a new node do not include a walk
        if self.begin_epoch(&look, self.state.idle_action, self.waited - 1):
            self.node = -1
        elif self.state.ended() or not same_world(&look, &self.look):
            if self.waited > interval and not self.state.ended():
                self.waits_left += self.params.solver_idle_node_reward
            self.arrive(&look, self.state.idle_action, self.waited - 1)
            self.node = -1
        self.stride = 1
        return 0

    cdef int walk(self) except -1 nogil:
        """Try one action from the state that has waited longest."""
        cdef int* options = <int*>self.options.data
        self.walked.get(self.stride % FRONT, self.state)
        cdef int count = self.state.legal(options)
        while self.option < count and count > 1 and self.is_pointless(options[self.option]):
            self.option += 1
        if self.option < count:
            self.try_action(options[self.option])
        self.option += 1
        if self.option >= count:
            self.stride, self.option = self.stride + 1, 0
        return 0

    cdef inline int try_action(self, int action) except -1 nogil:
        cdef Look look
        cdef int waits = 0
        self.play(action)
        self.observe(&look)
        if not self.state.ended():
            self.gait.note_turn(self.last_stride(), action, look.facing)
            if self.state.cell_size:
                self.hold(action, &look)
        if self.has_launched(&look, self.node_count):
            waits = self.settle(&look)
            if waits == -1:  # it needs more than waiting, as a bomb does
                self.walked.get(self.stride % FRONT, self.state)
                self.times = 1
                self.play(action)
                waits = self.observe(&look)
        if waits != MISSED:
            self.arrive(&look, action, waits)
        self.times = 1
        return 0

    cdef int arrive(self, const Look* look, int action, int waits) except -1 nogil:
        if self.aiming and not self.state.ended():
            self.joined = self.aim.joined_by(look)
        if self.state.outcome_of(self.player) == WIN or self.joined != OFF_ROUTE:
            self.verdict, self.best = SOLVED, self.node_count
            return self.add_node(look, action, waits)
        cdef bint best = self.state.score_of(self.player) > self.best_score
        if self.state.ended() and not (best and self.state.outcome_of(self.player) == DRAW):
            return 0
        if self.state.crowding() > self.params.solver_most_crowding:
            return 0
        if self.state.cell_size and look.place.cell == self.last_stride().place.cell == OFF_MAP:
            if same_world(look, &self.look):  # there is no end to where it could go
                return 0
        self.begin_epoch(look, action, waits)
        cdef Key key = self.table.key_of(self.state, look)
        if self.table.is_marked(key, WALKED):
            return 0
        if same_world(look, &self.look) and look.shots == self.look.shots:
            if waits:  # a shot that missed
                return 0
            if self.stride_count < min(self.stride + FRONT, <int>LONGEST_WALK):
                self.table.mark(key, WALKED)
                require(&self.strides, (self.stride_count + 1) * sizeof(Stride))
                (<Stride*>self.strides.data)[self.stride_count] = self.stride_to(look, action)
                self.stride_count += 1
                return self.walked.put((self.stride_count - 1) % FRONT, self.state)
        if not self.table.is_marked(key, QUEUED):
            self.table.mark(key, QUEUED)
            self.add_node(look, action, waits)
            if best:
                self.best, self.best_score = self.node_count - 1, self.state.score_of(self.player)
                self.foresee_length()
        return 0

    cdef bint begin_epoch(self, const Look* look, int action, int waits) except -1 nogil:
        """Make a node of the state, if it is tracking and something restless is somewhere new."""
        if not self.tracking or self.state.ended():
            return False
        if not self.observer.track(self.state, &self.tracked):
            return False
        cdef uint32_t epoch = self.table.epoch
        self.table.epoch = self.node_count
        self.add_node(look, action, waits)
        self.table.epoch = epoch
        return True

    cdef void foresee_length(self) noexcept nogil:
        cdef int kind, taken, ticks = self.state.steps_taken() - self.origin.steps_taken()
        cdef double share = 0, gain = self.best_score - self.origin.score_of(self.player)
        cdef bint is_sampled = False  # by a kind that may be what scores
        for kind in range(self.state.kind_count):
            taken = self.origin.population(kind) - self.state.population(kind)
            if taken > 1:
                share = max(share, <double>taken / self.origin.population(kind))
                is_sampled |= self.params.solver_pace_sample <= taken <= gain
        self.foreseen_length = ticks / share if is_sampled else 0

    cdef int add_node(self, const Look* look, int action, int waits) except -1 nogil:
        cdef int count = self.write_moves(&self.moves, self.move_count, action, waits)
        require(&self.nodes, (self.node_count + 1) * sizeof(WidthNode))
        cdef WidthNode* nodes = <WidthNode*>self.nodes.data
        cdef WidthNode* node = &nodes[self.node_count]
        node.parent, node.depth = self.node, nodes[self.node].depth + 1 if self.node_count else 0
        node.first_move, node.move_count = self.move_count, count
        node.slot, node.epoch = -1, self.table.epoch
        node.key = self.table.key_of(self.state, look)
        cdef double gain = self.state.score_of(self.player) - self.origin.score_of(self.player)
        cdef double merit = min(self.params.solver_point_merit * gain, <int>MOST_MERIT)
        self.frontier.add(
            self.node_count, node.depth, <int>max(merit, -<int>MOST_MERIT) + look.vanished,
            hash_at(-1, look.place.x, look.place.y), self.observer.census(self.state),
            self.observer.features, self.observer.feature_count,
        )
        self.breadth += node.depth == 1
        self.node_count, self.move_count = self.node_count + 1, self.move_count + count
        return 0
