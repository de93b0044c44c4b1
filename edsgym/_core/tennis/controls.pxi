"""What a player may do: the legal areas of each phase, actions, and taps on the court."""

from libc.math cimport isfinite, isnan

from edsgym._core.tennis.layout cimport (
    AT_NET, BASELINE, PREPARE, RALLY, RECOVER, RETURN, SERVE, SERVER_MOVES, SERVE_STARTS,
    SERVICE_LINE, SIDELINE, TOSS, UNASKED, Match, Runner, Spot, clamp, norm, to_move,
)

import operator

from numpy import ndarray


cdef enum:
    ACTION_SIZE = 5  # destination x and y, target x and y, keep
    KEEP = 0  # the discrete action that changes nothing
    LANES = 5
    MENU_SIZE = 1 + 3 * LANES


cdef struct Area:  # from the first corner to the second; mirrored, on the ad side
    Spot first, second


MENU_LENGTH = MENU_SIZE

cdef double NOTICED_MOVE = 0.5  # a receiver does not react to a server's smaller ones
cdef double NEAR_MISS = 0.5  # a tap this far outside a target area still counts

# The discrete actions, as parts of the continuous ones: five lanes in each of three rows.
cdef float[LANES] TARGET_LANES = [-0.75, -0.4, 0, 0.4, 0.75]
cdef float[LANES] STANDING_LANES = [-0.4, -0.2, 0, 0.2, 0.4]
cdef float[3] TARGET_ROWS = [-0.55, 0.2, 0.55]
cdef float[3] RECOVERY_ROWS = [-0.65, -0.4, 0.6]
cdef float[3] RECEIVING_ROWS = [-0.6, -0.1, 0.4]
cdef float[3] SERVING_STANCES = [-0.85, -0.5, 0.2]
cdef float SERVE_DEPTH = 0.6


cdef Area standing_area(int decision, bint ad_side) noexcept nogil:
    cdef double side = -1 if ad_side else 1
    if decision == SERVE:
        return Area(Spot(0.2 * side, -BASELINE - 0.1), Spot(SIDELINE * side, -BASELINE - 0.1))
    if decision <= SERVE_STARTS:
        return Area(Spot(0, -15.5), Spot(5.5 * side, -9.5))
    return Area(Spot(-6, -16), Spot(6, -1))


cdef Area target_area(int decision, bint ad_side) noexcept nogil:
    if decision == SERVE:
        return Area(Spot(0, 2), Spot(SIDELINE if ad_side else -SIDELINE, SERVICE_LINE))
    return Area(Spot(-SIDELINE, 1), Spot(SIDELINE, BASELINE))


cdef Spot from_action(Area area, const float* pair) noexcept nogil:
    return Spot(
        area.first.x + (area.second.x - area.first.x) * (clamp(pair[0], -1, 1) + 1) / 2,
        area.first.y + (area.second.y - area.first.y) * (clamp(pair[1], -1, 1) + 1) / 2,
    )


cdef inline double scaled(double value, double first, double second) noexcept nogil:
    return 0 if first == second else clamp(2 * (value - first) / (second - first) - 1, -1, 1)


cdef void to_action(Area area, Spot spot, float* pair) noexcept nogil:
    pair[0] = scaled(spot.x, area.first.x, area.second.x)
    pair[1] = scaled(spot.y, area.first.y, area.second.y)


cdef inline Spot nearest_in(Area area, Spot spot) noexcept nogil:
    return Spot(
        clamp(spot.x, min(area.first.x, area.second.x), max(area.first.x, area.second.x)),
        clamp(spot.y, area.first.y, area.second.y),
    )


cdef void menu_action(int decision, int number, float* action) noexcept nogil:
    """The continuous action that a discrete one stands for."""
    if number == KEEP and decision == SERVE:  # there is nothing to keep: serve at the body
        number = MENU_SIZE // 2
    cdef int lane = (number - 1) % LANES, row = (number - 1) // LANES
    action[0] = action[1] = action[2] = action[3] = 0
    action[4] = 1 if number == KEEP else -1
    if number == KEEP:
        return
    if decision == SERVE:
        action[0], action[2], action[3] = SERVING_STANCES[row], TARGET_LANES[lane], SERVE_DEPTH
    elif decision == RETURN or decision == AT_NET:
        action[2], action[3] = TARGET_LANES[lane], TARGET_ROWS[row]
    else:
        action[0] = STANDING_LANES[lane]
        action[1] = RECOVERY_ROWS[row] if decision == RECOVER else RECEIVING_ROWS[row]


cdef int read_action(int decision, object action, float* numbers) except -1:
    """A user's action of either form, as a continuous one from -1 to 1."""
    cdef double[ACTION_SIZE] given
    cdef int index
    try:
        values = action.tolist() if isinstance(action, ndarray) else action
        if type(values) is not list and (
            not hasattr(values, "__len__") or getattr(values, "ndim", 1) == 0
        ):
            number = operator.index(action)
            if not 0 <= number < MENU_SIZE:
                raise ValueError(f"discrete actions are from 0 to {MENU_SIZE - 1}, not {action}")
            menu_action(decision, number, numbers)
            return 0
        if len(values) != ACTION_SIZE:
            raise ValueError(f"an action is one integer or five numbers, not {action!r}")
        for index in range(ACTION_SIZE):
            given[index] = values[index]
    except (TypeError, KeyError, OverflowError):
        raise TypeError(f"an action is one integer or five numbers, not {action!r:.200}") from None
    for index in range(ACTION_SIZE):
        if not isfinite(given[index]):
            raise ValueError(f"an action must be finite, not {action!r}")
        numbers[index] = clamp(given[index], -1, 1)
    return 0


cdef inline void set_destination(Match* match, int player, Spot spot) noexcept nogil:
    cdef Runner* runner = &match.runners[player]
    runner.destination = spot
    if match.stage != RALLY and player == match.server:
        if norm(spot.x - runner.place.x, spot.y - runner.place.y) > NOTICED_MOVE:
            match.server_moved, match.runners[1 - player].asked = True, SERVER_MOVES


cdef inline void set_target(Match* match, int player, Spot spot) noexcept nogil:
    cdef Runner* runner = &match.runners[player]
    runner.target, runner.has_target, runner.aimed_frame = spot, True, match.clock


cdef void decide(Match* match, const float* action) noexcept nogil:
    """Answer the decision that is due. NULL answers it with no tap."""
    cdef int player = to_move(match), decision = match.runners[player].asked
    cdef bint aims = decision == RETURN or decision == AT_NET
    match.runners[player].asked = UNASKED
    match.decisions += 1
    if action == NULL or (action[4] > 0 and decision != SERVE):
        return
    if not aims:
        set_destination(match, player, from_action(standing_area(decision, match.ad_side), action))
    if aims or decision == SERVE:
        set_target(match, player, from_action(target_area(decision, match.ad_side), action + 2))


cdef int tap(Match* match, int player, Spot* spot) noexcept nogil:
    """A tap between decision points, moved into its area. 1 sets a destination, 2 a target."""
    cdef int phase = SERVE if player == match.server else PREPARE
    if match.stage == RALLY:
        phase = RECOVER if player == match.hitter else RETURN
    if match.stage == TOSS or (phase == SERVE and match.runners[player].has_target):
        return 0
    if spot.y < 0 and phase != RETURN:
        spot[0] = nearest_in(standing_area(phase, match.ad_side), spot[0])
        set_destination(match, player, spot[0])
        return 1
    cdef Spot inside = nearest_in(target_area(phase, match.ad_side), spot[0])
    if spot.y < 0 or (phase != SERVE and phase != RETURN):
        return 0
    if phase == SERVE and norm(inside.x - spot.x, inside.y - spot.y) > NEAR_MISS:
        return 0
    spot[0] = inside
    set_target(match, player, inside)
    return 2


cdef tuple corners(Area area):
    return (area.first.x, area.first.y), (area.second.x, area.second.y)


def areas(int decision, bint ad_side):
    """Where to stand and where to aim, each as the corners that the actions -1 and 1 stand for."""
    return corners(standing_area(decision, ad_side)), corners(target_area(decision, ad_side))


def continuous(int decision, action):
    """The five numbers that the engine takes an action for."""
    cdef float[ACTION_SIZE] numbers
    read_action(decision, action, numbers)
    return numbers


def spots_of(int decision, bint ad_side, action):
    """The destination and the target of a continuous action, in metres."""
    cdef float[ACTION_SIZE] numbers
    read_action(decision, action, numbers)
    cdef Spot destination = from_action(standing_area(decision, ad_side), numbers)
    cdef Spot target = from_action(target_area(decision, ad_side), &numbers[2])
    return (destination.x, destination.y), (target.x, target.y)


def pairs_of(int decision, bint ad_side, destination, target):
    """The first four numbers of the action for those spots."""
    cdef float[4] numbers
    to_action(standing_area(decision, ad_side), read_spot(destination), numbers)
    to_action(target_area(decision, ad_side), read_spot(target), &numbers[2])
    return numbers


cdef Spot read_spot(object given) except *:
    cdef Spot spot
    try:
        spot.x, spot.y = given
    except (TypeError, ValueError):
        raise ValueError(f"a spot is a pair, x and y in metres, not {given!r}") from None
    if isnan(spot.x) or isnan(spot.y):
        raise ValueError(f"a spot is a pair of numbers, not {given!r}")
    return spot


def check_action(action):
    """The action, or an error that says what is malformed."""
    cdef float[ACTION_SIZE] numbers
    if action is None:  # a state would take it for no tap
        raise TypeError("an action is one integer or five numbers, not None")
    read_action(SERVE, action, numbers)
    return action
