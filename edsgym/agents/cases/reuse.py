"""Whether a retrieved action still applies, and how it is adapted if it nearly does."""

import math

from edsgym._core.tennis.engine import launch
from edsgym._core.tennis.facts import Spot
from edsgym.envs.tennis.sight import Area, Order, Sight

NEAR_MISS = 0.5  # a target this far outside its area is moved in; a farther one is rejected
MARGIN = 0.2  # inside the lines, for a target that was moved
TOP_SPEED = 5.5


def adapt(order: Order, sight: Sight) -> Order | None:
    """The order, fitted to what the player sees, or None if it cannot be carried out."""
    standing, aiming = sight.areas
    destination, target = order
    if target:
        miss = math.dist(target, _inside(aiming, target))
        if miss > NEAR_MISS:
            return None
        if miss:
            target = _inside(aiming, target, MARGIN)
        contact = (*sight.spot("contact"), sight["contact_z"])
        if sight.decision != "serve" and launch(*contact, *target) is None:
            return None
    if destination:
        destination = _inside(standing, destination)
        if sight.decision == "recover":
            destination = _within(sight.place, destination, _running_range(sight))
    return Order(destination, target)


def _inside(area: Area, spot: Spot, margin: float = 0) -> Spot:
    x, y = (
        min(max(value, min(ends) + margin), max(ends) - margin)
        for value, *ends in zip(spot, *area, strict=True)
    )
    return x, y


def _running_range(sight: Sight) -> float:
    """At most how far the player can run before the reply, if that comes from the back fence."""
    seconds = 1.5 * (18 - sight["ball_y"]) / max(sight["ball_vy"], 1)  # the air slows the ball
    return TOP_SPEED * seconds


def _within(start: Spot, end: Spot, reach: float) -> Spot:
    if (distance := math.dist(start, end)) <= reach:
        return end
    share = reach / distance
    return start[0] + share * (end[0] - start[0]), start[1] + share * (end[1] - start[1])
