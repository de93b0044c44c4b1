from time import thread_time

from cpython.exc cimport PyErr_CheckSignals
from libc.stdint cimport INT64_MAX

cdef int64_t LONGEST_STRETCH = 4096  # steps between checks: about a millisecond


cdef int start(Meter* meter, object budget) except -1:
    meter.steps, meter.seconds = 0, 0
    if budget.ms is None:
        meter.limit, meter.next_check = budget.steps, LONGEST_STRETCH
        return 0
    meter.limit, meter.next_check = INT64_MAX, 1
    meter.started = thread_time()
    # Leave time to finish the last iteration, and to hand the answer back.
    cdef double spare = 0.02 * budget.ms + 0.1 + min(0.4, 0.04 * budget.ms)
    meter.seconds = max(budget.ms - spare, budget.ms / 2, 1e-6) / 1000
    return 0


cdef int check(Meter* meter) except -1 with gil:
    """The clock is dear to read, so the next reading is planned for half of the time left."""
    cdef double elapsed, stretch = LONGEST_STRETCH
    PyErr_CheckSignals()
    if meter.seconds:
        elapsed = max(<double>thread_time() - meter.started, 1e-9)
        if elapsed >= meter.seconds:
            meter.limit = meter.steps
        else:
            stretch = min(stretch, meter.steps * min(4, (meter.seconds - elapsed) / elapsed / 2))
    meter.next_check = meter.steps + 1 + <int64_t>stretch
    return 0
