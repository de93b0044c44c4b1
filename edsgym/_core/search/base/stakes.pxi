"""Whether a world is played for its score, or for a win that the score does not tell."""

from libc.math cimport INFINITY

from edsgym._core.model cimport DRAW, LOSS, UNDECIDED, WIN, Outcome


cdef struct Stakes:  # by outcome, the lowest and the highest score that has been seen with it
    double[4] lowest, highest


cdef void forget_stakes(Stakes* stakes) noexcept nogil:
    cdef int outcome
    for outcome in range(4):
        stakes.lowest[outcome], stakes.highest[outcome] = INFINITY, -INFINITY


cdef inline bint note_stakes(Stakes* stakes, double score, Outcome outcome) noexcept nogil:
    """Return whether the score is news."""
    cdef int index = <int>outcome
    if stakes.lowest[index] <= score <= stakes.highest[index]:
        return False
    stakes.lowest[index] = min(stakes.lowest[index], score)
    stakes.highest[index] = max(stakes.highest[index], score)
    return True


cdef inline bint has_seen(const Stakes* stakes, Outcome outcome) noexcept nogil:
    return stakes.lowest[<int>outcome] <= stakes.highest[<int>outcome]


cdef inline bint overlaps(const Stakes* stakes, Outcome worse, Outcome better) noexcept nogil:
    return stakes.highest[<int>worse] >= stakes.lowest[<int>better]


cdef bint outcomes_count(const Stakes* stakes) noexcept nogil:
    """Whether a worse outcome has scored as much as a better one. In poker none ever does."""
    if has_seen(stakes, WIN) and has_seen(stakes, LOSS):
        if overlaps(stakes, LOSS, WIN):
            return True
    elif overlaps(stakes, LOSS, UNDECIDED) or overlaps(stakes, UNDECIDED, WIN):
        return True
    return overlaps(stakes, LOSS, DRAW) or overlaps(stakes, DRAW, WIN)


cdef inline bint always_scores(const Stakes* stakes, Outcome outcome, double score) noexcept nogil:
    return stakes.highest[<int>outcome] <= score <= stakes.lowest[<int>outcome]


cdef bint any_win_is_best(const Stakes* stakes) noexcept nogil:
    """Whether one win is as good as another, as far as can be told."""
    return outcomes_count(stakes) or (
        always_scores(stakes, WIN, 1)
        and (always_scores(stakes, LOSS, -1) or always_scores(stakes, LOSS, 0))
    )


cdef double score_range(const Stakes* stakes) noexcept nogil:
    cdef double lowest = INFINITY, highest = -INFINITY
    cdef int outcome
    for outcome in range(4):
        lowest, highest = min(lowest, stakes.lowest[outcome]), max(highest, stakes.highest[outcome])
    return highest - lowest
