from edsgym._core.tennis.layout cimport Match, Spot


cdef enum:
    ACTION_SIZE = 5  # destination x and y, target x and y, keep
    KEEP = 0  # the discrete action that changes nothing
    LANES = 5
    MENU_SIZE = 1 + 3 * LANES


cdef struct Area:  # from the first corner to the second; mirrored, on the ad side
    Spot first, second


cdef Area standing_area(int decision, bint ad_side) noexcept nogil
cdef Area target_area(int decision, bint ad_side) noexcept nogil
cdef Spot from_action(Area area, const float* pair) noexcept nogil
cdef void to_action(Area area, Spot spot, float* pair) noexcept nogil
cdef void menu_action(int decision, int number, float* action) noexcept nogil
cdef int read_action(int decision, object action, float* numbers) except -1
cdef void decide(Match* match, const float* action) noexcept nogil
cdef int tap(Match* match, int player, Spot* spot) noexcept nogil
