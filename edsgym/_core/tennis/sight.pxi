"""What a player sees, in its own frame. The opponent's target and destination are not in it."""

from libc.math cimport fabs
from libc.string cimport memset

from edsgym._core.tennis.layout cimport (
    AT_NET, NOBODY, RALLY, UNASKED, Match, Runner, Shot, Spot, clamp, shot_position,
)
from edsgym._core.tennis.scoring cimport in_tiebreak


cdef enum Field:  # after the seven decisions, one-hot; in the order of FIELDS
    X = 7
    Y
    VX
    VY
    OPPONENT_X
    OPPONENT_Y
    OPPONENT_VX
    OPPONENT_VY
    BALL_X
    BALL_Y
    BALL_Z
    BALL_VX
    BALL_VY
    BALL_VZ
    LANDING_X
    LANDING_Y
    CONTACT_X
    CONTACT_Y
    CONTACT_Z
    HAS_TARGET
    TARGET_X
    TARGET_Y
    OPPONENT_DIRECTION
    SERVER_GOAL_X
    SERVER_GOAL_Y
    SERVING
    SECOND_SERVE
    AD_SIDE
    LEFT_HANDED
    OPPONENT_LEFT_HANDED
    POINTS
    OPPONENT_POINTS
    GAMES
    OPPONENT_GAMES
    SETS
    OPPONENT_SETS
    TIEBREAK
    SHOTS
    LAST_POINT
    OBSERVATION_SIZE


# Each name, with the value that an observation shows as 1.
FIELDS = {
    "x": 8, "y": 20, "vx": 6, "vy": 6,
    "opponent_x": 8, "opponent_y": 20, "opponent_vx": 6, "opponent_vy": 6,
    "ball_x": 8, "ball_y": 20, "ball_z": 8, "ball_vx": 32, "ball_vy": 64, "ball_vz": 16,
    "landing_x": 8, "landing_y": 20, "contact_x": 8, "contact_y": 20, "contact_z": 4,
    "has_target": 1, "target_x": 8, "target_y": 20, "opponent_direction": 1,
    "server_goal_x": 8, "server_goal_y": 20, "serving": 1, "second_serve": 1, "ad_side": 1,
    "left_handed": 1, "opponent_left_handed": 1, "points": 8, "opponent_points": 8,
    "games": 8, "opponent_games": 8, "sets": 2, "opponent_sets": 2, "tiebreak": 1,
    "shots": 32, "last_point": 1,
}

cdef double STANDING_STILL = 0.5  # sideways, in metres a second
cdef double[OBSERVATION_SIZE] SCALES = [1] * X + list(FIELDS.values())


cdef double read(const float* observation, int field) noexcept nogil:
    return observation[field] * SCALES[field]


cdef inline void show(float* observation, int field, double value) noexcept nogil:
    observation[field] = clamp(value / SCALES[field], -1, 1)


cdef inline void show_spot(float* observation, int field, Spot spot, double sign) noexcept nogil:
    show(observation, field, sign * spot.x)
    show(observation, field + 1, sign * spot.y)


cdef void observe(const Match* match, int player, float* observation) noexcept nogil:
    cdef const Runner* own = &match.runners[player]
    cdef const Runner* other = &match.runners[1 - player]
    cdef const Runner* server = &match.runners[match.server]
    cdef const Shot* shot = &match.shot
    cdef double sign = 1 if player == match.hitter else -1
    memset(observation, 0, OBSERVATION_SIZE * sizeof(float))
    if own.asked != UNASKED:
        observation[own.asked] = 1
    show_spot(observation, X, own.place, 1)
    show_spot(observation, VX, own.velocity, 1)
    show_spot(observation, OPPONENT_X, other.place, -1)
    show_spot(observation, OPPONENT_VX, other.velocity, -1)
    if match.stage == RALLY:
        show_spot(observation, BALL_X, shot_position(shot, shot.ball.along), sign)
        show(observation, BALL_Z, shot.ball.z)
        show_spot(observation, BALL_VX, shot.heading, sign * shot.ball.u)
        show(observation, BALL_VZ, shot.ball.w)
        show_spot(observation, LANDING_X, shot.landing, sign)
        if player != match.hitter:
            show_spot(observation, CONTACT_X, match.chase.contact, 1)
            show(observation, CONTACT_Z, match.chase.height)
    else:
        show_spot(observation, BALL_X, server.place, sign)
        show(observation, BALL_Z, SERVE_HEIGHT)
        if player != match.server:  # the paper's small cheat, which saves decision points
            show_spot(
                observation, SERVER_GOAL_X,
                server.destination if match.server_moved else server.place, -1,
            )
    if own.has_target:
        observation[<int>HAS_TARGET] = 1
        show_spot(observation, TARGET_X, own.target, 1)
    if own.asked == AT_NET and fabs(other.velocity.x) > STANDING_STILL:
        sign = 1 if (shot.landing.x > other.place.x) == (other.velocity.x > 0) else -1
        show(observation, OPPONENT_DIRECTION, sign)
    show_score(match, player, observation)


cdef inline void show_score(const Match* match, int player, float* observation) noexcept nogil:
    cdef bint tiebreak = in_tiebreak(&match.score)
    cdef int side, who
    # Every deuce looks like the first.
    cdef int beyond = max(min(match.score.points[0], match.score.points[1]) - 3 - 3 * tiebreak, 0)
    for side in range(2):
        who = player ^ side
        show(observation, LEFT_HANDED + side, match.runners[who].left_handed)
        show(observation, POINTS + side, match.score.points[who] - beyond)
        show(observation, GAMES + side, match.score.games[who])
        show(observation, SETS + side, match.score.sets[who])
    show(observation, SERVING, player == match.server)
    show(observation, SECOND_SERVE, match.second_serve)
    show(observation, AD_SIDE, match.ad_side)
    show(observation, TIEBREAK, tiebreak)
    show(observation, SHOTS, match.shots)
    if match.last_winner != NOBODY:
        show(observation, LAST_POINT, 1 if match.last_winner == player else -1)
