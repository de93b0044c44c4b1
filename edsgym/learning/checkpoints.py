"""A checkpoint's file, and whether it is of a given run."""

import dataclasses
import hashlib
import itertools
import re
from pathlib import Path
from typing import Any

import numpy as np
import torch

import edsgym
from edsgym.files import replacing
from edsgym.fingerprint import Fingerprint, changed_file, play_alike
from edsgym.train_config import Config

VERSION = 2
Saved = dict[str, Any]  # only tensors and plain data


class Identity:
    """What a run is of: its arguments by name, and its `Config`."""

    def __init__(self, arguments: dict[str, Any], config: Config) -> None:
        self.parts = {name: Fingerprint(each) for name, each in arguments.items()}
        self.config, self.files = config, Fingerprint(None).files
        for each in self.parts.values():
            self.files = {name: self.files[name] | each.files[name] for name in ("read", "named")}
        self.files["written"] = [path for n in self.parts.values() for path in n.files["written"]]

    @property
    def digest(self) -> str:
        return Fingerprint([[each.digest for each in self.parts.values()], self.config]).digest

    def saved(self) -> Saved:
        return {
            "release": edsgym.__version__,
            "parts": {name: each.digest for name, each in self.parts.items()},
            "config": dataclasses.asdict(self.config),
            "files": self.files,
        }

    def go_on_from(self, saved: Saved) -> None:
        """Take over the list of files of this run's checkpoint."""
        self.files = saved["identity"]["files"] if "identity" in saved else self.files

    def difference(self, saved: Saved, path: Path) -> str | None:
        """Why a checkpoint is not of this run, if it is not."""
        if saved["version"] == 1:
            return self._difference_from_format_1(path)
        theirs = saved["identity"]
        if not play_alike(theirs["release"], edsgym.__version__):
            return f"it is of edsgym {theirs['release']}"
        for name, each in self.parts.items():
            if theirs["parts"].get(name) != each.digest:
                return each.doubt or f"its {name} is another"
        for field in dataclasses.fields(self.config):  # one that it lacks had its default
            if (old := theirs["config"].get(field.name, field.default)) != getattr(
                self.config, field.name
            ):
                return f"its {field.name} is {old}"
        return (file := changed_file(theirs["files"], self.files)) and f"{file} has changed"

    def _difference_from_format_1(self, path: Path) -> str | None:
        """That holds only a digest of how the arguments print, in its name."""
        if self.files["named"] or any(each.modules for each in self.parts.values()):
            return "it cannot tell whether your files or code have changed since"
        game, *given, objective, tests = (each.thing for each in self.parts.values())
        if isinstance(game, list) or objective != "win" or tests is not None:
            return "its settings are others"
        settings = {name: value for name, value in game.settings.items() if name != "size"}
        inputs, (seconds, timesteps), seed, *others = given
        before = ascii([(game.match_part.saved(), settings), inputs, seconds, timesteps, seed])[:-1]
        config = {name: getattr(self.config, name) for name in _FIELDS_OF_FORMAT_1}
        printings = [
            [f"{name}={value!r}"]
            + [f"{name}={_OLD_DEFAULTS.get(name, value)!r}"] * (value == getattr(Config, name))
            for name, value in config.items()
        ]
        for printed in itertools.product(*map(set, printings)):
            text = f"{before}, Config({', '.join(printed)}), {ascii(others)[1:]}"
            digest = hashlib.sha256(re.sub(r" at 0x[0-9a-fA-F]+", "", text).encode()).hexdigest()
            if path.stem.endswith(digest[:12]) and self.config == type(self.config)(**config):
                return None
        return "its settings are others"


_FIELDS_OF_FORMAT_1 = """widths envs rollout minibatch epochs learning_rate discount trace_decay
    clip value_weight entropy score_weight novelty teacher_share imitation starts dropping pool
""".split()
_OLD_DEFAULTS = {"discount": 0.985, "trace_decay": 0.9, "novelty": 0.01}


def write(path: Path, state: Saved, identity: Identity) -> None:
    with replacing(path) as file:
        torch.save(_plain(state | {"version": VERSION, "identity": identity.saved()}), file)


def _plain(value: Any) -> Any:
    """With Python's numbers in place of NumPy's, which `read` would refuse as code."""
    if type(value) is dict:
        return {key: _plain(each) for key, each in value.items()}
    if type(value) in (list, tuple):
        return type(value)(map(_plain, value))
    return value.item() if isinstance(value, np.generic) else value


def read(path: Path) -> Saved:
    """Loading runs no code."""
    saved: Saved = torch.load(path, "cpu", weights_only=True)
    if saved["version"] not in (1, VERSION):
        raise ValueError(
            f"it has version {saved['version']}; upgrade edsgym, which reads {VERSION}"
        )
    if saved["version"] == 1:
        saved["tasks"] = [
            {"taught": saved["progress"].pop(), "labels": saved["labels"], "objective": {}}
        ]
    return saved
