"""Hashes of what a player can see, by which states are told apart."""

from libc.stdint cimport int64_t, uint32_t, uint64_t

from edsgym._core.model cimport Condition, Sighting
from edsgym._core.rng cimport scramble


cdef inline uint64_t mixed(uint64_t one, uint64_t other) noexcept nogil:
    return scramble(one * 0x9E3779B97F4A7C15ULL + other + 1)


cdef inline uint64_t hash_at(int what, int x, int y) noexcept nogil:
    return mixed(what, <uint64_t><uint32_t>x << 32 | <uint32_t>y)


cdef inline uint64_t hash_sighting(const Sighting* seen) noexcept nogil:
    """Hash a sprite. The sum over sprites does not depend on their order."""
    return hash_at(seen.kind << 4 | seen.category, seen.x, seen.y)


cdef inline uint64_t hash_holdings(const Condition* avatar, int most) noexcept nogil:
    cdef uint64_t digest = 0
    cdef int slot
    for slot in range(avatar.slots):
        digest = mixed(digest, min(avatar.holdings[slot], most))
    return digest


cdef inline uint64_t hash_score(double score) noexcept nogil:
    return scramble(<int64_t>(max(-1e12, min(score, 1e12)) * 1024))
