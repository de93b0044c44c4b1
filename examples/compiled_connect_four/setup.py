from pathlib import Path

from Cython.Build import cythonize
from setuptools import setup

import edsgym

# Cython looks for `model.pxd` along sys.path, which an editable install of edsgym is not on.
headers = str(Path(edsgym.__file__).parents[1])
setup(ext_modules=cythonize("compiled_connect_four/board.pyx", include_path=[headers]))
