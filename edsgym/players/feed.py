"""Giving a model the observations that it was trained on."""

import warnings
from collections.abc import Callable
from typing import Any

import gymnasium as gym

from edsgym.game import Game, Situation
from edsgym.players.transforms import Transform, fits, usual_transforms, wrapping_of

Wrappers = Callable[[gym.Env[Any, Any]], gym.Env[Any, Any]]

ATTACH = (
    "load it with an environment that has the wrappers of its training, as in PPO.load(path, env)"
)


class Feed(gym.Env[Any, Any]):
    """Stands under a model's wrappers, and hands them the observations of a game played elsewhere.

    `game` has the settings that the model was trained with, and `played` those of the real one.
    `guessed` is what the model's space shows to have been done to its observations after that.
    """

    def __init__(self, game: Game, now: Situation, wrappers: Wrappers | None) -> None:
        self.player = now.player
        self.game, self.played, self.situation = game, now.game, now._replace(game=game)
        self.observation_space, self.action_space = game.observation_space, game.action_space
        self.wrapped = wrappers(self) if wrappers else self
        self.wrapping = wrapping_of(self.wrapped)
        self.guessed: tuple[Transform, ...] = ()
        self._last_action: Any = None

    def reset(self, *, seed: int | None = None, options: Any = None) -> tuple[Any, dict[str, Any]]:
        game, state, player, *_ = self.situation
        return game.observe(state, player), game.info(state, player)

    def step(self, action: Any) -> tuple[Any, float, bool, bool, dict[str, Any]]:
        observation, info = self.reset()
        return observation, 0.0, False, False, info

    def observe(self, now: Situation, starting: bool) -> Any:
        self.situation = now._replace(game=self.game)
        return (self.wrapped.reset() if starting else self.wrapped.step(self._last_action))[0]

    def action(self, action: Any) -> Any:
        """The game's checked action for one of the model's."""
        self._last_action, env = action, self.wrapped
        while isinstance(env, gym.Wrapper):
            action = env.action(action) if isinstance(env, gym.ActionWrapper) else action
            env = env.env
        return self.game.checked(action)


def find_feed(
    model: Any, name: str, now: Situation, wrappers: Wrappers | None, spaces: list[Any]
) -> Feed:
    """The first of the game's variants that gives one of `spaces`, with the model's actions.

    Without `wrappers`, any flattening and stacking is worked out from the first of the spaces.
    """
    if (space := spaces[0]) is None:
        return Feed(now.game.env_part.as_usually_observed(), now, wrappers)
    actions = getattr(getattr(model, "action_space", None), "n", None)
    doubtful: list[tuple[Feed, list[tuple[Transform, ...]]]] = []
    for game in now.game.env_part.variants(space):
        feed = Feed(game, now, wrappers)
        if actions not in (None, getattr(feed.wrapped.action_space, "n", actions)):
            continue
        if any(fits(each, feed.wrapped.observation_space) for each in spaces):
            return feed
        ways = [] if wrappers else _ways(game.observation_space, space)
        if len(ways) == 1 and len(ways[0]) == 1:
            feed.guessed = ways[0]
            return feed
        if ways and not any(
            game.observation_space == each.observation_space for each, _ in doubtful
        ):
            # Many frames of a small window are as long as a large one.
            doubtful.append((feed, ways))
    if not doubtful:
        raise ValueError(
            f"{name} observes {space}, and {now.game.name} gives {now.game.observation_space}; if "
            "it was trained on this game, make the environment with its settings, and give any "
            "wrappers as agents.Policy(model, wrappers=...)"
        )
    feed, ways = doubtful[0]
    other_orders = len(ways) > 1 and not isinstance(feed.observation_space, gym.spaces.Box)
    if other_orders or (len(doubtful) > 1 and feed.game is not now.game):
        raise ValueError(f"{name}'s space does not tell how its frames were laid out; {ATTACH}")
    if len(ways) > 1:
        doubt = "is taken to have had VecFrameStack, which starts with zeros"
        warnings.warn(f"{name} {doubt}; to be sure, {ATTACH}", stacklevel=2)
    feed.guessed = ways[0]
    return feed


def _ways(own: gym.Space[Any], wanted: gym.Space[Any]) -> list[tuple[Transform, ...]]:
    """The two stackers order the bounds of a space differently, which may tell them apart."""
    ways = [(way, space) for way, space in usual_transforms(own, wanted) if fits(wanted, space)]
    return [way for way, space in ways if space == wanted] or [way for way, _ in ways]
