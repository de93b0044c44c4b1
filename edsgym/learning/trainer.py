"""The training loop: play, take lessons, update, and keep a record."""

import contextlib
import dataclasses
import math
import time
from typing import Any, SupportsFloat

import gymnasium as gym
import numpy as np
import torch
from tqdm import tqdm

from edsgym._core.network.inference import Experience, action_count
from edsgym.arguments import checked_seed, positive, worker_count
from edsgym.files import StrPath
from edsgym.fingerprint import Fingerprint
from edsgym.learning.checkpoints import Identity, labels_from, labels_state
from edsgym.learning.config import Config
from edsgym.learning.curve import Curve
from edsgym.learning.device import for_small_networks, usable_device
from edsgym.learning.module import ActorCritic
from edsgym.learning.ppo import PPO
from edsgym.learning.rollouts import EnvRollouts, ModelRollouts, Rollouts
from edsgym.learning.runs import Run
from edsgym.learning.samples import Samples
from edsgym.learning.self_play import SelfPlay, suits_self_play
from edsgym.learning.starts import Starts
from edsgym.learning.teacher import SEARCH, Teacher
from edsgym.players import Entrant, Playable, adapt
from edsgym.players.network import Network
from edsgym.registry import env_settings, expect_bare, make_game

USUAL_SECONDS = 60
CHECKPOINT_SECONDS = 30
TEACHING_ENDS = 0.7  # as a share of the budget; the rest is reinforcement
FIRST_TEACHING = 0.15  # the share of the teacher's time that comes before any reinforcement
STEPS_TO_A_LABEL = 100  # what a teacher's move is taken to cost, under a budget of steps


class Trainer:
    """Trains a `Network` for one game. The other keywords are the game's settings.

    Args:
        game: anything that `edsgym.make_game` takes. By default it has all its own levels.
        seconds: the budget in CPU time, over all cores. By default 60.
        timesteps: the budget in decisions instead, with which a seed repeats a run.
        teacher: any player to learn from, or "search" for PUCT with the network itself. In a
            game for several with no map, default policies or `opponent`, "search" is self-play
            in the manner of AlphaZero.
        teacher_steps: its budget for a move.
        opponent: who has the other seats. By default the network and its past selves do.
        init: a network, or its file, to go on from.
        out: the file to write, ending in .net. Beside it, a folder gets the logs and checkpoints.
            A run that was interrupted goes on from there.
        device: Torch's, for the updates. The games are played on the CPU.
        workers: threads for the teacher; -1 is one for every core, and 0 is this one alone.
    """

    def __init__(
        self,
        game: Any,
        *,
        seconds: float | None = None,
        timesteps: int | None = None,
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
        expect_bare(game)
        opponent = env_settings(game).get("opponent") if opponent is None else opponent
        self.seconds, self.timesteps = _budget(seconds, timesteps)
        self.game = game = make_game(game, **settings).engine_part.for_training()
        if teacher is None and teacher_steps is not None:
            raise ValueError("teacher_steps is a teacher's budget, and there is no teacher")
        threads = max(worker_count(workers), 1)
        if not (game.engine_part.plannable or isinstance(game.action_space, gym.spaces.Discrete)):
            raise ValueError(f"this trainer needs Discrete actions, and not {game.action_space}")
        if opponent is not None and game.players == 1:
            raise ValueError(f"{game.name} is a game for one, so it has no opponent")
        self.config, self.progress = config or Config(), progress
        self.rng = np.random.default_rng(checked_seed(seed) % 2**64)
        init = init if isinstance(init, Network | None) else Network.load(init)
        self.encoder = init.encoder(game) if init else game.engine_part.encoder()
        self.actions = action_count(game.forward_model(game.sample, 0))
        if init:
            self._expect_fit(init, settings.get("radius"))
        self.module = self._new_module(init).to(usable_device(device))
        self.ppo = PPO(self.module, self.config, self.rng)
        self.teacher = None
        if teacher is not None:
            self.teacher = Teacher(teacher, teacher_steps, game, opponent, threads)
        self.self_play = None
        if self.teacher and self.teacher.searches and opponent is None and suits_self_play(game):
            budget = self.teacher.budget
            self.self_play = SelfPlay(game, self.encoder, budget, self.config, self.rng)
        self._starts = Starts(self.config.starts, self.rng)
        self._rollouts: Rollouts = (
            ModelRollouts(game, self.encoder, self.config, self._starts)
            if game.engine_part.has_exact_model and opponent is None
            else EnvRollouts(game, opponent, self.config.envs, self.rng)
        )
        self.pool: list[Network] = []
        self.curve = Curve()
        self.steps, self.spent, self._taught, self._clock = 0, 0.0, 0.0, 0.0
        self.run_folder = None
        if out is not None:
            arguments = {
                "game": game, "encoder": self.encoder.settings, "budget": (seconds, timesteps),
                "seed": seed, "init": init, "opponent": _known_by(opponent),
                "teacher": SEARCH if self.teacher and self.teacher.searches else _known_by(teacher),
                "teacher's budget": self.teacher and self.teacher.budget,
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
        config = self.config
        return Network(arrays, self.encoder.settings, config.discount, config.score_weight, name)

    @property
    def done(self) -> float:
        """The share of the budget that is spent."""
        return self.steps / self.timesteps if self.timesteps else self.spent / self.seconds

    @property
    def _labels(self) -> Samples | None:
        return self.teacher.labels if self.teacher else None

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
            with bar, for_small_networks():
                while self.done < 1:
                    losses = self._iterate()
                    self._read_clock()
                    endings = (self.self_play or self._rollouts).endings
                    if point := self.curve.add(self.done, self.steps, self.spent, endings, losses):
                        bar.set_postfix_str(self.curve.summary(), refresh=False)
                        if folder:
                            folder.log(point)
                    bar.update(min(self.done, 1) - bar.n)
                    if folder and time.monotonic() > saved_at + CHECKPOINT_SECONDS:
                        folder.save(self._state(), self.network(), self.curve)
                        saved_at = time.monotonic()
        except KeyboardInterrupt:
            if folder:
                folder.save(self._state(), self.network(), self.curve)
            raise
        network = self.network()
        if folder:
            folder.finish(network, self.curve, self.game.name)
        return network

    def _iterate(self) -> dict[str, float]:
        config, network = self.config, self.network()
        if self.self_play:
            left = max(1 - self.done, 0)
            self.steps += self.self_play.play(network)
            return self.ppo.follow_search(self.self_play.targets(), left)
        if self.teacher:
            self._take_lessons(self.teacher, network)
        if self.game.players > 1 and len(self.pool) <= self.done * config.pool:
            self.pool.append(network)
        left = max(1 - self.done, 0)
        # Half of the games are against the present network, and the rest against past ones.
        pool = [each for past in self.pool for each in (network, past)] or [network]
        seed = int(self.rng.integers(2**63))
        experience = Experience(network.evaluator(self.encoder), config.trace_decay, seed)
        self._rollouts.collect(experience, config.rollout, pool, config.novelty * left)
        if not experience.count:
            raise ValueError(f"{self.game.name} ends before the learner's first move")
        self.steps += experience.count
        rollout = Samples.of(experience, self.encoder.size, self.actions)
        return self.ppo.update(rollout, self._labels, left)

    def _take_lessons(self, teacher: Teacher, student: Network) -> None:
        """The teacher's share is spread over the first part of the budget."""
        share = self.config.teacher_share
        due = share * min(FIRST_TEACHING + self.done / TEACHING_ENDS, 1) - self._taught
        if due <= 0 or self.done > TEACHING_ENDS:
            return
        before = self._read_clock()
        deadline = self._clock + (share - self._taught) * self.seconds

        def out_of_time() -> bool:
            return time.process_time() > deadline

        lessons = teacher.teach(student, self.encoder, self.rng, due * self.seconds, out_of_time)
        steps, moves = sum(each.steps for each in lessons), sum(each.moves for each in lessons)
        self.steps += steps
        if self.timesteps:
            self._taught += (steps + STEPS_TO_A_LABEL * moves) / self.timesteps
        else:
            self._taught += (self._read_clock() - before) / self.seconds
        for lesson in lessons:
            self._starts.add_win(lesson.states, "teacher", lesson.whole)

    def _state(self) -> dict[str, Any]:
        """Only tensors and plain data. Episodes under way are not kept."""
        return {
            "module": self.module.state_dict(),
            "optimiser": self.ppo.optimiser.state_dict(),
            "rng": self.rng.bit_generator.state,
            "progress": [self.steps, self.spent, self._taught],
            "curve": self.curve.points,
            "pool": [[list(map(torch.tensor, one)) for one in each.layers] for each in self.pool],
            "labels": labels_state(self._labels),
        }

    def _restore(self, saved: dict[str, Any]) -> None:
        self.module.load_state_dict(saved["module"])
        self.ppo.optimiser.load_state_dict(saved["optimiser"])
        self.rng.bit_generator.state = saved["rng"]
        self.steps, self.spent, self._taught = saved["progress"]
        self.curve.points, self.pool = saved["curve"], list(map(self._network, saved["pool"]))
        if self.teacher:
            self.teacher.labels = labels_from(saved["labels"], self.encoder.size)


def train(game: Any, **keywords: Any) -> Network:
    """A trained network for the game. The keywords are those of `Trainer`."""
    return Trainer(game, **keywords).run()


def _known_by(given: Playable) -> Playable:
    """What a checkpoint knows a player by. A name will do, unless it stands for a user's code."""
    if isinstance(given, list):
        return list(map(_known_by, given))
    if isinstance(given, Entrant) or (isinstance(given, str) and Fingerprint(adapt(given)).modules):
        return adapt(given)
    return given


def _budget(seconds: Any, timesteps: Any) -> tuple[float, int | None]:
    if timesteps is None:
        return positive("seconds", USUAL_SECONDS if seconds is None else seconds), None
    if seconds is not None:
        raise ValueError("a budget is either seconds or timesteps")
    if not (isinstance(timesteps, SupportsFloat) and 1 <= float(timesteps) < 2**62):
        raise ValueError(f"timesteps must be a number from 1 up, not {timesteps!r}")
    return math.inf, int(float(timesteps))
