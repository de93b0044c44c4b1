"""The Scout, which finds rewards that come late."""

from libc.stdint cimport int64_t, uint64_t, uint8_t
from libc.stdlib cimport abs, free
from libc.string cimport memmove, memset

from edsgym._core.buffer cimport Buffer, require
from edsgym._core.model cimport LOSS, NO_ACTION, NPC, WIN, Model, Sighting
from edsgym._core.rng cimport random_below, random_word
from edsgym._core.search.council.hashes cimport mixed
from edsgym._core.search.council.parameters cimport Parameters


cdef enum:
    ROUTES = 61  # that are kept, each to one cell; a prime, so that a column does not share a slot


cdef enum:  # the mutations, of which the last is twice as likely as the others
    DROP_SUBGOAL, REPLACE_SUBGOAL, INSERT_SUBGOAL


cdef class Scout(Specialist):
    """Scout(*, depth=500, **parameters)\n--\n
    Plays long rollouts, which see rewards that come late, and gains that cost something first.

    Its plan is a list of subgoals, such as a walk to a sprite, and then idling until up to `depth`
    moves have passed. The plan is kept, and improved by mutation. The voice abstains unless the
    plan keeps winning, or safely makes such a gain, where idling from the start does not.
    """

    cdef int horizon
    cdef double freeing  # which grows while the score stands still
    cdef CostMap cost_map
    cdef ScoutPlan plan
    cdef Trial idling
    cdef int loss_tick, loss_repeats  # when idling loses, and how often that has been seen again
    cdef double last_confidence
    cdef uint64_t[FUTURES] seeds
    cdef Buffer routes, seen
    cdef Buffer reached  # marks the cells that characters get to unaided
    cdef int[ROUTES] route_ends
    cdef uint64_t terrain  # a hash of the map that the routes were laid on

    PARAMETERS = tuning.parameters_of("scout")

    def __init__(self, **parameters):
        self.specialise("scout", parameters, None, ("depth",))

    def __dealloc__(self):
        free(self.routes.data)
        free(self.reached.data)
        free(self.seen.data)

    cdef int forget(self) except -1:
        self.cost_map, self.horizon = None, self.horizon_for(0)
        self.plan.count = self.plan.wins = self.plan.gains = self.plan.trial_count = 0
        self.terrain, self.freeing = 0, self.params.scout_freeing_value
        self.plan.rescues = self.loss_tick = self.loss_repeats = 0
        self.last_confidence = self.postponed = 0
        return 0

    cdef int adopt(self, Model real) except -1:
        Specialist.adopt(self, real)
        if self.cost_map is None:
            self.cost_map = CostMap(real, self)
            require(&self.routes, ROUTES * self.cost_map.cell_count * sizeof(RouteStep))
            require(&self.reached, self.cost_map.cell_count + 1)
            memset(self.reached.data, 0, self.reached.capacity)
        return 0

    cdef int follow(self, int action) except -1:
        cdef ScoutPlan* plan = &self.plan
        if plan.count and plan.trial_count and action == plan.trials[0].first_action:
            plan.subgoals[0].ticks -= 1
            if plan.trials[0].first_subgoal_ticks <= 1:
                drop_subgoal(plan, 0)
        plan.trial_count = 0
        if self.cost_map is not None:
            self.cost_map.last_action = action
        return 0

    cdef int search(self) except -1 nogil:
        cdef ScoutPlan nothing
        cdef int index
        cdef double last = self.last_confidence
        self.last_confidence = 0
        self.confidence = self.plan.trial_count = nothing.count = 0
        self.update_map()
        self.count_freed(self.root, True)
        for index in range(FUTURES):
            self.seeds[index] = random_word(&self.rng)
        if not self.try_out(&nothing, 0, &self.idling):
            return 0
        self.note_timed_loss()
        if not self.plan.count:
            self.plan.trials[0] = self.idling
            self.record(&self.plan)
        elif not self.try_again(&self.plan):
            return 0
        self.keep_line()
        while affords(&self.budget, 1) and self.challenge():
            pass
        self.horizon = self.horizon_for(self.budget.steps)
        if not self.allows(self.plan.trials[0].first_action):
            return 0
        self.choice, self.worth = self.plan.trials[0].first_action, self.plan.trials[0].worth
        self.values[self.choice] = self.worth
        self.last_confidence = self.confidence = self.priority(last)
        return 0

    cdef int horizon_for(self, int64_t steps) noexcept nogil:
        cdef int64_t moves = max(steps // self.params.scout_rollouts, self.params.scout_least_depth)
        return min(moves, self.params.scout_depth)

    cdef double priority(self, double last) noexcept nogil:
        """Return the confidence that the plan has earned, given that of the last move."""
        cdef bint rescuing = last == PRIORITY.scout_averts_loss
        if self.holds(self.plan.wins, last > PRIORITY.solver_works):
            if self.plan.wins & 7 != 7:
                return PRIORITY.checked_win - 0.1
            return self.priority_of_win(self.plan.trials[0].score, self.plan.trials[0].length)
        if self.holds(self.plan.rescues, rescuing) and (rescuing or self.is_urgent()):
            return PRIORITY.scout_averts_loss
        return PRIORITY.scout_gains if self.holds(self.plan.gains, False) else 0

    cdef inline bint holds(self, unsigned trials, bint under_way) noexcept nogil:
        """Say whether a plan holds. It needs a streak of good trials to start, and then one."""
        cdef unsigned streak = (1 << self.params.scout_streak) - 1
        return trials & streak != 0 if under_way else trials & streak == streak

    cdef void note_timed_loss(self) noexcept nogil:
        """Count the losses that keep their tick wherever the avatar stands, so cannot be dodged."""
        cdef int tick = self.root.steps_taken() + self.idling.length
        if not self.idling.died:
            return
        if abs(tick - self.loss_tick) <= self.params.scout_timed_loss_tolerance:
            self.loss_repeats += 1
        else:
            self.loss_tick, self.loss_repeats = tick, 0

    cdef inline bint has_timed_loss(self) noexcept nogil:
        return self.idling.died and self.loss_repeats >= self.params.scout_timed_loss_repeats

    cdef inline bint is_urgent(self) noexcept nogil:
        cdef int needed = self.plan.trials[0].last_subgoal + self.params.scout_urgency_spare_ticks
        return self.idling.length < self.params.scout_urgency_factor * needed

    cdef int update_map(self) except -1 nogil:
        cdef uint64_t terrain = 1
        cdef const Cell* cell
        cdef int index, resolution = self.params.scout_cost_resolution
        cdef double score = self.cost_map.real.score, least = self.params.scout_freeing_value
        self.cost_map.survey(self.root, self.player)
        self.freeing *= score == self.cost_map.real.score
        self.freeing = max(least, self.freeing + least / self.params.scout_freeing_growth_ticks)
        for index in range(self.cost_map.cell_count):
            cell = &self.cost_map.cells[index]
            terrain = terrain * 1000003 + cell.entry_cost // resolution + cell.landing
        for index in range(HEADINGS):
            terrain = mixed(terrain, self.cost_map.moves[index])
        if terrain != self.terrain:
            self.terrain = terrain
            for index in range(ROUTES):
                self.route_ends[index] = NOWHERE
        return 0

    cdef bint challenge(self) except -1 nogil:
        """Try a mutant, which replaces the plan if it leads in every future that the budget allows.

        Return False if the budget ends.
        """
        cdef ScoutPlan mutant = self.plan
        cdef double worth, lead = 0
        cdef int future, action
        mutant.trial_count = 0
        if self.has_timed_loss():  # its subgoals may leave no time
            if random_below(&self.rng, self.params.scout_fresh_plan_one_in) == 0:
                mutant.count = 0
        self.mutate(&mutant)
        while random_word(&self.rng) & 1:
            self.mutate(&mutant)
        for future in range(FUTURES):
            if self.plan.trial_count == future and not self.try_again(&self.plan):
                break
            if not self.try_again(&mutant):
                break
            if future == 0:
                action, worth = mutant.trials[0].first_action, mutant.trials[0].worth
                if self.allows(action) and not worth <= self.values[action]:  # which may be NaN
                    self.values[action] = worth
            lead += mutant.trials[future].worth - self.plan.trials[future].worth
            if lead <= 0:
                return True
        if mutant.trial_count:
            self.plan = mutant
            self.line_length = 0
        if mutant.trial_count == FUTURES:
            self.keep_line()
        return mutant.trial_count == FUTURES

    cdef bint try_again(self, ScoutPlan* plan) except -1 nogil:
        if not self.try_out(plan, plan.trial_count, &plan.trials[plan.trial_count]):
            return False
        self.record(plan)
        return True

    cdef void record(self, ScoutPlan* plan) noexcept nogil:
        cdef const Trial* trial = &plan.trials[plan.trial_count]
        plan.trial_count += 1
        plan.wins = plan.wins << 1 | (trial.won and not self.idling.won)
        cdef bint outlives = trial.length > self.idling.length + self.params.scout_rescue_ticks
        plan.rescues = plan.rescues << 1 | (outlives and self.has_timed_loss())
        cdef bint better = trial.worth > self.idling.worth + self.params.scout_least_gain
        plan.gains = plan.gains << 1 | (better and trial.pays_late and not trial.died)

    cdef void mutate(self, ScoutPlan* plan) noexcept nogil:
        cdef int mutation = min(random_below(&self.rng, 4), <int>INSERT_SUBGOAL)
        cdef int at = random_below(&self.rng, plan.count + 1)
        if at < plan.count and (mutation != INSERT_SUBGOAL or plan.count == MOST_SUBGOALS):
            drop_subgoal(plan, at)
            if mutation == DROP_SUBGOAL:
                return
        if plan.count < MOST_SUBGOALS:
            memmove(&plan.subgoals[at + 1], &plan.subgoals[at], (plan.count - at) * sizeof(Subgoal))
            plan.subgoals[at] = self.draw_subgoal()
            plan.count += 1

    cdef Subgoal draw_subgoal(self) noexcept nogil:
        cdef const Sighting* sprites = self.cost_map.sprites
        cdef int doublings, ticks, index, chosen = 0, kinds = 0, start = 0
        cdef int count = self.cost_map.sprite_count
        if count == 0 or random_below(&self.rng, self.params.scout_repeat_one_in) == 0:
            doublings = random_below(&self.rng, self.params.scout_repeat_doublings + 1)
            ticks = 1 << random_below(&self.rng, 1 + doublings)
            return Subgoal(NOWHERE, self.any_action(), ticks)
        for index in range(1, count + 1):  # each kind is as likely as another, however rare
            if index == count or sprites[index].kind != sprites[start].kind:
                kinds += 1
                if random_below(&self.rng, kinds) == 0:
                    chosen = start + random_below(&self.rng, index - start)
                start = index
        cdef int cell = self.cost_map.cell_at(sprites[chosen].x, sprites[chosen].y)
        if cell >= 0 and sprites[chosen].category == NPC:
            if random_word(&self.rng) % self.params.scout_direct_walk_one_in:  # it may be stuck
                cell = self.cost_map.beside(cell, random_below(&self.rng, HEADINGS))
        return Subgoal(cell, self.idle_action(), 1)

    cdef const RouteStep* route_to(self, int cell) except NULL nogil:
        cdef int slot = cell % ROUTES
        cdef RouteStep* route = <RouteStep*>self.routes.data + slot * self.cost_map.cell_count
        if self.route_ends[slot] != cell:
            self.cost_map.clear_route(route)
            self.cost_map.add_goal(route, cell, 0, 0)
            self.cost_map.spread(route)
            self.route_ends[slot] = cell
        return route

    cdef bint try_out(self, ScoutPlan* plan, int future, Trial* trial) except -1 nogil:
        """Play the plan in one future. Return False if the budget ends first."""
        cdef const Parameters* params = &self.params
        cdef Progress progress = Progress(0, 0, 0)
        cdef int action, last_subgoal = 0
        cdef int last_active = <int>(params.scout_active_share * self.horizon)
        cdef bint died, late
        cdef double gain, discount = 1, score = self.cost_map.real.score
        trial[0] = Trial(0, 0, 0, False, False, False, NO_ACTION, 0, 0, 0)
        self.restart_with(self.seeds[future])
        self.cost_map.begin()
        while self.depth < self.horizon and not self.state.ended():
            if not affords(&self.budget, 1):
                return False
            action = NO_ACTION
            if progress.subgoal < plan.count and self.depth <= last_active:
                action = self.next_action(plan, &progress)
            if self.depth == 0:
                trial.first_action = self.idle_action() if action == NO_ACTION else action
            self.play(self.idle_action() if action == NO_ACTION else action)
            if action != NO_ACTION:
                self.cost_map.note(self.state, action)
                progress.ticks, last_subgoal = progress.ticks + 1, self.depth
                progress.bumps += self.cost_map.bumped
                progress.bumps *= action != self.cost_map.fire_action
                trial.first_subgoal_ticks += progress.subgoal == 0
                died = self.state.outcome_of(self.player) == LOSS
                trial.worth -= params.scout_move_cost + params.scout_death_cost * died
            gain = self.state.score_of(self.player) - score
            trial.worth += discount * gain
            if gain < 0 and (action == NO_ACTION or not self.cost_map.met[HIT].count):
                trial.lost_points -= gain
            late = gain > 0 and self.depth > last_subgoal + params.scout_late_ticks
            trial.pays_late |= gain < 0 or late
            score, discount = score + gain, discount * params.scout_discount
        trial.won = self.state.outcome_of(self.player) == WIN
        trial.died = self.state.outcome_of(self.player) == LOSS
        trial.last_subgoal, trial.length, trial.score = last_subgoal, self.depth, score
        if trial.won:
            trial.worth = params.scout_win_value + self.worth_of_win(score, self.depth)
            trial.worth -= params.scout_move_cost * last_subgoal
            return True
        if trial != &self.idling and self.has_timed_loss():
            trial.worth += params.scout_rescue_value * max(0, self.depth - self.idling.length)
        cdef int freed = self.count_freed(self.state, trial == &self.idling)
        if trial.lost_points <= self.idling.lost_points:  # the discount keeps it from dawdling
            discount = params.scout_discount ** (params.scout_freeing_discounts * last_subgoal)
            trial.worth += self.freeing * freed * discount
        return True

    cdef int count_freed(self, Model state, bint unaided) except -1 nogil:
        """Count the characters that are where none has got to by itself."""
        cdef uint8_t* reached = <uint8_t*>self.reached.data
        cdef Sighting* seen
        cdef int kind, index, cell, count = 0
        for kind in range(self.cost_map.kind_count if self.cost_map.cell_count else 0):
            if not state.population(kind) or state.category_of(kind) != NPC:
                continue
            require(&self.seen, state.population(kind) * sizeof(Sighting))
            seen = <Sighting*>self.seen.data
            for index in range(state.sightings(kind, seen)):
                cell = self.cost_map.cell_at(seen[index].x, seen[index].y)
                if cell >= 0 and self.cost_map.kills[kind].value < self.params.map_likely_belief:
                    reached[cell] |= unaided
                    count += not reached[cell]
        return count

    cdef int next_action(self, ScoutPlan* plan, Progress* progress) except -2 nogil:
        """Return the next action, or NO_ACTION at the end. Subgoals met at the root are cut."""
        cdef const Subgoal* subgoal
        cdef int action = NO_ACTION
        while progress.subgoal < plan.count:
            subgoal = &plan.subgoals[progress.subgoal]
            if subgoal.cell == NOWHERE and progress.ticks < subgoal.ticks:
                action = subgoal.action
            elif subgoal.cell != NOWHERE and progress.bumps < self.params.scout_most_bumps:
                action = self.cost_map.steer(self.route_to(subgoal.cell))
            if action != NO_ACTION:
                break
            if self.depth == 0:
                drop_subgoal(plan, 0)
            progress[0] = Progress(progress.subgoal + (self.depth > 0), 0, 0)
        return action
