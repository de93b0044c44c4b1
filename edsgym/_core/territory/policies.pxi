"""Territory's players as a planner's default policies."""

from libc.stdint cimport uint64_t
from libc.stdlib cimport calloc
from libc.string cimport memcpy, memset

from edsgym._core.rng cimport digest_of
from edsgym._core.territory.layout cimport SLOTS, Army, Orders, World, lay_out, world_size


cdef enum:
    SWARM, SCRIPTED, RUSHER, POLICY_COUNT

cdef enum:
    REMEMBERED = 1024


cdef struct Advice:
    uint64_t key
    Orders orders


cdef struct Adviser:  # rollouts often meet a position again, as many orders come to the same
    Situation situation
    Advice[REMEMBERED] given
    World seen  # whose block follows


cdef Adviser* new_adviser(const World* like) except NULL nogil:
    cdef Adviser* adviser = <Adviser*>calloc(1, sizeof(Adviser) + world_size(like.map))
    if adviser == NULL:
        with gil:
            raise MemoryError
    lay_out(&adviser.seen, like.map, <char*>(adviser + 1))
    return adviser


cdef void erase_orders(World* world) noexcept nogil:
    cdef int player, slot
    for player in range(world.head.player_count):
        world.players[player].treaty = world.players[player].levy = 0
        for slot in range(SLOTS):
            world.players[player].armies[slot].order = 0


cdef const Orders* advice_for(
    Adviser* adviser, const World* world, int player, int policy
) except NULL nogil:
    cdef World* seen = &adviser.seen
    memcpy(seen.head, world.head, world_size(world.map))
    erase_orders(seen)
    cdef uint64_t key = digest_of(<char*>seen.head, world_size(world.map), 64 * policy + player)
    cdef Advice* advice = &adviser.given[key % REMEMBERED]
    if advice.key != key:
        memset(advice, 0, sizeof(Advice))
        veil(seen, player)
        if policy == SWARM:
            draw_maps(&adviser.situation, seen, player, EVERY_PART)
            swarm_orders(&adviser.situation, &advice.orders)
        elif policy == SCRIPTED:
            scripted_orders(seen, player, &advice.orders)
        else:
            rusher_orders(seen, player, &advice.orders)
        advice.key = key
    return &advice.orders


cdef int compare_orders(
    const World* world, const World* real, int player, float* agreements
) noexcept nogil:
    """An army's last order shows in what it did, for as long as it lives and is in sight."""
    cdef const Army* own
    cdef const Army* seen
    cdef int slot, count = 0
    for slot in range(SLOTS if world.head.turn == real.head.turn else 0):
        own, seen = &world.players[player].armies[slot], &real.players[player].armies[slot]
        if seen.last_order:
            agreements[count] = own.last_order == seen.last_order if own.strength else 0.1
            count += 1
    return count
