"""Quick copies of another project's environment, which share nothing that can be changed."""

import copy
import enum
import functools
from collections.abc import Callable, Iterator
from typing import Any

import gymnasium as gym
import numpy as np

from edsgym.reseeding import reseeded_copy

Env = gym.Env[Any, Any]
Memo = dict[int, Any]  # each copy by its original's id, as in `copy.deepcopy`

LARGE = 64  # entries of a dict
_CONSTANT = {bool, int, float, complex, str, bytes, range, type, type(None), type(lambda: 0)}
_CONSTANT |= {each for each in np.sctypeDict.values() if each not in (np.void, np.object_)}
_DATA = (dict, list, tuple, set, np.ndarray)
_PROTOCOL = "__deepcopy__ __reduce__ __reduce_ex__ __getstate__ __setstate__ __slots__ __new__"


def copied(env: Env, seed: int) -> Env:
    """A deep copy with other random numbers."""
    return reseeded_copy(env, seed, [env.unwrapped.spec], _copy)


def snapshot(env: Env, seed: int) -> Env:
    """As `copied`, and then its own copies cost little, as its large dicts are `LazyTable`s."""
    tables = {id(each): each for each in _attributes(env) if _is_large(each)}
    lazy = {at: made for at, table in tables.items() if (made := _lazy(table, env))}

    def copier(thing: Env, memo: Memo) -> Any:
        memo.update(lazy)
        return _copy(thing, memo)

    return reseeded_copy(env, seed, [env.unwrapped.spec], copier)


class LazyTable(dict[Any, Any]):
    """A dict that copies each value from a source when it is first read.

    No step can reach the source, so all copies share it, and yet a step may change what it reads.
    Anything but a look-up first copies all that is left.
    """

    __slots__ = ("_source",)

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self._source: dict[Any, Any] = {}

    def __missing__(self, key: Any) -> Any:
        dict.__setitem__(self, key, value := _copy(self._source[key], {}))
        return value

    def __contains__(self, key: object) -> bool:
        return key in self._source or super().__contains__(key)

    def __len__(self) -> int:
        return len(self._source) or super().__len__()

    def get(self, key: Any, default: Any = None) -> Any:
        return self[key] if key in self else default  # noqa: SIM401

    def __deepcopy__(self, memo: Memo) -> "LazyTable":
        twin = memo[id(self)] = LazyTable()
        dict.update(twin, {_copy(key, memo): _copy(each, memo) for key, each in dict.items(self)})
        twin._source = self._source
        return twin

    def __reduce_ex__(self, protocol: Any) -> tuple[Any, ...]:
        return dict, (), None, None, iter(self.items())

    def _fill(self) -> None:
        if self._source:
            whole = {key: self[key] for key in self._source}  # in the source's order
            dict.clear(self)
            dict.update(self, whole)
            self._source = {}


def _filling(method: Callable[..., Any]) -> Callable[..., Any]:
    def filled(*args: Any, **kwargs: Any) -> Any:
        for each in args:
            if isinstance(each, LazyTable):
                each._fill()
        return method(*args, **kwargs)

    return filled


for _name in """clear copy items keys pop popitem setdefault update values __delitem__ __eq__
    __ior__ __iter__ __ne__ __or__ __repr__ __reversed__ __ror__ __setitem__""".split():
    setattr(LazyTable, _name, _filling(getattr(dict, _name)))


def _attributes(env: Env) -> Iterator[Any]:
    yield from vars(env).values()
    if isinstance(env, gym.Wrapper):
        yield from _attributes(env.env)


def _is_large(thing: Any) -> bool:
    return type(thing) is dict and len(thing) >= LARGE


def _lazy(table: dict[Any, Any], env: Env) -> LazyTable | None:
    """None unless each value is plain data that nothing else refers to, so can be copied alone."""
    elsewhere: Memo = {id(table): table, id(env.unwrapped.spec): env.unwrapped.spec}
    _copy(env, elsewhere)
    lazy = LazyTable()
    for key, value in table.items():
        memo: Memo = {}
        lazy._source[key] = _copy(value, memo)
        is_data = _copy(key, {}) is key and all(type(part) in _DATA for part in memo.values())
        if not (is_data and elsewhere.keys().isdisjoint(memo)):
            return None
        elsewhere |= dict.fromkeys(memo.keys() - {id(memo)})  # where `deepcopy` keeps originals
    return lazy


def _copy(thing: Any, memo: Memo) -> Any:
    """`copy.deepcopy`, which is several times slower for the commonest types."""
    cls: Any = type(thing)
    if cls in _CONSTANT:
        return thing
    if id(thing) in memo:
        return memo[id(thing)]
    twin: Any
    if cls is dict:
        twin = memo[id(thing)] = {}
        if _CONSTANT.issuperset(map(type, thing)):
            return _fill(twin, thing, memo)
        twin.update({_copy(key, memo): _copy(each, memo) for key, each in thing.items()})
    elif cls is list:
        twin = memo[id(thing)] = []
        twin += [each if type(each) in _CONSTANT else _copy(each, memo) for each in thing]
    elif cls is tuple and _CONSTANT.issuperset(map(type, thing)):
        return thing
    elif cls is np.ndarray and not thing.dtype.hasobject:
        twin = memo[id(thing)] = thing.copy("K")
    elif _is_plain(cls):
        twin = memo[id(thing)] = object.__new__(cls)
        _fill(vars(twin), vars(thing), memo)
    elif isinstance(thing, np.dtype | enum.EnumMeta):
        return thing
    else:
        return copy.deepcopy(thing, memo)
    return twin


def _fill(twin: dict[Any, Any], thing: dict[Any, Any], memo: Memo) -> dict[Any, Any]:
    twin.update(thing)
    for key, each in thing.items():
        if type(each) not in _CONSTANT:
            twin[key] = _copy(each, memo)
    return twin


@functools.lru_cache(1024)
def _is_plain(cls: type) -> bool:
    """Whether its objects are only their attributes, and have no way of their own to be copied."""
    # A space's `__setstate__` only renames what old pickles hold.
    bases = [
        base for base in cls.__mro__[:-1] if not base.__module__.startswith("gymnasium.spaces")
    ]
    is_special = any(vars(base).get(name) for base in bases for name in _PROTOCOL.split())
    return not is_special and cls.__basicsize__ == gym.Env.__basicsize__ and cls.__dictoffset__ != 0
