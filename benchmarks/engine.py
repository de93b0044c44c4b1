"""The planner's loop on each of GVGAI's games for one player, beside Java's figure for it."""

import argparse
import csv
from pathlib import Path
from statistics import geometric_mean

from edsgym import games, vgdl
from edsgym.envs import speed


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("examples", type=Path, help="GVGAI's examples folder")
    parser.add_argument(
        "speeds", type=Path, help="a CSV of game (such as gridphysics/zelda) and steps_per_second"
    )
    parser.add_argument("--seconds", type=float, default=0.2, help="for each game")
    args = parser.parse_args()

    with args.speeds.open(newline="", encoding="utf-8-sig") as file:
        java = {row["game"]: float(row["steps_per_second"]) for row in csv.DictReader(file)}
    ours = {}
    for name in (name for name in java if "/" in name):
        opening = vgdl.load_game(args.examples / f"{name}.txt").start(0)
        ours[name] = speed.planner_loop(opening, args.seconds)
        print(f"{name:36}{java[name]:10,.0f}{ours[name]:14,.0f}{ours[name] / java[name]:8.1f}")

    paper = {f"gridphysics/{name.lower()}" for name in games.NAMES}
    for names in ([name for name in ours if name.lower() in paper], list(ours)):
        theirs, own = (geometric_mean(rates[name] for name in names) for rates in (java, ours))
        lowest = min(names, key=lambda name: ours[name] / java[name])
        print(
            f"{len(names)} games: Java {theirs:,.0f}, edsgym {own:,.0f}, {own / theirs:.1f} times; "
            f"lowest {ours[lowest] / java[lowest]:.1f}, on {lowest}"
        )


if __name__ == "__main__":
    main()
