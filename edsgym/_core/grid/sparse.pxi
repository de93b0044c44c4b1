"""Observations as the indices of what the planes mark, with the amounts as numbers."""

from libc.stdint cimport int8_t, int32_t, uint64_t
from libc.stdlib cimport free
from libc.string cimport memcpy, memset

from edsgym._core.grid.layout cimport World


cdef int refuse_overflow(const char* what, int capacity) except -1 with gil:
    cause = f"there are more {what.decode()} than the {capacity:,} that an observation holds"
    raise ValueError(f"{cause}; make the environment with a larger `capacity`")


cdef class SparsePlanes(Planes):
    """SparsePlanes(board, form)\n--\n
    Writes the amounts as floats, and then 1 + the flat index of each mark, padded with zeros.
    """

    cdef int write(self, const World* world, int8_t* out) except -1 nogil:
        cdef const Scheme* scheme = self.scheme
        cdef float* amounts = <float*>out
        cdef int32_t* indices = <int32_t*>(amounts + scheme.amount_count)
        cdef int index, at, count = 0, size = scheme.marked_planes * scheme.area
        cdef uint64_t word
        for index in range(scheme.amount_count):
            amounts[index] = bounded(amount_of(world, scheme.player, scheme.amounts[index]))
        cdef int8_t* marks = self.new_marks(world)
        for at in range(0, size, 8):
            memcpy(&word, marks + at, 8)
            for index in range(at, at + 8 if word else at):
                if count < scheme.capacity:
                    indices[count] = index + 1
                count += marks[index]
        free(marks)
        if count > scheme.capacity:
            return refuse_overflow("marks", scheme.capacity)
        memset(indices + count, 0, (scheme.capacity - count) * sizeof(int32_t))
        return 0
