"""What a learner is given: one game's training levels, a budget, an objective and a seed."""

import dataclasses
import time
from pathlib import Path
from typing import Any

import gymnasium as gym
from gymnasium.vector import AutoresetMode

from edsgym.benchmark.splits import TRAINING_LEVELS, Split
from edsgym.envs.single import GameEnv
from edsgym.envs.vector import Step, VectorGameEnv
from edsgym.players import Playable
from edsgym.players.network import Network
from edsgym.registry import env_id

OVERRUN = 1.05  # as learners finish the rollout that they are in
SPARE_SECONDS = 1  # besides, for the last update under a small budget
TESTS = 10  # of a watched player, after the first


@dataclasses.dataclass
class Task:
    """Its environments count their steps and the time, and raise an error beyond the budget.

    They take any settings but `level`. A learner that makes its own must keep to the budget.

    Attributes:
        game: a built-in game's name, or else a `Game`.
        timesteps, seconds: the budget, in steps or in CPU time. The other is None.
        level: what to train on, or None in a world without levels.
        taken: the steps so far.
        objective: "win" or "score".
        folder: the run's, for any files of the learner's own.
        curve: the points that the study keeps of this run.
    """

    game: Any
    timesteps: int | None
    seed: int
    level: Any = dataclasses.field(default=TRAINING_LEVELS, repr=False)
    taken: int = 0
    seconds: float | None = None
    objective: str = "win"
    folder: Path | None = None
    curve: list[dict[str, float]] = dataclasses.field(default_factory=list, repr=False)
    _split: Split | None = dataclasses.field(default=None, repr=False)
    _watched: Playable = dataclasses.field(default=None, repr=False)
    _began: float | None = dataclasses.field(default=None, repr=False)

    @property
    def _settings(self) -> dict[str, Any]:
        return {} if self.level is None else {"level": self.level}

    def make_env(self, **settings: Any) -> gym.Env[Any, Any]:
        """A Gymnasium environment of the training levels."""
        if isinstance(self.game, str):
            return _Counted(gym.make(env_id(self.game), **self._settings, **settings), self)
        return _Counted(GameEnv(self.game, **self._settings, **settings), self)

    def make_vec(self, num_envs: int, **settings: Any) -> VectorGameEnv:
        """As `gym.make_vec` gives it."""
        game = env_id(self.game) if isinstance(self.game, str) else self.game
        envs = _CountedVector(game, num_envs, **self._settings, **settings)
        envs.task = self
        return envs

    def make_sb3_vec(self, n_envs: int, **settings: Any) -> Any:
        """As `edsgym.sb3.make_vec_env` gives it."""
        from edsgym.sb3.vec_env import monitored

        envs = self.make_vec(n_envs, autoreset_mode=AutoresetMode.SAME_STEP, **settings)
        return monitored(envs, self.seed)

    def train(self, **keywords: Any) -> Network:
        """A network from edsgym's trainer, with its curve. The keywords are `learning.train`'s."""
        from edsgym.learning import Trainer

        usual = self._settings
        usual |= {"timesteps": self.timesteps, "seconds": self.seconds}
        usual |= {"seed": self.seed, "objective": self.objective, "workers": 1, "progress": False}
        if split := self._split:

            def test(trainer: Trainer) -> None:
                if len(points := trainer.curve.points) == 1 or _is_due(trainer.done, points[-2]):
                    points[-1] |= split.quick_test(trainer.network())

            # The trainer's own tests are faster, but would not be against the study's opponent.
            is_solo = split.game.players == 1 and split.test_level is not None
            usual |= {"test_level": split.test_level} if is_solo else {"callback": test}
        trainer = Trainer(self.game, **usual | keywords)
        network = trainer.run()
        self.curve = trainer.curve.points
        return network

    @property
    def spent(self) -> float:
        """The CPU seconds since the first step, less those of tests."""
        return 0.0 if self._began is None else time.process_time() - self._began

    @property
    def done(self) -> float:
        """The share of the budget that is spent."""
        return self.taken / self.timesteps if self.timesteps else self.spent / (self.seconds or 1)

    def watch(self, player: Playable) -> None:
        """Test this player at each tenth of the budget, for the curve. The tests are free.

        A model that learns in place needs one call. Otherwise call it with each new player.
        """
        self._watched = player
        self._test_if_due()

    def count(self, steps: int) -> None:
        """Charge steps to the budget. The task's own environments do so."""
        if self._began is None:
            self._began = time.process_time()
        self.taken += steps
        if self.timesteps and self.taken > OVERRUN * self.timesteps:
            raise ValueError(f"the learner has gone beyond its budget of {self.timesteps:,} steps")
        if self.seconds and self.spent > OVERRUN * self.seconds + SPARE_SECONDS:
            cure = "it must stop once task.done reaches 1"
            raise ValueError(f"the learner has gone beyond its {self.seconds:g} seconds; {cure}")
        self._test_if_due()

    def _test_if_due(self) -> None:
        if self._watched is None or self._split is None:
            return
        if self.curve and not _is_due(self.done, self.curve[-1]):
            return
        point = {"done": self.done, "steps": self.taken, "seconds": self.spent}
        self.curve.append(point | self._split.quick_test(self._watched))
        if self._began is not None:
            self._began = time.process_time() - point["seconds"]


def _is_due(done: float, last: dict[str, float]) -> bool:
    """Whether another tenth of the budget has begun. The last ends with the study's own test."""
    return min(int(TESTS * done), TESTS - 1) > TESTS * last["done"]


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
