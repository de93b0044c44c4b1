"""A setup: what a command or a tournament plays for one level."""

import dataclasses
import itertools
from collections.abc import Iterable
from typing import Any, Self


@dataclasses.dataclass(frozen=True)
class Setup:
    """A level of a game, and who sits where.

    Attributes:
        level: the level's name.
        settings: those of the game that make it this level.
        opponents: the names of the world's own players for the other seats, if it has such.
        seat: the agent's.
        rival: in a round robin, the name of the agent that has all the other seats.
    """

    level: str
    settings: dict[str, Any]
    opponents: list[str] | None = None
    seat: int = 0
    rival: str | None = None

    @property
    def label(self) -> str:
        """What a tournament's table calls it."""
        return self.level if self.rival is None else f"{self.level} seat {self.seat} v {self.rival}"

    def saved(self) -> dict[str, Any]:
        """What a tournament's settings keep under its label."""
        if self.rival is not None:
            return {"settings": self.settings, "seat": self.seat, "rival": self.rival}
        return {"settings": self.settings} | (
            {"opponents": self.opponents} if self.opponents else {}
        )

    @classmethod
    def from_saved(cls, label: str, saved: dict[str, Any]) -> Self:
        """The setup that a tournament's settings keep under a label."""
        seating = saved.get("opponents"), saved.get("seat", 0), saved.get("rival")
        return cls(label.removesuffix(cls("", {}, *seating).label), saved["settings"], *seating)


def paired(setups: Iterable[Setup], rivals: Iterable[str], seats: Iterable[int]) -> list[Setup]:
    """Each setup from each seat against each rival."""
    pairings = itertools.product(setups, seats, rivals)
    return [dataclasses.replace(each, seat=seat, rival=rival) for each, seat, rival in pairings]


def without_opponents(setups: Iterable[Setup]) -> list[Setup]:
    """What is left of a world's setups once rivals take the seats of its own opponents."""
    if not (setups := list(setups))[0].opponents:
        return setups
    distinct = {
        " ".join(f"{name}={value}" for name, value in setup.settings.items()): setup.settings
        for setup in setups
    }
    return list(itertools.starmap(Setup, distinct.items()))
