from edsgym._core.search.heuristic import _AnyHeuristic
from edsgym._core.search.planner import Planner

class RS(Planner):
    def __init__(
        self, heuristic: _AnyHeuristic | None = None, *, depth: int = 10, idle: bool = True
    ) -> None: ...

class RHEA(Planner):
    def __init__(
        self,
        heuristic: _AnyHeuristic | None = None,
        *,
        depth: int = 10,
        population: int = 10,
        idle: bool = True,
    ) -> None: ...
