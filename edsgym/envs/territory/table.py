"""What the environments share: the settings of a game, and the game being played."""

import itertools
import operator
from collections.abc import Mapping, Sequence
from typing import Any

import gymnasium as gym
import numpy as np

from edsgym._core.territory.board import Board
from edsgym._core.territory.senses import observe
from edsgym._core.territory.state import State

RENDER_MODES = ["rgb_array", "ansi"]


class Table:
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
        render_mode: str | None = None,
    ) -> None:
        if render_mode not in (None, *RENDER_MODES):
            modes = " or ".join(map(repr, RENDER_MODES))
            raise ValueError(f"render_mode is {modes}, not {render_mode!r}")
        self.maps, self.render_mode = _seeds(maps), render_mode
        rules: dict[str, Any] = {"turns": turns, "fog": fog, "joins": joins, "own_levy": own_levy}
        self.sample = State(Board(0, players, radius), **rules)  # which checks the settings
        self.rules: dict[str, Any] = rules | {"joins": dict(joins or {})}
        self.players = len(self.sample.players)
        ends = [0, *itertools.accumulate(self.sample.action_sizes)]
        self._entries = [slice(*pair) for pair in itertools.pairwise(ends)]
        self.timeline = 0  # changes at each reset or restore, which tells agents to start afresh
        self._state: State | None = None

    @property
    def state(self) -> State:
        if self._state is None:
            raise gym.error.ResetNeeded("call reset() first")
        return self._state

    def action_space(self) -> gym.spaces.MultiDiscrete:
        return gym.spaces.MultiDiscrete(list(self.sample.action_sizes))

    def observation_space(self) -> gym.Space[Any]:
        seen = observe(self.sample, 0)
        return gym.spaces.Dict(
            armies=gym.spaces.Box(0, 1, seen["armies"].shape),
            map=gym.spaces.MultiBinary(seen["map"].shape),
            totals=gym.spaces.Box(0, 1, seen["totals"].shape),
        )

    def start(self, rng: np.random.Generator, options: Mapping[str, Any]) -> None:
        """A new game. The options "map" and "seat" (player 0's home) replace what is drawn."""
        seed = int(rng.integers(2**63))
        homes = rng.permutation(self.players).tolist()
        if self.maps is not None:
            seed = self.maps[seed % len(self.maps)]
        if "seat" in options:
            if np.ndim(options["seat"]) or options["seat"] not in homes:
                raise ValueError(f"seat is 0 to {self.players - 1}, not {options['seat']!r}")
            homes = [(int(options["seat"]) + each) % self.players for each in range(self.players)]
        board = Board(options.get("map", seed), self.players, self.sample.board.radius)
        self._state = State(board, homes=homes, **self.rules)
        self.timeline += 1

    def restore(self, saved: State, needs: int | None = None) -> None:
        if not isinstance(saved, State):
            raise TypeError(f"expected a state from clone_state(), not {saved!r}")
        if _shape(saved) != _shape(self.sample):
            raise ValueError(
                f"this environment plays with {_shape(self.sample)}, not {_shape(saved)}"
            )
        if needs is not None and saved.players[needs].status == "waiting":
            raise ValueError(f"player {needs}, whom this environment steps, has not joined yet")
        self._state = saved.copy()
        self.timeline += 1

    def info(self, player: int) -> dict[str, Any]:
        state = self.state
        mask, totals = state.mask(player), state.player(player)
        info = {
            "action_mask": tuple([mask[entry] for entry in self._entries]),
            "tick": state.turn,
            "score": totals.lead,
            "points": totals.points,
            "territory": totals.territory,
            "power": totals.power,
        }
        return info if totals.outcome is None else info | {"outcome": totals.outcome}

    def render(self, viewer: int | None) -> Any:
        if self.render_mode is None:
            gym.logger.warn('render() needs a mode: make the game with render_mode="rgb_array"')
            return None
        from edsgym.render import territory  # Pillow loads only when something is drawn

        state = self.state if viewer is None else self.state.seen_by(viewer)
        return territory.text(state) if self.render_mode == "ansi" else territory.frame(state)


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


def _shape(state: State) -> str:
    players, entries = len(state.board.homes), len(state.action_sizes)
    fog = "fog" if state.fog else "no fog"
    return f"{players} players, radius {state.board.radius}, {fog} and actions of {entries} entries"
