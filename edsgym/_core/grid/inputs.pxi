"""Observations that are the inputs of edsgym's own networks."""

from edsgym._core.dense cimport write_inputs
from edsgym._core.model cimport Encoder


cdef class Inputs(Writer):
    """Inputs(board, form)\n--\n
    Writes what the form's encoder lists, as one vector of floats.
    """

    cdef Encoder encoder

    def __cinit__(self, Board board not None, Form form not None):
        self.encoder = <GridEncoder?>form.source
        if self.encoder is None or self.encoder.size * 4 != self.scheme.size:
            raise ValueError("this form is not for that encoder")

    cdef int write_nth(
        self, GridState state, char** parts, Py_ssize_t n, Trail* trail
    ) except -1 nogil:
        cdef char* out = parts[0] + n * self.scheme.size
        return write_inputs(self.encoder, state, self.scheme.player, <float*>out)
