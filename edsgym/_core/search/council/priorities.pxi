"""Council's order of priority. A voice gives one of these as its confidence, or else abstains."""

from types import MappingProxyType


cdef struct Priorities:
    double strategist_plans
    double tactician_plans, solver_insists, duelist_forces_win, checked_win, solver_works
    double duelist_may_win, scout_averts_loss, seeker_has_reward, solver_bides, scout_gains
    double seeker_explores


cdef Priorities PRIORITY = Priorities(
    strategist_plans=1,  # in any world that has neither a map nor default policies
    tactician_plans=1,  # in any world that has default policies
    solver_insists=1,  # while it thinks or follows a route; 1 leaves later voices unheard
    duelist_forces_win=0.92,  # against every reply
    checked_win=0.8,  # give or take 0.1, so that the win that scores most is followed
    solver_works=0.6,  # while it waits near a hazard, or after it has had a win in reserve
    duelist_may_win=0.5,  # against some reply, at no risk
    scout_averts_loss=0.4,  # that would come on a fixed tick, and soon
    seeker_has_reward=0.3,  # its goal is known to pay
    solver_bides=0.2,  # on the way to a win that comes by itself
    scout_gains=0.1,  # after a cost or a delay
    seeker_explores=0.03,  # so that some voice always speaks
)
PRIORITIES = MappingProxyType(<object>PRIORITY)
