"""Random draws. They all come from the sequence of `random.Random(n).random()`.

That is the Mersenne Twister (Matsumoto and Nishimura, 1998), seeded by its `init_by_array`.
"""

from libc.limits cimport INT_MAX
from libc.stdint cimport uint32_t, uint64_t
from libc.string cimport memcpy


cdef enum:
    WORDS = 624
    MIDDLE = 397


cdef uint32_t[WORDS] UNSEEDED


cdef void prepare_unseeded() noexcept:
    cdef uint32_t at
    UNSEEDED[0] = 19650218
    for at in range(1, <uint32_t>WORDS):
        UNSEEDED[at] = 1812433253U * (UNSEEDED[at - 1] ^ (UNSEEDED[at - 1] >> 30)) + at


prepare_unseeded()


cdef void seed_words(uint32_t* words, const unsigned char* key, Py_ssize_t length) noexcept:
    """`key` holds `length` words, with the least significant byte first."""
    cdef uint32_t at = 1, last = UNSEEDED[0]
    cdef const unsigned char* part
    cdef Py_ssize_t index = 0
    cdef Py_ssize_t _
    memcpy(words, UNSEEDED, sizeof(UNSEEDED))
    for _ in range(max(length, <Py_ssize_t>WORDS)):
        part = key + 4 * index
        last = (words[at] ^ ((last ^ (last >> 30)) * 1664525U)) + (
            <uint32_t>index + (part[0] | part[1] << 8 | part[2] << 16 | <uint32_t>part[3] << 24)
        )
        words[at] = last
        at = at + 1 if at + 1 < WORDS else 1
        index = index + 1 if index + 1 < length else 0
    for _ in range(WORDS - 1):
        last = (words[at] ^ ((last ^ (last >> 30)) * 1566083941U)) - at
        words[at] = last
        at = at + 1 if at + 1 < WORDS else 1
    words[0] = 0x80000000U


@cython.final
cdef class Rng:
    """Any integer is a seed."""

    cdef uint32_t[WORDS] words
    cdef int at

    def __cinit__(self, seed, /):
        if not PyLong_Check(seed):
            refuse(TypeError, "a seed is an integer, not %R", <PyObject*>seed)
        number = 2 * seed if seed >= 0 else -2 * seed - 1  # negative seeds get the odd numbers
        cdef Py_ssize_t bits = number.bit_length()
        cdef bytes key = int.to_bytes(number, 4 * ((max(bits, 1) - 1) // 32 + 1), "little")
        seed_words(self.words, key, len(key) // 4)

    cdef inline uint32_t word(self) noexcept:
        """Twists one word at a time, as most levels need far fewer than all."""
        cdef int at = self.at
        self.at = at + 1 if at + 1 < WORDS else 0
        cdef uint32_t word = (self.words[at] & 0x80000000U) | (self.words[self.at] & 0x7FFFFFFFU)
        word = (word >> 1) ^ ((word & 1) * 0x9908B0DFU)
        word ^= self.words[at + MIDDLE if at + MIDDLE < WORDS else at + MIDDLE - WORDS]
        self.words[at] = word
        word ^= word >> 11
        word ^= (word << 7) & 0x9D2C5680U
        word ^= (word << 15) & 0xEFC60000U
        return word ^ (word >> 18)

    cdef double unit(self) noexcept:
        cdef uint64_t high = self.word() >> 5
        return ((high << 26) + (self.word() >> 6)) * (1.0 / 9007199254740992.0)

    cdef inline int below(self, int count) noexcept:
        return <int>(self.unit() * count)

    cdef inline int within(self, int low, int high) noexcept:
        return low + self.below(high - low + 1)

    cdef int index(self, Py_ssize_t count) except -1:
        if not 0 < count <= INT_MAX:
            refuse(ValueError, "cannot pick one of %zd options", count)
        return self.below(count)

    cdef void shuffle(self, short* order, int count) noexcept:
        """The indices below `count`, sorted by a draw for each. Buckets do most of the sorting."""
        cdef double[SPOTS] keys
        cdef short[SPOTS + 1] starts
        cdef int index, at, bucket, moving
        memset(starts, 0, (count + 1) * sizeof(short))
        for index in range(count):
            keys[index] = self.unit()
            starts[<int>(keys[index] * count) + 1] += 1
        for bucket in range(count):
            starts[bucket + 1] += starts[bucket]
        for index in range(count):
            bucket = <int>(keys[index] * count)
            order[starts[bucket]] = index
            starts[bucket] += 1
        for index in range(1, count):
            at, moving = index, order[index]
            while at > 0 and keys[order[at - 1]] > keys[moving]:
                order[at] = order[at - 1]
                at -= 1
            order[at] = moving

    def chance(self, double probability, /):
        return self.unit() < probability

    def between(self, int low, int high, /):
        """Both ends are included."""
        if not 0 <= <long long>high - low < INT_MAX:
            refuse(ValueError, "cannot draw a number from %d to %d", low, high)
        return self.within(low, high)

    def pick(self, options, /):
        cdef object index = self.index(len(options))
        return options[index]

    def shuffled(self, options, /):
        cdef short[SPOTS] order
        cdef tuple things = tuple(options)
        expect_room(len(things))
        self.shuffle(order, len(things))
        return picked(things, order, len(things))

    def some(self, options, double probability, /):
        """Each option has that chance to be kept."""
        cdef short[SPOTS] kept
        cdef int index, count = 0
        cdef tuple things = tuple(options)
        expect_room(len(things))
        for index in range(len(things)):
            kept[count] = index
            count += self.unit() < probability
        return picked(things, kept, count)
