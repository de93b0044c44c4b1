"""What a position says of itself, as plain values."""

import enum
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

Kind = Literal["none", "defend", "conquer", "attack"]

RESOURCES = ("food", "wood", "stone", "iron")
LEVIES = ("routine", "save", "raise", "reinforce")
WAYS = ("here", "east", "south-east", "south-west", "west", "north-west", "north-east")


class Terrain(enum.IntEnum):
    """The ground of a cell. Armies cannot enter `WATER`, and `BEYOND` is off the map."""

    PLAIN = 0
    FOREST = 1
    HILLS = 2
    MOUNTAIN = 3
    WATER = 4
    BEYOND = 5


class ArmyOrder(NamedTuple):
    """What one army is to do, and where."""

    kind: Kind
    target: int  # a cell, near or far


class Army(NamedTuple):
    """One army, as it stands."""

    player: int
    slot: int
    cell: int
    strength: int
    rest: int  # turns until it can move
    last_order: Kind


class Realm(NamedTuple):
    """One player's holdings and standing."""

    status: Literal["waiting", "playing", "out"]
    points: int
    lead: float  # of its side, over the best other
    territory: int  # cells
    towns: int
    power: int  # soldiers
    stock: dict[str, int]
    income: dict[str, int]
    capital: int | None
    ally: int | None
    wish: int | None  # whom it offers an alliance, or keeps one with
    outcome: Literal["win", "loss", "draw"] | None


class Cell(NamedTuple):
    """One cell of land, as it stands."""

    owner: int | None
    town: bool
    worth: int  # in points
    garrison: int
    cover: float  # what an army that stands here multiplies its strength by
    besieger: int | None
    siege: int  # how much of the garrison is overcome
    fought: bool  # in the last turn
    hidden: bool  # by fog, in a view from `seen_by`


class ArmyIntent(NamedTuple):
    """What one army of a swarm wanted, and what it settled on."""

    slot: int
    kind: Kind
    target: int | None
    value: float
    help_factor: float
    calls: bool  # for help, being too weak for its target
    follows: int  # the slot whose intent it carries out: its own, unless it came to help

    def sentence(self, cells: dict[int, int]) -> str:
        """The same in words, given the cell of the army in each slot."""
        wish = "has no target"
        if self.target is not None:
            wish = f"wants to {self.kind} #{self.target}, worth {self.value:.3g}"
        wish += ", and calls for help" * self.calls
        helps = f" It helps the army at #{cells[self.follows]}." * (self.follows != self.slot)
        return f"The army at #{cells[self.slot]} {wish}.{helps}"


class Plan(NamedTuple):
    """A swarm's turn. The influence maps have an entry for each cell."""

    player: int
    action: NDArray[np.int64]
    intents: tuple[ArmyIntent, ...]
    value: NDArray[np.float64]  # in points
    danger: NDArray[np.float64]  # in soldiers
    rounds: int
    reconsiderations: int
    rollbacks: int
