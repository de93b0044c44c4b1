"""Turns a difficulty into the numbers that a generator draws with."""

from libc.math cimport fabs, rint

cdef double USUAL = 0.5
DEFAULT_DIFFICULTY = USUAL
Span = tuple[int, int]


@cython.final
cdef class Difficulty:
    """Each number is given for 0, for the default and for 1, and goes linearly between them."""

    cdef double value

    def __cinit__(self, double value, /):
        if not 0 <= value <= 1:
            refuse(ValueError, "a difficulty is a number from 0 to 1")
        self.value = value

    cdef double blend(self, double easy, double usual, double hard) noexcept:
        cdef double end = easy if self.value < USUAL else hard
        return usual + (end - usual) * fabs(self.value - USUAL) / USUAL

    cdef rounded(self, int easy, int usual, int hard):
        return <int>rint(self.blend(easy, usual, hard))  # halves go to even, as in Python

    def real(self, double easy, double usual, double hard, /):
        return self.blend(easy, usual, hard)

    def whole(self, int easy, int usual, int hard, /):
        return self.rounded(easy, usual, hard)

    def span(self, easy, usual, hard, /):
        """The two ends of a range to draw from."""
        return self.end(0, easy, usual, hard), self.end(1, easy, usual, hard)

    cdef end(self, Py_ssize_t side, easy, usual, hard):
        return self.rounded(easy[side], usual[side], hard[side])
