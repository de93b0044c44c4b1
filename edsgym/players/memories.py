"""Keeps two games from sharing the memory of one opponent.

The environment that was given a player last plays against that very object, so that its owner can
look at it. An environment that had it before goes on with a copy.
"""

import copy
import inspect
import weakref
from typing import Any, NoReturn, Protocol

from edsgym.game import Situation
from edsgym.players.base import Player
from edsgym.players.voice import FunctionVoice


class Holder(Protocol):
    def give_up(self, parts: set[int]) -> None:
        """Replace each opponent that has one of these parts by a copy."""


_holders: weakref.WeakValueDictionary[int, Holder] = weakref.WeakValueDictionary()


def parts_of(player: Player) -> set[int]:
    """The ids of all the players in an opponent: itself, its script or voice, and their voices."""
    parts: set[int] = set()
    seen: set[int] = set()
    waiting: list[Any] = [player]
    while waiting:
        if id(thing := waiting.pop()) in seen:
            continue
        seen.add(id(thing))
        if isinstance(thing, list | tuple):
            waiting += thing
        elif isinstance(thing, Player) or hasattr(type(thing), "opinion"):
            parts.add(id(thing))
            waiting += getattr(thing, "__dict__", {}).values()
            if isinstance(thing, Player) and hasattr(thing.source, "act"):
                parts.add(id(thing.source))
            elif isinstance(thing, FunctionVoice) and not inspect.isfunction(thing.function):
                parts.add(id(getattr(thing.function, "__self__", thing.function)))
    return parts


def note(holder: Holder, player: Player) -> None:
    _holders.update(dict.fromkeys(parts_of(player), holder))


def take(holder: Holder, player: Player) -> None:
    """Make all the parts of an opponent the holder's alone."""
    for part in (parts := parts_of(player)):
        if (other := _holders.get(part, holder)) is not holder:
            other.give_up(parts)
        _holders[part] = holder


def release(player: Player) -> None:
    """Let any environment whose opponent shares a part with an agent go on with a copy."""
    for part in (parts := parts_of(player)):
        if (holder := _holders.pop(part, None)) is not None:
            holder.give_up(parts)


def copy_of(player: Player) -> Player:
    """A copy. A failure shows only if it has to play, as its game may never be used again."""
    clone = copy.copy(player)
    try:
        if not (memory := player.memory()):  # its owner may still read its counts
            return player.fork()
        clone.recall(memory)
    except Exception as error:
        return _Missing(f"{player.name} cannot be copied ({error})")
    return clone


class _Missing(Player):
    def act(self, now: Situation, observation: Any = None) -> NoReturn:
        cure = "give each environment an opponent of its own"
        raise TypeError(f"another environment took this opponent, and {self.source}; {cure}")
