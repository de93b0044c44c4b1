"""Spending a budget of steps or of CPU time, and listening for Ctrl-C meanwhile."""

from libc.stdint cimport int64_t


cdef struct Meter:
    int64_t steps  # taken so far
    int64_t limit  # set to `steps` when time is up
    int64_t next_check
    double started, seconds  # seconds is 0 for a budget of steps
    int64_t steps_at_check
    double seconds_at_check
    int64_t whole_limit  # before rationing
    double whole_seconds


cdef int start(Meter* meter, object budget) except -1
cdef void ration(Meter* meter, double fraction) noexcept nogil
cdef int check(Meter* meter) except -1 with gil


cdef inline int spend(Meter* meter) except -1 nogil:
    meter.steps += 1
    if meter.steps >= meter.next_check:
        check(meter)
    return 0


cdef inline bint affords(const Meter* meter, int steps) noexcept nogil:
    return meter.steps + steps <= meter.limit
