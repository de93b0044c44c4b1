from collections.abc import Sequence

from numpy.typing import ArrayLike

def settle(
    scores: ArrayLike,
    strengths: Sequence[float],
    needs: ArrayLike,
    posts: Sequence[int],
    alarm: float,
    unique: bool,
    talk: bool,
) -> tuple[list[tuple[int, float, int]], int, int, int]: ...
