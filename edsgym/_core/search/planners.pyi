from collections.abc import Callable, Mapping
from contextvars import ContextVar
from threading import Event
from typing import ClassVar, Self, TypeAlias

from edsgym._core.model import Actor, Component, Model, View
from edsgym._core.opinion import Budget, Opinion
from edsgym._core.search.council.tuning import Parameter

class Heuristic(Component): ...

_AnyHeuristic: TypeAlias = Heuristic | Callable[[View], float]

class EMH(Heuristic): ...
class KDH(Heuristic): ...
class KEH(Heuristic): ...

class PlannerLoop:
    def __new__(cls, opening: Model, seed: int = 0) -> Self: ...
    def run(self, rounds: int) -> int: ...

HALTS: ContextVar[tuple[Event, ...]]
PRIORITIES: Mapping[str, float]

class Score(Heuristic): ...
class FadingLoss(Heuristic): ...
class WMH(Heuristic): ...
class Distance(Heuristic): ...

class Planner(Component):
    @property
    def name(self) -> str: ...
    @property
    def beliefs(self) -> dict[int, list[float]]: ...
    def reset(self) -> None: ...
    def played(self, action: int | None) -> None: ...
    def opinion(self, view: View, budget: Budget) -> Opinion: ...

class Specialist(Planner):
    PARAMETERS: ClassVar[Mapping[str, Parameter]]
    def takes_part(self, view: View) -> bool: ...

class Random(Planner):
    def __init__(self, heuristic: _AnyHeuristic | None = None, *, idle: bool = False) -> None: ...

class OSLA(Planner):
    def __init__(
        self,
        heuristic: _AnyHeuristic | None = None,
        *,
        idle: bool = False,
        opponents: object = None,
    ) -> None: ...

class MCTS(Planner):
    def __init__(
        self,
        heuristic: _AnyHeuristic | None = None,
        *,
        depth: int = 10,
        exploration: float = ...,
        idle: bool = False,
        opponents: object = None,
    ) -> None: ...

class OLETS(Planner):
    def __init__(
        self,
        heuristic: _AnyHeuristic | None = None,
        *,
        idle: bool = False,
        opponents: object = None,
    ) -> None: ...

class Scout(Specialist):
    def __init__(self, *, depth: int = 500, **parameters: float) -> None: ...

class Seeker(Specialist):
    def __init__(self, *, opponents: object = None, **parameters: float) -> None: ...

class RS(Planner):
    def __init__(
        self,
        heuristic: _AnyHeuristic | None = None,
        *,
        depth: int = 10,
        idle: bool = True,
        opponents: object = None,
    ) -> None: ...

class RHEA(Planner):
    def __init__(
        self,
        heuristic: _AnyHeuristic | None = None,
        *,
        depth: int = 10,
        population: int = 10,
        idle: bool = True,
        opponents: object = None,
    ) -> None: ...

class Solver(Specialist):
    def __init__(self, **parameters: float) -> None: ...

class Survivor(Specialist):
    def __init__(
        self,
        *,
        depth: int = 10,
        tolerance: float = 0.02,
        opponents: object = None,
        **parameters: float,
    ) -> None: ...

class Strategist(Specialist):
    def __init__(self, *, opponents: object = None, **parameters: float) -> None: ...

class Tactician(Specialist):
    plans_turns: bool
    def __init__(self, *, opponents: object = None, **parameters: float) -> None: ...
    def takes_part(self, view: View) -> bool: ...

class Duelist(Specialist):
    def __init__(self, **parameters: float) -> None: ...
    def takes_part(self, view: View) -> bool: ...

class LastRolloutRS(RS): ...
class OwnSubtreeOLETS(OLETS): ...
class UnscaledMCTS(MCTS): ...
class EagerKDH(KDH): ...
class EagerKEH(KEH): ...
class CornerDistance(Heuristic): ...

class NetworkValue(Heuristic):
    def __init__(self, network: object) -> None: ...

class PUCT(Planner):
    def __init__(self, network: object, *, exploration: float = 0.5) -> None: ...

class AskingSearch:
    def __new__(
        cls,
        root: Model,
        others: Actor,
        game: object,
        budget: Budget,
        seed: int,
        exploration: float,
        discount: float,
        score_weight: float,
        outcome_weight: float,
    ) -> Self: ...
    def leaf(self) -> Model | None: ...
    def answer(self, logits: list[float], value: float) -> None: ...
    def choice(self) -> int: ...
    @property
    def mover(self) -> int: ...

def width_search(
    state: Model, budget: Budget, moving_share: float, **parameters: float
) -> tuple[list[int], bool, int, bool]: ...
