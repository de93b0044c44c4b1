"""All that a swarm works out in one turn. Armies are units, numbered from the strongest down."""

from edsgym._core.negotiation cimport Talks, Unit
from edsgym._core.territory.layout cimport MOST_CELLS, SLOTS, Army, Orders, World
from edsgym._core.territory.players.commander cimport Foes


cdef struct Situation:
    const World* world
    int player
    bint spreads_value
    int[SLOTS] slots
    Unit[SLOTS] units
    Talks talks

    # By cell.
    Foes foes
    double[MOST_CELLS] values
    double[MOST_CELLS] gains  # from conquering it
    char[MOST_CELLS] left_to_ally
    int[MOST_CELLS] danger  # in hundredths of a soldier
    signed char[SLOTS][MOST_CELLS] first_ways  # of each unit's best route there

    # By target, which is a cell as the player numbers them.
    double[SLOTS * MOST_CELLS] scores
    double[MOST_CELLS] needs
    char[MOST_CELLS] taken


cdef inline const Army* army_of(const Situation* now, int unit) noexcept:
    return &now.world.players[now.player].armies[now.slots[unit]]


cdef int purpose(const Situation* now, int cell) noexcept
cdef void score_targets(Situation* now) noexcept
cdef void carry_out(const Situation* now, Orders* orders) noexcept
