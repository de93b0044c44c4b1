"""Anything with Stable-Baselines3's `predict`, as a player."""

import copy
import dataclasses
import functools
import hashlib
import inspect
from collections import defaultdict, deque
from collections.abc import Callable, Sequence
from typing import Any, Self

import gymnasium as gym
import numpy as np

from edsgym._core.model import View, deep_copy
from edsgym._core.opinion import Budget, Opinion
from edsgym.game import Situation
from edsgym.players.base import DETERMINISTIC, Player
from edsgym.players.feed import Feed, Wrappers, find_feed
from edsgym.players.player_voice import PlayerVoice
from edsgym.players.transforms import Transform, Wrapping, fits, training_of, wrapping_of
from edsgym.reseeding import global_generators_seeded

NEEDS_STATISTICS = (
    "was trained under VecNormalize, whose statistics are not in a model's file. Load both, as in "
    'model = PPO.load("model.zip", VecNormalize.load("statistics.pkl", envs)); '
    "a command takes that from a Python file, as mine.py:model"
)
_SHARED = {"source", "wrappers", "deterministic", "_trained", "_given"}
_PASSING = {
    "rng", "_has_own_seed", "budget", "_label", "_trained", "_given", "_keywords",
    "_feed", "_memory", "_frames", "_starting", "_observation", "_chosen",
}  # fmt: skip


class Policy(Player):
    """Gives a model its observations, masks, recurrent state and `episode_start`, and a seed.

    Flattening, stacked frames and `VecNormalize` are read from the environment that is attached to
    the model. The rest, or all without one, is worked out from its `observation_space`. `wrappers`
    is a function that wraps an environment in any others. The model is shared by all copies of the
    policy. It is sampled, unless `deterministic` is set.
    """

    _given = Wrapping()  # of the observations that `act` is given

    def __init__(
        self,
        model: Any,
        deterministic: bool = False,
        name: str | None = None,
        wrappers: Wrappers | None = None,
    ) -> None:
        if not callable(getattr(model, "predict", None)):
            raise TypeError(f"give a model, as PPO(...) or PPO.load(...) returns it, not {model!r}")
        self._label = name or str(getattr(model, "name", type(model).__name__))
        self._trained, self._lacks_statistics = training_of(model)
        if hasattr(model, "get_vec_normalize_env"):  # Stable-Baselines3's, with all its training
            model = model.policy
        super().__init__(model)
        self.deterministic, self.wrappers = deterministic, wrappers
        self._keywords = set(inspect.signature(model.predict).parameters)
        if inspect.getfullargspec(model.predict).varkw:
            self._keywords |= {"state", "episode_start", "deterministic"}
        self._feed: Feed | None = None
        self.reset()

    def settings(self) -> dict[str, Any]:
        """All that settles its play, with what a subclass adds, for a tournament to know it by."""
        own = {name: each for name, each in vars(self).items() if name not in _PASSING}
        return own | {"transforms": [each.settings() for each in self._trained.transforms]}

    def reset(self) -> None:
        self._memory, self._starting, self._observation = None, True, None
        self._frames: defaultdict[int, deque[Any]] = defaultdict(deque)  # of each transform

    def plays_in(self, env: Any) -> None:
        """Take note of the environment, with its wrappers, whose observations `act` is given."""
        self._given = wrapping_of(env)

    def act(self, now: Situation, observation: Any = None) -> Any:
        rest, wrapping = None if observation is None else self._rest(observation), self._given
        if self._feed is None or (self._starting and self._feed.played is not now.game):
            self._feed = (
                self._find_feed(now) if rest is None else Feed(now.game, now, self.wrappers)
            )
        feed, trained = self._feed, self._trained.transforms
        if rest is None:
            observation, wrapping = feed.observe(now, self._starting), feed.wrapping
            rest = feed.guessed + trained if feed.guessed else self._from(observation, trained)
        self._expect_scaled(observation, wrapping)
        masks = functools.partial(feed.game.action_mask, now.state, now.player)
        self._chosen = feed.action(self._predict(observation, rest or (), masks))
        return self._chosen

    def answer(self, observation: Any, masks: Callable[[], Any]) -> Any:
        """The model's own action, in an environment of which only the observations are known."""
        self._expect_scaled(observation, self._given)
        return self._predict(observation, self._rest(observation) or (), masks)

    def _find_feed(self, now: Situation) -> Feed:
        if (unknown := self._trained.unknown) not in (
            None,
            self._given.unknown,
        ) and not self.wrappers:
            cure = "give its wrappers as agents.Policy(model, wrappers=...)"
            raise ValueError(f"{self.name} was trained under {unknown}; {cure}")
        spaces = self._spaces(self._trained.transforms)
        return find_feed(self.source, self.name, now, self.wrappers, spaces)

    def _spaces(self, transforms: Sequence[Transform]) -> list[Any]:
        """What each of them takes, and then what the model does."""
        return [
            *(each.space for each in transforms),
            getattr(self.source, "observation_space", None),
        ]

    def _rest(self, observation: Any) -> tuple[Transform, ...] | None:
        """What training did and the environment has not. None if that has done something else."""
        trained, done = self._trained.transforms, self._given.transforms
        if not (self._trained.is_whole and self._given.is_whole):
            done = tuple(each for each in trained if each in done)
        elif trained[: len(done)] != done:
            return None
        return self._from(observation, trained[len(done) :])

    def _from(self, observation: Any, todo: tuple[Transform, ...]) -> tuple[Transform, ...] | None:
        """The transforms from the first that takes this shape, as other wrappers may do a part."""
        spaces = enumerate(self._spaces(todo))
        return next((todo[place:] for place, space in spaces if fits(space, observation)), None)

    def expect_statistics(self) -> None:
        """Refuse at once a model that cannot play without its environment's `VecNormalize`."""
        if self._lacks_statistics and not self.wrappers:
            raise ValueError(f"{self.name} {NEEDS_STATISTICS}")

    def _expect_scaled(self, observation: Any, wrapping: Wrapping) -> None:
        """An unknown wrapper that gives floats may have done the work of a lost `VecNormalize`."""
        if self._lacks_statistics and not wrapping.normalises:
            parts = observation.values() if isinstance(observation, dict) else [observation]
            if wrapping.is_whole or not any(np.asarray(each).dtype.kind == "f" for each in parts):
                raise ValueError(f"{self.name} {NEEDS_STATISTICS}")

    def _predict(
        self, observation: Any, rest: Sequence[Transform], masks: Callable[[], Any]
    ) -> Any:
        for place, transform in enumerate(rest):
            observation = transform(observation, self._frames[len(rest) - place])
        space = getattr(self.source, "observation_space", None)
        if isinstance(space, gym.spaces.Dict):  # a model may use only some of the keys
            observation = {key: observation[key] for key in space}
        offered: dict[str, Any] = {
            "state": self._memory,
            "episode_start": np.array([self._starting]),
        }
        if self.deterministic or DETERMINISTIC.get():
            offered["deterministic"] = True
        if "action_masks" in self._keywords:
            offered["action_masks"] = masks()
        with global_generators_seeded(
            self.rng.getrandbits(63), getattr(self.source, "device", None)
        ):
            answer = self.source.predict(
                observation, **{name: offered[name] for name in offered.keys() & self._keywords}
            )
        if not isinstance(answer, tuple | list) or len(answer) != 2 or answer[0] is None:
            raise TypeError(f"predict must return a pair, (action, state), not {answer!r}")
        self._memory, self._starting, self._observation = answer[1], False, observation
        return answer[0]

    def explanation(self, whole_move: bool = True) -> Opinion | None:
        if self._observation is None or np.ndim(self._chosen):
            return None
        action = self._chosen if isinstance(self._chosen, int) else int(self._chosen)
        return self._valued(Opinion(action, voice=self.name))

    def as_voice(self) -> "_PolicyVoice":
        """The model as a voice, whose value is its estimate of the return."""
        return _PolicyVoice(self)

    def _valued(self, opinion: Opinion) -> Opinion:
        """Add a Stable-Baselines3 network's own estimate of the return."""
        network, feed = self.source, self._feed
        if feed is None or self._memory is not None or not hasattr(network, "obs_to_tensor"):
            return opinion
        tensor = network.obs_to_tensor(self._observation)[0]
        if hasattr(network, "q_net"):
            returns = enumerate(network.q_net(tensor)[0].tolist())
            values = {int(feed.action(action)): value for action, value in returns}
            return dataclasses.replace(opinion, value=values[opinion.action], values=values)
        if hasattr(network, "predict_values"):
            return dataclasses.replace(opinion, value=network.predict_values(tensor).item())
        return opinion

    def _copied(self, memory: dict[str, Any]) -> dict[str, Any]:
        return deep_copy({name: memory[name] for name in memory.keys() - _SHARED})

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        clone = copy.copy(self)
        clone.recall(vars(self))
        return clone

    def __repr__(self) -> str:
        what = repr(self.source)
        if hasattr(self.source, "parameters_to_vector"):
            weights = self.source.parameters_to_vector().tobytes()
            what = f"weights {hashlib.sha256(weights).hexdigest()[:16]}"
        return f"Policy({self.name}, {what}, deterministic={self.deterministic})"


class _PolicyVoice(PlayerVoice):
    player: Policy

    def opinion(self, view: View, budget: Budget) -> Opinion:
        return self.player._valued(super().opinion(view, budget))
