"""A GameSpace's ParameterSet: names that stand for values, each with the values it may take."""

from collections.abc import Mapping
from dataclasses import dataclass
from decimal import Decimal, InvalidOperation

from edsgym.files import StrPath
from edsgym.vgdl.errors import RulesError, VGDLError, unknown
from edsgym.vgdl.files import read_text
from edsgym.vgdl.outline import Line, outline

MAX_VALUES = 100_000
Value = bool | int | float


@dataclass(frozen=True)
class Choice:
    """`default` is the file's own `value=`, or else the middle value, or the first of two."""

    values: tuple[Value, ...]
    default: Value
    description: str


def load_parameters(path: StrPath) -> dict[str, Choice]:
    """What `load_game(path, parameters)` can set."""
    sections = outline(read_text(path), str(path))[1]
    return read_choices(sections.get("ParameterSet"), str(path))


def read_choices(section: Line | None, file: str) -> dict[str, Choice]:
    choices, room = {}, MAX_VALUES
    for line in section.children if section else ():
        name, _, rest = (part.strip() for part in line.text.partition(">"))
        words = "=".join(piece.strip() for piece in rest.split("=")).split()
        settings = {key.lower(): value for key, _, value in (w.partition("=") for w in words)}
        try:
            if stray := settings.keys() - {"values", "value", "string"}:
                raise RulesError(unknown("parameter", stray.pop(), ("values", "value", "string")))
            values = _values(settings.get("values", ""), room)
            given = settings.get("value")
            default = values[(len(values) - 1) // 2] if given is None else _value(given)
        except RulesError as error:
            raise VGDLError(file, line.number, str(error)) from None
        room -= len(values)
        choices[name] = Choice(values, default, settings.get("string", "").replace("_", " "))
    return choices


def chosen(choices: dict[str, Choice], given: Mapping[str, object]) -> dict[str, str]:
    """The text that stands for each name."""
    for name in given.keys() - choices.keys():
        raise ValueError(unknown("game parameter", str(name), choices))
    return {name: str(given.get(name, choice.default)) for name, choice in choices.items()}


def _value(text: str) -> Value:
    if text.lower() in ("true", "false"):
        return text.lower() == "true"
    try:
        return float(text) if "." in text else int(text)
    except ValueError:
        raise RulesError(f"expected a number, True or False, not {text!r}") from None


def _values(text: str, room: int) -> tuple[Value, ...]:
    parts = text.split(":")
    if len(parts) == 2 and all(isinstance(_value(part), bool) for part in parts):
        return tuple(dict.fromkeys(map(_value, parts)))
    try:
        low, step, high = map(Decimal, parts)
        count = int((high - low) / step) + 1 if step else 1
        if not (low.is_finite() and abs(low) < 10**9 and abs(step) < 10**9 and count > 0):
            raise ValueError
    except (ValueError, ArithmeticError, InvalidOperation):
        wanted = "values=least:step:most or values=True:False"
        raise RulesError(f"expected {wanted}, not {text[:100]!r}") from None
    if count > room:
        raise RulesError(f"a ParameterSet has at most {MAX_VALUES:,} values in all")
    number = float if "." in text else int
    return tuple(number(low + index * step) for index in range(count))
