"""What of a state decides its future, apart from luck, as bytes that can be compared."""

from libc.string cimport memcpy, memset

from edsgym._core.buffer cimport Buffer, require
from edsgym._core.grid.layout cimport DISABLED, Body, Header, Herd, Kind, Sprite, Tables, World
from edsgym._core.grid.sprites cimport body, kind_of, owner


cdef Py_ssize_t write_canonical(const World* world, Buffer* out) except -1 nogil:
    """The state's bytes, less its random numbers and what only saves work. Returns their count."""
    cdef const Tables* tables = world.tables
    cdef size_t size = state_size(world)
    require(out, size)
    memcpy(out.data, world.state.data, size)
    cdef Header* head = <Header*>out.data
    cdef Herd* herds = <Herd*>(head + 1)
    cdef int index
    head.rng = head.pending = head.recount = 0
    head.births *= tables.tracking
    memset(head.touch_counts, 0, sizeof(head.touch_counts))
    memset(head.touches, 0, sizeof(head.touches))
    for index in range(tables.kind_count + 1):
        herds[index].restless = 0
    for index in range(world.herds[tables.kind_count].start):
        forget_past(world, index, <Sprite*>(out.data + tables.records_at + index * world.stride))
    return size


cdef inline void forget_past(const World* world, int index, Sprite* sprite) noexcept nogil:
    cdef const Kind* kind = kind_of(world, sprite)
    cdef bint takes_turn = kind.turn != 0 and not sprite.flags & DISABLED
    cdef Body* own = body(world, sprite)
    if kind.avatar:
        takes_turn &= world.head.players[owner(sprite)].avatar == index
    if takes_turn:  # which starts by setting these
        sprite.last_x = sprite.last_y = 0
    sprite.idle = min(sprite.idle + takes_turn, kind.cooldown)
    sprite.facing_x += 0.0  # turns -0.0 into 0.0
    sprite.facing_y += 0.0
    if world.tables.body_at:
        own.pulled_at = own.pulled_by = 0
        own.serial *= world.tables.tracking
