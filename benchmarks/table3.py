"""Rerun Table III of Anderson et al. (2019) on GVGAI's files, and print it beside the paper's.

Each agent plays as the authors' code did, and as the text describes it. It is offered the steps
that Java takes in 40 ms on that game: OLETS's figure for an OLETS voice, MCTS's for a voice that
rolls out, and the mean over its voices for an ensemble.
"""

import argparse
import csv
from pathlib import Path

import pandas as pd

from edsgym import agents, games, tournament
from edsgym.tournament.ranking import ranking

# Formula-1 points, percent of wins, and games won at least once.
PAPER = {
    "OLETS": (501, 55.69, 25),
    "OLETSExpSc": (463, 53.59, 27),
    "BestExpSc": (318, 42.86, 24),
    "OLETSExpScAsync": (316, 45.52, 24),
    "MCTS": (253, 40.00, 19),
    "RS": (237, 39.76, 22),
    "BestFourDiplo": (213, 33.02, 23),
    "RHEA": (194, 36.71, 23),
    "BestFour": (182, 28.93, 22),
    "MCTSExpSc": (181, 33.29, 22),
    "OSLA": (88, 21.48, 12),
    "Random": (29, 9.29, 15),
}
ALIKE = ("Random", "MCTS", "OLETS")  # as published and in the text, so they are played once


def olets_share(agent: str) -> float:
    return 1 if agent.startswith("OLETS") else 0.5 if agent.startswith("Best") else 0


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("examples", type=Path, help="GVGAI's examples/gridphysics folder")
    parser.add_argument(
        "speeds",
        type=Path,
        help="a CSV of Java's speed, with columns game, olets_steps_in_40ms, mcts_steps_in_40ms",
    )
    parser.add_argument("out", type=Path, help="the tournament's folder")
    parser.add_argument("--agents", nargs="+", default=list(PAPER))
    parser.add_argument("--games", nargs="+", default=games.NAMES)
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--times", type=float, default=1, help="multiplies every budget")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--workers", type=int, default=-1)
    args = parser.parse_args()

    with args.speeds.open(newline="", encoding="utf-8-sig") as file:
        java = {row["game"].removeprefix("gridphysics/"): row for row in csv.DictReader(file)}

    def steps(agent: str, game: str) -> int:
        share = olets_share(agent)
        olets, mcts = (int(java[game][f"{name}_steps_in_40ms"]) for name in ("olets", "mcts"))
        return round(args.times * (share * olets + (1 - share) * mcts))

    entrants = {name: name for name in args.agents}
    entrants |= {
        f"{name}:published": agents.as_published(name) for name in args.agents if name not in ALIKE
    }
    results = tournament.run(
        args.out,
        entrants,
        args.games,
        games_folder=args.examples,
        runs=args.runs,
        steps=steps,
        seed=args.seed,
        workers=args.workers,
    )
    paper = pd.DataFrame(PAPER, index=["paper_points", "paper_wins", "paper_games"]).T
    table = results.table
    published = table[table.agent.str.endswith(":published") | table.agent.isin(ALIKE)]
    for title, rows in {
        "As published": published.assign(agent=published.agent.str.removesuffix(":published")),
        "As the text has them": table[table.agent.isin(PAPER)],
    }.items():
        ours = ranking(rows)  # each twelve compete for points among themselves
        ours[["win_rate", "low", "high"]] *= 100
        both = ours.drop(columns=["played", "wins"]).join(paper)
        both["difference"] = both.win_rate - both.paper_wins
        correlation = both.win_rate.corr(both.paper_wins, method="spearman")
        print(f"\n{title}\n{both.round(1).to_string()}")
        print(f"Rank correlation of win rates: {correlation:.3f}")
        print(f"Within 8 points: {(both.difference.abs() <= 8).sum()} of {len(both)}")


if __name__ == "__main__":
    main()
