"""Tournaments: agents by games by levels by runs, saved as they go, ranked and drawn."""

from edsgym.tournament.results import Results, load
from edsgym.tournament.runner import run

__all__ = ["Results", "load", "run"]
