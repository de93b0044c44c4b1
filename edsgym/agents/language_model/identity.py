"""Tells whether an `ask` is the one that played before, whatever its client has done since."""

import inspect
import re
import sys
import types
from collections.abc import Iterable, Iterator
from typing import Any

from edsgym import sources
from edsgym.fingerprint import Fingerprint
from edsgym.gathering import altered

_SECRET = re.compile(r"(?i)(key|token|secret|password|authorization|headers)s?$")
_NOT_SECRET = re.compile(r"(?i)tokens$")  # as in max_tokens
_SETTINGS = "model model_id model_name model_path name_or_path temperature __wrapped__".split()
_SAMPLED = 1024  # weights of each tensor, as all of them may be many gigabytes
_DATA = ("builtins", "collections", "enum", "functools", "types", "argparse", "pathlib", "string")


class AskFingerprint(Fingerprint):
    """The usual rule, but for what changes in use, or may change without changing the model.

    That is whatever its code alters, such as a counter; a value with the name of a secret; files;
    and all that a library's object holds but for a few settings, such as the model's name.
    """

    def _gathering(self) -> dict[str, str]:
        return dict.fromkeys(altered(self._sources, self._inherited), "tally")

    def _environment(self) -> set[str]:
        return {name for name in super()._environment() if not _is_secret(name)}

    def _named_files(self) -> list[str]:
        return []

    def _kept(self, values: dict[str, Any], users: bool = True) -> list[tuple[str, object]]:
        kept = {name: value for name, value in values.items() if not _is_secret(name)}
        for name in kept.keys() & self._gathered.keys():
            if not inspect.isroutine(value := kept.pop(name)):
                value = _settings(value) if isinstance(value, dict) else []
            kept |= {name: value} if value else {}
        return super()._kept(kept, users=False)

    def _parts(self, thing: Any) -> Iterable[object]:
        if type(thing) is dict:
            return [pair for pair in thing.items() if not _is_secret(pair[0])]
        if isinstance(thing, Iterator) or self._is_a_client(thing):
            return [type(thing), *_settings(getattr(thing, "__dict__", {}))]
        if inspect.ismethod(thing):
            self._inherited.add(thing.__name__)  # it is played, although no source calls it
        if (torch := sys.modules.get("torch")) and isinstance(thing, torch.Tensor):
            thing = thing.detach().flatten()[:_SAMPLED]
        return super()._parts(thing)

    def _is_a_client(self, thing: Any) -> bool:
        """Whether it is a library's object, and neither plain data nor a network with weights."""
        module, torch = type(thing).__module__, sys.modules.get("torch")
        return not (
            isinstance(thing, type | types.ModuleType)
            or module.partition(".")[0] in _DATA
            or sources.is_local(module)
            or (torch and isinstance(thing, torch.nn.Module | torch.Tensor))
        )

    def _function(self, function: types.FunctionType) -> Iterator[object]:
        code = function.__code__
        is_users = self._is_users(str(function.__globals__.get("__name__")))
        if not is_users or sources.definitions(code) or sources.is_generated(function):
            return super()._function(function)
        # Without its source nothing tells a counter from a setting, so only its strings count.
        found = inspect.getclosurevars(function)
        named = {**found.nonlocals, **found.globals}.items()
        values = {n: v for n, v in named if isinstance(v, str | types.FunctionType)}
        constants = [each for each in code.co_consts if not isinstance(each, types.CodeType)]
        return iter([code.co_code, code.co_names, constants, self._kept(values)])


def _settings(values: dict[str, Any]) -> list[tuple[str, Any]]:
    return [(name, values[name]) for name in _SETTINGS if name in values]


def _is_secret(name: object) -> bool:
    return isinstance(name, str) and bool(_SECRET.search(name) and not _NOT_SECRET.search(name))
