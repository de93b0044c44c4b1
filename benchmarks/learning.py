"""Stable-Baselines3's steps a second, acting and updating, with our recipe and without."""

import argparse
import time

import torch
from scipy import stats
from stable_baselines3 import A2C, DQN, PPO

from edsgym import games
from edsgym.sb3 import make_vec_env, tuned


def recipe(algorithm: type, game: str):
    settings = {"level": range(5), "observation": "sparse", "radius": 4, "outcome_reward": 5}
    return tuned(algorithm, make_vec_env(game, 128, 0, **settings), seed=0)


def defaults(game: str) -> PPO:
    return PPO("MlpPolicy", make_vec_env(game, 1, 0, level=range(5)), seed=0)


def speed(model, warm_up: int, steps: int) -> float:
    before, started = model.learn(warm_up).num_timesteps, time.process_time()
    model.learn(steps, reset_num_timesteps=False)
    return (model.num_timesteps - before) / (time.process_time() - started)


ROWS = {
    "PPO": lambda game: speed(recipe(PPO, game), 0, 4 * 4096),
    "A2C": lambda game: speed(recipe(A2C, game), 0, 3 * 4096),
    "DQN": lambda game: speed(recipe(DQN, game), 5000, 2 * 4096),  # after it has begun to update
    "defaults": lambda game: speed(defaults(game), 0, 2048),
}

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--rows", nargs="+", default=list(ROWS), choices=ROWS)
parser.add_argument("--games", nargs="+", default=games.NAMES, help="the defaults take 9 s a game")
args = parser.parse_args()
torch.set_num_threads(1)
for row in args.rows:
    speeds = {game: ROWS[row](game) for game in args.games}
    slowest = min(speeds, key=speeds.get)
    print(f"{row}: {stats.gmean([*speeds.values()]):,.0f}; {slowest}, {speeds[slowest]:,.0f}")
