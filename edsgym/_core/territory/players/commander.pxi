"""What the compiled players share, and the one that plays at random."""

from libc.stdint cimport uint64_t
from libc.string cimport memset

from edsgym._core.model cimport Component, seed_word
from edsgym._core.rng cimport random_below, scramble
from edsgym._core.territory.layout cimport (
    DEFEND, DEFEND_BONUS, MOST_CELLS, ORDERS, PLAYING, SLOTS, Army, Orders, World, allowed, cover,
    friends, own_order,
)


cdef struct Foes:  # by cell
    int[MOST_CELLS] soldiers
    int[MOST_CELLS] power  # in hundredths, if they stay and do as they did last turn


cdef class Commander(Component):
    """Commander()\n--\n
    Gives all of a player's orders for a turn. It sees only what that player may."""

    cdef tuple asked  # the state, the player and the tick of its last `act`, for its reasons

    uses_seed = False  # Territory has no luck, and seeding costs a third of a reset

    cdef int command(self, State seen, int player, Orders* orders) except -1:
        return 0

    def act(self, state, player):
        """The player's action."""
        if not isinstance(state, State):
            raise ValueError(f"{self.name} plays only Territory, and cannot play {state!r}")
        self.asked = state, player, state.tick
        return self.orders_for(state, player)

    cdef object orders_for(self, State state, player):
        cdef int number = state.player_number(player)
        cdef Orders orders
        memset(&orders, 0, sizeof(orders))
        if state.world.players[number].status == PLAYING:
            self.command(state.view(number), number, &orders)
        return state.action_of(number, &orders)

    @property
    def _is_stateless(self):
        """Whether a saved game needs no copy of it. A subclass or an `assign` may remember."""
        is_ours = type(self).__module__ == __name__
        return is_ours and self.settings.get("assign") is None

    @property
    def name(self):
        return repr(self).removesuffix("()")

    def __repr__(self):
        return f"{type(self).__name__}()"


cdef class RandomOrders(Commander):
    """RandomOrders(seed=0)\n--\n
    Any allowed order but none, for each army. The same seed, map and turn give the same draw."""

    cdef uint64_t seed

    def __init__(self, seed=0):
        self.seed, self.settings = seed_word(seed), {"seed": seed}

    def __repr__(self):
        return f"{type(self).__name__}({self.seed or ''})"

    cdef int command(self, State seen, int player, Orders* orders) except -1:
        cdef const World* world = &seen.world
        cdef uint64_t rng = turn_seed(world, player, self.seed)
        cdef int[ORDERS] options
        cdef int slot, order, count
        for slot in range(SLOTS):
            count = 0
            for order in range(1, ORDERS):
                options[count] = own_order(world, player, order)
                count += allowed(world, player, slot, options[count])
            if count:
                orders.armies[slot] = options[random_below(&rng, count)]
        return 0


cdef uint64_t turn_seed(const World* world, int player, uint64_t seed) noexcept nogil:
    cdef uint64_t rng = scramble(scramble(seed) + world.map.seed)
    return scramble(rng + (world.head.turn << 16) + world.players[player].home)


cdef void count_foes(const World* world, int player, Foes* foes) noexcept nogil:
    cdef int other, slot, bonus
    cdef const Army* army
    memset(foes.soldiers, 0, world.map.cell_count * sizeof(int))
    memset(foes.power, 0, world.map.cell_count * sizeof(int))
    for other in range(world.head.player_count):
        for slot in range(0 if friends(world, player, other) else SLOTS):
            army = &world.players[other].armies[slot]
            bonus = DEFEND_BONUS if army.last_order == DEFEND else 100
            if army.rest and friends(world, other, world.cells[army.cell].owner):
                bonus = DEFEND_BONUS  # it has nothing else to do
            foes.soldiers[army.cell] += army.strength
            foes.power[army.cell] += army.strength * bonus * cover(world, army.cell) // 100
