"""The training loop: play, take lessons, update, and keep a record."""

import contextlib
import dataclasses
import math
import time
from collections.abc import Callable
from typing import Any

import numpy as np
import torch
from tqdm import tqdm

from edsgym.arguments import checked_seed, training_budget, worker_count
from edsgym.envs.thread_pool import ThreadPool
from edsgym.files import StrPath
from edsgym.fingerprint import Fingerprint
from edsgym.learning.checkpoints import Identity
from edsgym.learning.curve import TESTS, Curve
from edsgym.learning.device import for_small_networks, usable_device
from edsgym.learning.module import ActorCritic
from edsgym.learning.ppo import PPO
from edsgym.learning.runs import Run
from edsgym.learning.samples import Samples
from edsgym.learning.self_play import SelfPlay, suits_self_play
from edsgym.learning.tasks import Task, make_tasks, network_settings
from edsgym.learning.teacher import SEARCH, Teacher
from edsgym.players import Entrant, Playable, adapt
from edsgym.players.network import Network, checked_objective
from edsgym.train_config import Config

USUAL_SECONDS = 60
CHECKPOINT_SECONDS = 30
TEACHING_ENDS = 0.7  # as a share of the budget; the rest is reinforcement
FIRST_TEACHING = 0.15  # the share of the teacher's time that comes before any reinforcement
STEPS_TO_A_LABEL = 100  # what a teacher's move is taken to cost, under a budget of steps


class Trainer:
    """Trains a `Network`. The other keywords are the game's settings.

    Args:
        game: anything that `edsgym.make_game` takes. By default it has all its own levels. With a
            list of games, one network learns them all.
        objective: "win" plays to win, with points as a hint. "score" plays for the most points.
        seconds: the budget in CPU time, over all cores. By default 60.
        timesteps: the budget in decisions instead, with which a seed repeats a run.
        test_level: held-out levels, on which the network is tested after each tenth of the budget.
            They are left out of the game's own. Tests take nothing from the budget.
        callback: is given the trainer at each point of the curve, and returns True to end the run.
        teacher: any player to learn from, or "search" for PUCT with the network itself. In a
            game for several with no map, default policies or `opponent`, "search" is self-play
            in the manner of AlphaZero.
        teacher_steps: its budget for a move.
        opponent: who has the other seats. By default the network and its past selves do.
        init: a network, or its file, to go on from.
        out: the file to write, ending in .net. Beside it, a folder gets the logs and checkpoints.
            A run that was interrupted goes on from there.
        device: Torch's, for the updates. The games are played on the CPU.
        workers: threads; -1 is one for every core, and 0 is this one alone. A teacher uses them
            all. With two or more, compiled games are played while the network is updated.
    """

    def __init__(
        self,
        game: Any,
        *,
        objective: str = "win",
        seconds: float | None = None,
        timesteps: int | None = None,
        test_level: Any = None,
        callback: Callable[["Trainer"], object] | None = None,
        teacher: Playable = None,
        teacher_steps: int | None = None,
        opponent: Playable = None,
        init: Network | StrPath | None = None,
        out: StrPath | None = None,
        seed: int = 0,
        device: str | torch.device = "cpu",
        workers: int = -1,
        progress: bool = True,
        config: Config | None = None,
        **settings: Any,
    ) -> None:
        self.objective, self.config = checked_objective(objective), config or Config()
        self.timesteps, limit = training_budget(timesteps, seconds)
        self.seconds = math.inf if self.timesteps else limit or float(USUAL_SECONDS)
        if teacher is None and teacher_steps is not None:
            raise ValueError("teacher_steps is a teacher's budget, and there is no teacher")
        if objective == "score" and self.config.score_weight != Config.score_weight:
            raise ValueError('score_weight has no effect under "score", which scales the points')
        if not (callback is None or callable(callback)):
            raise TypeError(f"callback is a function of the trainer, not {callback!r:.40}")
        self.callback, self.progress, threads = callback, progress, max(worker_count(workers), 1)
        self.rng = np.random.default_rng(checked_seed(seed) % 2**64)
        init = init if isinstance(init, Network | None) else Network.load(init)
        self.tasks = make_tasks(
            game, settings, opponent, objective, test_level, init, self.config, self.rng
        )
        first, several = self.tasks[0], len(self.tasks) > 1
        self.game, self.encoder, self.actions = first.game, first.encoder, first.actions
        if init:
            self._expect_fit(init, settings.get("radius"))
        self.module = self._new_module(init).to(usable_device(device))
        self.ppo = PPO(self.module, self.config)
        for task in self.tasks if teacher is not None else ():
            task.teacher = Teacher(teacher, teacher_steps, task.game, task.opponent, threads)
        self.teacher, self.self_play = first.teacher, None
        searches = self.teacher and self.teacher.searches
        if self.teacher and searches and first.opponent is None and suits_self_play(first.game):
            if several:
                raise ValueError("self-play with search trains one game at a time")
            budget = self.teacher.budget
            self.self_play = SelfPlay(self.game, self.encoder, budget, first.objective, self.rng)
        self._overlaps = threads > 1 and all(task.is_compiled for task in self.tasks)
        self._threads = ThreadPool(2, 2)
        self._waiting: list[Samples] = []  # rollouts that were played during the last update
        self.pool: list[Network] = []
        self.curve = Curve()
        self.steps, self.spent, self._clock = 0, 0.0, 0.0
        self.run_folder = None
        if out is not None:
            arguments = {
                "game": [task.game for task in self.tasks] if several else self.game,
                "encoder": self.encoder.settings, "budget": (seconds, timesteps),
                "seed": seed, "init": init, "opponent": _known_by(first.opponent),
                "teacher": SEARCH if searches else _known_by(teacher),
                "teacher's budget": self.teacher and self.teacher.budget,
                "objective": objective, "test_level": test_level,
            }  # fmt: skip
            self.run_folder = Run(out, Identity(arguments, self.config))
            self.run_folder.resume(self._restore)

    def _expect_fit(self, init: Network, radius: int | None) -> None:
        """A network keeps its shape, so a setting that asks for another is refused."""
        widths = tuple(len(biases) for _, biases in init.layers[:-1])
        asked = widths if self.config.widths == Config.widths else self.config.widths
        own_radius = self.encoder.settings.get("radius", radius)
        for name, has, wanted in [
            ("actions", init.actions, self.actions),
            ("widths", widths, asked),
            ("radius", own_radius, radius or own_radius),
        ]:
            if has != wanted:
                raise ValueError(f"cannot go on from {init.name}: {name}={has} there, not {wanted}")
        self.config = dataclasses.replace(self.config, widths=widths)

    def _new_module(self, init: Network | None) -> ActorCritic:
        self._init = init
        with torch.random.fork_rng([]), torch.no_grad():
            torch.default_generator.manual_seed(int(self.rng.integers(2**63)))
            module = ActorCritic(self.encoder.size, self.actions, self.config.widths)
            for own, given in zip(module.layers(), init.layers if init else (), strict=False):
                for parameter, values in zip(own, given, strict=True):
                    parameter.copy_(torch.tensor(values))
        return module

    def network(self) -> Network:
        """As it is now."""
        return self._network(
            [[each.detach().cpu() for each in one] for one in self.module.layers()]
        )

    def _network(self, layers: list[list[torch.Tensor]]) -> Network:
        arrays = [(weights.numpy(), biases.numpy()) for weights, biases in layers]
        name = self.run_folder.out.stem if self.run_folder else "Network"
        return Network(arrays, name=name, **network_settings(self.tasks, self._init))

    @property
    def done(self) -> float:
        """The share of the budget that is spent."""
        return self.steps / self.timesteps if self.timesteps else self.spent / self.seconds

    def _read_clock(self) -> float:
        now = time.process_time()
        self.spent, self._clock = self.spent + now - self._clock, now
        return self.spent

    def run(self) -> Network:
        """Train until the budget is spent."""
        with self.run_folder.running() if self.run_folder else contextlib.nullcontext():
            return self._train()

    def _train(self) -> Network:
        folder, self._clock, saved_at = self.run_folder, time.process_time(), time.monotonic()
        form = "{l_bar}{bar}| {elapsed}<{remaining}{postfix}"
        bar = tqdm(total=1, initial=self.done, bar_format=form, disable=not self.progress)
        try:
            with bar, for_small_networks(), contextlib.closing(self._threads):
                while self.done < 1:
                    losses = self._iterate()
                    self._read_clock()
                    bar.update(min(self.done, 1) - bar.n)
                    if self.curve.is_due(self.done):
                        self._add_point(losses)
                        bar.set_postfix_str(self.curve.summary(), refresh=False)
                        if self.callback and self.callback(self) in (True, np.True_):
                            break
                        self._clock = time.process_time()  # tests and callbacks are not charged
                    if folder and time.monotonic() > saved_at + CHECKPOINT_SECONDS:
                        folder.save(self._state(), self.network(), self.curve)
                        saved_at = time.monotonic()
        except KeyboardInterrupt:
            if folder:
                folder.save(self._state(), self.network(), self.curve)
            raise
        network = self.network()
        if folder:
            folder.finish(network, self.curve, ", ".join(task.name for task in self.tasks))
        return network

    def _add_point(self, losses: dict[str, float]) -> None:
        endings = {task.name: (self.self_play or task.rollouts).endings for task in self.tasks}
        network = self.network() if self.curve.is_due(self.done, TESTS) else None
        tests = {
            task.name: task.held_out.test(network) if network else []
            for task in self.tasks
            if task.held_out
        }
        progress = {"done": self.done, "steps": self.steps, "seconds": self.spent}
        point = self.curve.add(progress, endings, tests, losses)
        for each in endings.values():
            each.clear()
        if self.run_folder:
            self.run_folder.log(point)

    def _iterate(self) -> dict[str, float]:
        network = self.network()
        if self.self_play:
            left = max(1 - self.done, 0)
            self.steps += self.self_play.play(network)
            return self.ppo.follow_search(self.self_play.targets(), left, self.rng)
        for task in self.tasks if self.teacher else ():
            self._take_lessons(task, network)
        several_seats = any(task.game.players > 1 for task in self.tasks)
        if several_seats and len(self.pool) <= self.done * self.config.pool:
            self.pool.append(network)
        left, rng = max(1 - self.done, 0), np.random.default_rng(self.rng.integers(2**63))
        labels = [task.labels for task in self.tasks if task.labels is not None]
        rollouts, self._waiting = self._waiting or self._play(network, left), []
        self.steps += sum(each.size for each in rollouts)
        if not (self._overlaps and self.done < 1):
            return self.ppo.update(rollouts, labels, left, rng)
        losses = {}

        def work(thread: int, _: int) -> None:
            if thread:
                losses.update(self.ppo.update(rollouts, labels, left, rng))
            else:
                self._waiting = self._play(network, left)

        self._threads.share(work)
        return losses

    def _play(self, network: Network, left: float) -> list[Samples]:
        return [task.play(network, self.pool, left) for task in self.tasks]

    def _take_lessons(self, task: Task, student: Network) -> None:
        """The teacher's share is spread over the first part of the budget."""
        share = self.config.teacher_share / len(self.tasks)
        due = share * min(FIRST_TEACHING + self.done / TEACHING_ENDS, 1) - task.taught
        if due <= 0 or self.done > TEACHING_ENDS:
            return
        before = self._read_clock()
        deadline = self._clock + (share - task.taught) * self.seconds
        lessons = task.take_lessons(
            student, due * self.seconds, lambda: time.process_time() > deadline
        )
        steps, moves = sum(each.steps for each in lessons), sum(each.moves for each in lessons)
        self.steps += steps
        if self.timesteps:
            task.taught += (steps + STEPS_TO_A_LABEL * moves) / self.timesteps
        else:
            task.taught += (self._read_clock() - before) / self.seconds

    def _state(self) -> dict[str, Any]:
        """Only tensors and plain data. Episodes under way are not kept."""
        return {
            "module": self.module.state_dict(),
            "optimiser": self.ppo.optimiser.state_dict(),
            "rng": self.rng.bit_generator.state,
            "progress": [self.steps, self.spent],
            "curve": self.curve.points,
            "pool": [[list(map(torch.tensor, one)) for one in each.layers] for each in self.pool],
            "tasks": [task.state() for task in self.tasks],
        }

    def _restore(self, saved: dict[str, Any]) -> None:
        self.module.load_state_dict(saved["module"])
        self.ppo.optimiser.load_state_dict(saved["optimiser"])
        self.rng.bit_generator.state = saved["rng"]
        self.steps, self.spent = saved["progress"]
        self.curve.points, self.pool = saved["curve"], list(map(self._network, saved["pool"]))
        for task, state in zip(self.tasks, saved["tasks"], strict=True):
            task.restore(state)


def train(game: Any, **keywords: Any) -> Network:
    """A trained network for the game, or for a list of games. The keywords are `Trainer`'s."""
    return Trainer(game, **keywords).run()


def _known_by(given: Playable) -> Playable:
    """What a checkpoint knows a player by. A name will do, unless it stands for a user's code."""
    if isinstance(given, list):
        return list(map(_known_by, given))
    if isinstance(given, Entrant) or (isinstance(given, str) and Fingerprint(adapt(given)).modules):
        return adapt(given)
    return given
