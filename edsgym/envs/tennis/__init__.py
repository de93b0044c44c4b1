"""Tennis: the game, its players, and matches between them."""

from typing import Any

from edsgym import envs
from edsgym._core.tennis.engine import TennisState
from edsgym.envs.tennis.game import TennisGame
from edsgym.envs.tennis.matches import Court, Record, play
from edsgym.envs.tennis.players import STYLES, Player, Style
from edsgym.envs.tennis.sight import Order, Sight

__all__ = [
    "STYLES", "Court", "Order", "Player", "Record", "Sight", "Style", "TennisGame", "TennisState",
    "env", "play",
]  # fmt: skip


def env(**settings: Any) -> Any:
    """Both players, as a PettingZoo AEC environment."""
    return envs.aec_env(TennisGame, **settings)
