"""The learners that the benchmark knows by name."""

from collections.abc import Callable

from edsgym.benchmark.task import Task
from edsgym.envs.grid import GridGame
from edsgym.players import Playable
from edsgym.registry import make_game

Learner = Callable[[Task], Playable]


def ppo(task: Task) -> Playable:
    return task.train()


def student(task: Task) -> Playable:
    """The teacher's time counts in a budget of seconds. Its searches are not counted as steps."""
    return task.train(teacher="Council")


def sb3(task: Task) -> Playable:
    from edsgym.sb3 import tuned  # first, as it names the extra that is missing
    from edsgym.sb3.recipe import PPO  # type: ignore[attr-defined]

    grid = {"observation": "sparse", "radius": 4, "outcome_reward": 5 * (task.objective == "win")}
    is_grid = isinstance(make_game(task.game), GridGame)
    model = tuned(PPO, task.make_sb3_vec(128, **grid if is_grid else {}), seed=task.seed)
    task.watch(model)
    if task.timesteps:
        return model.learn(task.timesteps - task.timesteps % (128 * model.n_steps))
    return model.learn(2**62, callback=lambda *_: task.done < 1)


LEARNERS: dict[str, Learner] = {"PPO": ppo, "Student": student, "SB3": sb3}
