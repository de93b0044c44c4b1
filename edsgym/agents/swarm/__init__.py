"""Territory's own players, and the swarm's negotiation for problems of any kind."""

from edsgym._core.territory.players.commander import Commander, RandomOrders
from edsgym._core.territory.players.scripted import Scripted
from edsgym._core.territory.players.swarm import PARTS, Swarm
from edsgym._core.territory.records import Plan
from edsgym.agents.swarm.central import optimal_assignment
from edsgym.agents.swarm.games import history, play
from edsgym.agents.swarm.negotiator import Consensus, Intent, negotiate

__all__ = [
    "PARTS", "Commander", "Consensus", "Intent", "Plan", "RandomOrders", "Scripted", "Swarm",
    "history", "negotiate", "optimal_assignment", "play",
]  # fmt: skip
