"""Wins and losses for OpenSpiel's games, which have only payoffs."""

from collections.abc import Collection, Sequence
from typing import Any


class Payoffs:
    """An outcome follows from the player's own payoff, so playing for one is playing for both.

    Where the payoffs have a constant sum, more than an even share is a win and less is a loss.
    Elsewhere the highest possible payoff is a win, the lowest is a loss, and any other is a draw.
    """

    def __init__(self, spiel: Any, cooperative: bool) -> None:
        self.players, self.cooperative = spiel.num_players(), cooperative
        self.lowest, self.highest = spiel.min_utility(), spiel.max_utility()
        is_constant = spiel.get_type().utility.name in ("ZERO_SUM", "CONSTANT_SUM")
        self.total = spiel.utility_sum() or 0.0 if is_constant and self.players > 1 else None
        margin = 1e-9 * (self.highest - self.lowest)  # for rounding
        if self.total is None:
            self._wins, self._loses = self.highest - margin, self.lowest + margin
        else:
            share = self.total / self.players
            self._wins, self._loses = share + margin, share - margin

    def outcomes(self, scores: Sequence[float]) -> tuple[str, ...]:
        wins, loses = self._wins, self._loses
        return tuple(["win" if n > wins else "loss" if n < loses else "draw" for n in scores])

    def forfeited(
        self, scores: Sequence[float], offenders: Collection[int]
    ) -> tuple[tuple[float, ...], tuple[str, ...]]:
        """The scores and outcomes after illegal actions, which are paid the lowest payoff."""
        players = range(self.players)
        losers = players if self.cooperative else offenders
        if self.total is not None and (others := self.players - len(losers)):
            share = (self.total - self.lowest * len(losers)) / others
            scores = [min(share, self.highest)] * self.players
        return (
            tuple(self.lowest if n in losers else scores[n] for n in players),
            tuple("loss" if n in losers else "win" for n in players),
        )
