from libc.stdint cimport uint64_t

from edsgym._core.buffer cimport Buffer
from edsgym._core.model cimport Model
from edsgym._core.search.atlas cimport MANNERS, Atlas, Signpost, Stance
from edsgym._core.search.beliefs cimport Belief
from edsgym._core.search.keyset cimport KeySet


cdef enum:
    FOOTSTEPS = 32


cdef struct Interest:  # in a kind of sprite
    int trials  # simulated meetings, since the avatar last changed
    int tried_at  # the tick on which those became enough
    int retrials  # since it last paid
    float record  # the most that touching it has been believed to pay
    float fatigue
    bint pays  # in score, resources, health or a win; or it is untried, and likely to
    bint keep  # it is worth more to touch than to shoot


cdef struct Haunt:  # what the real avatar has had to do with a cell
    int visited_at  # one more than the last tick, or 0
    float fatigue


cdef class Goals:
    cdef Atlas atlas
    cdef Signpost* route  # to the most promising sprites
    cdef bint busy  # it leads to something that is known to pay

    cdef Belief* gains[MANNERS]
    cdef Belief* heals
    cdef Interest* interests
    cdef Haunt* haunts
    cdef Buffer memory
    cdef KeySet lived  # conditions of the avatar, and populations, that have really occurred
    cdef uint64_t[FOOTSTEPS] footsteps
    cdef int now, last_gain, best_health, goal_kind, goal_cell
    cdef Stance last  # in the real state of the last review
    cdef float caution  # the weight of a lost point

    cdef float cost  # along the route, in the simulation under way
    cdef uint64_t rewarded  # a bit for each novelty that it has met

    cdef int review(self, Model real) except -1 nogil
    cdef int take_stock(self, Model real) except -1 nogil
    cdef void remember(self) noexcept nogil
    cdef int choose_goals(self) except -1 nogil
    cdef float promise(self, int kind, int category) noexcept nogil
    cdef int explore(self) except -1 nogil
    cdef void begin(self) noexcept nogil
    cdef float reward(self, Model state) noexcept nogil
    cdef void learn(self, float gain) noexcept nogil
    cdef float novelty(self) noexcept nogil
    cdef bint is_new(self, uint64_t key) noexcept nogil
