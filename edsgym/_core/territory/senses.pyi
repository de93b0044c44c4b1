from typing import Any

from numpy.typing import NDArray

from edsgym._core.territory.state import State

PLANES: tuple[str, ...]

def observe(state: State, player: int, *, fog: bool = True) -> dict[str, NDArray[Any]]: ...
