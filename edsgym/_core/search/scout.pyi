from edsgym._core.search.planner import Specialist

class Scout(Specialist):
    def __init__(self, *, depth: int = 500) -> None: ...
