"""The forward model: all that a planner or a heuristic may know of a world."""

from libc.stdint cimport int16_t, int32_t, uint64_t

from edsgym._core.buffer cimport Buffer
from edsgym._core.features cimport Features


cdef enum Outcome:
    UNDECIDED
    WIN
    LOSS
    DRAW


cdef enum Category:  # GVGAI's; a sprite that agents are not told of is UNSEEN
    AVATAR
    RESOURCE
    PORTAL
    NPC
    STATIC
    FIRED
    MOVABLE
    UNSEEN


cdef enum:
    OFF_MAP = -1
    NO_ACTION = -1
    LONGEST_TURN = 32  # decisions
    MOST_POLICIES = 15
    DECISION_KINDS = 16
    UNIQUE = -1  # a decision that is like no other


cdef struct Place:
    int32_t x, y
    int32_t cell  # from 0 to cell_count - 1, or OFF_MAP


cdef struct Touch:  # a collision of the avatar, or of something that it fired, in the last step
    int32_t x, y
    int16_t kind  # of the other sprite
    int16_t fired


cdef struct Sighting:
    int32_t x, y
    int16_t kind
    int16_t category


cdef struct Condition:  # of an avatar
    int32_t kind
    int32_t facing  # a number for each way that it can point
    int32_t health
    int32_t slots
    const int32_t* holdings  # of each resource; good until the model next changes


cdef struct Facing:  # zeros for an avatar that has none
    double x, y


cdef class Model:
    cdef public object context  # what an environment adds to a state that it saves

    # Kinds of sprite are told apart by number alone. A world without a map has one cell.
    cdef int action_count, player_count, cell_count, kind_count
    cdef bint guesses_others  # `advance` also makes moves for players who move at the same time
    cdef int idle_action  # the action that does nothing, or NO_ACTION
    cdef int columns, cell_size  # of a map of square cells, so many pixels wide; else 0

    cdef Model clone(self)
    cdef bint accepts(self, Model other) noexcept  # whether `load` may be given `other`
    cdef int load(self, Model source) except -1 nogil
    cdef int reseed(self, uint64_t seed) except -1 nogil
    cdef int advance(self, int action) except -1 nogil  # nothing happens once it has ended
    # The same, and then `others` play the other seats until this player is to move again.
    cdef int advance_among(self, int action, Actor others) except -1 nogil

    cdef int legal(self, int* actions) except -1 nogil  # at least one, ascending; returns how many
    cdef int mover(self) noexcept nogil
    cdef int steps_taken(self) noexcept nogil
    cdef int crowding(self) noexcept nogil  # how many more steps the last one should count as
    cdef bint ended(self) noexcept nogil
    cdef double score_of(self, int player) noexcept nogil
    cdef Outcome outcome_of(self, int player) noexcept nogil
    # Equal for states with which the same moves and luck give the same future.
    cdef uint64_t digest(self) except? 0 nogil

    cdef Place place_of(self, int player) noexcept nogil
    cdef Condition condition_of(self, int player) noexcept nogil
    cdef Facing facing_of(self, int player) noexcept nogil
    cdef int touches(self, const Touch** found) noexcept nogil
    cdef int population(self, int kind) noexcept nogil
    cdef Category category_of(self, int kind) noexcept nogil
    cdef int sightings(self, int kind, Sighting* found) noexcept nogil  # at most `population`
    # Sightings that cover every difference from the level's first state, at less cost than all.
    # What has vanished from its first place may be listed there, as UNSEEN.
    cdef int changes(self, Buffer* found) except -1 nogil

    # What a world may offer for play against others. A turn is the decisions that a player makes
    # together. A default policy sees only what the mover can, and its luck is the model's.
    cdef int policy_count  # the strongest comes first
    cdef int horizon  # how many stops a rollout should reach, to see what a turn leads to
    cdef int turn_length(self) noexcept nogil  # what is left of the mover's turn; at least 1
    cdef int advise(self, int policy, int* actions) except -1 nogil  # an action for each of those
    # Play them, perhaps more finely than actions can; with `others`, as in `advance_among`.
    cdef int obey(self, int policy, Actor others) except -1 nogil
    # 1 where the score is a fair guide, and `horizon` where nothing is left to see; else 0.
    cdef int stops(self) noexcept nogil
    # Below DECISION_KINDS, and equal for decisions in which each action means much the same.
    cdef int decision_kind(self) noexcept nogil
    # Where `reseed` has guessed at what a player chose in secret, let it be the policy's choice.
    cdef int suppose(self, int player, int policy) except -1 nogil
    # How nearly the player has done here what it is seen to have done in `real`: from 0 to 1, for
    # each decision of its last turn that both show. Returns how many those are.
    cdef int compare(self, Model real, int player, float* agreements) except -1 nogil

    # What a search needs in which every player chooses. The defaults suit a game of turns that
    # has no secrets.
    cdef bint conceals  # a mover may not know the whole state, or what others play meanwhile
    cdef bint ignores_seeds  # the default `reseed` sets it
    cdef Model for_all_players(self)  # a copy in which each mover chooses, one at a time
    cdef Model for_player(self, int player)  # of such a copy, for a heuristic to look at
    cdef bint is_certain(self) except -1  # that no move is a gamble, and nothing is a guess
    cdef int standings(self, double* scores, Outcome* outcomes) except -1 nogil  # of each player
    cdef int guess_as(self, int player, uint64_t seed) except -1 nogil  # as `seen_by` does
    cdef uint64_t knowledge(self) except? 0 nogil  # equal for states that look alike to the mover


cdef class Actor:
    cdef int admit(self, Model state) except -1  # before it is given states of that kind
    cdef int choose(self, Model state) except -1 nogil  # a legal action of the mover's
    cdef int play(self, Model state) except -1 nogil  # one or more of the mover's decisions


cdef class Encoder:
    cdef readonly int size
    cdef readonly dict settings

    cdef int admit(self, Model state) except -1
    cdef int encode(self, Model state, int player, Features* found) except -1 nogil  # it appends


cdef class View:
    cdef Model model  # None once a borrowed view has been taken back
    cdef readonly object _game  # which makes observations; no voice may read it
    cdef uint64_t rng
    cdef readonly int player
    cdef bint borrowed

    cdef Model live(self)


cdef class Component:
    cdef dict settings  # the constructor's arguments
    cdef bint busy


cdef inline int expect_idle(bint busy, object thing) except -1:
    """The one guard against a second thread. `busy` is set while work runs without the GIL."""
    if busy:
        raise RuntimeError(f"this {type(thing).__name__} is in use; give each thread its own")
    return 0


cdef inline int let_others_move(Model state, int player, Actor others) except -1 nogil:
    while not state.ended() and state.mover() != player:
        others.play(state)
    return 0


cdef inline bint is_abstract(Model state) noexcept nogil:
    """Whether the world has neither a map nor default policies."""
    return not state.columns and not state.policy_count


cdef inline object outcome_name(Outcome outcome):
    return (None, "win", "loss", "draw")[<int>outcome]


cdef inline uint64_t seed_word(object seed) except? 0:
    """Any integer, negative or huge, as 64 bits."""
    if not hasattr(seed, "__index__"):
        raise TypeError(f"a seed is an integer, not {seed!r}")
    return seed.__index__() & 0xFFFFFFFFFFFFFFFF
