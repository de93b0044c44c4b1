from edsgym._core.search.planner import Specialist

class Survivor(Specialist):
    def __init__(self, *, depth: int = 10, tolerance: float = 0.02) -> None: ...
