"""What the goal-seeking voice wants: it learns what meeting each kind of sprite is worth.

All worths are in units of a typical point of score. Sprites draw the avatar along a route by their
worth; failing that, by curiosity; failing that, it goes where it has not been.
"""

from libc.math cimport copysign, fabs, log2f, logf
from libc.stdint cimport uint64_t
from libc.stdlib cimport free
from libc.string cimport memset

from edsgym._core.buffer cimport Buffer, require
from edsgym._core.model cimport (
    AVATAR, FIRED, LOSS, MOVABLE, NO_ACTION, NPC, PORTAL, RESOURCE, WIN, Condition, Model, Outcome,
    Place, Sighting, Touch,
)
from edsgym._core.search.council.beliefs cimport Belief, Met, blame, revise
from edsgym._core.search.base.keyset cimport KeySet, add_key, forget_keys, has_key
from edsgym._core.search.council.hashes cimport hash_at, hash_holdings, mixed
from edsgym._core.search.council.parameters cimport Parameters


cdef enum:
    FOOTSTEPS = 32
    FORMS = 8  # of the avatar, that are told apart


cdef struct Interest:  # in a kind of sprite
    int trials  # simulated meetings, since the avatar last changed
    int tried_at  # the tick on which those became enough
    int retrials  # since it last paid
    float record  # the most that touching it has been believed to pay
    float fatigue
    int blows  # that have really hit one, since one last went
    int population  # at the last review
    bint pays  # in score, resources, health or a win; or it is untried, and likely to
    bint keep  # it is worth more to touch than to shoot


cdef struct Haunt:  # what the real avatar has had to do with a cell
    int visited_at  # one more than the last tick, or 0
    float fatigue


cdef inline uint64_t population_key(int kind, int population) noexcept nogil:
    return hash_at(-2, kind, population)


cdef class Goals:
    cdef const Parameters* params
    cdef CostMap cost_map
    cdef RouteStep* route  # to the most promising sprites
    cdef bint busy  # it leads to something that is known to pay

    cdef Belief* gains[MANNERS]
    cdef Belief* heals
    cdef int[FORMS] forms
    cdef int form, form_count
    cdef Interest* interests
    cdef Haunt* haunts
    cdef Buffer memory
    cdef KeySet lived  # conditions of the avatar, and populations, that have really occurred
    cdef uint64_t[FOOTSTEPS] footsteps
    cdef int now, last_gain, last_change, last_news, best_health, goal_kind, goal_cell
    cdef Stance last  # in the real state of the last review
    cdef float caution  # the weight of a lost point

    cdef float cost  # along the route, in the simulation under way
    cdef int stock  # with what it has fired, as it must gain nothing by firing and refilling
    cdef uint64_t rewarded  # a bit for each novelty that it has met

    cdef inline float felt(self, double points) noexcept nogil:
        """Scale a change of score, so that a large gain is not much better than a small one."""
        if fabs(points) <= 1:
            return points
        return copysign(1 + self.params.seeker_doubling_value * log2f(fabs(points)), points)

    cdef inline float vigour(self, float health) noexcept nogil:
        return self.params.seeker_health_value * logf(max(health, <float>0.5))  # as 0 has no log

    cdef inline float clearing(self, int population) noexcept nogil:
        """Return the value of removing one of so many sprites, for its own sake."""
        cdef double divisor = 1 + self.params.seeker_clearing_falloff * log2f(max(population, 1))
        return self.params.seeker_clearing_value / divisor

    cdef inline uint64_t condition_key(self, Model state) noexcept nogil:
        cdef Condition avatar = state.condition_of(self.cost_map.player)
        return mixed(hash_holdings(&avatar, self.params.map_most_stock), avatar.kind)

    cdef inline bint is_untried(self, const Interest* interest) noexcept nogil:
        return interest.trials < self.params.seeker_enough_trials

    def __cinit__(self, CostMap cost_map not None):
        cdef size_t kinds = cost_map.kind_count, cells = cost_map.cell_count
        self.params, self.cost_map = cost_map.params, cost_map
        self.goal_kind = self.goal_cell = self.form = -1
        cdef size_t for_kinds = kinds * ((2 + FORMS) * sizeof(Belief) + sizeof(Interest))
        require(&self.memory, for_kinds + cells * (sizeof(RouteStep) + sizeof(Haunt)) + 1)
        memset(self.memory.data, 0, self.memory.capacity)
        self.heals = <Belief*>self.memory.data
        self.gains[HIT], self.gains[TOUCH] = self.heals + kinds, self.heals + 2 * kinds
        self.interests = <Interest*>(self.heals + (2 + FORMS) * kinds)
        self.haunts = <Haunt*>(self.interests + kinds)
        self.route = <RouteStep*>(self.haunts + cells)

    def __dealloc__(self):
        free(self.memory.data)
        forget_keys(&self.lived)

    cdef int review(self, Model real) except -1 nogil:
        """Lay the route for this move. The cost map must have surveyed the same state."""
        self.now = real.steps_taken()
        if self.cost_map.real.score > self.last.score:
            self.last_gain = self.now
        if self.cost_map.real.score != self.last.score:
            if self.now - self.last_gain < max(self.params.seeker_episode_ticks - self.now, 1):
                self.last_change = self.now
        cdef double slope = self.params.seeker_caution_divisor
        cdef double lost = slope * (self.now - self.last_change) / self.params.seeker_caution_ticks
        self.caution = max(0.0, min(1.0, slope - lost))
        if self.cost_map.cell_count:
            self.take_stock(real)
            self.choose_goals()
        self.last = self.cost_map.real
        return 0

    cdef int take_stock(self, Model real) except -1 nogil:
        cdef Interest* interest
        cdef const Sighting* sprite
        cdef int kind, index, cell
        cdef const Touch* touches = NULL
        if self.now - max(self.last_news, self.last_change) > self.params.seeker_novelty_ticks:
            forget_keys(&self.lived)
        cdef bint unheard_of = add_key(&self.lived, self.condition_key(real))
        cdef bint changed = has_gained(&self.last, &self.cost_map.real)
        cdef float gain
        if self.cost_map.real.kind != self.form:
            self.change_form()
        for index in range(self.cost_map.sprite_count):  # a sprite with no effect is only stood on
            sprite = &self.cost_map.sprites[index]
            interest = &self.interests[sprite.kind]
            cell = self.cost_map.cell_at(sprite.x, sprite.y)
            if cell < 0:
                continue
            if self.is_untried(interest):
                interest.trials += self.cost_map.cells[cell].trodden
            if self.cost_map.cells[cell].quiet and sprite.category not in (NPC, MOVABLE):
                revise(&self.gains[TOUCH][sprite.kind], 0, self.params.map_belief_memory)
        for kind in range(self.cost_map.kind_count):
            interest = &self.interests[kind]
            if add_key(&self.lived, population_key(kind, self.cost_map.populations[kind])):
                interest.fatigue *= self.params.seeker_penalty_after_news
                self.last_news = self.now
            interest.blows *= self.cost_map.populations[kind] >= interest.population
            interest.population = self.cost_map.populations[kind]
            gain = self.gains[TOUCH][kind].value
            if gain > self.params.seeker_least_gain:
                interest.record, interest.retrials = max(interest.record, gain), 0
            if changed or self.now - interest.tried_at > self.params.seeker_retry_ticks:
                interest.retrials += not (self.is_untried(interest) or unheard_of)
                interest.trials = 0  # a key may open it now
            if self.is_untried(interest):
                interest.tried_at = self.now
        for index in range(real.touches(&touches)):
            self.interests[touches[index].kind].blows += touches[index].fired
        for cell in range(self.cost_map.cell_count):
            self.cost_map.cells[cell].trodden = self.cost_map.cells[cell].quiet = 0
            if changed:
                self.cost_map.cells[cell].bumps = 0
        return 0

    cdef void change_form(self) noexcept nogil:
        """Each form of the avatar has its own gains. A new one starts with those of the last."""
        cdef size_t kinds = self.cost_map.kind_count
        cdef int kind, slot = 0
        self.form = self.cost_map.real.kind
        while slot < min(self.form_count, FORMS - 1) and self.forms[slot] != self.form:
            slot += 1
        cdef Belief* gains = self.heals + (2 + slot) * kinds
        if slot == self.form_count or self.forms[slot] != self.form:
            for kind in range(<int>kinds):
                gains[kind] = self.gains[TOUCH][kind]
                gains[kind].count = min(gains[kind].count, 1)
            self.forms[slot], self.form_count = self.form, slot + 1
        self.gains[TOUCH] = gains

    cdef void remember(self) noexcept nogil:
        """Once a move. A goal loses its pull while the avatar retraces its steps for nothing."""
        if not self.cost_map.cell_count:
            return
        cdef Place place = self.cost_map.real.place
        cdef int index, cell = self.cost_map.cell_at(place.x, place.y)
        cdef uint64_t here = hash_at(self.cost_map.real.facing, place.x, place.y)
        cdef bint stuck = False
        for index in range(FOOTSTEPS):
            stuck |= self.footsteps[index] == here
        self.footsteps[self.now % FOOTSTEPS] = here
        if cell >= 0:
            self.haunts[cell].visited_at = self.now + 1
        for cell in range(self.cost_map.cell_count):
            self.haunts[cell].fatigue *= self.params.seeker_penalty_decay
        for index in range(self.cost_map.kind_count):
            self.interests[index].fatigue *= self.params.seeker_penalty_decay
        if stuck and self.goal_cell >= 0 and self.goal_kind >= 0:
            self.haunts[self.goal_cell].fatigue += self.params.seeker_goal_cell_penalty
        elif stuck and self.goal_cell >= 0:
            self.haunts[self.goal_cell].fatigue += self.params.seeker_explored_cell_penalty
        if self.goal_kind >= 0 and self.last_gain == self.now:
            self.interests[self.goal_kind].fatigue *= self.params.seeker_penalty_after_gain
        elif self.goal_kind >= 0 and stuck:
            self.interests[self.goal_kind].fatigue += self.params.seeker_goal_kind_penalty

    cdef int choose_goals(self) except -1 nogil:
        cdef const Sighting* sprite
        cdef float worth = 0, cost = 0, best = self.params.seeker_best_goal_value
        cdef int index, cell, tired, kind = -1
        self.cost_map.clear_route(self.route)
        for index in range(self.cost_map.sprite_count):
            sprite = &self.cost_map.sprites[index]
            if sprite.kind != kind:
                kind, worth = sprite.kind, self.promise(sprite.kind, sprite.category)
                cost = self.params.seeker_reach * logf(best / min(worth, best)) if worth > 0 else 0
                cost += self.interests[kind].fatigue
            cell = self.cost_map.cell_at(sprite.x, sprite.y) if worth > 0 else -1
            if cell >= 0:
                tired = <int>min(cost + self.haunts[cell].fatigue, <float>UNREACHABLE)
                self.cost_map.add_goal(self.route, cell, tired, index)
        self.cost_map.spread(self.route)
        self.goal_kind = self.goal_cell = -1
        if self.cost_map.cost_from(self.route, &cell) < UNREACHABLE / 2:
            sprite = &self.cost_map.sprites[self.route[cell].goal]
            self.goal_kind, self.goal_cell = sprite.kind, self.cost_map.cell_at(sprite.x, sprite.y)
        cdef int most_cost = self.params.seeker_most_goal_cost
        if self.goal_kind < 0 or self.route[self.goal_cell].cost > most_cost:
            self.goal_kind = -1
            self.explore()
        self.busy = self.goal_kind >= 0 and self.interests[self.goal_kind].pays
        return 0

    cdef float promise(self, int kind, int category) noexcept nogil:
        cdef const Parameters* params = self.params
        cdef Interest* interest = &self.interests[kind]
        cdef float least = params.seeker_least_gain, healing = self.heals[kind].value
        cdef int manner, population = self.cost_map.populations[kind]
        cdef float worth, best = 0, health = self.cost_map.real.health
        cdef bint fresh = not has_key(&self.lived, population_key(kind, population - 1))
        cdef float shot = max(self.gains[HIT][kind].value, 0)
        cdef bint inviting = category in (PORTAL, RESOURCE)
        interest.pays, interest.keep = False, self.gains[TOUCH][kind].value > shot + least
        interest.keep |= category == RESOURCE and not self.gains[TOUCH][kind].count
        for manner in range(TOUCH + 1 if interest.keep else <int>MANNERS):
            worth = self.gains[manner][kind].value
            worth = worth * self.caution if worth < 0 else worth if worth > least else 0
            if manner == TOUCH and fabs(healing) > params.seeker_least_healing:
                worth += self.vigour(health + healing) - self.vigour(health)
            if manner == TOUCH and self.cost_map.is_likely(self.cost_map.kills[kind]):
                continue
            interest.pays |= worth > least
            if fresh and self.cost_map.is_likely(self.cost_map.removes[manner][kind]):
                worth += self.clearing(population)
            elif manner == HIT and self.gains[HIT][kind].count:
                worth += self.wear(kind, category)
            best = max(best, worth)
        if self.is_untried(interest):
            interest.pays |= inviting and not interest.retrials
            worth = params.seeker_inviting_value if inviting else params.seeker_untried_value
            worth = max(worth, interest.record * params.seeker_retry_share)
            best = max(best, worth / (1 + interest.retrials / params.seeker_retry_halving))
        elif category in (NPC, MOVABLE) and self.cost_map.tool != NO_ACTION:
            best = max(best, 0 if self.gains[HIT][kind].count else params.seeker_never_hit_value)
        return best

    cdef inline float wear(self, int kind, int category) noexcept nogil:
        """What is plentiful and still is a wall, and what one hit removes has no health to lose."""
        if category in (AVATAR, FIRED):
            return 0
        if category != NPC and self.cost_map.populations[kind] >= self.params.seeker_wall_count:
            return 0
        if self.cost_map.removes[HIT][kind].value > self.params.seeker_one_hit_belief:
            return 0
        if self.interests[kind].keep:
            return 0
        cdef float halvings = self.interests[kind].blows / self.params.seeker_hit_halving
        return self.params.seeker_hit_value / (1 + halvings)

    cdef int explore(self) except -1 nogil:
        """Head for the cells never visited, and then for those visited longest ago."""
        cdef const Parameters* params = self.params
        cdef const Haunt* haunt
        cdef int cell, cost, age
        self.cost_map.clear_route(self.route)
        for cell in range(self.cost_map.cell_count):
            haunt = &self.haunts[cell]
            if self.cost_map.cells[cell].entry_cost != UNREACHABLE:
                cost = params.seeker_explore_entry_weight * self.cost_map.cells[cell].entry_cost
                cost += <int>haunt.fatigue
                if haunt.visited_at:
                    age = (self.now - haunt.visited_at) // params.seeker_recent_visit_ticks
                    cost += params.seeker_revisit_cost
                    cost += max(0, params.seeker_recent_visit_cost - age)
                self.cost_map.add_goal(self.route, cell, cost, cell)
        self.cost_map.spread(self.route)
        self.cost_map.cost_from(self.route, &cell)
        self.goal_cell = self.route[cell].goal if cell >= 0 else -1
        return 0

    cdef void begin(self) noexcept nogil:
        cdef int cell
        self.cost_map.begin()
        self.stock = self.cost_map.real.stock
        self.cost, self.rewarded = self.cost_map.cost_from(self.route, &cell), 0

    cdef float reward(self, Model state) noexcept nogil:
        """For the step that the map has just noted. A win or a loss is the planner's to add."""
        cdef const Stance* before = &self.cost_map.before
        cdef const Stance* after = &self.cost_map.after
        cdef Outcome outcome = state.outcome_of(self.cost_map.player)
        cdef float points = self.felt(after.score - before.score)
        cdef float worth = self.felt(max(after.stock - self.stock, 0))
        cdef float pull = 0
        cdef int cell
        cdef bint spent = after.stock < before.stock and self.cost_map.met[TOUCH].count
        if spent or after.stock > self.stock:
            self.stock = after.stock
        if self.cost_map.met[TOUCH].count and after.kind != before.kind:
            worth += self.params.seeker_new_form_value * self.is_new(self.condition_key(state))
            pull = 0 if worth else self.params.seeker_old_form_value
        self.learn(points + worth + pull + self.params.seeker_winning_goal_value * (outcome == WIN))
        if outcome == LOSS:
            return 0
        if after.health != before.health:
            worth += self.vigour(after.health) - self.vigour(before.health)
        cdef float cost = self.cost_map.cost_from(self.route, &cell)
        if cost < UNREACHABLE:
            if self.cost < UNREACHABLE:
                worth += self.params.seeker_progress_value * (self.cost - cost)
            self.cost = cost
        return points * (self.caution if points < 0 else 1) + worth + self.novelty(state)

    cdef void learn(self, float gain) noexcept nogil:
        cdef const Met* touched = &self.cost_map.met[TOUCH]
        cdef Interest* interest
        cdef int index, health = self.cost_map.after.health, memory = self.params.map_belief_memory
        cdef int healed = health - self.cost_map.before.health
        self.best_health = max(self.best_health, health)
        if self.cost_map.met[HIT].count:
            blame(self.gains[HIT], &self.cost_map.met[HIT], gain, memory)
        elif touched.count and self.cost_map.typical:
            blame(self.gains[TOUCH], touched, gain, memory)
        if touched.count and (healed or health < self.best_health):  # full health hides a cure
            blame(self.heals, touched, healed, memory)
        for index in range(touched.count * self.cost_map.typical):
            interest = &self.interests[touched.kinds[index]]
            interest.trials += self.is_untried(interest)

    cdef float novelty(self, Model state) noexcept nogil:
        """For leaving fewer of a kind than there have ever really been; less what that wastes."""
        cdef int manner, index, kind
        cdef float worth = 0
        for manner in range(MANNERS):
            for index in range(self.cost_map.met[manner].count):
                kind = self.cost_map.met[manner].kinds[index]
                if not self.cost_map.removed[manner] >> index & 1:
                    worth += self.wear(kind, state.category_of(kind)) if manner == HIT else 0
                elif manner == HIT and self.interests[kind].keep:
                    worth -= self.params.seeker_waste_cost
                elif self.is_new(population_key(kind, self.cost_map.remaining[kind])):
                    worth += self.clearing(self.cost_map.populations[kind])
        return worth

    cdef bint is_new(self, uint64_t key) noexcept nogil:
        cdef uint64_t bit = <uint64_t>1 << (key >> 58)
        if self.rewarded & bit or has_key(&self.lived, key):
            return False
        self.rewarded |= bit
        return True
