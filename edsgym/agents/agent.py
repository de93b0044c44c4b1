"""Any player behind Stable-Baselines3's `predict`, for one environment or a vector of them."""

import functools
import operator
from collections.abc import Callable
from contextvars import copy_context
from typing import Any

import gymnasium as gym
import numpy as np
from gymnasium.utils.env_checker import data_equivalence

from edsgym._core.model import same_bytes
from edsgym._core.opinion import Budget, Opinion
from edsgym.game import Situation
from edsgym.players import Playable, Policy, adapt, budget_of, memories
from edsgym.players.base import DETERMINISTIC, Player
from edsgym.players.voice import listed_opinion

_CHANGE_ACTIONS = (gym.ActionWrapper, gym.vector.VectorActionWrapper)
# Under any other wrapper, an observation that differs from the game's is no sign of a mistake.
_KEEP_OBSERVATIONS = {
    "Against", "Monitor", "OrderEnforcing", "PassiveEnvChecker", "RecordEpisodeStatistics",
    "TimeLimit", "VecMonitor",
}  # fmt: skip


class Agent:
    """Plays in the environment that it was made for."""

    def __init__(self, player: Playable, env: Any, budget: Budget, seed: int | None = None) -> None:
        first = adapt(player, budget, seed)
        memories.release(first)
        self.budget = first.budget or budget
        self._seats, self._wrapped = seats_of(env, first.uses_last_action)
        self._players = [first, *(first.fork() for _ in self._seats[1:])]
        for each in self._players:
            each.rng = first.rng
            if isinstance(each, Policy):
                each.plays_in(env)
        self._last: list[Situation | None] = [None] * len(self._seats)
        self._space = getattr(env, "single_observation_space", None) or env.observation_space
        if callable(self._space):  # PettingZoo's
            self._space = env.unwrapped.game.observation_space
        is_array = isinstance(self._space, gym.spaces.Box)
        self._dimensions = len(self._space.shape) if is_array else None

    @property
    def name(self) -> str:
        return self._players[0].name

    @property
    def voice(self) -> Any:
        return self._players[0].source

    @property
    def opinion(self) -> Opinion | None:
        """What led to the last move, in the first environment if there are several."""
        opinion, last = self._players[0].explanation(whole_move=False), self._last[0]
        return listed_opinion(opinion, last.game) if opinion and last else opinion

    def as_player(self) -> Player:
        return self._players[0]

    def predict(
        self,
        observation: Any,
        state: Any = None,
        episode_start: Any = None,
        deterministic: bool = False,
        action_masks: Any = None,
    ) -> tuple[Any, None]:
        """The next action, or one for each of a batch of observations.

        With `deterministic`, each model and network that the agent holds plays its likeliest
        action. The other arguments are there for Stable-Baselines3. An agent knows the legal
        actions, sees for itself when an episode starts, and is repeatable through its seed.
        """
        if deterministic:
            (context := copy_context()).run(DETERMINISTIC.set, True)
            return context.run(Agent.predict, self, observation)
        batch = self._unbatch(observation)
        if batch is None and len(self._seats) == 1:
            return np.asarray(self._act(0, observation))[()], None
        if batch is None or len(batch) != len(self._seats):
            given = "one" if batch is None else len(batch)
            raise ValueError(f"the agent plays {len(self._seats)} environments, but got {given}")
        return np.array(list(map(self._act, range(len(batch)), batch))), None

    def _act(self, index: int, observation: Any) -> Any:
        now, last, mover = self._seats[index](), self._last[index], self._players[index]
        game, state, player, episode_id, _ = now
        if observation is not None:
            current = game.observe(state, player)
            if _equal(observation, current):
                observation = None
            elif not self._wrapped and _alike(observation, current):
                raise ValueError(
                    "this is not the latest observation of the environment that the agent was made "
                    "for; it plays that very environment, so make it with the one being played"
                )
        if last is None or last.episode_id != episode_id:
            if last is not None:
                mover.notice(last)
            mover.reset()
        self._last[index] = now
        if state.outcomes[player] and not mover.acts_when_over:  # a vector environment resets
            return np.zeros(game.action_space.shape or (), game.action_space.dtype)
        return game.env_part.in_space(state, player, game.checked(mover.act(now, observation)))

    def _unbatch(self, observation: Any) -> list[Any] | None:
        space = self._space
        if type(observation) is np.ndarray and self._dimensions is not None:
            return list(observation) if observation.ndim > self._dimensions else None
        ends_in_info = isinstance(observation, tuple) and dict in map(type, observation[-1:])
        if ends_in_info and not isinstance(space, gym.spaces.Tuple):
            raise TypeError("give the observation alone, as in `observation, info = env.reset()`")
        if observation is None:
            return None
        if isinstance(observation, dict) != isinstance(space, gym.spaces.Dict):
            raise ValueError("this observation is of another kind of environment than the agent's")
        if isinstance(observation, dict):
            key = next(key for key in observation if space[key].shape is not None)
            if np.ndim(observation[key]) == len(space[key].shape):
                return None
            rows = zip(*observation.values(), strict=True)
            return [dict(zip(observation, row, strict=True)) for row in rows]
        if isinstance(space, gym.spaces.Text):
            return None if isinstance(observation, str) else list(observation)
        batched = space.shape is not None and np.ndim(observation) > len(space.shape)
        return list(observation) if batched else None


def make(
    agent: Playable,
    env: Any,
    *,
    steps: int | None = None,
    ms: float | None = None,
    seed: int | None = None,
) -> Agent:
    """An agent for `env`: from a name such as "MCTS@500", a voice, a script or a trained model.

    A move may take `steps` of the forward model, which a seed repeats on any machine, or else
    `ms` of CPU time.
    """
    return Agent(agent, env, budget_of(steps, ms), seed)


def seats_of(env: Any, with_actions: bool = True) -> tuple[list[Callable[[], Situation]], bool]:
    """What tells the situation in each game under any wrappers, and if those may alter it.

    A vector's games do not know their last actions, which it takes time to ask the vector for.
    """
    if hasattr(type(env), "situation"):
        return [functools.partial(operator.attrgetter("situation"), env)], False
    if with_actions and hasattr(type(env), "situation_in"):
        return [functools.partial(env.situation_in, n) for n in range(env.num_envs)], False
    inner = vars(env).get("env") or vars(env).get("venv") if hasattr(env, "__dict__") else None
    if inner is not None:
        wraps_actions = isinstance(env, gym.Wrapper | gym.vector.VectorWrapper)
        if isinstance(env, _CHANGE_ACTIONS) or (
            wraps_actions and env.action_space != inner.action_space
        ):
            cause = f"{type(env).__name__} changes the actions, which an agent cannot follow"
            raise ValueError(f"{cause}; make the agent without that wrapper")
        seats, wrapped = seats_of(inner, with_actions)
        return seats, wrapped or type(env).__name__ not in _KEEP_OBSERVATIONS
    if hasattr(env, "envs"):
        each = list(map(seats_of, env.envs))
        return [seat for seats, _ in each for seat in seats], any(flag for _, flag in each)
    if hasattr(env, "get_attr"):  # in processes of their own
        return [functools.partial(_fetch, env, index) for index in range(env.num_envs)], True
    if hasattr(env, "side"):
        raise TypeError("an agent plays one seat: make it for `env.unwrapped.side(name)`")
    raise TypeError(
        f"an agent needs an edsgym environment, or another inside wrappers.Plannable, not {env!r}"
    )


def _fetch(envs: Any, index: int) -> Any:
    if isinstance(envs, gym.vector.VectorEnv):
        return envs.get_attr("situation")[index]  # type: ignore[attr-defined]
    return envs.get_attr("situation", index)[0]


def _equal(one: Any, other: Any) -> bool:
    if isinstance(other, np.ndarray):
        if isinstance(one, np.ndarray) and one.shape == other.shape and one.dtype == other.dtype:
            return same_bytes(one, other) or bool((one == other).all())
        return _alike(one, other) and bool((one == other).all())
    if type(one) is type(other) is dict:
        return one.keys() == other.keys() and all(_equal(one[key], other[key]) for key in other)
    return data_equivalence(one, other, exact=True)


def _alike(one: Any, other: Any) -> bool:
    """An array of another type or shape has been transformed on the way."""
    if isinstance(other, dict):
        return isinstance(one, dict) and all(_alike(one.get(key), other[key]) for key in other)
    forms = [(getattr(each, "dtype", None), getattr(each, "shape", None)) for each in (one, other)]
    return isinstance(other, np.ndarray) and forms[0] == forms[1]
