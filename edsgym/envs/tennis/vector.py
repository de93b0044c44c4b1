"""Many tennis matches behind `gym.make_vec`. Against a style, one compiled call steps all."""

import operator
from collections.abc import Sequence
from typing import Any

import gymnasium as gym
import numpy as np
from gymnasium.vector import AutoresetMode
from gymnasium.vector.utils import batch_space
from numpy.typing import NDArray

from edsgym._core.tennis.batch import step_batch
from edsgym.envs.batching import reset_request
from edsgym.envs.exclusive import exclusive
from edsgym.envs.tennis.court import METADATA, outcome_of
from edsgym.envs.tennis.sight import DISCRETE_ACTIONS, Vector
from edsgym.envs.tennis.single import TennisEnv

Infos = dict[str, Any]
Flags = NDArray[np.bool_]


class TennisVectorEnv(gym.vector.VectorEnv[Vector, Any, NDArray[Any]]):
    """Gives what a `SyncVectorEnv` of `TennisEnv`s does, whose settings it also takes."""

    metadata = METADATA | {"autoreset_mode": AutoresetMode.NEXT_STEP}

    def __init__(
        self,
        num_envs: int = 1,
        *,
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
        max_episode_steps: int | None = None,
        **settings: Any,
    ) -> None:
        limit = 2**31 - 1 if max_episode_steps is None else max_episode_steps
        if not 0 < operator.index(num_envs) <= 2**20:
            raise ValueError(f"num_envs must be a whole number from 1 to 2**20, not {num_envs!r}")
        if operator.index(limit) < 1:
            raise ValueError(f"max_episode_steps must be above zero, not {limit!r}")
        self.num_envs, self._limit = num_envs, limit
        self.autoreset_mode = AutoresetMode(autoreset_mode)
        self.metadata = METADATA | {"autoreset_mode": self.autoreset_mode}
        self.envs = [TennisEnv(**settings) for _ in range(num_envs)]
        self.render_mode = self.envs[0].render_mode
        self.single_action_space = self.envs[0].action_space
        self.single_observation_space = self.envs[0].observation_space
        self.action_space = batch_space(self.single_action_space, num_envs)
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self._steps = np.zeros(num_envs, np.int64)
        self._ended: Flags = np.zeros(num_envs, bool)  # and not yet reset

    @exclusive
    def reset(
        self,
        *,
        seed: int | Sequence[int | None] | None = None,
        options: dict[str, Any] | None = None,
    ) -> tuple[Vector, Infos]:
        """Copy i gets `seed + i`. The only option is Gymnasium's `reset_mask`."""
        count = self.num_envs
        seeds, mask, options = reset_request(count, seed, options)
        ticks = np.zeros(count, np.int64)
        for index in np.flatnonzero(mask).tolist():
            ticks[index] = self.envs[index].reset(seed=seeds[index], options=options)[1]["tick"]
        self._steps[mask], self._ended[mask] = 0, False
        return np.array([env.observe() for env in self.envs]), _infos(np.zeros(count), ticks, mask)

    @exclusive
    def step(self, actions: Any) -> tuple[Vector, NDArray[Any], Flags, Flags, Infos]:
        resting = self._ended
        if self.autoreset_mode is AutoresetMode.DISABLED and resting.any():
            cure = "reset it with options={'reset_mask': ...}"
            raise gym.error.ResetNeeded(f"the episode of copy {resting.argmax()} is over; {cure}")
        observations, rewards, scores, ticks, over = self._step_all(self._checked(actions))
        self._steps += 1
        self._restart(resting, observations, scores, ticks)
        rewards[resting], over[resting] = 0, False

        outcomes = np.full(self.num_envs, None)
        terminated, truncated = over.copy(), self._steps >= self._limit
        for index in over.nonzero()[0].tolist():
            outcomes[index] = outcome_of(self.envs[index].match, 0)
            if outcomes[index] == "draw":
                terminated[index], truncated[index] = False, True
        self._ended = ended = terminated | truncated
        last = infos = _infos(scores, ticks, np.ones(self.num_envs, bool))
        if self.autoreset_mode is AutoresetMode.SAME_STEP and ended.any():
            last = _infos(np.where(ended, scores, 0), np.where(ended, ticks, 0), ended)
            final = np.full(self.num_envs, None)
            for index in ended.nonzero()[0].tolist():
                final[index] = observations[index].copy()
            infos |= {"final_obs": final, "_final_obs": ended.copy()}
            infos |= {"final_info": last, "_final_info": ended.copy()}
            self._restart(ended, observations, scores, ticks)
            self._ended = np.zeros(self.num_envs, bool)
        if over.any():
            last |= {"outcome": outcomes, "_outcome": over}
        return observations, rewards, terminated, truncated, infos

    def _checked(self, actions: Any) -> NDArray[Any]:
        array, count = np.asarray(actions), self.num_envs
        if array.shape == (count,) and array.dtype.kind in "iu":
            if not 0 <= array.min() <= array.max() < DISCRETE_ACTIONS:
                raise ValueError(f"discrete actions are from 0 to {DISCRETE_ACTIONS - 1}")
            return np.ascontiguousarray(array, np.int64)
        if array.shape != (count, 5) or array.dtype.kind not in "iuf":
            wanted = f"{count} integers or {count} rows of five numbers"
            raise ValueError(f"the actions are {wanted}, not shape {array.shape} of {array.dtype}")
        if not np.isfinite(array).all():
            raise ValueError("actions must be finite")
        return np.ascontiguousarray(array.clip(-1, 1), np.float32)

    def _step_all(self, actions: NDArray[Any]) -> tuple[Any, Any, Any, Any, Any]:
        count, matches = self.num_envs, [env.match for env in self.envs]
        observations = np.empty((count, *self.envs[0].single_observation_space.shape), np.float32)
        rewards, scores = np.zeros(count), np.zeros(count)
        ticks, over = np.zeros(count, np.int64), np.zeros(count, bool)
        style, *others = {env.style for env in self.envs}
        if style is not None and not others:
            boxes, numbers = (None, actions) if actions.ndim == 1 else (actions, None)
            flags = over.view(np.uint8)
            step_batch(matches, style, boxes, numbers, observations, rewards, scores, ticks, flags)
        else:
            for index in np.flatnonzero(~self._ended).tolist():
                observations[index], rewards[index], *_, info = self.envs[index].step(
                    actions[index]
                )
                scores[index], ticks[index] = info["score"], info["tick"]
                over[index] = matches[index].over
        return observations, rewards, scores, ticks, over

    def _restart(self, mask: Flags, observations: Vector, scores: Any, ticks: Any) -> None:
        for index in mask.nonzero()[0].tolist():
            observations[index], info = self.envs[index].reset()
            scores[index], ticks[index], self._steps[index] = 0, info["tick"], 0

    @property
    def np_random_seed(self) -> tuple[int, ...]:  # type: ignore[override]
        return tuple(env.np_random_seed for env in self.envs)

    @property  # type: ignore[misc]
    def np_random(self) -> tuple[np.random.Generator, ...]:  # type: ignore[override]
        return tuple(env.np_random for env in self.envs)

    def action_masks(self) -> Flags:
        return np.array([env.action_masks() for env in self.envs])

    def render(self) -> tuple[Any, ...]:
        return tuple(env.render() for env in self.envs)


def _infos(scores: NDArray[np.float64], ticks: NDArray[np.int64], present: Flags) -> Infos:
    return {"score": scores, "_score": present.copy(), "tick": ticks, "_tick": present.copy()}
