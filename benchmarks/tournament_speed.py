"""What a tournament and `edsgym.play` take for a short game of random moves.

The cost of a game is the difference between a long and a short tournament, which leaves out the
start of a worker. CPU time includes the worker's.
"""

import argparse
import os
import statistics
import tempfile
import time
from collections.abc import Callable

import edsgym
from edsgym import tournament


def seconds(work: Callable[[], object]) -> tuple[float, float]:
    """By the clock, and of CPU time."""
    began, used = time.perf_counter(), sum(os.times()[:4])
    work()
    return time.perf_counter() - began, sum(os.times()[:4]) - used


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--game", default="Aliens")
    parser.add_argument("--moves", type=int, default=50)
    parser.add_argument("--games", type=int, default=3000)
    parser.add_argument("--folder", help="on the disk to measure (default: a temporary one)")
    args = parser.parse_args()

    def run(runs: int, workers: int) -> None:
        with tempfile.TemporaryDirectory(dir=args.folder) as folder:
            settings = {"max_moves": args.moves, "workers": workers, "progress": False}
            rows = tournament.run(folder, "Random", args.game, levels=0, runs=runs, **settings).rows
            lengths[:] = [row.ticks for row in rows]

    def play() -> None:
        for seed in range(args.games):
            edsgym.play(game, "Random", seed=seed, max_moves=args.moves)

    def show(title: str, clock: float, cpu: float) -> None:
        print(f"{title}: {1e3 * clock / args.games:.2f} ms, {1e3 * cpu / args.games:.2f} of CPU")

    lengths: list[int] = []
    run(1, 0)
    for workers in (0, 1):
        short = seconds(lambda workers=workers: run(10, workers))
        long = seconds(lambda workers=workers: run(10 + args.games, workers))
        show(f"a tournament's game, workers={workers}", long[0] - short[0], long[1] - short[1])
    print(f"{statistics.mean(lengths):.1f} moves a game")
    game = edsgym.make_game(args.game)
    show("edsgym.play", *seconds(play))


if __name__ == "__main__":
    main()
