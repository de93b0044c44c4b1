"""A network's inputs, as a list of those that are not zero."""

from libc.math cimport copysign, fabs, log1p
from libc.stdint cimport int32_t
from libc.stdlib cimport free

from edsgym._core.buffer cimport Buffer, require


cdef struct Features:  # an index may come twice, and then its values add up
    Buffer indices, values
    size_t count


cdef inline int grow_features(Features* found) except -1 nogil:
    require(&found.indices, 4 * found.count + 1024)
    return require(&found.values, 4 * found.count + 1024)


cdef inline int note(Features* found, int index, float value) except -1 nogil:
    if 4 * found.count + 4 > found.values.capacity:
        grow_features(found)
    (<int32_t*>found.indices.data)[found.count] = index
    (<float*>found.values.data)[found.count] = value
    found.count += 1
    return 0


cdef inline void free_features(Features* found) noexcept nogil:
    free(found.indices.data)
    free(found.values.data)


cdef inline double symlog(double amount) noexcept nogil:
    """Nearly the amount itself if that is small, so that any scale suits a network."""
    return copysign(log1p(fabs(amount)), amount)
