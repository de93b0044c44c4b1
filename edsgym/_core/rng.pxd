"""Random numbers. A generator is one 64-bit word, so it can live inside a flat state."""

from libc.stdint cimport int32_t, int64_t, uint32_t, uint64_t
from libc.string cimport memcpy


# Games draw from the 48-bit linear congruential generator that the Java platform specifies for
# java.util.Random, so that a seed means the same here as in GVGAI.

cdef extern from *:
    """
    #define JAVA_MULTIPLIER 0x5DEECE66DULL
    #define JAVA_INCREMENT 11ULL
    """
    const uint64_t JAVA_MULTIPLIER, JAVA_INCREMENT


cdef inline uint64_t java_seed(uint64_t seed) noexcept nogil:
    return (seed ^ JAVA_MULTIPLIER) & 0xFFFFFFFFFFFFULL


cdef inline uint32_t java_bits(uint64_t* rng, int bits) noexcept nogil:
    rng[0] = (rng[0] * JAVA_MULTIPLIER + JAVA_INCREMENT) & 0xFFFFFFFFFFFFULL
    return <uint32_t>(rng[0] >> (48 - bits))


cdef inline int32_t java_below(uint64_t* rng, uint32_t bound) noexcept nogil:
    cdef uint32_t draw = java_bits(rng, 31)
    if bound & (bound - 1) == 0:
        return <int32_t>((<uint64_t>draw * bound) >> 31)
    while draw - draw % bound + bound > 0x80000000U:  # the last, incomplete stretch is unfair
        draw = java_bits(rng, 31)
    return draw % bound


cdef inline double java_float(uint64_t* rng) noexcept nogil:
    return java_bits(rng, 24) * (1.0 / 16777216)


cdef inline double java_double(uint64_t* rng) noexcept nogil:
    cdef int64_t high = java_bits(rng, 26)
    return ((high << 27) + java_bits(rng, 27)) * (1.0 / 9007199254740992.0)


# Planners draw from SplitMix64 (Steele, Lea and Flood, 2014).

cdef inline uint64_t scramble(uint64_t word) noexcept nogil:
    word = (word ^ (word >> 30)) * 0xBF58476D1CE4E5B9ULL
    word = (word ^ (word >> 27)) * 0x94D049BB133111EBULL
    return word ^ (word >> 31)


cdef inline uint64_t random_word(uint64_t* rng) noexcept nogil:
    rng[0] += 0x9E3779B97F4A7C15ULL
    return scramble(rng[0])


cdef inline int random_below(uint64_t* rng, uint32_t bound) noexcept nogil:
    return <int>(((random_word(rng) >> 32) * bound) >> 32)


cdef inline double random_unit(uint64_t* rng) noexcept nogil:
    return (random_word(rng) >> 11) * (1.0 / 9007199254740992.0)


cdef inline uint64_t digest_of(const char* data, size_t size, uint64_t salt) noexcept nogil:
    """A hash of 64 bits, for tables and not against an adversary."""
    cdef uint64_t word, digest = salt + size
    cdef size_t at
    for at in range(0, size, 8):
        word = 0
        if at + 8 <= size:
            memcpy(&word, data + at, 8)
        else:
            memcpy(&word, data + at, size - at)
        digest = (digest ^ word) * 0x9E3779B97F4A7C15ULL
        digest ^= digest >> 29
    return scramble(digest)
