"""Copies of arbitrary objects whose future cannot be read off the original's."""

import copy
import random
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

import numpy as np

from edsgym._core.model import Model, reseed

T = TypeVar("T")


def reseeded_copy(thing: T, seed: int, shared: Iterable[object] = ()) -> T:
    """A deep copy, with each generator in it reseeded in place, as several parts may hold one."""
    kept = {id(part): part for part in shared}
    copies: dict[int, Any] = dict(kept)
    clone = copy.deepcopy(thing, copies)
    seeds, torch = random.Random(seed), sys.modules.get("torch")
    for original, part in copies.items():
        if original in kept:
            continue
        if isinstance(part, np.random.Generator):
            part = part.bit_generator
        if isinstance(part, np.random.BitGenerator):
            part.state = type(part)(seeds.getrandbits(64)).state
        elif isinstance(part, np.random.RandomState):
            bits = getattr(np.random, part.get_state(legacy=False)["bit_generator"])
            part.set_state(np.random.RandomState(bits(seeds.getrandbits(64))).get_state(False))
        elif isinstance(part, random.Random):
            part.seed(seeds.getrandbits(64))
        elif isinstance(part, Model):
            reseed(part, seeds.getrandbits(64))
        elif torch and isinstance(part, torch.Generator):
            part.manual_seed(seeds.getrandbits(63))
    return clone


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
