"""Planners, heuristics and ensembles, behind `make` and `predict`."""

from edsgym._core.model import View
from edsgym._core.opinion import Budget, Opinion
from edsgym._core.search.planners import (
    EMH,
    KDH,
    KEH,
    MCTS,
    OLETS,
    OSLA,
    PUCT,
    RHEA,
    RS,
    WMH,
    CornerDistance,
    Distance,
    Duelist,
    EagerKDH,
    EagerKEH,
    FadingLoss,
    LastRolloutRS,
    NetworkValue,
    OwnSubtreeOLETS,
    Random,
    Score,
    Scout,
    Seeker,
    Solver,
    Strategist,
    Survivor,
    Tactician,
    UnscaledMCTS,
)
from edsgym.agents.agent import Agent, make
from edsgym.agents.batched_search import BatchedPUCT
from edsgym.agents.council import Council
from edsgym.agents.difficulty import smallest_budget
from edsgym.agents.ensemble.arbitrators import Arbitrator, Asynchronous, Central, InTurn, Parallel
from edsgym.agents.ensemble.ensemble import Ensemble
from edsgym.agents.ensemble.learned import Appraiser, Bandit, Learned, Portfolio
from edsgym.agents.ensemble.selection import (
    Consensus,
    at_random,
    by_range,
    by_rank,
    diplomatic,
    first_plurality,
    highest_value,
    most_confident,
)
from edsgym.agents.ensemble.wrappers import Occasional, Rationed
from edsgym.agents.imitation import record_dataset
from edsgym.agents.language_model.player import LanguageModel
from edsgym.agents.named import NAMES
from edsgym.agents.opponents import Against
from edsgym.agents.published import as_published
from edsgym.agents.solution import Solution
from edsgym.agents.solving import solve
from edsgym.agents.watching import watch
from edsgym.players.network import Network
from edsgym.players.policy import Policy
from edsgym.players.voice import Voice
from edsgym.transcript import Transcript

__all__ = [
    "EMH", "KDH", "KEH", "MCTS", "NAMES", "OLETS", "OSLA", "PUCT", "RHEA", "RS", "WMH", "Against",
    "Agent", "Appraiser", "Arbitrator", "Asynchronous", "Bandit", "BatchedPUCT", "Budget",
    "Central", "Consensus", "CornerDistance", "Council", "Distance", "Duelist", "EagerKDH",
    "EagerKEH", "Ensemble", "FadingLoss", "InTurn", "LanguageModel", "LastRolloutRS", "Learned",
    "Network", "NetworkValue", "Occasional", "Opinion", "OwnSubtreeOLETS", "Parallel", "Policy",
    "Portfolio", "Random", "Rationed", "Score", "Scout", "Seeker", "Solution", "Solver",
    "Strategist", "Survivor", "Tactician", "Transcript", "UnscaledMCTS", "View", "Voice",
    "as_published", "at_random", "by_range", "by_rank", "diplomatic", "first_plurality",
    "highest_value", "make", "most_confident", "record_dataset", "smallest_budget", "solve",
    "watch",
]  # fmt: skip
