"""The styles as a planner's default policies, and what a player is seen to have chosen."""

from libc.math cimport INFINITY, exp

from edsgym._core.tennis.layout cimport (
    AT_NET, PREPARE, RALLY, RECOVER, RETURN, SERVE, UNASKED, WALK, Match, Runner, Spot,
)

cdef double LIKE_SHOTS = 1.2, LIKE_RUNS = 0.5  # metres apart, of those that one plan might give


cdef inline void consult_script(Match* match, int player, int style, float* action) noexcept nogil:
    cdef float[OBSERVATION_SIZE] observation
    observe(match, player, observation)
    script(style, observation, &match.runners[player].style_rng, action)


cdef void follow_style(Match* match, int player, int style, float* action) noexcept nogil:
    """As the style plays; but it keeps to what has been chosen already, and never fails to aim."""
    cdef Runner* runner = &match.runners[player]
    cdef int decision = runner.asked
    if decision == AT_NET and not runner.has_target and not HABITS[style].late:
        runner.asked = RETURN
    consult_script(match, player, style, action)
    runner.asked = decision
    if decision == AT_NET:
        if runner.has_target:
            action[4] = 1
        elif action[4] > 0:  # a late style aims early at a serve
            menu_action(decision, MENU_SIZE // 2, action)
    elif PREPARE < decision < RETURN and player == match.viewer:
        action[4] = 1


cdef int nearest_in_menu(int decision, const float* action) noexcept nogil:
    cdef float[ACTION_SIZE] entry
    cdef int number, index, nearest = KEEP
    cdef double gap, least = INFINITY
    for number in range(1, 1 if action[4] > 0 else <int>MENU_SIZE):
        menu_action(decision, number, entry)
        gap = 0
        for index in range(4):
            gap += (entry[index] - action[index]) * (entry[index] - action[index])
        if gap < least:
            least, nearest = gap, number
    return nearest


cdef inline bint is_between_points(const Match* match) noexcept nogil:
    cdef bint served = match.runners[match.server].has_target or match.second_serve
    return match.stage == WALK and not served


cdef void suppose_plans(Match* match, int player, int style) noexcept nogil:
    """Where the style would be running to, or serving to."""
    cdef float[ACTION_SIZE] action
    cdef Runner* runner = &match.runners[player]
    cdef int phase = SERVE if player == match.server else PREPARE
    if match.stage == RALLY:
        phase = RECOVER
    if runner.asked != UNASKED or (phase == RECOVER and player != match.hitter):
        return
    runner.asked = phase
    consult_script(match, player, style, action)
    runner.asked = UNASKED
    if phase == SERVE:
        runner.target = from_action(target_area(SERVE, match.ad_side), action + 2)
    else:
        runner.destination = from_action(standing_area(phase, match.ad_side), action)


cdef inline float likeness(Spot one, Spot other, double spread) noexcept nogil:
    cdef double x = (one.x - other.x) / spread, y = (one.y - other.y) / spread
    return exp(-(x * x + y * y) / 2)


cdef int compare_play(
    const Match* match, const Match* real, int player, float* agreements
) noexcept nogil:
    """Where the player's new shot will land, or else where it has run to since it hit."""
    if not (match.stage == real.stage == RALLY and match.hitter == real.hitter == player):
        return 0
    if match.shots != real.shots or (match.clock == 0) != (real.clock == 0):
        return 0
    if real.clock == 0:
        agreements[0] = likeness(match.shot.landing, real.shot.landing, LIKE_SHOTS)
    else:
        agreements[0] = likeness(
            match.runners[player].velocity, real.runners[player].velocity, 2 * LIKE_RUNS
        ) * likeness(match.runners[player].place, real.runners[player].place, LIKE_RUNS)
    return 1
