"""Lets the planners search another project's environment."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, Self

import gymnasium as gym

from edsgym.envs.foreign import EnvGame, EnvState, Step, plain
from edsgym.game import Game, Situation
from edsgym.parts import Choose, EnginePart, EnvPart
from edsgym.reseeding import global_generators_seeded, reseeded_copy

Position = Callable[[Any], object]


@dataclass(eq=False)
class _Searched(EnvState):
    """It can be copied, and its actions count from 0, wherever the environment's do."""

    position: Position | None = None

    def apply(self, *actions: int) -> None:
        self.step(_actions(self.env)[actions[0]])
        if not math.isfinite(score := self.scores[0]):
            raise ValueError(f"the rewards of {self.env} add up to {score}, not to a number")

    def legal_actions(self, player: int) -> range:
        return range(len(_actions(self.env)))

    def key(self) -> str:
        return plain(self.position(self.env.unwrapped) if self.position else self.observation)

    def copy(self, seed: int | None = None) -> Self:
        return replace(self, env=reseeded_copy(self.env, seed or 0, [self.env.unwrapped.spec]))


class _ForeignEnginePart(EnginePart):
    trusted = True

    def search(self, state: Any, player: int, choose: Choose) -> Any:
        with global_generators_seeded(state.tick):
            return super().search(state, player, choose)


class _ForeignEnvPart(EnvPart):
    def in_space(self, state: Any, player: int, action: int) -> Any:
        return self.game.actions[action]


class _Foreign(EnvGame):
    engine_part, env_part = _ForeignEnginePart(), _ForeignEnvPart()
    checked = Game.checked

    def __init__(self, env: gym.Env[Any, Any]) -> None:
        super().__init__(env)
        self.actions = _actions(env)
        self.action_space = gym.spaces.Discrete(len(self.actions))


def _actions(env: gym.Env[Any, Any]) -> range:
    if not isinstance(space := env.action_space, gym.spaces.Discrete):
        raise TypeError(f"planners need Discrete actions, not {space}")
    return range(space.start, space.start + space.n)


class Plannable(gym.Wrapper[Any, Any, Any, Any], gym.utils.RecordConstructorArgs):
    """Give `agents.make` a forward model of any deep-copyable environment with discrete actions.

    The score is the sum of rewards. Every random number generator in a copy is reseeded.
    Exploration counts distinct observations, or values of `position(env.unwrapped)` if given.
    """

    def __init__(self, env: gym.Env[Any, Any], position: Position | None = None) -> None:
        gym.utils.RecordConstructorArgs.__init__(self, position=position)
        gym.Wrapper.__init__(self, env)
        if isinstance(env.unwrapped, gym.utils.EzPickle):
            raise TypeError(f"{env} uses EzPickle, so a copy of it would be a new game")
        if env.render_mode == "human":
            raise ValueError("copies would draw too; use HumanRendering outside this wrapper")
        self._position, self._now = position, Situation(_Foreign(env), None, 0)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Any, dict[str, Any]]:
        observation, info = self.env.reset(seed=seed, options=options)
        _ = self.env.unwrapped.np_random  # made now, or each copy would seed its own at random
        episode = _Searched(self.env, observation, position=self._position)
        self._now = Situation(self._now.game, episode, 0, self._now.episode_id + 1)
        return observation, info

    def step(self, action: Any) -> Step:
        if self.situation.state.over:  # a planner would take it to be over, and not search
            raise gym.error.ResetNeeded("the episode is over; call reset() before the next step")
        result: Step = self._now.state.step(action)
        self._now = self._now._replace(last_action=int(action) - _actions(self.env).start)
        return result

    @property
    def situation(self) -> Situation:
        if self._now.state is None:
            raise gym.error.ResetNeeded("call reset() first")
        return self._now
