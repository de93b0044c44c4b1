"""Giving a model the observations that it was trained on."""

import functools
import itertools
import math
from collections.abc import Callable, Iterator
from typing import Any

import gymnasium as gym
import numpy as np
from gymnasium.wrappers import FlattenObservation, FrameStackObservation, TransformObservation

from edsgym.game import Game, Situation

Wrappers = Callable[[gym.Env[Any, Any]], gym.Env[Any, Any]]


class Feed(gym.Env[Any, Any]):
    """Stands under a model's wrappers, and hands them the observations of a game played elsewhere.

    `game` has the settings that the model was trained with, and `played` those of the real one.
    """

    def __init__(self, game: Game, now: Situation, wrappers: Wrappers | None) -> None:
        self.player = now.player
        self.game, self.played, self.situation = game, now.game, now._replace(game=game)
        self.observation_space, self.action_space = game.observation_space, game.action_space
        self.wrapped = wrappers(self) if wrappers else self
        self.keys: list[str] | None = None  # a model may use only some of a dict
        self._last_action: Any = None

    def reset(self, *, seed: int | None = None, options: Any = None) -> tuple[Any, dict[str, Any]]:
        game, state, player, *_ = self.situation
        return game.observe(state, player), game.info(state, player)

    def step(self, action: Any) -> tuple[Any, float, bool, bool, dict[str, Any]]:
        observation, info = self.reset()
        return observation, 0.0, False, False, info

    def observe(self, now: Situation, starting: bool) -> Any:
        self.situation = now._replace(game=self.game)
        seen = (self.wrapped.reset() if starting else self.wrapped.step(self._last_action))[0]
        return seen if self.keys is None else {key: seen[key] for key in self.keys}

    def action(self, action: Any) -> Any:
        """The game's checked action for one of the model's."""
        self._last_action, env = action, self.wrapped
        while isinstance(env, gym.Wrapper):
            action = env.action(action) if isinstance(env, gym.ActionWrapper) else action
            env = env.env
        return self.game.checked(action)


def find_feed(
    model: Any, name: str, now: Situation, wrappers: Wrappers | None, observation: Any
) -> Feed:
    """The first of the game's variants whose spaces, wrapped, are the model's."""
    space = getattr(model, "observation_space", None)
    if observation is not None and fits(model, observation):
        return Feed(now.game, now, wrappers)
    if space is None:
        return Feed(now.game.as_usually_observed(), now, wrappers)
    actions = getattr(getattr(model, "action_space", None), "n", None)
    for game in now.game.variants(space):
        guesses = () if wrappers else _usual_wrappers(game.observation_space, space)
        for wrap in itertools.chain([wrappers], guesses):
            feed = Feed(game, now, wrap)
            same_actions = actions in (None, getattr(feed.wrapped.action_space, "n", actions))
            if same_actions and fits(model, feed.wrapped.observation_space):
                feed.keys = list(space.spaces) if isinstance(space, gym.spaces.Dict) else None
                return feed
    raise ValueError(
        f"{name} observes {space}, and {now.game.name} gives {now.game.observation_space}; if it "
        "was trained on this game, make the environment with its settings, and give any wrappers "
        "as agents.Policy(model, wrappers=...)"
    )


def fits(model: Any, given: Any) -> bool:
    """Whether an observation, or a space, has the shape that the model takes."""
    space = getattr(model, "observation_space", None)
    if isinstance(space, gym.spaces.Text):
        return isinstance(given, str | gym.spaces.Text)
    if isinstance(space, gym.spaces.Dict):
        parts = dict(given) if isinstance(given, dict | gym.spaces.Dict) else {}
        return all(key in parts and parts[key].shape == part.shape for key, part in space.items())
    shape: tuple[int, ...] = getattr(given, "shape", None) or ()
    is_image = len(shape) == 3 and given.dtype == np.uint8  # which a model may transpose
    return space is None or space.shape in (shape, (shape[2], *shape[:2]) if is_image else shape)


def _usual_wrappers(own: gym.Space[Any], wanted: gym.Space[Any]) -> Iterator[Wrappers]:
    shape, usual = wanted.shape or (0,), own.shape or ()
    if isinstance(own, gym.spaces.Text):
        return
    frames, rest = divmod(math.prod(shape), gym.spaces.flatdim(own))
    if rest or not frames:
        return
    if shape[1:] == usual:
        yield lambda env: FrameStackObservation(env, frames)
    elif len(shape) == frames == 1:
        yield FlattenObservation
    elif len(shape) == len(usual) and frames > 1:  # as by SB3's VecFrameStack, on either end
        for axis in (0, -1):
            if shape[axis] == frames * usual[axis]:
                yield functools.partial(_joined, frames=frames, axis=axis, space=wanted)


def _joined(env: gym.Env[Any, Any], frames: int, axis: int, space: gym.Space[Any]) -> Any:
    stacked = FrameStackObservation(env, frames, padding_type="zero")
    return TransformObservation(stacked, lambda each: np.concatenate(each, axis), space)
