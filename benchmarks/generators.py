"""How winnable and how hard generated levels are. Each figure has a tournament, so runs resume."""

import argparse
from pathlib import Path

import pandas as pd

from edsgym import tournament
from edsgym.games.generators import NAMES, generate
from edsgym.tournament.ranking import wilson_interval

# An agent and a difficulty. Only the first is played on `--levels` levels.
COLUMNS = {
    "Council": ("Council", 0.5),
    "Council-1": ("Council", 1.0),
    "OLETS-0": ("OLETS", 0.0),
    "OLETS": ("OLETS", 0.5),
    "OLETS-1": ("OLETS", 1.0),
    "Random": ("Random", 0.5),
}


def play(name: str, column: str, args: argparse.Namespace) -> pd.DataFrame:
    """One episode on each level."""
    agent, difficulty = COLUMNS[column]
    count = args.levels if column == "Council" else args.other_levels
    steps = args.steps if agent == "Council" else args.olets_steps
    levels = [generate(name, seed, difficulty) for seed in range(count)]
    folder = args.out / f"{name}-{agent}-{difficulty}-{count}-{steps}"
    return tournament.run(
        folder, [agent], [name], levels=levels, steps=steps, workers=args.workers, progress=False
    ).table


def wins(table: pd.DataFrame) -> str:
    won = pd.Series([(table.outcome == "win").sum()])
    rate, low, high = wilson_interval(won, pd.Series([len(table)])).iloc[0] * 100
    return f"{round(rate, 1):g} ({low:.0f}-{high:.0f})"


def score(table: pd.DataFrame) -> str:
    return f"{table.score.mean():z.1f} ± {1.96 * table.score.sem():.1f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("out", type=Path)
    parser.add_argument("--games", nargs="+", default=NAMES, choices=NAMES)
    parser.add_argument("--columns", nargs="+", default=list(COLUMNS), choices=COLUMNS)
    parser.add_argument("--levels", type=int, default=200, help="for Council at the default")
    parser.add_argument("--steps", type=int, default=2000, help="for each of Council's moves")
    parser.add_argument("--other-levels", type=int, default=100, help="for the other columns")
    parser.add_argument("--olets-steps", type=int, default=300, help="for each of OLETS's moves")
    parser.add_argument("--workers", type=int, default=-1)
    args = parser.parse_args()

    print("game", "figure", *args.columns, sep=" | ")
    for name in args.games:
        tables = [play(name, column, args) for column in args.columns]
        for title, figure in ("wins, %", wins), ("score", score):
            print(name, title, *map(figure, tables), sep=" | ", flush=True)


if __name__ == "__main__":
    main()
