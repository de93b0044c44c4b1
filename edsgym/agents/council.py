"""The default agent for grid games."""

from edsgym._core.search.planners import Scout, Seeker, Solver, Survivor
from edsgym.agents.ensemble.arbitrators import InTurn
from edsgym.agents.ensemble.ensemble import Ensemble
from edsgym.agents.ensemble.selection import most_confident


class Council(Ensemble):
    """Four specialists, with one configuration for every game."""

    def __init__(self) -> None:
        voices = [Solver(), Survivor(), Scout(), Seeker()]
        super().__init__(voices, most_confident, InTurn([1, 0.2, 0.5, 1]), name="Council")
