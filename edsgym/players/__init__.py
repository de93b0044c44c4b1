"""The one adapter: whatever can play, in any seat of any world, or as a voice of an ensemble."""

import inspect
import os
import pkgutil
from typing import Any

from edsgym._core.opinion import Budget
from edsgym.players.base import Adapter, ScriptAdapter, VoiceAdapter
from edsgym.players.policy import Policy
from edsgym.players.voice import FunctionVoice, Voice

__all__ = ["DEFAULT_STEPS", "Playable", "Policy", "adapt", "as_voice", "budget_of"]

DEFAULT_STEPS = 2000  # about what GVGAI's agents manage in their 40 ms
_NAMED = "edsgym.agents.named:named"  # the registry of agents, which is built on this package

# A name, a voice or a function of (view, budget), a script with `act(state, player)`, or anything
# with `predict`.
Playable = Any


def budget_of(steps: int | None = None, ms: float | None = None) -> Budget:
    return Budget(DEFAULT_STEPS if steps is None and ms is None else steps, ms)


def adapt(given: Playable, budget: Budget | None = None, seed: int | None = None) -> Adapter:
    """With a `seed` of its own, the player pays no heed to an episode's."""
    if isinstance(given, str | os.PathLike):
        given = pkgutil.resolve_name(_NAMED)(os.fspath(given))
    if isinstance(given, type):
        raise TypeError(f"give an instance, {given.__name__}(), and not the class")
    adapter: Adapter
    if isinstance(given, Adapter):
        adapter = given.fork()
    elif hasattr(given, "as_adapter"):
        adapter = given.as_adapter()
    elif isinstance(given, Voice):
        adapter = VoiceAdapter(given)
    elif hasattr(given, "predict"):
        adapter = Policy(given)
    elif hasattr(given, "act"):
        adapter = ScriptAdapter(given)
    elif _takes_two(given):
        adapter = VoiceAdapter(FunctionVoice(given))
    else:
        raise TypeError(
            "a player is a name, a voice, a function of (view, budget), an object with "
            f"act(state, player) or one with predict(observation), not {given!r}"
        )
    adapter.configure(budget or adapter.budget or budget_of(), seed)
    return adapter


def _takes_two(function: Any) -> bool:
    """A Torch module takes what its `forward` does."""
    try:
        inspect.signature(getattr(function, "forward", function)).bind(None, None)
    except (TypeError, ValueError) as error:
        return isinstance(error, ValueError)  # it is compiled, and has no signature
    return True


def as_voice(given: Playable) -> Voice:
    adapter = adapt(given)
    return adapter.source if isinstance(adapter, VoiceAdapter) else adapter
