"""The strip under a frame, with the score, the tick, health, resources and the outcome."""

import numpy as np

from edsgym.render.icons import Look
from edsgym.render.lettering import BRIGHT, DIM, lettering, line_height, numeral, write
from edsgym.render.palette import BOLD, Pixels, blank
from edsgym.render.stamps import stamp
from edsgym.render.themes import looks
from edsgym.vgdl import Direction, Game, PlayerStatus, State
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


class StatusStrip:
    """Each reading has a fixed place, so neither it nor the frame's shape moves during a game.

    The places wrap onto more lines under a narrow level, and the strip is wider than the level
    if it could not be read otherwise.
    """

    def __init__(self, game: Game, width: int, cell: int) -> None:
        self._size = size = max(11, cell * 7 // 12)
        self._gap = gap = size // 3
        self._has_health = has_health(game)
        counted = [_HEART] * self._has_health
        counted += [looks(game).get(name, _TOKEN) for name in game.catalogue.resources]
        line = line_height(size)
        counter = line + gap + self._measure("000")
        widths = [self._measure("score  -000000"), self._measure("tick  0000")]
        widths += [counter] * len(counted) + [self._measure("LOSS")]
        width = max(width, widths[1] + widths[-1] + 3 * gap, widths[0] + 2 * gap)
        self._places = []
        x = y = gap
        for needed in widths:
            if x + needed + gap > width:
                x, y = gap, y + line + gap // 2
            self._places.append((x, y))
            x += needed + gap
        self._blank = blank(y + line + gap, width)
        self._score_x = write(self._blank, *self._places[0], "score ", size, DIM)
        self._tick_x = write(self._blank, *self._places[1], "tick ", size, DIM)
        for look, place in zip(counted, self._places[2:-1], strict=True):
            stamp(look, Direction.NONE, line).press(self._blank, *place)

    def draw(self, state: State) -> Pixels:
        """The players' readings, the first above the second."""
        return np.vstack([self._draw(state, player) for player in state.players])

    def _draw(self, state: State, player: PlayerStatus) -> Pixels:
        strip, size = self._blank.copy(), self._size
        (_, score_y), (_, tick_y), *counters, last = self._places
        write(strip, self._score_x, score_y, numeral(player.score), size, BRIGHT)
        write(strip, self._tick_x, tick_y, str(state.tick), size, BRIGHT)
        counts = [player.health] * self._has_health
        counts += player.resources.values()
        for count, (x, y) in zip(counts, counters, strict=True):
            figure = str(count) if count < 1000 else f"{count // 1000}k"  # its place fits three
            write(strip, x + line_height(size) + self._gap, y, figure, size, BRIGHT)
        if player.outcome:
            write(strip, *last, player.outcome.upper(), size, _OUTCOME_COLOURS[player.outcome])
        return strip

    def _measure(self, words: str) -> int:
        return int(lettering(words, self._size).shape[1])
