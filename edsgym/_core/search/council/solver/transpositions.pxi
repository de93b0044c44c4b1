"""The states that a width search has met. A new one takes the slot of an old, which may recur."""

from libc.math cimport log2
from libc.stdint cimport uint32_t, uint64_t

from edsgym._core.arrays cimport data_of
from edsgym._core.model cimport Model
from edsgym._core.search.council.hashes cimport hash_at, mixed

import mmap


cdef enum:  # slots
    SMALL_TABLE = 1 << 16  # for one move's search, which has no time to touch much fresh memory
    LARGE_TABLE = 1 << 22

cdef enum:  # the lowest bits of a tag
    QUEUED = 0
    WALKED = 1
    HEALTH_BITS = 0b1111110


cdef struct Key:
    uint32_t slot, tag


cdef inline uint32_t health_bits(int health) noexcept nogil:
    """Pack health into six bits, exactly while it is low."""
    return 2 * min(max(health, 0) if health < 32 else <int>(8 * log2(health)) - 8, 63)


cdef object zeroed_pages(size_t size):
    """Map pages, which are cleared as they are touched. Clearing all at once would take a move."""
    return mmap.mmap(-1, size, access=mmap.ACCESS_COPY)


cdef class Transpositions:
    """Marks states as queued or walked, in a table of a fixed size."""

    cdef object pages
    cdef uint32_t* tags
    cdef uint32_t slot_mask
    cdef uint64_t salt

    def __cinit__(self, bint large):
        self.slot_mask = (LARGE_TABLE if large else SMALL_TABLE) - 1
        self.pages = zeroed_pages((self.slot_mask + 1) * sizeof(uint32_t))
        self.tags = <uint32_t*>data_of(self.pages)

    cdef inline void clear(self) noexcept nogil:
        self.salt += 1

    cdef inline Key key_of(self, Model state, const Snapshot* snapshot) noexcept nogil:
        """Return a state's key. The cells of one walk get near slots, which spares the cache."""
        cdef int size = max(state.cell_size, 1)
        cdef uint64_t world = snapshot.world + snapshot.score + snapshot.shots
        cdef uint64_t scene = mixed(world + self.salt, snapshot.pose)
        scene += hash_at(0, snapshot.place.x % size, snapshot.place.y % size)
        cdef uint32_t tag = (scene + hash_at(-1, snapshot.place.x, snapshot.place.y)) >> 39 << 7
        tag |= health_bits(snapshot.health)
        return Key((scene + snapshot.place.cell) & self.slot_mask, tag)

    cdef inline void mark(self, Key key, int how) noexcept nogil:
        self.tags[key.slot] = key.tag | how

    cdef inline bint is_marked(self, Key key, int how) noexcept nogil:
        """Say whether the state has that mark, with as much health or more."""
        cdef uint32_t found = self.tags[key.slot], sought = key.tag | how
        return (found ^ sought) & ~HEALTH_BITS == 0 and found >= sought
