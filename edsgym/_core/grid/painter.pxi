"""Pictures of states, from the art that `edsgym.render.painter` has scaled to a cell."""

from libc.stdint cimport int64_t, int8_t, uint64_t, uint8_t
from libc.stdlib cimport calloc, free
from libc.string cimport memcpy

from edsgym._core.arrays cimport data_of, sized
from edsgym._core.grid.layout cimport DISABLED, GONE, NONE, Sprite, Tables, Tile, World
from edsgym._core.grid.sprites cimport Footprint, in_cells, on_screen, record

from numpy import empty, uint8


cdef struct Stamp:
    const uint8_t* pixels  # RGB, and zero where it is clear; NULL for no stamp
    const uint8_t* clear  # 255 for each byte of a clear pixel, and else 0
    int width, height
    int left, top, full_width, full_height  # as it is drawn, from its cell's corner


cdef struct Look:  # of a kind
    int kind
    Stamp stamps[5][2]  # for no facing and then each of the four: the icon, and any pointer


cdef inline void press_row(
    uint8_t* out, const uint8_t* pixels, const uint8_t* clear, int size
) noexcept nogil:
    cdef uint64_t under, over, mask
    cdef int at = 0
    while at + 8 <= size:
        memcpy(&under, out + at, 8)
        memcpy(&over, pixels + at, 8)
        memcpy(&mask, clear + at, 8)
        under = under & mask | over
        memcpy(out + at, &under, 8)
        at += 8
    for at in range(at, size):
        out[at] = out[at] & clear[at] | pixels[at]


cdef void press(const Canvas* canvas, const Stamp* stamp, int64_t x, int64_t y) noexcept nogil:
    """A stretched stamp may be far larger than the canvas, so only what shows is visited."""
    x, y = x + stamp.left, y + stamp.top
    cdef int64_t left = max(-x, 0), right = min(canvas.width - x, stamp.full_width)
    cdef int64_t row, column, at
    cdef uint8_t* out
    if left >= right:
        return
    cdef bint stretched = stamp.full_width != stamp.width or stamp.full_height != stamp.height
    for row in range(max(-y, 0), min(canvas.height - y, stamp.full_height)):
        out = canvas.pixels + (y + row) * canvas.pitch + 3 * (x + left)
        if not stretched:
            at = 3 * (row * stamp.width + left)
            press_row(out, stamp.pixels + at, stamp.clear + at, 3 * (right - left))
            continue
        for column in range(left, right):
            at = <int>(row * (<double>stamp.height / stamp.full_height)) * stamp.width
            at = 3 * (at + <int>(column * (<double>stamp.width / stamp.full_width)))
            press_row(out + 3 * (column - left), stamp.pixels + at, stamp.clear + at, 3)


cdef inline void lay_row(
    uint8_t* out, Py_ssize_t pitch, const uint8_t* tiles, const uint8_t* tops, int count, int cell
) noexcept nogil:
    """A row of cells of terrain."""
    cdef size_t size = 3 * cell
    cdef int row, column
    for row in range(cell):  # in the order of memory, which lets the processor stream its writes
        for column in range(count):
            memcpy(out + column * size, tiles + tops[column] * size * cell, size)
        out, tiles = out + pitch, tiles + size


cdef class Art:
    """Art(cell, tiles, terrain, looks)\n--\n
    A game's looks at one size of cell.

    `tiles` is an array of the backdrop's cell and then that of each kind in `terrain`, of which the
    last shows. `looks` has (kind, stamps) from the bottom up, with a list of `Stamp`s for each
    facing.
    """

    cdef list arrays  # which own the pixels
    cdef int cell, look_count
    cdef const uint8_t* tiles
    cdef uint8_t[256] tile_numbers  # for each kind, or 0
    cdef Look* looks

    def __cinit__(self, int cell, tiles, terrain, looks):
        cdef int index, facing, part
        terrain, looks = tuple(terrain)[:255], tuple(looks)
        self.cell, self.arrays = range(1, 257).index(cell) + 1, [tiles.tobytes()]
        self.tiles = <uint8_t*>sized(self.arrays[0], (1 + len(terrain)) * 3 * cell * cell, False)
        for index, kind in enumerate(terrain):
            self.tile_numbers[range(256).index(kind)] = index + 1
        self.looks = <Look*>calloc(len(looks) + 1, sizeof(Look))
        if self.looks == NULL:
            raise MemoryError
        known = {}
        for index, (kind, stamps) in enumerate(looks):
            self.looks[index].kind = range(256).index(kind)
            for facing in range(5):
                for part, stamp in enumerate(stamps[facing][:2]):
                    self.read(stamp, known, &self.looks[index].stamps[facing][part])
        self.look_count = len(looks)

    def __dealloc__(self):
        free(self.looks)

    cdef int read(self, given, dict known, Stamp* stamp) except -1:
        """Many facings and kinds share their pixels, which are kept once."""
        pixels, mask = given.pixels, given.mask
        if id(pixels) not in known:
            known[id(pixels)] = (pixels * mask).tobytes(), (~mask * uint8(255)).tobytes(), pixels
            self.arrays.append(known[id(pixels)][:2])
        stamp.height, stamp.width = pixels.shape[:2]
        cdef Py_ssize_t size = 3 * <Py_ssize_t>stamp.width * stamp.height
        stamp.pixels = <uint8_t*>sized(known[id(pixels)][0], size, False)
        stamp.clear = <uint8_t*>sized(known[id(pixels)][1], size, False)
        stamp.left, stamp.top = given.left, given.top
        stamp.full_height, stamp.full_width = given.size or pixels.shape[:2]
        return 0

    cdef void clear(self, uint8_t* out, Py_ssize_t size) noexcept nogil:
        """Fill so many bytes with the backdrop."""
        cdef Py_ssize_t done = min(size, 3 * self.cell * self.cell)
        memcpy(out, self.tiles, done)
        while done < size:
            memcpy(out + done, out, min(done, size - done))
            done *= 2

    cdef inline bint is_laid(self, const Tables* tables, const Sprite* sprite) noexcept nogil:
        """Whether it is terrain on the grid, and so a part of the ground."""
        return (
            self.tile_numbers[sprite.kind]
            and sprite.x % tables.block == 0 and sprite.y % tables.block == 0
        )

    cdef int draw_ground(
        self, const World* world, const Window* shown, const Canvas* canvas
    ) except -1 nogil:
        cdef const Tables* tables = world.tables
        cdef const Tile* tile
        cdef const Sprite* sprite
        cdef int kind, index, row, number, cell = self.cell, width = tables.width
        cdef uint8_t* tops = <uint8_t*>calloc(tables.height, width)
        cdef uint8_t* out
        if tops == NULL:
            with gil:
                raise MemoryError
        for kind in range(tables.kind_count):
            number = self.tile_numbers[kind]
            if number == 0:
                continue
            for index in range(tables.tile_starts[kind], tables.tile_starts[kind + 1]):
                tile = &tables.tiles[index]
                if world.fates[tile.fate] != GONE:
                    tops[in_cells(tables, tile.y) * width + in_cells(tables, tile.x)] = number
            for index in range(world.herds[kind].start, world.herds[kind + 1].start):
                sprite = record(world, index)
                if on_screen(tables, sprite.x, sprite.y) and not sprite.flags & DISABLED:
                    if self.is_laid(tables, sprite):
                        row = in_cells(tables, sprite.y)
                        tops[row * width + in_cells(tables, sprite.x)] = number
        for row in range(shown.rows):
            out, index = canvas.pixels + row * cell * canvas.pitch, (shown.top + row) * width
            if cell == 8:  # with the usual size as a constant, the copies are a few instructions
                lay_row(out, canvas.pitch, self.tiles, tops + index + shown.left, shown.columns, 8)
            else:
                lay_row(
                    out, canvas.pitch, self.tiles, tops + index + shown.left, shown.columns, cell
                )
        free(tops)
        return 0

    cdef void draw_figures(
        self, const World* world, const Window* shown, const Canvas* canvas
    ) noexcept nogil:
        cdef const Tables* tables = world.tables
        cdef const Look* look
        cdef const Tile* tile
        cdef const Sprite* sprite
        cdef const Stamp* stamps
        cdef const double* way
        cdef int depth, kind, index
        for depth in range(self.look_count):
            look = &self.looks[depth]
            kind = look.kind
            if kind >= tables.kind_count:
                continue
            if not self.tile_numbers[kind]:
                way = tables.kinds[kind].orientation
                stamps = look.stamps[1 + direction_of(way[0], way[1])]
                for index in range(tables.tile_starts[kind], tables.tile_starts[kind + 1]):
                    tile = &tables.tiles[index]
                    if world.fates[tile.fate] != GONE:
                        self.draw_sprite(canvas, shown, stamps, tile.x, tile.y, tables.block)
            for index in range(world.herds[kind].start, world.herds[kind + 1].start):
                sprite = record(world, index)
                if not (sprite.flags & DISABLED or self.is_laid(tables, sprite)):
                    stamps = look.stamps[1 + nearest_direction(world, sprite)]
                    self.draw_sprite(canvas, shown, stamps, sprite.x, sprite.y, tables.block)

    cdef inline void draw_sprite(
        self, const Canvas* canvas, const Window* shown, const Stamp* stamps, int64_t x, int64_t y,
        int block,
    ) noexcept nogil:
        cdef int part
        x = floor_divide(x * self.cell, block) - shown.left * self.cell
        y = floor_divide(y * self.cell, block) - shown.top * self.cell
        for part in range(2):
            if stamps[part].pixels != NULL:
                press(canvas, &stamps[part], x, y)


cdef class Camera:
    """Camera(art, rows, columns, strip=None, players=1)\n--\n
    Draws frames of so many cells, with a status strip for each player under them.
    """

    cdef Art art
    cdef Strip strip
    cdef int rows, columns, players
    cdef Py_ssize_t width, height
    cdef readonly tuple shape

    def __cinit__(self, Art art not None, rows, columns, Strip strip=None, players=1):
        self.art, self.strip = art, strip
        self.rows, self.columns = [range(1, 2**20).index(side) + 1 for side in (rows, columns)]
        self.players = 0 if strip is None else range(3).index(players)
        self.height, self.width = self.rows * art.cell, self.columns * art.cell
        if strip is not None:
            if strip.width < self.width:
                raise ValueError("the strip is narrower than the frame")
            self.height, self.width = self.height + self.players * strip.height, strip.width
        self.shape = (self.height, self.width, 3)

    def frame(self, GridState state not None, int top=0, int left=0):
        """A new picture, whose top left is that cell of the level."""
        picture = empty(self.shape, uint8)
        cdef uint8_t* out = <uint8_t*>data_of(picture)
        top, left = max(-2**20, min(top, 2**20)), max(-2**20, min(left, 2**20))
        self.draw(state.idle(), left, top, out)
        return picture

    cdef int draw(self, const World* world, int left, int top, uint8_t* out) except -1 nogil:
        cdef Window window = Window(left, top, self.columns, self.rows)
        cdef Footprint cells = Footprint(0, world.tables.width - 1, 0, world.tables.height - 1)
        cdef Py_ssize_t cell = self.art.cell, pitch = 3 * self.width
        cdef bint shows_level = clip(&window, &cells)
        cdef Window shown = Window(
            left + cells.left, top + cells.top,
            cells.right - cells.left + 1, cells.bottom - cells.top + 1,
        )
        cdef Canvas canvas
        cdef int player
        if not shows_level or shown.columns * cell < self.width or shown.rows < self.rows:
            self.art.clear(out, self.rows * cell * pitch)
        if shows_level:
            canvas.pixels, canvas.pitch = out + (cells.top * pitch + 3 * cells.left) * cell, pitch
            canvas.width, canvas.height = shown.columns * cell, shown.rows * cell
            self.art.draw_ground(world, &shown, &canvas)
            self.art.draw_figures(world, &shown, &canvas)
        out += self.rows * cell * pitch
        for player in range(self.players):
            self.strip.draw(world, player, out + player * self.strip.height * pitch)
        return 0


cdef class Pictures(Writer):
    """Pictures(board, form)\n--\n
    Writes the frames of the form's camera.
    """

    cdef Camera camera

    def __cinit__(self, Board board not None, Form form not None):
        self.camera = <Camera?>form.source
        if self.camera is None or 3 * self.camera.width * self.camera.height != self.scheme.size:
            raise ValueError("this form is not for that camera")

    cdef int write(self, const World* world, int8_t* out) except -1 nogil:
        cdef Window window = self.window_on(world)
        return self.camera.draw(world, window.left, window.top, <uint8_t*>out)
