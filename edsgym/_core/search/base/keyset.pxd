"""A set of 64-bit keys that are already well mixed, by open addressing."""

from libc.stdint cimport uint64_t
from libc.stdlib cimport calloc, free


cdef struct KeySet:
    uint64_t* slots  # 0 marks a free one, so every key is stored with its lowest bit set
    size_t size, count


cdef inline void forget_keys(KeySet* keys) noexcept nogil:
    free(keys.slots)
    keys[0] = KeySet(NULL, 0, 0)


cdef inline uint64_t* slot_for(const KeySet* keys, uint64_t key) noexcept nogil:
    cdef size_t index = (key >> 1) & (keys.size - 1)
    while keys.slots[index] and keys.slots[index] != key | 1:
        index = (index + 1) & (keys.size - 1)
    return &keys.slots[index]


cdef inline bint has_key(const KeySet* keys, uint64_t key) noexcept nogil:
    return keys.size and slot_for(keys, key)[0]


cdef inline int add_key(KeySet* keys, uint64_t key) except -1 nogil:
    """Add the key, and return 1 if it is new, or else 0."""
    cdef KeySet old = keys[0]
    cdef size_t index
    if has_key(keys, key):
        return 0
    if 2 * old.count >= old.size:
        keys.size = 2 * old.size if old.size else 64
        keys.slots = <uint64_t*>calloc(keys.size, sizeof(uint64_t))
        if keys.slots == NULL:
            keys[0] = old
            with gil:
                raise MemoryError
        for index in range(old.size):
            if old.slots[index]:
                slot_for(keys, old.slots[index])[0] = old.slots[index]
        free(old.slots)
    slot_for(keys, key)[0] = key | 1
    keys.count += 1
    return 1
