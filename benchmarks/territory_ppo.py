"""Trains MaskablePPO against Scripted, and tests it on the maps of territory.py.

python benchmarks/territory_ppo.py [STEPS]
"""

import sys
import time

import gymnasium as gym
import torch
from sb3_contrib import MaskablePPO
from stable_baselines3.common.env_util import make_vec_env
from territory import TEST_MAPS, summary


def make_env(opponent="scripted"):
    env = gym.make("edsgym:eds/Territory-v0", opponent=opponent)
    env = gym.wrappers.FilterObservation(env, ["armies", "totals"])  # small enough for a CPU
    return gym.wrappers.TransformReward(env, lambda reward: reward / 10)


def leads(model, opponent):
    env = make_env(opponent)
    for seed in TEST_MAPS:
        observation, info = env.reset(options={"map": seed, "seat": seed % 2})
        while "outcome" not in info:
            masks = env.unwrapped.action_masks()
            action, _ = model.predict(observation, action_masks=masks, deterministic=True)
            observation, *_, info = env.step(action)
        yield info["score"]


def main(steps=1_000_000):
    torch.set_num_threads(1)
    torch.distributions.Distribution.set_default_validate_args(False)
    model = MaskablePPO(
        "MultiInputPolicy",
        make_vec_env(make_env, 64, seed=0),
        n_steps=48,
        batch_size=512,
        n_epochs=3,
        learning_rate=1e-3,
        gamma=0.9,
        gae_lambda=0.7,
        policy_kwargs={"net_arch": {"pi": [256], "vf": [128]}},
        seed=0,
    )
    start = time.process_time()
    model.learn(int(steps))
    print(f"{model.num_timesteps:,} steps in {time.process_time() - start:.0f} s")
    for opponent in ("scripted", "random"):
        print(f"against {opponent}:", summary(list(leads(model, opponent))))


if __name__ == "__main__":
    main(*sys.argv[1:])
