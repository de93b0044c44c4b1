"""What flattening, stacking and `VecNormalize` do to observations, read from wrappers or spaces."""

import copy
import dataclasses
from collections import deque
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import gymnasium as gym
import numpy as np
from gymnasium.vector.utils import batch_space
from gymnasium.wrappers import FilterObservation, FlattenObservation, FrameStackObservation

_OBSERVATION_WRAPPERS = (gym.ObservationWrapper, gym.vector.VectorObservationWrapper)
_SCALING = ("obs_rms", "clip_obs", "epsilon")  # of a VecNormalize


@dataclasses.dataclass
class Transform:
    """One wrapper's work. Transforms are equal if they do the same to equal observations."""

    space: gym.Space[Any] = dataclasses.field(compare=False)  # of its input

    def __call__(self, observation: Any, frames: deque[Any]) -> Any:
        """`frames` is its memory of the episode, which starts empty."""
        raise NotImplementedError

    def settings(self) -> dict[str, Any]:
        """A space is given as text, since sampling it changes its generator."""
        space = repr(self.space), getattr(self.space, "edsgym_form", None)
        return vars(self) | {"kind": type(self).__name__, "space": space}


class Flatten(Transform):
    def __call__(self, observation: Any, frames: deque[Any]) -> Any:
        return gym.spaces.flatten(self.space, observation)


class Transpose(Transform):
    """Puts the channels first, as `VecTransposeImage` does."""

    def __call__(self, observation: Any, frames: deque[Any]) -> Any:
        def part(space: Any, array: Any) -> Any:
            return array.transpose(2, 0, 1) if _is_image(space) else array

        return _by_part(part, self.space, observation)


@dataclasses.dataclass
class Normalise(Transform):
    wrapper: Any = dataclasses.field(compare=False)  # whose statistics may still change

    def __call__(self, observation: Any, frames: deque[Any]) -> Any:
        return self.wrapper.normalize_obs(observation)

    def settings(self) -> dict[str, Any]:
        return {name: getattr(self.wrapper, name) for name in _SCALING}


@dataclasses.dataclass
class Stack(Transform):
    """Stacks frames along a new first axis, as Gymnasium's `FrameStackObservation` does."""

    count: int
    padding_type: str = "reset"
    padding: Any = dataclasses.field(default=None, compare=False)  # unless it is the first frame

    def __call__(self, observation: Any, frames: deque[Any]) -> Any:
        if not frames:
            frames.extend([observation if self.padding is None else self.padding] * self.count)
        frames.append(observation)
        frames.popleft()
        return _by_part(lambda space, *each: np.array(each, space.dtype), self.space, *frames)


@dataclasses.dataclass
class VecStack(Transform):
    """As Stable-Baselines3's `VecFrameStack`: after zeros, along the first axis or the last."""

    count: int
    axis: Any = -1  # for a Dict space, one for each key

    def __call__(self, observation: Any, frames: deque[Any]) -> Any:
        if not frames:
            zeros = _by_part(lambda space: np.zeros(space.shape, space.dtype), self.space)
            frames.extend([zeros] * self.count)
        frames.append(observation)
        frames.popleft()

        def join(space: Any, axis: int, *each: Any) -> Any:
            return np.concatenate(each, axis).astype(space.dtype)

        return _by_part(join, self.space, self.axis, *frames)


def _by_part(function: Callable[..., Any], space: gym.Space[Any], *values: Any) -> Any:
    if isinstance(space, gym.spaces.Dict):
        parts = space.items()
        return {key: _by_part(function, one, *[each[key] for each in values]) for key, one in parts}
    if isinstance(space, gym.spaces.Tuple):
        return tuple(_by_part(function, *each) for each in zip(space, *values, strict=True))
    return function(space, *values)


def _is_image(given: Any) -> bool:
    """Whether a space or an array is one that Stable-Baselines3 may transpose."""
    return len(getattr(given, "shape", None) or ()) == 3 and given.dtype == np.uint8


def fits(space: Any, given: Any) -> bool:
    """Whether an observation, or a space, has the shape of a model's space, if it has one."""
    if isinstance(space, gym.spaces.Text):
        return isinstance(given, str | gym.spaces.Text)
    if isinstance(space, gym.spaces.Dict):
        parts = dict(given) if isinstance(given, dict | gym.spaces.Dict) else {}
        return all(key in parts and fits(part, parts[key]) for key, part in space.items())
    if space is None or space.shape is None:
        return space is None or isinstance(given, tuple | gym.spaces.Tuple)
    shape: tuple[int, ...] = getattr(given, "shape", None) or ()
    return space.shape in (shape, (shape[2], *shape[:2]) if _is_image(given) else shape)


class Wrapping(NamedTuple):
    """What an environment's wrappers do to its observations, from the innermost outwards."""

    transforms: tuple[Transform, ...] = ()  # those outside any unknown wrapper
    is_whole: bool = False  # whether nothing lies under them but the environment itself
    unknown: str | None = None  # the name of a wrapper that changes a game's in some other way

    @property
    def normalises(self) -> bool:
        return any(isinstance(each, Normalise) for each in self.transforms)


def wrapping_of(env: Any) -> Wrapping:
    found: tuple[Transform, ...] = ()
    while True:
        own = getattr(env, "__dict__", {})
        if own.get("envs"):
            env = env.envs[0]
            continue
        if (inner := own.get("venv") or own.get("env")) is None:
            in_other_processes = "remotes" in own or "parent_pipes" in own
            return Wrapping(found, not in_other_processes)
        if transform := _transform_of(env, inner):
            if found or not isinstance(transform, Transpose):  # a model does that for itself
                found = (transform, *found)
        elif isinstance(env, FilterObservation) and isinstance(_space_of(env), gym.spaces.Dict):
            pass  # as whatever comes next takes only its own keys
        elif _keeps_values(env, inner) and fits(_space_of(env), _space_of(inner)):
            pass
        elif _keeps_values(env, inner) and len(_space_of(env).shape or ()) == 1:
            found = (Flatten(_space_of(inner)), *found)
        elif isinstance(env, _OBSERVATION_WRAPPERS) or _space_of(env) != _space_of(inner):
            is_ours = hasattr(getattr(env, "unwrapped", env), "game")  # else it is part of the game
            return Wrapping(found, False, type(env).__name__ if is_ours else None)
        env = inner


def _keeps_values(env: Any, inner: Any) -> bool:
    """Whether a wrapper changes only the type or the shape, as a copy of it shows on a sample."""
    if not isinstance(env, gym.ObservationWrapper):
        return False
    try:
        (space := copy.deepcopy(inner.observation_space)).seed(0)
        given = gym.spaces.flatten(space, sample := space.sample())
        changed = copy.deepcopy(env, {id(inner): inner}).observation(sample)
        return np.array_equal(given, gym.spaces.flatten(env.observation_space, changed))  # type: ignore[arg-type]
    except Exception:  # it needs more than an observation
        return False


def _space_of(env: Any) -> Any:
    """The space of one environment's observations."""
    has_many = isinstance(env, gym.vector.VectorEnv)
    return env.single_observation_space if has_many else env.observation_space


def _transform_of(env: Any, inner: Any) -> Transform | None:
    """Stable-Baselines3's wrappers are known by their members, as it need not be installed."""
    own, space = vars(env), _space_of(inner)
    if isinstance(env, FlattenObservation | gym.wrappers.vector.FlattenObservation):
        return Flatten(space)
    if isinstance(env, FrameStackObservation):
        padding = None if env.padding_type == "reset" else env.padding_value
        return Stack(space, env.stack_size, env.padding_type, padding)
    if own.get("norm_obs"):
        return Normalise(space, env)
    if stacker := own.get("stacked_obs"):
        return VecStack(space, stacker.n_stack, _axis_of(stacker))
    return Transpose(space) if own.get("skip") is False else None


def _axis_of(stacker: Any) -> Any:
    if parts := getattr(stacker, "sub_stacked_observations", None):
        return {key: _axis_of(part) for key, part in parts.items()}
    return stacker.repeat_axis


def usual_transforms(
    own: gym.Space[Any], wanted: gym.Space[Any]
) -> Iterator[tuple[tuple[Transform, ...], gym.Space[Any]]]:
    """The ways to flatten and stack that give as many numbers as are wanted, with their spaces."""
    if isinstance(own, gym.spaces.Text) or isinstance(wanted, gym.spaces.Text):
        return
    count, rest = divmod(gym.spaces.flatdim(wanted), gym.spaces.flatdim(own))
    if rest or not count:
        return
    flat, stacked = gym.spaces.flatten_space(own), batch_space(own, count)
    if count == 1:
        yield (Flatten(own),), flat
    yield (Stack(own, count),), stacked
    if not (is_flat := own.shape == flat.shape):
        yield (Flatten(own), Stack(flat, count)), batch_space(flat, count)
    if count == 1:
        return
    for axis in (-1,) if is_flat else (-1, 0):
        if joined := _joined(own, count, axis):
            axes = _by_part(lambda _, axis=axis: axis, own)
            yield (VecStack(own, count, axes),), joined
    if not is_flat and (joined := _joined(flat, count, -1)):
        yield (Flatten(own), VecStack(flat, count)), joined
    yield (Stack(own, count), Flatten(stacked)), gym.spaces.flatten_space(stacked)


def _joined(space: gym.Space[Any], count: int, axis: int) -> gym.Space[Any] | None:
    """The space that `VecFrameStack` makes, if it takes this one."""
    if isinstance(space, gym.spaces.Dict):
        parts: Any = {key: _joined(part, count, axis) for key, part in space.items()}
        return None if None in parts.values() else gym.spaces.Dict(parts)
    if not isinstance(space, gym.spaces.Box) or not space.shape:
        return None
    low, high = (np.repeat(bound, count, axis) for bound in (space.low, space.high))
    return gym.spaces.Box(low, high, dtype=space.dtype.type)


def training_of(model: Any) -> tuple[Wrapping, bool]:
    """The wrappers that are attached to a model, and whether it needs statistics that they lack."""
    if not hasattr(model, "get_vec_normalize_env"):
        return Wrapping(), False
    normaliser = model.get_vec_normalize_env()
    wrapping = wrapping_of(env) if (env := model.get_env() or normaliser) else Wrapping()
    scaled = normaliser.norm_obs if normaliser else was_normalised(vars(model))
    return wrapping, scaled and not wrapping.normalises


def was_normalised(model: dict[str, Any]) -> bool:
    """Whether Stable-Baselines3's model, given as its attributes, was trained on scaled input.

    Its file does not say so. It has the last input, though, and an observation as it was before
    any `VecNormalize`. Only an off-policy model keeps the latter without that wrapper too.
    """
    last, raw = model.get("_last_obs"), model.get("_last_original_obs")
    had_wrapper = raw is not None and "buffer_size" not in model
    if last is None or raw is None:
        return had_wrapper
    space = model["observation_space"]
    is_dict = isinstance(space, gym.spaces.Dict)
    parts = (
        [(space[key], last[key], raw[key]) for key in space] if is_dict else [(space, last, raw)]
    )
    for part, seen, before in parts:
        if isinstance(part, gym.spaces.Box):
            outside = [
                (each < part.low.min()) | (each > part.high.max()) for each in (seen, before)
            ]
            if seen.dtype != before.dtype or outside[0].any() > outside[1].any():
                return True
    # Scaled numbers have next to no value in common with raw ones.
    return had_wrapper and not any(
        seen.dtype.kind != "f" or not seen.any() or np.isin(seen[seen != 0], before).any()
        for _, seen, before in parts
    )
