"""What meeting each kind of sprite is believed to do, learned by the delta rule.

The effects of kinds that are met at once are taken to add up, so a floor that is always there does
not get the revise_jointly for a trap. A belief follows about its last `memory` observations.
"""


cdef enum:
    MOST_MET = 8


cdef struct Belief:
    float value
    int count


cdef struct Met:  # the kinds met in one step
    int count
    int kinds[MOST_MET]


cdef inline void revise(Belief* belief, float observed, int memory) noexcept nogil:
    belief.count += belief.count < memory
    belief.value += (observed - belief.value) / belief.count


cdef inline void revise_jointly(
    Belief* beliefs, const Met* met, float observed, int memory
) noexcept nogil:
    """Share the surprise among the kinds met. The least known take most."""
    cdef Belief* belief
    cdef float rates = 0
    cdef int index
    for index in range(met.count):
        belief = &beliefs[met.kinds[index]]
        belief.count += belief.count < memory
        observed -= belief.value
        rates += <float>1 / belief.count
    for index in range(met.count):
        belief = &beliefs[met.kinds[index]]
        belief.value += observed / belief.count / max(rates, <float>1)
