"""One run of a learner: its training, the files that it leaves, and its test."""

import dataclasses
import json
import os
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import Any

import pandas as pd

from edsgym import tournament
from edsgym.benchmark.learners import Learner
from edsgym.benchmark.splits import Split
from edsgym.benchmark.task import Task
from edsgym.files import replacing, write_file
from edsgym.opened import Opened, listening
from edsgym.players import Playable
from edsgym.players.network import Network

CURVE, OPENED, ERROR = "curve.csv", "opened.json", "error.txt"
NETWORKS = {"network.net": False, "deterministic.net": True}  # a file does not say how it plays


@dataclasses.dataclass
class Training:
    """It holds all that a worker needs. With `lists_files`, it runs code of the user's."""

    learn: Learner
    split: Split
    budget: dict[str, Any]
    objective: str
    seed: int
    lists_files: bool

    def run(self, folder: Path, workers: int) -> None:
        """Train, keep what can be kept, and test with so many workers."""
        folder.mkdir(exist_ok=True)
        (folder / ERROR).unlink(missing_ok=True)
        split, opened = self.split, Opened()
        task = Task(
            split.given, seed=self.seed, level=split.level, objective=self.objective,
            folder=folder, _split=split, **self.budget,
        )  # fmt: skip
        with _noting(opened, folder) if self.lists_files else nullcontext():
            player = self.learn(task)
        if player is None:
            raise ValueError("the learner returned None; it must return the trained player")
        (folder / CURVE).unlink(missing_ok=True)
        if task.curve:
            write_file(folder / CURVE, pd.DataFrame(task.curve).to_csv(index=False).encode())
        _keep(player, folder)
        if network := kept_network(folder):  # which cannot hang, and needs no process of its own
            player, workers = network, workers if self.lists_files else 0
        split.test(folder, player, workers)
        if self.lists_files:
            with _noting(opened, folder):
                for files in tournament.load(folder).settings["fingerprints"].values():
                    opened.read |= files["read"]
                    opened.written.update(files["written"])


@contextmanager
def _noting(opened: Opened, folder: Path) -> Iterator[None]:
    """Leave a list of the user's files that are opened, before any result rests on them."""
    own = os.path.join(folder.absolute(), "")

    def is_users(path: str) -> bool:
        return not os.path.join(os.path.abspath(path), "").startswith(own)

    try:
        with listening(opened.hear):
            yield
    finally:
        read = {path: old for path, old in opened.read.items() if is_users(path)}
        written = sorted(filter(is_users, opened.written))
        write_file(folder / OPENED, json.dumps([read, written]).encode())


def _keep(player: Playable, folder: Path) -> None:
    if type(player) is Network:
        player.save(folder / list(NETWORKS)[bool(player.deterministic)])
    elif hasattr(player, "get_vec_normalize_env"):  # Stable-Baselines3's
        with replacing(folder / "model.zip") as file:
            player.save(file)
        if statistics := player.get_vec_normalize_env():
            statistics.save(folder / "statistics.pkl")


def kept_network(folder: Path) -> Network | None:
    """A run's network, if it has one. Other models are never loaded, as that may run code."""
    for name, deterministic in NETWORKS.items():
        if (folder / name).is_file():
            return Network.load(folder / name, deterministic)
    return None
