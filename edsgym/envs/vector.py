"""Many copies of a grid game behind `gym.make_vec`, stepped by one compiled call."""

import math
import operator
from collections.abc import Sequence
from typing import Any, SupportsIndex

import gymnasium as gym
import numpy as np
from gymnasium.utils import seeding
from gymnasium.vector import AutoresetMode
from gymnasium.vector.utils import batch_space
from numpy.typing import NDArray

from edsgym._core.grid.batch import Batch
from edsgym._core.grid.planes import Planes
from edsgym.envs.batching import reset_request
from edsgym.envs.crew import Crew
from edsgym.envs.exclusive import exclusive
from edsgym.envs.grid import Observation
from edsgym.envs.level_set import METADATA, LevelSet
from edsgym.vgdl import Action, State

Infos = dict[str, Any]
Flags = NDArray[np.bool_]
_OUTCOMES = np.array([None, "win", "loss"])
_OUTCOME_SIGNS = np.array([0.0, 1.0, -1.0])


class Member:
    """One game of a batch, with what an agent reads of a `GridEnv`."""

    world = "grid"

    def __init__(self, batch: "GridVectorEnv", index: int) -> None:
        self._batch, self._index, self.actions = batch, index, batch.actions

    @property
    def state(self) -> State:
        return self._batch.clone_state(self._index)

    @property
    def timeline(self) -> int:
        return self._batch.timelines[self._index]

    def observe(self) -> Observation:
        return self._batch.observe(self._index)


class GridVectorEnv(gym.vector.VectorEnv[Observation, Any, NDArray[Any]]):
    """Gives what a `SyncVectorEnv` of `GridEnv`s does, whose settings it also takes.

    `threads` share each step; that pays from about a thousand environments.
    """

    metadata = METADATA | {"autoreset_mode": AutoresetMode.NEXT_STEP}

    def __init__(
        self,
        num_envs: int = 1,
        *,
        threads: int = 1,
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
        max_episode_steps: int | None = None,
        **settings: Any,
    ) -> None:
        limit = 2**31 - 1 if max_episode_steps is None else max_episode_steps
        for name, value in {
            "num_envs": num_envs,
            "threads": threads,
            "max_episode_steps": limit,
        }.items():
            if not (isinstance(value, SupportsIndex) and 0 < operator.index(value) < 2**31):
                raise ValueError(f"{name} must be a whole number above zero, not {value!r}")
        self.num_envs, self._limit = num_envs, limit
        self.autoreset_mode = AutoresetMode(autoreset_mode)
        self.metadata = METADATA | {"autoreset_mode": self.autoreset_mode}
        self.level_set = LevelSet(**settings)
        self.game, self.actions = self.level_set.game, self.level_set.actions
        if self.game.players > 1:
            cure = 'use gym.make_vec(..., vectorization_mode="sync"), or SB3\'s own make_vec_env'
            raise ValueError(
                f"the compiled batch plays games for one, not {self.game.name}; {cure}"
            )
        self.plane_names = tuple(self.level_set.layout.names)
        self.render_mode = self.level_set.render_mode
        self._shape = self.level_set.layout.shape
        self.single_action_space = gym.spaces.Discrete(len(self.actions))
        self.single_observation_space = gym.spaces.MultiBinary(self._shape)
        self.action_space = batch_space(self.single_action_space, num_envs)
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self.timelines = [0] * num_envs  # as `GridEnv.timeline`
        self._generators: list[Any] = [None] * num_envs  # until each is first needed
        self._ended: Flags = np.zeros(num_envs, bool)  # and not yet reset
        self._threads = min(threads, num_envs)
        self._set_up_core()

    def _set_up_core(self) -> None:
        self._batch = Batch(self.num_envs, math.prod(self._shape), self.actions)
        self._crew = Crew(self.num_envs, self._threads)
        self._everyone: Flags = np.ones(self.num_envs, bool)

    @property  # type: ignore[misc]
    def np_random(self) -> tuple[np.random.Generator, ...]:  # type: ignore[override]
        """One for each copy, as in `SyncVectorEnv`."""
        self._generators = generators = [
            each or seeding.np_random()[0] for each in self._generators
        ]
        return tuple(generators)

    @property
    def np_random_seed(self) -> tuple[int, ...]:  # type: ignore[override]
        sequences: list[Any] = [each.bit_generator.seed_seq for each in self.np_random]
        return tuple(sequence.entropy for sequence in sequences)

    @exclusive
    def reset(
        self,
        *,
        seed: int | Sequence[int | None] | None = None,
        options: dict[str, Any] | None = None,
    ) -> tuple[Observation, Infos]:
        """Copy i gets `seed + i`. The options are `level`, and Gymnasium's `reset_mask`."""
        count = self.num_envs
        seeds, mask, options = reset_request(count, seed, options)
        if "level" in options:
            options["level"] = self.game.level(options["level"])  # read its file only once
        chosen = np.flatnonzero(mask).tolist()
        for index in chosen:  # all first, so that a bad seed ends no episode
            if seeds[index] is not None or self._generators[index] is None:
                self._generators[index] = seeding.np_random(seeds[index])[0]
        for index in chosen:
            self._begin(index, options)
        observations = np.empty((count, *self._shape), np.int8)
        for index in range(count):
            self._observe(index, observations[index])
        return observations, _infos(np.zeros(count), np.zeros(count, np.int64), mask)

    def _begin(
        self, index: int, options: dict[str, Any] | None = None, resting: bool = False
    ) -> None:
        self._batch.put(index, *self.level_set.begin(self._generators[index], options), resting)
        self.timelines[index] += 1
        self._ended[index] = False

    @exclusive
    def step(self, actions: Any) -> tuple[Observation, NDArray[Any], Flags, Flags, Infos]:
        count, actions = self.num_envs, self._indices(actions)
        if self.timelines[-1] == 0:
            raise gym.error.ResetNeeded("call reset() first")
        for index in self._ended.nonzero()[0].tolist():
            if self.autoreset_mode is AutoresetMode.DISABLED:
                cure = "reset it with options={'reset_mask': ...}"
                raise gym.error.ResetNeeded(f"the episode of environment {index} is over; {cure}")
            self._begin(index, resting=True)

        observations = np.empty((count, *self._shape), np.int8)
        rewards, scores = np.empty(count), np.empty(count)
        ticks, outcomes = np.empty(count, np.int64), np.empty(count, np.uint8)
        flat = observations.reshape(count, -1)
        self._crew.share(self._batch.step, actions, flat, rewards, scores, ticks, outcomes)

        terminated, truncated = outcomes != 0, ticks >= self._limit
        self._ended = ended = terminated | truncated
        infos = _infos(scores, ticks, self._everyone)
        if ended.any():
            rewards += self.level_set.outcome_reward * _OUTCOME_SIGNS[outcomes]
            last = infos
            if self.autoreset_mode is AutoresetMode.SAME_STEP:
                last = _infos(np.where(ended, scores, 0), np.where(ended, ticks, 0), ended)
                infos |= self._restart_now(observations, last)
                scores[last["_tick"]] = ticks[last["_tick"]] = 0
            if terminated.any():
                last |= {"outcome": _OUTCOMES[outcomes], "_outcome": terminated.copy()}
        return observations, rewards, terminated, truncated, infos

    def _restart_now(self, observations: Observation, last: Infos) -> Infos:
        ended = self._ended.copy()
        final = np.full(self.num_envs, None)
        for index in ended.nonzero()[0].tolist():
            final[index] = observations[index].copy()
            self._begin(index)
            self._observe(index, observations[index])
        return {
            "final_obs": final,
            "_final_obs": ended,
            "final_info": last,
            "_final_info": ended.copy(),
        }

    def _indices(self, actions: Any) -> NDArray[np.int64]:
        if isinstance(actions, list | tuple):
            actions = [
                self._index_of(each) if isinstance(each, Action) else each for each in actions
            ]
        array = np.asarray(actions)
        if array.shape != (self.num_envs,) or array.dtype.kind not in "iu":
            given = f"shape {array.shape} of {array.dtype}"
            raise ValueError(f"expected {self.num_envs} whole numbers as actions, not {given}")
        indices = np.ascontiguousarray(array, np.int64)
        if indices.view(np.uint64).max() >= len(self.actions):  # negative numbers wrap round
            for index in array.tolist():
                self.level_set.meaning(index)
        return indices

    def _index_of(self, action: Action) -> int:
        return self.actions.index(action if action in self.actions else Action.NIL)

    def _slot(self, index: int) -> tuple[State, Planes]:
        if (slot := self._batch.get(index)) is None:
            raise gym.error.ResetNeeded("call reset(), for all the environments, first")
        return slot

    def _observe(self, index: int, out: Observation) -> Observation:
        state, planes = self._slot(index)
        return planes.fill(state, out)

    def observe(self, index: int) -> Observation:
        """A fresh observation of one of the games as it stands."""
        return self._observe(index, np.empty(self._shape, np.int8))

    def clone_state(self, index: int) -> State:
        """An exact copy of one of the games."""
        return self._slot(index)[0]

    @property
    def envs(self) -> list[Member]:
        return [Member(self, index) for index in range(self.num_envs)]

    def action_masks(self) -> Flags:
        states = map(self.clone_state, range(self.num_envs))
        return np.array([[action in state.actions for action in self.actions] for state in states])

    def render(self) -> tuple[Any, ...]:
        return tuple(map(self.level_set.render, map(self.clone_state, range(self.num_envs))))

    def close_extras(self, **kwargs: Any) -> None:
        if hasattr(self, "_crew"):
            self._crew.dismiss()

    def __getstate__(self) -> dict[str, Any]:
        slots = map(self._batch.get, range(self.num_envs))
        return vars(self) | {"_batch": [slot and slot[0] for slot in slots], "_crew": None}

    def __setstate__(self, attributes: dict[str, Any]) -> None:
        vars(self).update(attributes)
        self._set_up_core()
        for index, state in enumerate(attributes["_batch"]):
            if state is not None:
                self._batch.put(index, state.copy(), self.level_set.opening(state.level)[1], False)


def _infos(scores: NDArray[np.float64], ticks: NDArray[np.int64], present: Flags) -> Infos:
    return {"score": scores, "_score": present.copy(), "tick": ticks, "_tick": present.copy()}
