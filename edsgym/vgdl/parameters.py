"""The vocabulary in which sprites, effects and terminations declare their parameters.

A field's annotation is all that the parser and the checks need: its type, its range, whether it
names a sprite, and its spelling in VGDL where that is not the field's name in camel case.
"""

import dataclasses
import functools
import numbers
import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum
from typing import Annotated, Any, get_args, get_origin

from edsgym.vgdl.errors import RulesError


@dataclass(frozen=True)
class Spelt:
    vgdl_name: str


@dataclass(frozen=True)
class Between:
    low: float
    high: float

    def __contains__(self, value: Any) -> bool:
        return bool(self.low <= value <= self.high)

    def __str__(self) -> str:
        return f"from {self.low:,} to {self.high:,}"


class Names(Enum):
    """What a parameter's sprite name is used for."""

    SPRITE = "any sprite or group"
    NEW_SPRITE = "a sprite that gets made"
    RESOURCE = "a stock that sprites hold"


SpriteName = Annotated[str, Names.SPRITE]
NewSprite = Annotated[str, Names.NEW_SPRITE]
ResourceName = Annotated[str, Names.RESOURCE]
Count = Annotated[int, Between(0, 1_000_000)]
Amount = Annotated[int, Between(-1_000_000, 1_000_000)]
Chance = Annotated[float, Between(0, 1)]
Speed = Annotated[float, Between(0, 100)]


@dataclass(frozen=True)
class Parameter:
    field: str
    vgdl_name: str
    type: type[Any]
    required: bool
    bounds: Between | None
    names: Names | None


def parameters_of(cls: type) -> tuple[Parameter, ...]:
    """The fields of a rule class that VGDL writes as `name=value`."""
    return _read_parameters(cls)


@functools.cache
def _read_parameters(cls: type) -> tuple[Parameter, ...]:
    found = []
    for field in dataclasses.fields(cls):
        annotated = get_origin(field.type) is Annotated
        base, *notes = get_args(field.type) if annotated else (field.type,)
        if field.name == "name" or not _is_plain(base):
            continue
        by_type = {type(note): note for note in notes}
        camel_case = re.sub(r"_(.)", lambda match: match[1].upper(), field.name)
        found.append(
            Parameter(
                field=field.name,
                vgdl_name=by_type.get(Spelt, Spelt(camel_case)).vgdl_name,
                type=base,
                required=field.default is dataclasses.MISSING,
                bounds=by_type.get(Between),
                names=by_type.get(Names),
            )
        )
    return tuple(found)


def _is_plain(annotation: Any) -> bool:
    return isinstance(annotation, type) and issubclass(annotation, int | float | str | Enum)


class Part:
    """A piece of a game's rules, which checks its own values when it is made."""

    def __post_init__(self) -> None:
        for parameter in parameters_of(type(self)):
            value = getattr(self, parameter.field)
            accepted = {int: numbers.Integral, float: numbers.Real}.get(parameter.type)
            if not isinstance(value, accepted or parameter.type):
                wanted = f"of type {parameter.type.__name__}"
            elif parameter.bounds and value not in parameter.bounds:
                wanted = str(parameter.bounds)
            else:
                continue
            cause = f"{parameter.field} of {type(self).__name__} must be {wanted}, not {value!r}"
            raise RulesError(cause, self)

    def references(self) -> Iterator[tuple[Names, str]]:
        """Each sprite name among the parameters, with what it is used for."""
        for parameter in parameters_of(type(self)):
            name = getattr(self, parameter.field)
            if parameter.names and (name or parameter.required):
                yield parameter.names, name
