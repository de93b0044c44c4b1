"""The default agent."""

from typing import Any

from edsgym._core.search import planners
from edsgym._core.search.council import tuning
from edsgym._core.search.planners import (
    Duelist,
    Scout,
    Seeker,
    Solver,
    Strategist,
    Survivor,
    Tactician,
)
from edsgym.agents.ensemble.arbitrators import InTurn
from edsgym.agents.ensemble.ensemble import Ensemble
from edsgym.agents.ensemble.selection import most_confident
from edsgym.players import Playable

# In the order that they speak.
_VOICES = (Strategist, Tactician, Duelist, Solver, Survivor, Scout, Seeker)
_MODEL_OPPONENTS = (Strategist, Tactician, Survivor, Seeker)


class Council(Ensemble):
    """Seven specialists, with one configuration for every game. Each speaks where it is at home.

    Args:
        opponents: a player, or a list of them, that the others are taken to play like. By default
            it works out for itself which of the world's default policies they resemble.
        **parameters: new values for any of its `PARAMETERS`, such as `solver_safe_ticks=100`.

    Attributes:
        PARAMETERS: for each name, its `default`, `low`, `high`, `whole` and `purpose`.
        PRIORITIES: the confidence that a voice gives in each case, from the highest down.
    """

    PARAMETERS = tuning.PARAMETERS
    PRIORITIES = planners.PRIORITIES

    def __init__(self, *, opponents: Playable = None, **parameters: float) -> None:
        changed = tuning.changes(parameters, tuning.PARAMETERS)
        voices, offers = [], []
        for voice in _VOICES:
            prefix = voice.__name__.lower()
            names = tuning.keywords_of(prefix).items()
            own: dict[str, Any] = {key: changed[name] for key, name in names if name in changed}
            if voice in _MODEL_OPPONENTS:
                own["opponents"] = opponents
            voices.append(voice(**own))
            offers.append(changed.get(f"offer_{prefix}", tuning.DEFAULTS[f"offer_{prefix}"]))
        super().__init__(voices, most_confident, InTurn(offers), name="Council")
