"""A grid game as a Gymnasium environment."""

from typing import Any, SupportsIndex

import gymnasium as gym
import numpy as np
from numpy.typing import NDArray

from edsgym.envs.level_set import METADATA, Levels, LevelSet
from edsgym.vgdl import Game, State
from edsgym.vgdl.files import StrPath

Observation = NDArray[np.int8]


class GridEnv(gym.Env[Observation, SupportsIndex]):
    """One player's view of a VGDL game. The reward is the change in score.

    `LevelSet` lists the settings.
    """

    metadata = METADATA
    world = "grid"

    def __init__(
        self, game: Game | StrPath | None = None, level: Levels = 0, **settings: Any
    ) -> None:
        self.level_set = LevelSet(game, level, **settings)
        self.game, self.actions = self.level_set.game, self.level_set.actions
        self.plane_names = tuple(self.level_set.layout.names)
        self.action_space = gym.spaces.Discrete(len(self.actions))
        self.observation_space = gym.spaces.MultiBinary(self.level_set.layout.shape)
        self.render_mode = self.level_set.render_mode
        self.timeline = 0  # changes at each reset or restore, which tells agents to start afresh
        self._state: State | None = None

    @property
    def state(self) -> State:
        """The game being played. Step only copies of it."""
        if self._state is None:
            raise gym.error.ResetNeeded("call reset() first")
        return self._state

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        """Start an episode; `options={"level": ...}` sets the level of this one alone."""
        super().reset(seed=seed)
        self._state, self._planes = self.level_set.begin(self.np_random, options)
        self.timeline += 1
        return self.observe(), {"score": 0.0, "tick": 0}

    def step(self, action: SupportsIndex) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        state = self.state
        if state.over:
            raise gym.error.ResetNeeded("the episode is over; call reset() before the next step")
        before = state.score
        state.step(self.level_set.meaning(action))
        reward = state.score - before
        info: dict[str, Any] = {"score": state.score, "tick": state.tick}
        if state.over:
            info["outcome"] = outcome = state.players[0].outcome
            reward += self.level_set.outcome_reward * (1 if outcome == "win" else -1)
        return self.observe(), reward, state.over, False, info

    def observe(self) -> Observation:
        """A fresh observation of the game as it stands."""
        state = self.state
        return self._planes.fill(state, np.empty(self._planes.shape, np.int8))

    def action_masks(self) -> NDArray[np.bool_]:
        """The actions that the avatar has now. The others are harmless, and count as NIL."""
        return np.isin(self.actions, self.state.actions)

    def clone_state(self) -> State:
        """An exact copy of the game, its random numbers included."""
        return self.state.copy()

    def restore_state(self, saved: State) -> Observation:
        """Go on from a copy of `saved`, a state of this game, and return its observation."""
        if not isinstance(saved, State):
            raise TypeError(f"expected a state from clone_state(), not {saved!r}")
        if saved.game != self.game:
            other = "other rules" if saved.game.name == self.game.name else saved.game.name
            raise ValueError(f"this environment plays {self.game.name}, and the state {other}")
        self._planes = self.level_set.opening(saved.level)[1]
        self._state = saved.copy()
        self.timeline += 1
        return self.observe()

    def render(self) -> Any:
        return self.level_set.render(self.state)

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_planes": None}

    def __setstate__(self, attributes: dict[str, Any]) -> None:
        vars(self).update(attributes)
        if self._state is not None:
            self._planes = self.level_set.opening(self._state.level)[1]
