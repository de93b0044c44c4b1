"""Cunha's swarm algorithm (2015), on numbers alone: it knows nothing of any game."""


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
    int caller_count
    int rounds, reconsiderations, rollbacks


cdef void choose_selfishly(Talks* talks) noexcept nogil
cdef void declare(Talks* talks) noexcept nogil
cdef int negotiate(Talks* talks) except -1
