from libc.stdint cimport uint64_t

from edsgym._core.model cimport Model


cdef class View:
    cdef Model model  # None once a borrowed view has been taken back
    cdef uint64_t rng
    cdef readonly int player
    cdef bint borrowed

    cdef Model live(self)


cdef View borrow(Model model, int player, uint64_t seed)
