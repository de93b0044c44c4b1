"""Box puzzles. Some are made by playing them backwards: every pull can be undone by a push."""


cdef enum:
    CRATE = 36  # "$"
    LATELY = 8


BOX = "$"


@cython.final
@cython.no_gc
cdef class Yard:
    """Floor that is dug out of solid wall, within `allowed`, and a player who pulls boxes on it."""

    cdef Sketch sketch
    cdef Rng rng
    cdef char[SPOTS] allowed
    cdef int standing

    def __cinit__(self, Sketch sketch not None, Rng rng not None, allowed, player, /):
        cdef Spots spots
        cdef int index
        self.sketch, self.rng, self.standing = sketch, rng, sketch.spot(player)
        sketch.read(allowed, &spots)
        for index in range(spots.count):
            self.allowed[spots.at[index]] = True
        sketch.codes[self.standing] = GROUND

    def stand(self, player, /):
        self.standing = self.sketch.spot(player)

    def reach(self):
        cdef Flood found
        flood(&found, self.sketch, self.standing, ".")
        return listed(&found.reached)

    def dig(self, int strokes, /):
        """Each stroke is a short straight line from the floor that was dug most lately."""
        cdef Spots floor
        cdef int spot, step, recent, _stroke, _
        self.sketch.select(".", None, &floor)
        for _stroke in range(strokes):
            recent = min(floor.count, LATELY)
            spot = floor.at[floor.count - recent + self.rng.index(recent)]
            step = STEPS[self.rng.below(4)]
            for _ in range(self.rng.within(1, 3)):
                spot += step
                if not self.allowed[spot]:
                    break
                if self.sketch.codes[spot] == ROCK:
                    self.sketch.codes[spot] = GROUND
                    add(&floor, spot)

    def pull(self, box, origin, shunned=(), /):
        """Take a box a few steps farther from `origin` if it can be, and say where it is."""
        cdef Flood found
        cdef char[SPOTS] barred
        cdef short[4] ways
        cdef unsigned char* codes = self.sketch.codes
        cdef int start = self.sketch.spot(box), home = spot_of(origin), at = start, way, step, _
        mark_cells(barred, shunned, 0)
        flood(&found, self.sketch, self.standing, ".")
        self.rng.shuffle(ways, 4)
        for way in range(4):
            step = STEPS[ways[way]]
            if not found.entry[at + step] or apart(at + step, home) < apart(at, home):
                continue
            for _ in range(self.rng.within(1, 3)):
                if barred[at + step] or not self.is_free(at + 2 * step):
                    break
                codes[at], codes[at + step], codes[at + 2 * step] = GROUND, CRATE, GROUND
                at += step
                self.standing = at + step
            if at != start:
                self.dig_round(at, step)
                break
        return CELLS[at]

    cdef inline bint is_free(self, int spot) noexcept:
        return self.allowed[spot] and self.sketch.codes[spot] != CRATE

    cdef void dig_round(self, int box, int step) noexcept:
        """Keep the player from being shut in by the box. More floor spoils no solution."""
        cdef short[2] sides
        cdef int side, along, lane, walls, best = 0, fewest = 4
        cdef bint usable
        self.rng.shuffle(sides, 2)
        for side in range(2):
            lane = box + (2 * sides[side] - 1) * (STRIDE // step)  # at a right angle to the step
            usable, walls = True, 0
            for along in range(-1, 2):
                usable &= self.is_free(lane + along * step)
                walls += self.sketch.codes[lane + along * step] == ROCK
            if usable and walls < fewest:
                best, fewest = lane, walls
        for along in range(-1, 2):
            if best and self.sketch.codes[best + along * step] == ROCK:
                self.sketch.codes[best + along * step] = GROUND


def can_push_along(Sketch sketch not None, walk, box, hole, /):
    """Whether each box on the walk can be pushed ahead, to floor or into a hole that stays open."""
    cdef unsigned char[SPOTS] codes
    cdef Spots spots
    cdef int index, here, ahead, box_code = code_of(box), hole_code = code_of(hole)
    sketch.read(walk, &spots)
    memcpy(codes, sketch.codes, (sketch.height + 2) * STRIDE)
    for index in range(1, spots.count):
        here = spots.at[index]
        if apart(here, spots.at[index - 1]) != 1:
            refuse(ValueError, "a walk goes from each cell to one beside it")
        if codes[here] == box_code:
            ahead = 2 * here - spots.at[index - 1]
            if codes[ahead] == GROUND:
                codes[ahead] = box_code
            elif codes[ahead] != hole_code:
                return False
            codes[here] = GROUND
    return True
