"""Finding the best of some values without a branch, as a processor cannot foresee which it is."""

from libc.stdint cimport uint32_t, uint64_t
from libc.string cimport memcpy


cdef inline uint64_t whole_rank(uint32_t value, int place, int start) noexcept nogil:
    """Return a number that grows with the value. Of equals, the last before `start` is highest."""
    return <uint64_t>value << 32 | <uint32_t>(place - start)


cdef inline uint64_t rank_of(float value, int place, int start) noexcept nogil:
    cdef uint32_t bits
    memcpy(&bits, &value, sizeof(bits))
    bits ^= (0U - (bits >> 31)) | 0x80000000U  # as negative numbers run backwards
    return whole_rank(bits, place, start)


cdef inline int place_ranked(uint64_t rank, int start) noexcept nogil:
    return <int>(<uint32_t>rank + <uint32_t>start)
