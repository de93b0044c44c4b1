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
from types import UnionType
from typing import Annotated, Any, TypeVar, get_args, get_origin

from edsgym.vgdl.errors import RulesError

T = TypeVar("T")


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


@dataclass(frozen=True)
class Several:
    """It may be a tuple of values, such as one for each player; or names separated by commas."""

    most: int


class Exact:
    """The name covers only the sprites that bear it, and not those nested in it."""


class Names(Enum):
    """What a parameter's sprite name is used for."""

    SPRITE = "any sprite or group"
    NEW_SPRITE = "a sprite that gets made"
    RESOURCE = "a stock that sprites hold"


SpriteName = Annotated[str, Names.SPRITE]
NewSprite = Annotated[str, Names.NEW_SPRITE]
ResourceName = Annotated[str, Names.RESOURCE]
ExactName = Annotated[SpriteName, Exact()]
ExactNames = Annotated[ExactName, Several(250)]
SpriteNames = Annotated[SpriteName, Several(12)]
NewSprites = Annotated[NewSprite, Several(12)]
ResourceNames = Annotated[ResourceName, Several(12)]
Count = Annotated[int, Between(0, 1_000_000)]
Amount = Annotated[int, Between(-1_000_000, 1_000_000)]
Chance = Annotated[float, Between(0, 1)]
Speed = Annotated[float, Between(0, 100)]
Factor = Annotated[float, Between(-100, 100)]
Points = Annotated[int | tuple[int, ...], Between(-1_000_000, 1_000_000), Several(2)]
Counts = Annotated[int | tuple[int, ...], Between(-1_000_000, 1_000_000), Several(4)]
IsStatic = Annotated[bool, Spelt("is_static")]
IsNpc = Annotated[bool, Spelt("is_npc")]
JumpStrength = Annotated[float, Between(0, 1000), Spelt("jump_strength")]
MaxSpeed = Annotated[float, Between(-1, 1000), Spelt("max_speed")]
TurnAngle = Annotated[Factor, Spelt("angle_diff")]
Flags = Annotated[bool | tuple[bool, ...], Several(2)]


@dataclass(frozen=True)
class Parameter:
    field: str
    vgdl_name: str
    type: type[Any]
    required: bool
    bounds: Between | None
    names: Names | None
    exact: bool
    most: int
    default: Any


def parameters_of(cls: type) -> tuple[Parameter, ...]:
    """The fields of a rule class that VGDL writes as `name=value`."""
    return _read_parameters(cls)


@functools.cache
def _read_parameters(cls: type) -> tuple[Parameter, ...]:
    found = []
    for field in dataclasses.fields(cls):
        annotated = get_origin(field.type) is Annotated
        base, *notes = get_args(field.type) if annotated else (field.type,)
        base = get_args(base)[0] if isinstance(base, UnionType) else base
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
                exact=Exact in by_type,
                most=by_type.get(Several, Several(1)).most,
                default=field.default,
            )
        )
    return tuple(found)


def _is_plain(annotation: Any) -> bool:
    return isinstance(annotation, type) and issubclass(annotation, int | float | str | Enum)


def items_of(parameter: Parameter, value: Any) -> tuple[Any, ...]:
    """The one or several values that a parameter holds."""
    if parameter.names and isinstance(value, str):
        return tuple(value.split(",")) if value or parameter.required else ()
    return value if isinstance(value, tuple) and parameter.most > 1 else (value,)


def for_player(value: T | tuple[T, ...], player: int) -> T:
    """That player's value, or the first if there is none for it."""
    return value[player if player < len(value) else 0] if isinstance(value, tuple) else value


class Part:
    """A piece of a game's rules, which checks its own values when it is made."""

    def __post_init__(self) -> None:
        for parameter in parameters_of(type(self)):
            value = getattr(self, parameter.field)
            if wanted := _fault(parameter, items_of(parameter, value)):
                name = f"{parameter.field} of {type(self).__name__}"
                raise RulesError(f"{name} must be {wanted}, not {value!r}", self)

    def references(self) -> Iterator[tuple[Names, str]]:
        """Each sprite name among the parameters, with what it is used for."""
        for parameter in parameters_of(type(self)):
            if parameter.names:
                for name in items_of(parameter, getattr(self, parameter.field)):
                    yield parameter.names, name


def _fault(parameter: Parameter, items: tuple[Any, ...]) -> str | None:
    """What the values should have been, if they are not."""
    accepted = {int: numbers.Integral, float: numbers.Real}.get(parameter.type, parameter.type)
    if len(items) > parameter.most or not (items or parameter.names):
        return "one value" if parameter.most == 1 else f"1 to {parameter.most} values"
    if not all(isinstance(item, accepted) for item in items):
        return f"of type {parameter.type.__name__}"
    if parameter.bounds and not all(item in parameter.bounds for item in items):
        return str(parameter.bounds)
    return None
