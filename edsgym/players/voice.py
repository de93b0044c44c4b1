"""A voice is anything that gives an opinion on a move: a planner, an ensemble, or your own code."""

import functools
import math
import numbers
import operator
from collections.abc import Callable, Set
from typing import Any, Protocol, SupportsIndex, runtime_checkable

from edsgym._core.model import View
from edsgym._core.opinion import Budget, Opinion
from edsgym.game import Game
from edsgym.parts import EnvPart

_REAL, _SET = (float, numbers.Real), (frozenset, Set)  # an abstract class alone is slow to test


@runtime_checkable
class Voice(Protocol):
    """Subclass this for a voice with a memory; only `opinion` is required."""

    @property
    def name(self) -> str:
        return type(self).__name__

    def opinion(self, view: View, budget: Budget) -> Opinion:
        """The view is the voice's own, to step and copy as it likes."""
        raise NotImplementedError(f"{type(self).__name__} needs an opinion(view, budget) method")

    def played(self, action: int | None) -> None:
        """Take note of the action that was really played; it is None if more has happened since."""
        return

    def reset(self) -> None:
        """Forget the episode."""
        return


VoiceFunction = Callable[[View, Budget], Opinion | SupportsIndex]


class FunctionVoice(Voice):
    def __init__(self, function: VoiceFunction) -> None:
        self.function = function

    @property
    def name(self) -> str:
        return getattr(self.function, "__name__", type(self.function).__name__)

    def opinion(self, view: View, budget: Budget) -> Opinion:
        return self.function(view, budget)  # type: ignore[return-value]  # `consult` checks it

    def __repr__(self) -> str:
        return self.name


def takes_part(voice: Voice, view: View) -> bool:
    """A voice with no method of this name always does."""
    return not hasattr(voice, "takes_part") or bool(voice.takes_part(view))


def consult(voice: Voice, view: View, budget: Budget) -> Opinion:
    """Ask a voice about its own copy of the view, and check what it answers."""
    opinion: object = voice.opinion(view.copy(), budget)
    if not isinstance(opinion, Opinion):
        if not hasattr(type(opinion), "__index__"):
            raise TypeError(f"the voice {voice.name} gave {opinion!r}, not an Opinion or an action")
        opinion = Opinion(operator.index(opinion), voice=voice.name)  # type: ignore[arg-type]
    if opinion.action not in view.actions:
        raise ValueError(f"the voice {voice.name} chose {opinion.action!r}, not in {view.actions}")
    if not isinstance(opinion.value, _REAL) or math.isnan(opinion.value):
        raise ValueError(f"the voice {voice.name} gave the value {opinion.value!r}, not a number")
    if not (isinstance(opinion.confidence, _REAL) and 0 <= opinion.confidence <= 1):
        given = f"the confidence {opinion.confidence!r}"
        raise ValueError(f"the voice {voice.name} gave {given}, not a number from 0 to 1")
    if not isinstance(opinion.vetoes, _SET):
        raise ValueError(f"the voice {voice.name} gave the vetoes {opinion.vetoes!r}, not a set")
    return opinion if opinion.voice else _replaced(opinion, voice=voice.name)


def _replaced(opinion: Opinion, **changes: Any) -> Opinion:
    """`dataclasses.replace` would take longer than a quick voice's whole move."""
    vars(changed := object.__new__(type(opinion))).update(vars(opinion), **changes)
    return changed


def listed_opinion(opinion: Opinion, game: Game) -> Opinion:
    """The same opinion, with actions that an environment's `step` takes as themselves."""
    return _listed(opinion, _listed_actions(game.env_part))


@functools.lru_cache(maxsize=8)
def _listed_actions(part: EnvPart) -> dict[int, Any]:
    return {action: part.as_listed(action) for action in part.action_names}


def _listed(opinion: Opinion, known: dict[int, Any]) -> Opinion:
    def listed(action: int) -> Any:
        return known.get(action, action)

    return _replaced(
        opinion,
        action=listed(opinion.action),
        values={listed(action): value for action, value in opinion.values.items()},
        visits={listed(action): count for action, count in opinion.visits.items()},
        vetoes=frozenset(map(listed, opinion.vetoes)),
        line=tuple(map(listed, opinion.line)),
        heard=tuple([_listed(each, known) for each in opinion.heard]),
    )
