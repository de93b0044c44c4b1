"""A map that a voice draws from its own simulations, and routes across it.

It learns which action leads which way, which kinds of sprite block, kill or can be broken, and
which cells cannot be entered or lead elsewhere. In a world without a map it has no cells.
"""

from libc.stdint cimport int32_t, uint64_t, uint8_t
from libc.stdlib cimport abs, free
from libc.string cimport memcpy, memset

from edsgym._core.buffer cimport Buffer, require
from edsgym._core.model cimport (
    AVATAR, FIRED, LOSS, MOVABLE, NO_ACTION, NPC, Condition, Model, Place, Sighting, Touch,
)
from edsgym._core.search.council.beliefs cimport MOST_MET, Belief, Met, revise, revise_jointly
from edsgym._core.search.council.heap cimport Heap, pop, push
from edsgym._core.search.council.parameters cimport Parameters


cdef enum:
    TOUCH, HIT, MANNERS  # meeting a sprite with the avatar, or with what it fires


cdef enum:
    HEADINGS = 4
    ARRIVED = 4  # in place of a heading
    UNREACHABLE = 1 << 28
    MOST_TALLIED = 1 << 30


cdef float PART_STEP = 0.99  # just under a step, so that a tie goes to the cell further along


cdef struct RouteStep:  # a route has one for each cell
    int32_t cost
    int32_t heading
    int32_t goal  # a number that was given with the goal that it leads to


cdef struct Cell:
    int32_t entry_cost  # for entering it, or UNREACHABLE
    int32_t landing  # the cell that entering it leads to, if another; else -1
    int32_t first_portal, next_portal  # a list of the cells that lead here; ended by -1
    int visits  # in simulations, since the last survey
    uint8_t met_nothing  # in one of them, the avatar as it really is met nothing there
    uint8_t bumps  # since it was last entered
    uint8_t breakable


cdef struct Consequences:  # counts of what followed an action
    int headings[HEADINGS]
    int hits


cdef struct AvatarState:  # the avatar between two steps
    Place place
    int kind, facing, health
    int stock  # its resources, summed
    double score


cdef inline bint has_gained(const AvatarState* before, const AvatarState* after) noexcept nogil:
    """Say whether the avatar has a new form, or more of a resource."""
    return after.kind != before.kind or after.stock > before.stock


cdef inline bint has_stayed(const AvatarState* before, const AvatarState* after) noexcept nogil:
    return after.place.x == before.place.x and after.place.y == before.place.y and (
        after.facing == before.facing
    )


cdef inline void count_one(int* count) noexcept nogil:
    count[0] += count[0] < MOST_TALLIED


cdef inline AvatarState avatar_in(Model state, int player, int most_stock) noexcept nogil:
    cdef Condition avatar = state.condition_of(player)
    cdef int slot, stock = 0
    for slot in range(avatar.slots):
        stock += max(0, min(avatar.holdings[slot], most_stock))
    cdef AvatarState summary
    summary.place, summary.score = state.place_of(player), state.score_of(player)
    summary.stock = stock
    summary.kind, summary.facing, summary.health = avatar.kind, avatar.facing, avatar.health
    return summary


cdef class CostMap:
    """Learns what each cell costs to enter, and lays routes to goals."""

    cdef const Parameters* params
    cdef int player, columns, rows, cell_size, cell_count, kind_count, action_count, idle_action
    cdef Cell* cells
    cdef Sighting* sprites  # all but avatars and shots, in the real state, by kind
    cdef int sprite_count
    cdef int* populations  # in the real state
    cdef Belief* blocks
    cdef Belief* kills
    cdef Belief* removes[MANNERS]
    cdef int[HEADINGS] moves  # the action for each heading, or NO_ACTION
    cdef int fire_action  # the action that fires, or NO_ACTION
    cdef int pace  # in pixels
    cdef int last_action  # that was really played since the last survey, or NO_ACTION
    cdef bint really_bumped

    # The simulation under way.
    cdef AvatarState real, before, after
    cdef Met[MANNERS] met
    cdef int[MANNERS] removed  # a bit for each kind in `met`
    cdef bint bumped
    cdef bint same_equipment  # before the step, the avatar was still equipped as the real one is
    cdef bint is_early  # it has yet to meet anything that is not in the way, so nothing has changed
    cdef int* remaining  # of each kind, when last met

    cdef Consequences* tallies  # for each action
    cdef Buffer memory, seen
    cdef Heap queue

    cdef inline bint is_likely(self, Belief belief) noexcept nogil:
        return belief.value > self.params.map_likely_belief

    cdef inline int heading_of(self, int action) noexcept nogil:
        """Return the action's heading, or HEADINGS if it has none."""
        cdef int heading = 0
        while heading < HEADINGS and self.moves[heading] != action:
            heading += 1
        return heading

    cdef inline bint may_fire(self, int action) noexcept nogil:
        """Say whether the action is neither a known way to move, nor idle."""
        cdef bint idle = action == self.idle_action
        return self.cell_count and not idle and self.heading_of(action) == HEADINGS

    cdef inline int cell_at(self, int x, int y) noexcept nogil:
        """Return the cell that holds most of a sprite there, or -1."""
        x, y = x + self.cell_size // 2, y + self.cell_size // 2
        if not (0 <= x < self.columns * self.cell_size and 0 <= y < self.rows * self.cell_size):
            return -1
        return y // self.cell_size * self.columns + x // self.cell_size

    cdef inline int beside(self, int cell, int heading) noexcept nogil:
        """Return the next cell, or -1 off the map. Headings are up, left, down and right."""
        if heading & 1:
            if cell % self.columns == (0 if heading == 1 else self.columns - 1):
                return -1
            return cell + heading - 2
        cell += (heading - 1) * self.columns
        return cell if 0 <= cell < self.cell_count else -1

    def __cinit__(self, Model real not None, Specialist voice not None):
        cdef size_t kinds = real.kind_count
        self.params = &voice.params
        self.columns, self.cell_size = real.columns, real.cell_size
        self.cell_count = real.cell_count if real.columns else 0
        self.rows = self.cell_count // max(1, real.columns)
        self.kind_count, self.action_count = real.kind_count, real.action_count
        self.idle_action, self.last_action = real.idle_action, NO_ACTION
        require(
            &self.memory,
            self.cell_count * sizeof(Cell) + kinds * (4 * sizeof(Belief) + 2 * sizeof(int))
            + real.action_count * sizeof(Consequences),
        )
        memset(self.memory.data, 0, self.memory.capacity)
        self.cells = <Cell*>self.memory.data
        self.blocks = <Belief*>(self.cells + self.cell_count)
        self.kills = self.blocks + kinds
        self.removes[TOUCH], self.removes[HIT] = self.kills + kinds, self.kills + 2 * kinds
        self.populations = <int*>(self.kills + 3 * kinds)
        self.remaining = self.populations + kinds
        self.tallies = <Consequences*>(self.remaining + kinds)
        for cell in range(self.cell_count):
            self.cells[cell].landing = -1

    def __dealloc__(self):
        free(self.memory.data)
        free(self.seen.data)
        free(self.queue.memory.data)

    cdef int survey(self, Model real, int player) except -1 nogil:
        """Redraw the map from the real state, with all that has been learned."""
        cdef int kind
        cdef AvatarState last = self.real
        self.player, self.sprite_count = player, 0
        self.real = avatar_in(real, player, self.params.map_most_stock)
        self.really_bumped = self.last_action != NO_ACTION and has_stayed(&last, &self.real)
        self.really_bumped &= self.heading_of(self.last_action) < HEADINGS
        self.last_action = NO_ACTION
        for kind in range(self.kind_count if self.cell_count else 0):
            self.populations[kind] = real.population(kind)
            if self.populations[kind] and real.category_of(kind) not in (AVATAR, FIRED):
                require(&self.seen, (self.sprite_count + self.populations[kind]) * sizeof(Sighting))
                self.sprites = <Sighting*>self.seen.data
                self.sprite_count += real.sightings(kind, self.sprites + self.sprite_count)
        self.read_controls()
        self.set_entry_costs()
        self.begin()
        return 0

    cdef void read_controls(self) noexcept nogil:
        """Give each heading the action that it most often follows."""
        cdef int[HEADINGS] best = [0, 0, 0, 0]
        cdef int action, heading, other, hits = 0
        cdef const Consequences* tally
        self.moves, self.fire_action = [NO_ACTION, NO_ACTION, NO_ACTION, NO_ACTION], NO_ACTION
        for action in range(self.action_count):
            tally, heading = &self.tallies[action], 0
            if action == self.idle_action:
                continue
            for other in range(1, HEADINGS):
                heading = other if tally.headings[other] > tally.headings[heading] else heading
            if tally.headings[heading] > best[heading]:
                best[heading], self.moves[heading] = tally.headings[heading], action
        for action in range(self.action_count):
            if self.may_fire(action) and self.tallies[action].hits > hits:
                hits, self.fire_action = self.tallies[action].hits, action

    cdef void set_entry_costs(self) noexcept nogil:
        cdef const Parameters* params = self.params
        cdef int index, at, kind, deadly_cost
        cdef float blocks, kills
        cdef bint mobile
        cdef const Sighting* sprite
        cdef Cell* cell
        for index in range(self.cell_count):
            cell = &self.cells[index]
            cell.entry_cost, cell.breakable, cell.first_portal = 1 + cell.bumps, False, -1
        for index in range(self.cell_count):
            if self.cells[index].landing >= 0:
                cell = &self.cells[self.cells[index].landing]
                self.cells[index].next_portal, cell.first_portal = cell.first_portal, index
        for index in range(self.sprite_count):
            sprite, kind = &self.sprites[index], self.sprites[index].kind
            blocks, kills = self.blocks[kind].value, self.kills[kind].value
            if blocks < params.map_negligible_belief and kills < params.map_negligible_belief:
                continue
            at = self.cell_at(sprite.x, sprite.y)
            if at < 0 or self.cells[at].entry_cost == UNREACHABLE:
                continue
            cell, mobile = &self.cells[at], sprite.category in (NPC, MOVABLE)
            if self.is_likely(self.blocks[kind]) and self.is_likely(self.removes[HIT][kind]):
                cell.entry_cost, cell.breakable = 1 + params.map_breaking_cost, True
            elif blocks > params.map_wall_belief and not mobile:
                cell.entry_cost = UNREACHABLE
            else:
                deadly_cost = params.map_moving_deadly_cost if mobile else params.map_deadly_cost
                cell.entry_cost += <int>(params.map_blocking_cost * max(0, min(blocks, 1)))
                cell.entry_cost += <int>(deadly_cost * max(0, min(kills, 1)))

    cdef void begin(self) noexcept nogil:
        """Begin a simulation from the real state."""
        self.before = self.after = self.real
        self.bumped, self.same_equipment, self.is_early = self.really_bumped, True, True
        memcpy(self.remaining, self.populations, self.kind_count * sizeof(int))

    cdef void note(self, Model state, int action) noexcept nogil:
        """Learn from the step that has led to this state."""
        cdef bint died
        if has_gained(&self.before, &self.after):
            self.same_equipment = False
        elif self.after.stock < self.before.stock and self.met[TOUCH].count:  # spent, not shot
            self.same_equipment = False
        self.before = self.after
        self.after = avatar_in(state, self.player, self.params.map_most_stock)
        if not self.cell_count:
            return
        self.note_meetings(state)
        if self.same_equipment and self.met[TOUCH].count:
            died = state.outcome_of(self.player) == LOSS
            revise_jointly(self.kills, &self.met[TOUCH], died, self.params.map_belief_memory)
        if self.met[HIT].count:
            count_one(&self.tallies[action].hits)
        self.bumped = False
        if not state.ended():
            self.note_motion(action)
        self.is_early &= not self.met[HIT].count and (self.bumped or not self.met[TOUCH].count)

    cdef void note_meetings(self, Model state) noexcept nogil:
        cdef const Touch* touches = NULL
        cdef int memory = self.params.map_belief_memory
        cdef int index, kind, manner, left, count = min(state.touches(&touches), <int>MOST_MET)
        self.met[TOUCH].count = self.met[HIT].count = self.removed[TOUCH] = self.removed[HIT] = 0
        for index in range(count):
            kind, manner = touches[index].kind, HIT if touches[index].fired else TOUCH
            left = state.population(kind)
            if self.same_equipment or manner == HIT:
                revise(&self.removes[manner][kind], left < self.remaining[kind], memory)
            self.removed[manner] |= (left < self.remaining[kind]) << self.met[manner].count
            self.met[manner].kinds[self.met[manner].count] = kind
            self.met[manner].count += 1
            self.remaining[kind] = left

    cdef void note_motion(self, int action) noexcept nogil:
        cdef int across = self.after.place.x - self.before.place.x
        cdef int down = self.after.place.y - self.before.place.y
        cdef int distance = abs(across) + abs(down), heading = 0, ahead = -1
        cdef int here = self.cell_at(self.after.place.x, self.after.place.y)
        cdef int memory = self.params.map_belief_memory
        if here >= 0:
            count_one(&self.cells[here].visits)
            self.cells[here].met_nothing |= self.is_early and not self.met[TOUCH].count
        if 0 < distance <= self.cell_size and (across == 0 or down == 0):
            heading = 2 + (across > 0) - (across < 0) if across else 2 * (down > 0)
            count_one(&self.tallies[action].headings[heading])
            self.pace = distance
            if here >= 0 and self.same_equipment:
                self.cells[here].bumps, self.cells[here].landing = 0, -1
        heading = self.heading_of(action)
        if heading == HEADINGS:
            return
        self.bumped = has_stayed(&self.before, &self.after)
        if not self.same_equipment:
            return
        if self.met[TOUCH].count and (distance or self.bumped):  # a turn on the spot tells nothing
            revise_jointly(self.blocks, &self.met[TOUCH], self.bumped, memory)
        if self.bumped or distance > self.params.map_portal_distance * self.cell_size:
            ahead = self.cell_at(self.before.place.x, self.before.place.y)
            ahead = self.beside(ahead, heading) if ahead >= 0 else -1
        if ahead >= 0 and self.bumped:
            self.cells[ahead].bumps += self.cells[ahead].bumps < self.params.map_most_bumps
        elif ahead >= 0 and self.after.health >= self.before.health and here != ahead:
            self.cells[ahead].landing = here

    cdef void clear_route(self, RouteStep* route) noexcept nogil:
        cdef int cell
        self.queue.count = 0
        for cell in range(self.cell_count):
            route[cell] = RouteStep(UNREACHABLE, ARRIVED, -1)

    cdef int add_goal(self, RouteStep* route, int cell, int cost, int goal) except -1 nogil:
        """Add a goal. One with a higher `cost` is as good as one that is that much further."""
        if cost < route[cell].cost:
            route[cell] = RouteStep(cost, ARRIVED, goal)
            push(&self.queue, <uint64_t>cost << 32 | cell)
        return 0

    cdef int spread(self, RouteStep* route) except -1 nogil:
        """Complete the route by Dijkstra's search, backwards from the goals."""
        cdef int cell, other, heading, entry_cost, cost
        cdef uint64_t word
        while self.queue.count:
            word = pop(&self.queue)
            cell = word & 0x7FFFFFFF
            if <int>(word >> 32) > route[cell].cost:
                continue
            entry_cost = self.cells[cell].entry_cost
            if route[cell].heading == ARRIVED:  # a goal is worth bumping, if the bump is its doing
                entry_cost = entry_cost if entry_cost == 1 + self.params.map_most_bumps else 1
            cost = route[cell].cost + entry_cost
            for heading in range(HEADINGS):
                other = self.beside(cell, heading ^ 2)
                if other < 0 or self.moves[heading] == NO_ACTION or cost >= route[other].cost:
                    continue
                if self.cells[other].entry_cost != UNREACHABLE and self.cells[other].landing < 0:
                    route[other] = RouteStep(cost, heading, route[cell].goal)
                    push(&self.queue, <uint64_t>cost << 32 | other)
            other = self.cells[cell].first_portal
            while other >= 0:
                if route[cell].cost < route[other].cost:
                    route[other] = route[cell]
                    push(&self.queue, <uint64_t>route[cell].cost << 32 | other)
                other = self.cells[other].next_portal
        return 0

    cdef float cost_from(self, const RouteStep* route, int* nearest) noexcept nogil:
        """Return the route's cost from the avatar, by the best of the cells that it overlaps."""
        cdef int x = self.after.place.x, y = self.after.place.y, size = self.cell_size
        cdef int column, row
        cdef float cost, best = UNREACHABLE
        nearest[0] = -1
        if not self.cell_count or self.after.place.cell < 0:
            return best
        for row in range(max(y, 0) // size, min((y + size - 1) // size + 1, self.rows)):
            for column in range(max(x, 0) // size, min((x + size - 1) // size + 1, self.columns)):
                cost = route[row * self.columns + column].cost
                cost += PART_STEP * (abs(column * size - x) + abs(row * size - y)) / size
                if cost < best:
                    best, nearest[0] = cost, row * self.columns + column
        return best

    cdef int steer(self, const RouteStep* route) noexcept nogil:
        """Return the next action along a route, or NO_ACTION at its end."""
        cdef int cell, ahead
        self.cost_from(route, &cell)
        if cell < 0:
            return NO_ACTION
        cdef int across = cell % self.columns * self.cell_size - self.after.place.x
        cdef int down = cell // self.columns * self.cell_size - self.after.place.y
        cdef int heading = route[cell].heading
        # Get in line with the cell first, unless the way on is along the same axis.
        if 2 * abs(across) > self.pace and (heading == ARRIVED or not heading & 1):
            return self.moves[3 if across > 0 else 1]
        if 2 * abs(down) > self.pace and (heading == ARRIVED or heading & 1):
            return self.moves[2 if down > 0 else 0]
        if heading == ARRIVED:
            return NO_ACTION
        ahead = self.beside(cell, heading)
        if self.bumped and ahead >= 0 and self.cells[ahead].breakable:
            if self.fire_action != NO_ACTION:
                return self.fire_action
        return self.moves[heading]
