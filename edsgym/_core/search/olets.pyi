from edsgym._core.search.heuristic import _AnyHeuristic
from edsgym._core.search.planner import Planner

class OLETS(Planner):
    def __init__(self, heuristic: _AnyHeuristic | None = None, *, idle: bool = False) -> None: ...
