"""Territory as a Gymnasium environment: player 0 against the others."""

from typing import Any

import gymnasium as gym
import numpy as np

from edsgym._core.territory.state import State
from edsgym.envs.exclusive import exclusive, exclusive_step
from edsgym.envs.territory.opponents import seat_opponent
from edsgym.envs.territory.side import Observation, Side
from edsgym.envs.territory.table import RENDER_MODES, Table


class TerritoryEnv(Side):
    """A step is a turn. The reward is the change in the lead in victory points.

    Args:
        opponent: "scripted", "swarm", "random" or "idle"; an object with `predict`; or a function
            that makes one from its own side of this environment. A list has one for each player.
        players: 2 to 20.
        maps: a map's seed, or a list of them, drawn from at each reset. By default, any map.
        radius: of the map, in cells. By default there are about 30 cells to a player.
        turns: the length of a game.
        fog: whether players see only what is near their own land and armies.
        joins: player -> the turn on which it joins.
        own_levy: whether an action also says how to recruit.
    """

    metadata = {"render_modes": RENDER_MODES, "render_fps": 2}  # noqa: RUF012

    def __init__(
        self,
        opponent: Any = "scripted",
        players: int = 2,
        *,
        render_mode: str | None = None,
        **settings: Any,
    ) -> None:
        super().__init__(Table(players, render_mode=render_mode, **settings), 0)
        if 0 not in self.table.sample.playing:
            raise ValueError("player 0 is the one that this environment steps; it cannot join late")
        others = self.table.players - 1
        given = opponent if isinstance(opponent, list | tuple) else [opponent] * others
        if len(given) != others:
            raise ValueError(f"{players} players need {others} opponents, not {len(given)}")
        self.opponents = {
            player: seat_opponent(each, self.table, player) for player, each in enumerate(given, 1)
        }
        self.render_mode = render_mode

    @exclusive
    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        """Start a game; `options={"map": ..., "seat": ...}` sets those for this one alone."""
        options = options or {}
        if unknown := options.keys() - {"map", "seat"}:
            raise ValueError(f"the options of reset are 'map' and 'seat', not {unknown.pop()!r}")
        gym.Env.reset(self, seed=seed)
        self.table.start(self.np_random, options)
        return self.observe(), self.table.info(0)

    @exclusive_step
    def step(self, action: Any) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        state = self.state
        playing = state.playing
        if state.over or 0 not in playing:
            raise gym.error.ResetNeeded("the episode is over; call reset() before the next step")
        own = state.check_action(action)
        actions = np.zeros((self.table.players, len(own)), np.int64)
        actions[0] = own
        for player in playing[1:]:
            actions[player] = self.opponents[player].act(state, player)
        before = state.lead(0)
        state.step(actions)
        info = self.table.info(0)
        return self.observe(), info["score"] - before, "outcome" in info, False, info

    def clone_state(self) -> State:
        """An exact copy of the game."""
        return self.state.copy()

    @exclusive
    def restore_state(self, saved: State) -> Observation:
        """Go on from a copy of `saved`, and return its observation."""
        self.table.restore(saved, needs=0)
        return self.observe()

    def render(self) -> Any:
        """What player 0 can see, with north at the top."""
        return self.table.render(0)
