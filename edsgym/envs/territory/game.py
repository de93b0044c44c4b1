"""Territory as a game."""

import itertools
import operator
from collections.abc import Mapping, Sequence
from typing import Any

import gymnasium as gym
import numpy as np
from numpy.typing import NDArray

from edsgym._core.territory.engine import (
    Board,
    Forward,
    State,
)
from edsgym._core.territory.records import WAYS
from edsgym.envs.territory.parts import (
    TerritoryEnginePart,
    TerritoryEnvPart,
    TerritoryMatchPart,
    TerritoryPicturePart,
)
from edsgym.game import Game
from edsgym.parts import Pixels

# What each number means in an army's entry of an action, on the player's own side of the map.
ORDERS = (
    "none",
    *[f"{kind} {way}" for kind in ("defend", "conquer") for way in WAYS],
    *[f"attack {way}" for way in WAYS[1:]],
)


class TerritoryGame(Game):
    """A step is a turn, and the score is the lead in victory points.

    Args:
        players: 2 to 20.
        maps: a map's seed, or a list of them, drawn from at each reset. By default, any map.
        radius: of the map, in cells. By default there are about 30 cells to a player.
        turns: the length of a game.
        fog: whether players see only what is near their own land and armies.
        joins: player -> the turn on which it joins.
        own_levy: whether an action also says how to recruit.
    """

    name = "Territory"
    description = "Conquer a hexagonal map with simultaneous orders, against one player or many."
    simultaneous = True
    engine_part, env_part = TerritoryEnginePart(), TerritoryEnvPart()
    picture_part, match_part = TerritoryPicturePart(), TerritoryMatchPart()

    def __init__(
        self,
        players: int = 2,
        *,
        maps: int | Sequence[int] | None = None,
        radius: int | None = None,
        turns: int = 24,
        fog: bool = False,
        joins: Mapping[int, int] | None = None,
        own_levy: bool = False,
    ) -> None:
        if isinstance(joins, Mapping):  # JSON turns its keys into text
            joins = {int(n) if isinstance(n, str) else n: turn for n, turn in joins.items()}
        self._maps = _seeds(maps)
        self._rules: dict[str, Any] = dict(turns=turns, fog=fog, joins=joins, own_levy=own_levy)  # noqa: C408
        self.sample: State = State(Board(0, players, radius), **self._rules)  # checks the settings
        self.players, self.longest_episode = len(self.sample.players), self.sample.turns
        ends = [0, *itertools.accumulate(self.sample.action_sizes)]
        self.by_entry = operator.itemgetter(*itertools.starmap(slice, itertools.pairwise(ends)))
        self.action_space = gym.spaces.MultiDiscrete(list(self.sample.action_sizes))
        seen = self.sample.observe(0)
        self.observation_space = gym.spaces.Dict(
            armies=gym.spaces.Box(0, 1, seen["armies"].shape),
            map=gym.spaces.Box(0, 1, seen["map"].shape, np.int8),
            totals=gym.spaces.Box(0, 1, seen["totals"].shape),
        )

    def new_state(
        self, rng: np.random.Generator, map: int | None = None, seat: int | None = None
    ) -> State:
        """`map` and `seat`, which is player 0's home, replace what is drawn."""
        seed, homes = int(rng.integers(2**63)), list(range(self.players))
        rng.shuffle(homes)
        if self._maps is not None:
            seed = self._maps[seed % len(self._maps)]
        if seat is not None:
            if np.ndim(seat) or seat not in homes:
                raise ValueError(f"seat is 0 to {self.players - 1}, not {seat!r}")
            homes = [(int(seat) + each) % self.players for each in range(self.players)]
        board = Board(seed if map is None else map, self.players, self.sample.board.radius)
        return State(board, homes=homes, **self._rules)

    def checked(self, action: Any) -> NDArray[np.int64]:
        return self.sample.check_action(action)

    def action_mask(self, state: State, player: int) -> NDArray[np.bool_]:
        return state.mask(player).view(np.bool_)

    def info(self, state: State, player: int) -> dict[str, Any]:
        mask, (lead, points, territory, power, outcome) = state.mask(player), state.figures(player)
        info = {
            "action_mask": self.by_entry(mask),
            "tick": state.turn,
            "score": lead,
            "points": points,
            "territory": territory,
            "power": power,
        }
        return info if outcome is None else info | {"outcome": outcome}

    def forward_model(self, state: State, player: int) -> Forward:
        return Forward(state, player)

    def text(self, state: State, player: int | None, names: Sequence[str]) -> str:
        from edsgym.render import territory  # Pillow loads only when something is drawn

        return territory.text(state if player is None else state.seen_by(player))

    def frame(self, state: State, player: int | None, names: Sequence[str]) -> Pixels:
        from edsgym.render import territory

        return territory.frame(state if player is None else state.seen_by(player))


def _seeds(maps: int | Sequence[int] | None) -> Sequence[int] | None:
    if maps is None:
        return None
    try:
        seeds = maps if isinstance(maps, range) else list(map(operator.index, np.ravel(maps)))
    except TypeError:
        raise TypeError(f"maps is a map's seed or a list of them, not {maps!r}") from None
    if not seeds:
        raise ValueError("maps is empty; leave it out for a new map in every game")
    return seeds
