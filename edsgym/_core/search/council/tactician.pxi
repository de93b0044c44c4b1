"""The voice that plans whole turns against other players, with the world's default policies."""

from libc.math cimport fabs, sqrt
from libc.stdint cimport uint64_t
from libc.stdlib cimport free
from libc.string cimport memcmp, memcpy, memset

from edsgym._core.buffer cimport Buffer, require
from edsgym._core.model cimport (
    DECISION_KINDS, LONGEST_TURN, LOSS, MOST_POLICIES, NO_ACTION, UNIQUE, WIN, View,
)
from edsgym._core.rng cimport random_below, random_unit, random_word


cdef enum:
    MOST_SCENARIOS = 24
    ANY = -2  # in a turn, for an action that is yet to be drawn


cdef struct TurnPlan:
    int moves[LONGEST_TURN]
    double worths[MOST_SCENARIOS]
    double total


cdef struct Candidate:
    int action, trials
    double total, latest, head_start


cdef struct ActionRecord:  # an action's advantage, over all decisions of one kind
    double total
    int trials


cdef class Tactician(Specialist):
    """Tactician(*, opponents=None, **parameters)\n--\n
    Judges a whole turn by rollouts of the world's default policies, against inferred opponents.

    A turn of several decisions is evolved from the policies' own turns. The actions of a single
    decision are raced. It is certain in a world that has default policies, and else abstains.
    """

    cdef int length  # of the turn
    cdef int[MOST_POLICIES][LONGEST_TURN] portfolio
    cdef double outcome  # of the last rollout
    cdef double largest_change  # of score, in any
    cdef double usual_gap  # between two rollouts with the same seed
    cdef int comparisons, rollouts, usual_rollouts

    cdef TurnPlan best
    cdef int scenarios
    cdef uint64_t[MOST_SCENARIOS] seeds

    cdef Buffer candidates, records
    cdef int[DECISION_KINDS] favourites

    PARAMETERS = tuning.parameters_of("tactician")
    plans_turns = True

    def __init__(self, *, opponents=None, **parameters):
        self.specialise("tactician", parameters, opponents)

    def __dealloc__(self):
        free(self.candidates.data)
        free(self.records.data)

    def takes_part(self, View view not None):
        return view.live().policy_count > 0

    cdef bint uses_default_policies(self) noexcept:
        return True

    cdef int forget(self) except -1:
        cdef int kind
        if self.root is not None:
            require(&self.records, DECISION_KINDS * self.root.action_count * sizeof(ActionRecord))
            memset(self.records.data, 0, self.records.capacity)
        for kind in range(DECISION_KINDS):
            self.favourites[kind] = NO_ACTION
        self.largest_change = self.usual_gap = self.comparisons = self.usual_rollouts = 0
        return 0

    cdef int search(self) except -1 nogil:
        cdef int policy
        self.confidence = PRIORITY.tactician_plans if self.guided else 0
        self.length, self.rollouts = self.root.turn_length(), 0
        if not self.guided:
            return 0
        for policy in range(self.root.policy_count):
            self.state.advise(policy, self.portfolio[policy])
        return self.climb() if self.length > 1 else self.race()

    cdef bint try_out(self, int* moves, uint64_t seed) except -1 nogil:
        """Play the turn and a rollout, and set `outcome`. Return False if the budget ends first."""
        cdef int index
        if not affords(&self.budget, self.length):
            return False
        self.restart_with(seed)
        for index in range(self.length):
            if moves[index] == ANY or (index and not self.is_legal(moves[index])):
                moves[index] = self.random_option()
            self.play(moves[index])
        if not self.roll_out():
            return False
        cdef int ending = self.state.outcome_of(self.player)
        self.outcome = self.state.score_of(self.player) - self.root.score_of(self.player)
        self.largest_change = max(self.largest_change, fabs(self.outcome))
        self.rollouts += 1
        self.outcome += ((ending == WIN) - (ending == LOSS)) * (1 + self.largest_change)
        return True

    cdef inline bint is_legal(self, int action) except -1 nogil:
        cdef int index
        for index in range(self.list_options()):
            if self.options[index] == action:
                return True
        return False

    cdef inline void note_gap(self, double difference) noexcept nogil:
        """Update the usual difference. Margins in that unit suit a score of any scale."""
        if difference:
            self.comparisons = min(self.comparisons + 1, self.params.tactician_difference_memory)
            self.usual_gap += (fabs(difference) - self.usual_gap) / self.comparisons

    cdef int climb(self) except -1 nogil:
        """Improve a turn by hill climbing. Each scenario is one draw of what the others do."""
        cdef TurnPlan mutant
        cdef int index, policy = 1, size = self.length * sizeof(int)
        cdef double wanted = self.params.tactician_scenario_growth * sqrt(self.usual_rollouts)
        self.scenarios = <int>min(wanted, <int>MOST_SCENARIOS)
        self.scenarios = max(self.scenarios, self.params.tactician_fewest_scenarios)
        memcpy(self.best.moves, self.portfolio[0], size)
        self.best.total = 0
        for index in range(self.scenarios):
            self.seeds[index] = random_word(&self.rng)
            if self.try_out(self.best.moves, self.seeds[index]):
                self.best.worths[index] = self.outcome
                self.best.total += self.outcome
        while affords(&self.budget, self.length):
            mutant = self.best
            if policy < self.root.policy_count:
                memcpy(mutant.moves, self.portfolio[policy], size)
                policy += 1
            else:
                self.mutate(mutant.moves)
            if memcmp(mutant.moves, self.best.moves, size):
                self.challenge(&mutant)
        self.choice, self.worth = self.best.moves[0], self.best.total / self.scenarios
        self.values[self.choice], self.line_length = self.worth, self.length
        self.usual_rollouts = self.rollouts
        memcpy(self.line, self.best.moves, size)
        return 0

    cdef void mutate(self, int* moves) noexcept nogil:
        cdef int at
        while True:
            at = random_below(&self.rng, self.length)
            moves[at] = ANY
            if at and random_unit(&self.rng) < self.params.tactician_borrowing:
                moves[at] = self.portfolio[random_below(&self.rng, self.root.policy_count)][at]
            if random_unit(&self.rng) >= self.params.tactician_further_mutation:
                return

    cdef int challenge(self, TurnPlan* mutant) except -1 nogil:
        """Try a mutant, which replaces the plan if it leads from the first scenario to the last."""
        cdef int tried, scenario = random_below(&self.rng, self.scenarios)
        cdef double lent, lead = 0, margin = self.params.tactician_margin
        margin += self.params.tactician_noise_margin * self.others.noise_weight()
        mutant.total = 0
        for tried in range(1, self.scenarios + 1):
            if not self.try_out(mutant.moves, self.seeds[scenario]):
                return 0
            mutant.worths[scenario] = self.outcome
            mutant.total += self.outcome
            lead += self.outcome - self.best.worths[scenario]
            self.note_gap(self.outcome - self.best.worths[scenario])
            lent = self.params.tactician_leniency * (self.scenarios - tried)
            if lead <= margin * self.usual_gap * (tried - lent):
                return 0
            scenario = (scenario + 1) % self.scenarios
        self.best = mutant[0]
        return 0

    cdef int race(self) except -1 nogil:
        """Choose an action by sequential halving, in which all get the same seeds."""
        cdef int index, action, stage, count = self.legal_count, stages = 1
        require(&self.candidates, count * sizeof(Candidate))
        cdef Candidate* candidates = <Candidate*>self.candidates.data
        for index in range(count):
            action = self.legal_actions[index]
            candidates[index] = Candidate(action, 0, 0, 0, self.head_start(action))
        while count >> stages > 1:
            stages += 1
        for stage in range(stages if count > 1 else 0):
            ration(&self.budget, (stage + 1.0) / stages)
            while self.try_all(candidates, count):
                pass
            rank(candidates, count)
            count = (count + 1) // 2
        for index in range(self.legal_count):
            if candidates[index].trials:
                self.values[candidates[index].action] = mean_outcome(&candidates[index])
        self.choice, self.worth = candidates[0].action, mean_outcome(candidates)
        self.choose_favourite()
        return 0

    cdef double head_start(self, int action) noexcept nogil:
        """Return an action's credit for its record, and for being the first policy's choice."""
        cdef double credit = self.params.tactician_record_weight * self.expected(action)
        if action == self.portfolio[0][0]:
            credit += self.params.tactician_head_start * self.usual_gap + 1e-9  # which wins a tie
        return credit

    cdef bint try_all(self, Candidate* candidates, int count) except -1 nogil:
        cdef uint64_t seed = random_word(&self.rng)
        cdef int index
        cdef double baseline = 0
        for index in range(count):
            if not self.try_out(&candidates[index].action, seed):
                return False
            candidates[index].latest = self.outcome
            baseline += (self.outcome - self.expected(candidates[index].action)) / count
        self.note_gap(candidates[0].latest - candidates[count - 1].latest)
        for index in range(count):
            candidates[index].total += candidates[index].latest
            candidates[index].trials += 1
            if self.root.decision_kind() != UNIQUE:
                self.record(candidates[index].action).total += candidates[index].latest - baseline
                self.record(candidates[index].action).trials += 1
        return True

    cdef inline ActionRecord* record(self, int action) noexcept nogil:
        cdef int row = self.root.decision_kind() * self.root.action_count
        return <ActionRecord*>self.records.data + row + action

    cdef inline double expected(self, int action) noexcept nogil:
        if self.root.decision_kind() == UNIQUE:
            return 0
        cdef const ActionRecord* record = self.record(action)
        return record.total / (record.trials + self.params.tactician_record_prior)

    cdef void choose_favourite(self) noexcept nogil:
        cdef int index, best = self.legal_actions[0]
        for index in range(self.legal_count):
            if self.expected(self.legal_actions[index]) > self.expected(best):
                best = self.legal_actions[index]
        if self.root.decision_kind() == UNIQUE:
            return
        if self.record(best).trials >= self.params.tactician_favourite_trials:
            self.favourites[self.root.decision_kind()] = best

    cdef int take_default_turn(self) except -1 nogil:
        cdef int kind = self.state.decision_kind()
        if kind != UNIQUE and self.is_legal(self.favourites[kind]):
            return self.state.advance_among(self.favourites[kind], self.others)
        return self.state.obey(0, self.others)


cdef void rank(Candidate* candidates, int count) noexcept nogil:
    """Sort the candidates, the best first. They have had equally many trials."""
    cdef Candidate one
    cdef int index, place
    for index in range(1, count):
        one, place = candidates[index], index
        while place and merit(&candidates[place - 1]) < merit(&one):
            candidates[place] = candidates[place - 1]
            place -= 1
        candidates[place] = one


cdef inline double mean_outcome(const Candidate* one) noexcept nogil:
    return one.total / max(one.trials, 1)


cdef inline double merit(const Candidate* one) noexcept nogil:
    return one.total + one.head_start
