"""The style that learns, within a match, where its opponent hits and stands."""

import random

from edsgym._core.tennis.facts import Spot
from edsgym.envs.tennis.sight import Order, Sight

MEMORY = 0.95  # what is left of a sighting's weight after each later one
DOUBT = 13  # square metres of cue that it takes to half believe in a slope

# In metres. They were tuned against the other styles and four blind players.
DRIVE, PASS, RETURN_OF_SERVE = (2.3, 8.3), (2.85, 7.4), (0.95, 8.3)  # width and depth
BACKHAND = 1.9  # how much further the opponent seems from that side
WRONG_FOOT = 0.6  # and for each metre that it must run back, from the side that it leaves
HOME, RECEIVING = -13, (3.4, -12.3)
WIDE, CENTRE, SERVE_DEPTH, SECOND_MARGIN = 3.25, 0.7, 5.3, 0.4


class Habit:
    """Where something is usually seen: its mean y, and its x as a line in some cue."""

    def __init__(self, x: float, y: float) -> None:
        self._weight, self._x, self._y = 1.0, x, y  # the first guess counts as one sighting
        self._cue = self._squares = self._products = 0.0

    def see(self, spot: Spot, cue: float = 0) -> None:
        self._weight = MEMORY * self._weight + 1
        self._x, self._y = MEMORY * self._x + spot[0], MEMORY * self._y + spot[1]
        self._cue = MEMORY * self._cue + cue
        self._squares = MEMORY * self._squares + cue * cue
        self._products = MEMORY * self._products + cue * spot[0]

    def expect(self, cue: float = 0) -> Spot:
        x, usual = self._x / self._weight, self._cue / self._weight
        spread = self._squares - usual * self._cue + DOUBT
        return x + (cue - usual) * (self._products - x * self._cue) / spread, self._y / self._weight


class Reading:
    """One match's memory, and the orders that follow from it."""

    def __init__(self, rng: random.Random) -> None:
        self._rng, self._last = rng, 0.0  # the x at which the last shot landed is the cue
        self._shots, self._stance = Habit(0, -8), Habit(0, 12.5)
        # By side of the court, with x measured outwards.
        self._serves = Habit(2, -5.3), Habit(2, -5.3)
        self._receiving = Habit(2.8, 12.5), Habit(2.8, 12.5)

    def order(self, sight: Sight) -> Order:
        side, shots = -1 if sight.ad_side else 1, round(sight["shots"])
        if sight.decision == "serve":
            return self._serve(sight, side)
        if sight.decision == "prepare":
            width = self._serves[sight.ad_side].expect()[0]
            return Order((side * (RECEIVING[0] + width - 2), RECEIVING[1]))
        if sight.decision == "recover":
            return self._recover(sight, side, shots)
        return self._aim(sight, side, shots) if sight.decision == "return" else Order()

    def _serve(self, sight: Sight, side: int) -> Order:
        margin = SECOND_MARGIN * sight["second_serve"]
        depth = SERVE_DEPTH - margin / 2
        if self._receiving[sight.ad_side].expect()[0] + self._rng.gauss(0, 0.3) < 3.1:
            return Order((side * 1.3, -12), (side * (margin - WIDE), depth))
        return Order((side * 0.4, -12), (-side * (CENTRE + margin), depth))

    def _recover(self, sight: Sight, side: int, shots: int) -> Order:
        """To where the reply is expected."""
        x, y = sight.spot("opponent")
        if shots == 1:
            self._receiving[sight.ad_side].see((-side * x, y))
        elif shots > 3:
            self._stance.see((x, y), self._last)
        self._last = sight["landing_x"]
        x, y = self._shots.expect(self._last)
        return Order((x - 0.2, HOME + 0.8 * (y + 8)))

    def _aim(self, sight: Sight, side: int, shots: int) -> Order:
        """Away from where the opponent is expected to stand."""
        x, y = sight.spot("landing")
        if shots == 1:
            self._serves[sight.ad_side].see((side * x, y))
        elif shots > 2:
            self._shots.see((x, y), self._last)
        self._last = x
        x, y = self._stance.expect(x)
        x += self._rng.gauss(0, 0.25) - WRONG_FOOT * sight["opponent_x"]
        x += BACKHAND if sight["opponent_left_handed"] else -BACKHAND
        width, depth = RETURN_OF_SERVE if shots == 1 else PASS if y < 7 else DRIVE
        return Order(target=(-width if x > 0 else width, depth))
