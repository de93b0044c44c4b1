"""The selfish phase, then rounds of reconsideration and rollback until consensus.

The paper's pseudo-code does not end as printed. Here a unit moves only for a strictly higher value,
and an intent that its owner leaves is retired. So values only rise between retirements, of which
there is one for each unit at most, and the talks always end.
"""

from cpython.exc cimport PyErr_CheckSignals
from libc.math cimport INFINITY
from libc.string cimport memset

from edsgym._core.arrays cimport data_of

import numpy as np


cdef enum:
    NO_TARGET = -1


cdef struct Unit:
    # Given.
    double strength
    int post  # the target that it occupies, or NO_TARGET
    # Its own intent.
    int target
    double help_factor
    bint calls, retired
    double gathered  # the strength of all who follow it
    # Whose intent it follows, now and when the round began.
    int follows, followed
    int caller  # not its own: the first `caller_count` units hold the list of those that call


cdef struct Talks:
    int unit_count, target_count
    Unit* units  # in order of adequacy
    const double* scores  # a row for each unit; minus infinity for what it cannot do
    const double* needs  # the strength that each target takes
    char* taken  # room for a flag for each target
    double alarm  # the help factor is 1 + alarm * the share of the need that is lacking
    bint unique
    bint occupants_first
    int caller_count
    int rounds, reconsiderations, rollbacks


cdef inline int best_target(const Talks* talks, int unit) noexcept nogil:
    cdef const double* row = talks.scores + <size_t>unit * talks.target_count
    cdef double best = -INFINITY
    cdef int target, chosen = NO_TARGET
    for target in range(talks.target_count):
        if row[target] > best and not talks.taken[target]:
            best, chosen = row[target], target
    return chosen


cdef void choose_selfishly(Talks* talks) noexcept nogil:
    """Occupants that like their own post best claim it; then the rest choose in order."""
    cdef int index
    cdef Unit* unit
    memset(talks.taken, 0, talks.target_count)
    for index in range(talks.unit_count):
        unit = &talks.units[index]
        unit.target = NO_TARGET
        if talks.occupants_first and unit.post != NO_TARGET and not talks.taken[unit.post]:
            if score(talks, index, unit.post) >= score(
                talks, index, best_target(talks, index)
            ) > -INFINITY:
                unit.target, talks.taken[unit.post] = unit.post, talks.unique
    for index in range(talks.unit_count):
        unit = &talks.units[index]
        if unit.target == NO_TARGET:
            unit.target = best_target(talks, index)
            if unit.target != NO_TARGET:
                talks.taken[unit.target] = talks.unique


cdef void declare(Talks* talks) noexcept nogil:
    """Each unit follows its own intent, and calls for help if it is too weak for it."""
    cdef int index
    cdef Unit* unit
    talks.rounds = talks.reconsiderations = talks.rollbacks = talks.caller_count = 0
    for index in range(talks.unit_count):
        unit = &talks.units[index]
        unit.follows, unit.retired, unit.help_factor = index, False, 1
        unit.calls = unit.target != NO_TARGET and unit.strength < talks.needs[unit.target]
        if unit.calls:
            unit.help_factor += talks.alarm * (1 - unit.strength / talks.needs[unit.target])
            talks.units[talks.caller_count].caller = index
            talks.caller_count += 1


cdef int negotiate(Talks* talks) except -1 nogil:
    cdef int index, before = -1
    while talks.reconsiderations > before:
        before = talks.reconsiderations
        talks.rounds += 1
        for index in range(talks.unit_count):
            talks.units[index].gathered = 0
        for index in range(talks.unit_count):
            talks.units[index].followed = talks.units[index].follows
            talks.units[talks.units[index].follows].gathered += talks.units[index].strength
        for index in range(talks.unit_count):
            if index % 16 == 15:
                with gil:
                    PyErr_CheckSignals()
            reconsider(talks, index)
        for index in range(talks.unit_count):
            validate(talks, index)
    return 0


cdef inline double score(const Talks* talks, int unit, int target) noexcept nogil:
    if target == NO_TARGET:
        return -INFINITY
    return talks.scores[<size_t>unit * talks.target_count + target]


cdef inline double value(const Talks* talks, int unit, int owner) noexcept nogil:
    """The help factor makes an intent look better, but never to its owner."""
    cdef double plain = score(talks, unit, talks.units[owner].target)
    if unit == owner:
        return plain
    cdef double factor = talks.units[owner].help_factor
    return plain * factor if plain > 0 else plain / factor


cdef inline bint is_open(const Talks* talks, int owner) noexcept nogil:
    cdef const Unit* unit = &talks.units[owner]
    return unit.calls and not unit.retired and unit.gathered < talks.needs[unit.target]


cdef inline void follow(Talks* talks, int index, int owner) noexcept nogil:
    cdef Unit* unit = &talks.units[index]
    talks.units[unit.follows].gathered -= unit.strength
    talks.units[owner].gathered += unit.strength
    unit.follows = owner


cdef inline void reconsider(Talks* talks, int index) noexcept nogil:
    cdef int call, owner, chosen = talks.units[index].follows
    cdef double best = value(talks, index, chosen)
    for call in range(talks.caller_count):
        owner = talks.units[call].caller
        if owner != index and is_open(talks, owner) and value(talks, index, owner) > best:
            best, chosen = value(talks, index, owner), owner
    if chosen != talks.units[index].follows:
        follow(talks, index, chosen)
        talks.units[index].retired = True
        talks.reconsiderations += 1


cdef inline void validate(Talks* talks, int index) noexcept nogil:
    """A unit whose leader has left goes back to its last intent, or else to its own."""
    cdef Unit* unit = &talks.units[index]
    if unit.follows != index and talks.units[unit.follows].retired:
        follow(talks, index, unit.followed if is_open(talks, unit.followed) else index)
        talks.rollbacks += 1


def settle(scores, strengths, needs, posts, double alarm, bint unique, bint talk):
    """For units in order of adequacy: (target, help factor, whom it follows), and the counts."""
    cdef Talks talks
    cdef int index
    table, wanted = np.ascontiguousarray(scores, np.float64), np.array(needs, np.float64)
    talks.unit_count, talks.target_count = table.shape
    if wanted.shape != (talks.target_count,):
        raise ValueError(f"there must be a need for each of the {talks.target_count} targets")
    cdef bytearray units = bytearray(talks.unit_count * sizeof(Unit))
    cdef bytearray taken = bytearray(talks.target_count)
    talks.scores, talks.needs = <double*>data_of(table), <double*>data_of(wanted)
    talks.units, talks.taken = <Unit*><char*>units, taken
    talks.alarm, talks.unique, talks.occupants_first = alarm, unique, True
    for index in range(talks.unit_count):
        talks.units[index].strength, talks.units[index].post = strengths[index], posts[index]
        if not NO_TARGET <= talks.units[index].post < talks.target_count:
            raise ValueError(f"the post {posts[index]} is not a target")
    choose_selfishly(&talks)
    declare(&talks)
    if talk:
        negotiate(&talks)
    results = [
        (talks.units[index].target, talks.units[index].help_factor, talks.units[index].follows)
        for index in range(talks.unit_count)
    ]
    return results, talks.rounds, talks.reconsiderations, talks.rollbacks
