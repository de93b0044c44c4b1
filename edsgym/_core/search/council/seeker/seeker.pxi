"""The Seeker, which walks to promising sprites."""

from libc.math cimport sqrt
from libc.stdint cimport int32_t, uint64_t
from libc.stdlib cimport free
from libc.string cimport memcpy, memmove

from edsgym._core.buffer cimport Buffer, require
from edsgym._core.model cimport LOSS, NO_ACTION, WIN, Model
from edsgym._core.rng cimport random_below, random_unit, random_word
from edsgym._core.search.council.parameters cimport Parameters


cdef enum:
    LONGEST = 48
    MOST_FUTURES = 8
    LONGEST_RUN = 3  # of one move, in a mutation
    LONGEST_DETOUR = 6  # of random moves
    ON_ROUTE = -2  # in a plan, for whichever action follows the route


cdef enum:  # the mutations, of which the first two are twice as likely as the others
    INSERT_RUN, DETOUR, OVERWRITE_RUN, DELETE_RUN, RANDOMISE_REST, IDLE_AFTER, SEEKER_MUTATIONS


cdef struct SeekerPlan:
    int32_t moves[LONGEST]
    double worths[MOST_FUTURES]
    double total
    int fatal  # a move at which it died, or 0
    int wins, ticks  # the futures in which it wins, and how long they take
    double score  # summed over those


cdef class Seeker(Specialist):
    """Seeker(*, opponents=None, **parameters)\n--\n
    Learns what meeting each kind of sprite does, and walks to the promising ones.

    It keeps a short plan for each first action, and improves them by mutation. All plans are tried
    in the same few futures. Their length, and the number of futures, grow with the budget.
    """

    cdef CostMap cost_map
    cdef Goals goals
    cdef Room room
    cdef Buffer plan_memory
    cdef SeekerPlan* plans
    cdef SeekerPlan kept  # the rest of the one whose first action was played
    cdef int plan_count, length, futures
    cdef uint64_t[MOST_FUTURES] seeds

    PARAMETERS = tuning.parameters_of("seeker")

    def __init__(self, *, opponents=None, **parameters):
        self.specialise("seeker", parameters, opponents)

    def __dealloc__(self):
        free(self.plan_memory.data)

    cdef int forget(self) except -1:
        self.cost_map = self.goals = self.room = None
        self.plan_count = self.usual_steps = self.postponed = 0
        fill(&self.kept, 0, LONGEST, ON_ROUTE)
        return 0

    cdef int adopt(self, Model real) except -1:
        Specialist.adopt(self, real)
        if self.goals is None:
            self.cost_map = CostMap(real, self)
            self.goals = Goals(self.cost_map)
            self.room = Room(self.goals)
        return 0

    cdef int follow(self, int action) except -1:
        cdef const int32_t* moves
        cdef int index
        fill(&self.kept, 0, LONGEST, ON_ROUTE)
        for index in range(self.plan_count):
            moves = self.plans[index].moves
            if moves[0] == action:
                memcpy(self.kept.moves, moves + 1, (self.length - 1) * sizeof(int32_t))
        self.plan_count = 0
        if self.cost_map is not None:
            self.cost_map.last_action = action
        return 0

    cdef int search(self) except -1 nogil:
        cdef int index, ticks, warm_ups = 0 if self.usual_steps else 2
        for index in range(warm_ups):
            ration(&self.budget, (index + 1) / 4.0)  # on its first move, it spends half on learning
            self.improve_plans()
        if self.budget.steps:
            self.usual_steps = 2 * self.budget.steps
            ration(&self.budget, 1)
        self.improve_plans()
        self.goals.remember()
        self.confidence = PRIORITY.seeker_explores
        if self.goals.has_reward:
            self.confidence = PRIORITY.seeker_has_reward
        for index in range(self.plan_count):
            self.values[self.plans[index].moves[0]] = self.plans[index].total / self.futures
        cdef const SeekerPlan* best = &self.plans[self.best_plan()]
        self.choice = best.moves[0]  # with no budget, the kept plan's
        if self.plan_count:
            self.worth = self.values[self.choice]
            if best.wins == self.futures and not self.root.guesses_others:
                ticks = best.ticks // best.wins
                self.confidence = self.priority_of_win(best.score / best.wins, ticks)
        if self.legal_count > 1:
            self.note_steps()
        return 0

    cdef int improve_plans(self) except -1 nogil:
        cdef int index
        self.cost_map.survey(self.root, self.player)
        self.goals.review(self.root)
        self.fit_to_budget()
        self.open_plans()
        while self.plan_count > 1 and affords(&self.budget, 1):
            index = random_below(&self.rng, 2 * self.plan_count)
            self.challenge(&self.plans[index if index < self.plan_count else self.best_plan()])
        return 0

    cdef void fit_to_budget(self) noexcept nogil:
        """Size the plans. By default, 10,000 steps give plans of 25 moves, in 4 futures."""
        cdef const Parameters* params = &self.params
        cdef int index, shortest = params.seeker_least_unsure_length
        cdef double scale = sqrt(self.expected_steps())
        if self.usual_steps and not self.root.guesses_others:
            shortest = params.seeker_least_length
        self.length = max(shortest, <int>min(scale * params.seeker_length_growth, <int>LONGEST))
        self.futures = <int>min(scale * params.seeker_future_growth + 0.5, <int>MOST_FUTURES)
        self.futures = max(self.futures, 1)
        for index in range(self.futures):
            self.seeds[index] = random_word(&self.rng)

    cdef int open_plans(self) except -1 nogil:
        """Start a plan for each action that the budget has room for, the kept one first."""
        cdef int index, future, count = self.legal_count, first = random_below(&self.rng, count)
        cdef int planned = self.kept.moves[0]
        cdef SeekerPlan* plan
        require(&self.plan_memory, count * sizeof(SeekerPlan))
        self.plans, self.plan_count = <SeekerPlan*>self.plan_memory.data, 0
        if planned == ON_ROUTE:
            planned = self.cost_map.steer(self.goals.route)
        for index in range(count):
            first = index if self.legal_actions[index] == planned else first
        for index in range(count):
            plan = &self.plans[index]
            plan[0] = self.kept
            if index:
                self.randomise(plan, 1, 0)
            plan.moves[0] = self.legal_actions[(first + index) % count]
        for index in range(count):
            plan = &self.plans[index]
            plan.total = plan.fatal = plan.wins = plan.ticks = plan.score = 0
            for future in range(self.futures):
                if not self.try_out(plan, future):
                    return 0
            self.plan_count += 1
            if self.best_plan() == index:
                self.keep_line()
        return 0

    cdef int best_plan(self) noexcept nogil:
        cdef int index, best = 0
        for index in range(1, self.plan_count):
            best = index if self.plans[index].total > self.plans[best].total else best
        return best

    cdef int challenge(self, SeekerPlan* holder) except -1 nogil:
        """Try a mutant, which replaces the plan if it leads from the first future to the last."""
        cdef SeekerPlan mutant = holder[0]
        cdef int _, index, future = random_below(&self.rng, self.futures)
        cdef double lead = 0
        self.mutate(&mutant)
        if holder.fatal:
            for index in range(self.futures):
                future = index if holder.worths[index] < holder.worths[future] else future
        mutant.total = mutant.fatal = mutant.wins = mutant.ticks = mutant.score = 0
        for _ in range(self.futures):
            if not self.try_out(&mutant, future):
                return 0
            lead += mutant.worths[future] - holder.worths[future]
            if lead <= 1e-9:
                return 0
            future = (future + 1) % self.futures
        holder[0] = mutant
        if holder == &self.plans[self.best_plan()]:
            self.keep_line()
        return 0

    cdef int mutate(self, SeekerPlan* plan) except -1 nogil:
        cdef double draw = random_unit(&self.rng)
        cdef int count, at = 1 + <int>(draw * draw * (self.length - 1))
        if plan.fatal and random_word(&self.rng) & 1:
            at = max(1, plan.fatal - random_below(&self.rng, LONGEST_RUN + 1))
        cdef int run = min(1 + random_below(&self.rng, LONGEST_RUN), LONGEST - at)
        cdef int mutation = random_below(&self.rng, SEEKER_MUTATIONS + 2) % SEEKER_MUTATIONS
        cdef size_t tail = (LONGEST - at - run) * sizeof(int32_t)
        if mutation == OVERWRITE_RUN:
            fill(plan, at, at + run, self.any_action())
        elif mutation == INSERT_RUN:
            memmove(plan.moves + at + run, plan.moves + at, tail)
            fill(plan, at, at + run, self.any_action())
        elif mutation == DELETE_RUN:
            memmove(plan.moves + at, plan.moves + at + run, tail)
        elif mutation == RANDOMISE_REST:
            self.randomise(plan, at, LONGEST)
        elif mutation == IDLE_AFTER and self.root.idle_action != NO_ACTION:
            count = random_below(&self.rng, LONGEST_DETOUR)
            fill(plan, self.randomise(plan, at, count), LONGEST, self.root.idle_action)
        else:
            self.randomise(plan, at, random_below(&self.rng, LONGEST_DETOUR + 1))
        return 0

    cdef int randomise(self, SeekerPlan* plan, int at, int count) except -1 nogil:
        """Write so many random moves from `at`, and then the route. Return where that starts."""
        cdef int index
        cdef int end = min(at + count, self.length) if self.cost_map.cell_count else self.length
        for index in range(at, end):
            if index > at and random_word(&self.rng) & 1:
                plan.moves[index] = plan.moves[index - 1]
            else:
                plan.moves[index] = self.any_action()
        fill(plan, end, LONGEST, ON_ROUTE)
        return end

    cdef bint try_out(self, SeekerPlan* plan, int future) except -1 nogil:
        """Play the plan in one future. Return False if the budget ends first."""
        cdef double worth = 0, discount = 1, early_cost = self.params.seeker_early_death_cost
        cdef double rivals_gain, score
        cdef int action, rival = 1 - self.player
        self.restart_with(self.seeds[future])
        self.goals.begin()
        while self.depth < self.length and not self.state.ended():
            if not affords(&self.budget, 1):
                return False
            action = plan.moves[self.depth]
            if action == ON_ROUTE:
                action = self.cost_map.steer(self.goals.route)
            if action == NO_ACTION:
                action = self.idle_action()
            self.play(action)
            self.cost_map.note(self.state, action)
            worth += discount * self.goals.reward(self.state)
            if self.cost_map.may_fire(action):
                worth -= discount * self.params.seeker_shot_cost
            if self.state.outcome_of(self.player) == WIN:
                score = self.state.score_of(self.player)
                plan.wins, plan.ticks = plan.wins + 1, plan.ticks + self.depth
                plan.score += score
                worth = self.params.seeker_win_value + self.worth_of_win(score, self.depth)
            elif self.state.outcome_of(self.player) == LOSS:
                worth -= self.params.seeker_death_cost + early_cost
                plan.fatal = self.depth - 1
            discount *= self.params.seeker_discount
            early_cost *= self.params.seeker_death_discount
        if self.root.guesses_others:
            rivals_gain = self.state.score_of(rival) - self.root.score_of(rival)
            worth -= self.goals.score_utility(rivals_gain)
        if not self.state.ended():
            worth -= self.params.seeker_mobility_cost * self.room.mobility_penalty(self.state)
        plan.worths[future] = worth
        plan.total += worth
        return True


cdef inline void fill(SeekerPlan* plan, int start, int end, int move) noexcept nogil:
    cdef int index
    for index in range(start, end):
        plan.moves[index] = move
