"""What a learner did and got, gathered for the next update of its network."""

from libc.math cimport logf
from libc.stdint cimport int32_t, uint64_t
from libc.stdlib cimport free
from libc.string cimport memset

from edsgym._core.arrays cimport sized
from edsgym._core.buffer cimport Buffer, require
from edsgym._core.features cimport Features, free_features
from edsgym._core.model cimport (
    DRAW, LOSS, UNDECIDED, WIN, Condition, Model, expect_idle, let_others_move, outcome_name,
    seed_word,
)
from edsgym._core.rng cimport digest_of, random_unit, random_word, scramble


cdef struct Sample:
    int32_t end  # of its features
    int32_t action
    int32_t last  # of its episode
    float log_chance, value, reward, advantage


SAMPLE = [(name, "i4") for name in ("end", "action", "last")]
SAMPLE += [(name, "f4") for name in ("log_chance", "value", "reward", "advantage")]

cdef enum:
    PLACES = 4096  # in the table of where an episode has been

PLACE_COUNT = PLACES
cdef dict OUTCOMES = {None: UNDECIDED, "win": WIN, "loss": LOSS, "draw": DRAW}


cdef class Experience:
    """Experience(learner, trace_decay=1, seed=0)\n--\n
    Stretches of decisions, with generalised advantage estimates (Schulman et al., 2016).
    """

    cdef Evaluator learner
    cdef double trace_decay
    cdef uint64_t rng
    cdef Features features
    cdef Buffer samples, masks
    cdef readonly size_t count
    cdef readonly size_t events  # the steps of `play` that changed the score, or found a new place
    cdef size_t closed  # samples that have their advantage
    cdef bint busy  # a world in Python lets other threads run

    def __cinit__(self, Evaluator learner not None, double trace_decay=1, seed=0):
        self.learner, self.trace_decay, self.rng = learner, trace_decay, seed_word(seed)

    def __dealloc__(self):
        free_features(&self.features)
        free(self.samples.data)
        free(self.masks.data)

    cdef inline Sample* sample(self, size_t index) noexcept:
        return <Sample*>self.samples.data + index

    cdef int record(self, Model state, int label) except -1:
        """Add the learner's own choice; or else `label`, if that is legal."""
        cdef Evaluation found
        cdef int index, chosen = -1, width = self.learner.weights.actions
        expect_idle(self.busy, self)
        self.features.count, self.busy = self.sample(self.count - 1).end if self.count else 0, True
        try:
            self.learner.evaluate(state, &self.features, &found)
        finally:
            self.busy = False
        if self.features.count >= 2**31:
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
            self.features.count, found.actions[chosen], False,
            logf(max(found.chances[chosen], 1e-30)), found.value, 0, 0,
        )
        self.count += 1
        return found.actions[chosen]

    cdef void reward(self, double amount, bint last) noexcept:
        if self.count > self.closed:
            self.sample(self.count - 1).reward += amount
            self.sample(self.count - 1).last |= last

    def choose(self, Model state not None, share=1):
        """Draw the learner's action, and record it."""
        self.learner.admit(state)
        return self.record(state, -1)

    def label(self, Model state not None, int action):
        """Record a teacher's action, and return it."""
        self.learner.admit(state)
        self.record(state, max(action, 0))
        return action

    def pay(self, double gain, outcome):
        """What the last decision has led to."""
        cdef const Rewards* rewards = &self.learner.weights.rewards
        self.reward(reward_of(rewards, gain, OUTCOMES[outcome]), outcome is not None)

    def close(self, Model state not None):
        """End a stretch of one environment, which has got to `state`."""
        cdef Evaluation found
        self.learner.admit(state)
        self.learner.evaluate(state, NULL, &found)
        cdef double following = found.value, advantage = 0, discount
        cdef size_t index = self.count
        cdef Sample* sample
        while index > self.closed:
            index -= 1
            sample = self.sample(index)
            discount = 0 if sample.last else self.learner.weights.rewards.discount
            advantage *= discount * self.trace_decay
            advantage += sample.reward + discount * following - sample.value
            sample.advantage, following = advantage, sample.value
        self.closed = self.count

    def play(
        self, Model state not None, Evaluator others not None, int steps, double bonus, places,
        restart,
    ):
        """One stretch, on a model that stands for a real game. Returns the model that it ends on.

        `restart(score, outcome)` gives the next episode's model and seat. `bonus` is paid for
        reaching a cell for the first time with what the avatar has, of which `places` keeps track.
        """
        cdef const Rewards* rewards = &self.learner.weights.rewards
        cdef object held = memoryview(places)
        cdef char* seen = <char*>sized(held, PLACES, True)
        cdef int _, place, player = state.mover()
        cdef double before, gain, amount
        self.learner.admit(state)
        others.admit(state)
        for _ in range(steps):
            before, others.seed = state.score_of(player), random_word(&self.rng)
            state.advance_among(self.record(state, -1), others)
            gain, place = state.score_of(player) - before, place_of(state, player) % PLACES
            amount = reward_of(rewards, gain, state.outcome_of(player))
            self.events += gain != 0 or not seen[place]
            if state.columns and not seen[place]:
                amount += bonus
            seen[place] = True
            self.reward(amount, state.ended())
            if state.ended():
                memset(seen, False, PLACES)
                state = self.begin(
                    restart(state.score_of(player), outcome_name(state.outcome_of(player))), others
                )
                player = state.mover()
        self.close(state)
        return state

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
        cdef size_t size = 4 * <size_t>self.sample(self.count - 1).end if self.count else 0
        return (
            copied(&self.samples, self.count * sizeof(Sample)),
            copied(&self.masks, self.count * self.learner.weights.actions),
            copied(&self.features.indices, size),
            copied(&self.features.values, size),
        )


cdef bytes copied(const Buffer* buffer, size_t size):
    return buffer.data[:size] if size else b""


cdef uint64_t place_of(Model state, int player) noexcept:
    cdef Condition avatar = state.condition_of(player)
    cdef uint64_t key = scramble(state.place_of(player).cell + (<uint64_t>avatar.kind << 32))
    return digest_of(<char*>avatar.holdings, 4 * avatar.slots, key)
