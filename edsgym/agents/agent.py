"""The policy adapter: a voice behind Stable-Baselines3's `predict`."""

import copy
import operator
import random
from typing import Any, SupportsIndex

import gymnasium as gym
import numpy as np

from edsgym._core.search.opinion import Budget, Opinion
from edsgym.agents.mind import Mind
from edsgym.agents.roster import named_voice
from edsgym.agents.seats import seats_of
from edsgym.agents.voice import Voice, VoiceFunction, as_voice
from edsgym.envs.exclusive import exclusive

DEFAULT_STEPS = 2000  # about what GVGAI's agents manage in their 40 ms

Entrant = str | Voice | VoiceFunction | Any  # the last is a trained Stable-Baselines3 model


class Agent:
    """Plans on the forward model of the environment that it was made for."""

    def __init__(self, voice: Voice, env: Any, budget: Budget, seed: int | None = None) -> None:
        self.budget = budget
        if not isinstance(seed, SupportsIndex | None):
            raise TypeError(f"a seed is an integer, not {seed!r}")
        chance = random.Random(None if seed is None else str(operator.index(seed)))
        self._seats = seats_of(env)
        self._minds = [
            Mind(copy.deepcopy(voice) if index else voice, budget, chance)
            for index in range(len(self._seats))
        ]
        self._space = getattr(env, "single_observation_space", None) or env.observation_space

    @property
    def voice(self) -> Voice:
        return self._minds[0].voice

    @property
    def opinion(self) -> Opinion | None:
        """What led to the last move, in the first environment if there are several."""
        return self._minds[0].opinion

    @exclusive
    def predict(
        self,
        observation: Any,
        state: Any = None,
        episode_start: Any = None,
        deterministic: bool = False,
        action_masks: Any = None,
    ) -> tuple[Any, None]:
        """The next action, or one for each of a batch of observations.

        The other arguments are there for Stable-Baselines3. A planner knows the legal actions,
        sees for itself when an episode starts, and is repeatable through its seed.
        """
        batch = self._unbatch(observation)
        if batch is None and len(self._minds) == 1:
            return np.asarray(self._seats[0].act(self._minds[0], observation))[()], None
        if batch is None or len(batch) != len(self._minds):
            given = "one" if batch is None else len(batch)
            raise ValueError(f"the agent plays {len(self._minds)} environments, but got {given}")
        places = zip(self._seats, self._minds, batch, strict=True)
        return np.array([seat.act(mind, seen) for seat, mind, seen in places]), None

    def _unbatch(self, observation: Any) -> list[Any] | None:
        space = self._space
        ends_in_info = isinstance(observation, tuple) and dict in map(type, observation[-1:])
        if ends_in_info and not isinstance(space, gym.spaces.Tuple):
            raise TypeError("give the observation alone, as in `observation, info = env.reset()`")
        if isinstance(observation, dict) != isinstance(space, gym.spaces.Dict):
            if observation is not None:
                raise ValueError(
                    "this observation is of another kind of environment than the agent's"
                )
        elif isinstance(observation, dict):  # such a batch is only counted
            key = next(key for key in observation if space[key].shape is not None)
            observation, space = observation[key], space[key]
            return [None] * len(observation) if np.ndim(observation) > len(space.shape) else None
        batched = space.shape is not None and np.ndim(observation) > len(space.shape)
        return list(observation) if batched else None


def make(
    agent: Entrant,
    env: Any,
    *,
    steps: int | None = None,
    ms: float | None = None,
    seed: int | None = None,
) -> Agent:
    """An agent for `env`, from a name in `agents.NAMES`, in any letter case, or from any voice.

    A move may take `steps` of the forward model, which a seed repeats on any machine, or else
    `ms` of CPU time.
    """
    return Agent(as_entrant(agent), env, budget_of(steps, ms), seed)


def as_entrant(agent: Entrant) -> Voice:
    return named_voice(agent) if isinstance(agent, str) else as_voice(agent)


def budget_of(steps: int | None, ms: float | None) -> Budget:
    return Budget(DEFAULT_STEPS if steps is None and ms is None else steps, ms)
