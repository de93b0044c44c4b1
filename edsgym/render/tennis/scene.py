"""A match as it stands: the court, the players, the ball and the score."""

import functools
from collections.abc import Iterable, Sequence

import numpy as np
from PIL import Image, ImageDraw

from edsgym._core.tennis.engine import FIELDS, TennisState
from edsgym._core.tennis.facts import Point, Spot
from edsgym.render.lettering import BRIGHT, DIM, lettering, printable, write
from edsgym.render.palette import RGB, Pixels
from edsgym.render.tennis.camera import (
    BASELINE,
    HEIGHT,
    LINES,
    NET_POST,
    SIDELINE,
    WIDTH,
    pixel,
    scale,
)

GROUNDS = {"hard": ((52, 112, 86), (52, 98, 160)), "clay": ((168, 84, 48), (190, 100, 58))}
SHIRTS: tuple[RGB, RGB] = (255, 150, 50), (235, 95, 190)
BALL, SHADE, SKIN, BOARD = (226, 245, 70), (28, 48, 56), (226, 178, 140), (18, 18, 28)
BAD = (255, 80, 70)
BOARD_HEIGHT, BANNER_HEIGHT, KEY_HEIGHT = 58, 32, 24
NAMES = ("Player 0", "Player 1")


def frame(
    match: TennisState,
    names: Sequence[str] = NAMES,
    *,
    surface: str = "hard",
    banner: str = "",
    dots: Iterable[Spot] = (),
) -> Pixels:
    """Player 0 is in front. A ring marks where the ball lands, and a cross that player's target."""
    net, box, cords = _net()
    image = net.copy()  # of colours' numbers, as Pillow is slow to hand over a picture in RGB
    draw, sight, hit = ImageDraw.Draw(image), _in_metres(match), match.hit
    for dot in dots:
        _ring(draw, dot, 0.07, BRIGHT)
    ball, height = (sight["ball_x"], sight["ball_y"]), sight["ball_z"]
    if hit:
        sign = -1 if hit.player else 1
        draw.line([pixel(sign * hit.origin[0], sign * hit.origin[1]), pixel(*ball)], SHADE)
        _ring(
            draw,
            (sight["landing_x"], sight["landing_y"]),
            0.3,
            BALL if hit.fate == "good" else BAD,
        )
    if sight["has_target"]:
        _cross(draw, (sight["target_x"], sight["target_y"]))
    _player(
        draw,
        (sight["opponent_x"], sight["opponent_y"]),
        SHIRTS[1],
        1 if sight["opponent_left_handed"] else -1,
    )
    if ball[1] > 0:
        _ball(draw, ball, height)
    image.paste(net.crop(box), box, cords)
    if ball[1] <= 0:
        _ball(draw, ball, height)
    _player(draw, (sight["x"], sight["y"]), SHIRTS[0], -1 if sight["left_handed"] else 1)
    canvas, numbers, score = _ground(surface.lower()).copy(), np.asarray(image).ravel(), match.score
    drawn, palette = np.flatnonzero(numbers != 0), np.array(image.getpalette(), np.uint8)
    canvas.ravel().view("V3")[drawn] = palette.view("V3")[numbers[drawn]]
    columns = (tuple(each) for each in (score.sets, score.games, score.calls()))
    canvas[:BOARD_HEIGHT] = _scoreboard(tuple(names), score.server, *columns)
    canvas[-KEY_HEIGHT:] = _key()
    if banner:
        canvas[BOARD_HEIGHT : BOARD_HEIGHT + BANNER_HEIGHT] = _banner(banner)
    return canvas


@functools.lru_cache(maxsize=16)
def _banner(banner: str) -> Pixels:
    canvas, words = np.full((BANNER_HEIGHT, WIDTH, 3), BOARD, np.uint8), printable(banner)[:60]
    write(canvas, max((WIDTH - lettering(words, 18).shape[1]) // 2, 0), 3, words, 18, BALL)
    return canvas


@functools.lru_cache(maxsize=2)
def _ground(surface: str) -> Pixels:
    """Drawn three times as large and then shrunk, for smooth lines."""
    outside, inside = GROUNDS[surface]
    image = Image.new("RGB", (3 * WIDTH, 3 * HEIGHT), outside)
    draw = ImageDraw.Draw(image)

    def enlarged(spots: Iterable[Spot]) -> list[Spot]:
        return [(3 * column, 3 * row) for column, row in (pixel(*spot) for spot in spots)]

    corners = (-1, -1), (1, -1), (1, 1), (-1, 1)
    draw.polygon(enlarged((x * SIDELINE, y * BASELINE) for x, y in corners), inside)
    for line in LINES:
        draw.line(enlarged(line), BRIGHT, 6)
    return np.array(image.reduce(3))


@functools.cache
def _key() -> Pixels:
    image = Image.new("RGB", (WIDTH, KEY_HEIGHT), BOARD)
    draw = ImageDraw.Draw(image)
    for left, colour in ((12, BALL), (128, BAD)):
        draw.ellipse([left, 7, left + 16, 17], None, colour, 2)
    for top in (7, 17):
        draw.line([(296, top), (310, 24 - top)], SHIRTS[0], 3)
    key = np.array(image)
    for left, words in (
        (34, "will land in"),
        (150, "will be out, or netted"),
        (318, "the near player's target"),
    ):
        write(key, left, 4, words, 13, BRIGHT)
    return key


def _cross(draw: ImageDraw.ImageDraw, spot: Spot) -> None:
    x, y = spot
    for slant in (-0.3, 0.3):
        draw.line([pixel(x - 0.3, y - slant), pixel(x + 0.3, y + slant)], SHIRTS[0], 3)


def _ring(draw: ImageDraw.ImageDraw, spot: Spot, radius: float, colour: RGB) -> None:
    (column, row), size = pixel(*spot), radius * scale(spot[1])
    draw.ellipse(
        [column - size, row - 0.6 * size, column + size, row + 0.6 * size], None, colour, 2
    )


@functools.cache
def _net() -> tuple[Image.Image, tuple[int, int, int, int], Image.Image]:
    """The net on colour 0, which lets the ground through; its bounds; and its mask within them."""
    image = Image.new("P", (WIDTH, HEIGHT), (0, 0, 0))
    draw = ImageDraw.Draw(image)
    for x in np.linspace(-NET_POST, NET_POST, 66).tolist():
        draw.line([pixel(x, 0), pixel(x, 0, 0.914 + 0.031 * abs(x))], SHADE)
    for z in (0, 0.2, 0.4, 0.6, 0.8):
        draw.line([pixel(-NET_POST, 0, z), pixel(NET_POST, 0, z)], SHADE)
    for x in (-NET_POST, NET_POST):
        draw.line([pixel(x, 0), pixel(x, 0, 1.07)], BOARD, 4)
        draw.line([pixel(x, 0, 1.07), pixel(0, 0, 0.914)], BRIGHT, 3)
    box = image.getbbox() or (0, 0, WIDTH, HEIGHT)
    return image, box, Image.fromarray(np.asarray(image.crop(box)) != 0)


def _ball(draw: ImageDraw.ImageDraw, spot: Spot, height: float) -> None:
    _ring(draw, spot, 0.12, SHADE)
    (column, row), size = pixel(*spot, height), 0.17 * scale(spot[1])
    draw.ellipse([column - size, row - size, column + size, row + size], BALL, SHADE)


def _player(draw: ImageDraw.ImageDraw, spot: Spot, shirt: RGB, hand: int) -> None:
    (column, row), metre = pixel(*spot), 0.9 * scale(spot[1])

    def box(left: float, top: float, right: float, bottom: float) -> list[float]:
        left, right = sorted((column + hand * left * metre, column + hand * right * metre))
        return [left, row - top * metre, right, row - bottom * metre]

    draw.ellipse(box(-0.45, 0.14, 0.45, -0.14), SHADE)
    for x in (-0.22, 0.07):
        draw.rectangle(box(x, 0.7, x + 0.15, 0), SKIN)
    draw.rectangle(box(-0.25, 0.9, 0.25, 0.55), BRIGHT)
    draw.rectangle(box(0.25, 1.1, 0.62, 1.02), SKIN)
    draw.rectangle(box(-0.38, 1.35, -0.27, 0.85), SKIN)
    draw.rounded_rectangle(box(-0.28, 1.45, 0.28, 0.85), 3, shirt)
    draw.ellipse(box(-0.17, 1.8, 0.17, 1.45), SKIN)
    draw.ellipse(box(0.6, 1.25, 1.1, 0.88), None, BRIGHT, 2)


@functools.lru_cache(maxsize=64)
def _scoreboard(names: tuple[str, ...], server: int, *figures: tuple[object, ...]) -> Pixels:
    canvas = np.full((BOARD_HEIGHT, WIDTH, 3), BOARD, np.uint8)
    columns = dict(zip(("sets", "games", "points"), figures, strict=True))
    for row, player in ((15, 1), (35, 0)):
        write(canvas, 26, row, printable(names[player])[:28], 16, SHIRTS[player])
        if player == server:
            canvas[row + 7 : row + 14, 11:18] = BALL
        for place, (title, values) in enumerate(columns.items()):
            write(canvas, 345 + 58 * place, 1, title, 11, DIM)
            write(canvas, 345 + 58 * place, row, str(values[player]), 16, BRIGHT)
    return canvas


def call(point: Point, names: Sequence[str] = NAMES) -> str:
    """How a point ended, in a few words."""
    ending = {"net": "In the net"}.get(point.ending, point.ending.capitalize())
    return f"{ending}. Point: {printable(names[point.winner])}"


def text(match: TennisState, names: Sequence[str] = NAMES) -> str:
    """The score, with a star for the server, and whose decision is due."""
    score = match.score
    lines = [
        f"{'*' if player == score.server else ' '} {printable(names[player]):20} sets "
        f"{score.sets[player]}  games {score.games[player]}  points {score.calls()[player]}"
        for player in (0, 1)
    ]
    due = "over" if match.over else f"{printable(names[match.player or 0])}: {match.decision}"
    return "\n".join([*lines, f"  {due}"])


def _in_metres(match: TennisState) -> dict[str, float]:
    """What player 0 observes, by name."""
    scaled = match.observe(0)[-len(FIELDS) :].tolist()
    return {name: FIELDS[name] * value for name, value in zip(FIELDS, scaled, strict=True)}
