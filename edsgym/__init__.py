"""Fast game worlds for planning and reinforcement learning. Importing registers the `eds/` ids."""

import importlib
from types import ModuleType

from edsgym.envs.registration import register_all, register_folder

try:
    importlib.import_module("edsgym._core.model")
except ModuleNotFoundError:
    raise ImportError(
        f"the edsgym in {__path__[0]} is not compiled: leave its folder, or run `pip install -e .`"
    ) from None

__all__ = ["register_folder"]
__version__ = "0.3.0"

register_all()


def __getattr__(name: str) -> ModuleType:
    """A package needs no import of its own, and costs nothing until it is used."""
    if name not in ("agents", "games", "render", "tournament", "vgdl", "wrappers"):
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return importlib.import_module(f"{__name__}.{name}")
