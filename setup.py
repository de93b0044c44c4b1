"""Builds the Cython core. All metadata is in pyproject.toml."""

import os
import sys
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, setup

# Java's arithmetic: integers wrap, and a multiply is never fused with an add.
FLAGS = [] if sys.platform == "win32" else ["-O3", "-g0", "-fwrapv", "-ffp-contract=off"]

extensions = [
    Extension(".".join(path.with_suffix("").parts), [path.as_posix()], extra_compile_args=FLAGS)
    for path in sorted(Path("edsgym").rglob("*.pyx"))
]

setup(
    ext_modules=cythonize(
        extensions,
        build_dir="build/c",
        compiler_directives={"language_level": 3, "cdivision": True},
    ),
    options={"build_ext": {"parallel": os.cpu_count()}},
)
