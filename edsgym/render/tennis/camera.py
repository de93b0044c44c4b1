"""The court's lines, and the view from high behind player 0."""

from edsgym._core.tennis.facts import Spot

BASELINE, SIDELINE, SERVICE_LINE, NET_POST = 11.885, 4.115, 6.40, 5.029
LINES: tuple[tuple[Spot, Spot], ...] = (
    *(((-SIDELINE, y), (SIDELINE, y)) for y in (-BASELINE, -SERVICE_LINE, SERVICE_LINE, BASELINE)),
    *(((x, -BASELINE), (x, BASELINE)) for x in (-SIDELINE, SIDELINE)),
    *(((0, y), (0, y * 0.97)) for y in (-BASELINE, BASELINE)),
    ((0, -SERVICE_LINE), (0, SERVICE_LINE)),
)

WIDTH, HEIGHT = 520, 660
_DISTANCE, _ALTITUDE, _FOCAL, _HORIZON = 60, 32, 1560, -528


def scale(y: float) -> float:
    """Pixels to a metre, at that depth."""
    return _FOCAL / (y + _DISTANCE)


def pixel(x: float, y: float, z: float = 0) -> Spot:
    """The column and row of a frame that show a point of the court, given in metres."""
    return WIDTH / 2 + x * scale(y), _HORIZON + (_ALTITUDE - 0.85 * z) * scale(y)


def court_spot(column: float, row: float) -> Spot:
    """The spot on the ground that a pixel shows."""
    metre = (max(row, 0) - _HORIZON) / _ALTITUDE
    return (column - WIDTH / 2) / metre, _FOCAL / metre - _DISTANCE
