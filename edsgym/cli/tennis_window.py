"""The mouse, the keys and the side panel of `edsgym play Tennis`."""

import argparse
import random
import textwrap
import time
from collections.abc import Iterator
from pathlib import Path

import filelock

from edsgym import agents
from edsgym._core.tennis.facts import Spot
from edsgym.agents import cases
from edsgym.agents.cases.lesson import Lesson
from edsgym.cli import options
from edsgym.cli.play import watched
from edsgym.envs.tennis import Court, TennisGame
from edsgym.players import Playable, adapt
from edsgym.render import tennis
from edsgym.render.palette import Pixels
from edsgym.render.window import Window

MODES = {"1": "teach", "2": "watch", "3": "challenge"}
FPS, REST = 60, 0.8  # REST is the seconds for which a call stays up
SLOWEST, FASTEST = 0.05, 20
HINTS = {
    "serve": "Click the far service box, across from you, to serve. Click your half to move first.",
    "prepare": "Click your half to choose where to receive.",
    "serve starts": "Here comes the serve. Once it is hit, click the far half to aim.",
    "return": "Click the far half to aim. An early click is more accurate.",
    "recover": "Click your half to choose where to wait.",
}
HINTS |= {"server moves": HINTS["prepare"], "ball at net": HINTS["return"]}


def play(game: TennisGame, args: argparse.Namespace) -> None:
    if args.seat:
        raise ValueError("in the window you are always the near player, in seat 0")
    style = next(game.match_part.setups(None if args.level is None else [args.level])).level
    opponent = adapt(*options.player(args.opponent or style, game.name, args))
    court = Court("set", skills=(1, args.opponent_skill))
    speed = min(max((args.fps or FPS / 2) / FPS, SLOWEST), FASTEST)
    TennisWindow(args.avatar, opponent, court, speed, watched(args, court)).run(args.seed)


class TennisWindow(Window):
    """A person teaches the avatar in `path`, watches it, or plays against it.

    `speed` is a share of real time. An `agent` is watched first, until a key chooses otherwise.
    """

    def __init__(
        self, path: Path, opponent: Playable, court: Court, speed: float, agent: agents.Agent | None
    ) -> None:
        super().__init__()
        self.path, self.opponent, self.court = path.expanduser().resolve(), opponent, court
        self.speed, self.agent, self.mode = speed, agent, "watch" if agent else "teach"
        self._resting = 0.0

    def run(self, seed: int | None = None) -> None:
        if not self.path.parent.is_dir():
            raise FileNotFoundError(f"there is no folder {self.path.parent}")
        self._random = random.Random(seed)
        try:  # two windows would each overwrite what the other learned
            with filelock.FileLock(self.path.with_name(f".{self.path.name}.lock"), timeout=0):
                exists = self.path.exists()
                self.cases = cases.load(self.path) if exists else cases.CaseBase("Your avatar")
                self._saved = len(self.cases)
                self._restart()
                self.loop("edsgym: Tennis", FPS)
                self._save()
        except filelock.Timeout:
            raise OSError(f"{self.path} is open in another window") from None

    def _restart(self) -> None:
        self.avatar = cases.CaseBased(self.cases, seed=self._random.getrandbits(32))
        opponent = self.avatar if self.mode == "challenge" else self.opponent
        self.names = ["You", opponent.name]
        stand_in: Playable = None
        if self.mode == "watch":
            stand_in, self.avatar.opponent = self.agent or self.avatar, opponent.name
            watched = self.agent.voice if self.agent else self.avatar
            self.names[0] = (self.agent or self.avatar).name
            self.avatar = watched if isinstance(watched, cases.CaseBased) else self.avatar
        seed = self._random.getrandbits(32)
        self.lesson = Lesson(self.court, self.cases, opponent, seed, stand_in)
        self._shown, self._call = self.lesson.match, ""
        self._paused, self._resting, self._owed = stand_in is None, 0, 0.0
        self._clock = time.monotonic()

    def press(self, key: str) -> None:
        if key in MODES or key == "r":
            if key in MODES:
                self.mode, self.agent = MODES[key], None
            self._restart()
        self._paused ^= key in ("p", "space")
        factor = {"up": 1.25, "down": 0.8}.get(key, 1)
        self.speed = min(max(self.speed * factor, SLOWEST), FASTEST)

    def click(self, x: int, y: int, right: bool = False) -> None:
        if not right and not self._resting:
            self._paused = False
            self.lesson.tap(*tennis.court_spot(x, y))

    def advance(self) -> None:
        self._clock, earlier = time.monotonic(), self._clock
        seconds = min(self._clock - earlier, 0.05)  # a stall must not skip a shot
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
                print(f"{self._call} ({won}-{lost}, {len(self.cases)} cases)", flush=True)
            elif match.score.second_serve and not before.score.second_serve:
                self._call = "Fault"
            if self._call:
                self._shown, self._owed = before, 0.0
                self._resting = REST / max(self.speed, 1)

    def _save(self) -> None:
        if len(self.cases) != self._saved:
            cases.save(self.cases, self.path)
            self._saved = len(self.cases)

    def picture(self) -> Pixels:
        match, banner = self._shown, self._call
        if match.over:
            winner = "nobody" if match.winner is None else self.names[match.winner]
            banner = f"Winner: {winner}. Press R to play again."
        elif self._paused:
            banner = "Click the court to play"
        dots = list(self._dots())
        return tennis.frame(
            match, self.names, surface=self.court.game.settings["surface"], banner=banner, dots=dots
        )

    def _dots(self) -> Iterator[Spot]:
        """Where the person is heading, or what the watched avatar's neighbouring cases did."""
        decision = self.avatar.decision if self.mode == "watch" else None
        if self.lesson.players[0] is None and self.lesson.destination:
            yield self.lesson.destination
        elif decision and decision.retrieval:
            actions = decision.retrieval.actions[:100]
            yield from (actions[:, 2:] if decision.order.target else actions[:, :2]).tolist()

    def panel(self) -> Iterator[str]:
        decision = self.avatar.decision
        if self.mode != "watch":
            hint = HINTS[self.lesson.phase]
        elif decision is None:
            hint = f"{self.names[0]} is playing."
        elif decision.case is None:
            hint = f"{decision.point.capitalize()}: no case applies, so it plays as the grinder."
        else:
            hint = (
                f"{decision.point.capitalize()}: drew one of {len(decision.retrieval or ())} "
                f"cases (the dots), with similarity {decision.similarity:.2f}."
            )
        lines = [f"> {line}" for line in textwrap.wrap(hint, 36)]
        yield from [*lines, *[""] * (4 - len(lines))]
        if self.mode != "watch":
            yield from [
                "Running to the ball is automatic,",
                "but with no target there is no shot.",
                "",
            ]
        yield f"Your avatar knows {len(self.cases):,} cases."
        yield from [f"It is saved in {self.path.name[:24]}", "after every point.", ""]
        words = "Play, and teach your avatar", "Watch your avatar", "Play against your avatar"
        for (key, mode), what in zip(MODES.items(), words, strict=True):
            yield f"{'>' if mode == self.mode and not self.agent else '  '} {key}  {what}"
        yield from [
            "",
            f"Up and Down: speed ({self.speed:.0%})",
            "P pauses, R restarts, Esc quits.",
        ]
