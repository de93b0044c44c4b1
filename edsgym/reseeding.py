"""Copies of arbitrary objects whose future cannot be read off the original's."""

import functools
import gc
import random
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from types import FunctionType, ModuleType
from typing import Any, TypeVar

import numpy as np

from edsgym._core.model import Model, deep_copy, reseed

T = TypeVar("T")

_GENERATORS = (
    np.random.Generator, np.random.BitGenerator, np.random.RandomState, random.Random, Model,
)  # fmt: skip


def copy_of(thing: T) -> T:
    """A deep copy, which shares the original's locks, sockets and files, as they have no copies."""
    try:
        return deep_copy(thing)
    except TypeError:
        return deep_copy(thing, _uncopyable_in(thing))


def _uncopyable_in(thing: object) -> dict[int, Any]:
    shared, met, stack = dict[int, Any](), dict[int, Any](), list[Any]([thing])
    while stack:
        if id(part := stack.pop()) in met or isinstance(part, type | FunctionType | ModuleType):
            continue
        met[id(part)] = part
        try:
            part.__reduce_ex__(4)
            stack += gc.get_referents(part)
        except TypeError:  # a generator or a library's engine may be memory, and is not shared
            if type(part).__module__ in sys.stdlib_module_names - {"builtins"}:
                shared[id(part)] = part
    return shared


def reseeded_copy(
    thing: T, seed: int, shared: Iterable[object] = (), copier: Callable[..., T] = deep_copy
) -> T:
    """A deep copy, with each generator in it reseeded in place, as several parts may hold one."""
    kept = {id(part): part for part in shared}
    copies: dict[int, Any] = dict(kept)
    clone = copier(thing, copies)
    _reseed([part for original, part in copies.items() if original not in kept], seed)
    return clone


def _reseed(parts: Iterable[Any], seed: int | str) -> None:
    torch = sys.modules.get("torch")
    kinds = (*_GENERATORS, torch.Generator) if torch else _GENERATORS
    if not (found := [part for part in parts if isinstance(part, kinds)]):
        return
    seeds, latest = random.Random(seed), dict[int, tuple[Any, int]]()
    for part in found:  # one of NumPy's is met twice, and seeding it is dear
        word = seeds.getrandbits(64 if isinstance(part, _GENERATORS) else 63)
        part = part.bit_generator if isinstance(part, np.random.Generator) else part
        latest[id(part)] = part, word
    for part, word in latest.values():
        if isinstance(part, np.random.BitGenerator):
            part.state = type(part)(word).state
        elif isinstance(part, np.random.RandomState):
            bits = getattr(np.random, part.get_state(legacy=False)["bit_generator"])
            part.set_state(np.random.RandomState(bits(word)).get_state(False))
        elif isinstance(part, random.Random):
            part.seed(word)
        elif isinstance(part, Model):
            reseed(part, word)
        else:
            part.manual_seed(word)


def is_own_generator(thing: object) -> bool | None:
    """False for Python's or NumPy's global generator, and None for what is no generator."""
    if not isinstance(thing, random.Random | np.random.Generator | np.random.RandomState):
        return None
    shared = random.random.__self__, np.random.rand.__self__  # type: ignore[attr-defined]
    return thing not in shared and not isinstance(thing, random.SystemRandom)


def seed_of(generator: Any) -> int | str | None:
    """A seed is a setting. None if there was no seed, or if it cannot be told."""
    if isinstance(generator, np.random.Generator):
        sequence: Any = generator.bit_generator.seed_seq
        drawn = isinstance(entropy := getattr(sequence, "entropy", 2**64), int) and entropy >= 2**64
        return None if drawn else f"{entropy} {sequence.spawn_key}"
    if isinstance(generator, np.random.RandomState):
        key = np.ravel(generator.get_state(legacy=False)["state"].get("key", 0))
        again = np.random.RandomState(key[0]).get_state(legacy=False)["state"]["key"]
        return int(key[0]) if np.array_equal(key, again) else None
    return _usual_seeds().get(generator.getstate()[1][1:3])


@functools.cache
def _usual_seeds() -> dict[object, int]:
    """Python's generator does not keep its seed."""
    return {random.Random(seed).getstate()[1][1:3]: seed for seed in range(2**14)}


@contextmanager
def generators_seeded(generators: Sequence[Any], seed: int) -> Iterator[None]:
    """Seed a player's own generators from an episode's seed and their own, and then put them back.

    Left alone, they would draw the same numbers in each episode that a copy of the player plays.
    """
    kept = deep_copy(generators)
    _reseed(generators, f"{seed} {list(map(seed_of, generators))}")
    try:
        yield
    finally:
        for generator, old in zip(generators, kept, strict=True):
            if isinstance(generator, np.random.Generator):
                generator.bit_generator.state = old.bit_generator.state
            else:
                generator.__setstate__(old.__getstate__())


@contextmanager
def global_generators_seeded(seed: int, device: Any = None) -> Iterator[None]:
    """What draws from Python's, NumPy's or Torch's own generator here leaves it as it was."""
    torch = sys.modules.get("torch")
    generators = [torch.default_generator] if torch else []
    if torch and getattr(device, "type", None) == "cuda":
        generators.append(
            torch.cuda.default_generators[device.index or torch.cuda.current_device()]
        )
    python_state, numpy_state = random.getstate(), np.random.get_state(legacy=False)
    torch_states = [generator.get_state() for generator in generators]
    try:
        random.seed(seed)
        np.random.seed(seed % 2**32)
        for generator in generators:
            generator.manual_seed(seed % 2**63)
        yield
    finally:
        random.setstate(python_state)
        np.random.set_state(numpy_state)
        for generator, state in zip(generators, torch_states, strict=True):
            generator.set_state(state)
