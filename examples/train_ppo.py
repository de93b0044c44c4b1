"""PPO with the grid CNN, trained on generated levels and tested on others.

Give the number of steps as an argument. The default only shows that it runs.
"""

import sys

from stable_baselines3 import PPO
from stable_baselines3.common.evaluation import evaluate_policy

from edsgym.games.generators import generate
from edsgym.sb3 import GridCNN, make_vec_env

steps = int(sys.argv[1]) if len(sys.argv) > 1 else 2000
levels = [generate("Butterflies", seed) for seed in range(120)]
training = make_vec_env("eds/Butterflies-v0", 16, seed=0, level=levels[:100], radius=4)
unseen = make_vec_env("eds/Butterflies-v0", 10, seed=0, level=levels[100:], radius=4)

cnn = {"features_extractor_class": GridCNN}
model = PPO("CnnPolicy", training, n_steps=64, batch_size=256, n_epochs=3, policy_kwargs=cnn)
model.learn(steps)
mean, deviation = evaluate_policy(model, unseen, 10, deterministic=False)
print(f"Score on unseen levels: {mean:.1f} ± {deviation:.1f}")
