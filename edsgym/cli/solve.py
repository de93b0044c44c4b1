"""Find a win on each level of a grid game, or show that there is none."""

import argparse
import os
import statistics
import sys
from collections.abc import Iterator
from typing import Any

import joblib

from edsgym import agents, vgdl
from edsgym.cli import options
from edsgym.envs.grid.levels import Levels

CHUNK = 8  # levels that a worker is sent at once, if there are many


def configure(parser: argparse.ArgumentParser) -> None:
    options.add_game(parser)
    parser.add_argument(
        "--level",
        type=options.level,
        nargs="+",
        help="numbers, or files of one level or many (default: all of the game's)",
    )
    parser.add_argument(
        "--seconds", type=float, default=1.0, help="CPU time for a level (default: 1)"
    )
    parser.add_argument("--seed", type=int, default=0, help="of the game's luck (default: 0)")
    options.add_gifs(parser, "win")
    parser.add_argument("--workers", type=int, default=-1, help="processes (default: every core)")


def run(args: argparse.Namespace) -> None:
    game = options.chosen_game(args)
    if not isinstance(game, vgdl.Game):
        raise ValueError(f"only grid games can be solved, and {game.name} is not one")
    levels = list(_levels(game, args.level or game.level_numbers or [0]))
    for _, level in levels:
        game.start(level)  # a mistake shows now, with its file and line
    workers = min(joblib.effective_n_jobs(args.workers), len(levels))
    size = CHUNK if len(levels) > 8 * CHUNK * workers else 1
    jobs = (joblib.delayed(_solve)(game, each, args.seed, args.seconds) for _, each in levels)
    answers = joblib.Parallel(workers, return_as="generator", batch_size=size)(jobs)
    solutions = []
    for number, ((label, level), solution) in enumerate(zip(levels, answers, strict=True), 1):
        print(f"{game.name}, level {label}: {_verdict(solution)}", flush=True)
        solutions.append(solution)
        if args.gif and solution.moves is not None:
            path = options.numbered(args.gif, number, len(levels))
            _draw(game.start(level, args.seed), solution.moves, path)
    if len(levels) > 1:
        print(_summary(solutions))


def _levels(game: vgdl.Game, choices: Any) -> Iterator[tuple[str, vgdl.Level]]:
    finder = Levels(game)
    for choice in choices:
        if isinstance(choice, str) and os.path.isfile(os.path.expanduser(choice)):
            yield from ((level.name, level) for level in vgdl.load_levels(choice))
        else:
            level = finder.find(choice)[1]
            yield str(choice) if isinstance(choice, int) else level.name, level


def _solve(game: vgdl.Game, level: vgdl.Level, seed: int, seconds: float) -> agents.Solution:
    return agents.solve(game.start(level, seed), seconds)


def _verdict(solution: agents.Solution) -> str:
    if solution.moves is not None:
        return f"won in {len(solution.moves)} moves: {' '.join(m.name for m in solution.moves)}"
    if solution.exhausted:
        return f"there is no win, as a complete search of {solution.nodes:,} nodes shows"
    return f"time ran out after {solution.nodes:,} nodes; give it more --seconds"


def _summary(solutions: list[agents.Solution]) -> str:
    won = [each for each in solutions if each.moves is not None]
    lost = sum(each.exhausted for each in solutions)
    text = (
        f"Won {len(won):,} of {len(solutions):,}. No win exists in {lost:,}, and time ran out in "
    )
    text += f"{len(solutions) - len(won) - lost:,}."
    if won:
        moves, nodes, seconds = (
            statistics.median(values)
            for values in zip(*((len(s.moves or ()), s.nodes, s.seconds) for s in won), strict=True)
        )
        text += f" The median win took {moves:,.0f} moves, {nodes:,.0f} nodes and {seconds:.3f} s."
    return text


def _draw(state: vgdl.State, moves: list[vgdl.Action], path: os.PathLike[str]) -> None:
    from edsgym import render

    painter = render.Painter(state.game)

    def frames() -> Iterator[Any]:
        yield painter.frame(state)
        for move in moves:
            state.step(move)
            yield painter.frame(state)

    render.save_gif(frames(), path)
    print(f"Wrote {path}", file=sys.stderr)
