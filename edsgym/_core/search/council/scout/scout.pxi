"""The far-sighted voice."""

from libc.stdint cimport uint64_t, uint8_t
from libc.stdlib cimport abs, free
from libc.string cimport memmove, memset

from edsgym._core.buffer cimport Buffer, require
from edsgym._core.model cimport LOSS, NO_ACTION, NPC, WIN, Model, Sighting
from edsgym._core.rng cimport random_below, random_word
from edsgym._core.search.council.hashes cimport mixed


cdef enum:
    ROUTES = 61  # that are kept, each to one cell; a prime, so that a column does not share a slot
    ROLLOUTS = 16  # on a move: they are shortened to make room for so many, but not below
    SHORTEST = 160
    STREAK = 0b111  # of good trials, that makes it confident
    LATE = 30  # ticks
    RESPITE = 12  # ticks by which a plan must put off a doom

cdef double SCOUT_DISCOUNT = 0.997
cdef double SCOUT_VICTORY = 1e6
cdef double HASTE = 30  # points that a win gains by being soon
cdef double TOIL = 1e-4  # for each tick of an errand, so that useless ones are dropped
cdef double FREEING = 0.5  # for each character that it lets go further, which may lead to a gain
cdef double RESCUE = 2  # for each tick by which it does
cdef double WINNING = 0.9, RESCUING = 0.4, GAINING = 0.1  # confidence


cdef class Scout(Specialist):
    """Scout(*, depth=500)\n--\n
    Long rollouts, which see rewards that come late, and gains that cost something first.

    Its plan is a list of errands, such as a walk to a sprite, and then idling until up to `depth`
    moves have passed. The plan is kept, and improved by mutation. The voice abstains unless the
    plan keeps winning, or safely makes such a gain, where idling from the start does not.
    """

    cdef int longest, horizon
    cdef double freeing  # which grows while the score stands still
    cdef CostMap cost_map
    cdef ScoutPlan plan
    cdef Trial idling
    cdef int doom, forebodings  # the tick on which idling loses, and how often that has been seen
    cdef double last_confidence
    cdef uint64_t[FUTURES] seeds
    cdef Buffer routes, roamed, seen  # `roamed` marks the cells that characters get to unaided
    cdef int[ROUTES] route_ends
    cdef uint64_t terrain  # a hash of the map that the routes were laid on

    def __init__(self, *, depth=500):
        cdef int longest = whole_number("depth", depth, 1, 100_000)
        self.specialise({"depth": longest})
        self.longest = longest

    def __dealloc__(self):
        free(self.routes.data)
        free(self.roamed.data)
        free(self.seen.data)

    cdef int forget(self) except -1:
        self.cost_map, self.horizon = None, min(self.longest, <int>SHORTEST)
        self.plan.count = self.plan.wins = self.plan.gains = self.plan.trial_count = 0
        self.terrain, self.freeing = 0, FREEING
        self.plan.rescues = self.doom = self.forebodings = 0
        self.last_confidence = 0
        return 0

    cdef int adopt(self, Model real) except -1:
        Specialist.adopt(self, real)
        if self.cost_map is None:
            self.cost_map = CostMap(real)
            require(&self.routes, ROUTES * self.cost_map.cell_count * sizeof(RouteStep))
            require(&self.roamed, self.cost_map.cell_count + 1)
            memset(self.roamed.data, 0, self.roamed.capacity)
        return 0

    cdef int follow(self, int action) except -1:
        cdef ScoutPlan* plan = &self.plan
        if plan.count and plan.trial_count and action == plan.trials[0].first_action:
            plan.errands[0].ticks -= 1
            if plan.trials[0].first_errand_ticks <= 1:
                drop_errand(plan, 0)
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
        self.look_around()
        self.count_freed(self.root, True)
        for index in range(FUTURES):
            self.seeds[index] = random_word(&self.rng)
        if not self.try_out(&nothing, 0, &self.idling):
            return 0
        self.note_doom()
        if not self.plan.count:
            self.plan.trials[0] = self.idling
            self.record(&self.plan)
        elif not self.try_again(&self.plan):
            return 0
        self.intend()
        while affords(&self.budget, 1) and self.challenge():
            pass
        self.horizon = min(self.longest, max(self.budget.steps // ROLLOUTS, <int>SHORTEST))
        if not self.allows(self.plan.trials[0].first_action):
            return 0
        self.choice, self.worth = self.plan.trials[0].first_action, self.plan.trials[0].worth
        self.values[self.choice] = self.worth
        if holds(self.plan.wins, last == WINNING):
            self.confidence = WINNING
        elif holds(self.plan.rescues, last == RESCUING) and (last == RESCUING or self.is_urgent()):
            self.confidence = RESCUING
        elif holds(self.plan.gains, False):
            self.confidence = GAINING
        self.last_confidence = self.confidence
        return 0

    cdef void note_doom(self) noexcept nogil:
        """A loss that keeps its time, wherever the avatar stands, is no accident to be dodged."""
        cdef int tick = self.root.steps_taken() + self.idling.length
        if self.idling.died and abs(tick - self.doom) <= 1:
            self.forebodings += 1
        elif self.idling.died:
            self.doom, self.forebodings = tick, 0

    cdef inline bint is_doomed(self) noexcept nogil:
        return self.idling.died and self.forebodings >= 3

    cdef inline bint is_urgent(self) noexcept nogil:
        return self.idling.length < 2 * (self.plan.trials[0].last_errand + RESPITE)

    cdef int look_around(self) except -1 nogil:
        cdef uint64_t terrain = 1
        cdef const Cell* cell
        cdef int index
        cdef double score = self.cost_map.real.score
        self.cost_map.survey(self.root, self.player)
        self.freeing *= score == self.cost_map.real.score
        self.freeing = max(FREEING, self.freeing + FREEING / 150)
        for index in range(self.cost_map.cell_count):
            cell = &self.cost_map.cells[index]
            # A small change is ignored.
            terrain = terrain * 1000003 + cell.entry_cost // 4 + cell.landing
        for index in range(HEADINGS):
            terrain = mixed(terrain, self.cost_map.moves[index])
        if terrain != self.terrain:
            self.terrain = terrain
            for index in range(ROUTES):
                self.route_ends[index] = NOWHERE
        return 0

    cdef bint challenge(self) except -1 nogil:
        """A mutant takes the plan's place if it leads in every future that the budget allows.

        False if the budget ends.
        """
        cdef ScoutPlan mutant = self.plan
        cdef double worth, lead = 0
        cdef int future, action
        mutant.trial_count = 0
        if self.is_doomed() and not random_below(&self.rng, 4):  # its errands may leave no time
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
            self.intend()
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
        cdef bint outlives = trial.length > self.idling.length + RESPITE
        plan.rescues = plan.rescues << 1 | (outlives and self.is_doomed())
        cdef bint better = trial.worth > self.idling.worth + 0.1
        plan.gains = plan.gains << 1 | (better and trial.farsighted and not trial.died)

    cdef void mutate(self, ScoutPlan* plan) noexcept nogil:
        cdef int way = random_below(&self.rng, 4), at = random_below(&self.rng, plan.count + 1)
        if at < plan.count and (way < 2 or plan.count == MOST_ERRANDS):
            drop_errand(plan, at)
            if way == 0:
                return
        if plan.count < MOST_ERRANDS:
            memmove(&plan.errands[at + 1], &plan.errands[at], (plan.count - at) * sizeof(Errand))
            plan.errands[at] = self.invent_errand()
            plan.count += 1

    cdef Errand invent_errand(self) noexcept nogil:
        cdef const Sighting* sprites = self.cost_map.sprites
        cdef int ticks, index, chosen = 0, kinds = 0, start = 0, count = self.cost_map.sprite_count
        if count == 0 or random_below(&self.rng, 3) == 0:
            ticks = 1 << random_below(&self.rng, 1 + random_below(&self.rng, 6))
            return Errand(NOWHERE, self.any_action(), ticks)
        for index in range(1, count + 1):  # each kind is as likely as another, however rare
            if index == count or sprites[index].kind != sprites[start].kind:
                kinds += 1
                if random_below(&self.rng, kinds) == 0:
                    chosen = start + random_below(&self.rng, index - start)
                start = index
        cdef int cell = self.cost_map.cell_at(sprites[chosen].x, sprites[chosen].y)
        if cell >= 0 and sprites[chosen].category == NPC and random_word(&self.rng) & 3:
            cell = self.cost_map.beside(cell, random_below(&self.rng, HEADINGS))  # it may be stuck
        return Errand(cell, self.idle_action(), 1)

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
        """False if the budget ends first. Errands stop half way, to leave time for their fruit."""
        cdef Progress progress = Progress(0, 0, 0)
        cdef int action, last_errand = 0
        cdef double gain, discount = 1, score = self.cost_map.real.score
        trial[0] = Trial(0, 0, False, False, False, NO_ACTION, 0, 0, 0)
        self.restart_with(self.seeds[future])
        self.cost_map.begin()
        while self.depth < self.horizon and not self.state.ended():
            if not affords(&self.budget, 1):
                return False
            action = NO_ACTION
            if progress.errand < plan.count and 2 * self.depth <= self.horizon:
                action = self.next_action(plan, &progress)
            if self.depth == 0:
                trial.first_action = self.idle_action() if action == NO_ACTION else action
            self.play(self.idle_action() if action == NO_ACTION else action)
            if action != NO_ACTION:
                self.cost_map.note(self.state, action)
                progress.ticks, last_errand = progress.ticks + 1, self.depth
                progress.bumps += self.cost_map.bumped
                progress.bumps *= action != self.cost_map.tool
                trial.first_errand_ticks += progress.errand == 0
                trial.worth -= TOIL + SCOUT_VICTORY * (self.state.outcome_of(self.player) == LOSS)
            gain = self.state.score_of(self.player) - score
            trial.worth += discount * gain
            if gain < 0 and (action == NO_ACTION or not self.cost_map.met[HIT].count):
                trial.leak -= gain
            trial.farsighted |= gain < 0 or (gain > 0 and self.depth > last_errand + LATE)
            score, discount = score + gain, discount * SCOUT_DISCOUNT
        trial.won = self.state.outcome_of(self.player) == WIN
        trial.died = self.state.outcome_of(self.player) == LOSS
        trial.worth += (SCOUT_VICTORY + HASTE * discount) * trial.won
        trial.last_errand, trial.length = last_errand, self.depth
        if trial != &self.idling and self.is_doomed():
            trial.worth += RESCUE * max(0, self.depth - self.idling.length)
        cdef int freed = self.count_freed(self.state, trial == &self.idling)
        if trial.leak <= self.idling.leak:  # the discount keeps it from dawdling
            trial.worth += self.freeing * freed * SCOUT_DISCOUNT ** (2 * last_errand)
        return True

    cdef int count_freed(self, Model state, bint unaided) except -1 nogil:
        """The characters that are where none has got to by itself."""
        cdef uint8_t* roamed = <uint8_t*>self.roamed.data
        cdef Sighting* seen
        cdef int kind, index, cell, count = 0
        for kind in range(self.cost_map.kind_count if self.cost_map.cell_count else 0):
            if not state.population(kind) or state.category_of(kind) != NPC:
                continue
            require(&self.seen, state.population(kind) * sizeof(Sighting))
            seen = <Sighting*>self.seen.data
            for index in range(state.sightings(kind, seen)):
                cell = self.cost_map.cell_at(seen[index].x, seen[index].y)
                if cell >= 0 and self.cost_map.kills[kind].value < 0.5:
                    roamed[cell] |= unaided
                    count += not roamed[cell]
        return count

    cdef int next_action(self, ScoutPlan* plan, Progress* progress) except -2 nogil:
        """NO_ACTION once all errands are run. Those with nothing left to do at the root are cut."""
        cdef const Errand* errand
        cdef int action = NO_ACTION
        while progress.errand < plan.count:
            errand = &plan.errands[progress.errand]
            if errand.cell == NOWHERE and progress.ticks < errand.ticks:
                action = errand.action
            elif errand.cell != NOWHERE and progress.bumps < 2:
                action = self.cost_map.steer(self.route_to(errand.cell))
            if action != NO_ACTION:
                break
            if self.depth == 0:
                drop_errand(plan, 0)
            progress[0] = Progress(progress.errand + (self.depth > 0), 0, 0)
        return action


cdef inline bint holds(unsigned trials, bint under_way) noexcept nogil:
    """Once a plan is under way, an unlucky trial or two do not stop it."""
    return trials & STREAK != 0 if under_way else trials & STREAK == STREAK
