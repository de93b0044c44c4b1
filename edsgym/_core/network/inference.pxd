"""What a compiled search may ask of a network."""

from libc.stdint cimport uint64_t

from edsgym._core.features cimport Features, symlog
from edsgym._core.model cimport LOSS, WIN, Actor, Encoder, Model, Outcome


cdef enum:
    MOST_LAYERS = 8
    WIDEST = 4096  # outputs of a layer


cdef struct Layer:
    const float* weights  # a row for each input
    const float* biases
    int outputs


cdef struct Rewards:  # those whose discounted sum a value stands for
    double discount, score_weight, outcome_weight
    bint squashed  # a change of score goes through `symlog`


cdef struct Evaluation:
    float value
    int count
    int[WIDEST] actions  # the legal ones
    float[WIDEST] chances


cdef class Weights:
    cdef list owners
    cdef Layer[MOST_LAYERS] layers
    cdef int depth
    cdef readonly int inputs, actions
    cdef Rewards rewards


cdef class Evaluator(Actor):
    cdef Weights weights
    cdef Encoder encoder
    cdef uint64_t seed
    cdef bint greedy

    cdef int evaluate(self, Model state, Features* kept, Evaluation* out) except -1 nogil


cdef inline double reward_of(const Rewards* rewards, double gain, Outcome outcome) noexcept nogil:
    if gain and rewards.squashed:
        gain = symlog(gain)
    return rewards.score_weight * gain + rewards.outcome_weight * (
        (outcome == WIN) - (outcome == LOSS)
    )


cdef inline int drawn(const Evaluation* found, double unit) noexcept nogil:
    """The place of an action, for a uniform number from 0 to 1."""
    cdef int index
    for index in range(found.count - 1):
        unit -= found.chances[index]
        if unit < 0:
            return index
    return found.count - 1
