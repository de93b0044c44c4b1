from collections.abc import Callable, Iterable
from typing import Self, SupportsIndex

import numpy as np
from numpy.typing import NDArray

from edsgym._core.territory.players.commander import Commander
from edsgym._core.territory.records import Plan
from edsgym._core.territory.state import State

PARTS: tuple[str, ...]

class Swarm(Commander):
    def __new__(
        cls,
        *,
        assign: Callable[[NDArray[np.float64]], Iterable[SupportsIndex]] | None = None,
        **parts: bool,
    ) -> Self: ...
    def plan(self, state: State, player: int) -> Plan: ...
    @property
    def actions(self) -> int: ...
    @property
    def reconsiderations(self) -> int: ...
