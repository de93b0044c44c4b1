from contextvars import ContextVar

from cpython.exc cimport PyErr_CheckSignals
from libc.stdint cimport INT64_MAX

from edsgym._core.clock import budget_clock

cdef int64_t LONGEST_STRETCH = 4096  # steps between checks: about a millisecond
cdef double LONGEST_PAUSE = 0.02  # seconds between checks, where steps are slow
cdef int64_t FIRST_STRETCH = 64  # of a budget of steps

# Events, any of which stops this thread's searches. Only the main thread hears Ctrl-C itself.
HALTS = ContextVar("HALTS", default=())


cdef int start(Meter* meter, object budget) except -1:
    cdef double spare
    meter.steps, meter.seconds_at_check, meter.started = 0, 0, budget_clock()()
    if budget.ms is None:
        meter.whole_limit, meter.whole_seconds = budget.steps, 0
    else:
        # Leave time to finish the last iteration, and to hand the answer back.
        spare = 0.02 * budget.ms + 0.1 + min(0.4, 0.04 * budget.ms)
        meter.whole_limit = INT64_MAX
        meter.whole_seconds = max(budget.ms - spare, budget.ms / 2, 1e-6) / 1000
    ration(meter, 1)
    return 0


cdef void ration(Meter* meter, double fraction) noexcept nogil:
    """Allow that much of the whole budget, counting what is spent, for work of a new pace."""
    meter.limit, meter.seconds = meter.whole_limit, meter.whole_seconds * fraction
    if not meter.seconds and fraction < 1:
        meter.limit = <int64_t>(meter.limit * fraction)
    meter.steps_at_check = meter.steps
    meter.next_check = meter.steps + (1 if meter.seconds else FIRST_STRETCH)


cdef int check(Meter* meter) except -1 with gil:
    """The clock is dear to read, so the next reading is planned for half of the time left."""
    cdef double elapsed, lately, stretch = LONGEST_STRETCH, pause = LONGEST_PAUSE
    PyErr_CheckSignals()
    for halt in HALTS.get():
        if halt.is_set():
            raise KeyboardInterrupt
    elapsed = <double>budget_clock()() - meter.started
    lately = max(elapsed - meter.seconds_at_check, 1e-9)
    if meter.seconds and elapsed >= meter.seconds:
        meter.limit = meter.steps
    else:
        if meter.seconds:
            pause = min(pause, (meter.seconds - elapsed) / 2)
        stretch = min(stretch, (meter.steps - meter.steps_at_check) * min(4, pause / lately))
    meter.steps_at_check, meter.seconds_at_check = meter.steps, elapsed
    meter.next_check = meter.steps + 1 + <int64_t>stretch
    return 0
