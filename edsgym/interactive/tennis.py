"""The mouse, the keys and the side panel of Tennis."""

import math
import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from edsgym._core.tennis.facts import Spot
from edsgym.agents import cases
from edsgym.envs.tennis import TennisGame
from edsgym.episode import Episode
from edsgym.interactive.lesson import Lesson
from edsgym.interactive.session import PERSON, Session
from edsgym.parts import Pixels
from edsgym.players import Playable, Player, adapt
from edsgym.render import tennis
from edsgym.render.tennis.camera import HEIGHT, WIDTH

MODES = {"1": "Teach avatar", "2": "Watch avatar", "3": "Play against avatar"}
FPS, REST = 60, 0.8  # REST is the seconds for which a call stays up
SLOWEST, FASTEST = 0.05, 20
LONGEST_BEAT = 0.15  # seconds, as a stall must not skip a shot
HINTS = {
    "serve": "Click the far service box, across from you, to serve. Click your half to move first.",
    "prepare": "Click your half to choose where to receive.",
    "serve starts": "Here comes the serve. Once it is hit, click the far half to aim.",
    "return": "Click the far half to aim. An early click is more accurate.",
    "recover": "Click your half to choose where to wait.",
}
HINTS |= {"server moves": HINTS["prepare"], "ball at net": HINTS["return"]}


class TennisSession(Session):
    """A person teaches an avatar, watches it, or plays against it.

    Args:
        avatar: the case base that learns; by default, an empty one.
        path: a file in which it is saved after every point.
        speed: a share of real time.
    """

    game: TennisGame
    fps = FPS

    def __init__(
        self,
        game: TennisGame,
        opponents: Sequence[Player],
        seat: int = 0,
        agent: Playable = None,
        *,
        avatar: cases.CaseBase | None = None,
        path: Path | None = None,
        speed: float = 0.5,
        **options: Any,
    ) -> None:
        if seat:
            raise ValueError("in tennis you are always the near player, in seat 0")
        self.cases = cases.CaseBase("Your avatar") if avatar is None else avatar
        self.path, self._saved = path, len(self.cases)
        self.speed = min(max(speed, SLOWEST), FASTEST)
        self._challenging = False
        self._has_agent = agent is not None  # or else the avatar advises and takes over
        super().__init__(game, opponents, seat, agent, **options)

    @property
    def episode(self) -> Episode:  # type: ignore[override]
        return self.lesson.episode

    @property
    def avatar(self) -> cases.CaseBased:
        """A player that has learned all that was played so far, and goes on learning."""
        return cases.CaseBased(self.cases, opponent=self.opponents[0].name)

    def begin(self, seed: int) -> None:
        opponent = adapt(cases.CaseBased(self.cases)) if self._challenging else self.opponents[0]
        self._helper = self.agent if self._has_agent else adapt(self.avatar)
        stand_in = self._helper if self.watching else None
        self.lesson = Lesson(self.game, self.cases, opponent, seed, stand_in)
        self._wait(not self.watching)

    def _wait(self, paused: bool) -> None:
        self._shown, self._call, self.advice = self.lesson.match, "", []
        self._paused, self._resting, self._owed = paused, 0.0, 0.0
        self._clock = time.monotonic()
        self._proposed: list[Spot] = []

    @property
    def names(self) -> list[str]:
        return [self._helper.name if self.watching else PERSON, self.lesson.opponent.name]

    def undo(self) -> None:
        self.lesson.undo()
        self.watching = False
        self._save()
        self._wait(True)

    def ask(self) -> None:
        if self.watching or self.lesson.match.over:
            return
        self._wait(True)
        self._helper.reset()
        order = self.lesson.order_of(self._helper)
        self._proposed = [
            (x + 0.4 * math.cos(n * math.pi / 6), y + 0.4 * math.sin(n * math.pi / 6))
            for x, y in filter(None, order)
            for n in range(12)
        ]
        deeds = [
            deed
            for deed, spot in zip(("run to the near", "aim at the far"), order, strict=True)
            if spot
        ]
        what = " and ".join(f"{deed} circle" for deed in deeds) or "change nothing"
        self.advice = [f"> {self._helper.name} would {what}.", self._reason()]

    def hand_over(self) -> None:
        self.watching = not self.watching
        self.lesson.hand_to(self._helper if self.watching else None)
        self._wait(not self.watching)

    def controls(self) -> dict[str, str]:
        return {"p": "Play" if self._paused else "Pause"} | super().controls() | MODES

    def command(self, key: str) -> None:
        if key in MODES:
            self.watching, self._challenging = key == "2", key == "3"
            self._has_agent &= key != "2"
            self.restart()
        elif key in ("p", "space"):
            self._wait(not self._paused)
        factor = {"up": 1.25, "down": 0.8}.get(key, 1)
        self.speed = min(max(self.speed * factor, SLOWEST), FASTEST)

    def click(self, x: int, y: int, right: bool = False) -> None:
        if not (right or self._resting) and 0 <= x < WIDTH and 0 <= y < HEIGHT:
            if self._paused:
                self._wait(False)
            self.lesson.tap(*tennis.court_spot(x, y))

    @property
    def running(self) -> bool:
        return bool(self._call) or not (self._paused or self.lesson.match.over)

    def advance(self) -> None:
        self._clock, earlier = time.monotonic(), self._clock
        seconds = min(self._clock - earlier, LONGEST_BEAT)
        match = self.lesson.match
        if self._resting:
            self._resting = max(self._resting - seconds, 0)
            return
        self._shown, self._call = match, ""
        if self._paused or match.over:
            return
        self._owed += self.speed * seconds * FPS
        while self._owed >= 1 and not self._call and not match.over:
            self._owed -= 1
            before = match.copy()
            if point := self.lesson.run_frame():
                self._save()
                self._call = tennis.call(point, self.names)
                won, lost = match.points_won
                self.say(f"{self._call} ({won}-{lost}, {len(self.cases)} cases)")
            elif match.score.second_serve and not before.score.second_serve:
                self._call = "Fault"
            if self._call:
                self._shown, self._owed = before, 0.0
                self._resting = REST / max(self.speed, 1)

    def close(self) -> None:
        self._save()

    def _save(self) -> None:
        if self.path and len(self.cases) != self._saved:
            cases.save(self.cases, self.path)
            self._saved = len(self.cases)

    def picture(self) -> Pixels:
        match, banner = self._shown, self._call
        if match.over:
            winner = "nobody" if match.winner is None else self.names[match.winner]
            banner = f"Winner: {winner}. Press R to play again."
        elif self._paused:
            banner = "Click the court to play"
        dots = self._proposed or list(self._dots())
        return tennis.frame(match, self.names, surface=match.surface, banner=banner, dots=dots)

    @property
    def _decision(self) -> cases.Decision | None:
        source = self._helper.source
        return source.decision if isinstance(source, cases.CaseBased) else None

    def _dots(self) -> Iterator[Spot]:
        """Where the person is heading, or what the watched avatar's neighbouring cases did."""
        if not self.watching:
            yield from filter(None, [self.lesson.destination])
        elif (decision := self._decision) and decision.retrieval:
            actions = decision.retrieval.actions[:100]
            yield from (actions[:, 2:] if decision.order.target else actions[:, :2]).tolist()

    def _reason(self) -> str:
        if (decision := self._decision) is None:
            return ""
        if decision.case is None:
            return f"{decision.point.capitalize()}: no case applies, so it plays as the grinder."
        return (
            f"{decision.point.capitalize()}: drew one of {len(decision.retrieval or ())} "
            f"cases{' (the dots)' * self.watching}, with similarity {decision.similarity:.2f}."
        )

    def status(self) -> str:
        if self.lesson.match.over:
            return "The match is over."
        if self.watching:
            return self._reason() or f"{self.names[0]} is playing."
        return HINTS.get(self.lesson.phase, "")

    def panel(self) -> Iterator[str]:
        if not self.watching:
            yield from [
                "Running to the ball is automatic, but with no target there is no shot.",
                "",
            ]
        yield f"Your avatar knows {len(self.cases):,} cases."
        yield "It learns nothing while you watch." if self.watching else "It learns as you play."
        if self.path:
            yield f"It is saved in {self.path.name} after every point."
        yield from ["", f"Up and Down: speed ({self.speed:.0%})"]
