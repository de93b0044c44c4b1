"""An awkward world in each form of environment, and a strict comparison of their results."""

import numpy as np
import pytest
from awkward import Awkward

import edsgym
from edsgym import agents

ID, COUNT = "tests/Awkward-v0", 3
edsgym.register(ID, Awkward)


def plain(thing):
    """A copy that `==` compares, by types and dtypes too."""
    if isinstance(thing, dict):
        return {key: plain(each) for key, each in thing.items()}
    if isinstance(thing, np.ndarray):
        return str(thing.dtype), thing.shape, [plain(each) for each in thing.flat]
    if isinstance(thing, list | tuple):
        return type(thing), [plain(each) for each in thing]
    return type(thing), thing


def sb3_form(id, count=COUNT, **settings):
    pytest.importorskip("stable_baselines3")
    return edsgym.sb3.make_vec_env(id, count, **settings)


def ensemble_of(script):
    return agents.Ensemble([script], agents.at_random)
