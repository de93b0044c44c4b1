"""A panel that shows what each voice of an ensemble makes of each action."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence

import numpy as np

from edsgym._core.opinion import CERTAIN, Opinion
from edsgym.render.lettering import BRIGHT, DIM, lettering, line_height, printable, write
from edsgym.render.palette import RGB, Pixels, blank

_FOLLOWED: RGB = (255, 214, 90)
_VETOED: RGB = (255, 104, 104)
_BAR: RGB = (88, 110, 170)
_SIZE = 13


def with_voices(
    frames: Iterable[Pixels], opinions: Sequence[Opinion | None], actions: Mapping[int, str]
) -> Iterator[Pixels]:
    """Each frame above the opinion on its next move, and the last above the last."""
    rows = max((len(opinion.heard) for opinion in opinions if opinion), default=0) or 1
    heard = [each for opinion in opinions if opinion for each in opinion.heard or (opinion,)]
    numbers = sorted({action for each in heard for action in (each.action, *each.values)}) or [0]
    actions, panel = actions or {action: str(action) for action in numbers}, None
    for index, frame in enumerate(frames):
        panel = panel or VoicePanel(rows, actions, frame.shape[1])
        below = panel.draw(opinions[min(index, len(opinions) - 1)] if opinions else None)
        above = blank(len(frame), below.shape[1])
        above[:, : frame.shape[1]] = frame
        yield np.vstack([above, below])


class VoicePanel:
    """A row for each voice and a column for each action, above the line that is intended.

    A longer bar is a higher value, and the number on it counts the visits.
    """

    def __init__(self, voices: int, actions: Mapping[int, str], width: int) -> None:
        self._line, self._names = line_height(_SIZE) + 4, actions
        self._name_width, note_width = (
            lettering(words, _SIZE).shape[1] for words in ("OLETS WMH   ", " no opinion  ")
        )
        column = max(
            *(lettering(f"{name} ", _SIZE).shape[1] for name in ("0000", *actions.values())),
            (width - self._name_width - note_width) // len(actions),
        )
        self._columns = {
            action: self._name_width + place * column for place, action in enumerate(actions)
        }
        self._bar, self._note_x = column - 10, self._name_width + column * len(actions)
        self._blank = blank((voices + 2) * self._line + 6, max(width, self._note_x + note_width))
        for action, x in self._columns.items():
            write(self._blank, x, 2, actions[action], _SIZE, DIM)

    def draw(self, opinion: Opinion | None) -> Pixels:
        panel = self._blank.copy()
        if opinion is not None:
            for place, heard in enumerate(opinion.heard or (opinion,)):
                followed = not opinion.heard or place == opinion.taken
                self._draw_row(panel[(place + 1) * self._line + 2 :], heard, followed)
            if opinion.line:
                moves = " ".join(self._names.get(move, str(move)) for move in opinion.line[:64])
                write(panel[-self._line - 2 :], 6, 0, f"intends {moves}", _SIZE, DIM)
        return panel

    def _draw_row(self, row: Pixels, opinion: Opinion, followed: bool) -> None:
        ink = _FOLLOWED if followed else BRIGHT if opinion.values else DIM
        write(row[:, : self._name_width - 4], 6, 0, printable(opinion.voice), _SIZE, ink)
        write(row, self._note_x, 0, _note(opinion, followed), _SIZE, ink)
        values = {action: value for action, value in opinion.values.items() if math.isfinite(value)}
        low, high = min(values.values(), default=0), max(values.values(), default=0)
        for action, x in self._columns.items():
            if action in opinion.vetoes:
                write(row, x, 0, "veto", _SIZE, _VETOED)
            elif action in values or (action == opinion.action and opinion.confidence):
                share = (values.get(action, high) - low) / (high - low) if high > low else 1
                colour = _FOLLOWED if followed and action == opinion.action else _BAR
                row[self._line - 6 : self._line - 2, x : x + 2 + round(share * self._bar)] = colour
                if action in opinion.visits:
                    write(row, x, 0, str(opinion.visits[action]), _SIZE - 3, DIM)


def _note(opinion: Opinion, followed: bool) -> str:
    if followed:
        return "certain" if opinion.confidence == CERTAIN else "leads"
    return "" if opinion.values else "no opinion"
