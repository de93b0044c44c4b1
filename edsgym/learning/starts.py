"""Where episodes begin, other than at the beginning.

Some begin part of the way through a game that was won (Salimans and Chen, 2018). On a level that is
seldom won, others return to a place that has seldom been reached (Ecoffet et al., 2021).
"""

import dataclasses
from collections.abc import Hashable
from typing import Any, NamedTuple

import numpy as np

from edsgym._core.model import View
from edsgym._core.network.inference import Visits

KEPT_WINS = 200
MOST_LEVELS = 50  # with more, a level comes round too seldom for an archive to help
MOST_CELLS = 20_000  # in the archives of all levels
CANDIDATES = 12  # of which the least visited is returned to
RETURNING = 2.0  # to `starts`: the share of episodes that return, on a level that is never won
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


@dataclasses.dataclass
class Archive:
    """For each cell of a level, the earliest state that has been seen there."""

    visits: Visits
    trails: dict[int, Trail] = dataclasses.field(default_factory=dict)
    cells: list[int] = dataclasses.field(default_factory=list)
    win_rate: float = 0.0


class Starts:
    def __init__(self, share: float, rng: np.random.Generator) -> None:
        self.share, self.rng = share, rng
        self._wins: dict[Hashable, list[Any]] = {}
        self._archives: dict[Hashable, Archive] | None = {} if share and RETURNING else None

    def add_win(self, states: list[Any], by: str, whole: bool) -> None:
        """Only the latest of a level is kept, so that easy levels do not crowd out the others."""
        if states:
            self._wins[getattr(states[0], "level_name", None), by, whole] = states
            if len(self._wins) > KEPT_WINS:
                del self._wins[next(iter(self._wins))]

    def archive_of(self, state: Any) -> Archive | None:
        if self._archives is None:
            return None
        if (level := getattr(state, "level_name", None)) not in self._archives:
            if len(self._archives) == MOST_LEVELS:
                self._archives = None
                return None
            self._archives[level] = Archive(Visits(_stands_still(state)))
        return self._archives[level]

    def add_cell(self, archive: Archive, cell: int, trail: Trail) -> None:
        if cell not in archive.trails:
            archive.cells.append(cell)
        archive.trails[cell] = trail
        if len(archive.cells) * len(self._archives or ()) > MOST_CELLS:
            place = max(self._candidates(archive))[1]
            archive.cells[place], archive.cells[-1] = archive.cells[-1], archive.cells[place]
            del archive.trails[archive.cells.pop()]

    def _candidates(self, archive: Archive) -> list[tuple[int, int]]:
        """The visits to a few cells, each with its place in the list."""
        places = (self.rng.random(CANDIDATES) * len(archive.cells)).astype(int).tolist()
        return [(archive.visits.count(archive.cells[place]), place) for place in places]

    def draw(self, opening: Any) -> tuple[Any, Trail | None]:
        """The state to start from in place of a level's opening, and the way there."""
        archive, draw = self.archive_of(opening), self.rng.random()
        word = int(self.rng.bit_generator.random_raw())
        if self._wins and draw < self.share:
            states = list(self._wins.values())[word % len(self._wins)]
            trail = Trail(states[(word >> 32) % len(states)], None, whole=False)
        elif (
            archive and archive.cells and 1 - draw < RETURNING * self.share * (1 - archive.win_rate)
        ):
            cell = archive.cells[min(self._candidates(archive))[1]]
            archive.visits.add(cell)  # or a state in which all moves lose would stay rare
            trail = archive.trails[cell]
        else:
            return opening, None
        return trail.state.copy(word), trail


def _stands_still(state: Any) -> bool:
    """Whether only the player's moves change anything, as in a puzzle."""
    view = View(state.copy())
    if view.idle_action is None:
        return False
    keys = []
    for _ in range(20):
        view.step(view.idle_action)
        keys.append(view.key())
    return len(set(keys[10:])) == 1
