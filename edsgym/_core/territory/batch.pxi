"""One turn of many games, each against compiled opponents."""

from libc.stdint cimport int8_t, int64_t
from libc.string cimport memcpy, memset

from edsgym._core.arrays cimport Outputs, outputs, sized
from edsgym._core.model cimport UNDECIDED, Actor
from edsgym._core.territory.layout cimport (
    MOST_PLAYERS, PLAYING, SLOTS, Orders, World, points, soldiers,
)


def step_batch(
    list states not None, list opponents not None, seat, actions, resting_array, masks, figures,
    *arrays,
):
    """`opponents` has, for each game, a `Commander` or an `Actor` for each other seat.

    `figures` gets the player's points, territory and power. The games must be of one shape.
    """
    cdef State state, like = states[0]
    cdef Py_ssize_t index, count = len(states)
    if like is None:
        raise TypeError("the batch has not been reset")
    cdef int player = like.player_number(seat), width = action_width(&like.world)
    cdef int mask_size = sum(like.action_sizes)
    cdef Sizes sizes = sizes_of(&like.world)
    cdef Py_ssize_t size = sizes.armies + sizes.planes + sizes.totals
    array = like.checked(actions, (count, width)).copy()
    cdef const int64_t* entries = <int64_t*>sized(array, 8 * count * width, False)
    cdef const char* resting = <char*>sized(resting_array, count, False)
    cdef int8_t* flags = <int8_t*>sized(masks, count * mask_size, True)
    cdef int64_t* numbers = <int64_t*>sized(figures, 24 * count, True)
    cdef Outputs out = outputs(arrays, count, size)
    for index in range(count):
        state = states[index]
        if state is None or not is_alike(&state.world, &like.world):
            raise ValueError(f"game {index} is not reset, or has other settings")
        out.rewards[index] = -lead(&state.world, player)
        if not resting[index] and outcome(&state.world, player) == UNDECIDED:
            play_turn(state, player, entries + index * width, tuple(opponents[index]))
        out.scores[index], out.ticks[index] = lead(&state.world, player), state.world.head.turn
        out.rewards[index] += out.scores[index]
        out.over[index] = outcome(&state.world, player) != UNDECIDED
        numbers[3 * index] = points(&state.world, player)
        numbers[3 * index + 1] = state.world.players[player].territory
        numbers[3 * index + 2] = soldiers(&state.world, player)
        write_mask(&state.world, player, flags + index * mask_size)
        write_record(state.view(player), player, sizes, out.observations + index * size)


cdef inline bint is_alike(const World* world, const World* other) noexcept:
    return (
        world.map.cell_count == other.map.cell_count
        and world.head.player_count == other.head.player_count
        and world.head.own_levy == other.head.own_levy
    )


cdef int play_turn(State state, int player, const int64_t* action, tuple opponents) except -1:
    cdef Orders[MOST_PLAYERS] orders
    cdef int seat, count = state.world.head.player_count
    memset(orders, 0, sizeof(orders))
    read_action(&state.world, player, action, &orders[player])
    for seat in range(count):
        if seat != player and state.world.players[seat].status == PLAYING:
            opponent = opponents[seat - (seat > player)]
            if isinstance(opponent, Commander):
                (<Commander>opponent).command(state.view(seat), seat, &orders[seat])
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


cdef void write_record(State seen, int player, Sizes sizes, char* out) noexcept:
    """The parts of an observation, end to end. Floats there may not be aligned."""
    cdef float[ARMY_NUMBERS] armies
    cdef float[OF_ONESELF + OF_A_PLAYER * MOST_PLAYERS] totals
    fill_observation(&seen.world, player, armies, <int8_t*>out + sizes.armies, totals)
    memcpy(out, armies, sizes.armies)
    memcpy(out + sizes.armies + sizes.planes, totals, sizes.totals)
