"""Lend your coins to three investors, and never go into debt.

Walk with the arrows. A coin is worth +1. Step on an investor to lend: they take their stake at
once, leave, and come back with more, ready for another loan.

    switch1 takes 3, and pays 5 after 30 ticks
    switch2 takes 7, and pays 15 after 60 ticks
    switch3 takes 5, and pays 10 after 90 ticks

You lose as soon as your score is below zero, and win by lasting 1,500 ticks. Standing still is
enough for that, so what counts is the score.

The trap: every loan lowers the score long before it pays, so a short-sighted player stops at the
few points that the coins give.
"""

from edsgym.vgdl import Rules, When
from edsgym.vgdl.effects import (
    AddTimer,
    KillIfScoreNegative,
    KillSprite,
    Spawn,
    StepBack,
    TransformToAll,
)
from edsgym.vgdl.sprites import Immovable, MovingAvatar
from edsgym.vgdl.terminations import SpriteCounter, Timeout


def _loan(investor: str, *, stake: int, payout: int, ticks: int) -> list[When]:
    """A timer scores when it is set as well as when it ends, so the payout is also taken back."""
    away = f"{investor}n"
    comes_back = TransformToAll(away, investor)
    return [
        When("avatar", investor, AddTimer(comes_back, timer=ticks, score=payout)),
        When(investor, "avatar", Spawn(away)),
        When(investor, "avatar", KillSprite(score=-stake - payout)),
    ]


RULES = Rules(
    sprites=[
        Immovable("floor"),
        MovingAvatar("avatar"),
        Immovable("wall"),
        Immovable("coin"),
        Immovable("switch1"),
        Immovable("switch2"),
        Immovable("switch3"),
        Immovable("switch1n"),
        Immovable("switch2n"),
        Immovable("switch3n"),
    ],
    interactions=[
        When("avatar", "wall", StepBack()),
        When("coin", "avatar", KillSprite(score=1)),
        *_loan("switch1", stake=3, payout=5, ticks=30),
        *_loan("switch2", stake=7, payout=15, ticks=60),
        *_loan("switch3", stake=5, payout=10, ticks=90),
        When("avatar", "floor", KillIfScoreNegative()),
    ],
    terminations=[
        Timeout(limit=1500, win=True),
        SpriteCounter("avatar", win=False),
    ],
    mapping={
        ".": "floor",
        "w": "floor wall",
        "A": "floor avatar",
        "c": "floor coin",
        "s": "floor switch1",
        "k": "floor switch2",
        "p": "floor switch3",
    },
    square_size=40,
)
