"""Observations and actions in metres, for players that think in terms of the court."""

import operator
from typing import Any, NamedTuple, SupportsIndex

import numpy as np
from numpy.typing import NDArray

from edsgym._core.tennis import controls
from edsgym._core.tennis.facts import DECISIONS, Spot
from edsgym._core.tennis.sight import FIELDS

Vector = NDArray[np.float32]
Area = tuple[Spot, Spot]

OBSERVATION_NAMES = (*DECISIONS, *FIELDS)
MENU = np.array(controls.menu(), np.float32)  # decision, discrete action -> continuous action
AIMING, MOVING = ("return", "ball at net"), ("prepare", "server moves", "serve starts", "recover")

_SCALES = np.array([1] * len(DECISIONS) + list(FIELDS.values()), np.float64)
_PLACES = {name: index for index, name in enumerate(OBSERVATION_NAMES)}
_AREAS = {
    (name, ad_side): controls.areas(number, ad_side)
    for number, name in enumerate(DECISIONS)
    for ad_side in (False, True)
}


class Order(NamedTuple):
    """Where to run and where to hit. With neither, the last order stands."""

    destination: Spot | None = None
    target: Spot | None = None


def checked(observation: Any) -> Vector:
    try:
        array = np.ascontiguousarray(observation, np.float32)
    except TypeError:
        given = type(observation).__name__
        raise TypeError(f"a tennis observation is {len(_SCALES)} numbers, not a {given}") from None
    if array.shape != _SCALES.shape:
        raise ValueError(f"a tennis observation has shape {_SCALES.shape}, not {array.shape}")
    if not np.abs(array).max() <= 1:
        raise ValueError("a tennis observation holds numbers from -1 to 1, and this one does not")
    return array


class Sight:
    """An observation in metres and seconds: `sight["vx"]`, `sight.spot("ball")`."""

    def __init__(self, observation: Any) -> None:
        self.observation = checked(observation)
        self._values: list[float] = (self.observation * _SCALES).tolist()
        flags = self._values[: len(DECISIONS)]
        self.decision = DECISIONS[flags.index(1)] if 1 in flags else None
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
        return _AREAS[self.decision or "recover", self.ad_side]

    def action(self, order: Order) -> Vector:
        """The continuous action for an order. Spots outside their areas move to the edge."""
        standing, aiming = self.areas
        destination, target = order
        if self.decision == "serve" and target is None:
            target = self.order(0).target  # at the body, as with the discrete "keep"
        given = target if self.decision in AIMING else destination
        pairs = (
            _scaled(standing, self.place if destination is None else destination),
            _scaled(aiming, aiming[0] if target is None else target),
        )
        return np.array([*pairs[0], *pairs[1], 1 if given is None else -1], np.float32)

    def order(self, action: Any) -> Order:
        """What the engine makes of a discrete or a continuous action."""
        if np.ndim(action) == 0:
            action = self.continuous(action)
        if np.shape(action) != (5,) or not np.isfinite(action).all():
            raise ValueError(f"an action is one integer or five finite numbers, not {action!r}")
        x, y, target_x, target_y, keep = (min(max(float(part), -1), 1) for part in action)
        if keep > 0 and self.decision != "serve":
            return Order()
        standing, aiming = self.areas
        return Order(
            None if self.decision in AIMING else _unscaled(standing, x, y),
            None if self.decision in MOVING else _unscaled(aiming, target_x, target_y),
        )

    def continuous(self, action: SupportsIndex) -> Vector:
        """The continuous action that a discrete one stands for."""
        if not 0 <= operator.index(action) < MENU.shape[1]:
            raise ValueError(f"discrete actions are from 0 to {MENU.shape[1] - 1}, not {action}")
        return np.array(self._menu()[operator.index(action)])

    def discrete(self, action: Vector) -> int:
        """The discrete action nearest to a continuous one."""
        if action[4] > 0 and self.decision != "serve":
            return 0
        sizes = np.diff(self.areas, axis=1).ravel()
        sizes *= np.repeat([self.decision not in AIMING, self.decision not in MOVING], 2)
        gaps = (self._menu()[1:, :4] - action[:4]) * sizes
        return 1 + int(np.argmin((gaps * gaps).sum(axis=1)))

    def _menu(self) -> Vector:
        return np.asarray(MENU[DECISIONS.index(self.decision or "recover")])


def _scaled(area: Area, spot: Spot) -> list[float]:
    if len(spot) != 2:
        raise ValueError(f"a spot is a pair, x and y in metres, not {spot!r}")
    return [
        0 if first == second else min(max(2 * (value - first) / (second - first) - 1, -1), 1)
        for value, first, second in zip(spot, *area, strict=True)
    ]


def _unscaled(area: Area, x: float, y: float) -> Spot:
    (left, near), (right, far) = area
    return left + (right - left) * (x + 1) / 2, near + (far - near) * (y + 1) / 2
