"""Checks of the numbers and functions that a user gives, with one wording for each mistake."""

import inspect
import math
import operator
from typing import Any, SupportsFloat, SupportsIndex


def whole(name: str, value: object, most: int | None = None) -> int:
    """A whole number above zero, of Python's or NumPy's."""
    if isinstance(value, SupportsIndex) and 0 < operator.index(value) <= (most or math.inf):
        return operator.index(value)
    bounds = f"from 1 to {most:,}" if most else "above zero"
    raise ValueError(f"{name} must be a whole number {bounds}, not {value!r}")


def positive(name: str, value: object) -> float:
    """A finite number above zero."""
    if isinstance(value, SupportsFloat) and 0 < float(value) < math.inf:
        return float(value)
    raise ValueError(f"{name} must be a number above zero, not {value!r}")


def training_budget(timesteps: object, seconds: object) -> tuple[int | None, float | None]:
    """The one that is given, and None for the other. Steps may be written as 1e6."""
    if timesteps is None:
        return None, None if seconds is None else positive("seconds", seconds)
    if seconds is not None:
        raise ValueError("a budget is either seconds or timesteps")
    if not (isinstance(timesteps, SupportsFloat) and 1 <= float(timesteps) < 2**62):
        raise ValueError(f"timesteps must be a number from 1 up, not {timesteps!r}")
    return int(float(timesteps)), None


def worker_count(workers: object) -> int:
    """How many workers joblib's `n_jobs` stands for. 0 stays 0, for work in this process."""
    import joblib

    if not isinstance(workers, SupportsIndex) or abs(count := operator.index(workers)) > 10_000:
        raise ValueError(
            f"workers is a whole number up to 10,000, or -1 for every core: {workers!r}"
        )
    return count and int(joblib.effective_n_jobs(count))


def checked_seed(seed: object) -> int:
    if not hasattr(seed, "__index__"):  # `isinstance` with a protocol takes microseconds
        raise TypeError(f"a seed is an integer, not {seed!r}")
    return operator.index(seed)


def takes(function: Any, arguments: int) -> bool:
    """Whether it can be called with so many. One that is compiled is taken at its word."""
    try:
        inspect.signature(function).bind(*[None] * arguments)
    except (TypeError, ValueError) as error:
        return isinstance(error, ValueError)  # it has no signature
    return True
