# cython: language_level=3
"""Connect Four's rules, as a forward model that planners step without Python."""

cimport cython
from libc.stdint cimport uint64_t

from edsgym._core.features cimport Features, note
from edsgym._core.model cimport DRAW, LOSS, UNDECIDED, WIN, Encoder, Model, Outcome

import numpy as np


cdef enum:
    COLUMNS = 7
    ROWS = 6
    HEIGHT = ROWS + 1  # a bit for each cell, and a spare one on each column
    NOBODY = 2


cdef struct Position:  # all that changes, so that a copy is one assignment
    uint64_t[2] discs
    int tick, winner
    bint over


cdef inline uint64_t bit(int column, int row) noexcept nogil:
    return <uint64_t>1 << (HEIGHT * column + row)


cdef inline bint has_line(uint64_t discs, int step) noexcept nogil:
    cdef uint64_t pairs = discs & (discs >> step)
    return pairs & (pairs >> 2 * step) != 0


cdef inline bint has_four(uint64_t discs) noexcept nogil:
    return (
        has_line(discs, 1)
        or has_line(discs, HEIGHT - 1)
        or has_line(discs, HEIGHT)
        or has_line(discs, HEIGHT + 1)
    )


@cython.final
cdef class Board(Model):
    cdef Position now

    def __cinit__(self):
        self.action_count, self.player_count = COLUMNS, 2
        self.now.winner = NOBODY

    cdef Model clone(self):
        cdef Board copy = Board.__new__(Board)
        copy.now = self.now
        return copy

    cdef bint accepts(self, Model other) noexcept:
        return isinstance(other, Board)

    cdef int load(self, Model source) except -1 nogil:
        self.now = (<Board>source).now
        return 0

    cdef inline bint is_full(self, int column) noexcept nogil:
        return (self.now.discs[0] | self.now.discs[1]) & bit(column, ROWS - 1) != 0

    cdef int legal(self, int* actions) except -1 nogil:
        cdef int column, count = 0
        for column in range(COLUMNS):
            if self.now.over or not self.is_full(column):  # there must always be one
                actions[count] = column
                count += 1
        return count

    cdef int advance(self, int column) except -1 nogil:
        cdef Position* now = &self.now
        cdef int player = self.mover()
        cdef uint64_t taken = now.discs[0] | now.discs[1]
        if now.over:
            return 0
        now.tick += 1
        if self.is_full(column):  # which forfeits the game
            now.winner = 1 - player
        else:
            now.discs[player] |= (taken + bit(column, 0)) & ~taken  # the carry finds the free cell
            if has_four(now.discs[player]):
                now.winner = player
        now.over = now.winner != NOBODY or now.tick == COLUMNS * ROWS
        return 0

    cdef int mover(self) noexcept nogil:
        return self.now.tick & 1

    cdef int steps_taken(self) noexcept nogil:
        return self.now.tick

    cdef bint ended(self) noexcept nogil:
        return self.now.over

    cdef Outcome outcome_of(self, int player) noexcept nogil:
        if self.now.winner == NOBODY:
            return DRAW if self.now.over else UNDECIDED
        return WIN if self.now.winner == player else LOSS

    cdef double score_of(self, int player) noexcept nogil:
        if self.now.winner == NOBODY:
            return 0
        return 1 if self.now.winner == player else -1

    cdef uint64_t digest(self) except? 0 nogil:
        # A column's sum differs for each stack of discs. The odd factor spreads the bits.
        cdef uint64_t board = self.now.discs[0] + (self.now.discs[0] | self.now.discs[1])
        return (2 * board + self.now.over) * 0x9E3779B97F4A7C15ULL

    def observe(self, player):
        """Two planes, with the top row first: one's own discs, and the other's."""
        if player not in (0, 1):
            raise ValueError(f"the players are 0 and 1, not {player!r}")
        planes = np.zeros((2, ROWS, COLUMNS), np.int8)
        cdef signed char[:, :, ::1] cells = planes
        cdef int plane, row, column, own = player
        for plane in range(2):
            for row in range(ROWS):
                for column in range(COLUMNS):
                    if self.now.discs[own ^ plane] & bit(column, row):
                        cells[plane, ROWS - 1 - row, column] = 1
        return planes

    def __str__(self):
        first, second = self.observe(0)
        return "\n".join(" ".join(".XO"[cell] for cell in row) for row in first + 2 * second)

    def __reduce__(self):
        """Tournaments and the trainer pickle states, to send them to their workers."""
        return Board, (), self.now

    def __setstate__(self, Position now):
        self.now = now


cdef class Discs(Encoder):
    """A network's inputs: one for each cell with an own disc, and one for each with the other's."""

    def __cinit__(self):
        self.size = 2 * COLUMNS * ROWS
        self.settings = {"world": "CompiledConnectFour", "inputs": self.size}

    cdef int admit(self, Model state) except -1:
        if not isinstance(state, Board):
            raise TypeError(f"expected a Connect Four board, not {state!r}")
        return 0

    cdef int encode(self, Model state, int player, Features* found) except -1 nogil:
        cdef int plane, row, column
        for plane in range(2):
            for column in range(COLUMNS):
                for row in range(ROWS):
                    if (<Board>state).now.discs[(player ^ plane) & 1] & bit(column, row):
                        note(found, (plane * COLUMNS + column) * ROWS + row, 1)
        return 0

    def __reduce__(self):
        return Discs, ()
