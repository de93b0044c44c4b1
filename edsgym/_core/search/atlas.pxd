from libc.stdint cimport int32_t, uint8_t

from edsgym._core.buffer cimport Buffer
from edsgym._core.model cimport Condition, Model, Place, Sighting
from edsgym._core.search.beliefs cimport Belief, Met
from edsgym._core.search.heap cimport Heap


cdef enum:
    TOUCH, HIT, MANNERS  # meeting a sprite with the avatar, or with what it fires

cdef enum:
    HEADINGS = 4
    ARRIVED = 4  # in place of a heading
    UNREACHABLE = 1 << 28
    MOST_COUNTED = 20  # of a resource; more makes no difference


cdef struct Signpost:  # a route has one for each cell
    int32_t cost
    int32_t heading
    int32_t goal  # a number that was given with the goal that it leads to


cdef struct Cell:
    int32_t toll  # for entering it, or UNREACHABLE
    int32_t landing  # the cell that entering it leads to, if another; else -1
    int32_t first_portal, next_portal  # a list of the cells that lead here; ended by -1
    int trodden  # in simulations, since the last survey
    uint8_t bumps  # since it was last entered
    uint8_t breakable


cdef struct Tally:  # of what followed an action
    int headings[HEADINGS]
    int hits


cdef struct Stance:  # the avatar between two steps
    Place place
    int kind, facing, health
    int stock  # its resources, summed
    double score


cdef inline bint has_gained(const Stance* before, const Stance* after) noexcept nogil:
    """A new form, or more of a resource."""
    return after.kind != before.kind or after.stock > before.stock


cdef class Atlas:
    cdef int player, columns, rows, cell_size, cell_count, kind_count, action_count, idle_action
    cdef Cell* cells
    cdef Sighting* sprites  # all but avatars and shots, in the real state, by kind
    cdef int sprite_count
    cdef int* populations  # in the real state
    cdef Belief* blocks
    cdef Belief* kills
    cdef Belief* removes[MANNERS]
    cdef int[HEADINGS] moves  # the action for each heading, or NO_ACTION
    cdef int tool  # the action that fires, or NO_ACTION
    cdef int pace  # in pixels

    # The simulation under way.
    cdef Stance real, before, after
    cdef Met[MANNERS] met
    cdef int[MANNERS] removed  # a bit for each kind in `met`
    cdef bint bumped
    cdef bint typical  # before the step, the avatar was still equipped as the real one is
    cdef int* remaining  # of each kind, when last met

    cdef Tally* tallies  # for each action
    cdef Buffer memory, seen
    cdef Heap queue

    cdef int survey(self, Model real, int player) except -1 nogil
    cdef void read_controls(self) noexcept nogil
    cdef void set_tolls(self) noexcept nogil
    cdef void begin(self) noexcept nogil
    cdef void note(self, Model state, int action) noexcept nogil
    cdef void note_meetings(self, Model state) noexcept nogil
    cdef void note_motion(self, int action) noexcept nogil

    cdef void clear_route(self, Signpost* route) noexcept nogil
    cdef int add_goal(self, Signpost* route, int cell, int cost, int goal) except -1 nogil
    cdef int spread(self, Signpost* route) except -1 nogil
    cdef float cost_from(self, const Signpost* route, int* nearest) noexcept nogil
    cdef int steer(self, const Signpost* route) noexcept nogil

    cdef inline int heading_of(self, int action) noexcept nogil:
        """HEADINGS if it has none."""
        cdef int heading = 0
        while heading < HEADINGS and self.moves[heading] != action:
            heading += 1
        return heading

    cdef inline bint may_fire(self, int action) noexcept nogil:
        """Whether it is neither a known way to move, nor idle."""
        cdef bint idle = action == self.idle_action
        return self.cell_count and not idle and self.heading_of(action) == HEADINGS

    cdef inline int cell_at(self, int x, int y) noexcept nogil:
        """The cell that holds most of a sprite there, or -1."""
        x, y = x + self.cell_size // 2, y + self.cell_size // 2
        if not (0 <= x < self.columns * self.cell_size and 0 <= y < self.rows * self.cell_size):
            return -1
        return y // self.cell_size * self.columns + x // self.cell_size

    cdef inline int beside(self, int cell, int heading) noexcept nogil:
        """Headings are up, left, down and right. -1 is off the map."""
        if heading & 1:
            if cell % self.columns == (0 if heading == 1 else self.columns - 1):
                return -1
            return cell + heading - 2
        cell += (heading - 1) * self.columns
        return cell if 0 <= cell < self.cell_count else -1
