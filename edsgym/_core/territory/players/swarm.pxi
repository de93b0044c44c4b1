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
    "diplomacy", "needs", "owned_maps", "value_spread",
)

cdef double ALARM = 1  # so the help factor is 2 at most


cdef class Swarm(Commander):
    """Swarm(*, assign=None, **parts)\n--\n
    Cunha's decentralised player. Any of its `PARTS` can be turned off by keyword.

    `assign` replaces the selfish phase: from scores of shape (armies, cells), minus infinity where
    there is nothing to do, it returns a column for each row, or -1.
    """

    cdef Economist economist
    cdef Strategist strategist
    cdef Diplomat diplomat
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
        self.economist = Economist(self.settings["owned_maps"], self.settings["needs"])
        self.strategist = Strategist(self.settings["owned_maps"], self.settings["danger_map"])
        self.diplomat = Diplomat() if self.settings["diplomacy"] else None

    cdef int command(self, State seen, int player, Orders* orders) except -1:
        cdef Situation* now = self.deliberate(&seen.world, player, orders)
        self.actions += now.talks.unit_count
        self.reconsiderations += now.talks.reconsiderations
        free(now)
        return 0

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
        cdef Situation* now = <Situation*>malloc(sizeof(Situation))
        if now == NULL:
            raise MemoryError
        try:
            now.world, now.player = world, player
            now.spreads_value = self.settings["value_spread"]
            count_foes(world, player, &now.foes)
            self.economist.appraise(world, player, now.values)
            self.strategist.assess(world, player, &now.foes, now.danger)
            convene(now)
            score_targets(now)
            self.agree(now)
        except BaseException:
            free(now)
            raise
        carry_out(now, orders)
        if self.diplomat is not None and has_diplomacy(world):
            orders.treaty = self.diplomat.treaty(world, player)
        return now

    cdef int agree(self, Situation* now) except -1:
        cdef int unit, units = now.talks.unit_count, targets = now.talks.target_count
        now.talks.alarm = ALARM if self.settings["help_factor"] else 0
        now.talks.unique = self.settings["unique_targets"]
        if self.settings["assign"] is None or units == 0:
            choose_selfishly(&now.talks)
        else:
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
        declare(&now.talks)
        if self.settings["negotiation"]:
            negotiate(&now.talks)
        return 0

    def __repr__(self):
        changed = [f"{name}=False" for name in PARTS if not self.settings[name]]
        if self.settings["assign"] is not None:
            changed.append(f"assign={getattr(self.settings['assign'], '__name__', '...')}")
        return f"Swarm({', '.join(changed)})"


cdef void convene(Situation* now) noexcept:
    """Make units of the armies. The strongest is the most adequate, and chooses first."""
    cdef const Army* armies = now.world.players[now.player].armies
    cdef int slot, unit, count = 0
    for slot in range(SLOTS):
        if armies[slot].strength:
            unit = count
            while unit and armies[now.slots[unit - 1]].strength < armies[slot].strength:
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


cdef object intent_of(const Situation* now, int index):
    cdef const Unit* unit = &now.units[index]
    cdef int slot = now.slots[index], leader = now.slots[unit.follows]
    if unit.target == NO_TARGET:
        return ArmyIntent(slot, kind_name(NO_ORDER), None, 0.0, 1.0, False, leader)
    cdef int cell = own_cell(now.world, now.player, unit.target)
    cdef double value = now.scores[index * now.talks.target_count + unit.target]
    kind = kind_name(purpose(now, cell))
    return ArmyIntent(slot, kind, cell, value, unit.help_factor, unit.calls, leader)
