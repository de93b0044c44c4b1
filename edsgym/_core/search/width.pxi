"""Best-first width search of a deterministic game, with duplicate detection.

A node is a state in which something has just happened, such as a push. Opening it walks the avatar
breadth first to everywhere that it can go without changing anything else. Nodes keep moves, not
states, so a million fit in 100 MB; the walk repays the replay that this needs.
"""

from libc.limits cimport INT_MAX
from libc.stdint cimport int32_t, uint16_t, uint32_t, uint64_t, uint8_t
from libc.stdlib cimport free
from libc.string cimport memcpy

from edsgym._core.arrays cimport data_of
from edsgym._core.buffer cimport Buffer, require
from edsgym._core.model cimport (
    AVATAR, DRAW, FIRED, NO_ACTION, UNSEEN, WIN, Condition, Model, Place, Sighting,
)
from edsgym._core.search.looks cimport hash_at, hash_holdings, hash_score, hash_sighting, mixed

import mmap


cdef enum Verdict:
    SEARCHING
    SOLVED
    EXHAUSTED  # of states
    FULL  # of nodes


cdef enum:
    KEPT = 512  # states of the nodes opened last


cdef struct Key:
    uint32_t slot, tag


cdef struct Look:
    uint64_t world  # all that a mere walk leaves as it is, but for shots
    uint64_t shots  # 0 for none
    uint64_t place
    Key key
    int merit
    int feature_count


cdef struct WidthNode:  # a state in which something has just happened
    int32_t parent
    int32_t depth  # in nodes
    uint32_t first_move, move_count  # that lead here from the parent, among `moves`
    int32_t slot  # where its state was shelved, or -1 if it has not been opened
    Key key


cdef struct Stride:  # a step of the walk around the open node
    int32_t parent
    int32_t action


cdef enum:
    # Slots in the table. A new state takes the slot of an old one, which may be searched again.
    SMALL_TABLE = 1 << 16  # for one move's search, which has no time to touch much fresh memory
    LARGE_TABLE = 1 << 22
    MOST_NODES = 1 << 20
    MOST_MOVES = 1 << 25
    FRONT = 256  # states of a walk that wait to be gone on from
    LONGEST_WALK = 1 << 16
    LONGEST_FLIGHT = 32

cdef enum:  # the lowest bit of a tag in the table
    QUEUED
    WALKED


cdef class WidthSearch:
    cdef Verdict verdict
    cdef int best  # the node that wins, or else has the best score
    cdef double best_score

    cdef Model origin, state
    cdef int player, phases
    cdef const uint8_t* restless
    cdef SearchBudget* budget
    cdef Frontier frontier
    cdef StatePool kept, walked
    cdef int[KEPT] keepers
    cdef bint large
    cdef object pages
    cdef uint32_t* table
    cdef uint32_t slot_mask
    cdef uint64_t salt
    cdef Buffer nodes, moves, strides, trail, seen, features, options
    cdef int node_count, move_count, opened_count

    # Where the search stands, so that it can stop after any step.
    cdef int node  # the one that is open, or -1
    cdef Look look  # at that node
    cdef int trail_count, replayed
    cdef int stride_count, stride, option

    cdef inline void mark(self, Key key, int how) noexcept nogil:
        self.table[key.slot] = key.tag | how

    cdef inline bint is_marked(self, Key key, int how) noexcept nogil:
        return self.table[key.slot] == key.tag | how

    def __cinit__(self, Model real not None, bint large):
        self.large, self.slot_mask = large, (LARGE_TABLE if large else SMALL_TABLE) - 1
        self.origin, self.state = real.clone(), real.clone()
        self.frontier, self.kept, self.walked = Frontier(), StatePool(), StatePool()
        require(&self.options, real.action_count * sizeof(int))
        # Mapped pages are cleared as they are touched. Clearing all at once would take a move.
        self.pages = mmap.mmap(-1, (self.slot_mask + 1) * sizeof(uint32_t), access=mmap.ACCESS_COPY)
        self.table = <uint32_t*>data_of(self.pages)

    def __dealloc__(self):
        free(self.nodes.data)
        free(self.moves.data)
        free(self.strides.data)
        free(self.trail.data)
        free(self.seen.data)
        free(self.features.data)
        free(self.options.data)

    cdef int begin(
        self, Model origin, int player, const uint8_t* restless, int phases
    ) except -1 nogil:
        """What is `restless` is ignored. Instead, a place counts anew in each of so many ticks."""
        cdef Look look
        self.origin.load(origin)
        self.state.load(origin)
        self.player, self.restless, self.phases = player, restless, phases
        self.salt += 1  # which empties the table
        self.frontier.clear()
        self.keepers[0] = 0
        self.verdict, self.node = SEARCHING, -1
        self.best, self.best_score = 0, origin.score_of(player)
        self.node_count = self.move_count = self.opened_count = self.stride = 0
        self.observe(&look)
        return self.add_node(&look, NO_ACTION, 0)

    cdef int run(self, SearchBudget* budget) except -1 nogil:
        self.budget = budget
        while self.verdict == SEARCHING and affords(budget, 1):
            if self.node < 0:
                self.open_next()
            elif self.stride_count == 0:
                self.replay()
            elif self.stride < self.stride_count:
                self.walk()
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
        elif nodes[node].slot < 0 and not self.is_marked(nodes[node].key, WALKED):
            while ancestor and self.keepers[max(nodes[ancestor].slot, 0)] != ancestor:
                ancestor = nodes[ancestor].parent
            if ancestor:
                self.kept.get(nodes[ancestor].slot, self.state)
            else:
                self.state.load(self.origin)
            self.node, self.trail_count = node, self.trace(node, ancestor, &self.trail)
            self.replayed = self.stride_count = 0
        return 0

    cdef int replay(self) except -1 nogil:
        """Take a step towards the open node's state; once there, start the walk."""
        if self.replayed < self.trail_count:
            self.state.advance((<uint16_t*>self.trail.data)[self.replayed])
            self.replayed += 1
            return spend(self.budget)
        cdef int slot = self.opened_count % KEPT
        self.opened_count += 1
        (<WidthNode*>self.nodes.data)[self.node].slot, self.keepers[slot] = slot, self.node
        self.kept.put(slot, self.state)
        self.walked.put(0, self.state)
        self.observe(&self.look)
        self.mark(self.look.key, WALKED)
        self.stride_count, self.stride, self.option = 1, 0, 0
        return 0

    cdef int walk(self) except -1 nogil:
        """Try one action from the state that has waited longest."""
        cdef int* options = <int*>self.options.data
        cdef Look look
        self.walked.get(self.stride % FRONT, self.state)
        cdef int count = self.state.legal(options), action = options[self.option], waits = 0
        cdef bint pointless = action == self.state.idle_action and self.phases == 1 and (
            self.stride and count > 1 and not self.look.shots
        )
        if not pointless:
            self.state.advance(action)
            spend(self.budget)
            self.observe(&look)
            if look.shots and not self.look.shots and self.state.idle_action != NO_ACTION:
                waits = self.await_shots(&look)
                if waits < 0:  # it needs more than waiting, as a bomb does
                    self.walked.get(self.stride % FRONT, self.state)
                    self.state.advance(action)
                    spend(self.budget)
                    waits = self.observe(&look)
            self.arrive(&look, action, waits)
        self.option += 1
        if self.option == count:
            self.stride, self.option = self.stride + 1, 0
        return 0

    cdef int arrive(self, const Look* look, int action, int waits) except -1 nogil:
        if self.state.outcome_of(self.player) == WIN:
            self.verdict, self.best = SOLVED, self.node_count
            return self.add_node(look, action, waits)
        cdef bint best = self.state.score_of(self.player) > self.best_score
        if self.state.ended() and not (best and self.state.outcome_of(self.player) == DRAW):
            return 0
        if self.is_marked(look.key, WALKED):
            return 0
        if look.world == self.look.world and look.shots == self.look.shots:
            if waits:  # a shot that missed
                return 0
            if self.stride_count < min(self.stride + FRONT, <int>LONGEST_WALK):
                self.mark(look.key, WALKED)
                require(&self.strides, (self.stride_count + 1) * sizeof(Stride))
                (<Stride*>self.strides.data)[self.stride_count] = Stride(self.stride, action)
                self.stride_count += 1
                return self.walked.put((self.stride_count - 1) % FRONT, self.state)
        if not self.is_marked(look.key, QUEUED):
            self.mark(look.key, QUEUED)
            if best:
                self.best, self.best_score = self.node_count, self.state.score_of(self.player)
            self.add_node(look, action, waits)
        return 0

    cdef int await_shots(self, Look* look) except -2 nogil:
        """Idle until the avatar's shots are gone, and return the ticks; -1 if that fails."""
        cdef int waits = 0
        while look.shots and not self.state.ended():
            if waits == LONGEST_FLIGHT:
                return -1
            if not affords(self.budget, 2):
                return waits
            self.state.advance(self.state.idle_action)
            spend(self.budget)
            self.observe(look)
            waits += 1
        cdef bint lost = self.state.ended() and self.state.outcome_of(self.player) != WIN
        return -1 if waits and lost else waits

    cdef int add_node(self, const Look* look, int action, int waits) except -1 nogil:
        """The node is reached by the walk so far, the action, and so many idle moves."""
        cdef const Stride* strides = <Stride*>self.strides.data
        cdef int index, stride = self.stride, count = waits + (action != NO_ACTION)
        while stride:
            stride, count = strides[stride].parent, count + 1
        require(&self.moves, (self.move_count + count + 1) * sizeof(uint16_t))
        require(&self.nodes, (self.node_count + 1) * sizeof(WidthNode))
        cdef uint16_t* moves = <uint16_t*>self.moves.data + self.move_count
        cdef WidthNode* nodes = <WidthNode*>self.nodes.data
        stride = self.stride
        for index in range(count - 1, -1, -1):
            if index >= count - waits - 1:
                moves[index] = action if index == count - waits - 1 else self.state.idle_action
            else:
                moves[index], stride = strides[stride].action, strides[stride].parent
        cdef WidthNode* node = &nodes[self.node_count]
        node.parent, node.depth = self.node, nodes[self.node].depth + 1 if self.node_count else 0
        node.first_move, node.move_count, node.slot, node.key = self.move_count, count, -1, look.key
        self.frontier.add(
            self.node_count, node.depth, look.merit, look.place,
            <uint64_t*>self.features.data, look.feature_count,
        )
        self.node_count, self.move_count = self.node_count + 1, self.move_count + count
        return 0

    cdef int observe(self, Look* look) except -1 nogil:
        cdef int index, count = self.state.changes(&self.seen)
        cdef const Sighting* seen = <Sighting*>self.seen.data
        cdef Condition avatar = self.state.condition_of(self.player)
        cdef Place place = self.state.place_of(self.player)
        cdef double gain = self.state.score_of(self.player) - self.origin.score_of(self.player)
        require(&self.features, (count + 1) * sizeof(uint64_t))
        cdef uint64_t* features = <uint64_t*>self.features.data
        cdef uint64_t feature, world = hash_holdings(&avatar, INT_MAX), shots = 0
        cdef int merit = <int>max(-30000.0, min(4 * gain, 30000.0)), feature_count = 1
        features[0] = mixed(world, avatar.kind)
        for index in range(count):
            if self.restless[seen[index].kind] or seen[index].category == AVATAR:
                continue
            feature = hash_sighting(&seen[index])
            if seen[index].category == FIRED:
                shots += feature
            else:
                world += feature
                features[feature_count], feature_count = feature, feature_count + 1
                merit += seen[index].category == UNSEEN
        if not self.restless[self.state.kind_count]:
            world += hash_score(gain)
        look.world, look.shots, look.merit, look.feature_count = world, shots, merit, feature_count
        look.place = hash_at(-1, place.x, place.y)
        # The cells of one walk get neighbouring slots, which spares the cache.
        cdef int phase = self.state.steps_taken() % self.phases
        cdef uint64_t pose = hash_at(avatar.kind, avatar.facing, phase)
        cdef uint64_t scene = mixed(world + shots + self.salt, pose)
        if self.state.cell_size:
            scene += hash_at(0, place.x % self.state.cell_size, place.y % self.state.cell_size)
        look.key.slot = (scene + place.cell) & self.slot_mask
        look.key.tag = (scene + look.place) >> 32 & ~1
        return 0
