"""The Seeker's goals. It learns what meeting each kind of sprite is worth.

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
from edsgym._core.search.base.keyset cimport KeySet, add_key, forget_keys, has_key
from edsgym._core.search.council.beliefs cimport Belief, Met, revise, revise_jointly
from edsgym._core.search.council.hashes cimport hash_at, hash_holdings, mixed
from edsgym._core.search.council.parameters cimport Parameters


cdef enum:
    RECENT_POSES = 32
    FORMS = 8  # of the avatar, that are told apart


cdef struct KindRecord:  # what it knows of a kind of sprite
    int trials  # simulated meetings, since the avatar last changed
    int tried_at  # the tick on which those became enough
    int retrials  # since it last paid
    float best_gain  # the most that touching it has been believed to pay
    float penalty  # in cells, for heading there in vain
    int hits  # real ones, since one of the kind last went
    int population  # at the last review
    bint pays  # in score, resources, health or a win; or it is untried, and likely to
    bint better_touched  # it is worth more to touch than to shoot


cdef struct VisitRecord:  # of a cell, by the real avatar
    int visited_at  # one more than the last tick, or 0
    float penalty  # in cells, for heading there in vain


cdef inline uint64_t population_key(int kind, int population) noexcept nogil:
    return hash_at(-2, kind, population)


cdef class Goals:
    """Chooses where the Seeker heads, and rewards the steps of its simulations."""

    cdef const Parameters* params
    cdef CostMap cost_map
    cdef RouteStep* route  # to the most promising sprites
    cdef bint has_reward  # it leads to something that is known to pay

    cdef Belief* gains[MANNERS]
    cdef Belief* heals
    cdef int[FORMS] forms
    cdef int form, form_count
    cdef KindRecord* records
    cdef VisitRecord* visits
    cdef Buffer memory
    cdef KeySet seen_keys  # conditions of the avatar, and populations, that have really occurred
    cdef uint64_t[RECENT_POSES] recent_poses
    cdef int now, last_gain, last_change, last_news, best_health, goal_kind, goal_cell
    cdef AvatarState last  # in the real state of the last review
    cdef float caution  # the weight of a lost point

    cdef float cost  # along the route, in the simulation under way
    cdef int stock  # with what it has fired, as it must gain nothing by firing and refilling
    cdef uint64_t rewarded  # a bit for each novelty that it has met

    cdef inline float score_utility(self, double points) noexcept nogil:
        """Scale a change of score, so that a large gain is not much better than a small one."""
        if fabs(points) <= 1:
            return points
        return copysign(1 + self.params.seeker_doubling_value * log2f(fabs(points)), points)

    cdef inline float health_utility(self, float health) noexcept nogil:
        return self.params.seeker_health_value * logf(max(health, <float>0.5))  # as 0 has no log

    cdef inline float clearing_value(self, int population) noexcept nogil:
        """Return the value of removing one of so many sprites, for its own sake."""
        cdef double divisor = 1 + self.params.seeker_clearing_falloff * log2f(max(population, 1))
        return self.params.seeker_clearing_value / divisor

    cdef inline uint64_t condition_key(self, Model state) noexcept nogil:
        cdef Condition avatar = state.condition_of(self.cost_map.player)
        return mixed(hash_holdings(&avatar, self.params.map_most_stock), avatar.kind)

    cdef inline bint is_untried(self, const KindRecord* record) noexcept nogil:
        return record.trials < self.params.seeker_enough_trials

    def __cinit__(self, CostMap cost_map not None):
        cdef size_t kinds = cost_map.kind_count, cells = cost_map.cell_count
        self.params, self.cost_map = cost_map.params, cost_map
        self.goal_kind = self.goal_cell = self.form = -1
        cdef size_t for_kinds = kinds * ((2 + FORMS) * sizeof(Belief) + sizeof(KindRecord))
        require(&self.memory, for_kinds + cells * (sizeof(RouteStep) + sizeof(VisitRecord)) + 1)
        memset(self.memory.data, 0, self.memory.capacity)
        self.heals = <Belief*>self.memory.data
        self.gains[HIT], self.gains[TOUCH] = self.heals + kinds, self.heals + 2 * kinds
        self.records = <KindRecord*>(self.heals + (2 + FORMS) * kinds)
        self.visits = <VisitRecord*>(self.records + kinds)
        self.route = <RouteStep*>(self.visits + cells)

    def __dealloc__(self):
        free(self.memory.data)
        forget_keys(&self.seen_keys)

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
            self.update_records(real)
            self.choose_goals()
        self.last = self.cost_map.real
        return 0

    cdef int update_records(self, Model real) except -1 nogil:
        cdef KindRecord* record
        cdef const Sighting* sprite
        cdef int kind, index, cell
        cdef const Touch* touches = NULL
        if self.now - max(self.last_news, self.last_change) > self.params.seeker_novelty_ticks:
            forget_keys(&self.seen_keys)
        cdef bint is_novel = add_key(&self.seen_keys, self.condition_key(real))
        cdef bint changed = has_gained(&self.last, &self.cost_map.real)
        cdef float gain
        if self.cost_map.real.kind != self.form:
            self.change_form()
        for index in range(self.cost_map.sprite_count):  # a sprite with no effect is only stood on
            sprite = &self.cost_map.sprites[index]
            record = &self.records[sprite.kind]
            cell = self.cost_map.cell_at(sprite.x, sprite.y)
            if cell < 0:
                continue
            if self.is_untried(record):
                record.trials += self.cost_map.cells[cell].visits
            if self.cost_map.cells[cell].met_nothing and sprite.category not in (NPC, MOVABLE):
                revise(&self.gains[TOUCH][sprite.kind], 0, self.params.map_belief_memory)
        for kind in range(self.cost_map.kind_count):
            record = &self.records[kind]
            if add_key(&self.seen_keys, population_key(kind, self.cost_map.populations[kind])):
                record.penalty *= self.params.seeker_penalty_after_news
                self.last_news = self.now
            record.hits *= self.cost_map.populations[kind] >= record.population
            record.population = self.cost_map.populations[kind]
            gain = self.gains[TOUCH][kind].value
            if gain > self.params.seeker_least_gain:
                record.best_gain, record.retrials = max(record.best_gain, gain), 0
            if changed or self.now - record.tried_at > self.params.seeker_retry_ticks:
                record.retrials += not (self.is_untried(record) or is_novel)
                record.trials = 0  # a key may open it now
            if self.is_untried(record):
                record.tried_at = self.now
        for index in range(real.touches(&touches)):
            self.records[touches[index].kind].hits += touches[index].fired
        for cell in range(self.cost_map.cell_count):
            self.cost_map.cells[cell].visits = self.cost_map.cells[cell].met_nothing = 0
            if changed:
                self.cost_map.cells[cell].bumps = 0
        return 0

    cdef void change_form(self) noexcept nogil:
        """Switch to the gains of the avatar's form. A new form starts with those of the last."""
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
        """Note a real move. A goal is penalised while the avatar retraces its steps for nothing."""
        if not self.cost_map.cell_count:
            return
        cdef Place place = self.cost_map.real.place
        cdef int index, cell = self.cost_map.cell_at(place.x, place.y)
        cdef uint64_t here = hash_at(self.cost_map.real.facing, place.x, place.y)
        cdef bint stuck = False
        for index in range(RECENT_POSES):
            stuck |= self.recent_poses[index] == here
        self.recent_poses[self.now % RECENT_POSES] = here
        if cell >= 0:
            self.visits[cell].visited_at = self.now + 1
        for cell in range(self.cost_map.cell_count):
            self.visits[cell].penalty *= self.params.seeker_penalty_decay
        for index in range(self.cost_map.kind_count):
            self.records[index].penalty *= self.params.seeker_penalty_decay
        if stuck and self.goal_cell >= 0 and self.goal_kind >= 0:
            self.visits[self.goal_cell].penalty += self.params.seeker_goal_cell_penalty
        elif stuck and self.goal_cell >= 0:
            self.visits[self.goal_cell].penalty += self.params.seeker_explored_cell_penalty
        if self.goal_kind >= 0 and self.last_gain == self.now:
            self.records[self.goal_kind].penalty *= self.params.seeker_penalty_after_gain
        elif self.goal_kind >= 0 and stuck:
            self.records[self.goal_kind].penalty += self.params.seeker_goal_kind_penalty

    cdef int choose_goals(self) except -1 nogil:
        cdef const Sighting* sprite
        cdef float worth = 0, cost = 0, best = self.params.seeker_best_goal_value
        cdef int index, cell, cell_cost, kind = -1
        self.cost_map.clear_route(self.route)
        for index in range(self.cost_map.sprite_count):
            sprite = &self.cost_map.sprites[index]
            if sprite.kind != kind:
                kind, worth = sprite.kind, self.goal_value(sprite.kind, sprite.category)
                cost = self.params.seeker_reach * logf(best / min(worth, best)) if worth > 0 else 0
                cost += self.records[kind].penalty
            cell = self.cost_map.cell_at(sprite.x, sprite.y) if worth > 0 else -1
            if cell >= 0:
                cell_cost = <int>min(cost + self.visits[cell].penalty, <float>UNREACHABLE)
                self.cost_map.add_goal(self.route, cell, cell_cost, index)
        self.cost_map.spread(self.route)
        self.goal_kind = self.goal_cell = -1
        if self.cost_map.cost_from(self.route, &cell) < UNREACHABLE / 2:
            sprite = &self.cost_map.sprites[self.route[cell].goal]
            self.goal_kind, self.goal_cell = sprite.kind, self.cost_map.cell_at(sprite.x, sprite.y)
        cdef int most_cost = self.params.seeker_most_goal_cost
        if self.goal_kind < 0 or self.route[self.goal_cell].cost > most_cost:
            self.goal_kind = -1
            self.explore()
        self.has_reward = self.goal_kind >= 0 and self.records[self.goal_kind].pays
        return 0

    cdef float goal_value(self, int kind, int category) noexcept nogil:
        cdef const Parameters* params = self.params
        cdef KindRecord* record = &self.records[kind]
        cdef float least = params.seeker_least_gain, healing = self.heals[kind].value
        cdef int manner, population = self.cost_map.populations[kind]
        cdef float worth, best = 0, health = self.cost_map.real.health
        cdef bint fresh = not has_key(&self.seen_keys, population_key(kind, population - 1))
        cdef float shot = max(self.gains[HIT][kind].value, 0)
        cdef bint inviting = category in (PORTAL, RESOURCE)
        record.pays, record.better_touched = False, self.gains[TOUCH][kind].value > shot + least
        record.better_touched |= category == RESOURCE and not self.gains[TOUCH][kind].count
        for manner in range(TOUCH + 1 if record.better_touched else <int>MANNERS):
            worth = self.gains[manner][kind].value
            worth = worth * self.caution if worth < 0 else worth if worth > least else 0
            if manner == TOUCH and fabs(healing) > params.seeker_least_healing:
                worth += self.health_utility(health + healing) - self.health_utility(health)
            if manner == TOUCH and self.cost_map.is_likely(self.cost_map.kills[kind]):
                continue
            record.pays |= worth > least
            if fresh and self.cost_map.is_likely(self.cost_map.removes[manner][kind]):
                worth += self.clearing_value(population)
            elif manner == HIT and self.gains[HIT][kind].count:
                worth += self.hit_value(kind, category)
            best = max(best, worth)
        if self.is_untried(record):
            record.pays |= inviting and not record.retrials
            worth = params.seeker_inviting_value if inviting else params.seeker_untried_value
            worth = max(worth, record.best_gain * params.seeker_retry_share)
            best = max(best, worth / (1 + record.retrials / params.seeker_retry_halving))
        elif category in (NPC, MOVABLE) and self.cost_map.fire_action != NO_ACTION:
            best = max(best, 0 if self.gains[HIT][kind].count else params.seeker_never_hit_value)
        return best

    cdef inline float hit_value(self, int kind, int category) noexcept nogil:
        """Value a hit that shows no effect. Walls, and what one hit removes, have no health."""
        if category in (AVATAR, FIRED):
            return 0
        if category != NPC and self.cost_map.populations[kind] >= self.params.seeker_wall_count:
            return 0
        if self.cost_map.removes[HIT][kind].value > self.params.seeker_one_hit_belief:
            return 0
        if self.records[kind].better_touched:
            return 0
        cdef float halvings = self.records[kind].hits / self.params.seeker_hit_halving
        return self.params.seeker_hit_value / (1 + halvings)

    cdef int explore(self) except -1 nogil:
        """Head for the cells never visited, and then for those visited longest ago."""
        cdef const Parameters* params = self.params
        cdef const VisitRecord* visit
        cdef int cell, cost, age
        self.cost_map.clear_route(self.route)
        for cell in range(self.cost_map.cell_count):
            visit = &self.visits[cell]
            if self.cost_map.cells[cell].entry_cost != UNREACHABLE:
                cost = params.seeker_explore_entry_weight * self.cost_map.cells[cell].entry_cost
                cost += <int>visit.penalty
                if visit.visited_at:
                    age = (self.now - visit.visited_at) // params.seeker_recent_visit_ticks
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
        """Return the reward for the step that the map has just noted, less any win or loss."""
        cdef const AvatarState* before = &self.cost_map.before
        cdef const AvatarState* after = &self.cost_map.after
        cdef Outcome outcome = state.outcome_of(self.cost_map.player)
        cdef float points = self.score_utility(after.score - before.score)
        cdef float worth = self.score_utility(max(after.stock - self.stock, 0))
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
            worth += self.health_utility(after.health) - self.health_utility(before.health)
        cdef float cost = self.cost_map.cost_from(self.route, &cell)
        if cost < UNREACHABLE:
            if self.cost < UNREACHABLE:
                worth += self.params.seeker_progress_value * (self.cost - cost)
            self.cost = cost
        return points * (self.caution if points < 0 else 1) + worth + self.novelty(state)

    cdef void learn(self, float gain) noexcept nogil:
        cdef const Met* touched = &self.cost_map.met[TOUCH]
        cdef KindRecord* record
        cdef int index, health = self.cost_map.after.health, memory = self.params.map_belief_memory
        cdef int healed = health - self.cost_map.before.health
        self.best_health = max(self.best_health, health)
        if self.cost_map.met[HIT].count:
            revise_jointly(self.gains[HIT], &self.cost_map.met[HIT], gain, memory)
        elif touched.count and self.cost_map.same_equipment:
            revise_jointly(self.gains[TOUCH], touched, gain, memory)
        if touched.count and (healed or health < self.best_health):  # full health hides a cure
            revise_jointly(self.heals, touched, healed, memory)
        for index in range(touched.count * self.cost_map.same_equipment):
            record = &self.records[touched.kinds[index]]
            record.trials += self.is_untried(record)

    cdef float novelty(self, Model state) noexcept nogil:
        """Value leaving fewer of a kind than there have ever really been, less what that wastes."""
        cdef int manner, index, kind
        cdef float worth = 0
        for manner in range(MANNERS):
            for index in range(self.cost_map.met[manner].count):
                kind = self.cost_map.met[manner].kinds[index]
                if not self.cost_map.removed[manner] >> index & 1:
                    worth += self.hit_value(kind, state.category_of(kind)) if manner == HIT else 0
                elif manner == HIT and self.records[kind].better_touched:
                    worth -= self.params.seeker_waste_cost
                elif self.is_new(population_key(kind, self.cost_map.remaining[kind])):
                    worth += self.clearing_value(self.cost_map.populations[kind])
        return worth

    cdef bint is_new(self, uint64_t key) noexcept nogil:
        cdef uint64_t bit = <uint64_t>1 << (key >> 58)
        if self.rewarded & bit or has_key(&self.seen_keys, key):
            return False
        self.rewarded |= bit
        return True
