"""The inputs of a network in a world that has no encoder of its own."""

from libc.math cimport isfinite

from edsgym._core.arrays cimport sized
from edsgym._core.features cimport Features, note, symlog
from edsgym._core.model cimport Encoder, Model


cdef class ObservationEncoder(Encoder):
    """ObservationEncoder(observe, size, settings)\n--\n
    `observe(model, player)` gives that many float32 numbers.
    """

    cdef object observe

    def __cinit__(self, observe, int size, dict settings not None):
        self.observe, self.size, self.settings = observe, size, settings

    cdef int admit(self, Model state) except -1:
        return 0

    cdef int encode(self, Model state, int player, Features* found) except -1 nogil:
        with gil:
            return self.read(self.observe(state, player), found)

    cdef int read(self, object array, Features* found) except -1:
        cdef const float* numbers = <float*>sized(array, 4 * <Py_ssize_t>self.size, False)
        cdef int index
        for index in range(self.size):
            if not isfinite(numbers[index]):
                raise ValueError(f"an observation holds {numbers[index]}, and must be finite")
            if numbers[index]:
                note(found, index, symlog(numbers[index]))
        return 0
