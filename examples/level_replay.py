"""Prioritized Level Replay (Jiang et al., 2021) with PPO, beside drawing the levels uniformly.

Levels on which the value function errs most are played most. Give the number of steps as an
argument. The default only shows that it runs.
"""

import sys
from collections import defaultdict

import numpy as np
from stable_baselines3 import PPO
from stable_baselines3.common.callbacks import BaseCallback
from stable_baselines3.common.evaluation import evaluate_policy

from edsgym import games
from edsgym.sb3 import make_vec_env, tuned

GAME, LEVELS = "Zelda", 200


class LevelReplay(BaseCallback):
    """The environments call `sample` for each next level, and PPO reports on each rollout."""

    def __init__(self, temperature: float = 0.3, staleness: float = 0.1) -> None:
        super().__init__()
        self.temperature, self.staleness = temperature, staleness
        self.unseen = [f"{GAME} seed {seed}" for seed in range(LEVELS)]
        self.scores: dict[str, float] = {}
        self.played_at: dict[str, int] = {}
        self.episodes = 0
        self.rollout: list[list[str]] = []

    def sample(self, rng: np.random.Generator) -> str:
        self.episodes += 1
        if self.unseen and rng.random() < len(self.unseen) / LEVELS:
            level = self.unseen.pop(rng.integers(len(self.unseen)))
            self.scores[level] = 0.0
        else:
            levels = list(self.scores)
            ranks = np.argsort(np.argsort([-self.scores[each] for each in levels])) + 1
            by_score = ranks ** (-1 / self.temperature)
            ages = np.array([self.episodes - self.played_at[each] for each in levels])
            chances = (1 - self.staleness) * by_score / by_score.sum()
            level = levels[rng.choice(len(levels), p=chances + self.staleness * ages / ages.sum())]
        self.played_at[level] = self.episodes
        return level

    def _on_step(self) -> bool:
        self.rollout.append([info["level"] for info in self.locals["infos"]])
        return True

    def _on_rollout_end(self) -> None:
        errors = defaultdict(list)
        advantages = self.model.rollout_buffer.advantages
        for level, advantage in zip(np.ravel(self.rollout), advantages.ravel(), strict=True):
            errors[str(level)].append(abs(advantage))
        self.scores |= {level: float(np.mean(each)) for level, each in errors.items()}
        self.rollout.clear()


steps = int(sys.argv[1]) if len(sys.argv) > 1 else 20_000
settings = {"seed": 0, "observation": "sparse", "radius": 4, "max_episode_steps": 200}
replay = LevelReplay()
for name, level, callback in [
    ("Uniform", games.Generated(range(LEVELS)), None),
    ("Prioritized", replay.sample, replay),
]:
    training = make_vec_env(f"eds/{GAME}-v0", 128, level=level, **settings)
    model = tuned(PPO, training, seed=0)
    model.learn(steps, callback)
    unseen = make_vec_env(f"eds/{GAME}-v0", 32, level=games.Generated(), **settings)
    mean, deviation = evaluate_policy(model, unseen, 64, deterministic=False)
    print(f"{name}: score on unseen levels {mean:.2f} ± {deviation:.2f}")
