"""Births and deaths: the only code that changes which records a state has."""

from libc.stdint cimport uint8_t
from libc.string cimport memcpy, memmove, memset

from edsgym._core.buffer cimport reserve
from edsgym._core.grid.layout cimport (
    DISABLED, DOOMED, FALLING, GONE, HEIR, MAX_TIMERS, NONE, TILE, Header, Herd, Kind, Tile,
)
from edsgym._core.grid.sprites cimport among, is_doomed, kind_of, record, set_defaults, stir


cdef bint make_room(World* world, size_t size) noexcept nogil:
    if not reserve(&world.state, size):
        world.out_of_memory = True
        return False
    world.head = <Header*>world.state.data
    world.herds = <Herd*>(world.head + 1)
    world.fates = <uint8_t*>world.state.data + world.tables.fates_at
    world.records = world.state.data + world.tables.records_at
    return True


cdef inline Sprite* newborn(const World* world, int index) noexcept nogil:
    return <Sprite*>(world.nursery.data + <size_t>index * world.stride)


cdef inline Sprite* give_birth(World* world, int kind, int x, int y) noexcept nogil:
    if not reserve(&world.nursery, <size_t>(world.newborn_count + 1) * world.stride):
        world.out_of_memory = True
        return NULL
    cdef Sprite* sprite = newborn(world, world.newborn_count)
    set_defaults(world, sprite, kind, x, y)
    if world.tables.resource_count:
        memset(sprite + 1, 0, world.stride - sizeof(Sprite))
    world.newborn_count += 1
    world.herds[kind].count += 1
    return sprite


cdef Sprite* spawn(World* world, int kind, int x, int y, bint forced) noexcept nogil:
    """The new sprite, good until the next birth; or NULL if a limit or a singleton forbids it."""
    cdef const Kind* template = &world.tables.kinds[kind]
    cdef int rival
    if world.head.sprite_count > world.tables.sprite_limit:
        return NULL
    if template.singleton and not forced:
        for rival in range(world.tables.kind_count):
            if world.herds[rival].count and among(template.rivals, rival):
                return NULL
    cdef Sprite* sprite = give_birth(world, kind, x, y)
    if sprite != NULL:
        world.head.sprite_count += 1
        world.head.recount = True
        stir(world, sprite)
    return sprite


cdef void start_timer(World* world, int rule, int due) noexcept nogil:
    cdef int timers = world.tables.kind_count
    if world.herds[timers].count >= MAX_TIMERS:
        return
    cdef Sprite* timer = give_birth(world, timers, due, 0)
    if timer != NULL:
        timer.counter = rule
        world.head.next_alarm = min(world.head.next_alarm, due)


cdef void remove(World* world, Sprite* sprite) noexcept nogil:
    """Take the sprite off the board at the end of this tick, even if it is an avatar."""
    if is_doomed(world, sprite):
        return
    if not sprite.flags & TILE:
        sprite.flags |= DOOMED
        if world.doomed_count == 0 or sprite.kind < world.first_doomed_kind:
            world.first_doomed_kind = sprite.kind
        world.doomed_count += 1
    elif reserve(&world.falling, (world.falling_count + 1) * sizeof(int)):
        world.fates[world.tables.tiles[sprite.counter].fate] = FALLING
        (<int*>world.falling.data)[world.falling_count] = sprite.counter
        world.falling_count += 1
    else:
        world.out_of_memory = True


cdef void kill(World* world, Sprite* sprite) noexcept nogil:
    if not kind_of(world, sprite).avatar:
        remove(world, sprite)
    elif not sprite.flags & DISABLED:
        sprite.flags |= DISABLED
        world.herds[sprite.kind].disabled += 1
        world.head.recount = True


cdef void admit_newborns(World* world) noexcept nogil:
    cdef int first = 0, last, born = world.newborn_count
    world.newborn_count = 0
    if not make_room(world, state_size(world) + <size_t>born * world.stride):
        return
    while first < born:
        last = first + 1
        while last < born and newborn(world, last).kind == newborn(world, first).kind:
            last += 1
        insert(world, newborn(world, first), last - first)
        first = last


cdef inline void insert(World* world, const Sprite* litter, int count) noexcept nogil:
    """Put sprites of one kind behind the others of that kind."""
    cdef int index, kind
    cdef int at = world.herds[litter.kind + 1].start
    cdef size_t stride = world.stride
    memmove(record(world, at + count), record(world, at), (record_count(world) - at) * stride)
    memcpy(record(world, at), litter, count * stride)
    for kind in range(litter.kind + 1, world.tables.kind_count + 2):
        world.herds[kind].start += count
    if world.head.avatar >= at:
        world.head.avatar += count
    for index in range(at, at + count):
        if record(world, index).flags & HEIR:
            record(world, index).flags &= ~HEIR
            world.head.avatar = index


cdef void sweep(World* world) noexcept nogil:
    """Take away all that was killed in this tick."""
    cdef int index
    cdef const Tile* tile
    for index in range(world.falling_count):
        tile = &world.tables.tiles[(<int*>world.falling.data)[index]]
        world.fates[tile.fate] = GONE
        world.herds[tile.kind].count -= 1
    world.head.sprite_count -= world.falling_count
    if world.doomed_count:
        close_gaps(world)
    world.falling_count = world.doomed_count = 0
    world.head.recount = True


cdef inline void close_gaps(World* world) noexcept nogil:
    cdef int timers = world.tables.kind_count
    cdef int total = record_count(world), avatar = world.head.avatar
    cdef int index = world.herds[world.first_doomed_kind].start
    cdef int kind = world.first_doomed_kind, gaps = 0, unmoved = 0
    cdef Sprite* sprite
    while gaps < world.doomed_count and index < total:
        sprite = record(world, index)
        if sprite.flags & DOOMED:
            while kind < sprite.kind:
                kind += 1
                world.herds[kind].start -= gaps
            world.herds[kind].count -= 1
            world.herds[kind].disabled -= sprite.flags & DISABLED != 0
            world.head.sprite_count -= kind != timers
            if index <= avatar:
                world.head.avatar = NONE if index == avatar else world.head.avatar - 1
            if gaps:
                slide(world, unmoved, index, gaps)
            gaps += 1
            unmoved = index + 1
        index += 1
    slide(world, unmoved, total, gaps)
    for kind in range(kind + 1, timers + 2):
        world.herds[kind].start -= gaps


cdef inline void slide(World* world, int first, int last, int by) noexcept nogil:
    memmove(record(world, first - by), record(world, first), <size_t>(last - first) * world.stride)
