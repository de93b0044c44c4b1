"""What `edsgym train` learns in a given CPU time. Networks and games are saved, so it resumes."""

import argparse
import itertools
import json
from pathlib import Path

import joblib
import numpy as np
import pandas as pd
from scipy import stats

from edsgym import benchmark, games, learning, tournament
from edsgym.tournament.ranking import wilson_interval

TEACHERS = {"reinforcement": None, "taught": "Council"}
SECONDS = {"built-in": 60, "together": 150, "territory": 720}


def train(folder: Path, game: str, **keywords: object) -> None:
    """With one thread, so that the runs can share the cores."""
    if not (folder / f"{game}.net").exists():
        folder.mkdir(parents=True, exist_ok=True)
        chosen = benchmark.GAMES if game == "all" else game
        trainer = learning.Trainer(chosen, workers=1, progress=False, **keywords)
        network = trainer.run()
        (folder / f"{game}.json").write_text(json.dumps(trainer.curve.points), "utf-8")
        network.save(folder / f"{game}.net")


def train_all(jobs: list[tuple[Path, str, dict]]) -> None:
    missing = [job for job in jobs if not (job[0] / f"{job[1]}.net").exists()]
    joblib.Parallel(-1)(joblib.delayed(train)(*job[:2], **job[2]) for job in missing)


def speed(folder: Path, game: str) -> float:
    last = json.loads((folder / f"{game}.json").read_text("utf-8"))[-1]
    return last["steps"] / last["seconds"]


def wins(table: pd.DataFrame) -> str:
    won = pd.Series([(table.outcome == "win").sum()])
    rate, low, high = wilson_interval(won, pd.Series([len(table)])).iloc[0] * 100
    return f"{rate:.1f} ({low:.1f} to {high:.1f})"


def built_in(out: Path, seconds: float, seeds: int) -> None:
    """The paper's 28 games, trained and tested on their five levels."""
    runs = {(name, n): out / f"{name}-{n}" for n in range(seeds) for name in TEACHERS}
    train_all([
        (folder, game, {"seconds": seconds, "teacher": TEACHERS[name], "seed": seed})
        for ((name, seed), folder), game in itertools.product(runs.items(), games.NAMES)
    ])  # fmt: skip
    entrants = {f"{name} {n}": f"{folder}/{{game}}.net" for (name, n), folder in runs.items()}
    table = tournament.run(out / "games", {"Random 0": "Random"} | entrants, runs=4).table
    table[["method", "run_seed"]] = table.agent.str.split(expand=True)
    table["won"] = 100.0 * (table.outcome == "win")
    print(table.pivot_table("won", "game", "method").round().to_string())
    for method, rows in table.groupby("method"):
        means = rows.groupby("run_seed").won.mean()
        reach = means.sem() * stats.t.ppf(0.975, len(means) - 1)
        print(f"{method}: {means.mean():.1f} ± {reach:.1f}%, from {means.round(1).tolist()}")
    speeds = {
        game: np.mean([speed(runs["reinforcement", n], game) for n in range(seeds)])
        for game in games.NAMES
    }
    print(f"Steps a second: {stats.gmean(list(speeds.values())):,.0f}")
    print(pd.Series(speeds).sort_values().round(-3).to_string())


def together(out: Path, seconds: float, seeds: int) -> None:
    """One student for the benchmark's eight games, with so many seconds for each of them."""
    settings = {"teacher": "Council", "level": benchmark.TRAINING_LEVELS}
    settings |= {"seconds": seconds * len(benchmark.GAMES)}
    train_all([(out / str(seed), "all", settings | {"seed": seed}) for seed in range(seeds)])
    entrants = {f"seed {seed}": str(out / str(seed) / "all.net") for seed in range(seeds)}
    results = tournament.run(
        out / "games", entrants, benchmark.GAMES, levels=[benchmark.TEST_LEVELS]
    )
    print(results.by_game()[["wins", "score"]].unstack().round(1).to_string())
    for name, rows in results.table.groupby("agent"):
        print(f"{name}: {wins(rows)}%")


def territory(out: Path, seconds: float, seeds: int) -> None:
    """Self-play, tested on new maps against players that it has never met."""
    train_all([(out, "Territory", {"seconds": seconds})])
    print(f"Decisions a second: {speed(out, 'Territory'):,.0f}")
    entrants = {"Network": str(out / "Territory.net"), "Random": "Random"}
    levels = ["scripted", "swarm"]
    table = tournament.run(out / "games", entrants, ["Territory"], levels=levels, runs=400).table
    for (name, opponent), rows in table.groupby(["agent", "level"]):
        print(f"{name} against {opponent}: {wins(rows)}%, lead {rows.score.mean():.0f}")


def main() -> None:
    experiments = {"built-in": built_in, "together": together, "territory": territory}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("experiment", choices=experiments)
    parser.add_argument("out", type=Path)
    parser.add_argument("--seconds", type=float, help=f"for each run (default: {SECONDS})")
    parser.add_argument("--seeds", type=int, default=3, help="of all but Territory")
    args = parser.parse_args()
    seconds = args.seconds or SECONDS[args.experiment]
    experiments[args.experiment](args.out / f"{args.experiment}-{seconds:g}", seconds, args.seeds)


if __name__ == "__main__":
    main()
