"""The worlds as Gymnasium environments."""

import importlib
from types import ModuleType


def __getattr__(name: str) -> ModuleType:
    """A world's package needs no import of its own, and costs nothing until it is used."""
    if name not in ("tennis", "territory", "two_player"):
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return importlib.import_module(f"{__name__}.{name}")
