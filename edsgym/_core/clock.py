"""The clock by which a budget of milliseconds is spent."""

import functools
import time
from collections.abc import Callable

Clock = Callable[[], float]


def budget_clock() -> Clock:
    """The thread's CPU time; or the wall clock where that ticks coarsely, as on Windows."""
    return time.thread_time if _is_fine(time.thread_time) else time.perf_counter


@functools.cache
def _is_fine(clock: Clock) -> bool:
    """By trial, as `time.get_clock_info` gives the unit of a reading, and not the tick."""
    last = clock()
    for _ in range(3):
        until = time.perf_counter() + 20e-6
        while time.perf_counter() < until:
            pass
        if last == (last := clock()):
            return False
    return True
