"""Stable-Baselines3's PPO with our recipe, trained on generated levels and tested on others.

Give the number of steps as an argument. The default only shows that it runs.
"""

import sys

from stable_baselines3 import PPO
from stable_baselines3.common.evaluation import evaluate_policy

from edsgym.games import Generated
from edsgym.sb3 import make_vec_env, tuned

steps = int(sys.argv[1]) if len(sys.argv) > 1 else 40_000
settings = {"seed": 0, "observation": "sparse", "radius": 4, "outcome_reward": 5}
training = make_vec_env("eds/Butterflies-v0", 128, level=Generated(range(1000)), **settings)
unseen = make_vec_env("eds/Butterflies-v0", 20, level=Generated(), **settings)

model = tuned(PPO, training, seed=0).learn(steps)
mean, deviation = evaluate_policy(model, unseen, 20, deterministic=False)
print(f"Return on unseen levels: {mean:.1f} ± {deviation:.1f}")
