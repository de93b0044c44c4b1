"""One tick, in GVGAI's order: the avatars, other sprites, timers, rules, deaths, endings."""

from edsgym._core.grid.layout cimport (
    DISABLED, DOOMED, LONGEST_IDLE, NEVER, NIL, NONE, SCORED, STANDING, USE, Apply, Effect, Herd,
    Kind, Rule, Sprite, Tables, Turn, World,
)
from edsgym._core.grid.sprites cimport among, begin_turn, kind_of, record, settle, stand_in


cdef void tick(World* world, int action, int second_action) noexcept nogil:
    cdef const Tables* tables = world.tables
    world.head.tick += 1
    world.work = world.shield_count = 0
    world.head.touch_counts[0] = world.head.touch_counts[1] = 0
    # A timer's effect would see sprites before their barriers send them back.
    world.stopping = -<uint64_t>(
        (world.head.next_alarm > world.head.tick) & (tables.listener == NULL)
    )
    move_avatar(world, 0, action)
    if tables.player_count > 1:
        move_avatar(world, 1, second_action)
    move_others(world)
    if world.head.next_alarm <= world.head.tick:
        ring_timers(world)
    run_pending_rules(world)
    if world.doomed_count or world.falling_count:
        sweep(world)
    if world.head.recount or world.head.tick >= tables.last_tick:
        check_endings(world)
    if world.head.tick & 2047 == 2047:
        cap_idling(world)


cdef void cap_idling(World* world) noexcept nogil:
    """Keeps the counts within 16 bits. Doing it seldom spares each sprite's turn the test."""
    cdef int index
    for index in range(world.herds[world.tables.kind_count].start):
        record(world, index).idle = min(record(world, index).idle, <int>LONGEST_IDLE)


cdef inline void move_avatar(World* world, int player, int action) noexcept nogil:
    if world.head.players[player].avatar == NONE:
        return
    cdef Sprite* avatar = record(world, world.head.players[player].avatar)
    cdef const Kind* kind = kind_of(world, avatar)
    if avatar.flags & DISABLED:
        return
    action = action if (kind.actions >> action) & 1 else NIL
    begin_turn(avatar)
    if kind.strides and action != USE:
        walk_plainly(world, kind, avatar, player, action)
    else:
        world.action = action
        (<Turn>kind.turn)(world, kind, avatar, 1)
        admit(world)


cdef inline void move_others(World* world) noexcept nogil:
    cdef const Tables* tables = world.tables
    cdef const Kind* kind
    cdef Herd* herd
    cdef int number
    for number in tables.turn_order[:tables.turn_count]:
        herd = &world.herds[number]
        if herd[1].start == herd.start:
            continue
        kind = &tables.kinds[number]
        if kind.inert:
            if herd.restless == 0:
                continue
            herd.restless -= 1
        (<Turn>kind.turn)(world, kind, record(world, herd.start), herd[1].start - herd.start)
        admit(world)


cdef void ring_timers(World* world) noexcept nogil:
    cdef const Rule* rule
    cdef Sprite* timer = next_timer(world)
    cdef int index
    while timer != NULL and timer.x <= world.head.tick and afford(world, 1):
        index = timer.counter
        rule = &world.tables.rules[index]
        remove(world, timer)
        if rule.spriteless and afford_effect(world, &rule.effect):
            (<Apply>rule.effect.apply)(world, &rule.effect, NULL, NULL)
            settle(world, &rule.effect, SCORED)
        elif not rule.spriteless:
            apply_to_each(world, rule)
        if rule.every:
            start_timer(world, index, world.head.tick + rule.every)
        admit(world)
        timer = next_timer(world)
    world.head.next_alarm = NEVER if timer == NULL else timer.x


cdef inline Sprite* next_timer(World* world) noexcept nogil:
    """The one due first (its x); of several, the newest."""
    cdef Herd* timers = &world.herds[world.tables.kind_count]
    cdef Sprite* first = NULL
    cdef Sprite* timer
    cdef int index
    world.work += timers[1].start - timers.start
    for index in range(timers.start, timers[1].start):
        timer = record(world, index)
        if not timer.flags & DOOMED and (first == NULL or timer.x <= first.x):
            first = timer
    return first


cdef inline void apply_to_each(World* world, const Rule* rule) noexcept nogil:
    """A timed rule scores for every sprite, whatever its effect's own condition says."""
    cdef const Tables* tables = world.tables
    cdef const Effect* effect = &rule.effect
    cdef Apply apply = <Apply>effect.apply
    cdef Sprite spare
    cdef int kind, index
    for kind in range(tables.kind_count):
        if not among(rule.first.members, kind):
            continue
        for index in range(tables.tile_starts[kind], tables.tile_starts[kind + 1]):
            if world.fates[tables.tiles[index].fate] == STANDING and afford_effect(world, effect):
                apply(world, effect, stand_in(world, index, &spare), NULL)
                settle(world, effect, SCORED)
        for index in range(world.herds[kind].start, world.herds[kind + 1].start):
            if record(world, index).flags & (DOOMED | DISABLED):
                continue
            if afford_effect(world, effect):
                apply(world, effect, record(world, index), NULL)
                settle(world, effect, SCORED)
        admit(world)
