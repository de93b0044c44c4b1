"""A level while it is being drawn."""

from cpython.unicode cimport PyUnicode_AsUTF8AndSize, PyUnicode_DecodeASCII


cdef enum:
    OUTSIDE = 0
    GROUND = 46  # "."
    ROCK = 119  # "w"
    ASCII = 128


FLOOR, WALL = ".", "w"


cdef struct Text:
    const char* at  # borrowed from a str
    Py_ssize_t count


cdef int read_text(characters, Text* text) except -1:
    cdef Py_ssize_t index
    if not isinstance(characters, str):
        refuse(TypeError, "give characters as a str, not %R", <PyObject*>characters)
    text.at = PyUnicode_AsUTF8AndSize(characters, &text.count)
    for index in range(text.count):
        if not OUTSIDE < <unsigned char>text.at[index] < ASCII:
            refuse(ValueError, "a sketch holds ASCII without NUL, not %R", <PyObject*>characters)
    return 0


cdef int code_of(character) except -1:
    cdef Text text
    read_text(character, &text)
    if text.count != 1:
        refuse(ValueError, "a cell holds one character, not %R", <PyObject*>character)
    return text.at[0]


cdef int mark_codes(char* marks, characters) except -1:
    cdef Text text
    cdef Py_ssize_t index
    read_text(characters, &text)
    memset(marks, False, ASCII)
    for index in range(text.count):
        marks[<int>text.at[index]] = True
    return 0


@cython.final
cdef class Sketch:
    """The character of each cell."""

    cdef readonly int width, height
    cdef unsigned char[SPOTS] codes

    def __cinit__(self, int width, int height, inside=".", rim="w"):
        if not (3 <= width <= MAX_SIDE and 3 <= height <= MAX_SIDE):
            refuse(ValueError, "a side has 3 to %d cells, not %d by %d", MAX_SIDE, width, height)
        self.width, self.height = width, height
        self.fill(0, 0, width, height, code_of(rim))
        self.fill(1, 1, width - 2, height - 2, code_of(inside))

    cdef void fill(self, int left, int top, int width, int height, int code) noexcept:
        cdef int y
        for y in range(top, top + height):
            memset(&self.codes[spot_at(left, y)], code, width)

    cdef inline int own(self, int spot) except -1:
        if self.codes[spot] == OUTSIDE:
            refuse(IndexError, "the cell (%d, %d) is off the sketch", x_of(spot), y_of(spot))
        return spot

    cdef int spot(self, cell) except -1:
        return self.own(spot_of(cell))

    cdef int read(self, cells, Spots* spots) except -1:
        cdef int index
        read_cells(cells, spots)
        for index in range(spots.count):
            self.own(spots.at[index])
        return 0

    cdef int select(self, characters, cells, Spots* spots) except -1:
        """Those of the cells, or of all if that is None, that hold one of the characters."""
        cdef char[ASCII] wanted
        cdef int index, spot, y, count = 0
        mark_codes(wanted, characters)
        if cells is None:
            for y in range(self.height):
                for spot in range(spot_at(0, y), spot_at(self.width, y)):
                    spots.at[count] = spot
                    count += wanted[self.codes[spot]]
        else:
            self.read(cells, spots)
            for index in range(spots.count):
                spot = spots.at[count] = spots.at[index]
                count += wanted[self.codes[spot]]
        spots.count = count
        return 0

    def __getitem__(self, cell):
        return <Py_UCS4>self.codes[self.spot(cell)]

    def __setitem__(self, cell, character):
        cdef int spot = self.spot(cell)
        self.codes[spot] = code_of(character)

    @property
    def inside(self):
        """All cells but the rim, in reading order."""
        return rectangle_cells(1, 1, self.width - 2, self.height - 2)

    def paint(self, cells, character, /):
        cdef Spots spots
        cdef int index, code = code_of(character)
        self.read(cells, &spots)
        for index in range(spots.count):
            self.codes[spots.at[index]] = code

    def write(self, start, characters, /):
        """Put the characters in a row, from one cell to the right."""
        cdef Text text
        cdef int spot = self.spot(start)
        read_text(characters, &text)
        if text.count > self.width - x_of(spot):
            refuse(IndexError, "%R would run off the sketch", <PyObject*>characters)
        memcpy(&self.codes[spot], text.at, text.count)

    def find(self, characters, cells=None, /):
        """Those of the cells that hold one of the characters; by default, all in reading order."""
        cdef Spots spots
        self.select(characters, cells, &spots)
        return listed(&spots)

    def place(self, Rng rng not None, character, cells, /):
        """Put one thing on any of the cells that is still floor."""
        cdef Spots free
        cdef int code = code_of(character)
        self.select(".", cells, &free)
        cdef int spot = free.at[rng.index(free.count)]
        self.codes[spot] = code
        return CELLS[spot]

    def scatter(self, Rng rng not None, characters, cells, /, int gap=1):
        """Put things on those cells that are floor: `gap` steps apart, or else as they fit."""
        cdef Spots free, chosen
        cdef short[SPOTS] order
        cdef char[SPOTS] crowded
        cdef Text text
        cdef int at, spot, roomy = 0, first = 0  # places in `order`, where -1 is taken
        read_text(characters, &text)
        self.select(".", cells, &free)
        rng.shuffle(order, free.count)
        memset(crowded, False, SPOTS)
        chosen.count = 0
        while chosen.count < text.count and chosen.count < free.count:
            while roomy < free.count and (order[roomy] < 0 or crowded[free.at[order[roomy]]]):
                roomy += 1
            while order[first] < 0:
                first += 1
            at = roomy if roomy < free.count else first
            spot, order[at] = free.at[order[at]], -1
            self.codes[spot] = text.at[chosen.count]
            add(&chosen, spot)
            mark_round(crowded, spot, max(gap, 0) - 1)
        return listed(&chosen)

    def flip(self, Rng rng not None, /, *, bint vertically=True):
        """Mirror it at random along each axis, so that no side is always the start."""
        cdef unsigned char[SPOTS] before
        cdef bint across = rng.unit() < 0.5
        cdef bint down = vertically and rng.unit() < 0.5
        cdef int x, y, row
        memcpy(before, self.codes, SPOTS)
        for y in range(self.height):
            row = spot_at(0, self.height - 1 - y if down else y)
            for x in range(self.width):
                self.codes[spot_at(x, y)] = before[row + (self.width - 1 - x if across else x)]
        return self

    def rows(self):
        cdef int y
        return tuple([
            PyUnicode_DecodeASCII(<char*>&self.codes[spot_at(0, y)], self.width, NULL)
            for y in range(self.height)
        ])
