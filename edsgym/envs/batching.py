"""What the vector environments share."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray


def reset_request(
    count: int, seed: int | Sequence[int | None] | None, options: dict[str, Any] | None
) -> tuple[Sequence[int | None], NDArray[np.bool_], dict[str, Any]]:
    """A seed for each copy, which copies to reset, and the options that are left."""
    options = dict(options or {})
    mask = options.pop("reset_mask", np.ones(count, bool))
    if not (isinstance(mask, np.ndarray) and mask.dtype == bool and mask.shape == (count,)):
        raise ValueError(f"reset_mask must be a NumPy array of {count} bools, not {mask!r}")
    if isinstance(seed, int | np.integer):
        seed = range(int(seed), int(seed) + count)
    seeds = [None] * count if seed is None else list(seed)
    if len(seeds) != count:
        raise ValueError(f"{count} environments need {count} seeds, not {len(seeds)}")
    return seeds, mask, options
