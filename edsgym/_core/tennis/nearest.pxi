"""The cases nearest to a situation, in a few passes over flat arrays."""

from libc.stdint cimport int64_t, uint32_t
from libc.stdlib cimport free, malloc
from libc.string cimport memset

from edsgym._core.arrays cimport data_of, sized

import numpy as np


cdef enum:
    FEATURES = 6
    SHIFT = 19  # a float's exponent and first four bits sort it into bins that are 3% to 6% wide
    BINS = 1 << (32 - SHIFT)


cdef union Bits:
    float value
    uint32_t word


cdef inline uint32_t bin_of(float squared) noexcept nogil:
    cdef Bits bits
    bits.value = squared
    return bits.word >> SHIFT


cdef void measure(
    const float* columns, Py_ssize_t stride, Py_ssize_t size,
    const float* query, const float* weights, float* squared,
) noexcept nogil:
    cdef float[FEATURES] centre, scale  # local copies let the compiler use vector instructions
    cdef float gap, total
    cdef Py_ssize_t index, feature
    for feature in range(FEATURES):
        centre[feature], scale[feature] = query[feature], weights[feature]
    for index in range(size):
        total = 0
        for feature in range(FEATURES):
            gap = (columns[feature * stride + index] - centre[feature]) * scale[feature]
            total += gap * gap
        squared[index] = total


cdef uint32_t last_bin(
    const float* squared, const int64_t* counts, Py_ssize_t size, int64_t wanted, Py_ssize_t* found
) noexcept nogil:
    """The bin by which `wanted` observations are reached. `found` gets the cases up to there."""
    cdef int64_t[BINS] held
    cdef Py_ssize_t index
    cdef uint32_t last = 0
    memset(held, 0, sizeof(held))
    for index in range(size):
        held[bin_of(squared[index])] += counts[index]
    while last < BINS - 1 and held[last] < wanted:
        wanted -= held[last]
        last += 1
    found[0] = 0
    for index in range(size):
        found[0] += bin_of(squared[index]) <= last
    return last


def nearest(column_array, count_array, query_array, weight_array, int64_t wanted):
    """The indices and squared distances of the nearest cases that hold `wanted` observations.

    The first array has a row for each feature, and at least a column for each count. Cases about
    as far as the last one needed come too, so that ties are not broken by the order of learning.
    """
    cdef Py_ssize_t index, found, taken = 0, size = len(count_array), room = column_array.shape[1]
    cdef int64_t* chosen
    cdef float* gaps
    cdef uint32_t last
    if not 0 < size <= room:
        raise ValueError(f"{size} counts do not fit {room} cases")
    cdef const float* columns = <float*>sized(column_array, 4 * FEATURES * room, False)
    cdef const int64_t* counts = <int64_t*>sized(count_array, 8 * size, False)
    cdef const float* query = <float*>sized(query_array, 4 * FEATURES, False)
    cdef const float* weights = <float*>sized(weight_array, 4 * FEATURES, False)
    cdef float* squared = <float*>malloc(size * sizeof(float))
    if squared == NULL:
        raise MemoryError
    try:
        measure(columns, room, size, query, weights, squared)
        last = last_bin(squared, counts, size, wanted, &found)
        indices, distances = np.empty(found, np.int64), np.empty(found, np.float32)
        chosen, gaps = <int64_t*>data_of(indices), <float*>data_of(distances)
        for index in range(size):
            if bin_of(squared[index]) <= last:
                chosen[taken], gaps[taken] = index, squared[index]
                taken += 1
    finally:
        free(squared)
    return indices, distances
