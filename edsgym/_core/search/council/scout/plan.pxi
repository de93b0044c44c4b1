"""The Scout's plan, and the record of how it has fared."""

from libc.string cimport memmove


cdef enum:
    MOST_SUBGOALS = 12
    FUTURES = 3
    NOWHERE = -1


cdef struct Subgoal:  # a walk to a cell, or else an action that is repeated
    int cell, action, ticks


cdef struct Progress:
    int subgoal, ticks, bumps


cdef struct Trial:
    double worth, score
    double lost_points  # points lost, but for those that its own shots cost
    bint won, died
    bint pays_late  # its score fell on the way, or rose long after its last subgoal
    int first_action, first_subgoal_ticks
    int last_subgoal, length  # in moves


cdef struct ScoutPlan:
    int count
    Subgoal subgoals[MOST_SUBGOALS]
    Trial trials[FUTURES]
    int trial_count
    unsigned wins, gains, rescues  # a bit for each trial, the latest lowest


cdef inline void drop_subgoal(ScoutPlan* plan, int at) noexcept nogil:
    plan.count -= 1
    memmove(&plan.subgoals[at], &plan.subgoals[at + 1], (plan.count - at) * sizeof(Subgoal))
