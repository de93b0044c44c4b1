"""The engine's data: tables that all states of a level share, and the flat state itself.

A sprite that the level places, and that no rule can do more than kill, is a *tile*: it lives in
the shared tables, and a state keeps one byte for its fate, or none if nothing can kill it either.
Every other sprite is a record in the state. Records are sorted by kind and then by age, which is
the order in which GVGAI visits them; a kind's tiles come before its records.

Fields named like the parameters in `edsgym.vgdl` are filled from them by name.
"""

from libc.stdint cimport int16_t, int32_t, uint8_t, uint16_t, uint32_t, uint64_t

from edsgym._core.buffer cimport Buffer
from edsgym._core.model cimport Touch


cdef enum:
    NIL, UP, LEFT, DOWN, RIGHT, USE, ACTION_COUNT

cdef enum:
    NONE = -1
    LONGEST_IDLE = 30000  # no cooldown is longer
    MAX_TIMERS = 10000
    MAX_WORK = 10000000  # meetings of two sprites in a tick; piles of thousands would stall it
    MAX_TOUCHES = 8
    MAX_PLAYERS = 2
    MAX_COUNTERS = 4
    MAX_STACK = 16  # sprites that a level puts in a cell
    MAX_LIST = 12  # names in one parameter
    NEVER = 0x7FFFFFFF

cdef enum:  # a sprite's flags
    DOOMED = 1  # killed in this tick: others still meet it, until it is swept away
    DISABLED = 2  # a killed avatar, which stays on the board
    FRESH = 4  # has yet to skip its first drift
    FROM_AVATAR = 8
    HEIR = 16  # a newborn that takes over from the player's avatar
    TILE = 32  # a stand-in for the tile numbered `counter`
    GROUNDED = 64  # has landed on something solid since its last turn
    SECOND_PLAYERS = 128  # an avatar, or a shot, of the second player
    TURNED = 256  # oriented, though its kind is not

cdef enum:  # what an effect reports
    UNSCORED, SCORED, SCORED_TWICE, KILLED, OTHERWISE

cdef enum:  # a rule's contact. Up to CROWDS, it is the overlap of two squares
    RECORDS  # there are tiles on neither side
    ON_TILES  # the first sprites are records, and the second are tiles
    TILES_FIRST
    MIXED  # a side has records as well as tiles, so the way depends on what is left of them
    PAIRS, CROWDS  # how records are compared, when they are few and many
    SHAPES  # all that is more than that
    EDGE
    BARRIER  # it only steps sprites back from one kind of tile that cannot die
    CONTACT_COUNT

cdef enum:  # how an ending tests
    AT_MOST, AT_LEAST, EXACTLY, VARIETY, TIMEOUT, HOLD_AT, HOLD_ABOVE

cdef enum:  # a tile's fate
    STANDING, FALLING, GONE


cdef struct Selection:  # the kinds that a name in the rules stands for
    int low, high  # all its records lie among those of kinds low to high - 1
    int first, last  # the same, for its tiles as well
    bint tiled  # the level has tiles of it
    bint fixed  # it is found only where the level puts it
    int own  # the kind that has the name itself, or NONE for a group
    uint64_t members[4]


cdef struct Step:
    int x, y


cdef struct Kind:
    size_t turn  # a Turn
    uint64_t wakes  # the rules to look at again when one of these moves or is born
    uint64_t wakes_anywhere  # those of them that do not need a tile there, or the screen's edge
    # The rules that may refuse its step at once, as nothing would see it before they undid that.
    uint64_t barriers, edge_barrier
    Step steps[ACTION_COUNT]  # its pace in each direction
    int pace  # pixels in a move that it makes or is made to make
    int drift  # pixels in a move along its orientation
    int cooldown
    bint bodied  # each one has its own speed and more in a Body, so pace and drift do not hold
    bint oriented, rotate_in_place, avatar, fleeing
    bint strides, faces_its_way  # an avatar whose turn is a plain step, unless it is USE
    bint unborn  # no rule makes one, so all are of one age
    bint counted  # by an ending
    bint inert  # its turn does nothing but age it
    int actions  # a bit for each action
    int health, health_limit
    int spawns, total, persistence, limit, value
    int resource  # a slot among a sprite's holdings, or NONE
    int reach  # the farthest that it sees a target, by the measure of its physics
    double speed, prob
    uint64_t odds  # `prob`, out of 2 ** 24
    double orientation[2]
    bint continuous, singleton, blinkered
    Selection target, exit
    uint64_t rivals[4]  # while one of these kinds is on the board, it cannot be born

    int category[MAX_PLAYERS]
    int width, height
    int time_to_live
    bint anchored, stationary, solid, senses_ground, rotates, air_steering, random_target
    double mass, friction, gravity, max_speed, jump_strength, turn_angle, epsilon
    double ground_speedup, air_slowdown
    double spawn_orientation[2]
    int ammo, min_ammo, ammo_cost
    int spawns_count, ammo_count, prey_count
    int spawns_list[MAX_LIST]
    int ammo_list[MAX_LIST]
    Selection prey_list[MAX_LIST]


cdef struct Effect:
    size_t apply  # an Apply, or an ApplyToAll if `batch`
    bint pays  # it can change a score or a counter
    bint sweeps  # it may visit every sprite
    bint kill_second, kill_resource, pixel_perfect
    int score[MAX_PLAYERS]
    int score_if_killed[MAX_PLAYERS]
    int spawns, value, limit, spend
    int resource, capacity
    int then, timer  # the rule that a timer runs, and its delay
    double prob

    int number  # of its interaction
    int counter[MAX_COUNTERS]
    int counter_else[MAX_COUNTERS]
    bint batch, branches, subtract, force_orientation, take_orientation, align, orient, step_back
    int otherwise, required, at_least, at_most, shield
    int offset_x, offset_y
    double amount
    Selection target
    uint64_t spared[4]
    int choice_count
    int16_t choices[256]


cdef struct Rule:
    size_t run  # a Runner
    uint64_t bit  # in Header.pending; neighbours share one when there are over 64 rules
    uint64_t covers  # the rules that can find no contact when this one finds none
    int contact  # how its sprites meet
    int shield  # the number of the shield that keeps it off for a tick, or NONE
    bint disturbs  # its effect can move its own second sprites
    bint idempotent  # applied to one first sprite again, it changes nothing
    bint final  # applied to any sprite again, it changes nothing and tells no player
    bint noted  # a player may be told of its contacts
    bint tiles_meet  # the level puts a first tile on a second one
    bint spriteless  # a timer's rule, run once on nothing
    int first_tick, every
    int number  # of a timer's interaction
    Selection first, second
    Effect effect


cdef struct Roles:  # the rules in which a kind is the first sprite, and the second
    uint64_t first, second


cdef struct Ending:
    int test, limit, variety
    int low, high
    bint by_score, by_counters
    bint win[MAX_PLAYERS]
    uint8_t weights[256]  # how often each kind is counted


cdef struct Tile:
    int32_t x, y
    int32_t kind
    int32_t fate  # its byte in the state; tiles that cannot die share byte 0


cdef struct Tables:
    int width, height, block
    int max_x, max_y  # the furthest that a sprite can be and still be wholly on the screen
    uint64_t per_block  # 2 ** 40 / block, rounded up, to divide by multiplying
    const uint16_t* halves  # the half cell of each pixel: an odd one lies between two cells
    int bucket_shift
    int sprite_limit
    int last_tick  # lost here, unless a Timeout says otherwise
    int player_count, counter_count
    int actions  # those of every avatar, or 0 if they differ
    void* listener  # or NULL. With one, no barrier refuses a step before its effect is heard of

    int kind_count  # pending timers are kept as records of one more kind
    Kind* kinds
    int turn_count
    int* turn_order
    int rule_count  # edge and collision rules, in order; the timers' rules follow them
    int rules_per_bit
    Rule* rules
    Roles* roles  # for each kind
    int ending_count
    Ending* endings

    Tile* tiles  # sorted by kind
    int* tile_starts  # for each kind, and then their number
    uint64_t* cell_rules  # the rules of what never leaves a cell, by half cells
    int* cell_starts  # cell_tiles[cell_starts[c]:cell_starts[c + 1]] are in cell c
    uint32_t* cell_tiles  # as keys, and only tiles that some rule can meet
    int most_tiles_under  # one sprite

    uint8_t* first_steps  # [from * cells + to]: the direction of a shortest path, or 0; or NULL
    bint tracking  # some sprites remember which other one they are after

    int resource_count
    int stride  # bytes in a record: a Sprite, its holdings, and a Body if any kind has one
    int body_at  # byte offset in a record, or 0
    int fates_at, records_at  # byte offsets in a state


cdef struct Sprite:
    int32_t x, y, last_x, last_y
    double facing_x, facing_y
    int32_t health
    int32_t counter  # a flicker's age, ticks on one heading, sprites made, or a timer's rule
    int16_t idle  # turns since it last moved
    int16_t mark  # a wanderer's heading, or 1 + a spawn point's first tick modulo its cooldown
    uint16_t kind
    uint16_t flags


cdef struct Body:
    double speed, rotation
    int32_t life  # ticks left, or NONE
    int32_t serial  # tells it from every other sprite of the episode
    int32_t quarry  # the serial of the sprite that it is after: 0 for none yet, NONE if dead
    int32_t quarry_x, quarry_y  # where that died
    int32_t lead  # the last cell in which it saw its quarry, plus 2; 0 for none yet
    int32_t pulled_at  # one more than the tick in which it was last pulled
    uint32_t pulled_by  # in that tick, a bit for each interaction
    uint8_t spawns[MAX_LIST]


cdef struct Player:
    double score
    int32_t outcome
    int32_t avatar  # its record, or NONE


cdef struct Herd:  # the sprites of one kind
    int32_t start  # of its records
    int32_t count  # tiles, records and newborns, doomed and disabled ones too
    int16_t disabled
    int16_t restless  # turns until an inert kind has nothing left to update


cdef struct Header:  # a state is this, then Herds, fates and records
    uint64_t rng
    uint64_t pending  # rules whose sprites have moved or met since they were last run
    Player players[MAX_PLAYERS]  # outcomes are all decided at once
    int32_t tick  # GVGAI's clock: -1 before the first move
    int32_t sprite_count
    int32_t next_alarm
    int32_t births
    int16_t recount  # the endings must be checked
    int16_t held  # a StopCounter keeps the game from ending by a count
    int16_t touch_counts[MAX_PLAYERS]
    int32_t counters[MAX_COUNTERS]
    Touch touches[MAX_PLAYERS][MAX_TOUCHES]


cdef struct World:  # a state, and the scratch space for stepping it
    const Tables* tables
    Buffer state
    Header* head
    Herd* herds
    uint8_t* fates
    char* records
    int stride

    uint64_t live  # the rules that have sprites on both sides
    Roles present  # the rules that have a first sprite, and those that have a second
    Roles standing  # the same, for tiles alone
    bint cast_changed  # a kind has died out since those were found
    uint64_t stopping  # all ones if barriers may refuse a step at once in this tick, or else 0
    int action
    bint out_of_memory
    size_t work  # in this tick; beyond MAX_WORK it is cut short, and the state cannot go on
    int newborn_count, doomed_count, falling_count, first_doomed_kind, shield_count
    Buffer nursery  # newborns wait here, so that no record moves while a rule runs
    Buffer falling  # tiles killed in this tick
    Buffer shields  # those raised in this tick, each as 256 * its number + a kind
    Buffer firsts, seconds, buckets


# Returns False only if none of the rule's sprites are in contact.
ctypedef bint (*Runner)(World* world, const Rule* rule) noexcept nogil
ctypedef void (*Turn)(World* world, const Kind* kind, Sprite* first, int count) noexcept nogil
# Returns a report, such as SCORED. A sprite that the effect does not need may be NULL.
ctypedef int (*Apply)(World* world, const Effect* effect, Sprite* it, Sprite* other) noexcept nogil
ctypedef int (*ApplyToAll)(
    World* world, const Effect* effect, Sprite* it, Sprite** others, int count
) noexcept nogil
