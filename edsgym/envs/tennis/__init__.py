"""Tennis: `env()` for PettingZoo, `eds/Tennis-v0` for Gymnasium, and matches between players."""

from typing import Any

from edsgym._core.tennis.state import TennisState
from edsgym.envs.tennis.court import Court
from edsgym.envs.tennis.matches import Record, play
from edsgym.envs.tennis.players import STYLES, Player, Scripted
from edsgym.envs.tennis.sight import Order, Sight
from edsgym.envs.tennis.single import TennisEnv

__all__ = [
    "STYLES", "Court", "Order", "Player", "Record", "Scripted", "Sight", "TennisEnv",
    "TennisState", "env", "play",
]  # fmt: skip


def env(**settings: Any) -> Any:
    """Both players, as a PettingZoo AEC environment. The settings are those of `Court`."""
    from edsgym.envs.tennis.turns import TennisAEC

    return TennisAEC(**settings)
