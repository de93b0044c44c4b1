"""How the Solver tells states apart: by what shows, less whatever moves by itself."""

from libc.limits cimport INT_MAX
from libc.stdint cimport uint64_t, uint8_t
from libc.stdlib cimport abs, free
from libc.string cimport memset

from edsgym._core.buffer cimport Buffer, require
from edsgym._core.model cimport (
    AVATAR, FIRED, MOVABLE, UNSEEN, Condition, Model, Place, Sighting, Touch,
)
from edsgym._core.search.council.hashes cimport (
    hash_at, hash_holdings, hash_score, hash_sighting, mixed,
)
from edsgym._core.search.council.parameters cimport Parameters


cdef enum:  # the traits of a kind of sprite, or of the score
    SELF_MOVING = 1  # it keeps changing by itself
    RANDOM = 2  # the same moves have left it in different ways
    MET = 4  # the avatar, or a shot, has collided with it
    SELF_CHANGED = 8  # it has changed by itself at least once
    CLUTTER = 16  # there are many, so it may not matter which have gone
    MULTIPLYING = 32  # its number keeps changing by itself


cdef struct Snapshot:
    uint64_t world  # all that a mere walk leaves as it is, but for shots and the score
    uint64_t holdings  # a term of that sum
    uint64_t shots  # 0 for none
    uint64_t score  # 0 if it changes by itself, or is random
    uint64_t pose  # the avatar's form and facing
    Place place
    int form, facing, health
    int vanished  # sprites


cdef inline bint same_world(const Snapshot* one, const Snapshot* other) noexcept nogil:
    return one.world == other.world and one.score == other.score


cdef inline uint64_t scene_of(const Snapshot* snapshot) noexcept nogil:
    return mixed(snapshot.world + snapshot.pose, hash_at(-1, snapshot.place.x, snapshot.place.y))


cdef class Observer:
    """Takes snapshots of states, given the traits of each kind of sprite."""

    cdef const Parameters* params
    cdef int player, kind_count
    cdef bint random  # the same moves have led to different sights
    cdef bint momentum  # the avatar has many speeds
    cdef bint points  # some can be scored without ending the game
    cdef uint8_t* traits  # of each kind, and last of the score
    cdef uint64_t* features  # the parts of the last snapshot's world
    cdef int feature_count, seen_count
    cdef bint overlooked  # a coarse snapshot has left out clutter; from then on, the score too
    cdef Buffer trait_memory, feature_memory, seen

    def __cinit__(self, Model real not None, int player, Specialist voice not None):
        self.params, self.player, self.kind_count = &voice.params, player, real.kind_count
        require(&self.trait_memory, real.kind_count + 1)
        self.traits = <uint8_t*>self.trait_memory.data
        memset(self.traits, 0, real.kind_count + 1)

    def __dealloc__(self):
        free(self.trait_memory.data)
        free(self.feature_memory.data)
        free(self.seen.data)

    cdef void find_clutter(self, Model state) noexcept nogil:
        cdef int kind, many = self.params.solver_clutter_count
        self.overlooked = False
        for kind in range(self.kind_count):
            self.traits[kind] &= ~CLUTTER
            self.traits[kind] |= CLUTTER * (state.population(kind) >= many)

    cdef inline int observe(self, Model state, Snapshot* snapshot) except -1 nogil:
        return self.observe_as(state, snapshot, False)

    cdef int observe_as(self, Model state, Snapshot* snapshot, bint coarse) except -1 nogil:
        cdef int index, count = state.changes(&self.seen), feature_count = 1, vanished = 0
        cdef const Sighting* seen = <Sighting*>self.seen.data
        cdef Condition avatar = state.condition_of(self.player)
        require(&self.feature_memory, (count + 1) * sizeof(uint64_t))
        cdef uint64_t* features = <uint64_t*>self.feature_memory.data
        cdef uint64_t feature, world = hash_holdings(&avatar, INT_MAX), shots = 0
        features[0], snapshot.holdings = mixed(world, avatar.kind), world
        for index in range(count):
            if self.traits[seen[index].kind] & (SELF_MOVING | RANDOM):
                continue
            if seen[index].category == AVATAR:
                continue
            if coarse and seen[index].category == UNSEEN:
                if self.traits[seen[index].kind] & CLUTTER:
                    self.overlooked = True
                    continue
            feature = hash_sighting(&seen[index])
            if seen[index].category == FIRED:
                shots += feature
            else:
                world += feature
                features[feature_count], feature_count = feature, feature_count + 1
                vanished += seen[index].category == UNSEEN
        self.features, self.feature_count, self.seen_count = features, feature_count, count
        snapshot.world, snapshot.shots, snapshot.vanished = world, shots, vanished
        snapshot.place, snapshot.health = state.place_of(self.player), avatar.health
        snapshot.pose = hash_at(avatar.kind, avatar.facing, 0)
        snapshot.score, snapshot.form, snapshot.facing = 0, avatar.kind, avatar.facing
        cdef bint is_noisy = self.traits[self.kind_count] & (SELF_MOVING | RANDOM)
        if not (is_noisy or coarse and self.overlooked):
            snapshot.score = hash_score(state.score_of(self.player))
        if self.random:
            self.met_chance(state)
        return 0

    cdef uint64_t census(self, Model state, const Snapshot* snapshot) noexcept nogil:
        """Hash the avatar's form and holdings, the score, and how many there are of each kind.

        It leaves out clutter, shots and what multiplies by itself.
        """
        cdef uint64_t digest = snapshot.holdings + snapshot.score + snapshot.form
        cdef int kind, count
        for kind in range(self.kind_count):
            count = 0 if self.traits[kind] & (MULTIPLYING | CLUTTER) else state.population(kind)
            digest = digest * 1000003 + (count if count and state.category_of(kind) != FIRED else 0)
        return mixed(digest, 1)

    cdef bint met_chance(self, Model state) noexcept nogil:
        """Note the last step's collisions, and say whether the avatar met something random."""
        cdef const Touch* touches = NULL
        cdef int index, count = state.touches(&touches)
        cdef bint met = False
        for index in range(count):
            self.traits[touches[index].kind] |= MET
            if self.traits[touches[index].kind] & RANDOM and not touches[index].fired:
                met = True
        return met

    cdef bint touched_chance(self, Model state) noexcept nogil:
        """Say whether the avatar, or its shot, met something random in the last step."""
        cdef const Touch* touches = NULL
        cdef int index
        for index in range(state.touches(&touches)):
            if self.traits[touches[index].kind] & RANDOM:
                return True
        return False

    cdef inline bint is_hazard(self, int kind) noexcept nogil:
        return self.traits[kind] & (RANDOM | MET) == RANDOM | MET

    cdef bint chance_matters(self) noexcept nogil:
        cdef int kind
        for kind in range(self.kind_count):
            if self.is_hazard(kind):
                return True
        return self.traits[self.kind_count] & RANDOM

    cdef bint is_threatened(self, Model state) except -1 nogil:
        cdef int index, count = state.changes(&self.seen) if self.random else 0
        cdef const Sighting* seen = <Sighting*>self.seen.data
        cdef Place place = state.place_of(self.player)
        cdef int near = self.params.solver_threat_distance * state.cell_size
        for index in range(count):
            if self.is_hazard(seen[index].kind) and seen[index].category != UNSEEN:
                if abs(seen[index].x - place.x) + abs(seen[index].y - place.y) <= near:
                    return True
        return False

    cdef bint sees_pieces(self, Model state) noexcept nogil:
        """Say whether there are things to push, which nothing else moves, as in a puzzle."""
        cdef int kind
        for kind in range(self.kind_count):
            if state.population(kind) and state.category_of(kind) == MOVABLE:
                if not self.traits[kind] & (SELF_MOVING | RANDOM):
                    return True
        return False
