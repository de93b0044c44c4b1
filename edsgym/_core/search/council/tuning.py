"""The names, defaults and ranges of Council's parameters, as `parameters.pxd` declares them."""

import difflib
import functools
import json
import numbers
import re
from collections.abc import Mapping
from pathlib import Path
from types import MappingProxyType
from typing import NamedTuple

_FIELD = re.compile(r"# (.+)\n +(int|float|double) (\w+)  # (\S+), from (\S+) to (\S+)")
_SHARED = {"solver": ("win_",), "scout": ("win_", "map_"), "seeker": ("win_", "map_")}


class Parameter(NamedTuple):
    """A number that can be set to anything from `low` to `high`, or to a `whole` one if so."""

    default: float
    low: float
    high: float
    whole: bool
    purpose: str

    def checked(self, name: str, value: object) -> float:
        """Return the value as a plain number, or refuse it."""
        if isinstance(value, numbers.Integral if self.whole else numbers.Real):
            number: float = value  # type: ignore[assignment]  # mypy does not know `numbers`
            if self.low <= number <= self.high:
                return int(number) if self.whole else float(number)
        kind = "a whole number" if self.whole else "a number"
        raise ValueError(f"{name} must be {kind} from {self.low:,} to {self.high:,}, not {value!r}")


def _declared() -> dict[str, Parameter]:
    text = Path(__file__).with_name("parameters.pxd").read_text("utf-8")
    return {
        name: Parameter._make([*map(json.loads, default_and_range), kind == "int", purpose])
        for purpose, kind, name, *default_and_range in _FIELD.findall(text)
    }


PARAMETERS: Mapping[str, Parameter] = MappingProxyType(_declared())
DEFAULTS = {name: parameter.default for name, parameter in PARAMETERS.items()}


@functools.cache
def keywords_of(voice: str) -> Mapping[str, str]:
    """Map the keywords that a voice takes to Council's names. They lack the voice's own prefix."""
    own = f"{voice}_"
    prefixes = (own, *_SHARED.get(voice, ()))
    return {name.removeprefix(own): name for name in PARAMETERS if name.startswith(prefixes)}


@functools.cache
def parameters_of(voice: str) -> Mapping[str, Parameter]:
    """Return the parameters that a voice takes, by their keywords."""
    return MappingProxyType({key: PARAMETERS[name] for key, name in keywords_of(voice).items()})


def changes(given: Mapping[str, object], known: Mapping[str, Parameter]) -> dict[str, float]:
    """Check the given values, and return those that are not the defaults, in the known order."""
    for name in given:
        if name not in known:
            close = difflib.get_close_matches(name, known, 1)
            hint = f"did you mean {close[0]}?" if close else "the class's PARAMETERS lists them"
            raise TypeError(f"there is no parameter {name!r}; {hint}")
    values = {name: known[name].checked(name, given[name]) for name in known if name in given}
    return {name: value for name, value in values.items() if value != known[name].default}
