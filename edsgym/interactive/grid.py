"""The keys and the side panel of a grid game."""

from collections import deque
from collections.abc import Iterator
from typing import Any

from edsgym import render
from edsgym.interactive.session import opinion_lines
from edsgym.interactive.turns import TurnSession
from edsgym.parts import Pixels
from edsgym.vgdl import Action

KEYS = {
    "up": Action.UP, "w": Action.UP, "left": Action.LEFT, "a": Action.LEFT,
    "down": Action.DOWN, "s": Action.DOWN, "right": Action.RIGHT, "d": Action.RIGHT,
    "space": Action.USE, ".": Action.NIL,
}  # fmt: skip
REPEAT_AFTER = 0.2  # seconds that a key is held before it repeats, so that a tap is one move
LONGEST_WAIT = 100  # ticks for which an agent that is asked may stand still


class GridSession(TurnSession):
    """The game runs at a tick for each beat, from the person's first key.

    Attributes:
        label: the level's, if it is one of several. N then leaves it.
        traces: whether it says which rules fire.
    """

    fps = 12
    label, traces = "", False

    def begin(self, seed: int) -> None:
        super().begin(seed)
        level = self.state.level
        cell = max(4, min(48, 1000 // level.width, 640 // level.height))
        self._painter = render.Painter(self.state.game, cell=cell)
        self._pause(not self.watching)

    def _pause(self, paused: bool) -> None:
        self._taps: deque[Action] = deque(maxlen=4)
        self._held_ticks = 0
        self._paused, self._nudged = paused, False  # a nudge is a key that asks for one move

    def is_idle(self, action: Any) -> bool:
        return action is Action.NIL

    def undo(self) -> None:
        super().undo()
        self._pause(True)

    def ask(self) -> None:
        super().ask()
        self._pause(True)

    def proposal(self, state: Any, last_action: Any = None) -> Any:
        """Council stands still while it solves a puzzle, so an agent is heard out."""
        self._waits = 0
        while (action := super().proposal(state, last_action)) is Action.NIL and not self.opponents:
            state.apply(action)
            if state.over or self._waits == LONGEST_WAIT:
                break
            self._waits, last_action = self._waits + 1, action
        return action

    def advised(self, action: Any) -> Iterator[str]:
        if self._waits:
            yield f"> After standing still until tick {self.state.tick + self._waits}:"
        yield from super().advised(action)

    def hand_over(self) -> None:
        super().hand_over()
        self._pause(not self.watching)

    def controls(self) -> dict[str, str]:
        return {"p": "Play" if self._paused else "Pause"} | super().controls()

    def choices(self) -> dict[int, str]:
        return {}

    def command(self, key: str) -> None:
        if key == "n" and self.label:
            self.leaving = True
        elif key == "p":
            self._paused = not self._paused
        elif key in KEYS and self.watching:
            self._nudged = True
        elif key in KEYS:
            self._taps.append(KEYS[key])
            self._paused, self._held_ticks = False, 0

    @property
    def running(self) -> bool:
        return not self.over and (self._nudged or not self._paused)

    def advance(self) -> None:
        if self.running:
            self._nudged = False
            self.play(None if self.watching else self._keyed_action())

    def moved(self) -> None:
        episode = self.episode
        if self.traces and episode.actions:
            actions = dict(zip(episode.movers[-1], episode.actions[-1], strict=True))
            self.say("\n".join(self.game.match_part.trace(episode.states[-2].copy(), actions)))

    def _keyed_action(self) -> Action:
        self._held_ticks += 1
        if self._taps:
            return self._taps.popleft()
        down = [KEYS[key] for key in self.held if key in KEYS]
        return down[-1] if down and self._held_ticks > 1 + REPEAT_AFTER * self.fps else Action.NIL

    def picture(self) -> Pixels:
        return self._painter.frame(self.state)

    def status(self) -> str:
        if self.over:
            return super().status()
        if self._paused:
            return "Paused: space plays one move." if self.watching else "Press a key to play."
        return super().status() if self.watching else ""

    def panel(self) -> Iterator[str]:
        if self.opponents:
            yield f"{'The agent is' if self.watching else 'You are'} player {self.seat}."
        if self.label:
            yield f"Level {self.label}. N goes to the next."
        if not self.watching:
            yield from ["Arrows or WASD move, space uses.", "", *self.description()]
        elif opinion := (self.episode.opinions_of(self.seat) or [None])[-1]:
            yield from opinion_lines(opinion, self.game.env_part.action_names)
