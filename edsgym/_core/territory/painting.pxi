"""Fills shapes with colours at twice a picture's size, and shrinks that to smooth their edges.

The arithmetic is that of Pillow's `paste` and `reduce`.
"""

cimport cython
from libc.stdint cimport int64_t, uint8_t, uint16_t
from libc.stdlib cimport free
from libc.string cimport memset

from edsgym._core.arrays cimport data_of
from edsgym._core.buffer cimport Buffer, require

import numpy as np


cdef enum:
    BAND = 16  # the rows that are painted at a time, which stay in the processor's cache
    LONGEST_SIDE = 0xFFFF


cdef struct Run:  # of pixels in a row, that are covered alike
    uint16_t row, start, length, cover


cdef struct Brush:
    const Run* run  # the next
    const Run* end
    int64_t x, y
    uint8_t[3] colour


@cython.final
cdef class Shape:
    """Shape(mask, width)\n--\n
    `mask` has a byte for each pixel, row by row, that says how much of it is covered.
    """

    cdef Buffer runs
    cdef Py_ssize_t count

    def __cinit__(self, bytes mask not None, int width):
        if not 0 < width <= LONGEST_SIDE or len(mask) % width or len(mask) // width > LONGEST_SIDE:
            raise ValueError(f"{len(mask):,} bytes are no mask of width {width}")
        cdef const uint8_t* line
        cdef int row, start, end
        for row in range(len(mask) // width):
            line, end = <const uint8_t*><char*>mask + <Py_ssize_t>row * width, 0
            while end < width:
                start = end
                while end < width and line[end] == line[start]:
                    end += 1
                if line[start]:
                    require(&self.runs, (self.count + 1) * sizeof(Run))
                    (<Run*>self.runs.data)[self.count] = Run(row, start, end - start, line[start])
                    self.count += 1

    def __dealloc__(self):
        free(self.runs.data)


def paint(tuple marks not None, int width, int height, backdrop):
    """Return an RGB picture of `marks`, each a (shape, x, y, colour) at twice its size."""
    if not (0 < width <= LONGEST_SIDE and 0 < height <= LONGEST_SIDE):
        raise ValueError(f"a picture cannot be {width} by {height}")
    cdef Py_ssize_t index, count = len(marks), stride = 2 * width, area = BAND * stride
    cdef int top, row, channel
    cdef uint8_t[3] ground = backdrop
    cdef bytearray room = bytearray(count * sizeof(Brush) + 3 * area)
    cdef Brush* brushes = <Brush*><char*>room
    cdef uint8_t* band = <uint8_t*>(brushes + count)  # a plane for each channel
    for index in range(count):
        brushes[index] = brush_for(marks[index])
    picture = np.empty((height, width, 3), np.uint8)
    cdef uint8_t* out = <uint8_t*>data_of(picture)
    for top in range(0, 2 * height, BAND):
        for channel in range(3):
            memset(band + channel * area, ground[channel], area)
        for index in range(count):
            fill_band(&brushes[index], band, top, stride)
        for row in range(0, min(BAND, 2 * height - top), 2):
            shrink_row(band + row * stride, area, width, out)
            out += 3 * width
    return picture


cdef Brush brush_for(tuple mark) except *:
    cdef Shape shape
    cdef Brush brush
    cdef int x, y
    shape, x, y, (brush.colour[0], brush.colour[1], brush.colour[2]) = mark
    if shape is None:
        raise TypeError("a mark needs a shape")
    brush.x, brush.y, brush.run = x, y, <Run*>shape.runs.data
    brush.end = brush.run + shape.count if shape.count else brush.run
    return brush


cdef inline void fill_band(Brush* brush, uint8_t* band, int top, int64_t stride) noexcept:
    cdef int64_t row, start, end, at
    cdef int channel, cover, mixed
    cdef uint8_t* line
    while brush.run != brush.end and brush.y + brush.run.row < top + BAND:
        row, start = brush.y + brush.run.row - top, brush.x + brush.run.start
        start, end, cover = max(start, 0), min(start + brush.run.length, stride), brush.run.cover
        brush.run += 1
        for channel in range(3 if row >= 0 and start < end else 0):
            line = band + (channel * BAND + row) * stride
            if cover == 255:
                memset(line + start, brush.colour[channel], end - start)
                continue
            for at in range(start, end):
                mixed = line[at] * (255 - cover) + brush.colour[channel] * cover + 128
                line[at] = (mixed + (mixed >> 8)) >> 8


cdef void shrink_row(const uint8_t* red, Py_ssize_t area, Py_ssize_t width, uint8_t* out) noexcept:
    cdef Py_ssize_t x
    for x in range(width):
        out[3 * x] = mean_of_four(red + 2 * x, 2 * width)
        out[3 * x + 1] = mean_of_four(red + area + 2 * x, 2 * width)
        out[3 * x + 2] = mean_of_four(red + 2 * area + 2 * x, 2 * width)


cdef inline uint8_t mean_of_four(const uint8_t* corner, Py_ssize_t stride) noexcept:
    return (corner[0] + corner[1] + corner[stride] + corner[stride + 1] + 2) >> 2
