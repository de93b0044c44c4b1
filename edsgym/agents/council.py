"""The default agent."""

from edsgym._core.search.planners import Duelist, Scout, Seeker, Solver, Survivor, Tactician
from edsgym.agents.ensemble.arbitrators import InTurn
from edsgym.agents.ensemble.ensemble import Ensemble
from edsgym.agents.ensemble.selection import most_confident
from edsgym.players import Playable


class Council(Ensemble):
    """Six specialists, with one configuration for every game. Two speak only against others.

    Args:
        opponents: a player, or a list of them, that the others are taken to play like. By default
            it works out for itself which of the world's default policies they resemble.
    """

    def __init__(self, *, opponents: Playable = None) -> None:
        voices = [
            Tactician(opponents=opponents), Duelist(),
            Solver(), Survivor(opponents=opponents), Scout(), Seeker(opponents=opponents),
        ]  # fmt: skip
        super().__init__(voices, most_confident, InTurn([1, 0.35, 1, 0.2, 0.5, 1]), name="Council")
