"""The case-based tennis player, after Mozgovoy's "Context-Awareness and Anticipation in a Tennis
Video Game AI System": it watches a teacher, and then plays as the teacher did."""

from edsgym.agents.cases.graph import Case, CaseBase
from edsgym.agents.cases.learning import Learner, watch
from edsgym.agents.cases.player import CaseBased, Decision
from edsgym.agents.cases.retrieval import Retrieval, retrieve
from edsgym.agents.cases.storage import CaseFileError, load, save
from edsgym.agents.cases.tracked import from_shots, read_shots

__all__ = [
    "Case", "CaseBase", "CaseBased", "CaseFileError", "Decision", "Learner", "Retrieval",
    "from_shots", "load", "read_shots", "retrieve", "save", "watch",
]  # fmt: skip
