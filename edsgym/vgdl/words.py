"""The words of one line of VGDL: a class, and `name=value` settings that become its arguments."""

import re
from collections.abc import Iterable, Mapping
from enum import Enum
from typing import Any, TypeVar

from edsgym.vgdl import vocabulary
from edsgym.vgdl.dialect import refuse_foreign
from edsgym.vgdl.effects import Effect, effect_name
from edsgym.vgdl.errors import RulesError, unknown
from edsgym.vgdl.parameters import Parameter, parameters_of

T = TypeVar("T")
Settings = dict[str, str]

_SPELLINGS = {name.lower(): name for name in vocabulary.KNOWN_PARAMETERS}
_UNSUPPORTED = {
    name.lower() for name in vocabulary.UNSUPPORTED_CLASSES | vocabulary.UNSUPPORTED_PARAMETERS
}


def split(text: str, variables: Mapping[str, str]) -> tuple[str, Settings]:
    """The one bare word of a text, or "", and its settings under their proper spellings."""
    text = "=".join(piece.strip() for piece in text.split("="))
    text = re.sub(r",(?= ?[^\s,=]+=|$)", " ", " ".join(text.split()))  # a comma that ends a list
    text = ",".join(piece.strip() for piece in text.split(","))
    words: list[str] = []
    settings: Settings = {}
    for token in sorted(text.split(), key=lambda token: "=" in token):  # a class is blamed first
        refuse_foreign(token)
        key, is_setting, value = token.partition("=")
        if key.lower() in _UNSUPPORTED:
            raise RulesError(f"{'the parameter ' if is_setting else ''}{key} is not supported")
        if not is_setting:
            words.append(token)
            continue
        if not value or "=" in value:
            raise RulesError(f"the parameter {key} has no value")
        value = ",".join(variables.get(item, item) for item in value.split(","))
        key = _SPELLINGS.get(key.lower(), key)
        if settings.setdefault(key, value) != value and key not in vocabulary.COSMETIC_PARAMETERS:
            raise RulesError(f"the parameter {key} is given two values")
    if len(words) > 1:
        raise RulesError(f"expected name=value after {words[0]!r}, not {words[1]!r}")
    return words[0] if words else "", settings


def idle(settings: Settings, readers: Iterable[type], also: Iterable[str] = ()) -> list[str]:
    """The settings that only other classes read. One that no class reads is an error."""
    parameters = [parameter for cls in readers for parameter in parameters_of(cls)]
    acting = {*also, *(parameter.vgdl_name for parameter in parameters)}
    for name in settings:
        if name not in vocabulary.KNOWN_PARAMETERS:
            # Our own name for a parameter is often what someone who guesses would write.
            meant = {parameter.field: parameter.vgdl_name for parameter in parameters}
            raise RulesError(unknown("parameter", name, sorted(acting), meant))
    return sorted(settings.keys() - acting - vocabulary.COSMETIC_PARAMETERS)


def look_up(what: str, name: str, table: Mapping[str, T]) -> T:
    for known, value in table.items():
        if known.lower() == name.lower():
            return value
    refuse_foreign(name)
    if name.lower() in _UNSUPPORTED:
        raise RulesError(f"{name} is not supported")
    raise RulesError(unknown(what, name, table) if name else f"the {what} is missing")


def missing(cls: type, settings: Settings) -> list[str]:
    required = (parameter.vgdl_name for parameter in parameters_of(cls) if parameter.required)
    return [name for name in required if name not in settings]


def arguments(cls: type, settings: Settings) -> dict[str, Any]:
    return {
        parameter.field: _values(parameter, settings[parameter.vgdl_name])
        for parameter in parameters_of(cls)
        if parameter.vgdl_name in settings
    }


def build(cls: type[T], settings: Settings, **parts: Any) -> T:
    if lacking := missing(cls, settings):
        word = effect_name(cls) if issubclass(cls, Effect) else cls.__name__
        raise RulesError(f"{word} needs the parameter {lacking[0]}")
    return cls(**arguments(cls, settings), **parts)


def truth(name: str, text: str) -> bool:
    if text.lower() not in ("true", "false"):
        raise RulesError(f"{name} must be True or False, not {text!r}")
    return text.lower() == "true"


def _values(parameter: Parameter, text: str) -> object:
    if (parameter.names or parameter.most > 1) and text.count(",") >= parameter.most:
        wanted = "one name" if parameter.most == 1 else f"at most {parameter.most} values"
        raise RulesError(f"{parameter.vgdl_name} takes {wanted} here, not {text[:100]}")
    if parameter.names or parameter.most == 1 or "," not in text:
        return _value(parameter, text)
    return tuple(_value(parameter, item) for item in text.split(","))


def _value(parameter: Parameter, text: str) -> object:
    name = parameter.vgdl_name
    if parameter.type is bool:
        return truth(name, text)
    if issubclass(parameter.type, Enum):
        return look_up(name, text, parameter.type.__members__)
    try:
        value = parameter.type(text)
    except ValueError:
        wanted = "a whole number" if parameter.type is int else "a number, with a decimal point"
        raise RulesError(f"{name} must be {wanted}, not {text!r}") from None
    if parameter.bounds and value not in parameter.bounds:
        raise RulesError(f"{name} must be {parameter.bounds}, not {text}")
    return value
