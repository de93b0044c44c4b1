"""Observations and actions in metres, for players that think in terms of the court."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from edsgym._core.tennis import engine
from edsgym._core.tennis.engine import FIELDS
from edsgym._core.tennis.facts import DECISIONS, Spot

Vector = NDArray[np.float32]
Area = tuple[Spot, Spot]

OBSERVATION_NAMES = (*DECISIONS, *FIELDS)
DISCRETE_ACTIONS = engine.MENU_LENGTH
AIMING, MOVING = ("return", "ball at net"), ("prepare", "server moves", "serve starts", "recover")

_SCALES = np.array([1] * len(DECISIONS) + list(FIELDS.values()), np.float64)
_PLACES = {name: index for index, name in enumerate(OBSERVATION_NAMES)}
_MENUS = np.array(  # decision, discrete action -> continuous action
    [
        [engine.continuous(decision, action) for action in range(DISCRETE_ACTIONS)]
        for decision in range(len(DECISIONS))
    ],
    np.float32,
)
_AREAS = {
    (number, ad_side): engine.areas(number, ad_side)
    for number in range(len(DECISIONS))
    for ad_side in (False, True)
}


class Order(NamedTuple):
    """Where to run and where to hit. With neither, the last order stands."""

    destination: Spot | None = None
    target: Spot | None = None


def checked(observation: Any) -> Vector:
    try:
        array = np.ascontiguousarray(observation, np.float32)
    except (TypeError, ValueError):
        given = type(observation).__name__
        raise TypeError(f"a tennis observation is {len(_SCALES)} numbers, not a {given}") from None
    if array.shape != _SCALES.shape:
        raise ValueError(f"a tennis observation has shape {_SCALES.shape}, not {array.shape}")
    if not engine.is_scaled(array):
        raise ValueError("a tennis observation holds numbers from -1 to 1, and this one does not")
    return array


class Sight:
    """An observation in metres and seconds: `sight["vx"]`, `sight.spot("ball")`."""

    def __init__(self, observation: Any) -> None:
        self.observation = checked(observation)
        self._values: list[float] = (self.observation * _SCALES).tolist()
        flags = self._values[: len(DECISIONS)]
        self.decision = DECISIONS[flags.index(1)] if 1 in flags else None
        self._point = DECISIONS.index(self.decision or "recover")
        self.ad_side = self["ad_side"] > 0
        self.place = self["x"], self["y"]

    def __getitem__(self, name: str) -> float:
        return self._values[_PLACES[name]]

    def spot(self, name: str) -> Spot:
        index = _PLACES[f"{name}_x"]
        return self._values[index], self._values[index + 1]

    @property
    def areas(self) -> tuple[Area, Area]:
        """Where the player may stand and aim, each as two opposite corners."""
        return _AREAS[self._point, self.ad_side]

    def action(self, order: Order) -> Vector:
        """The continuous action for an order. Spots outside their areas move to the edge."""
        destination, target = order
        if self.decision == "serve" and target is None:
            target = self.order(0).target  # at the body, as with the discrete "keep"
        given = target if self.decision in AIMING else destination
        pairs = engine.pairs_of(
            self._point,
            self.ad_side,
            self.place if destination is None else destination,
            self.areas[1][0] if target is None else target,
        )
        return np.array([*pairs, 1 if given is None else -1], np.float32)

    def order(self, action: Any) -> Order:
        """What the engine makes of a discrete or a continuous action."""
        numbers = engine.continuous(self._point, action)
        if numbers[4] > 0 and self.decision != "serve":
            return Order()
        destination, target = engine.spots_of(self._point, self.ad_side, numbers)
        return Order(
            None if self.decision in AIMING else destination,
            None if self.decision in MOVING else target,
        )

    def continuous(self, action: Any) -> Vector:
        """The continuous action that one of either form stands for."""
        return np.array(engine.continuous(self._point, action), np.float32)

    def discrete(self, action: Any) -> int:
        """The discrete action nearest to one of either form."""
        numbers = self.continuous(action)
        if np.ndim(action) == 0:
            return int(action)
        if numbers[4] > 0 and self.decision != "serve":
            return 0
        sizes = np.diff(self.areas, axis=1).ravel()
        sizes *= np.repeat([self.decision not in AIMING, self.decision not in MOVING], 2)
        gaps = (_MENUS[self._point, 1:, :4] - numbers[:4]) * sizes
        return 1 + int(np.argmin((gaps * gaps).sum(axis=1)))
