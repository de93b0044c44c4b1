"""Lets the planners search another project's environment."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, Literal, Self

import gymnasium as gym

from edsgym._core.model import Model
from edsgym.envs.foreign import EnvGame, EnvState, Step, plain
from edsgym.game import Game, Situation
from edsgym.parts import Choose, EnginePart, EnvPart
from edsgym.reseeding import global_generators_seeded
from edsgym.wrappers.snapshot import copied, snapshot

Position = Callable[[Any], object]
Win = Callable[[Any, float, dict[str, Any]], object] | Literal["survive"]


@dataclass(eq=False)
class _Searched(EnvState):
    """It can be copied, and its actions count from 0, wherever the environment's do."""

    position: Position | None = None
    win: Win | None = None
    actions: range = range(0)

    def outcome_of(self, last: Step) -> str:
        _, reward, terminated, _, info = last
        if self.win is None:
            return super().outcome_of(last)
        if isinstance(self.win, str):
            return "loss" if terminated else "win"
        return "win" if self.win(self.env.unwrapped, float(reward), info) else "loss"

    def apply(self, *actions: int) -> None:
        self.step(self.actions[actions[0]])
        if not math.isfinite(score := self.scores[0]):
            raise ValueError(f"the rewards of {self.env} add up to {score}, not to a number")

    def legal_actions(self, player: int) -> range:
        return range(len(self.actions))

    def key(self) -> str:
        return plain(self.position(self.env.unwrapped) if self.position else self.observation)

    def copy(self, seed: int | None = None) -> Self:
        return replace(self, env=copied(self.env, seed or 0))


class _ForeignEnginePart(EnginePart):
    trusted = True

    def react(self, state: Any, player: int, choose: Choose) -> Any:
        return choose(self.python_model(state, player), 1)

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

    def forward_model(self, state: _Searched, player: int) -> Model:
        known = replace(state, env=snapshot(state.env, state.tick))
        return self.engine_part.python_model(known, player)


def _actions(env: gym.Env[Any, Any]) -> range:
    if not isinstance(space := env.action_space, gym.spaces.Discrete):
        raise TypeError(f"planners need Discrete actions, not {space}")
    return range(space.start, space.start + space.n)


class Plannable(gym.Wrapper[Any, Any, Any, Any], gym.utils.RecordConstructorArgs):
    """Give `agents.make` a forward model of any deep-copyable environment with discrete actions.

    The score is the sum of rewards. Every random number generator in a copy is reseeded.

    Args:
        position: tells states apart, from `env.unwrapped`. By default their observations do.
        win: `win(env.unwrapped, reward, info)` says after the last step whether the episode is won,
            and otherwise it is lost. With "survive", it is won if it lasts until it is truncated.
            The last step's `info["outcome"]` then has the result.
    """

    def __init__(
        self, env: gym.Env[Any, Any], position: Position | None = None, win: Win | None = None
    ) -> None:
        gym.utils.RecordConstructorArgs.__init__(self, position=position, win=win)
        gym.Wrapper.__init__(self, env)
        if not (win is None or callable(win) or win == "survive"):
            raise ValueError(f"win is a function of (env, reward, info) or 'survive', not {win!r}")
        if isinstance(env.unwrapped, gym.utils.EzPickle):
            raise TypeError(f"{env} uses EzPickle, so a copy of it would be a new game")
        if env.render_mode == "human":
            raise ValueError("copies would draw too; use HumanRendering outside this wrapper")
        self._position, self._win, self._now = position, win, Situation(_Foreign(env), None, 0)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Any, dict[str, Any]]:
        observation, info = self.env.reset(seed=seed, options=options)
        _ = self.env.unwrapped.np_random  # made now, or each copy would seed its own at random
        episode = _Searched(
            self.env,
            observation,
            position=self._position,
            win=self._win,
            actions=_actions(self.env),
        )
        self._now = Situation(self._now.game, episode, 0, self._now.episode_id + 1)
        return observation, info

    def step(self, action: Any) -> Step:
        if self.situation.state.over:  # a planner would take it to be over, and not search
            raise gym.error.ResetNeeded("the episode is over; call reset() before the next step")
        result: Step = self._now.state.step(action)
        self._now = self._now._replace(last_action=int(action) - _actions(self.env).start)
        if self._win and (outcome := self._now.state.outcomes[0]):
            return *result[:4], result[4] | {"outcome": outcome}
        return result

    @property
    def situation(self) -> Situation:
        if self._now.state is None:
            raise gym.error.ResetNeeded("call reset() first")
        return self._now
