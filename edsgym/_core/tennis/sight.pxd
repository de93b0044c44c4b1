from edsgym._core.tennis.layout cimport Match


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


cdef void observe(const Match* match, int player, float* observation) noexcept nogil
cdef double read(const float* observation, int field) noexcept nogil
