"""A network as the player of a forward model."""

from libc.math cimport INFINITY, expf
from libc.stdint cimport int32_t, uint64_t
from libc.string cimport memset

from edsgym._core.features cimport Features, free_features
from edsgym._core.model cimport Actor, Encoder, Model, seed_word
from edsgym._core.rng cimport random_unit, scramble


cdef class Evaluator(Actor):
    """Evaluator(weights, encoder, seed=0, greedy=False)\n--\n
    It keeps nothing between calls: its draws follow from the seed and the number of the step.
    """

    def __cinit__(self, Weights weights not None, Encoder encoder not None, seed=0, greedy=False):
        if weights.inputs != encoder.size:
            raise ValueError(f"the network has {weights.inputs} inputs, not {encoder.size}")
        self.weights, self.encoder = weights, encoder
        self.seed, self.greedy = seed_word(seed), greedy

    cdef int admit(self, Model state) except -1:
        if state.action_count != self.weights.actions:
            counts = f"{self.weights.actions} actions, and this game {state.action_count}"
            raise ValueError(f"the network has {counts}")
        return self.encoder.admit(state)

    cdef int evaluate(self, Model state, Features* kept, Evaluation* out) except -1 nogil:
        """For the player to move. The inputs are added to `kept`, unless that is NULL."""
        cdef float[WIDEST] outputs
        cdef Features own
        cdef Features* found = kept if kept != NULL else &own
        memset(&own, 0, sizeof(own))
        cdef size_t first = found.count
        try:
            self.encoder.encode(state, state.mover(), found)
            apply_layers(
                self.weights.layers, self.weights.depth, <int32_t*>found.indices.data + first,
                <float*>found.values.data + first, found.count - first, outputs,
            )
        finally:
            free_features(&own)
        out.value, out.count = outputs[self.weights.actions], state.legal(out.actions)
        softmax(outputs, out)
        return 0

    cdef int choose(self, Model state) except -1 nogil:
        cdef Evaluation found
        cdef uint64_t rng = scramble(self.seed + state.steps_taken())
        cdef int index, best = 0
        self.evaluate(state, NULL, &found)
        if not self.greedy:
            return found.actions[drawn(&found, random_unit(&rng))]
        for index in range(found.count):
            if found.chances[index] > found.chances[best]:
                best = index
        return found.actions[best]

    def act(self, Model state not None, share=1):
        """An action. It needs no share of a budget."""
        self.admit(state)
        return self.choose(state)

    def play_out(self, Model state not None):
        """Play a model of a game for one to its end."""
        self.admit(state)
        with nogil:
            while not state.ended():
                state.advance(self.choose(state))

    def judge(self, Model state not None):
        """The chance of each legal action, and the value."""
        cdef Evaluation found
        self.admit(state)
        self.evaluate(state, NULL, &found)
        return {found.actions[n]: found.chances[n] for n in range(found.count)}, found.value


cdef void softmax(const float* logits, Evaluation* out) noexcept nogil:
    cdef float top = -INFINITY, total = 0
    cdef int index
    for index in range(out.count):
        top = max(top, logits[out.actions[index]])
    for index in range(out.count):
        out.chances[index] = expf(logits[out.actions[index]] - top)
        total += out.chances[index]
    for index in range(out.count):
        out.chances[index] /= total


def action_count(Model model not None):
    """The logits that a network needs for such a model."""
    return model.action_count
