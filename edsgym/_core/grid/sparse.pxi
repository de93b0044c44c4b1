"""Observations as the indices of what the planes mark, with the amounts as numbers."""

from libc.stdint cimport int8_t, int32_t, uint8_t, uint64_t
from libc.stdlib cimport free, malloc
from libc.string cimport memchr, memcpy, memset

from edsgym._core.grid.layout cimport DISABLED, GONE, NONE, Sprite, Tables, Tile, World
from edsgym._core.grid.sprites cimport Footprint, following, footprint, in_cells, record


cdef enum:
    MOST_WORDS = 1024  # of a bit for each mark of a record; larger planes are drawn and scanned


cdef int refuse_overflow(const char* what, int capacity) except -1 with gil:
    cause = f"there are more {what.decode()} than the {capacity:,} that an observation holds"
    raise ValueError(f"{cause}; make the environment with a larger `capacity`")


cdef struct Run:  # the tiles of one kind, or the cells outside the level, as ascending indices
    int kind, count
    const int32_t* indices
    int first_fate  # 0 if they cannot die


cdef struct Marks:  # a set, with a bit for each word that is in use, so that none need be cleared
    uint64_t words[MOST_WORDS]
    uint64_t used[16]


cdef inline void add_mark(Marks* marks, unsigned spot) noexcept nogil:
    cdef unsigned word = spot >> 6
    cdef uint64_t known = -(marks.used[word >> 6] >> (word & 63) & 1)
    marks.words[word] = marks.words[word] & known | 1ULL << (spot & 63)
    marks.used[word >> 6] |= 1ULL << (word & 63)


cdef inline int add_cells(
    Marks* marks, int start, int width, const Footprint* cells
) noexcept nogil:
    """Returns how many there are."""
    cdef int spot = start + cells.top * width + cells.left
    cdef int across = cells.right - cells.left, down = cells.bottom - cells.top
    add_mark(marks, spot)
    if across | down:
        add_mark(marks, spot + across + down * width)
        if across & down:
            add_mark(marks, spot + 1)
            add_mark(marks, spot + width)
    return (1 + across) << down


cdef class SparsePlanes(Planes):
    """SparsePlanes(board, form)\n--\n
    Writes the amounts as floats, and then 1 + the flat index of each mark, padded with zeros.

    As a rule it merges the records' few marks with lists of the tiles', and draws no plane.
    """

    cdef Run* runs  # NULL where it must draw
    cdef int run_count, listed, words

    def __cinit__(self, Board board not None, Form form not None):
        cdef const Scheme* scheme = self.scheme
        cdef const Tables* tables = &board.tables
        cdef size_t room = tables.tile_starts[tables.kind_count] + scheme.area
        if scheme.radius != NONE or scheme.marked_planes * scheme.area > 64 * MOST_WORDS:
            return
        self.words = (scheme.marked_planes * scheme.area + 63) // 64
        self.runs = <Run*>malloc((tables.kind_count + 1) * sizeof(Run) + room * sizeof(int32_t))
        if self.runs == NULL:
            raise MemoryError
        if not self.list_runs(tables, <int32_t*>(self.runs + tables.kind_count + 1)):
            free(self.runs)
            self.runs = NULL

    def __dealloc__(self):
        free(self.runs)

    cdef bint list_runs(self, const Tables* tables, int32_t* indices) noexcept:
        """False unless they ascend throughout, and all sprites are the size of a cell."""
        cdef const Scheme* scheme = self.scheme
        cdef const Tile* tile
        cdef int kind, index, count, start
        for kind in range(tables.kind_count):
            if scheme.kind_planes[kind] == NONE:
                continue
            if not tables.kinds[kind].width == tables.kinds[kind].height == tables.block:
                return False
            tile = &tables.tiles[tables.tile_starts[kind]]
            count = tables.tile_starts[kind + 1] - tables.tile_starts[kind]
            start = 1 + scheme.kind_planes[kind] * scheme.area
            for index in range(count):
                indices[self.listed + index] = start + in_cells(tables, tile[index].x)
                indices[self.listed + index] += in_cells(tables, tile[index].y) * scheme.columns
            self.add_run(Run(kind, count, indices + self.listed, tile.fate if count else 0))
        count = 0
        for index in range(scheme.area if scheme.marked_planes > scheme.map_planes else 0):
            indices[self.listed + count] = 1 + scheme.map_planes * scheme.area + index
            count += index >= tables.height * scheme.columns or (
                index % scheme.columns >= tables.width
            )
        self.add_run(Run(NONE, count, indices + self.listed, 0))
        for index in range(1, self.listed):
            if indices[index] <= indices[index - 1]:
                return False
        return True

    cdef inline void add_run(self, Run run) noexcept:
        self.runs[self.run_count] = run
        self.run_count, self.listed = self.run_count + (run.count > 0), self.listed + run.count

    cdef int write_nth(
        self, GridState state, char** parts, Py_ssize_t n, Trail* trail
    ) except -1 nogil:
        cdef const Scheme* scheme = self.scheme
        cdef const World* world = &state.world
        cdef int32_t* indices = <int32_t*>parts[1] + n * scheme.capacity
        cdef int count
        cdef Marks marks
        self.write_amounts(world, <float*>parts[0] + n * scheme.amount_count)
        if self.runs != NULL and self.mark_records(world, &marks) + self.listed < scheme.capacity:
            count = self.merge(world, &marks, indices)
        else:
            count = self.scan(world, indices)
        if count > scheme.capacity:
            return refuse_overflow("marks", scheme.capacity)
        memset(indices + count, 0, (scheme.capacity - count) * sizeof(int32_t))
        return 0

    cdef inline int mark_records(self, const World* world, Marks* marks) noexcept nogil:
        """Returns how many marks there are at most."""
        cdef const Scheme* scheme = self.scheme
        cdef Sprite* sprite = record(world, 0)
        cdef Footprint cells
        cdef int index, plane, direction, area = scheme.area, width = scheme.columns
        cdef int avatar = world.head.players[scheme.player].avatar
        cdef int most = 0
        memset(marks.used, 0, sizeof(marks.used))
        for index in range(world.herds[world.tables.kind_count].start):
            plane = scheme.kind_planes[sprite.kind]
            if plane != NONE and not sprite.flags & DISABLED:
                if footprint(world.tables, sprite.x, sprite.y, &cells):
                    most += add_cells(marks, plane * area, width, &cells)
                    if index == avatar and scheme.own_avatar != NONE:
                        most += add_cells(marks, scheme.own_avatar * area, width, &cells)
                    plane = scheme.avatar_facing if index == avatar else scheme.other_facing
                    direction = NONE if plane == NONE else nearest_direction(world, sprite)
                    if direction != NONE:
                        most += add_cells(marks, (plane + direction) * area, width, &cells)
            sprite = following(sprite, world.stride)
        return most

    cdef inline int merge(
        self, const World* world, const Marks* marks, int32_t* indices
    ) noexcept nogil:
        cdef int32_t* out = indices
        cdef const Run* run = self.runs
        cdef const Run* end = self.runs + self.run_count
        cdef uint64_t used, bits
        cdef int group, word, index, taken = 0
        for group in range((self.words + 63) >> 6):
            used = marks.used[group]
            while used:
                word, used = 64 * group + lowest_bit(used), used & (used - 1)
                bits = marks.words[word]
                while bits:
                    index, bits = 1 + 64 * word + lowest_bit(bits), bits & (bits - 1)
                    while run != end and run.indices[taken] <= index:
                        if run.indices[run.count - 1] < index:
                            out = copy_run(world, run, taken, out)
                            taken = run.count
                        else:
                            out[0] = run.indices[taken]
                            out += out[0] != index and stands(world, run, taken)
                            taken += 1
                        if taken == run.count:
                            run, taken = run + 1, 0
                    out[0] = index
                    out += 1
        while run != end:
            out, run, taken = copy_run(world, run, taken, out), run + 1, 0
        return out - indices

    cdef int scan(self, const World* world, int32_t* indices) except -1 nogil:
        cdef int at, count = 0, capacity = self.scheme.capacity
        cdef int8_t* marks = self.new_marks(world)
        cdef uint64_t word
        for at in range(0, self.scheme.marked_planes * self.scheme.area, 8):
            memcpy(&word, marks + at, 8)
            while word:
                if count < capacity:
                    indices[count] = at + (lowest_bit(word) >> 3) + 1
                count, word = count + 1, word & (word - 1)
        free(marks)
        return count


cdef inline bint stands(const World* world, const Run* run, int index) noexcept nogil:
    return not run.first_fate or world.fates[run.first_fate + index] != GONE


cdef inline int32_t* copy_run(
    const World* world, const Run* run, int first, int32_t* out
) noexcept nogil:
    """The tiles that still stand, from one of them on. Returns where the next index goes."""
    cdef const uint8_t* fates = world.fates + run.first_fate
    cdef const uint8_t* gone
    while True:
        gone = <uint8_t*>memchr(fates + first, GONE, run.count - first) if run.first_fate else NULL
        if gone == NULL:
            memcpy(out, run.indices + first, (run.count - first) * sizeof(int32_t))
            return out + run.count - first
        memcpy(out, run.indices + first, (gone - fates - first) * sizeof(int32_t))
        out, first = out + (gone - fates - first), gone - fates + 1
