"""The Scout's plan, and the record of how it has fared."""

from libc.string cimport memmove


cdef enum:
    MOST_ERRANDS = 12
    FUTURES = 3
    NOWHERE = -1


cdef struct Errand:  # a walk to a cell, or else an action that is repeated
    int cell, action, ticks


cdef struct Progress:
    int errand, ticks, bumps


cdef struct Trial:
    double worth
    double leak  # points lost, but for those that its own shots cost
    bint won, died
    bint farsighted  # its score fell on the way, or rose long after its last errand
    int first_action, first_errand_ticks
    int last_errand, length  # in moves


cdef struct ScoutPlan:
    int count
    Errand errands[MOST_ERRANDS]
    Trial trials[FUTURES]
    int trial_count
    unsigned wins, gains, rescues  # a bit for each trial, the latest lowest


cdef inline void drop_errand(ScoutPlan* plan, int at) noexcept nogil:
    plan.count -= 1
    memmove(&plan.errands[at], &plan.errands[at + 1], (plan.count - at) * sizeof(Errand))
