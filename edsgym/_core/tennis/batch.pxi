"""One step of many matches, each against a scripted style."""

from libc.stdint cimport int64_t, uint8_t


def step_batch(
    list states not None, list styles not None, actions, const uint8_t[::1] resting not None,
    float[:, ::1] observations not None, double[::1] rewards not None,
    double[::1] scores not None, int64_t[::1] ticks not None, uint8_t[::1] over not None,
):
    """Step player 0 of each state, by a discrete action or a row of five numbers."""
    cdef Py_ssize_t index, count = len(states)
    cdef TennisState state
    cdef float[ACTION_SIZE] action
    cdef const int64_t[::1] numbers = actions if actions.ndim == 1 else None
    cdef const float[:, ::1] rows = actions if actions.ndim != 1 else None
    if observations.shape[1] != OBSERVATION_SIZE or (rows is not None and rows.shape[1] != 5):
        raise ValueError(f"the arrays do not fit {count} matches")
    for index in range(count):
        state = <TennisState?>states[index]
        if state is None or (numbers is not None and not 0 <= numbers[index] < MENU_SIZE):
            raise ValueError(f"match {index} or its action is not valid")
        rewards[index] = -state.score_of(0)
        if not (resting[index] or state.ended()):
            state.expect_decision()
            if numbers is not None:
                menu_action(state.match.runners[state.mover()].asked, numbers[index], action)
            state.answer(&rows[index, 0] if numbers is None else &action[0])
            state.follow_scripts(-1, checked_style(styles[index]))
        scores[index], ticks[index] = state.score_of(0), state.steps_taken()
        rewards[index] += scores[index]
        over[index] = state.ended()
        observe(&state.match, 0, &observations[index, 0])
