"""The games of a training run, with all that is kept for each."""

import dataclasses
from collections.abc import Callable
from typing import Any

import gymnasium as gym
import numpy as np

from edsgym._core.model import Encoder
from edsgym._core.network.inference import Experience, action_count
from edsgym.game import Game
from edsgym.learning.held_out import HeldOut
from edsgym.learning.lessons import Lesson, Student
from edsgym.learning.objective import Objective
from edsgym.learning.rollouts import EnvRollouts, ModelRollouts, Rollouts
from edsgym.learning.samples import Samples
from edsgym.learning.starts import Starts
from edsgym.learning.teacher import Teacher
from edsgym.players import Playable
from edsgym.players.network import Network
from edsgym.registry import env_settings, expect_bare, make_game
from edsgym.train_config import Config


class Task:
    """A game's rollouts, objective, lessons and held-out levels."""

    def __init__(
        self,
        name: str,
        game: Game,
        encoder: Encoder,
        opponent: Playable,
        objective: Objective,
        config: Config,
        rng: np.random.Generator,
    ) -> None:
        self.name, self.game, self.encoder, self.opponent = name, game, encoder, opponent
        self.objective, self.config, self.rng = objective, config, rng
        self.teacher: Teacher | None = None
        self.held_out: HeldOut | None = None
        self.actions = action_count(game.forward_model(game.sample, 0))
        self.taught = 0.0  # the share of the run's budget that its teacher has had
        self.is_compiled = game.engine_part.has_exact_model and opponent is None
        self._starts = Starts(config.starts, rng)
        self.rollouts: Rollouts = (
            ModelRollouts(game, encoder, config, self._starts, objective)
            if self.is_compiled
            else EnvRollouts(game, opponent, config.envs, rng, objective)
        )

    @property
    def labels(self) -> Samples | None:
        return self.teacher.labels if self.teacher else None

    def play(self, network: Network, past: list[Network], left: float) -> Samples:
        """A rollout with its advantages. `left` is the share of the budget that remains."""
        # Half of the games are against the present network, and the rest against past ones.
        pool = [each for old in past for each in (network, old)] or [network]
        experience = Experience(network.evaluator(self.encoder), int(self.rng.integers(2**63)))
        self.rollouts.collect(experience, self.config.rollout, pool, self.config.novelty * left)
        if not experience.count:
            raise ValueError(f"{self.game.name} ends before the learner's first move")
        rollout = Samples.of(experience, self.encoder.size, self.actions)
        self.objective.estimate(rollout.records)
        return rollout

    def take_lessons(
        self, network: Network, seconds: float, out_of_time: Callable[[], bool]
    ) -> list[Lesson]:
        assert self.teacher
        student = Student(network, self.encoder, self.objective.horizon, self._starts.lacks_win)
        lessons = self.teacher.teach(student, self.rng, seconds, out_of_time)
        for lesson in lessons:
            self._starts.add_win(lesson.states, "teacher", lesson.whole)
        return lessons

    def state(self) -> dict[str, Any]:
        labels = self.labels and self.labels.state()
        return {"taught": self.taught, "labels": labels or [], "objective": self.objective.state()}

    def restore(self, saved: dict[str, Any]) -> None:
        self.taught = saved["taught"]
        self.objective.restore(saved["objective"])
        if self.teacher and saved["labels"]:
            self.teacher.labels = Samples.restored(saved["labels"], self.encoder.size)


def make_tasks(
    given: Any,
    settings: dict[str, Any],
    opponent: Playable,
    objective: str,
    test_level: Any,
    init: Network | None,
    config: Config,
    rng: np.random.Generator,
) -> list[Task]:
    """A task for a game, or for each of a list. They share out the environments."""
    listed = list(given) if isinstance(given, list | tuple) else [given]
    if not listed:
        raise ValueError("the list of games is empty")
    config = dataclasses.replace(config, envs=max(config.envs // len(listed), 1))
    games, opponents, tests = zip(
        *(_prepared(each, settings, opponent, test_level) for each in listed), strict=True
    )
    if opponent is not None and all(game.players == 1 for game in games):
        raise ValueError(f"{games[0].name} is a game for one, so it has no opponent")
    encoders = [init.encoder(game) if init else game.engine_part.encoder() for game in games]
    looks = _distinct([each.settings for each in encoders])
    if len(looks) > 1 and not init:
        encoders = [each.among(looks) for each in encoders]
    # A network cannot tell games apart that look alike, so they share a horizon and a scale.
    objectives, tasks = [Objective(objective, config) for _ in looks], list[Task]()
    for number, (game, encoder) in enumerate(zip(games, encoders, strict=True)):
        name = game.name + f" {number + 1}" * (sum(game.name == each.name for each in games) > 1)
        own = objectives[looks.index(encoder.settings)]
        tasks.append(task := Task(name, game, encoder, opponents[number], own, config, rng))
        task.held_out = tests[number]
        if task.actions != tasks[0].actions:
            raise ValueError(
                f"{name} has other actions than {tasks[0].name}, so needs its own network"
            )
    return tasks


def _prepared(
    given: Any, settings: dict[str, Any], opponent: Playable, test_level: Any
) -> tuple[Game, Playable, HeldOut | None]:
    expect_bare(given)
    game = make_game(given, **settings)
    if not (game.engine_part.plannable or isinstance(game.action_space, gym.spaces.Discrete)):
        raise ValueError(f"this trainer needs Discrete actions, and not {game.action_space}")
    opponent = env_settings(given).get("opponent") if opponent is None else opponent
    opponent = opponent if game.players > 1 else None
    held_out = None if test_level is None else HeldOut(game, test_level, opponent)
    game = held_out.left_for_training() if held_out else game
    return game.engine_part.for_training(), opponent, held_out


def _distinct(values: list[Any]) -> list[Any]:
    return [each for number, each in enumerate(values) if each not in values[:number]]


def network_settings(tasks: list[Task], init: Network | None) -> dict[str, Any]:
    """What a network of these tasks observes and values. It keeps any other games of `init`."""
    own = [task.encoder.settings for task in tasks]
    looks = init.observation.get("games", own[:1]) if init else _distinct(own)
    found: dict[str, Any] = {"observation": {"games": looks} if looks[1:] else looks[0]}
    for key in ("discount", "score_weight"):
        values = np.broadcast_to(getattr(init, key, 0), len(looks)).tolist()
        for task in tasks:
            values[looks.index(task.encoder.settings)] = getattr(task.objective, key)
        found[key] = values if looks[1:] else values[0]
    return found | {"objective": tasks[0].objective.name}
