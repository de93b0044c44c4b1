"""The compiled `deep_copy` gives what `copy.deepcopy` does."""

import collections
import copy
import dataclasses
import enum
import fractions
import io
import pickle
import random
import re
import threading

import gymnasium as gym
import numpy as np
import pytest

from edsgym import agents
from edsgym._core.model import deep_copy


class Plain:
    def __init__(self, **attributes):
        vars(self).update(attributes)

    def method(self):
        return self


class Slotted:
    __slots__ = ("__dict__", "items")


class Stateful(Plain):
    def __getstate__(self):
        return [[self.number]]  # temporary objects, whose ids could be used again

    def __setstate__(self, state):
        self.number = state[0][0]


class Listing(list):
    pass


class Dice(random.Random):
    pass


@dataclasses.dataclass(frozen=True, slots=True)
class Frozen:
    items: list


Colour = enum.IntEnum("Colour", "RED")
Pair = collections.namedtuple("Pair", "first second")


def things():
    shared, slotted, ring, plain = [1], Slotted(), ([],), Plain()
    slotted.items, slotted.more = shared, [2]
    ring[0].append(ring)
    plain.itself, plain.call = plain, plain.method
    return [
        shared, slotted, ring, plain, {(1, 2): shared, Plain(): 3}, {4}, frozenset({5}), (6, (7,)),
        Listing([shared]), Pair(shared, 8), Frozen(shared), Colour.RED, Colour, len, things, ...,
        [Stateful(number=n) for n in range(50)], bytearray(b"9"), fractions.Fraction(1, 3),
        collections.deque([shared], 4), collections.defaultdict(list, a=shared), re.compile("a"),
        collections.OrderedDict(b=shared), np.arange(6).reshape(2, 3).T, np.float32(1),
        np.array([shared, None], object), gym.spaces.Dict(a=gym.spaces.Discrete(3)),
        agents.MCTS(depth=7), agents.Budget(5), Dice(1), np.random.RandomState(1),
    ]  # fmt: skip


def pickled(thing):
    """This also tells which parts are one object, but for dtypes, which `deep_copy` shares."""

    class Pickler(pickle.Pickler):
        def persistent_id(self, part):
            return part.str if isinstance(part, np.dtype) else None

    Pickler(file := io.BytesIO()).dump(thing)
    return file.getvalue()


def test_it_copies_and_shares_what_deepcopy_does():
    original = things()
    ours, theirs = deep_copy(original), copy.deepcopy(original)
    for thing, our, their in zip(original, ours, theirs, strict=True):
        assert (type(our), our is thing) == (type(their), their is thing), thing
    assert pickled(ours) == pickled(theirs)
    assert ours[1].items is ours[0]
    assert ours[2][0][0] is ours[2]
    assert ours[3].call() is ours[3]


def test_pythons_generator_goes_on_alike_and_apart():
    original = random.Random(3)
    original.gauss()  # which keeps a second number
    twin, before = deep_copy(original), original.getstate()
    draws = [twin.gauss() for _ in range(999)]
    assert original.getstate() == before
    assert draws == [original.gauss() for _ in range(999)]


@pytest.mark.parametrize("kind", [np.random.PCG64, np.random.MT19937, np.random.Philox])
def test_numpys_generators_go_on_alike_and_apart(kind):
    original = np.random.Generator(kind(3))
    original.random(dtype=np.float32)  # which keeps half a word
    twin = deep_copy(original)
    assert (twin.random(9, np.float32) == original.random(9, np.float32)).all()
    if np.lib.NumpyVersion(np.__version__) >= "2.0.0":
        assert twin.spawn(1)[0].random() == original.spawn(1)[0].random()


def test_what_cannot_be_copied_is_refused_unless_the_memo_has_it():
    thing = Plain(lock=threading.Lock())
    with pytest.raises(TypeError, match="lock"):
        deep_copy(thing)
    assert deep_copy(thing, {id(thing.lock): thing.lock}).lock is thing.lock


def test_endless_nesting_is_an_error_and_no_crash():
    nest = []
    for depth in range(200_000):
        nest = [nest]
        if depth == 150:
            assert deep_copy(nest) == nest
    with pytest.raises(RecursionError):
        deep_copy(nest)
