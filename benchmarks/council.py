"""Council's figures on GVGAI's files. Each agent has a tournament's folder, so runs can resume."""

import argparse
from pathlib import Path

import pandas as pd

from edsgym import games, tournament
from edsgym.agents import (
    Bandit,
    Central,
    Consensus,
    Council,
    Ensemble,
    InTurn,
    Learned,
    Occasional,
    Parallel,
    Portfolio,
    Scout,
    Seeker,
    Solver,
    Survivor,
    by_range,
    by_rank,
    most_confident,
)  # fmt: skip
from edsgym.envs.grid import GridGame
from edsgym.players import Playable
from edsgym.tournament import readable
from edsgym.tournament.ranking import by_game, ranking

DECEPTIVE = ("sistersavior", "lemmings", "invest")
# Half of GVGAI's games beyond the paper's. They only judge Council; never develop on them.
UNSEEN = """
angelsdemons boloadventures bomber cakybaky catapults chipschallenge circuit clusters colourescape
cookmepasta deceptizelda defem defender deflection donkeykong dungeon eggomania explore
factorymanager firecaster fireman firestorms ghostbuster glow grow islands jaws labyrinth mirrors
painter plants racebet2 racebet roadfighter sheriff shipwreck slide sokoban superman themole
thesnowman towerdefense witnessprotected witnessprotection x-racer
"""
JUDGED_CONTINUOUS = [1, 3, 4]  # levels; the other two are for development


def voices() -> dict[str, Playable]:
    return {voice.name: voice for voice in (Solver(), Survivor(), Scout(), Seeker())}


def council(without: str = "", select=most_confident, scout=Scout) -> Ensemble:
    seats = [(Solver(), 1), (Survivor(), 0.2), (scout(), 0.5), (Seeker(), 1)]  # those for one
    seated, offers = zip(*(seat for seat in seats if seat[0].name != without), strict=True)
    return Ensemble(seated, select, InTurn(offers))


def parts() -> dict[str, Playable]:
    arbitrators = [Central(), Bandit(), Bandit(seats=2), Learned(), Portfolio(), Parallel()]
    names = ["Central", "Bandit", "Bandit, 2 seats", "Learned", "Portfolio", "Parallel"]
    return {
        "Council": "Council",
        **{f"no {name}": council(without=name) for name in voices()},
        "no archive": Council(solver_still_share=0, solver_moving_share=0, solver_barren_steps=0),
        "no reserve": Council(win_patience=0, solver_reserve_moves=0, solver_improving_ticks=0),
        "Occasional Scout": council(scout=lambda: Occasional(Scout())),
        "Consensus by rank": council(select=Consensus(by_rank)),
        "Consensus by range": council(select=Consensus(by_range)),
        **{
            name: Ensemble(voices().values(), most_confident, arbitrator)
            for name, arbitrator in zip(names, arbitrators, strict=True)
        },
    }


EXPERIMENTS = {
    "council": lambda: {"Council": "Council"},
    "paper": lambda: {name: name for name in ("Council", *GridGame.match_part.default_agents)},
    "voices": voices,
    "parts": parts,
    "practice": lambda: {name: name for name in ("Council", "OLETS", "MCTS")},
    "continuous": lambda: {name: name for name in ("Council", "OLETS", "Random")},
    "unseen": lambda: {name: name for name in ("Council", "OLETS", "Random")},
}


def games_of(experiment: str, folder: Path) -> list[str]:
    if experiment not in ("practice", "continuous"):
        return UNSEEN.split() if experiment == "unseen" else list(games.NAMES)
    known = {name.lower() for name in (*games.NAMES, *UNSEEN.split())}
    names = (file.stem.removesuffix("_lvl0") for file in sorted(folder.glob("*_lvl0.txt")))
    return [
        name for name in names if name.lower() not in known and (folder / f"{name}.txt").exists()
    ]


def summarise(table: pd.DataFrame) -> None:
    print(readable.ranking(ranking(table)).to_string(index=False))
    print(by_game(table).win_rate.unstack().mul(100).round().to_string())
    best = table[table.outcome == "win"].pivot_table("score", ["game", "level"], "agent")
    if {"Council", "OLETS", "MCTS"} <= set(best):
        lead = (best.Council - best[["OLETS", "MCTS"]].max(axis=1)).dropna()
        print(f"Council scores at least as much in {(lead >= 0).sum()} of {len(lead)} shared wins")
    deceptive = table[table.game.str.lower().isin(DECEPTIVE)]
    scores = deceptive.groupby(["game", "agent"]).score.agg(["mean", "sem"])
    print(scores.assign(reach_95=1.96 * scores.pop("sem")).round(1).to_string())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("experiment", choices=EXPERIMENTS)
    parser.add_argument("examples", type=Path, help="GVGAI's gridphysics or contphysics")
    parser.add_argument("out", type=Path)
    parser.add_argument("--runs", type=int, default=1)
    parser.add_argument("--agents", nargs="+", help="only these of the experiment's")
    budget = parser.add_mutually_exclusive_group(required=True)
    budget.add_argument("--ms", type=float)
    budget.add_argument("--steps", type=int)
    args = parser.parse_args()

    names = games_of(args.experiment, args.examples)
    levels = JUDGED_CONTINUOUS if args.experiment == "continuous" else None
    tables = [
        tournament.run(
            args.out / name, {name: entrant}, names,
            games_folder=args.examples, levels=levels, runs=args.runs, steps=args.steps, ms=args.ms,
        ).table
        for name, entrant in EXPERIMENTS[args.experiment]().items()
        if not args.agents or name in args.agents
    ]  # fmt: skip
    summarise(pd.concat(tables))


if __name__ == "__main__":
    main()
