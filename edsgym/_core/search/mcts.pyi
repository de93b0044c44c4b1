from edsgym._core.search.heuristic import _AnyHeuristic
from edsgym._core.search.planner import Planner

class MCTS(Planner):
    def __init__(
        self,
        heuristic: _AnyHeuristic | None = None,
        *,
        depth: int = 10,
        exploration: float = ...,
        idle: bool = False,
    ) -> None: ...
