"""What a tennis state tells Python. The names are in the order of the engine's numbers."""

from typing import NamedTuple

Spot = tuple[float, float]

DECISIONS = ("serve", "prepare", "server moves", "serve starts", "return", "ball at net", "recover")
LENGTHS = ("point", "game", "set", "match")
FATES = ("good", "net", "out")
ENDINGS = ("ace", "double fault", "winner", "net", "out")


class Scoreboard(NamedTuple):
    sets: tuple[int, int]
    games: tuple[int, int]
    points: tuple[int, int]
    tiebreak: bool
    server: int
    ad_side: bool
    second_serve: bool

    def calls(self) -> tuple[str, str]:
        """Each player's points, as a scoreboard shows them."""
        first, second = self.points
        if self.tiebreak:
            return str(first), str(second)
        if min(first, second) >= 3:
            return "AD" if first > second else "40", "AD" if second > first else "40"
        words = ("0", "15", "30", "40")
        return words[first], words[second]


class Hit(NamedTuple):
    player: int
    number: int  # in the rally; the serve is 1
    origin: Spot
    target: Spot
    landing: Spot
    fate: str
    speed: float
    volley: bool


class Point(NamedTuple):
    winner: int
    ending: str
    shots: int
