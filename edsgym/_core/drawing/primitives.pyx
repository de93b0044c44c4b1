"""What level generators draw with, as one extension. The included files share this module's names.

A seed's level is part of the interface: a change to any draw gives users other levels.
"""

cimport cython

include "cells.pxi"
include "rng.pxi"
include "difficulty.pxi"
include "sketch.pxi"
include "ways.pxi"
include "terrain.pxi"
include "maze.pxi"
include "boxes.pxi"
