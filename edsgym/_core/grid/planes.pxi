"""Observations as planes of zeros and ones."""

from libc.stdint cimport int32_t, int64_t, int8_t
from libc.stdlib cimport calloc
from libc.string cimport memcpy, memset

from edsgym._core.buffer cimport require
from edsgym._core.grid.layout cimport DISABLED, NONE, Kind, Sprite, Tables, World
from edsgym._core.grid.shapes cimport Box, box_of
from edsgym._core.grid.sprites cimport Footprint, following, footprint, record


cdef struct Patch:  # up to two by two cells: the first, and how far the others are from it
    int32_t at, across, down


cdef inline bint clip(const Window* window, Footprint* cells) noexcept nogil:
    """Count the cells from the window's corner, and keep those in it. False if there are none."""
    cells.left, cells.top = max(cells.left - window.left, 0), max(cells.top - window.top, 0)
    cells.right = min(cells.right - window.left, window.columns - 1)
    cells.bottom = min(cells.bottom - window.top, window.rows - 1)
    return (cells.left <= cells.right) & (cells.top <= cells.bottom)


cdef inline Patch* mark(int8_t* out, int start, Patch patch, Patch* note) noexcept nogil:
    """Mark a patch of the plane that begins at `start`. Returns where the next note goes."""
    patch.at += start
    out += patch.at
    out[0] = 1
    if patch.across | patch.down:
        out[patch.across] = out[patch.down] = out[patch.down + patch.across] = 1
    if note == NULL:
        return NULL
    note[0] = patch
    return note + 1


cdef void mark_shape(
    const World* world, const Sprite* sprite, const Window* window, int8_t* plane
) noexcept nogil:
    """The cells under a sprite that is not the size of one."""
    cdef const Tables* tables = world.tables
    cdef Box box = box_of(world, sprite)
    cdef int64_t left = max(box.x, 0), top = max(box.y, 0), block = tables.block
    cdef int64_t right = min(box.x + box.width, tables.max_x + block) - 1
    cdef int64_t bottom = min(box.y + box.height, tables.max_y + block) - 1
    cdef Footprint cells = Footprint(left // block, right // block, top // block, bottom // block)
    cdef int row
    if left <= right and top <= bottom and clip(window, &cells):
        for row in range(cells.top, cells.bottom + 1):
            memset(plane + row * window.columns + cells.left, 1, cells.right - cells.left + 1)


cdef inline int gauge_cells(
    const Scheme* scheme, const World* world, const Gauge* gauge
) noexcept nogil:
    """How many of a gauge's cells are marked."""
    cdef double amount = max(0, min(amount_of(world, scheme.player, gauge.source), gauge.full))
    return (<int64_t>amount * scheme.area + gauge.full - 1) // gauge.full


cdef class Planes(MapWriter):
    """Planes(board, form)\n--\n
    Writes a plane for each kind and each facing, and then the gauges.
    """

    cdef int write(self, const World* world, int8_t* out) except -1 nogil:
        cdef const Scheme* scheme = self.scheme
        cdef const Gauge* gauge
        cdef int index, drawn = scheme.marked_planes * scheme.area if scheme.radius == NONE else 0
        memset(out + drawn, 0, scheme.size - drawn)
        self.draw_marks(world, out)
        for index in range(scheme.gauge_count):
            gauge = &scheme.gauges[index]
            memset(out + gauge.plane * scheme.area, 1, gauge_cells(scheme, world, gauge))
        return 0

    cdef int write_nth(
        self, GridState state, char** parts, Py_ssize_t n, Trail* trail
    ) except -1 nogil:
        cdef int8_t* out = <int8_t*>parts[0] + n * self.scheme.size
        if trail == NULL or self.scheme.radius != NONE:
            return self.write(&state.world, out)
        return self.update(&state.world, out, trail)

    cdef inline int update(self, const World* world, int8_t* out, Trail* trail) except -1 nogil:
        """Change only what differs from an earlier state of the episode, on the whole map.

        The trail notes how full each gauge is, and then the patches that the records mark.
        """
        cdef const Scheme* scheme = self.scheme
        cdef const int8_t* background = self.background
        cdef Window window = self.whole
        cdef Patch patch
        cdef int index, now, before, gauges = scheme.gauge_count
        cdef size_t most = 2 * world.herds[world.tables.kind_count].start + 1
        require(&trail.notes, gauges * sizeof(int32_t) + most * sizeof(Patch))
        cdef int32_t* fills = <int32_t*>trail.notes.data
        cdef Patch* patches = <Patch*>(fills + gauges)
        if not trail.holds:
            memcpy(out, background, scheme.map_planes * scheme.area)
            index = scheme.map_planes * scheme.area
            memset(out + index, 0, scheme.size - index)
            memset(fills, 0, gauges * sizeof(int32_t))
            trail.count = 0
        for index in range(trail.count):
            patch = patches[index]
            out[patch.at] = background[patch.at]
            if patch.across | patch.down:
                out[patch.at + patch.across] = background[patch.at + patch.across]
                patch.at += patch.down
                out[patch.at] = background[patch.at]
                out[patch.at + patch.across] = background[patch.at + patch.across]
        self.draw_fates(world, &window, out)
        trail.count = self.draw_records(world, &window, False, out, patches)
        trail.holds = self.erases and trail.count != NONE
        for index in range(gauges):
            before, now = fills[index], gauge_cells(scheme, world, &scheme.gauges[index])
            if now != before:
                fills[index] = now
                memset(
                    out + scheme.gauges[index].plane * scheme.area + min(now, before),
                    now > before, max(now, before) - min(now, before),
                )
        return 0

    cdef inline void draw_marks(self, const World* world, int8_t* out) noexcept nogil:
        """With a radius, `out` must hold zeros."""
        cdef Window window = self.window_on(world)
        cdef int index
        if self.scheme.radius == NONE:
            memcpy(out, self.background, self.scheme.marked_planes * self.scheme.area)
            self.draw_fates(world, &window, out)
            self.draw_records(world, &window, False, out, NULL)
        else:
            for index in range(self.drawn_count):
                self.copy_plane(&window, self.drawn_planes[index], out)
            self.draw_fates(world, &window, out)
            self.draw_records(world, &window, True, out, NULL)

    cdef int8_t* new_marks(self, const World* world) except NULL nogil:
        """The marked planes, and eight zeros after them. The caller frees them."""
        cdef const Scheme* scheme = self.scheme
        cdef int8_t* marks = <int8_t*>calloc(<size_t>scheme.marked_planes * scheme.area + 8, 1)
        if marks == NULL:
            with gil:
                raise MemoryError
        self.draw_marks(world, marks)
        return marks

    cdef inline int draw_records(
        self, const World* world, const Window* window, bint clips, int8_t* out, Patch* notes
    ) noexcept nogil:
        """Returns how many patches it has noted, or NONE if it has marked more than those."""
        cdef const Scheme* scheme = self.scheme
        # These copies stay in registers, whatever is written.
        cdef Tables tables = world.tables[0]
        cdef Window shown = window[0]
        cdef int area = scheme.area, stride = world.stride, other_facing = scheme.other_facing
        cdef bint has_shapes = self.has_shapes, all_noted = True
        cdef int plane, direction, avatar = world.head.players[scheme.player].avatar
        cdef const Kind* kind
        cdef Footprint cells
        cdef Patch patch
        cdef Patch* note = notes
        cdef Sprite* sprite = record(world, 0)
        cdef const Sprite* own = NULL if avatar == NONE else record(world, avatar)
        cdef const Sprite* end = record(world, world.herds[tables.kind_count].start)
        while sprite != end:
            plane = scheme.kind_planes[sprite.kind]
            if plane != NONE and not sprite.flags & DISABLED:
                kind = &tables.kinds[sprite.kind]
                if has_shapes and (kind.width != tables.block or kind.height != tables.block):
                    mark_shape(world, sprite, window, out + plane * area)
                    plane, all_noted = NONE, False
                if footprint(&tables, sprite.x, sprite.y, &cells) and (
                    not clips or clip(&shown, &cells)
                ):
                    patch.at = cells.top * shown.columns + cells.left
                    patch.across = cells.right - cells.left
                    patch.down = (cells.bottom - cells.top) * shown.columns
                    if plane != NONE:
                        note = mark(out, plane * area, patch, note)
                    plane = other_facing
                    if sprite == own:
                        plane = scheme.avatar_facing
                        if scheme.own_avatar != NONE:
                            note = mark(out, scheme.own_avatar * area, patch, note)
                    direction = NONE if plane == NONE else nearest_direction(world, sprite)
                    if direction != NONE:
                        note = mark(out, (plane + direction) * area, patch, note)
            sprite = following(sprite, stride)
        return note - notes if all_noted else NONE
