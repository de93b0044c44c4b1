"""Quick copies of another project's environment, which share nothing that can be changed."""

from collections.abc import Callable, Iterator
from typing import Any

import gymnasium as gym
import numpy as np

from edsgym._core.model import deep_copy
from edsgym.reseeding import reseeded_copy

Env = gym.Env[Any, Any]
Memo = dict[int, Any]  # each copy by its original's id, as in `copy.deepcopy`

LARGE = 64  # entries of a dict
_DATA = (dict, list, tuple, set, np.ndarray)


def copied(env: Env, seed: int) -> Env:
    """A deep copy with other random numbers."""
    return reseeded_copy(env, seed, [env.unwrapped.spec])


def snapshot(env: Env, seed: int) -> Env:
    """As `copied`, and then its own copies cost little, as its large dicts are `LazyTable`s."""
    tables = {id(each): each for each in _attributes(env) if _is_large(each)}
    lazy = {at: made for at, table in tables.items() if (made := _lazy(table, env))}

    def copier(thing: Env, memo: Memo) -> Any:
        memo.update(lazy)
        return deep_copy(thing, memo)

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
        dict.__setitem__(self, key, value := deep_copy(self._source[key], {}))
        return value

    def __contains__(self, key: object) -> bool:
        return key in self._source or super().__contains__(key)

    def __len__(self) -> int:
        return len(self._source) or super().__len__()

    def get(self, key: Any, default: Any = None) -> Any:
        return self[key] if key in self else default  # noqa: SIM401

    def __deepcopy__(self, memo: Memo) -> "LazyTable":
        twin = memo[id(self)] = LazyTable()
        dict.update(
            twin, {deep_copy(key, memo): deep_copy(each, memo) for key, each in dict.items(self)}
        )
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
    deep_copy(env, elsewhere)
    lazy = LazyTable()
    for key, value in table.items():
        memo: Memo = {}
        lazy._source[key] = deep_copy(value, memo)
        is_data = deep_copy(key, {}) is key and all(type(part) in _DATA for part in memo.values())
        if not (is_data and elsewhere.keys().isdisjoint(memo)):
            return None
        elsewhere |= dict.fromkeys(memo.keys() - {id(memo)})  # where `deepcopy` keeps originals
    return lazy
