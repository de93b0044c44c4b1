"""Births and deaths: the only code that changes which records a state has."""

cdef extern from *:
    """
    /* The engine's loops rely on inlining, which compilers give up on in so large a module. */
    #undef CYTHON_INLINE
    #ifdef _MSC_VER
    #define CYTHON_INLINE __forceinline
    #else
    #define CYTHON_INLINE inline __attribute__((always_inline))
    #endif
    """

from libc.stdint cimport int32_t, uint8_t, uint64_t
from libc.string cimport memcpy, memmove, memset

from edsgym._core.buffer cimport reserve
from edsgym._core.grid.layout cimport (
    DISABLED, DOOMED, FALLING, GONE, HEIR, MAX_LIST, MAX_PLAYERS, MAX_TIMERS, NONE, TILE, Body,
    Header, Herd, Kind, Roles, Sprite, Tile, World,
)
from edsgym._core.grid.sprites cimport (
    among, body, is_doomed, kind_of, owner, plus, record, set_defaults, stir,
)


include "physics.pxi"

cdef inline Sprite* newborn(const World* world, int index) noexcept nogil:
    return <Sprite*>(world.nursery.data + <size_t>index * world.stride)


cdef inline int record_count(const World* world) noexcept nogil:
    return world.herds[world.tables.kind_count + 1].start


cdef inline size_t state_size(const World* world) noexcept nogil:
    return world.tables.records_at + <size_t>record_count(world) * world.stride


cdef inline void admit(World* world) noexcept nogil:
    """Move newborns into the state. Pointers to records do not survive this."""
    if world.newborn_count:
        admit_newborns(world)


cdef void find_live_rules(World* world) noexcept nogil:
    cdef const Roles* roles = world.tables.roles
    cdef uint64_t firsts = 0, seconds = 0, present
    cdef int kind
    for kind in range(world.tables.kind_count):
        present = -<uint64_t>(world.herds[kind].count != 0)
        firsts |= roles[kind].first & present
        seconds |= roles[kind].second & present
    world.present, world.live, world.cast_changed = Roles(firsts, seconds), firsts & seconds, False


cdef inline int tiles_left(const World* world, int kind) noexcept nogil:
    """While no newborn waits."""
    return world.herds[kind].count - (world.herds[kind + 1].start - world.herds[kind].start)


cdef void find_standing_tiles(World* world) noexcept nogil:
    cdef int kind
    world.standing = Roles(0, 0)
    for kind in range(world.tables.kind_count):
        if tiles_left(world, kind):
            world.standing.first |= world.tables.roles[kind].first
            world.standing.second |= world.tables.roles[kind].second


cdef bint make_room(World* world, size_t size) noexcept nogil:
    if not reserve(&world.state, size):
        world.out_of_memory = True
        return False
    world.head = <Header*>world.state.data
    world.herds = <Herd*>(world.head + 1)
    world.fates = <uint8_t*>world.state.data + world.tables.fates_at
    world.records = world.state.data + world.tables.records_at
    return True


cdef void set_body(World* world, const Kind* kind, Body* fresh) noexcept nogil:
    cdef int index
    world.head.births = plus(world.head.births, 1)
    fresh.speed, fresh.life, fresh.serial = kind.speed, kind.time_to_live, world.head.births
    for index in range(min(kind.spawns_count, <int>MAX_LIST)):
        fresh.spawns[index] = kind.spawns_list[index]


cdef inline Sprite* give_birth(World* world, int kind, int x, int y) noexcept nogil:
    if not reserve(&world.nursery, <size_t>(world.newborn_count + 1) * world.stride):
        world.out_of_memory = True
        return NULL
    cdef Sprite* sprite = newborn(world, world.newborn_count)
    set_defaults(world, sprite, kind, x, y)
    if world.stride != sizeof(Sprite):
        memset(sprite + 1, 0, world.stride - sizeof(Sprite))
        if world.tables.body_at:
            set_body(world, &world.tables.kinds[kind], body(world, sprite))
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
        world.head.recount |= template.counted
        world.present.first |= world.tables.roles[kind].first
        world.present.second |= world.tables.roles[kind].second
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
    world.live = world.present.first & world.present.second


cdef inline void insert(World* world, const Sprite* litter, int count) noexcept nogil:
    """Put sprites of one kind behind the others of that kind."""
    cdef int index, kind
    cdef int at = world.herds[litter.kind + 1].start
    cdef size_t stride = world.stride
    memmove(record(world, at + count), record(world, at), (record_count(world) - at) * stride)
    memcpy(record(world, at), litter, count * stride)
    for kind in range(litter.kind + 1, world.tables.kind_count + 2):
        world.herds[kind].start += count
    for index in range(MAX_PLAYERS):
        if world.head.players[index].avatar >= at:
            world.head.players[index].avatar += count
    for index in range(at, at + count):
        if record(world, index).flags & HEIR:
            record(world, index).flags &= ~HEIR
            world.head.players[owner(record(world, index))].avatar = index


cdef void sweep(World* world) noexcept nogil:
    """Take away all that was killed in this tick."""
    cdef int index
    cdef const Tile* tile
    for index in range(world.falling_count):
        tile = &world.tables.tiles[(<int*>world.falling.data)[index]]
        world.fates[tile.fate] = GONE
        world.herds[tile.kind].count -= 1
        world.cast_changed |= world.herds[tile.kind].count == 0
        world.head.recount |= world.tables.kinds[tile.kind].counted
        if tiles_left(world, tile.kind) == 0:
            find_standing_tiles(world)
    world.head.sprite_count -= world.falling_count
    if world.doomed_count:
        if world.tables.tracking:
            mourn(world)
        close_gaps(world)
    world.falling_count = world.doomed_count = 0
    if world.cast_changed:
        find_live_rules(world)


cdef void mourn(World* world) noexcept nogil:
    """Whoever is after a sprite that now dies goes on to the place where it died."""
    cdef int index, other, count = world.herds[world.tables.kind_count].start
    cdef Sprite* sprite
    cdef Body* hunter
    for index in range(count):
        hunter = body(world, record(world, index))
        for other in range(count if hunter.quarry > 0 else 0):
            sprite = record(world, other)
            if sprite.flags & DOOMED and body(world, sprite).serial == hunter.quarry:
                hunter.quarry, hunter.quarry_x, hunter.quarry_y = NONE, sprite.x, sprite.y


cdef inline void close_gaps(World* world) noexcept nogil:
    cdef int timers = world.tables.kind_count
    cdef int total = record_count(world), player
    cdef int index = world.herds[world.first_doomed_kind].start
    cdef int kind = world.first_doomed_kind, gaps = 0, unmoved = 0
    cdef Sprite* sprite
    cdef int32_t* avatar
    while gaps < world.doomed_count and index < total:
        sprite = record(world, index)
        if sprite.flags & DOOMED:
            while kind < sprite.kind:
                kind += 1
                world.herds[kind].start -= gaps
            world.herds[kind].count -= 1
            world.cast_changed |= world.herds[kind].count == 0
            world.head.recount |= world.tables.kinds[kind].counted
            world.herds[kind].disabled -= sprite.flags & DISABLED != 0
            world.head.sprite_count -= kind != timers
            for player in range(MAX_PLAYERS):
                avatar = &world.head.players[player].avatar
                if avatar[0] >= index - gaps:
                    avatar[0] = NONE if avatar[0] == index - gaps else avatar[0] - 1
            if gaps:
                slide_records(world, unmoved, index, gaps)
            gaps += 1
            unmoved = index + 1
        index += 1
    slide_records(world, unmoved, total, gaps)
    for kind in range(kind + 1, timers + 2):
        world.herds[kind].start -= gaps


cdef inline void slide_records(World* world, int first, int last, int by) noexcept nogil:
    memmove(record(world, first - by), record(world, first), <size_t>(last - first) * world.stride)
