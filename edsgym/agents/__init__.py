"""Planners, heuristics and ensembles, behind `make` and `predict`."""

from edsgym._core.search.curiosity import EMH, KDH, KEH
from edsgym._core.search.mcts import MCTS
from edsgym._core.search.olets import OLETS
from edsgym._core.search.opinion import Budget, Opinion
from edsgym._core.search.planner import OSLA, Random
from edsgym._core.search.scores import WMH, Distance, FadingLoss, Score
from edsgym._core.search.sequences import RHEA, RS
from edsgym._core.search.view import View
from edsgym.agents.agent import Agent, make
from edsgym.agents.ensemble.arbitrators import Arbitrator, Asynchronous, Central
from edsgym.agents.ensemble.ensemble import Ensemble
from edsgym.agents.ensemble.selection import at_random, diplomatic, highest_value
from edsgym.agents.episode import watch
from edsgym.agents.imitation import record_dataset
from edsgym.agents.opponents import Against
from edsgym.agents.policy import Policy
from edsgym.agents.roster import NAMES
from edsgym.agents.voice import Voice

__all__ = [
    "EMH", "KDH", "KEH", "MCTS", "NAMES", "OLETS", "OSLA", "RHEA", "RS", "WMH", "Against", "Agent",
    "Arbitrator", "Asynchronous", "Budget", "Central", "Distance", "Ensemble", "FadingLoss",
    "Opinion", "Policy", "Random", "Score", "View", "Voice", "at_random", "diplomatic",
    "highest_value", "make", "record_dataset", "watch",
]  # fmt: skip
