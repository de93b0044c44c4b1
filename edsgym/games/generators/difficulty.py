"""Turns a difficulty into the numbers that a generator draws with."""

from typing import NamedTuple

DEFAULT = 0.5
Span = tuple[int, int]


class Difficulty(NamedTuple):
    """Each number is given for 0, for the default and for 1, and goes linearly between them."""

    value: float

    def real(self, easy: float, usual: float, hard: float) -> float:
        end = easy if self.value < DEFAULT else hard
        return usual + (end - usual) * abs(self.value - DEFAULT) / DEFAULT

    def whole(self, easy: int, usual: int, hard: int) -> int:
        return round(self.real(easy, usual, hard))

    def span(self, easy: Span, usual: Span, hard: Span) -> Span:
        """The two ends of a range to draw from."""
        return self.whole(easy[0], usual[0], hard[0]), self.whole(easy[1], usual[1], hard[1])
