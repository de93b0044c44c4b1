"""Cells, which are pairs (x, y) in Python and *spots* here: indices into one square of fixed size.

The square has a margin of one cell round the largest sketch, so that the neighbours of a sketch's
cells can be read without a check.
"""

from cpython.list cimport PyList_New, PyList_SET_ITEM
from cpython.long cimport PyLong_AsLong, PyLong_Check
from cpython.object cimport PyObject
from cpython.ref cimport Py_INCREF
from cpython.sequence cimport PySequence_Fast, PySequence_Fast_GET_SIZE, PySequence_Fast_ITEMS
from cpython.tuple cimport PyTuple_Check, PyTuple_GET_ITEM, PyTuple_GET_SIZE
from libc.stdlib cimport abs
from libc.string cimport memset


cdef extern from "Python.h":
    # Raises. It is far less code to compile than `raise` with an f-string.
    PyObject* refuse "PyErr_Format" (object kind, const char* message, ...) except NULL


cdef enum:
    STRIDE = 64
    MAX_SIDE = STRIDE - 2
    SPOTS = STRIDE * STRIDE


cdef struct Spots:
    int count
    short[SPOTS] at


Cell = tuple[int, int]

cdef int[4] STEPS = [-STRIDE, -1, STRIDE, 1]  # up, left, down, right


cdef inline int spot_at(int x, int y) noexcept:
    return (y + 1) * STRIDE + x + 1


cdef inline int x_of(unsigned int spot) noexcept:
    return <int>(spot % STRIDE) - 1


cdef inline int y_of(unsigned int spot) noexcept:
    return <int>(spot // STRIDE) - 1


cdef inline int apart(int one, int other) noexcept:
    """The steps between two spots if nothing is in the way."""
    return abs(x_of(one) - x_of(other)) + abs(y_of(one) - y_of(other))


cdef inline int checked_spot(long long x, long long y) except -1:
    if not (-1 <= x <= MAX_SIDE and -1 <= y <= MAX_SIDE):
        refuse(IndexError, "the cell (%lld, %lld) is off any sketch", x, y)
    return spot_at(x, y)


cdef int spot_of(cell) except -1:
    cdef PyObject* x
    cdef PyObject* y
    if PyTuple_Check(cell) and PyTuple_GET_SIZE(cell) == 2:
        x, y = PyTuple_GET_ITEM(cell, 0), PyTuple_GET_ITEM(cell, 1)
        if PyLong_Check(<object>x) and PyLong_Check(<object>y):
            return checked_spot(PyLong_AsLong(<object>x), PyLong_AsLong(<object>y))
    refuse(TypeError, "a cell is a tuple of two integers, not %R", <PyObject*>cell)


cdef inline void add(Spots* spots, int spot) noexcept:
    spots.at[spots.count] = spot
    spots.count += 1


cdef int expect_room(Py_ssize_t count) except -1:
    if count > SPOTS:
        refuse(ValueError, "at most %d things are handled at once, not %zd", <int>SPOTS, count)
    return 0


cdef int read_cells(cells, Spots* spots) except -1:
    sequence = PySequence_Fast(cells, "give an iterable of cells")
    cdef Py_ssize_t index, count = PySequence_Fast_GET_SIZE(sequence)
    cdef PyObject** items = PySequence_Fast_ITEMS(sequence)
    expect_room(count)
    for index in range(count):  # runs no Python code, which could change the list
        spots.at[index] = spot_of(<object>items[index])
    spots.count = count
    return 0


cdef tuple every_cell():
    cdef int spot
    return tuple([(x_of(spot), y_of(spot)) for spot in range(SPOTS)])


cdef tuple CELLS = every_cell()  # shared, so that a list of cells is one allocation


cdef list picked(tuple options, const short* indices, int count):
    cdef list chosen = PyList_New(count)
    cdef PyObject* option
    cdef int index
    for index in range(count):
        option = PyTuple_GET_ITEM(options, indices[index])
        Py_INCREF(<object>option)
        PyList_SET_ITEM(chosen, index, <object>option)
    return chosen


cdef inline list listed(const Spots* spots):
    return picked(CELLS, spots.at, spots.count)


cdef void mark_round(char* marks, int spot, int steps) noexcept:
    """Mark the spots that are at most so many steps from one, if nothing is in the way."""
    cdef int x = x_of(spot), y = y_of(spot), row, left, right
    steps = max(-1, min(steps, 2 * STRIDE))
    for row in range(max(-1, y - steps), min(y + steps, MAX_SIDE) + 1):
        left = max(-1, x - steps + abs(row - y))
        right = min(x + steps - abs(row - y), MAX_SIDE)
        memset(marks + spot_at(left, row), True, right - left + 1)


cdef int mark_cells(char* marks, cells, int steps) except -1:
    cdef Spots spots
    cdef int index
    read_cells(cells, &spots)
    memset(marks, False, SPOTS)
    for index in range(spots.count):
        mark_round(marks, spots.at[index], steps)
    return 0


cdef list rectangle_cells(long long left, long long top, int width, int height):
    cdef Spots spots
    cdef int x, y, corner
    spots.count = 0
    if width > 0 and height > 0:
        corner = checked_spot(left, top)
        checked_spot(left + width - 1, top + height - 1)
        for y in range(height):
            for x in range(width):
                add(&spots, corner + y * STRIDE + x)
    return listed(&spots)


def rectangle(int left, int top, int width, int height, /):
    """Its cells, in reading order."""
    return rectangle_cells(left, top, width, height)


def neighbours(cells, /):
    """The cells above, left of, below and right of each in turn, so some may come twice."""
    cdef Spots spots, beside
    cdef int index, way, x, y
    read_cells(cells, &spots)
    expect_room(4 * spots.count)
    beside.count = 0
    for index in range(spots.count):
        x, y = x_of(spots.at[index]), y_of(spots.at[index])
        checked_spot(x - 1, y - 1)
        checked_spot(x + 1, y + 1)
        for way in range(4):
            add(&beside, spots.at[index] + STEPS[way])
    return listed(&beside)


def shifted(cells, int dx, int dy, /):
    cdef Spots spots
    cdef long long x, y
    cdef int index
    read_cells(cells, &spots)
    for index in range(spots.count):
        x, y = x_of(spots.at[index]), y_of(spots.at[index])
        spots.at[index] = checked_spot(x + dx, y + dy)
    return listed(&spots)


def clear_of(cells, others, int steps=0, /):
    """The cells that are more than `steps` from all of the others, even if nothing is between."""
    cdef Spots spots
    cdef char[SPOTS] near
    cdef int index, count = 0
    read_cells(cells, &spots)
    mark_cells(near, others, steps)
    for index in range(spots.count):
        spots.at[count] = spots.at[index]
        count += not near[spots.at[index]]
    return picked(CELLS, spots.at, count)
