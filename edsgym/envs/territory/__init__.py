"""Territory, a strategy game of simultaneous orders: the engine, and its environments."""

from typing import TYPE_CHECKING, Any

from edsgym._core.territory.board import Board
from edsgym._core.territory.records import Army, Cell, Order, Player, Terrain
from edsgym._core.territory.senses import PLANES, observe
from edsgym._core.territory.state import State
from edsgym.envs.territory.side import ORDERS, Side
from edsgym.envs.territory.single import TerritoryEnv

if TYPE_CHECKING:
    from edsgym.envs.territory.zoo import TerritoryParallelEnv

__all__ = [
    "ORDERS", "PLANES", "Army", "Board", "Cell", "Order", "Player", "Side", "State", "Terrain",
    "TerritoryEnv", "env", "observe", "parallel_env",
]  # fmt: skip


def parallel_env(players: int = 2, **settings: Any) -> "TerritoryParallelEnv":
    """PettingZoo's parallel form. The settings are those of `TerritoryEnv`, less its opponent."""
    from edsgym.envs.territory.zoo import TerritoryParallelEnv

    return TerritoryParallelEnv(players, **settings)


def env(players: int = 2, **settings: Any) -> Any:
    """PettingZoo's AEC form: players act one by one, unseen, and then the turn resolves."""
    from edsgym.envs.territory.zoo import in_turns

    return in_turns(parallel_env(players, **settings))
