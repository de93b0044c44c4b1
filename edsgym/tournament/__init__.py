"""Tournaments: agents by games by levels by runs, saved as they go, ranked and drawn."""

from edsgym.players import Entrant
from edsgym.tournament.results import Results, load
from edsgym.tournament.runner import run

__all__ = ["Entrant", "Results", "load", "run"]
