"""The mouse, the keys and the side panel of `edsgym play Territory`."""

import argparse
import textwrap
from collections.abc import Iterator
from typing import Any, Literal

from edsgym._core.territory.records import RESOURCES, Kind
from edsgym.agents import Agent
from edsgym.agents.swarm import Swarm
from edsgym.cli.play import chosen_setups, env_of, watched
from edsgym.envs.single import GameEnv
from edsgym.envs.territory import Army, ArmyOrder, State, Terrain, TerritoryGame
from edsgym.render import territory
from edsgym.render.palette import Pixels
from edsgym.render.territory.canvas import Hexes
from edsgym.render.window import Window

KINDS: dict[str, Kind] = {"a": "attack", "c": "conquer", "d": "defend"}
VIEWS = (None, territory.value_map, territory.danger_map, territory.negotiation)
FPS = 30
ROOM = 640  # pixels of height for the map


def play(game: TerritoryGame, args: argparse.Namespace) -> None:
    env = env_of(game, chosen_setups(game, args)[0], args)
    agent, names = watched(args, env), list(env.names)
    names[env.player] = agent.name if agent else "You"
    TerritoryWindow(env, names, agent).run(args.seed % 2**64, args.fps if agent else None)


class TerritoryWindow(Window):
    """A person plays a seat, or watches `agent` play it. An order stands until it is done."""

    def __init__(self, env: GameEnv, names: list[str], agent: Agent | None = None) -> None:
        super().__init__()
        self.env, self.names, self.agent, self.you = env, names, agent, env.player
        self.orders: dict[int, ArmyOrder] = {}
        self.selected: int | None = None
        self._wish: int | Literal["keep"] | None = "keep"
        self._advised: set[int] = set()  # slots whose order, from the swarm, is for one turn
        self._kind: Kind | None = None  # forced by a key, for the next target
        self._view, self._ended, self._beats = 0, False, 0
        self._pace: int | None = None
        self._picture: Pixels | None = None  # kept until a key or a click, as drawing is slow

    def run(self, seed: int, pace: int | None = None) -> None:
        """With a `pace`, in turns a second, the turns end by themselves."""
        self.restart(seed)
        self._pace = pace
        self.loop("edsgym: Territory", FPS, self.hexes.height + 92)
        if not self._ended:
            self._report("stopped")

    def restart(self, seed: int | None) -> None:
        self.env.reset(seed=seed)
        board = self.env.state.board
        self.hexes = Hexes(board, min(42, ROOM // (3 * board.radius + 2)))
        self.orders, self._ended = {}, False
        self._begin_turn()

    def _begin_turn(self) -> None:
        self.seen: State = self.env.state.seen_by(self.you)
        self._cells, self._players = self.seen.cells, self.seen.players
        self._armies = {army.slot: army for army in self.seen.armies if army.player == self.you}
        self.orders = {slot: order for slot, order in self.orders.items() if self._stands(slot)}
        self._wish, self._kind, self._advised = "keep", None, set()
        self._select_idle()

    def _stands(self, slot: int) -> bool:
        army, (kind, target) = self._armies.get(slot), self.orders[slot]
        if army is None or army.last_order == "none" or slot in self._advised:  # "none": a new army
            return False
        if kind == "conquer":
            return not self._is_friend(self._cells[target].owner)
        return kind == "defend" or army.cell != target

    def _is_friend(self, player: int | None) -> bool:
        return player is not None and player in (self.you, self._players[self.you].ally)

    def _select_idle(self) -> None:
        idle = [slot for slot in self._armies if slot not in self.orders]
        self.selected = idle[0] if idle and self.agent is None and not self._ended else None

    def advance(self) -> None:
        self._beats += 1
        if self._pace and not self._ended and self._beats % max(1, FPS // self._pace) == 0:
            self.press("space")

    def click(self, x: int, y: int, right: bool = False) -> None:
        if self._ended or self.agent is not None:
            return
        cell, self._picture = self.hexes.cell_at(x, y), None
        if cell is None or cell not in self._cells:
            self.selected = None
        elif not right and self.selected is not None:
            self._send(self._armies[self.selected], cell)
        else:
            self._select([slot for slot, army in self._armies.items() if army.cell == cell])
            if right and self.selected is None:
                self._court(self._cells[cell].owner)

    def press(self, key: str) -> None:
        self._picture = None
        if key == "r":
            self.restart(None)
        elif self._ended:
            return
        elif key == "v":
            self._view = (self._view + 1) % len(VIEWS)
        elif key in ("return", "enter", "space"):
            self._end_turn()
        elif self.agent is None:
            self._command(key)

    def _command(self, key: str) -> None:
        if key == "tab":
            self._select(list(self._armies))
        elif key in KINDS:
            self._kind = None if self._kind == KINDS[key] else KINDS[key]
        elif key == "n" and self.selected is not None:
            self.orders.pop(self.selected, None)
        elif key == "s":
            advice = self.seen.orders(self.you, Swarm().act(self.seen, self.you))
            self._advised |= advice.keys() - self.orders.keys()
            self.orders = advice | self.orders
            self._select_idle()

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
        if len(self._players) > 2 and player not in (None, self.you):
            wished = self._players[self.you].wish if self._wish == "keep" else self._wish
            self._wish = None if wished == player else player

    def _end_turn(self) -> None:
        if self.agent is None:
            action: Any = self.seen.action(self.you, self.orders, wish=self._wish)
        else:
            action = self.agent.predict(self.env.observe())[0]
        *_, self._ended, _, info = self.env.step(action)
        self._begin_turn()
        if self._ended:
            self._view = 0
            self._report(info["outcome"])

    def _report(self, outcome: str) -> None:
        state = self.env.state
        print(
            f"Territory: {outcome}, score {state.lead(self.you):g}, {state.turn} ticks", flush=True
        )

    def picture(self) -> Pixels:
        if self._picture is None:
            self._picture = self._draw()
        return self._picture

    def _draw(self) -> Pixels:
        if draw := VIEWS[self._view]:
            return draw(self.seen, Swarm().plan(self.seen, self.you), self.hexes.size)
        selected = None if self.selected is None else self._armies[self.selected].cell
        state = self.env.state if self._ended else self.seen
        return territory.frame(
            state,
            {self.you: self.orders},
            names=self.names,
            size=self.hexes.size,
            selected=selected,
        )

    def panel(self) -> Iterator[str]:
        you, pointed = self._players[self.you], self.hexes.cell_at(*self.pointer)
        if self._ended:
            yield f"> A {you.outcome}. Press R for a new map."
        elif self.agent is not None:
            yield "> Space plays a turn."
        elif self.selected is None:
            yield "> Space ends the turn."
        else:
            army = self._armies[self.selected]
            yield f"> Click a cell for army {army.slot + 1} to {self._kind or 'go to'}."
            yield f"{army.strength} soldiers" + (f", resting for {army.rest}" if army.rest else "")
        yield from [""] * (1 + (self.selected is None))
        yield from textwrap.wrap(", ".join(f"{you.stock[r]} {r}" for r in RESOURCES), 40)
        yield from self._treaty_lines()
        yield ""
        if self.agent is None:
            yield from _HELP if len(self._players) > 2 else _HELP[:-1]
        yield "V shows what the swarm would think."
        yield "R starts again, Esc quits."
        yield ""
        if pointed is not None and pointed in self._cells:
            yield from self._cell_lines(pointed)

    def _treaty_lines(self) -> Iterator[str]:
        you = self._players[self.you]
        wish = you.wish if self._wish == "keep" else self._wish
        if you.ally is not None:
            yield f"{'Allied with' if wish == you.ally else 'Leaving'} {self.names[you.ally]}."
        if wish is not None and wish != you.ally:
            yield f"You ask {self.names[wish]} to ally."
        for number, player in enumerate(self._players):
            if player.wish == self.you and number != you.ally:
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
    "A click attacks a foe, conquers land",
    "or defends yours. A, C or D overrides.",
    "Right-click or Tab picks another army.",
    "N cancels its order.",
    "S lets the swarm order the rest.",
    "Space ends the turn.",
    "Right-click a player's land to ally or part.",
)
