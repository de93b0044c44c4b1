"""Train PPO and DQN on level 0 of some games, and set them beside the planners.

Models and curves are saved in the output folder as they finish, so the same command resumes.
"""

import argparse
import itertools
import math
import time
from pathlib import Path

import joblib
import pandas as pd
import torch
from matplotlib.figure import Figure
from scipy import stats
from stable_baselines3 import DQN, PPO
from stable_baselines3.common.logger import configure

from edsgym import games, tournament
from edsgym.sb3 import make_vec_env

GAMES = (*games.DECEPTIVE, "Aliens", "Bait", "Missilecommand", "Whackamole")
RADIUS = 4
ALGORITHMS = {"PPO": PPO, "DQN": DQN}
SETTINGS = {
    "PPO": {
        "n_steps": 64,
        "batch_size": 256,
        "n_epochs": 3,
        "ent_coef": 0.02,
        "learning_rate": 1e-3,
    },
    "DQN": {
        "buffer_size": 50_000,
        "batch_size": 128,
        "train_freq": 1,
        "learning_rate": 5e-4,
        "learning_starts": 2000,
        "target_update_interval": 2000,
        "exploration_fraction": 0.4,
    },
}


def train(algorithm: str, game: str, seed: int, steps: int, folder: Path) -> None:
    if (folder / "model.zip").exists():
        return
    torch.set_num_threads(1)
    started = time.process_time()
    envs = make_vec_env(f"edsgym:eds/{game}-v0", 16, seed, radius=RADIUS)
    model = ALGORITHMS[algorithm]("MlpPolicy", envs, seed=seed, **SETTINGS[algorithm])
    model.set_logger(configure(str(folder), ["csv"]))
    model.learn(steps, log_interval=1 if algorithm == "PPO" else 4)
    model.save(folder / "unfinished.zip")
    (folder / "unfinished.zip").replace(folder / "model.zip")
    print(f"{algorithm} on {game}, seed {seed}: {time.process_time() - started:.0f} s", flush=True)


def draw_curves(folders: dict[tuple[str, str, int], Path], random: pd.Series, path: Path) -> None:
    rows = math.ceil(len(random) / 3)
    figure = Figure(figsize=(11, 0.4 + 3 * rows), layout="constrained")
    panels = {game: figure.add_subplot(rows, 3, n) for n, game in enumerate(random.index, 1)}
    for (algorithm, game, seed), folder in folders.items():
        log = pd.read_csv(folder / "progress.csv")
        panels[game].plot(
            log["time/total_timesteps"] / 1000,
            log["rollout/ep_rew_mean"],
            color=f"C{list(ALGORITHMS).index(algorithm)}",
            label=f"{algorithm}, a line for each seed" if seed == 0 else None,
        )
    for game, axes in panels.items():
        axes.axhline(random[game], color="0.3", linestyle="--", label="Random")
        axes.set(title=game, xlabel="Thousands of steps")
    figure.supylabel("Mean score of the last 100 training episodes")
    figure.legend(*figure.axes[0].get_legend_handles_labels(), loc="outside upper center", ncols=3)
    figure.savefig(path, dpi=80)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("out", type=Path)
    parser.add_argument("--games", nargs="+", default=GAMES, choices=games.NAMES)
    parser.add_argument("--algorithms", nargs="+", default=["PPO"], choices=ALGORITHMS)
    parser.add_argument("--planners", nargs="*", default=[])
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--steps", type=int, default=150_000)
    parser.add_argument("--episodes", type=int, default=10, help="to test, for each seed")
    args = parser.parse_args()

    folders = {
        (algorithm, game, seed): args.out / f"{algorithm}-{game}-{args.steps}-{seed}"
        for algorithm, game, seed in itertools.product(
            args.algorithms, args.games, range(args.seeds)
        )
    }
    joblib.Parallel(-1)(
        joblib.delayed(train)(*key, args.steps, folder) for key, folder in folders.items()
    )

    tables = []
    names = ["Random", *args.planners, *args.algorithms]
    for name, game, seed in itertools.product(names, args.games, range(args.seeds)):
        trained = folders.get((name, game, seed))
        agent = ALGORITHMS[name].load(trained / "model.zip") if trained else name
        folder = (trained or args.out / f"{name}-{game}-{seed}") / f"test-{args.episodes}"
        settings = {"levels": [0], "runs": args.episodes, "seed": seed, "progress": False}
        results = tournament.run(folder, {name: agent}, [game], **settings)
        tables.append(results.table.assign(seed=seed, won=lambda table: table.outcome == "win"))
    table = pd.concat(tables)

    # The interval is over the seeds' means, as episodes of one trained model are not independent.
    by_seed = table.groupby(["agent", "game", "seed"]).score.mean().groupby(["agent", "game"])
    reach = by_seed.sem() * stats.t.ppf(0.975, args.seeds - 1)
    wins = table.groupby(["agent", "game"]).won.sum()
    cells = by_seed.mean().map("{:.1f}".format) + reach.map(" ± {:.1f}".format)
    print((cells + wins.map(", {} won".format)).unstack().loc[names].to_string())
    draw_curves(folders, by_seed.mean()["Random"], args.out / "curves.png")


if __name__ == "__main__":
    main()
