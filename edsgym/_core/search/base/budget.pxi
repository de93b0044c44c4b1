"""Spending a budget of steps or of CPU time, and listening for Ctrl-C meanwhile."""

from cpython.exc cimport PyErr_CheckSignals
from libc.stdint cimport INT64_MAX, int64_t

from edsgym._core.model cimport Model

from contextvars import ContextVar

from edsgym._core.clock import budget_clock


cdef struct SearchBudget:
    int64_t steps  # taken so far
    int64_t limit  # set to `steps` when time is up
    int64_t next_check
    double started, seconds  # seconds is 0 for a budget of steps
    int64_t steps_at_check
    double seconds_at_check
    int64_t whole_limit  # before rationing
    double whole_seconds
    bint weighted  # a crowded step counts as several, so that a budget of steps bounds the time too
    int* legal_actions  # room for them, where a plan's illegal move must be replaced; or NULL


cdef inline int spend(SearchBudget* budget) except -1 nogil:
    budget.steps += 1
    if budget.steps >= budget.next_check:
        check(budget)
    return 0


cdef inline int spend_on(Model state, SearchBudget* budget) except -1 nogil:
    cdef int extra = state.crowding() if budget.weighted else 0
    if extra:
        budget.steps = min(budget.steps + extra, budget.limit - 1)
    return spend(budget)


cdef inline int spend_up_to(SearchBudget* budget, int steps) except -1 nogil:
    """Spend so many steps, or what is left. The budget must afford one, which is the least."""
    budget.steps = min(budget.steps + max(steps, 1), budget.limit) - 1
    return spend(budget)


cdef int legal_stand_in(Model state, int action, int* actions) except -1 nogil:
    """Return the action if it is legal, and otherwise one that is."""
    if state.ended():
        return action
    cdef int index, count = state.legal(actions)
    for index in range(count):
        if actions[index] == action:
            return action
    return actions[<unsigned int>action % count]


cdef inline int take_step(Model state, int action, SearchBudget* budget) except -1 nogil:
    if budget.legal_actions != NULL:
        action = legal_stand_in(state, action, budget.legal_actions)
    state.advance(action)
    return spend_on(state, budget)


cdef inline bint affords(const SearchBudget* budget, int steps) noexcept nogil:
    return budget.steps + steps <= budget.limit


cdef int64_t LONGEST_STRETCH = 4096  # steps between checks: about a millisecond
cdef double LONGEST_PAUSE = 0.02  # seconds between checks, where steps are slow
cdef int64_t FIRST_STRETCH = 64  # of a budget of steps

# Events, any of which stops this thread's searches. Only the main thread hears Ctrl-C itself.
HALTS = ContextVar("HALTS", default=())


cdef int start(SearchBudget* budget, object given) except -1:
    cdef double spare
    budget.weighted, budget.legal_actions = False, NULL
    budget.steps, budget.seconds_at_check, budget.started = 0, 0, budget_clock()()
    if given.ms is None:
        budget.whole_limit, budget.whole_seconds = given.steps, 0
    else:
        # Leave time to finish the last iteration, and to hand the answer back.
        spare = 0.02 * given.ms + 0.1 + min(0.4, 0.04 * given.ms)
        budget.whole_limit = INT64_MAX
        budget.whole_seconds = max(given.ms - spare, given.ms / 2, 1e-6) / 1000
    ration(budget, 1)
    return 0


cdef void ration(SearchBudget* budget, double fraction) noexcept nogil:
    """Allow that much of the whole budget, counting what is spent, for work of a new pace."""
    budget.limit, budget.seconds = budget.whole_limit, budget.whole_seconds * fraction
    if not budget.seconds and fraction < 1:
        budget.limit = <int64_t>(budget.limit * fraction)
    budget.steps_at_check = budget.steps
    budget.next_check = budget.steps + (1 if budget.seconds else FIRST_STRETCH)


cdef int check(SearchBudget* budget) except -1 with gil:
    """Listen for Ctrl-C, and read the clock.

    That is slow, so the next reading is planned for half of the time left.
    """
    cdef double elapsed, lately, stretch = LONGEST_STRETCH, pause = LONGEST_PAUSE
    PyErr_CheckSignals()
    for halt in HALTS.get():
        if halt.is_set():
            raise KeyboardInterrupt
    elapsed = <double>budget_clock()() - budget.started
    lately = max(elapsed - budget.seconds_at_check, 1e-9)
    if budget.seconds and elapsed >= budget.seconds:
        budget.limit = budget.steps
    else:
        if budget.seconds:
            pause = min(pause, (budget.seconds - elapsed) / 2)
        stretch = min(stretch, (budget.steps - budget.steps_at_check) * min(4, pause / lately))
    budget.steps_at_check, budget.seconds_at_check = budget.steps, elapsed
    budget.next_check = budget.steps + 1 + <int64_t>stretch
    return 0
