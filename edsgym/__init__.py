"""Fast game worlds for planning and reinforcement learning. Importing registers the `eds/` ids."""

import importlib
from typing import TYPE_CHECKING, Any

from edsgym.registry import (
    make_game,
    register,
    register_built_in,
    register_folder,
    register_installed,
)

try:
    importlib.import_module("edsgym._core.model")
except ModuleNotFoundError:
    raise ImportError(
        f"the edsgym in {__path__[0]} is not compiled: leave its folder, or run `pip install -e .`"
    ) from None

if TYPE_CHECKING:
    from edsgym.checker import GameError, check_game
    from edsgym.episode import Episode
    from edsgym.game import Game
    from edsgym.interactive import interact
    from edsgym.players.names import register_player
    from edsgym.playing import play
    from edsgym.state import State

__all__ = [
    "Episode", "Game", "GameError", "State", "check_game", "interact", "make_game", "play",
    "register", "register_folder", "register_installed", "register_player",
]  # fmt: skip
__version__ = "0.4.0"
_MODULES = {
    "Game": "game",
    "State": "state",
    "GameError": "checker",
    "check_game": "checker",
    "register_player": "players.names",
    "Episode": "episode",
    "play": "playing",
    "interact": "interactive",
}
_PACKAGES = (
    "agents benchmark envs games interactive learning render sb3 tournament vgdl wrappers".split()
)

register_built_in()


def __getattr__(name: str) -> Any:
    """A package needs no import of its own, and costs nothing until it is used."""
    if name in _MODULES:
        return getattr(importlib.import_module(f"{__name__}.{_MODULES[name]}"), name)
    if name not in _PACKAGES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return importlib.import_module(f"{__name__}.{name}")
