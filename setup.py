"""Builds the Cython core. All metadata is in pyproject.toml."""

import gc
import os
import sys
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, setup

# MSVC cannot promise that signed integers wrap, so Python's own -fwrapv is undone everywhere.
# As in Java, a multiply is never fused with an add.
# Nothing reads errno, and without it a square root is one instruction.
FLAGS = ["-fno-wrapv", "-ffp-contract=off", "-fno-math-errno"]
if "-fsanitize" not in os.environ.get("CFLAGS", ""):
    FLAGS += ["-O3", "-g0", "-Wno-all"]  # Python's -Wall costs a tenth of the compiler's time
if sys.platform == "win32":
    FLAGS = ["/fp:precise"]  # which has not fused since Visual Studio 2022

DIRECTIVES = {
    "language_level": 3,
    "cdivision": True,
    "auto_pickle": False,
    # Plain C functions, with signatures in the form that `inspect` reads.
    "binding": False,
    "embedsignature": True,
    "embedsignature.format": "clinic",
}


def extension(path: Path) -> Extension:
    flags = FLAGS
    if path.parent.name in ("_core", "drawing"):  # which gain nothing from the slower build
        flags = ["-O2" if flag == "-O3" else flag for flag in FLAGS]
    name = ".".join(path.with_suffix("").parts)
    return Extension(name, [path.as_posix()], extra_compile_args=flags)


extensions = [extension(path) for path in sorted(Path("edsgym").rglob("*.pyx"))]

gc.set_threshold(200_000)  # or Cython spends a quarter of its time looking for garbage
setup(
    ext_modules=cythonize(extensions, build_dir="build/c", compiler_directives=DIRECTIVES),
    options={"build_ext": {"parallel": os.cpu_count()}},
)
