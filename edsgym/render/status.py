"""The strip under a frame, with the score, the tick, health, resources and the outcome."""

from edsgym._core.grid.engine import Strip
from edsgym.render.icons import Look
from edsgym.render.lettering import BRIGHT, DIM, glyph, lettering, line_height, write
from edsgym.render.palette import BOLD, blank
from edsgym.render.stamps import stamp
from edsgym.render.themes import looks
from edsgym.vgdl import Direction, Game
from edsgym.vgdl.effects import AddHealthPoints
from edsgym.vgdl.sprites import MovingAvatar

_HEART = Look("heart", "red")
_TOKEN = Look("star", "yellow")  # for a resource that is named after a group of sprites
_OUTCOME_COLOURS = {"win": BOLD["lime"], "loss": (255, 104, 104)}


def has_health(game: Game) -> bool:
    catalogue = game.catalogue
    return any(isinstance(kind, MovingAvatar) and kind.health for kind in catalogue.kinds) or any(
        isinstance(effect, AddHealthPoints) for effect in catalogue.effects()
    )


def counts_of(game: Game) -> list[tuple[str | int, Look]]:
    """Where the engine finds each count that the strip shows, and its icon."""
    tokens = [looks(game).get(name, _TOKEN) for name in game.catalogue.resources]
    return [("health", _HEART)] * has_health(game) + list(enumerate(tokens))


def status_strip(game: Game, width: int, cell: int, room: int = 0) -> Strip:
    """Each reading has a fixed place, so neither it nor the frame's shape moves during a game.

    The places wrap onto more lines under a narrow level, and the strip is wider than the level
    if it could not be read otherwise. It is high enough for `room` counts, if the game has fewer.
    """
    size, counts = max(11, cell * 7 // 12), counts_of(game)
    gap, line = size // 3, line_height(size)
    width, (score, tick, *places, outcome) = _places(width, size, len(counts))
    lowest = _places(width, size, max(room, len(counts)))[1][-1][1]
    empty = blank(lowest + line + gap, width)
    readings: list[tuple[str | int, int, int]] = [
        ("score", write(empty, *score, "score ", size, DIM), score[1]),
        ("clock", write(empty, *tick, "tick ", size, DIM), tick[1]),
    ]
    for (source, look), (x, y) in zip(counts, places, strict=True):
        stamp(look, Direction.NONE, line).press(empty, x, y)
        readings.append((source, x + line + gap, y))
    glyphs = {letter: (*glyph(letter, size), BRIGHT) for letter in "0123456789+-.ek"}
    glyphs |= {word: (*glyph(word.upper(), size), ink) for word, ink in _OUTCOME_COLOURS.items()}
    return Strip(empty, glyphs, readings, outcome)


def _places(width: int, size: int, counts: int) -> tuple[int, list[tuple[int, int]]]:
    """The strip's width, and the (x, y) of the score, the tick, each count and the outcome."""
    gap, line = size // 3, line_height(size)
    score, tick, count, outcome = (
        lettering(words, size).shape[1] for words in ("score  -000000", "tick  0000", "000", "LOSS")
    )
    width = max(width, tick + outcome + 3 * gap, score + 2 * gap)
    places = []
    x = y = gap
    for needed in (score, tick, *[line + gap + count] * counts, outcome):
        if x + needed + gap > width:
            x, y = gap, y + line + gap // 2
        places.append((x, y))
        x += needed + gap
    return width, places
