"""One step of many matches, each against a scripted style."""

from libc.stdint cimport int64_t

from edsgym._core.arrays cimport Outputs, outputs, sized


def step_batch(list states not None, list styles not None, actions, resting_array, *arrays):
    """Step player 0 of each state, by a discrete action or a row of five numbers."""
    cdef Py_ssize_t index, count = len(states)
    cdef TennisState state
    cdef float[ACTION_SIZE] action
    cdef bint discrete = actions.ndim == 1
    cdef void* given = sized(actions, count * (8 if discrete else sizeof(action)), False)
    cdef const int64_t* numbers = <int64_t*>given
    cdef const char* resting = <char*>sized(resting_array, count, False)
    cdef Outputs out = outputs(arrays, count, (OBSERVATION_SIZE * sizeof(float),))
    for index in range(count):
        state = <TennisState?>states[index]
        if state is None or (discrete and not 0 <= numbers[index] < MENU_SIZE):
            raise ValueError(f"match {index} or its action is not valid")
        out.rewards[index] = -state.score_of(0)
        if not (resting[index] or state.ended()):
            state.expect_decision()
            if discrete:
                menu_action(state.match.runners[state.mover()].asked, numbers[index], action)
            state.answer(&action[0] if discrete else <float*>given + index * ACTION_SIZE)
            state.follow_scripts(-1, checked_style(styles[index]))
        out.scores[index], out.ticks[index] = state.score_of(0), state.steps_taken()
        out.rewards[index] += out.scores[index]
        out.over[index] = state.ended()
        observe(&state.match, 0, <float*>out.observations[0] + index * OBSERVATION_SIZE)
