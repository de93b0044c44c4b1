"""The scripted styles: one policy with four sets of habits. It sees only the observation."""

from libc.math cimport fabs
from libc.stdint cimport uint64_t

from edsgym._core.arrays cimport sized
from edsgym._core.model cimport seed_word
from edsgym._core.rng cimport random_unit
from edsgym._core.tennis.layout cimport (
    AT_NET, RECOVER, RETURN, SERVE, SERVE_STARTS, SIDELINE, Spot, clamp, gaussian,
)


cdef enum:
    STYLE_COUNT = 4


STYLES = ("Grinder", "Attacker", "NetRusher", "Trickster")


cdef enum Plan:
    CROSSCOURT
    OPEN_CORNER
    DOWN_THE_LINE
    BEHIND_THE_RUNNER


cdef struct Habits:
    Plan plan
    double loyalty  # the share of shots that follow the plan; the rest go to the other side
    double width, depth, drops
    bint late  # aims when the ball crosses the net, and not when it is hit
    double home, approach  # the y to recover to, at the baseline and when coming in
    double stance, wide, centre  # where it serves from, and its shares of wide and centre serves
    double receives_at


cdef Habits[STYLE_COUNT] HABITS
HABITS[0] = Habits(CROSSCOURT, 0.8, 2.2, 8.0, 0, False, -13.5, -13.5, 1.8, 0.3, 0.3, -14)
HABITS[1] = Habits(OPEN_CORNER, 1, 2.7, 9.0, 0, True, -12, -12, 0.7, 0.35, 0.55, -12.4)
HABITS[2] = Habits(DOWN_THE_LINE, 0.7, 2.5, 8.8, 0, False, -12, -4, 0.4, 0.55, 0.25, -12)
HABITS[3] = Habits(BEHIND_THE_RUNNER, 1, 2.5, 8.4, 0.2, True, -12.5, -12.5, 2.6, 0.5, 0.3, -13)

cdef double SPREAD = 0.6  # of a rally shot's target


cdef int checked_style(int style) except -1:
    if not 0 <= style < STYLE_COUNT:
        raise ValueError(f"the styles are numbered from 0 to {STYLE_COUNT - 1}, not {style}")
    return style


cdef inline Spot serve_target(const Habits* habits, bint second, uint64_t* rng) noexcept nogil:
    """With x measured from the centre line towards the sideline."""
    cdef double draw = random_unit(rng), margin = 1.3 if second else 0.75, x = SIDELINE / 2
    if draw < habits.wide + habits.centre:
        x = SIDELINE - margin if draw < habits.wide else margin
    x += 0.2 * gaussian(rng)
    return Spot(x, (5.1 if second else 5.35) + 0.15 * gaussian(rng))


cdef inline Spot shot_target(const Habits* habits, const float* seen, uint64_t* rng) noexcept nogil:
    cdef double lean = read(seen, CONTACT_X), running = read(seen, OPPONENT_VX)
    cdef double width = habits.width, depth = habits.depth
    if habits.plan == CROSSCOURT:
        lean = -lean
    elif habits.plan == BEHIND_THE_RUNNER and fabs(running) > 0.5:
        lean = -running
    elif habits.plan != DOWN_THE_LINE:
        lean = -read(seen, OPPONENT_X)
    if (lean > 0) != (random_unit(rng) < habits.loyalty):
        width = -width
    if read(seen, SHOTS) == 1:  # a serve is returned with care
        width *= 0.6
    elif random_unit(rng) < habits.drops and read(seen, OPPONENT_X + 1) > 8:
        depth = 3
    width += SPREAD * gaussian(rng)
    return Spot(clamp(width, 0.4 - SIDELINE, SIDELINE - 0.4), depth + SPREAD * gaussian(rng))


cdef inline Spot recovery(const Habits* habits, const float* seen, uint64_t* rng) noexcept nogil:
    """At the baseline the middle of the replies lies across from the ball; at the net, with it."""
    cdef bint returned_serve = read(seen, SHOTS) == 2
    cdef bint weak_serve = read(seen, SHOTS) == 1 and read(seen, SECOND_SERVE)
    cdef bint inviting = not returned_serve and not weak_serve and read(seen, LANDING_Y) > 4
    cdef double y = habits.approach if inviting or read(seen, Y) > -9 else habits.home
    cdef double x = read(seen, LANDING_X) * (0.25 if y > -8 else -0.2) + 0.25 * gaussian(rng)
    return Spot(x, y + 0.25 * gaussian(rng))


cdef void script(int style, const float* observation, uint64_t* rng, float* action) noexcept nogil:
    cdef const Habits* habits = &HABITS[style]
    cdef bint ad_side = observation[<int>AD_SIDE] > 0, second = observation[<int>SECOND_SERVE] > 0
    cdef double side = -1 if ad_side else 1
    cdef int decision = SERVE
    cdef Spot spot
    while decision < RECOVER and observation[decision] <= 0:
        decision += 1
    action[0] = action[1] = action[2] = action[3] = 0
    action[4] = -1
    if decision == SERVE:
        spot = Spot(side * (habits.stance + 0.15 * gaussian(rng)), 0)
        to_action(standing_area(SERVE, ad_side), spot, action)
        spot = serve_target(habits, second, rng)
        to_action(target_area(SERVE, ad_side), Spot(-side * spot.x, spot.y), action + 2)
    elif decision < SERVE_STARTS:
        spot.x = 2.5 * side - 0.4 * read(observation, SERVER_GOAL_X) + 0.1 * gaussian(rng)
        spot.y = habits.receives_at + 0.8 * second + 0.2 * gaussian(rng)
        to_action(standing_area(decision, ad_side), spot, action)
    elif decision == RECOVER:
        to_action(standing_area(RECOVER, ad_side), recovery(habits, observation, rng), action)
    elif decision == (AT_NET if habits.late and read(observation, SHOTS) > 1 else RETURN):
        to_action(target_area(RETURN, ad_side), shot_target(habits, observation, rng), action + 2)
    else:
        action[4] = 1


def is_scaled(observation):
    """Whether all the numbers of an observation are from -1 to 1."""
    cdef const float* seen = <float*>sized(observation, OBSERVATION_SIZE * sizeof(float), False)
    cdef int index
    for index in range(<int>OBSERVATION_SIZE):
        if not fabs(seen[index]) <= 1:
            return False
    return True


def scripted_action(int style, observation, seed):
    """What a style does on seeing an observation. The seed settles its chances."""
    cdef const float* seen = <float*>sized(observation, OBSERVATION_SIZE * sizeof(float), False)
    cdef float[ACTION_SIZE] action
    cdef uint64_t rng = seed_word(seed)
    script(checked_style(style), seen, &rng, action)
    return action
