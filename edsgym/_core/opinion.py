"""What goes into a voice, and what comes out."""

import math
import numbers
from collections.abc import Container, Mapping
from dataclasses import dataclass, field

from edsgym._core.display import cell_html

ABSTAINING, UNSURE, CERTAIN = 0.0, 0.5, 1.0  # degrees of confidence


@dataclass(frozen=True)
class Budget:
    """What one move may cost: `steps` of the forward model, or `ms` of the thread's CPU time."""

    steps: int | None = None
    ms: float | None = None

    def __post_init__(self) -> None:
        steps, ms = self.steps, self.ms
        if (steps is None) == (ms is None):
            raise ValueError("a budget is either steps or ms")
        if steps is not None and not (isinstance(steps, numbers.Integral) and 0 < steps < 2**62):
            raise ValueError(f"steps must be a whole number above zero, not {steps!r}")
        if ms is not None and not (isinstance(ms, numbers.Real) and 0 < ms < math.inf):
            raise ValueError(f"ms must be a number above zero, not {ms!r}")

    def part(self, fraction: float) -> "Budget":
        """That much of it, but never nothing."""
        if fraction == 1:
            return self
        if self.ms is not None:
            return Budget(ms=max(self.ms * fraction, 1e-6))
        assert self.steps is not None
        return Budget(steps=max(1, int(self.steps * fraction + 1e-9)))

    def __deepcopy__(self, memo: object) -> "Budget":
        return self


@dataclass(frozen=True)
class Opinion:
    """A voice's action, and the value that it argues with.

    `values` holds its estimate for each action that it looked at, and `steps` what it spent.
    An ensemble's opinion also has those that it `heard`, and the index of the one `taken`, if any.
    `confidence` runs from 0, which abstains, to 1, which is certain. `vetoes` are the actions
    that the voice would forbid. `visits` counts the simulations that began with each action, and
    `line` is the sequence of its own moves that the voice intends, from `action` on.
    """

    action: int
    value: float = 0.0
    values: Mapping[int, float] = field(default_factory=dict)
    voice: str = ""
    steps: int = 0
    heard: tuple["Opinion", ...] = ()
    taken: int | None = None
    confidence: float = UNSURE
    vetoes: frozenset[int] = frozenset()
    visits: Mapping[int, int] = field(default_factory=dict)
    line: tuple[int, ...] = ()

    def values_among(self, actions: Container[int]) -> dict[int, float]:
        """NaN stands for no estimate, and is left out."""
        known = self.values.items()
        return {each: value for each, value in known if each in actions and not math.isnan(value)}

    def _repr_html_(self) -> str | None:
        return cell_html("opinion", self)

    def __repr__(self) -> str:
        action = getattr(self.action, "name", self.action)
        voice = f" of {self.voice}" * bool(self.voice)
        return f"<Opinion{voice}: {action}, value {self.value:.3g}, {self.steps:,} steps>"
