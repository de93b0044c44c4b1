"""Territory's own players, and the swarm's negotiation for problems of any kind."""

from edsgym._core.territory.engine import (
    PARTS,
    Commander,
    Gambler,
    RandomOrders,
    Rusher,
    Scripted,
    Swarm,
)
from edsgym._core.territory.records import Plan
from edsgym.agents.swarm.central import optimal_assignment
from edsgym.agents.swarm.games import history, play
from edsgym.agents.swarm.negotiator import Agreement, Intent, negotiate

__all__ = [
    "PARTS",
    "Agreement",
    "Commander",
    "Gambler",
    "Intent",
    "Plan",
    "RandomOrders",
    "Rusher",
    "Scripted",
    "Swarm",
    "history",
    "negotiate",
    "optimal_assignment",
    "play",
]  # fmt: skip
