"""Train PPO against the four styles, and play it against styles and avatars."""

import argparse
import time

import gymnasium as gym
import pandas as pd
import torch
from stable_baselines3 import PPO
from stable_baselines3.common.vec_env import DummyVecEnv

from edsgym import agents
from edsgym.agents import cases
from edsgym.envs.tennis import STYLES, Court, Record, play


def train(steps: int) -> PPO:
    envs = DummyVecEnv(
        [
            lambda style=style: gym.make(
                "eds/Tennis-v0", opponent=style, episode="set", discrete=True
            )
            for style in STYLES * 16
        ]
    )
    settings = {"n_steps": 128, "batch_size": 512, "n_epochs": 4, "gamma": 0.9, "gae_lambda": 0.8}
    model = PPO("MlpPolicy", envs, learning_rate=lambda left: 2e-3 * left, seed=0, **settings)
    return model.learn(steps)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--steps", type=int, default=1_500_000, help="of training")
    parser.add_argument("--sets", type=int, default=10, help="for each pairing")
    args = parser.parse_args()
    torch.set_num_threads(1)
    started = time.process_time()
    model = train(args.steps)
    print(f"PPO took {time.process_time() - started:.0f} s of CPU time for {args.steps:,} steps")

    court = Court("set")
    players = {
        "Random": agents.make("Random", court, seed=0),
        "PPO": model,
        "PPO's avatar": cases.CaseBased(cases.watch(model)),
    }
    rivals = {style: style for style in STYLES}
    rivals |= {f"{style}'s avatar": cases.CaseBased(cases.watch(style)) for style in STYLES}
    shares = {}
    for name, player in players.items():
        shares[name] = {
            label: 100
            * Record.joined(
                play(player, rival, court, seed=10**6 + n) for n in range(args.sets)
            ).share()
            for label, rival in rivals.items()
        }
    print(f"Points won in {args.sets} sets, %\n{pd.DataFrame(shares).round(1).to_string()}")


if __name__ == "__main__":
    main()
