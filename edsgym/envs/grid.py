"""A grid game as a Gymnasium environment."""

from collections.abc import Sequence
from typing import Any, SupportsIndex

import gymnasium as gym
import numpy as np
from numpy.typing import NDArray

from edsgym.envs.exclusive import exclusive, exclusive_step
from edsgym.envs.level_set import METADATA, Levels, LevelSet
from edsgym.files import StrPath
from edsgym.vgdl import Action, Game, State

Observation = NDArray[np.int8]


class GridEnv(gym.Env[Observation, SupportsIndex]):
    """One player's view of a VGDL game. The reward is the change in score.

    `LevelSet` lists the settings. In a game for two the other player moves at random, unless
    `step` is given a pair of actions: this player's, then the other's.
    """

    metadata = METADATA
    world = "grid"

    def __init__(
        self, game: Game | StrPath | None = None, level: Levels | None = None, **settings: Any
    ) -> None:
        self.level_set = LevelSet(game, level, **settings)
        self.game, self.actions = self.level_set.game, self.level_set.actions
        self.plane_names = tuple(self.level_set.layout.names)
        self.action_space = gym.spaces.Discrete(len(self.actions))
        self.observation_space = gym.spaces.MultiBinary(self.level_set.layout.shape)
        self.render_mode = self.level_set.render_mode
        self.timeline = 0  # changes at each reset or restore, which tells agents to start afresh
        self._state: State | None = None
        self.player = self.level_set.player
        self.other_side: OtherSide | None = None
        if self.game.players > 1:
            settings.update(player=1 - self.player, size=self.level_set.size)
            self.other_side = OtherSide(
                self, LevelSet(self.game, self.level_set.levels, **settings)
            )

    @property
    def state(self) -> State:
        """The game being played. Step only copies of it."""
        if self._state is None:
            raise gym.error.ResetNeeded("call reset() first")
        return self._state

    @exclusive
    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        """Start an episode; `options={"level": ...}` sets the level of this one alone."""
        super().reset(seed=seed)
        self._state, self._planes = self.level_set.begin(self.np_random, options)
        self.timeline += 1
        return self.observe(), {"score": 0.0, "tick": 0}

    @exclusive_step
    def step(self, action: Any) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        state = self.state
        if state.over:
            raise gym.error.ResetNeeded("the episode is over; call reset() before the next step")
        before = state.score
        if self.other_side is None:
            state.step(self.level_set.meaning(action))
        else:
            state.step(*self._by_seat(action))
        score, over = state.score, state.over
        reward = score - before
        info: dict[str, Any] = {"score": score, "tick": state.tick}
        if over:
            info["outcome"] = outcome = state.players[self.player].outcome
            reward += self.level_set.outcome_reward * (1 if outcome == "win" else -1)
        return self.observe(), reward, over, False, info

    def _by_seat(self, action: Any) -> list[Action]:
        shape = (len(action),) if isinstance(action, Sequence) else getattr(action, "shape", ())
        pair = list(map(self.level_set.meaning, action if shape == (2,) else [action]))
        if len(pair) == 1:
            options = self.state.actions_of(1 - self.player)
            pair.append(options[self.np_random.bit_generator.random_raw() % len(options)])
        return pair[::-1] if self.player else pair

    def observe(self) -> Observation:
        """A fresh observation of the game as it stands."""
        state = self.state
        return self._planes.fill(state, np.empty(self._planes.shape, np.int8))

    def action_masks(self) -> NDArray[np.bool_]:
        """The actions that the avatar has now. The others are harmless, and count as NIL."""
        return np.isin(self.actions, self.state.actions_of(self.player))

    def clone_state(self) -> State:
        """An exact copy of the game, its random numbers included."""
        return self.state.copy()

    @exclusive
    def restore_state(self, saved: State) -> Observation:
        """Go on from a copy of `saved`, a state of this game, and return its observation."""
        if not isinstance(saved, State):
            raise TypeError(f"expected a state from clone_state(), not {saved!r}")
        if saved.game != self.game:
            other = "other rules" if saved.game.name == self.game.name else saved.game.name
            raise ValueError(f"this environment plays {self.game.name}, and the state {other}")
        self._planes = self.level_set.opening(saved.level)[1]
        self._state = saved.seen_by(self.player)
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


class OtherSide:
    """A game for two as the other player sees it. `agents.make` takes it for an environment."""

    world = "grid"

    def __init__(self, env: GridEnv, level_set: LevelSet) -> None:
        self._env, self._level_set, self.player = env, level_set, level_set.player
        self.actions, self.action_space = env.actions, env.action_space
        self.observation_space = env.observation_space

    @property
    def state(self) -> State:
        return self._env.state.seen_by(self.player)

    @property
    def timeline(self) -> int:
        return self._env.timeline

    def observe(self) -> Observation:
        state = self._env.state
        planes = self._level_set.opening(state.level)[1]
        return planes.fill(state, np.empty(planes.shape, np.int8))
