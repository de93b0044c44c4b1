"""The mouse, the keys and the side panel of Territory."""

from collections.abc import Iterator
from typing import Any, Literal

from edsgym._core.territory.records import RESOURCES, Kind
from edsgym.agents.swarm import Swarm
from edsgym.envs.territory import Army, ArmyOrder, State, Terrain
from edsgym.interactive.turns import TurnSession
from edsgym.parts import Pixels
from edsgym.render import territory
from edsgym.render.territory.canvas import Hexes

KINDS: dict[str, Kind] = {"a": "attack", "c": "conquer", "d": "defend"}
VIEWS = (None, territory.value_map, territory.danger_map, territory.negotiation)
ROOM = 640  # pixels of height for the map


class TerritorySession(TurnSession):
    """A click gives an army an order, which stands until it is done."""

    _view = 0

    def begin(self, seed: int) -> None:
        self.orders: dict[int, ArmyOrder] = {}
        self._given_in: dict[int, dict[int, ArmyOrder]] = {}  # by turn, for `undo`
        self._advised: set[int] = set()  # slots whose order, from an agent, is for one turn
        super().begin(seed)
        board = self.state.board
        self.hexes = Hexes(board, min(42, ROOM // (3 * board.radius + 2)))

    def moved(self) -> None:
        self.seen: State = self.state.seen_by(self.seat)
        self._cells, self._players = self.seen.cells, self.seen.players
        self._armies = {army.slot: army for army in self.seen.armies if army.player == self.seat}
        standing = {slot: order for slot, order in self.orders.items() if self._stands(slot)}
        self.orders = self._given_in.pop(self.state.turn, standing)
        self._wish: int | Literal["keep"] | None = "keep"
        self._kind: Kind | None = None  # forced by a key, for the next target
        self._advised, self._view = set(), 0 if self.over else self._view
        self._picture: Pixels | None = None  # kept until something changes, as drawing is slow
        self._select_idle()

    def _stands(self, slot: int) -> bool:
        army, (kind, target) = self._armies.get(slot), self.orders[slot]
        if army is None or army.last_order == "none" or slot in self._advised:  # "none": a new army
            return False
        if kind == "conquer":
            return not self._is_friend(self._cells[target].owner)
        return kind == "defend" or army.cell != target

    def _is_friend(self, player: int | None) -> bool:
        return player is not None and player in (self.seat, self._players[self.seat].ally)

    def _select_idle(self) -> None:
        idle = [slot for slot in self._armies if slot not in self.orders]
        self.selected = idle[0] if idle and not (self.watching or self.over) else None

    def click(self, x: int, y: int, right: bool = False) -> None:
        cell = self.hexes.cell_at(x, y)
        if self.over or self.watching or cell is None or cell not in self._cells:
            return
        self._picture = None
        if not right and self.selected is not None:
            self._send(self._armies[self.selected], cell)
        else:
            self._select([slot for slot, army in self._armies.items() if army.cell == cell])
            if right and self.selected is None:
                self._court(self._cells[cell].owner)

    def controls(self) -> dict[str, str]:
        return {"space": "End turn"} | super().controls()

    def prompt(self) -> str:
        return ""

    def hand_over(self) -> None:
        super().hand_over()
        self.orders = {}
        self.moved()

    def advised(self, action: Any) -> Iterator[str]:
        self._follow(action)
        yield f"> {self.agent.name} proposes these orders. Idle armies have taken them."
        for slot, (kind, cell) in self.seen.orders(self.seat, action).items():
            ground = Terrain(self.seen.board.terrain[cell]).name.lower()
            yield f"   Army {slot + 1}: {kind} ({ground}, {self._cells[cell].worth} points)"

    def _follow(self, action: Any) -> None:
        """Give an action's orders, for this turn, to the armies that have none."""
        advice = self.seen.orders(self.seat, action)
        self._advised |= advice.keys() - self.orders.keys()
        self.orders, self._picture = advice | self.orders, None
        self._select_idle()

    def command(self, key: str) -> None:
        if self.over:
            return
        self._picture = None
        if key == "v":
            self._view = (self._view + 1) % len(VIEWS)
        elif key in ("return", "enter", "space"):
            self._given_in[self.state.turn] = self.orders
            self.play(self.seen.action(self.seat, self.orders, wish=self._wish))
        elif not self.watching:
            self._command(key)

    def _command(self, key: str) -> None:
        if key == "tab":
            self._select(list(self._armies))
        elif key in KINDS:
            self._kind = None if self._kind == KINDS[key] else KINDS[key]
        elif key == "n" and self.selected is not None:
            self.orders.pop(self.selected, None)
        elif key == "s":
            self._follow(Swarm().act(self.seen, self.seat))

    def _select(self, slots: list[int]) -> None:
        """The next of these after the one selected, so that a pile is gone through."""
        later = [slot for slot in slots if self.selected is not None and slot > self.selected]
        self.selected = next(iter(later or slots), None)

    def _send(self, army: Army, cell: int) -> None:
        foes = any(a.cell == cell and not self._is_friend(a.player) for a in self.seen.armies)
        usual: Kind = "defend" if self._is_friend(self._cells[cell].owner) else "conquer"
        self.orders[army.slot] = ArmyOrder(self._kind or ("attack" if foes else usual), cell)
        self._advised.discard(army.slot)
        self._kind = None
        self._select_idle()

    def _court(self, player: int | None) -> None:
        if len(self._players) > 2 and player not in (None, self.seat):
            wished = self._players[self.seat].wish if self._wish == "keep" else self._wish
            self._wish = None if wished == player else player

    def picture(self) -> Pixels:
        if self._picture is None:
            self._picture = self._draw()
        return self._picture

    def _draw(self) -> Pixels:
        if draw := VIEWS[self._view]:
            return draw(self.seen, Swarm().plan(self.seen, self.seat), self.hexes.size)
        selected = None if self.selected is None else self._armies[self.selected].cell
        state = self.state if self.over else self.seen
        return territory.frame(
            state,
            {self.seat: self.orders},
            names=self.names,
            size=self.hexes.size,
            selected=selected,
        )

    def status(self) -> str:
        if self.over or self.running:
            return super().status()
        if self.watching:
            return "Space plays a turn."
        if self.selected is None:
            return "Space ends the turn."
        army = self._armies[self.selected]
        size = f"{army.strength} soldiers" + (f", resting for {army.rest}" if army.rest else "")
        return f"Click a cell for army {army.slot + 1} ({size}) to {self._kind or 'go to'}."

    def panel(self) -> Iterator[str]:
        you, pointed = self._players[self.seat], self.hexes.cell_at(*self.pointer)
        yield ", ".join(f"{you.stock[r]} {r}" for r in RESOURCES)
        yield from self._treaty_lines()
        yield ""
        if not self.watching:
            yield from _HELP if len(self._players) > 2 else _HELP[:-1]
        yield "V shows what the swarm would think."
        yield ""
        if pointed is not None and pointed in self._cells:
            yield from self._cell_lines(pointed)

    def _treaty_lines(self) -> Iterator[str]:
        you = self._players[self.seat]
        wish = you.wish if self._wish == "keep" else self._wish
        if you.ally is not None:
            yield f"{'Allied with' if wish == you.ally else 'Leaving'} {self.names[you.ally]}."
        if wish is not None and wish != you.ally:
            yield f"You ask {self.names[wish]} to ally."
        for number, player in enumerate(self._players):
            if player.wish == self.seat and number != you.ally:
                yield f"> {self.names[number]} asks you to ally."

    def _cell_lines(self, number: int) -> Iterator[str]:
        cell, board = self._cells[number], self.seen.board
        ground = Terrain(board.terrain[number]).name.capitalize() + ", with a town" * cell.town
        owner = (
            "in fog" if cell.hidden else "free" if cell.owner is None else self.names[cell.owner]
        )
        yield f"{ground} ({owner}): {cell.worth} points"
        crops = zip(board.yields[number], RESOURCES, strict=True)
        yield "Yields " + ", ".join(f"{amount} {name}" for amount, name in crops if amount)
        yield f"Garrison {cell.garrison - cell.siege} of {cell.garrison}, cover x{cell.cover:g}"
        if self.selected is not None and (army := self._armies[self.selected]).cell != number:
            yield f"Turns away: {army.rest + board.distance(army.cell, number)}"


_HELP = (
    "Most points at the end wins.",
    "A click attacks a foe, conquers land or defends yours. A, C or D overrides.",
    "Right-click or Tab picks another army.",
    "N cancels its order.",
    "S lets the swarm order the rest.",
    "Right-click a player's land to ally or part.",
)
