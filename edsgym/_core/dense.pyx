"""A network's inputs as one vector, for learners other than ours."""

from edsgym._core.arrays cimport data_of
from edsgym._core.model cimport Encoder, Model

from numpy import empty, float32


def inputs_of(Encoder encoder not None, Model state not None, player):
    """Return a new array of what a network is given as that player."""
    cdef int seat = range(max(state.player_count, state.mover() + 1)).index(player)
    encoder.admit(state)
    inputs = empty(encoder.size, float32)
    write_inputs(encoder, state, seat, <float*>data_of(inputs))
    return inputs
