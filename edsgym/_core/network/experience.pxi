"""What a learner did and got, gathered for the next update of its network."""

from libc.stdint cimport int32_t, uint64_t
from libc.stdlib cimport free
from libc.string cimport memset

from edsgym._core.arrays cimport sized
from edsgym._core.buffer cimport Buffer, require
from edsgym._core.features cimport Features, free_features, symlog
from edsgym._core.model cimport (
    DRAW, LOSS, UNDECIDED, WIN, Model, Outcome, expect_idle, let_others_move,
    outcome_name, seed_word,
)
from edsgym._core.rng cimport random_unit, random_word


cdef struct Sample:
    int32_t end  # of its features
    int32_t action
    int32_t last  # of its episode
    int32_t cut  # the last of its stretch, which goes on from a state that has the value `target`
    float chance, value
    float gain  # of points, as the rewards count them, but before their weight
    float reward  # for all else
    float advantage, target


SAMPLE = [(name, "i4") for name in ("end", "action", "last", "cut")]
SAMPLE += [(name, "f4") for name in ("chance", "value", "gain", "reward", "advantage", "target")]

cdef enum:
    PLACES = 4096  # in the table of where an episode has been

PLACE_COUNT = PLACES
cdef dict OUTCOMES = {None: UNDECIDED, "win": WIN, "loss": LOSS, "draw": DRAW}


cdef class Experience:
    """Experience(learner, seed=0)\n--\n
    Stretches of decisions, with what each of them gained.
    """

    cdef Evaluator learner
    cdef uint64_t rng
    cdef Features features
    cdef Buffer samples, masks
    cdef readonly size_t count
    cdef readonly size_t events  # the steps of `play` that changed the score, or found a new place
    cdef size_t closed  # samples of the stretches that have ended
    cdef bint busy

    def __cinit__(self, Evaluator learner not None, seed=0):
        self.learner, self.rng = learner, seed_word(seed)

    def __dealloc__(self):
        free_features(&self.features)
        free(self.samples.data)
        free(self.masks.data)

    cdef inline Sample* sample(self, size_t index) noexcept nogil:
        return <Sample*>self.samples.data + index

    cdef int record(self, Model state, int label) except -1 nogil:
        """Add the learner's own choice; or else `label`, if that is legal."""
        cdef Evaluation found
        cdef int index, chosen = -1, width = self.learner.weights.actions
        self.features.count = self.sample(self.count - 1).end if self.count else 0
        self.learner.evaluate(state, &self.features, &found)
        if self.features.count >> 31:
            with gil:
                raise ValueError("a rollout has over 2**31 inputs; make it shorter")
        if label < 0:
            chosen = drawn(&found, random_unit(&self.rng))
        require(&self.samples, (self.count + 1) * sizeof(Sample))
        require(&self.masks, (self.count + 1) * width)
        memset(self.masks.data + self.count * width, False, width)
        for index in range(found.count):
            self.masks.data[self.count * width + found.actions[index]] = True
            if found.actions[index] == label:
                chosen = index
        if chosen < 0:
            return found.actions[0]
        self.sample(self.count)[0] = Sample(
            self.features.count, found.actions[chosen], False, False,
            max(found.chances[chosen], 1e-30), found.value, 0, 0, 0, 0,
        )
        self.count += 1
        return found.actions[chosen]

    cdef void reward(self, double gain, Outcome outcome, double bonus, bint last) noexcept nogil:
        cdef const Rewards* rewards = &self.learner.weights.rewards
        cdef Sample* sample
        if self.count > self.closed:
            sample = self.sample(self.count - 1)
            sample.gain += symlog(gain) if gain and rewards.squashed else gain
            sample.reward += reward_of(rewards, 0, outcome) + bonus
            sample.last |= last

    def choose(self, Model state not None, share=1):
        """Draw the learner's action, and record it."""
        return self.guarded_record(state, -1)

    def label(self, Model state not None, int action):
        """Record a teacher's action, and return it."""
        self.guarded_record(state, max(action, 0))
        return action

    cdef int guarded_record(self, Model state, int label) except -1:
        self.learner.admit(state)
        expect_idle(self.busy, self)
        self.busy = True  # a world in Python lets other threads run
        try:
            return self.record(state, label)
        finally:
            self.busy = False

    def pay(self, double gain, outcome):
        """What the last decision has led to."""
        expect_idle(self.busy, self)
        self.reward(gain, OUTCOMES[outcome], 0, outcome is not None)

    def close(self, Model state not None):
        """End a stretch of one environment, which has got to `state`."""
        cdef Evaluation found
        self.learner.admit(state)
        self.learner.evaluate(state, NULL, &found)
        expect_idle(self.busy, self)
        if self.count > self.closed:
            self.sample(self.count - 1).cut, self.sample(self.count - 1).target = True, found.value
        self.closed = self.count

    def play(self, episode, Evaluator others not None, int steps, double bonus):
        """One stretch of `episode.model`, which stands for a real game.

        `bonus` is paid for reaching a place for the first time with what the avatar has, of which
        `episode.places` keeps track. `episode.reach(cell)` is told of what its `visits` find, and
        `episode.restart(score, outcome, steps)` gives the next model and seat, as at the start.
        """
        cdef object held = memoryview(episode.places)
        cdef char* seen = <char*>sized(held, PLACES, True)
        cdef Model state = episode.model
        cdef Visits visits
        cdef int player, cell
        if state is None:
            raise TypeError("the episode has not begun")
        self.learner.admit(state)
        others.admit(state)
        while steps > 0:
            visits = episode.visits
            expect_idle(self.busy, self)
            self.busy, player, cell = True, state.mover(), NO_CELL
            try:
                with nogil:
                    while steps > 0 and cell == NO_CELL:
                        steps -= 1
                        cell = self.step(state, player, others, bonus, seen, visits)
                        if state.ended():
                            break
            finally:
                self.busy = False
            if cell != NO_CELL:
                episode.reach(cell)
            if state.ended():
                memset(seen, False, PLACES)
                outcome = outcome_name(state.outcome_of(player))
                start = episode.restart(state.score_of(player), outcome, state.steps_taken())
                episode.model = state = self.begin(start, others)
        self.close(state)

    cdef int step(
        self, Model state, int player, Evaluator others, double bonus, char* seen, Visits visits
    ) except -2 nogil:
        cdef double before = state.score_of(player)
        others.seed = random_word(&self.rng)
        state.advance_among(self.record(state, -1), others)
        cdef double score = state.score_of(player)
        cdef uint64_t place = place_of(state, player)
        cdef bint is_new = not seen[place % PLACES], ended = state.ended()
        self.events += score != before or is_new
        seen[place % PLACES] = True
        bonus *= state.columns != 0 and is_new
        self.reward(score - before, state.outcome_of(player), bonus, ended)
        if visits is None or ended:
            return NO_CELL
        return visits.note(state, place, score)

    cpdef Model begin(self, tuple start, Evaluator others):
        """From a model and a seat, the model at that seat's first move."""
        if start is None or others is None or start[0] is None:
            raise TypeError("an episode begins from a model, a seat and an opponent")
        cdef Model state = start[0]
        self.learner.admit(state)
        others.admit(state)
        let_others_move(state, start[1], others)
        return state

    def taken(self):
        """As bytes: the samples, the masks of legal actions, and the inputs' indices and values."""
        expect_idle(self.busy, self)
        cdef size_t size = 4 * <size_t>self.sample(self.count - 1).end if self.count else 0
        return (
            copied(&self.samples, self.count * sizeof(Sample)),
            copied(&self.masks, self.count * self.learner.weights.actions),
            copied(&self.features.indices, size),
            copied(&self.features.values, size),
        )


def add_advantages(records, double discount, double gae_lambda, double score_weight, double share):
    """Add a share of generalised advantage estimates (Schulman et al., 2016)."""
    cdef Sample* first = <Sample*>sized(records, len(records) * sizeof(Sample), True)
    cdef Sample* sample
    cdef double following = 0, advantage = 0, factor
    cdef Py_ssize_t index
    for index in range(len(records) - 1, -1, -1):
        sample = first + index
        if sample.cut:
            following, advantage = sample.target, 0
        factor = 0 if sample.last else discount
        advantage *= factor * gae_lambda
        advantage += sample.reward + score_weight * sample.gain + factor * following - sample.value
        sample.advantage += share * advantage
        following = sample.value


cdef bytes copied(const Buffer* buffer, size_t size):
    return buffer.data[:size] if size else b""
