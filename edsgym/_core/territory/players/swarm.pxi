"""The swarm player: its agents draw the maps, and its armies negotiate over them."""

from libc.stdlib cimport free, malloc
from libc.string cimport memcpy, memset

from edsgym._core.arrays cimport data_of
from edsgym._core.territory.layout cimport (
    NO_ORDER, PLAYING, SLOTS, Army, Orders, World, has_diplomacy, own_cell,
)

import numpy as np

from edsgym._core.territory.records import ArmyIntent, Plan

PARTS = (
    "negotiation", "help_factor", "unique_targets", "danger_map",
    "diplomacy", "needs", "owned_maps", "value_spread", "strongest_first", "occupant_claim",
)

cdef enum:  # a bit for each
    NEGOTIATION = 1
    HELP_FACTOR = 2
    UNIQUE_TARGETS = 4
    DANGER_MAP = 8
    DIPLOMACY = 16
    NEEDS = 32
    OWNED_MAPS = 64
    VALUE_SPREAD = 128
    STRONGEST_FIRST = 256
    OCCUPANT_CLAIM = 512
    EVERY_PART = 1023

cdef double ALARM = 1  # so the help factor is 2 at most


cdef class Swarm(Commander):
    """Swarm(*, assign=None, **parts)\n--\n
    Cunha's decentralised player. Any of its `PARTS` can be turned off by keyword.

    `assign` replaces the selfish phase: from scores of shape (armies, cells), minus infinity where
    there is nothing to do, it returns a column for each row, or -1.
    """

    cdef int parts
    cdef readonly long long actions, reconsiderations  # counted over all its turns

    def __cinit__(self):
        Swarm.__init__(self)  # a subclass may not

    def __init__(self, *, assign=None, **parts):
        for name in parts:
            if name not in PARTS:
                raise TypeError(f"a swarm's parts are {', '.join(PARTS)}; not {name!r}")
        if assign is not None and not callable(assign):
            raise TypeError(f"assign is a function of the scores, not {assign!r}")
        self.settings = {name: bool(parts.get(name, True)) for name in PARTS} | {"assign": assign}
        self.parts = sum([self.settings[name] << bit for bit, name in enumerate(PARTS)])

    cdef int command(self, State seen, int player, Orders* orders) except -1:
        cdef Situation* now = self.deliberate(&seen.world, player, orders)
        self.actions += now.talks.unit_count
        self.reconsiderations += now.talks.reconsiderations
        free(now)
        return 0

    def last_reasons(self):
        """Tell each army's intent at the last `act`, until that state moves on.

        With `assign` it tells nothing, as that function may not answer alike twice.
        """
        if self.asked is None or self.settings["assign"] is not None:
            return []
        state, player, tick = self.asked
        if state.tick != tick or player not in state.movers:
            return []
        cells = {army.slot: army.cell for army in state.armies if army.player == player}
        return [intent.sentence(cells) for intent in self.plan(state, player).intents]

    def plan(self, State state not None, player):
        """The action that `act` would give, with the maps and the intents behind it."""
        cdef int cell, unit, number = state.player_number(player)
        if state.world.players[number].status != PLAYING:
            raise ValueError(f"player {number} is not in play")
        cdef State seen = state.view(number)
        cdef Orders orders
        memset(&orders, 0, sizeof(orders))
        cdef Situation* now = self.deliberate(&seen.world, number, &orders)
        try:
            return Plan(
                number,
                state.action_of(number, &orders),
                tuple(sorted([intent_of(now, unit) for unit in range(now.talks.unit_count)])),
                np.array([now.values[cell] for cell in range(now.talks.target_count)]),
                np.array([now.danger[cell] / 100.0 for cell in range(now.talks.target_count)]),
                now.talks.rounds,
                now.talks.reconsiderations,
                now.talks.rollbacks,
            )
        finally:
            free(now)

    cdef Situation* deliberate(self, const World* world, int player, Orders* orders) except NULL:
        """The caller frees the result."""
        cdef Situation* now = new_situation()
        try:
            draw_maps(now, world, player, self.parts)
            convene(now)
            if self.settings["assign"] is None or now.talks.unit_count == 0:
                choose_selfishly(&now.talks)
            else:
                self.assign(now)
            agree(now, orders)
        except BaseException:
            free(now)
            raise
        return now

    cdef int assign(self, Situation* now) except -1:
        cdef int unit, units = now.talks.unit_count, targets = now.talks.target_count
        scores = np.empty((units, targets))
        memcpy(data_of(scores), now.scores, units * targets * sizeof(double))
        chosen = list(self.settings["assign"](scores))
        if len(chosen) != units:
            raise ValueError(f"assign gave {len(chosen)} targets for {units} armies")
        for unit in range(units):
            now.units[unit].target = whole("a target", chosen[unit], NO_TARGET, targets - 1)
            if chosen[unit] != NO_TARGET:
                if not purpose(now, own_cell(now.world, now.player, chosen[unit])):
                    now.units[unit].target = NO_TARGET
        return 0

    def __repr__(self):
        changed = [f"{name}=False" for name in PARTS if not self.settings[name]]
        if self.settings["assign"] is not None:
            changed.append(f"assign={getattr(self.settings['assign'], '__name__', '...')}")
        return f"Swarm({', '.join(changed)})"


cdef Situation* new_situation() except NULL nogil:
    cdef Situation* now = <Situation*>malloc(sizeof(Situation))
    if now == NULL:
        with gil:
            raise MemoryError
    return now


cdef void draw_maps(Situation* now, const World* world, int player, int parts) noexcept nogil:
    now.world, now.player, now.parts = world, player, parts
    now.spreads_value = parts & VALUE_SPREAD
    count_foes(world, player, &now.foes)
    appraise(world, player, parts & OWNED_MAPS != 0, parts & NEEDS, now.values)
    assess(world, player, &now.foes, parts & OWNED_MAPS, parts & DANGER_MAP, now.danger)


cdef int agree(Situation* now, Orders* orders) except -1 nogil:
    """From the units' own targets to the player's orders."""
    declare(&now.talks)
    if now.parts & NEGOTIATION:
        negotiate(&now.talks)
    carry_out(now, orders)
    if now.parts & DIPLOMACY and has_diplomacy(now.world):
        orders.treaty = propose_treaty(now.world, now.player)
    return 0


cdef int swarm_orders(Situation* now, Orders* orders) except -1 nogil:
    """Once the maps are drawn."""
    convene(now)
    choose_selfishly(&now.talks)
    return agree(now, orders)


cdef void convene(Situation* now) noexcept nogil:
    """Make units of the armies, and score their targets. The strongest chooses first."""
    cdef const Army* armies = now.world.players[now.player].armies
    cdef int slot, unit, count = 0
    for slot in range(SLOTS):
        if armies[slot].strength:
            unit = count
            while unit and now.parts & STRONGEST_FIRST:
                if armies[now.slots[unit - 1]].strength >= armies[slot].strength:
                    break
                now.slots[unit] = now.slots[unit - 1]
                unit -= 1
            now.slots[unit] = slot
            count += 1
    for unit in range(count):
        now.units[unit].strength = army_of(now, unit).strength
        now.units[unit].post = own_cell(now.world, now.player, army_of(now, unit).cell)
    now.talks.unit_count, now.talks.target_count = count, now.world.map.cell_count
    now.talks.units, now.talks.scores = now.units, now.scores
    now.talks.needs, now.talks.taken = now.needs, now.taken
    now.talks.alarm = ALARM if now.parts & HELP_FACTOR else 0
    now.talks.unique = now.parts & UNIQUE_TARGETS != 0
    now.talks.occupants_first = now.parts & OCCUPANT_CLAIM
    score_targets(now)


cdef object intent_of(const Situation* now, int index):
    cdef const Unit* unit = &now.units[index]
    cdef int slot = now.slots[index], leader = now.slots[unit.follows]
    if unit.target == NO_TARGET:
        return ArmyIntent(slot, kind_name(NO_ORDER), None, 0.0, 1.0, False, leader)
    cdef int cell = own_cell(now.world, now.player, unit.target)
    cdef double value = now.scores[index * now.talks.target_count + unit.target]
    kind = kind_name(purpose(now, cell))
    return ArmyIntent(slot, kind, cell, value, unit.help_factor, unit.calls, leader)
