"""Keeping a player's plans from a planner."""

from edsgym._core.rng cimport random_below, random_unit
from edsgym._core.tennis.layout cimport PREPARE, RALLY, RECOVER, RETURN, SERVE, Match, Runner


cdef inline void guess_plans(Match* match, int player) noexcept nogil:
    """Replace the player's target and destination by guesses that use only what can be seen."""
    cdef float[ACTION_SIZE] guess
    cdef int number = 1 + random_below(&match.rng, MENU_SIZE - 1)
    cdef Runner* other = &match.runners[player]
    cdef int phase = SERVE if player == match.server else PREPARE
    cdef double seconds = random_unit(&match.rng)
    if match.stage == RALLY:
        phase = RECOVER if player == match.hitter else RETURN
    menu_action(phase, number, guess)
    if other.has_target:
        other.target = from_action(target_area(phase, match.ad_side), guess + 2)
    if phase == RECOVER and match.clock > 0:  # it runs on for a while as it is seen to run
        other.destination.x = other.place.x + seconds * other.velocity.x
        other.destination.y = other.place.y + seconds * other.velocity.y
    elif phase == RECOVER or phase == PREPARE:
        other.destination = from_action(standing_area(phase, match.ad_side), guess)
    elif phase == RETURN or not match.server_moved:
        other.destination = other.place
