"""A training run's folder: its checkpoint, its curve, its TensorBoard log and its network."""

import functools
import importlib.util
import itertools
import logging
import math
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path
from typing import Any

from edsgym.files import StrPath, only_writer, write_file
from edsgym.fingerprint import add_opened
from edsgym.learning import checkpoints
from edsgym.learning.checkpoints import Identity, Saved
from edsgym.learning.curve import Curve
from edsgym.opened import Opened, listening
from edsgym.players.network import Network

_log = logging.getLogger("edsgym")


class Run:
    """`aliens.net` has its runs in `aliens.runs/1`, `2` and so on, and none replaces another."""

    def __init__(self, out: StrPath, identity: Identity) -> None:
        self.out, self._identity = Path(out).expanduser(), identity
        if self.out.suffix.lower() != ".net" or self.out.is_dir():
            raise ValueError(f"a network is written to a file that ends in .net, not to {out}")
        if not self.out.parent.is_dir():
            raise FileNotFoundError(f"there is no folder {self.out.parent}")
        self._runs = self.out.with_suffix(".runs")
        self._runs.mkdir(exist_ok=True)
        self.resumed: Path | None = None
        self._opened = Opened()
        self._writer: Any = None

    @functools.cached_property
    def folder(self) -> Path:
        """That of the checkpoint, or else a new one."""
        if self.resumed:
            return self.resumed.parent
        for number in itertools.count(1):
            with suppress(FileExistsError):
                (folder := self._runs / str(number)).mkdir()
                break
        return folder

    @property
    def _checkpoint(self) -> Path:
        return self.resumed or self.folder / "checkpoint.pt"

    def _locked(self) -> AbstractContextManager[None]:
        lock = self._runs / f".{self._identity.digest}.lock"
        return only_writer(lock, f"the same training is already running in {self._runs}")

    def resume(self, restore: Callable[[Saved], None]) -> None:
        """Restore this run's checkpoint, if there is one. Otherwise say why no other will do."""
        passed = {}
        with self._locked():
            for path in sorted(self._runs.glob("*/checkpoint*.pt")):
                with _blaming(path):
                    saved = checkpoints.read(path)
                    passed[path] = self._identity.difference(saved, path)
                    if not passed[path]:
                        restore(saved)
                        self._identity.go_on_from(saved)
                        self.resumed, steps = path, f"{saved['progress'][0]:,}"
                        _log.warning("Kept %s steps in %s, and going on.", steps, path.parent)
                        return
        for path, cause in passed.items():
            _log.warning(
                "The unfinished run in %s is kept and not resumed, as %s. Its network can be "
                "given as init.", path.parent, cause,
            )  # fmt: skip

    @contextmanager
    def running(self) -> Iterator[None]:
        """Be the only such run, and list the files that the user's code opens."""
        users = [part for part in self._identity.parts.values() if part.modules]
        for part in users:
            part.clear_caches()
        try:
            with self._locked(), listening(self._hear):
                yield
        finally:
            for part in users:
                part.has_played(self._identity.files)

    def _hear(self, event: str, arguments: tuple[Any, ...]) -> None:
        if self._runs.name not in str(arguments[0]):
            self._opened.hear(event, arguments)

    def log(self, point: dict[str, float]) -> None:
        if self._writer is None and importlib.util.find_spec("tensorboard"):
            from torch.utils.tensorboard import SummaryWriter

            self._writer = SummaryWriter(self.folder, purge_step=point["steps"])
        for name, value in point.items():
            if self._writer and name not in ("done", "steps") and not math.isnan(value):
                self._writer.add_scalar(name, value, point["steps"])

    def save(self, state: Saved, network: Network, curve: Curve) -> None:
        add_opened(self._opened, self._identity.files, [self._identity.files])
        checkpoints.write(self._checkpoint, state, self._identity)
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
        table = curve.table.to_csv(index=False).encode()
        try:
            write_file(self.folder / "curve.csv", table)
        except PermissionError:  # on Windows, while another program has it open
            write_file(self.folder / "curve-latest.csv", table)
        if self._writer:
            self._writer.close()  # it opens a new file for what comes later


@contextmanager
def _blaming(checkpoint: Path) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # Torch has no one error for a damaged file
        cause = str(error).partition("\n")[0].partition(". ")[0] or type(error).__name__
        cure = "if it is damaged, copy it again, or delete it to start anew"
        raise ValueError(f"cannot resume from {checkpoint}: {cause}; {cure}") from None
