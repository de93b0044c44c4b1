"""The ways through a sketch."""


cdef struct Flood:
    Spots reached  # nearest first
    unsigned char[SPOTS] entry  # for each spot in reach, 1 + which of STEPS led there


cdef int flood(Flood* found, Sketch sketch, int start, over) except -1:
    cdef char[ASCII] passable
    cdef int way, here, there, done = 0, count = 1
    mark_codes(passable, over)
    memset(found.entry, 0, SPOTS)
    found.reached.at[0], found.entry[start] = start, 1
    while done < count:
        here = found.reached.at[done]
        done += 1
        for way in range(4):
            there = here + STEPS[way]
            if passable[sketch.codes[there]] and not found.entry[there]:
                found.entry[there], found.reached.at[count] = way + 1, there
                count += 1
    found.reached.count = count
    return 0


@cython.final
cdef class Ways:
    """The shortest walks from one cell. Lists of cells come nearest first."""

    cdef Flood found

    def __cinit__(self, Sketch sketch not None, start, over=".", /):
        flood(&self.found, sketch, sketch.spot(start), over)

    cdef inline int previous(self, int spot) noexcept:
        return spot - STEPS[self.found.entry[spot] - 1]

    cdef int distance(self, int spot) noexcept:
        cdef int steps = 0
        while spot != self.found.reached.at[0]:
            spot = self.previous(spot)
            steps += 1
        return steps

    cdef int count_within(self, int steps) noexcept:
        cdef int middle, low = 0, high = self.found.reached.count
        while low < high:
            middle = (low + high) // 2
            if self.distance(self.found.reached.at[middle]) <= steps:
                low = middle + 1
            else:
                high = middle
        return low

    cdef list between(self, int first, int end):
        return picked(CELLS, &self.found.reached.at[first], end - first)

    @property
    def cells(self):
        """All that are in reach."""
        return self.between(0, self.found.reached.count)

    def within(self, int steps, /):
        return self.between(0, self.count_within(steps))

    def beyond(self, int steps, /):
        return self.between(self.count_within(steps), self.found.reached.count)

    def farthest(self, int count, /):
        cdef int end = self.found.reached.count
        return self.between(end - max(0, min(count, end)), end)

    def to(self, end, /):
        """The walk, with both of its ends. It is empty if there is none."""
        cdef Spots walk
        cdef int index, spot = spot_of(end)
        walk.count = self.distance(spot) + 1 if self.found.entry[spot] else 0
        for index in range(walk.count - 1, -1, -1):
            walk.at[index], spot = spot, self.previous(spot)
        return listed(&walk)

    def ends(self):
        """The cells that no walk passes through, so that blocking them cuts nothing off."""
        cdef Spots ends
        cdef char[SPOTS] passed
        cdef const Spots* reached = &self.found.reached
        cdef int index
        memset(passed, False, SPOTS)
        for index in range(1, reached.count):
            passed[self.previous(reached.at[index])] = True
        ends.count = 0
        for index in range(1, reached.count):
            if not passed[reached.at[index]]:
                add(&ends, reached.at[index])
        return listed(&ends)
