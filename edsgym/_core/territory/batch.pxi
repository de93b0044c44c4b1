"""One turn of many games, each against compiled opponents."""

from cpython.ref cimport Py_INCREF
from cpython.tuple cimport PyTuple_New, PyTuple_SET_ITEM
from libc.stdint cimport int8_t, int64_t
from libc.string cimport memset

from edsgym._core.arrays cimport Outputs, outputs, sized
from edsgym._core.model cimport UNDECIDED, Actor
from edsgym._core.territory.layout cimport (
    MOST_PLAYERS, PLAYING, SLOTS, Orders, World, points, soldiers,
)

import numpy as np


def step_batch(
    list states not None, list opponents not None, seat, actions, resting_array, figures, *arrays
):
    """`opponents` has, for each game, a `Commander` or an `Actor` for each other seat.

    `figures` gets the player's points, territory and power. The games must be of one shape.
    Returns each one's masks, as a tuple of read-only arrays.
    """
    cdef State state, like = states[0]
    cdef Py_ssize_t index, count = len(states)
    if like is None:
        raise TypeError("the batch has not been reset")
    cdef int player = like.player_number(seat), width = action_width(&like.world)
    cdef Sizes sizes = sizes_of(&like.world)
    array = like.checked(actions, (count, width)).copy()
    cdef const int64_t* entries = <int64_t*>sized(array, 8 * count * width, False)
    cdef const char* resting = <char*>sized(resting_array, count, False)
    cdef int64_t* numbers = <int64_t*>sized(figures, 24 * count, True)
    cdef Outputs out = outputs(arrays, count, (sizes.armies, sizes.planes, sizes.totals))
    cdef list masks = []
    for index in range(count):
        state = states[index]
        if state is None or not is_alike(&state.world, &like.world):
            raise ValueError(f"game {index} is not reset, or has other settings")
        out.rewards[index] = -lead(&state.world, player)
        if not resting[index] and outcome(&state.world, player) == UNDECIDED:
            play_turn(state, player, entries + index * width, opponents[index])
        out.scores[index], out.ticks[index] = lead(&state.world, player), state.world.head.turn
        out.rewards[index] += out.scores[index]
        out.over[index] = outcome(&state.world, player) != UNDECIDED
        numbers[3 * index] = points(&state.world, player)
        numbers[3 * index + 1] = state.world.players[player].territory
        numbers[3 * index + 2] = soldiers(&state.world, player)
        masks.append(shared_masks(&state.world, player))
        state = sight_of(state, player)
        fill_observation(
            &state.world, player, <float*>(out.observations[0] + index * sizes.armies),
            <int8_t*>out.observations[1] + index * sizes.planes,
            <float*>(out.observations[2] + index * sizes.totals),
        )
    return masks


cdef inline State sight_of(State state, int player):
    """For compiled code that only reads it."""
    return state.view(player) if state.world.head.fog else state


cdef enum:
    MASK_SLOTS = 8191

# The masks lately used, by their length and flags. To make each anew would cost most of a step.
cdef list SHARED_MASKS = [None] * MASK_SLOTS
cdef int[MASK_SLOTS] MASK_KEYS


cdef tuple shared_masks(const World* world, int player):
    cdef int entry, count, bits, slot
    cdef tuple masks = PyTuple_New(action_width(world))
    for entry in range(action_width(world)):
        count = choices(world, entry)
        bits = allowed_bits(world, player, entry) | 1 << count
        slot = bits % MASK_SLOTS
        if MASK_KEYS[slot] != bits:
            mask = np.frombuffer(bytes([bits >> choice & 1 for choice in range(count)]), np.int8)
            MASK_KEYS[slot] = bits
            SHARED_MASKS[slot] = mask
        mask = SHARED_MASKS[slot]
        Py_INCREF(mask)  # which the tuple takes
        PyTuple_SET_ITEM(masks, entry, mask)
    return masks


cdef inline bint is_alike(const World* world, const World* other) noexcept:
    return (
        world.map.cell_count == other.map.cell_count
        and world.head.player_count == other.head.player_count
        and world.head.own_levy == other.head.own_levy
    )


cdef int play_turn(State state, int player, const int64_t* action, opponents) except -1:
    cdef Orders[MOST_PLAYERS] orders
    cdef int seat, count = state.world.head.player_count
    memset(orders, 0, sizeof(orders))
    read_action(&state.world, player, action, &orders[player])
    for seat in range(count):
        if seat != player and state.world.players[seat].status == PLAYING:
            opponent = opponents[seat - (seat > player)]
            if isinstance(opponent, Commander):
                (<Commander>opponent).command(sight_of(state, seat), seat, &orders[seat])
            elif isinstance(opponent, Actor):
                ask_actor(opponent, state, seat, &orders[seat])
            else:
                raise TypeError(f"a batch cannot play against {opponent!r}")
    for seat in range(count):
        if state.world.players[seat].status == PLAYING:
            give(&state.world, seat, &orders[seat])
    resolve(&state.world)
    return 0


cdef int ask_actor(Actor actor, State state, int seat, Orders* orders) except -1:
    cdef int64_t[SLOTS + 2] action
    cdef Forward model = Forward(state, seat)
    cdef int entry
    actor.admit(model)
    memset(action, 0, sizeof(action))
    for entry in model.entries:
        action[entry] = actor.choose(model)
        model.advance(action[entry])
    read_action(&state.world, seat, action, orders)
    return 0
