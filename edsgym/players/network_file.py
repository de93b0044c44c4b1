"""A network as a file: NumPy's zip of arrays, with a header in JSON. Loading runs no code."""

import json
import zipfile
import zlib
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from edsgym.files import StrPath, replacing
from edsgym.parts import Json

FORMAT, VERSION = "edsgym network", 2
SETTINGS = ("observation", "discount", "score_weight", "objective")
LARGEST = 256 * 2**20  # bytes, which is a hundred times a usual network

Layer = tuple[NDArray[Any], NDArray[Any]]
_DAMAGE = (
    zipfile.BadZipFile, zlib.error, EOFError, ValueError, KeyError, TypeError, RuntimeError,
    MemoryError, OSError,
)  # fmt: skip


def write(path: StrPath, layers: Sequence[Layer], settings: dict[str, Json]) -> None:
    header = {"format": FORMAT, "version": VERSION, "layers": len(layers), **settings}
    arrays: dict[str, Any] = {"header": np.frombuffer(json.dumps(header).encode(), np.uint8)}
    for number, (weights, biases) in enumerate(layers):
        arrays |= {f"weights{number}": weights, f"biases{number}": biases}
    if sum(array.nbytes + 256 for array in arrays.values()) > LARGEST:
        raise ValueError(f"this network is too large to save: the limit is {LARGEST >> 20} MB")
    with replacing(path) as file:
        np.savez(file, **arrays)


def read(path: StrPath) -> tuple[list[Layer], dict[str, Json]]:
    with Path(path).expanduser().open("rb") as file:
        try:
            with np.lib.npyio.NpzFile(file, allow_pickle=False) as arrays:
                return _contents(arrays)
        except _DAMAGE as error:
            raise ValueError(f"{path} is not a network that can be read: {error!s:.200}") from None


def _contents(arrays: Any) -> tuple[list[Layer], dict[str, Json]]:
    if sum(each.file_size for each in arrays.zip.infolist()) > LARGEST:
        raise ValueError(f"it unpacks to more than {LARGEST >> 20} MB, which is the limit")
    header = json.loads(bytes(arrays["header"])) if "header" in arrays.files else None
    if not isinstance(header, dict) or header.get("format") != FORMAT:
        raise ValueError("`edsgym train` did not write it")
    if (version := header.get("version")) not in (1, VERSION):
        raise ValueError(f"it has version {version!r:.20}, and this edsgym reads up to {VERSION}")
    if version == 1:
        header["objective"] = "win"
    if not isinstance(header["observation"], dict):
        raise ValueError("it does not say what it observes")
    layers = [(arrays[f"weights{n}"], arrays[f"biases{n}"]) for n in range(header["layers"])]
    return layers, {name: header[name] for name in SETTINGS}
