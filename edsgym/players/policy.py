"""Anything with Stable-Baselines3's `predict`, as a player or a voice."""

import copy
import dataclasses
import hashlib
import inspect
from typing import Any, Self

import numpy as np

from edsgym._core.model import View
from edsgym._core.opinion import Budget, Opinion
from edsgym.game import Situation
from edsgym.players.base import Adapter
from edsgym.players.feed import Feed, Wrappers, find_feed, fits
from edsgym.reseeding import global_generators_seeded

_SHARED = {"source", "wrappers", "deterministic", "_normaliser"}
_PASSING = {
    "rng", "has_own_seed", "budget", "_answer", "_name", "_normaliser", "_keywords", "_feed",
    "_memory", "_starting", "_observation", "_chosen",
}  # fmt: skip
_SCALING = ("norm_obs", "obs_rms", "clip_obs", "epsilon")  # of a VecNormalize


class Policy(Adapter):
    """Gives a model its observations, masks, recurrent state and `episode_start`, and a seed.

    The settings that it was trained with are read from its `observation_space`, as are flattening
    and stacked frames. `wrappers` is a function that wraps an environment in any others. The model
    is shared by all copies of the policy. It is sampled, unless `deterministic` is set.
    """

    def __init__(
        self,
        model: Any,
        deterministic: bool = False,
        name: str | None = None,
        wrappers: Wrappers | None = None,
    ) -> None:
        if not callable(getattr(model, "predict", None)):
            raise TypeError(f"give a model, as PPO(...) or PPO.load(...) returns it, not {model!r}")
        self._name = name or str(getattr(model, "name", type(model).__name__))
        self._normaliser = None
        if hasattr(model, "get_vec_normalize_env"):  # Stable-Baselines3's, with all its training
            self._normaliser, model = model.get_vec_normalize_env(), model.policy
        super().__init__(model)
        self.deterministic, self.wrappers = deterministic, wrappers
        self._keywords = set(inspect.signature(model.predict).parameters)
        if inspect.getfullargspec(model.predict).varkw:
            self._keywords |= {"state", "episode_start", "deterministic"}
        self._feed: Feed | None = None
        self.reset()

    @property
    def name(self) -> str:
        return self._name

    def settings(self) -> dict[str, Any]:
        """All that settles its play, with what a subclass adds, for a tournament to know it by."""
        scaling = {name: getattr(self._normaliser, name, None) for name in _SCALING}
        return {name: each for name, each in vars(self).items() if name not in _PASSING} | scaling

    def reset(self) -> None:
        super().reset()
        self._memory, self._starting, self._observation = None, True, None

    def act(self, now: Situation, observation: Any = None) -> Any:
        if self._feed is None or (self._starting and self._feed.played is not now.game):
            self._feed = find_feed(self.source, self.name, now, self.wrappers, observation)
        feed = self._feed
        if observation is None or not fits(self.source, observation):
            observation = feed.observe(now, self._starting)
            if self._normaliser is not None:
                observation = self._normaliser.normalize_obs(observation)
        offered: dict[str, Any] = {
            "state": self._memory,
            "episode_start": np.array([self._starting]),
        }
        if self.deterministic:
            offered["deterministic"] = True
        if "action_masks" in self._keywords:
            offered["action_masks"] = feed.game.action_mask(now.state, now.player)
        with global_generators_seeded(
            self.rng.getrandbits(63), getattr(self.source, "device", None)
        ):
            answer = self.source.predict(
                observation, **{name: offered[name] for name in offered.keys() & self._keywords}
            )
        if not isinstance(answer, tuple | list) or len(answer) != 2 or answer[0] is None:
            raise TypeError(f"predict must return a pair, (action, state), not {answer!r}")
        self._memory, self._starting, self._observation = answer[1], False, observation
        action = feed.action(answer[0])
        self._chosen = action
        return action

    @property
    def last_opinion(self) -> Opinion | None:  # type: ignore[override]
        if self._observation is None or np.ndim(self._chosen):
            return None
        return self._valued(Opinion(int(self._chosen), voice=self.name))

    def opinion(self, view: View, budget: Budget) -> Opinion:
        return self._valued(super().opinion(view, budget))

    def _valued(self, opinion: Opinion) -> Opinion:
        """With a Stable-Baselines3 network's own estimate of the return."""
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
        return copy.deepcopy({name: memory[name] for name in memory.keys() - _SHARED})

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
