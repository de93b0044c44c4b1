"""Territory, a strategy game of simultaneous orders."""

import functools
from typing import Any

from edsgym import envs
from edsgym._core.territory.engine import PLANES, Board, State, observe
from edsgym._core.territory.records import Army, ArmyOrder, Cell, Realm, Terrain
from edsgym.envs.single import GameEnv
from edsgym.envs.territory.game import ORDERS, TerritoryGame

__all__ = [
    "ORDERS", "PLANES", "Army", "ArmyOrder", "Board", "Cell", "Realm", "State", "Terrain",
    "TerritoryGame", "env", "observe", "parallel_env",
]  # fmt: skip

TerritoryEnv = functools.partial(GameEnv, TerritoryGame)  # as Minari's data sets of 0.2 name it


def parallel_env(players: int = 2, **settings: Any) -> Any:
    """All the players, as a PettingZoo parallel environment."""
    return envs.parallel_env(TerritoryGame, players=players, **settings)


def env(players: int = 2, **settings: Any) -> Any:
    """All the players, as a PettingZoo AEC environment."""
    return envs.aec_env(TerritoryGame, players=players, **settings)
