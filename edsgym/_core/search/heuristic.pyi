from collections.abc import Callable
from typing import TypeAlias

from edsgym._core.search.component import Component
from edsgym._core.search.view import View

class Heuristic(Component): ...

_AnyHeuristic: TypeAlias = Heuristic | Callable[[View], float]
