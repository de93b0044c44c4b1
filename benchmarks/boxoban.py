"""The general solver on Boxoban's levels, with a second for each."""

import argparse
from pathlib import Path
from statistics import median

import joblib

from edsgym import agents, games, vgdl


def solutions(file: Path) -> list[agents.Solution]:
    sokoban = games.load("Sokoban")
    return [agents.solve(sokoban.start(level), 1) for level in vgdl.load_levels(file)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="a copy of the boxoban-levels repository")
    parser.add_argument("--jobs", type=int, default=1)
    args = parser.parse_args()
    for part in ("unfiltered/test", "hard"):
        files = sorted((args.folder / part).glob("*.txt"))
        found = joblib.Parallel(args.jobs)(map(joblib.delayed(solutions), files))
        tried = [each for of_file in found for each in of_file]
        won = [each for each in tried if each.moves]
        print(
            f"{part}: {len(won):,} of {len(tried):,} solved; medians of "
            f"{median(each.nodes for each in won):,.0f} nodes, "
            f"{median(len(each.moves or ()) for each in won):.0f} moves and "
            f"{1000 * median(each.seconds for each in won):.0f} ms"
        )


if __name__ == "__main__":
    main()
