"""A training run's folder: its checkpoint, its curve, its TensorBoard log and its network."""

import hashlib
import importlib.util
import itertools
import math
import pickle
import re
from pathlib import Path
from typing import Any

import numpy as np
import torch
from scipy import sparse

from edsgym._core.network.inference import SAMPLE
from edsgym.files import StrPath, replacing, write_file
from edsgym.game import Game
from edsgym.learning.curve import Curve
from edsgym.learning.samples import Samples
from edsgym.players.network import Network

VERSION = 1


class Run:
    """`aliens.net` has its runs in `aliens.runs/1`, `2` and so on, and none replaces another."""

    def __init__(self, out: StrPath, description: str) -> None:
        self.out = Path(out).expanduser()
        if self.out.suffix.lower() != ".net" or self.out.is_dir():
            raise ValueError(f"a network is written to a file that ends in .net, not to {out}")
        if not self.out.parent.is_dir():
            raise FileNotFoundError(f"there is no folder {self.out.parent}")
        runs, name = self.out.with_suffix(".runs"), f"checkpoint-{description}.pt"
        runs.mkdir(exist_ok=True)
        self.resumed = next(runs.glob(f"*/{name}"), None)
        unused = (path for n in itertools.count(1) if not (path := runs / str(n)).exists())
        self.folder = self.resumed.parent if self.resumed else next(unused)
        self.folder.mkdir(exist_ok=True)
        self._checkpoint = self.folder / name
        self._writer: Any = None

    def checkpoint(self) -> dict[str, Any] | None:
        """Of an unfinished run with the same description."""
        if not self.resumed:
            return None
        try:
            saved: dict[str, Any] = torch.load(self.resumed, "cpu", weights_only=True)
            if saved["version"] != VERSION:
                raise ValueError(f"it has version {saved['version']}, and not {VERSION}")
        except (pickle.UnpicklingError, RuntimeError, EOFError, LookupError, ValueError) as error:
            cause = str(error).partition("\n")[0]
            raise ValueError(f"cannot resume from {self.resumed}: {cause}") from None
        return saved

    def log(self, point: dict[str, float]) -> None:
        if self._writer is None and importlib.util.find_spec("tensorboard"):
            from torch.utils.tensorboard import SummaryWriter

            self._writer = SummaryWriter(self.folder, purge_step=point["steps"])
        for name, value in point.items():
            if self._writer and name not in ("done", "steps") and not math.isnan(value):
                self._writer.add_scalar(name, value, point["steps"])

    def save(self, state: dict[str, Any], network: Network, curve: Curve) -> None:
        with replacing(self._checkpoint) as file:
            torch.save(state | {"version": VERSION}, file)
        self._write(network, curve)

    def finish(self, network: Network, curve: Curve, title: str) -> None:
        if self.out.is_file():
            old, copies = self.out.read_bytes(), self.folder.parent.glob("*/*.net")
            if all(each.read_bytes() != old for each in copies):  # it came from elsewhere
                write_file(self.folder / f"replaced-{self.out.name}", old)
        self._write(network, curve)
        network.save(self.out)
        self._checkpoint.unlink(missing_ok=True)
        curve.figure(title).savefig(self.folder / "curve.png")

    def _write(self, network: Network, curve: Curve) -> None:
        network.save(self.folder / self.out.name)
        write_file(self.folder / "curve.csv", curve.table.to_csv(index=False).encode())
        if self._writer:
            self._writer.close()  # it opens a new file for what comes later


def described(given: list[Any]) -> str:
    """A digest of a run's arguments, which is the same in another process."""
    parts = [
        (each.saved(), {name: value for name, value in each.settings.items() if name != "size"})
        if isinstance(each, Game)
        else each
        for each in given
    ]
    text = re.sub(r" at 0x[0-9a-fA-F]+", "", ascii(parts))
    return hashlib.sha256(text.encode()).hexdigest()[:12]


def labels_state(labels: Samples | None) -> list[torch.Tensor]:
    if labels is None:
        return []
    inputs, legal, records = labels
    arrays = inputs.data, inputs.indices, inputs.indptr, legal, records["action"].copy()
    return list(map(torch.tensor, arrays))


def labels_from(state: list[torch.Tensor], size: int) -> Samples | None:
    if not state:
        return None
    *parts, legal, actions = (each.numpy() for each in state)
    records = np.zeros(len(actions), SAMPLE)
    records["action"] = actions
    inputs = sparse.csr_array(tuple(parts), shape=(len(actions), size))
    inputs.check_format()  # SciPy's products trust the indices
    return Samples(inputs, legal, records)
