"""Every game as Gymnasium and PettingZoo environments, and the worlds' own games."""

import importlib
from types import ModuleType
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from edsgym.envs.aec import AECGameEnv
    from edsgym.envs.parallel import ParallelGameEnv


def parallel_env(id: Any, /, **settings: Any) -> "ParallelGameEnv":
    """PettingZoo's parallel form of a game: an id, or anything that `edsgym.make_game` takes."""
    from edsgym.envs.parallel import ParallelGameEnv

    return ParallelGameEnv(id, **settings)


def aec_env(id: Any, /, **settings: Any) -> "AECGameEnv":
    """PettingZoo's turn-by-turn form of a game."""
    from edsgym.envs.aec import AECGameEnv

    return AECGameEnv(id, **settings)


def __getattr__(name: str) -> ModuleType:
    """A world's package needs no import of its own, and costs nothing until it is used."""
    if name not in ("grid", "tennis", "territory", "two_player"):
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return importlib.import_module(f"{__name__}.{name}")
