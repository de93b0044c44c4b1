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
MOST_RETURNS, FEWEST_RETURNS = 2.6, 0.3  # times the share, on a level that is never or always won
EXPLORING = 0.3  # the share of returns to a rare cell, once there is a win to return to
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
        self._wins: dict[tuple[Hashable, str, bool], list[Any]] = {}
        self._archives: dict[Hashable, Archive] | None = {} if share else None

    def add_win(self, states: list[Any], by: str, whole: bool) -> None:
        """Only the latest of a level is kept, so that easy levels do not crowd out the others."""
        if states:
            self._wins[_level_of(states[0]), by, whole] = states
            if len(self._wins) > KEPT_WINS:
                del self._wins[next(iter(self._wins))]

    def archive_of(self, state: Any) -> Archive | None:
        if self._archives is None:
            return None
        if (level := _level_of(state)) not in self._archives:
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

    def lacks_win(self, state: Any) -> bool:
        """Whether the state's level keeps coming round, and nobody has won it from its start."""
        level = _level_of(state)
        is_won = any((level, by, True) in self._wins for by in ("teacher", "learner"))
        return bool(self._archives) and not is_won

    def draw(self, opening: Any) -> tuple[Any, Trail | None]:
        """The state to start from in place of a level's opening, and the way there."""
        archive, level = self.archive_of(opening), _level_of(opening)
        share, wins = self.share, list(self._wins.values())
        if archive:
            share *= MOST_RETURNS - (MOST_RETURNS - FEWEST_RETURNS) * archive.win_rate
            wins = [states for key, states in self._wins.items() if key[0] == level]
        if self.rng.random() >= share:
            return opening, None
        word = int(self.rng.bit_generator.random_raw())
        if archive and archive.cells and (not wins or self.rng.random() < EXPLORING):
            cell = archive.cells[min(self._candidates(archive))[1]]
            archive.visits.add(cell)  # or a state in which all moves lose would stay rare
            trail = archive.trails[cell]
        elif wins:
            states = wins[word % len(wins)]
            trail = Trail(states[(word >> 32) % len(states)], None, whole=False)
        else:
            return opening, None
        return trail.state.copy(word), trail


def _level_of(state: Any) -> Hashable:
    return getattr(state, "level_name", None)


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
