"""The court, and a match as flat memory.

Each player has a frame of its own: the origin lies below the middle of the net, x runs to its right
and y towards its opponent. Negating x and y turns one player's frame into the other's.
"""

from libc.math cimport M_PI, cos, fabs, log, sqrt
from libc.stdint cimport int32_t, int64_t, uint64_t

from edsgym._core.rng cimport random_unit


cdef extern from *:
    """
    #define BASELINE 11.885
    #define SIDELINE 4.115
    #define SERVICE_LINE 6.40
    #define NET_POST 5.029
    #define BACK_FENCE 18.285
    #define SIDE_FENCE 7.775
    #define BALL_RADIUS 0.0335
    #define FRAME (1.0 / 60)
    """
    const double BASELINE, SIDELINE, SERVICE_LINE, NET_POST, BACK_FENCE, SIDE_FENCE
    const double BALL_RADIUS, FRAME


cdef enum Decision:
    SERVE
    PREPARE  # to receive a serve
    SERVER_MOVES
    SERVE_STARTS
    RETURN  # the opponent has just hit
    AT_NET  # its shot is crossing the net
    RECOVER
    DECISION_COUNT
    UNASKED = -1


cdef enum Stage:
    WALK
    TOSS
    RALLY


cdef enum Fate:
    GOOD
    NETTED
    OUT


cdef enum Ending:
    ACE
    DOUBLE_FAULT
    WINNER
    INTO_NET
    HIT_OUT
    ENDING_COUNT


cdef enum Length:
    POINT
    GAME
    SET
    MATCH  # the best of three sets


cdef enum:
    NOBODY = -1


cdef struct Spot:
    double x, y


cdef struct Ball:  # with no sidespin, a ball keeps to one vertical plane
    double along, z  # from where it was hit, and above the ground
    double u, w  # its speed along and upwards
    double spin  # the speed of its surface; positive for topspin
    double air  # density * area / (2 * mass)


cdef struct Surface:
    double restitution, friction


cdef struct Shot:  # in its hitter's frame; all but `ball` is settled when it is hit
    Ball ball
    Spot origin, heading, target, landing
    double speed
    int32_t fate, volley
    int32_t net_frame, bounce_frame, dead_frame
    int32_t padding  # named, as states are compared byte by byte


cdef struct Chase:  # how the other player means to meet the shot, in that player's frame
    Spot contact, stance
    double height, stretch
    int32_t frame, padding


cdef struct Runner:  # in its own frame
    Spot place, velocity, destination, target
    double skill
    uint64_t style_rng  # the random numbers of a scripted style, apart from those of the physics
    int32_t has_target, aimed_frame, left_handed, asked


cdef struct Score:
    int32_t[2] points, games, sets, points_won
    int32_t game_server  # who served the first point of this game or tie-break
    int32_t length, winner, padding


cdef struct Match:
    Runner[2] runners
    Shot shot
    Chase chase
    Score score
    Surface surface
    uint64_t rng
    int64_t frames, flight_frames
    int32_t stage, clock  # the frames since the stage began, or since the last hit
    int32_t server, ad_side, second_serve, server_moved
    int32_t hitter, shots, decisions, cut_short
    int32_t last_winner, last_ending, last_shots
    int32_t viewer  # the player whom a planner's copy is for, or NOBODY


cdef inline bint is_over(const Match* match) noexcept nogil:
    return match.score.winner != NOBODY or match.cut_short


cdef inline int to_move(const Match* match) noexcept nogil:
    """Of two decisions in one frame the hitter's comes first; before a serve, the receiver's."""
    cdef int first = match.hitter if match.stage == RALLY else 1 - match.server
    if match.runners[first].asked != UNASKED:
        return first
    return 1 - first if match.runners[1 - first].asked != UNASKED else NOBODY


cdef inline double net_height(double x) noexcept nogil:
    return 0.914 + (1.07 - 0.914) * fabs(x) / NET_POST if fabs(x) <= NET_POST else 0


cdef inline Spot shot_position(const Shot* shot, double along) noexcept nogil:
    return Spot(shot.origin.x + along * shot.heading.x, shot.origin.y + along * shot.heading.y)


cdef inline Spot turned(Spot spot) noexcept nogil:
    """The same spot in the other player's frame."""
    return Spot(-spot.x, -spot.y)


cdef inline double norm(double x, double y) noexcept nogil:
    return sqrt(x * x + y * y)


cdef inline double clamp(double value, double low, double high) noexcept nogil:
    return min(value, high) if value > low else low


cdef inline double gaussian(uint64_t* rng) noexcept nogil:
    cdef double radius = sqrt(-2 * log(1 - random_unit(rng)))
    return radius * cos(2 * M_PI * random_unit(rng))
