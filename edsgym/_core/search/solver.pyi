from edsgym._core.search.planner import Specialist

class Solver(Specialist):
    def __init__(self) -> None: ...
