"""One step of many matches against a scripted style."""

from libc.stdint cimport int64_t, uint8_t

from edsgym._core.tennis.controls cimport ACTION_SIZE, MENU_SIZE, menu_action
from edsgym._core.tennis.sight cimport OBSERVATION_SIZE, observe
from edsgym._core.tennis.state cimport TennisState
from edsgym._core.tennis.styles cimport checked_style


def step_batch(
    list states not None,
    int style,
    const float[:, ::1] actions,
    const int64_t[::1] numbers,
    float[:, ::1] observations not None,
    double[::1] rewards not None,
    double[::1] scores not None,
    int64_t[::1] ticks not None,
    uint8_t[::1] over not None,
):
    """Step player 0 of each unfinished state, by continuous `actions` or discrete `numbers`."""
    cdef Py_ssize_t index, count = len(states)
    cdef TennisState state
    cdef float[ACTION_SIZE] action
    checked_style(style)
    if (actions is None) == (numbers is None):
        raise TypeError("give either actions or numbers")
    if not (
        (actions.shape[0] == count and actions.shape[1] == ACTION_SIZE)
        if numbers is None else numbers.shape[0] == count
    ) or not (
        observations.shape[0] == rewards.shape[0] == scores.shape[0] == count
        and ticks.shape[0] == over.shape[0] == count
        and observations.shape[1] == OBSERVATION_SIZE
    ):
        raise ValueError(f"the arrays do not fit {count} matches")
    for index in range(count):
        state = <TennisState?>states[index]
        if state is None or (numbers is not None and not 0 <= numbers[index] < MENU_SIZE):
            raise ValueError(f"match {index} or its action is not valid")
        rewards[index] = -state.score_of(0)
        if not state.ended():
            state.expect_decision()
            if numbers is not None:
                menu_action(state.match.runners[state.mover()].asked, numbers[index], action)
            state.answer(&actions[index, 0] if numbers is None else &action[0])
            state.follow_scripts(-1, style)
        scores[index], ticks[index] = state.score_of(0), state.steps_taken()
        rewards[index] += scores[index]
        over[index] = state.ended()
        observe(&state.match, 0, &observations[index, 0])
