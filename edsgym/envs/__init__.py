"""The worlds as Gymnasium environments."""

import importlib
from types import ModuleType


def __getattr__(name: str) -> ModuleType:
    """`edsgym.envs.tennis` needs no import of its own, and costs nothing until it is used."""
    if name != "tennis":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return importlib.import_module(f"{__name__}.{name}")
