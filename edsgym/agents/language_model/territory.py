"""Territory in words: each army with what is around it, and an order for each."""

import random
import re
from typing import Any

from edsgym._core.territory.records import LEVIES, WAYS, Army, Terrain
from edsgym.agents.language_model.questions import Question
from edsgym.agents.language_model.replies import Invalid, Menu, expect_no_doubt
from edsgym.envs.territory.game import ORDERS

_RULES = """Territory is a strategy game on a map of hexagons. All players give their orders at \
once, and there is no chance. Your points are the worth of your land, plus one for every two enemy \
soldiers that you destroy in battles that you win. The most points after the last turn win. A \
player with no town is out.

Each army stays or moves one cell, with one of these orders.
- conquer: besiege land that is not yours. The army's soldiers are added to the siege each turn, \
and the cell is yours when the sum reaches its garrison. A siege that pauses starts again.
- attack: move, and fight with a bonus of 1.25.
- defend: stay, or move on your own land, and fight with a bonus of 1.5.
- none: do nothing.
Enemies in one cell fight. A side's power is its soldiers times their bonus, times the cell's \
cover if they did not move. The stronger side survives with losses, and the other is destroyed. An \
army that enters forest or hills cannot move for a turn, or for two in mountains. Water is \
impassable. Land yields the resources from which your towns recruit by themselves."""
_TREATIES = """ Two players are allies while each wishes for the other. Allies do not fight, share \
their points and win together. Add "treaty: ..." to an action to change your wish."""
_LEVY = """ Add "levy: ..." to an action to save your resources, or to spend them only on raising \
new armies or on reinforcing."""
_FOG = " Under fog, the counts of other players' cells and soldiers are only of those that you see."
_ENTRY = re.compile(r"(?i)\b(army[ #_]*[0-9]{1,9}|treaty|levy)\b")


class TerritoryQuestion(Question):
    """A menu for each entry of the action. One that the answer leaves out is 0, or no order."""

    form = 'an order for each army, as in "army 1: conquer east; army 2: defend here"'

    def __init__(self, game: Any, state: Any, player: int) -> None:
        self.game, self.state, self.player = game, state.seen_by(player), player
        self.armies = {army.slot: army for army in self.state.armies if army.player == player}
        self.cells, choices = self.state.cells, state.legal_actions(player).choices
        orders = [_turned(name) if state.flipped(player) else name for name in ORDERS]
        entries = {f"army {slot + 1}": (slot, orders) for slot in sorted(self.armies)}
        has_levy = bool(game.settings["own_levy"])
        if game.players > 2:
            others = [_letter((player + step) % game.players) for step in range(1, game.players)]
            wishes = ["unchanged", "alone", *(f"ally {letter}" for letter in others)]
            entries["treaty"] = len(choices) - 1 - has_levy, wishes
        if has_levy:
            entries["levy"] = len(choices) - 1, list(LEVIES)
        self.size = len(choices)
        self.menus = {
            label: (entry, Menu(dict(enumerate(names)), list(choices[entry]), numbered=False))
            for label, (entry, names) in entries.items()
        }

    def rules(self) -> str:
        more = _TREATIES * ("treaty" in self.menus) + _LEVY * ("levy" in self.menus)
        return f"{_RULES}{more}{_FOG * self.state.fog}\n\nYou are player {_letter(self.player)}."

    def position(self) -> str:
        lines, board = [self.game.text(self.state, None, ())], self.state.board
        for slot, army in sorted(self.armies.items()):
            row, column = divmod(army.cell, board.width)
            place = sum(board.terrain[army.cell - column : army.cell + 1] != Terrain.BEYOND)
            lines.append(
                f"\nYour army {slot + 1} has {army.strength} soldiers, in cell {place} of row "
                f"{row + 1}" + f", and cannot move for {army.rest} turns" * (army.rest > 0) + "."
            )
            around = zip(WAYS, (army.cell, *board.neighbours(army.cell)), strict=True)
            lines += [f"  {way}: {self._told(n, army)}" for way, n in around if n in self.cells]
        for seat, realm in enumerate(self.state.players):
            if realm.wish is not None:
                lines.append(f"{_letter(seat)} wishes for {_letter(realm.wish)} as its ally.")
        return "\n".join(lines)

    def _told(self, number: int, own: Army) -> str:
        cell, terrain = self.cells[number], Terrain(self.state.board.terrain[number])
        words = [terrain.name.lower() + " with a town" * cell.town]
        words.append("free" if cell.owner is None else f"owned by {_letter(cell.owner)}")
        words += [f"worth {cell.worth}", f"garrison {cell.garrison}", f"cover {cell.cover:g}"]
        if cell.besieger is not None:
            words.append(f"siege by {_letter(cell.besieger)} at {cell.siege}")
        others = (army for army in self.state.armies if army.cell == number and army != own)
        words += [f"{army.strength} soldiers of {_letter(army.player)}" for army in others]
        return ", ".join(words)

    def actions(self) -> str:
        menus = [f"{label}: {menu.listing()}" for label, (_, menu) in self.menus.items()]
        return "\n".join(["\nLegal orders:", *(menus or ["none"])])

    def read(self, text: str, is_marked: bool) -> Any:
        before, *parts = _ENTRY.split(text)
        if not parts:
            Menu({0: "none"}, [0], numbered=False).read(before, is_marked)
        action: dict[int, int] = {}
        for word, order in zip(parts[::2], parts[1::2], strict=True):
            label = re.sub(r"[ #_]*([0-9]+)", r" \1", word.lower())
            if label not in self.menus:
                raise Invalid(f"you have no {label}")
            entry, menu = self.menus[label]
            try:
                chosen = menu.read(order, True)
            except Invalid as fault:
                raise Invalid(f"for {label}, {fault}") from None
            if action.setdefault(entry, chosen) != chosen:
                raise Invalid(f"it gives {label} more than one order")
        expect_no_doubt(before)
        return [action.get(entry, 0) for entry in range(self.size)]

    def at_random(self, rng: random.Random) -> Any:
        chosen = {entry: rng.choice(menu.legal) for entry, menu in self.menus.values()}
        return [chosen.get(entry, 0) for entry in range(self.size)]

    def written(self, action: Any) -> str:
        orders = (f"{name}: {menu.label(action[n])}" for name, (n, menu) in self.menus.items())
        return "; ".join(orders) or "none"


def _letter(player: int) -> str:
    return chr(ord("A") + player)


def _turned(order: str) -> str:
    """What an order means on the printed map, for a player whose actions are turned half round."""
    kind, _, way = order.partition(" ")
    return f"{kind} {WAYS[(WAYS.index(way) + 2) % 6 + 1]}" if way in WAYS[1:] else order
