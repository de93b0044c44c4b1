"""The learners that the benchmark knows by name."""

from collections.abc import Callable
from typing import Any

from edsgym.benchmark.task import Task
from edsgym.players import Playable

Learner = Callable[[Task], Playable]


def ppo(task: Task, **keywords: Any) -> Playable:
    from edsgym.learning import train

    given = {"level": task.level, "timesteps": task.timesteps, "seed": task.seed}
    return train(task.game, **given, progress=False, **keywords)


def student(task: Task) -> Playable:
    """The teacher's own searches are not counted in the budget."""
    return ppo(task, teacher="Council", workers=1)


def sb3(task: Task) -> Playable:
    from edsgym.sb3 import tuned  # first, as it names the extra that is missing
    from edsgym.sb3.recipe import PPO  # type: ignore[attr-defined]

    envs = task.make_sb3_vec(128, observation="sparse", radius=4, outcome_reward=5)
    model = tuned(PPO, envs, seed=task.seed)
    return model.learn(task.timesteps - task.timesteps % (128 * model.n_steps))


LEARNERS: dict[str, Learner] = {"ppo": ppo, "student": student, "sb3": sb3}
