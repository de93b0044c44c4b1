"""Compiled players of the other seats, and what turns a state into a network's inputs."""

from cpython.pycapsule cimport PyCapsule_GetPointer
from libc.stdint cimport uint64_t
from libc.stdlib cimport free

from edsgym._core.buffer cimport Buffer, require
from edsgym._core.features cimport Features


cdef struct BitGenerator:  # NumPy's bitgen_t
    void* state
    void* next_uint64
    void* next_uint32
    void* next_double
    uint64_t (*next_raw)(void* state) noexcept nogil


cdef class Actor:
    cdef int admit(self, Model state) except -1:
        raise NotImplementedError

    cdef int choose(self, Model state) except -1 nogil:
        with gil:
            raise NotImplementedError

    cdef int play(self, Model state) except -1 nogil:
        return state.advance(self.choose(state))


cdef class UniformActor(Actor):
    """UniformActor(bit_generator)\n--\n
    Any legal action, from one raw draw.
    """

    cdef object capsule, owner
    cdef BitGenerator* bits

    def __cinit__(self, bit_generator):
        self.owner, self.capsule = bit_generator, bit_generator.capsule
        self.bits = <BitGenerator*>PyCapsule_GetPointer(self.capsule, "BitGenerator")

    cdef int admit(self, Model state) except -1:
        return 0

    cdef int choose(self, Model state) except -1 nogil:
        cdef Buffer room = Buffer(NULL, 0)
        cdef uint64_t count
        require(&room, state.action_count * sizeof(int))
        try:
            count = state.legal(<int*>room.data)
            return (<int*>room.data)[self.bits.next_raw(self.bits.state) % count]
        finally:
            free(room.data)


cdef class Encoder:
    """Lists a network's inputs for a player, from nothing but what that player can see.

    `settings` says what the inputs mean. A network plays only where they are equal to its own.
    """

    def among(self, games):
        """The encoder of this game for a network that plays several, given all their settings."""
        raise ValueError("games that are not grid games share a network only if they look alike")

    cdef int admit(self, Model state) except -1:
        raise NotImplementedError

    cdef int encode(self, Model state, int player, Features* found) except -1 nogil:
        with gil:
            raise NotImplementedError
