"""What a learner is given: one game's training levels, a budget and a seed."""

import dataclasses
from typing import Any

import gymnasium as gym
from gymnasium.vector import AutoresetMode

from edsgym.envs.vector import Step, VectorGameEnv
from edsgym.games import Generated
from edsgym.registry import env_id

VERSION = 1  # it rises with any change to the games, the levels or the reference
GAMES = (
    "Aliens", "Boulderdash", "Butterflies", "Frogs", "Invest", "Lemmings", "Sistersavior", "Zelda",
)  # fmt: skip
TRAINING_LEVELS = Generated(range(10_000))
TEST_LEVELS = Generated(range(1_000_000, 1_000_100))
OVERRUN = 1.05  # as learners finish the rollout that they are in


@dataclasses.dataclass
class Task:
    """Its environments count their steps, and raise an error beyond the budget.

    They take any settings but `level`. A learner that makes its own must keep to `timesteps`.
    """

    game: str
    timesteps: int
    seed: int
    level: Generated = dataclasses.field(default=TRAINING_LEVELS, repr=False)
    taken: int = 0

    def make_env(self, **settings: Any) -> gym.Env[Any, Any]:
        return _Counted(gym.make(env_id(self.game), level=self.level, **settings), self)

    def make_vec(self, num_envs: int, **settings: Any) -> VectorGameEnv:
        envs = _CountedVector(env_id(self.game), num_envs, level=self.level, **settings)
        envs.task = self
        return envs

    def make_sb3_vec(self, n_envs: int, **settings: Any) -> Any:
        """As `edsgym.sb3.make_vec_env` gives it."""
        from edsgym.sb3.vec_env import monitored

        envs = self.make_vec(n_envs, autoreset_mode=AutoresetMode.SAME_STEP, **settings)
        return monitored(envs, self.seed)

    def count(self, steps: int) -> None:
        self.taken += steps
        if self.taken > OVERRUN * self.timesteps:
            raise ValueError(f"the learner has gone beyond its budget of {self.timesteps:,} steps")


class _Counted(gym.Wrapper[Any, Any, Any, Any]):
    def __init__(self, env: gym.Env[Any, Any], task: Task) -> None:
        super().__init__(env)
        self.task = task

    def step(self, action: Any) -> Any:
        self.task.count(1)
        return self.env.step(action)


class _CountedVector(VectorGameEnv):
    task: Task

    def step(self, actions: Any) -> Step:
        self.task.count(self.num_envs)
        return super().step(actions)
