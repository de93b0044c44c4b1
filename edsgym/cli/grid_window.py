"""The keys and the side panel of `edsgym play` for a grid game."""

import argparse
import itertools
import textwrap
from collections import deque
from collections.abc import Iterator

from edsgym import render
from edsgym.agents import Agent, Opinion
from edsgym.cli import options
from edsgym.cli.play import chosen_setups, env_of, watched
from edsgym.envs.grid import GridGame
from edsgym.envs.single import GameEnv
from edsgym.render.palette import Pixels
from edsgym.render.window import Window
from edsgym.vgdl import Action

KEYS = {
    "up": Action.UP, "w": Action.UP, "left": Action.LEFT, "a": Action.LEFT,
    "down": Action.DOWN, "s": Action.DOWN, "right": Action.RIGHT, "d": Action.RIGHT,
    "space": Action.USE, ".": Action.NIL,
}  # fmt: skip
REPEAT_AFTER = 0.2  # seconds that a key is held before it repeats, so that a tap is one move


def play(game: GridGame, args: argparse.Namespace) -> None:
    """Several levels are played in turn, each in a window of its own size."""
    setups = chosen_setups(game, args)
    for setup in itertools.cycle(setups):
        env = env_of(game, setup, args)
        window = GridWindow(
            env, watched(args, env), args.fps or 12, setup.label * (len(setups) > 1)
        )
        window.traces = args.trace
        try:
            window.run(args.seed % 2**64)
        except _NextLevel:
            continue
        return


class _NextLevel(Exception):
    pass


class GridWindow(Window):
    traces = False  # whether it prints the rules that fire

    def __init__(self, env: GameEnv, agent: Agent | None, fps: int, label: str = "") -> None:
        """A level has a `label` if it is one of several."""
        super().__init__()
        self.env, self.agent, self.fps, self.label = env, agent, fps, label
        self._taps: deque[Action] = deque(maxlen=4)
        self._held_ticks = 0
        self._paused = self._nudged = False  # a nudge is a key that asks for one move

    def run(self, seed: int) -> None:
        self._restart(seed)
        level = self.env.state.level
        cell = max(4, min(48, 1000 // level.width, 640 // level.height))
        self._painter = render.Painter(self.env.state.game, cell=cell)
        self.loop(f"edsgym: {self.env.game.name}", self.fps)
        if not self.env.state.over:
            self._report("stopped")

    def _restart(self, seed: int | None) -> None:
        self.env.reset(seed=seed)
        self._taps.clear()
        self._paused = self.agent is None  # until the player's first key

    def press(self, key: str) -> None:
        if key == "r":
            self._restart(None)
        elif key == "n" and self.label:
            raise _NextLevel
        elif key == "p":
            self._paused = not self._paused
        elif key in KEYS and self.agent is None:
            self._taps.append(KEYS[key])
            self._paused, self._held_ticks = False, 0
        elif key in KEYS:
            self._nudged = True

    def advance(self) -> None:
        nudged, self._nudged = self._nudged, False
        if self.env.state.over or (self._paused and not nudged):
            return
        before = self.env.state.copy()
        if self.agent is None:
            *_, info = self.env.step(self._keyed_action())
        else:
            *_, info = self.env.step(self.agent.predict(self.env.observe())[0])
        if self.traces:
            options.print_trace(self.env.game, [(before, dict(enumerate(self.env.last_actions)))])
        if "outcome" in info:
            self._report(info["outcome"])

    def _keyed_action(self) -> Action:
        self._held_ticks += 1
        if self._taps:
            return self._taps.popleft()
        down = [KEYS[key] for key in self.held if key in KEYS]
        return down[-1] if down and self._held_ticks > 1 + REPEAT_AFTER * self.fps else Action.NIL

    def _report(self, outcome: str) -> None:
        state = self.env.state
        score = state.scores[self.env.player]
        print(f"{state.game.name}: {outcome}, score {score:.12g}, {state.tick} ticks", flush=True)

    def picture(self) -> Pixels:
        return self._painter.frame(self.env.state)

    def panel(self) -> Iterator[str]:
        if self.env.state.over:
            yield f"> A {self.env.state.players[self.env.player].outcome}. Press R to play again."
        elif self._paused:
            yield "> Paused: space plays one move." if self.agent else "> Press a key to play."
        else:
            yield ""
        yield ""
        if self.env.opponents:
            yield f"{'The agent is' if self.agent else 'You are'} player {self.env.player}."
        if self.agent is None:
            yield "Arrows or WASD move, space uses."
        yield "P pauses, R restarts, Esc quits."
        if self.label:
            yield f"Level {self.label}. N goes to the next."
        yield ""
        if self.agent is None:
            for paragraph in self.env.game.description.split("\n\n")[:2]:
                yield from [*textwrap.wrap(paragraph, 40), ""]
        elif self.agent.opinion:
            yield from opinion_lines(self.agent.opinion)


def opinion_lines(opinion: Opinion, taken: bool = False, depth: int = 0) -> Iterator[str]:
    """A line for each voice, nested as the ensemble is. The ones that were followed are marked."""
    margin = ("> " if taken else "   ") + "    " * depth
    said = (
        f"{Action(opinion.action).name}  ({opinion.value:,.{0 if abs(opinion.value) > 99 else 2}f})"
    )
    if not (opinion.confidence or opinion.heard or depth == 0):
        vetoed = [Action(action).name for action in sorted(opinion.vetoes)]
        said = " ".join(["not", *vetoed]) if vetoed else "no opinion"
    yield f"{margin}{opinion.voice}: {said}"
    for index, heard in enumerate(opinion.heard):
        yield from opinion_lines(heard, index == opinion.taken, depth + 1)
