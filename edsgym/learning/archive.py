"""States that training has seldom reached, to which it can return (Ecoffet et al., 2021)."""

import pickle
from typing import Any, NamedTuple

import numpy as np

from edsgym._core.model import View
from edsgym._core.network.inference import Visits

MOST_CELLS, MOST_BYTES = 4000, 2**24  # of a level
CANDIDATES = 12  # of which the least visited is returned to, or the most visited is forgotten
RESULTS_REMEMBERED = 20


class Trail(NamedTuple):
    """A state, and some of those that led to it."""

    state: Any
    before: "Trail | None"
    whole: bool = True  # it goes back to the beginning

    def states(self) -> list[Any]:
        found, trail = [self.state], self
        while trail.before:
            found.append((trail := trail.before).state)
        return found


class Archive:
    """For each cell of a level, about the earliest state that has been seen there."""

    def __init__(self, opening: Any, rng: np.random.Generator) -> None:
        self.visits, self.win_rate, self._rng = Visits(_stands_still(opening)), 0.0, rng
        self._room = min(MOST_CELLS, 1 + MOST_BYTES // len(pickle.dumps(opening)))
        self._trails: dict[int, Trail] = {}
        self._cells: list[int] = []

    def note_result(self, won: bool) -> None:
        self.win_rate += (won - self.win_rate) / RESULTS_REMEMBERED

    def add(self, cell: int, trail: Trail) -> None:
        if cell not in self._trails:
            if len(self._cells) < self._room:
                self._cells.append(cell)
            else:
                place = max(self._candidates())[1]
                del self._trails[self._cells[place]]
                self._cells[place] = cell
        self._trails[cell] = trail

    def rare_trail(self) -> Trail | None:
        if not self._cells:
            return None
        cell = self._cells[min(self._candidates())[1]]
        self.visits.add(cell)  # or a state in which all moves lose would stay rare
        return self._trails[cell]

    def _candidates(self) -> list[tuple[int, int]]:
        """The visits to a few cells, each with its place in the list."""
        places = (self._rng.random(CANDIDATES) * len(self._cells)).astype(int).tolist()
        return [(self.visits.count(self._cells[place]), place) for place in places]


def _stands_still(state: Any) -> bool:
    """Whether only the player's moves change anything, as in a puzzle."""
    view, keys = View(state.copy()), []
    if view.idle_action is None:
        return False
    for _ in range(20):
        view.step(view.idle_action)
        keys.append(view.key())
    return len(set(keys[10:])) == 1
