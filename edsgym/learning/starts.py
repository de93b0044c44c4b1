"""Where episodes begin, other than at the beginning.

Some begin part of the way through a game that was won (Salimans and Chen, 2018), and some in a rare
state of a level's `Archive`.
"""

from collections.abc import Hashable
from typing import Any

import numpy as np

from edsgym.learning.archive import Archive, Trail

KEPT_WINS = 200
MOST_LEVELS = 50  # with more, a level comes round too seldom for an archive to help
MOST_RETURNS, FEWEST_RETURNS = 2.6, 0.3  # times the share, on a level that is never or always won
EXPLORING = 0.3  # the share of returns that are to a rare state, once there is a win to return to

Wins = dict[tuple[Hashable, bool], list[Any]]  # by level, and whether they begin at its start


class Starts:
    def __init__(self, share: float, rng: np.random.Generator) -> None:
        self.share, self.rng = share, rng
        # Each has its own, or the learner's many would crowd out the teacher's few.
        self._wins: dict[str, Wins] = {"teacher": {}, "learner": {}}
        self._archives: dict[Hashable, Archive] | None = {} if share else None

    def add_win(self, states: list[Any], by: str, whole: bool) -> None:
        """Only the latest of a level is kept, so that easy levels do not crowd out the others."""
        if states:
            (wins := self._wins[by])[_level_of(states[0]), whole] = states
            if len(wins) > KEPT_WINS:
                del wins[next(iter(wins))]

    def archive_of(self, state: Any) -> Archive | None:
        if self._archives is None:
            return None
        if (level := _level_of(state)) not in self._archives:
            if len(self._archives) == MOST_LEVELS:
                self._archives = None
                return None
            self._archives[level] = Archive(state, self.rng)
        return self._archives[level]

    def lacks_win(self, state: Any) -> bool:
        """Whether the state's level keeps coming round, and nobody has won it from its start."""
        is_won = any((_level_of(state), True) in wins for wins in self._wins.values())
        return bool(self._archives) and not is_won

    def draw(self, opening: Any) -> Trail | None:
        """Where to start in place of a level's opening, if anywhere."""
        archive, share, rng = self.archive_of(opening), self.share, self.rng
        if archive:
            share *= MOST_RETURNS - (MOST_RETURNS - FEWEST_RETURNS) * archive.win_rate
        if rng.random() >= share:
            return None
        kept, level = list(filter(None, self._wins.values())), _level_of(opening)
        if archive:
            wins = [states for each in kept for key, states in each.items() if key[0] == level]
            if not wins or rng.random() < EXPLORING:
                return archive.rare_trail()
        elif kept:
            wins = list(kept[rng.integers(len(kept))].values())
        else:
            return None
        states = wins[rng.integers(len(wins))]
        return Trail(states[rng.integers(len(states))], None, whole=False)


def _level_of(state: Any) -> Hashable:
    return getattr(state, "level_name", None)
