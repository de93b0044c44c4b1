from edsgym._core.search.planner import Specialist

class Seeker(Specialist):
    def __init__(self) -> None: ...
