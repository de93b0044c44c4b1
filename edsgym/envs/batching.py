"""Reading the arguments of `reset`, which the vector environments share."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray


def reset_options(options: object) -> dict[str, Any]:
    """A copy, to take from."""
    if not isinstance(options, Mapping | None):
        raise TypeError(f"the options of reset are a dict, not {options!r}")
    return dict(options or {})


def reset_request(
    count: int, seed: int | Sequence[int | None] | None, options: dict[str, Any] | None
) -> tuple[Sequence[int | None], NDArray[np.bool_], dict[str, Any]]:
    """A seed for each copy, which copies to reset, and the options that are left."""
    options = reset_options(options)
    mask = options.pop("reset_mask", np.ones(count, bool))
    if not (isinstance(mask, np.ndarray) and mask.dtype == bool and mask.shape == (count,)):
        raise ValueError(f"reset_mask must be a NumPy array of {count} bools, not {mask!r}")
    if isinstance(seed, int | np.integer):
        seed = range(int(seed), int(seed) + count)
    if not isinstance(seed, Iterable | None):
        raise TypeError(f"a seed is an integer, or a list with one for each copy, not {seed!r}")
    seeds = [None] * count if seed is None else list(seed)
    if len(seeds) != count:
        raise ValueError(f"{count} environments need {count} seeds, not {len(seeds)}")
    return seeds, mask, options
