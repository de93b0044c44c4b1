"""The strip under a frame, whose parts and places come from `edsgym.render.status`."""

from libc.stdint cimport int64_t, uint8_t
from libc.stdio cimport snprintf
from libc.string cimport memcpy

from edsgym._core.arrays cimport sized
from edsgym._core.grid.layout cimport World
from edsgym._core.model cimport UNDECIDED, WIN


cdef enum:
    WON = 1  # the glyphs that are whole words, in the place of control characters
    LOST = 2
    LONGEST_NUMERAL = 24


cdef struct Canvas:  # a part of an RGB picture
    uint8_t* pixels
    Py_ssize_t pitch  # bytes from one row to the next
    int width, height


cdef struct Glyph:
    const uint8_t* ink  # from 0 to 255
    int left, top, width, height, advance
    uint8_t colour[3]


cdef struct Reading:
    int source  # of an amount
    int x, y


cdef inline int shaded(int ink) noexcept nogil:
    """As `lettering` has it."""
    return ink // 32 * 36


cdef inline int inked(int under, int over) noexcept nogil:
    """As Pillow lays one glyph over another."""
    cdef int product = under * (255 - over) + 128
    return over + ((product >> 8) + product >> 8)


cdef inline int ink_at(const Glyph* glyph, int x, int y) noexcept nogil:
    """For a place that is counted from where the glyph is set."""
    cdef unsigned column = x - glyph.left, row = y - glyph.top
    if column >= <unsigned>glyph.width or row >= <unsigned>glyph.height:
        return 0
    return glyph.ink[row * glyph.width + column]


cdef int spell(double number, char* text) noexcept nogil:
    """As `numeral` does. Returns the length."""
    cdef int64_t rest
    cdef int index, length
    if not (0 <= number < 1e7 and number == <int64_t>number):
        length = snprintf(text, LONGEST_NUMERAL, "%.7g", number)
        for index in range(length):
            text[index] = c"." if text[index] == c"," else text[index]  # in some locales
        return length
    rest, length = <int64_t>number, 1
    while rest >= 10:
        rest, length = rest // 10, length + 1
    rest = <int64_t>number
    for index in range(length - 1, -1, -1):
        text[index], rest = c"0" + rest % 10, rest // 10
    return length


cdef class Strip:
    """Strip(blank, glyphs, readings, outcome_place)\n--\n
    Draws one player's readings over a blank strip.

    `glyphs` has (ink, left, top, advance, colour) for each character, for "win" and for "loss".
    `readings` has (source, x, y) for each amount, in which "clock" stands for the tick.
    """

    cdef list arrays  # which own the pixels
    cdef const uint8_t* blank
    cdef readonly int width, height
    cdef Glyph[128] glyphs
    cdef Reading[260] readings
    cdef int reading_count, outcome_x, outcome_y

    def __cinit__(self, blank, dict glyphs not None, readings, outcome_place):
        cdef Glyph* glyph
        self.arrays = [blank.tobytes()]
        self.height, self.width = blank.shape[:2]
        cdef Py_ssize_t size = 3 * <Py_ssize_t>self.width * self.height
        self.blank = <uint8_t*>sized(self.arrays[0], size, False)
        for name, (ink, left, top, advance, colour) in glyphs.items():
            glyph = &self.glyphs[{"win": <int>WON, "loss": <int>LOST}.get(name) or ord(name) & 127]
            self.arrays.append(pixels := ink.tobytes())
            glyph.height, glyph.width = ink.shape
            glyph.ink = <uint8_t*>sized(pixels, <Py_ssize_t>glyph.width * glyph.height, False)
            glyph.left, glyph.top, glyph.advance, glyph.colour = left, top, advance, colour
        for source, x, y in tuple(readings)[:260]:
            self.readings[self.reading_count] = Reading(SOURCES.get(source, source), x, y)
            self.reading_count += 1
        self.outcome_x, self.outcome_y = outcome_place

    cdef void draw(self, const World* world, int player, uint8_t* out) noexcept nogil:
        cdef Canvas canvas = Canvas(out, 3 * self.width, self.width, self.height)
        cdef const Reading* reading
        cdef char[LONGEST_NUMERAL + 1] text
        cdef double amount
        cdef int index, length, outcome = world.head.players[player].outcome
        memcpy(out, self.blank, canvas.pitch * self.height)
        for index in range(self.reading_count):
            reading = &self.readings[index]
            amount = amount_of(world, player, reading.source)
            if reading.source == CLOCK:
                length = spell(world.head.tick + 1, text)
            elif reading.source == SCORE or amount < 1000:
                length = spell(amount + 0.0, text)
            else:  # a count's place fits three characters
                length = spell(<int>amount // 1000, text) + 1
                text[length - 1] = c"k"
            self.write(&canvas, reading.x, reading.y, text, length)
        if outcome != UNDECIDED:
            text[0] = WON if outcome == WIN else LOST
            self.write(&canvas, self.outcome_x, self.outcome_y, text, 1)

    cdef void write(
        self, const Canvas* canvas, int x, int y, const char* text, int length
    ) noexcept nogil:
        """Each glyph inks its own columns, into which its neighbours may reach."""
        cdef const Glyph* glyph
        cdef const Glyph* before = &self.glyphs[0]
        cdef const Glyph* after
        cdef uint8_t* pixel
        cdef int index, row, column, ink, channel, top, bottom, first, last
        cdef bint alone
        for index in range(length):
            glyph = &self.glyphs[text[index] & 127]
            after = &self.glyphs[text[index + 1] & 127 if index + 1 < length else 0]
            top, bottom = glyph.top, glyph.top + glyph.height
            first, last = max(glyph.left, 0), glyph.advance + (index + 1 == length)
            alone = before.left + before.width <= before.advance and after.left >= 0
            if alone:
                last = min(last, glyph.left + glyph.width)
            else:
                top, bottom, first = 0, canvas.height, 0
            first, last = max(first, -x), min(last, canvas.width - x)
            for row in range(max(top, -y), min(bottom, canvas.height - y)):
                for column in range(first, last):
                    if alone:
                        ink = glyph.ink[(row - top) * glyph.width + column - glyph.left]
                    else:
                        ink = ink_at(before, column + before.advance, row)
                        ink = inked(ink, ink_at(glyph, column, row))
                        ink = inked(ink, ink_at(after, column - glyph.advance, row))
                    ink = shaded(ink)
                    pixel = canvas.pixels + (y + row) * canvas.pitch + 3 * (x + column)
                    for channel in range(3):
                        pixel[channel] = <unsigned>(
                            pixel[channel] * (255 - ink) + glyph.colour[channel] * ink
                        ) // 255
            x, before = x + glyph.advance, glyph
