"""Many copies of any game behind `gym.make_vec`, stepped by its compiled batch if it has one."""

import functools
from collections.abc import Iterable, Sequence
from typing import Any

import gymnasium as gym
import numpy as np
from gymnasium.utils import seeding
from gymnasium.vector import AutoresetMode
from gymnasium.vector.utils import batch_space, concatenate, create_empty_array, iterate
from numpy.typing import NDArray

from edsgym.arguments import whole
from edsgym.envs.base import as_options
from edsgym.envs.single import GameEnv
from edsgym.envs.thread_pool import ThreadPool
from edsgym.envs.vector_infos import Infos, Unbatched, rows_of, unbatched
from edsgym.envs.vector_members import members
from edsgym.game import Situation
from edsgym.parts import Episodes, WholeBatch, is_as_compiled

Flags = NDArray[np.bool_]
Step = tuple[Any, NDArray[np.float64], Flags, Flags, Any]

# Made once, as each would cost a few per cent of a small batch's step.
_DISABLED, _SAME_STEP, _ONE = AutoresetMode.DISABLED, AutoresetMode.SAME_STEP, np.array(1, np.int64)


class VectorGameEnv(gym.vector.VectorEnv[Any, Any, NDArray[Any]]):
    """Gives what a `SyncVectorEnv` of `GameEnv`s does, whose settings it also takes.

    Args:
        game_type: the game, as `edsgym.make_game` takes it. With a list here or as `game`, the
            environments play those games in turn.
        copy: whether each step's observations are new arrays. If not, the next step overwrites
            them, and a grid game's planes are read-only, as only their changes are written.
        threads: they share each step of grid games, which pays in large batches.
    """

    metadata = GameEnv.metadata | {"autoreset_mode": AutoresetMode.NEXT_STEP}
    batches_infos = True  # or else a step gives them `Unbatched`

    def __init__(
        self,
        game_type: Any,
        num_envs: int = 1,
        *,
        copy: bool = True,
        threads: int = 1,
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
        **settings: Any,
    ) -> None:
        num_envs, threads = whole("num_envs", num_envs, 2**20), whole("threads", threads, 2**20)
        envs = members(game_type, num_envs, settings)
        first = envs[0]
        self.num_envs, self.render_mode, self.copy = num_envs, first.render_mode, bool(copy)
        self._draws, self._limit = first._draws, first.step_limit
        self.autoreset_mode = AutoresetMode(autoreset_mode)
        self.metadata = first.metadata | {"autoreset_mode": self.autoreset_mode}
        self.single_action_space = first.action_space
        self.single_observation_space = first.observation_space
        self.action_space = batch_space(first.action_space, num_envs)
        self.observation_space = batch_space(first.observation_space, num_envs)
        self._pool = ThreadPool(num_envs, min(threads, num_envs))
        self._steps, self._restarts = np.zeros(num_envs, np.int64), np.zeros(num_envs, np.int64)
        self._ended = np.zeros(num_envs, bool)  # and not yet reset
        self._everyone = np.ones(num_envs, bool)
        self._played: Any = None  # the compiled batch's last actions
        for index, env in enumerate(envs):
            env.join(self, index, functools.partial(self._hear, index))
        self.envs = envs
        self._make_batch()

    def _make_batch(self) -> None:
        first, played = self.envs[0], self._played
        engine, classes = first.game.engine_part, {type(env.game) for env in self.envs}
        self._whole: WholeBatch | None = None
        self._batch: Any = None  # that, or else a `Batch`
        if len(classes) == 1 and is_as_compiled(first.game, "info", "observe", "checked"):
            counts = self._steps, self._ended, self._restarts, self._limit
            same_step = self.autoreset_mode is _SAME_STEP
            episodes = Episodes(*counts, same_step, self._restart, self._pool)
            self._whole = engine.whole_batch(episodes, first.player)
            self._batch = self._whole or engine.batch(self.num_envs, first.player)
        if self._whole:
            self._played = self._whole.played
            self._played[:] = 0 if played is None else played
        self._more_infos = getattr(self._batch, "infos", None)
        self._changed = set(range(self.num_envs))  # what the batch has yet to hear of
        self._states: list[Any] = [None] * self.num_envs  # what it has heard, quick to reach
        self._unpaid: set[int] = set()  # those that pay only the outcome
        space = self.observation_space
        parts = space.items() if isinstance(space, gym.spaces.Dict) else ()
        self._parts = [(name, part.shape, part.dtype) for name, part in parts]
        self._room: Any = None  # the observations that are used again, once there are any
        self._view: Any = None  # of those, where a write would spoil the next step's

    def _hear(self, index: int, new_state: bool) -> None:
        self._changed.add(index)
        if new_state:
            self._steps[index], self._ended[index] = 0, False

    def reset(
        self,
        *,
        seed: int | Sequence[int | None] | None = None,
        options: dict[str, Any] | None = None,
    ) -> tuple[Any, Infos]:
        """Copy i gets `seed + i`. The options are the game's, and Gymnasium's `reset_mask`."""
        count, options = self.num_envs, as_options(options)
        mask = options.pop("reset_mask", self._everyone)
        if not (isinstance(mask, np.ndarray) and mask.dtype == bool and mask.shape == (count,)):
            raise ValueError(f"reset_mask must be a NumPy array of {count} bools, not {mask!r}")
        if isinstance(seed, int | np.integer):
            seed = range(int(seed), int(seed) + count)
        if not isinstance(seed, Iterable | None):
            raise TypeError(f"a seed is an integer, or a list with one for each copy, not {seed!r}")
        seeds = [None] * count if seed is None else list(seed)
        if len(seeds) != count:
            raise ValueError(f"{count} environments need {count} seeds, not {len(seeds)}")
        for each in seeds:  # first, so that a bad seed ends no episode
            if not (each is None or (isinstance(each, int) and each >= 0)):
                seeding.np_random(each)
        infos: Infos = {}
        self._changed.update(range(count))  # as all their observations are written anew
        for index in np.flatnonzero(mask).tolist():
            self.envs[index].start(seeds[index], options)
            self._add_info(infos, self.envs[index].info(), index)
        if self._draws:
            self.render()
        return self._shown(self._stacked([env.observe() for env in self.envs], self.copy)), infos

    def observe(self) -> Any:
        """Fresh observations of the games as they stand."""
        return self._stacked([env.observe() for env in self.envs], True)

    def _stacked(self, observations: list[Any], fresh: bool) -> Any:
        return concatenate(self.single_observation_space, observations, self._empty(fresh))

    def _empty(self, fresh: bool) -> Any:
        """Arrays for the observations: new ones, or those that are used again."""
        if not fresh and self._room is not None:
            return self._room
        room: Any = {name: np.empty(shape, dtype) for name, shape, dtype in self._parts if shape}
        if not room or len(room) < len(self._parts):
            room = create_empty_array(self.single_observation_space, self.num_envs, np.empty)
        if not fresh:
            self._room = room
            if self._whole and self._whole.updates:
                self._view = room.view()
                self._view.flags.writeable = False
        return room

    def _shown(self, observations: Any) -> Any:
        """What the caller gets, who may do with a dict what it likes."""
        if observations is not self._room:
            return observations
        if self._view is not None:
            return self._view
        return dict(observations) if isinstance(observations, dict) else observations

    def step(self, actions: Any) -> Step:
        if self._changed:
            self._update_batch()
        if (batch := self._whole) is None:
            step = self._step_in_parts(actions)
        elif self.copy:
            step = batch.step(actions, None, False)
        elif (view := self._view) is not None:
            step = view, *batch.step(actions, self._room, not view.flags.writeable)[1:]
        else:
            step = batch.step(actions, self._empty(False), False)
            step = self._shown(step[0]), *step[1:]
        if batch is not None and not self.batches_infos:
            step = *step[:4], unbatched(step[4])
        if self._draws:
            self.render()
        return step

    def _step_in_parts(self, actions: Any) -> Step:
        actions = self._batch.checked(actions) if self._batch else self._checked(actions)
        resting = self._ended.copy()
        for index in resting.nonzero()[0].tolist():
            self._restart(index)
            self._steps[index] = -1
        step = self._step_compiled if self._batch else self._step_each
        observations, rewards, terminated, truncated, infos = step(actions, resting)
        np.add(self._steps, _ONE, out=self._steps)
        if self._limit is not None:
            truncated |= self._steps >= self._limit
        np.logical_or(terminated, truncated, out=self._ended)
        restarting = self.autoreset_mode is _SAME_STEP and self._ended.any()
        if restarting or not (self._batch and self.batches_infos):
            observations, infos = self._finished(observations, infos, restarting)
        return self._shown(observations), rewards, terminated, truncated, infos

    def _restart(self, index: int) -> None:
        if self.autoreset_mode is _DISABLED:
            cure = "reset it with options={'reset_mask': ...}"
            raise gym.error.ResetNeeded(f"the episode of environment {index} is over; {cure}")
        self.envs[index].start()
        self._update_batch()  # now, while this environment is in the processor's cache

    def _update_batch(self) -> None:
        for index in self._changed:
            env = self.envs[index]
            state = env.game_state
            if self._whole:
                resets = self.autoreset_mode is not _DISABLED and env.is_plain
                if env.unpaid is not None or not self._whole.put(index, env, resets):
                    self._whole = self._batch = self._played = None
            elif self._batch:
                self._states[index] = state
                if not env.pays_score or self._unpaid:
                    (self._unpaid.discard if env.pays_score else self._unpaid.add)(index)
                opponents = [*env.opponents.values()]
                if env.unpaid is not None or not self._batch.put(index, env.game, state, opponents):
                    self._batch = self._played = None
        self._changed.clear()

    def _step_compiled(self, actions: NDArray[Any], resting: Flags) -> Step:
        count, observations = self.num_envs, self._empty(self.copy)
        rewards = np.empty(count)
        scores, ticks, over = np.empty(count), np.empty(count, np.int64), np.empty(count, bool)
        step = self._batch.step
        self._pool.share(step, actions, resting, observations, rewards, scores, ticks, over)
        vars(self)["_played"], truncated = actions, np.zeros(count, bool)
        infos = {"score": scores, "_score": self._everyone.copy()}
        infos |= {"tick": ticks, "_tick": self._everyone.copy()}
        infos["is_success"], infos["_is_success"] = truncated.copy(), self._everyone.copy()
        for key, values in self._more_infos().items() if self._more_infos else ():
            infos[key], infos[f"_{key}"] = values, self._everyone.copy()
        if self._unpaid:
            rewards[list(self._unpaid) if len(self._unpaid) < count else slice(None)] = 0
        if ended := over.nonzero()[0].tolist():
            infos["outcome"], infos["_outcome"] = np.empty(count, object), over.copy()
        for index in ended:
            env = self.envs[index]
            infos["outcome"][index] = outcome = self._states[index].outcomes[env.player]
            infos["is_success"][index] = outcome == "win"
            bonus, cut_short = env.ending(outcome)
            if bonus or cut_short:
                rewards[index] += bonus
                over[index], truncated[index] = not cut_short, cut_short
        return observations, rewards, over, truncated, infos

    def _checked(self, actions: Any) -> list[Any]:
        """Check every action first, so that a bad one moves no game."""
        listed = list(iterate(self.action_space, actions))
        if len(listed) != self.num_envs:
            raise ValueError(f"expected {self.num_envs} actions, not {len(listed)}")
        for env, action in zip(self.envs, listed, strict=True):
            env.given(action)
        return listed

    def _step_each(self, actions: list[Any], resting: Flags) -> Step:
        """Step the games one by one, and give their infos as a list."""
        steps: list[Any] = []
        for index, env in enumerate(self.envs):
            if resting[index]:
                steps.append((env.observe(), 0.0, False, False, self.envs[index].info()))
            elif env.player not in env.state.movers and env.unpaid is None:  # as after Ctrl-C
                env.let_others_move()
                info = self.envs[index].info()
                steps.append((env.observe(), 0.0, "outcome" in info, False, info))
            else:
                steps.append(env.step(actions[index]))
        observations, rewards, terminated, truncated, infos = map(list, zip(*steps, strict=True))
        flags = np.array(terminated), np.array(truncated)
        return self._stacked(observations, self.copy), np.array(rewards, float), *flags, infos

    def _finished(self, observations: Any, infos: Any, restarting: Any) -> tuple[Any, Any]:
        """Start anew the episodes that ended, if `restarting`, and give the infos their form."""
        compiled = isinstance(infos, dict)
        lasts: dict[int, Infos] = {}
        restarts: dict[int, tuple[Any, Infos]] = {}
        for index in self._ended.nonzero()[0].tolist() if restarting else ():
            env = self.envs[index]
            final, lasts[index] = env.observe(), env.info() if compiled else infos[index]
            observation, info = env.reset()
            observations, restarts[index] = _put(observations, index, observation), (final, info)
        if not self.batches_infos:
            rows = rows_of(infos) if compiled else infos
            for index, last in lasts.items():
                rows[index] = last
            return observations, Unbatched(rows, restarts)
        batched = infos if compiled else {}
        for key in ("outcome", "_outcome"):
            batched.pop(key, None)
        for index in restarts if compiled else range(self.num_envs):
            if index in restarts:
                final, info = restarts[index]
                self._add_info(batched, {"final_obs": final, "final_info": lasts[index]}, index)
            else:
                info = infos[index]
            self._add_info(batched, info, index)
        return observations, batched

    def call(self, name: str, *args: Any, **kwargs: Any) -> tuple[Any, ...]:
        """Each environment's attribute, or the result of its method."""
        found = [getattr(env, name) for env in self.envs]
        return tuple(each(*args, **kwargs) if callable(each) else each for each in found)

    def get_attr(self, name: str) -> tuple[Any, ...]:
        return self.call(name)

    def set_attr(self, name: str, values: Any) -> None:
        """A setting, or `opponent`: one value for all, or a list or tuple with one for each."""
        if not isinstance(values, list | tuple):
            self.set_each(name, values, range(self.num_envs))
        elif len(values) != self.num_envs:
            raise ValueError(f"{self.num_envs} environments need as many values, not {len(values)}")
        else:  # from the last, so that the first keeps a shared opponent
            for index in reversed(range(self.num_envs)):
                self.set_each(name, values[index], [index])

    def set_each(self, name: str, value: Any, indices: Iterable[int]) -> None:
        known = [*self.envs[0].game.settings, "opponent", "reward", "render_mode", "np_random"]
        if name not in known:
            raise AttributeError(f"{name} would have no effect; one can set {', '.join(known)}")
        for index in reversed(list(indices)):
            setattr(self.envs[index], name, value)

    def __getattr__(self, name: str) -> Any:
        """The game, its settings, and what it exposes."""
        game = self.envs[0].game if name != "envs" and "envs" in vars(self) else None
        if game is None or name not in (
            "game",
            "reward",
            "describe_rules",
            *game.settings,
            *game.env_part.exposed,
        ):
            raise AttributeError(f"{type(self).__name__} has no attribute {name!r}")
        return getattr(self.envs[0], name)

    def __setattr__(self, name: str, value: Any) -> None:
        if "envs" in vars(self) and name in (*self.envs[0].game.settings, "opponent", "reward"):
            self.set_each(name, value, range(self.num_envs))
        else:
            object.__setattr__(self, name, value)

    @property  # type: ignore[misc]
    def np_random(self) -> tuple[np.random.Generator, ...]:  # type: ignore[override]
        return self.call("np_random")

    @property
    def np_random_seed(self) -> tuple[int, ...]:  # type: ignore[override]
        return self.call("np_random_seed")

    def situation_in(self, index: int) -> Situation:
        env = self.envs[index]
        if self._played is None or not self._steps.item(index):
            return env.situation
        played = self._played.item(index) if self._whole else self._played[index]
        fields = env.game, env.game_state, env.player, env.episode_id, env.game.checked(played)
        return tuple.__new__(Situation, fields)  # in a third of its constructor's time

    def clone_state(self, index: int) -> Any:
        """An exact copy of one of the games."""
        return self.envs[index].clone_state()

    def restore_state(self, index: int, saved: Any) -> Any:
        """Let one of the games go on from a copy of `saved`, and return its observation."""
        return self.envs[index].restore_state(saved)

    def action_masks(self) -> Flags:
        return np.array(self.call("action_masks"))

    def render(self) -> tuple[Any, ...]:
        return self.call("render")

    def close_extras(self, **kwargs: Any) -> None:
        if "_pool" in vars(self):
            self._pool.close()
        for env in vars(self).get("envs", ())[:1]:
            env.close()

    def __getstate__(self) -> dict[str, Any]:
        played = None if self._played is None else np.array(self._played)
        made_anew = dict.fromkeys(["_whole", "_batch", "_more_infos", "_room", "_view"])
        return vars(self) | made_anew | {"_played": played}

    def __setstate__(self, attributes: dict[str, Any]) -> None:
        vars(self).update(attributes)
        self._make_batch()


def _put(batch: Any, index: int, observation: Any) -> Any:
    if isinstance(batch, np.ndarray):
        batch[index] = observation
        return batch
    if isinstance(batch, dict):
        return {key: _put(batch[key], index, observation[key]) for key in batch}
    if isinstance(observation, str):
        return (*batch[:index], observation, *batch[index + 1 :])
    return tuple(_put(part, index, new) for part, new in zip(batch, observation, strict=True))
