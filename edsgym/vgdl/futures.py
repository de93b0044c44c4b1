"""What of a state decides whether it can still be won."""

import functools
import random
from collections.abc import Callable

from edsgym.vgdl.effects import AddTimer, KillIfScoreNegative
from edsgym.vgdl.game import Game, State
from edsgym.vgdl.parameters import for_player
from edsgym.vgdl.rules import Timed
from edsgym.vgdl.terminations import Timeout

# The engine's behaviours that read the clock.
CLOCKED = ("produce", "produce_any", "roam_and_produce", "run_and_jump", "run_and_conjure")
OTHER_SEEDS = 100


def future_key(game: Game) -> Callable[[State], bytes]:
    """Of two states with one key, the earlier can be won if the later can.

    The key has the random numbers. It has the clock and the score only if the rules read them.
    """
    rules, effects = game.rules, {type(effect) for effect in game.catalogue.effects()}
    by_score = any(ending.by_score for ending in rules.terminations)
    clock = (
        AddTimer in effects
        or any(isinstance(rule, Timed) for rule in rules.interactions)
        or any(kind.behaviour in CLOCKED for kind in game.catalogue.kinds)
        or any(
            for_player(ending.win, 0) or ending.by_score or ending.use_counter
            for ending in rules.terminations
            if isinstance(ending, Timeout)
        )
    )
    score = by_score or KillIfScoreNegative in effects
    return lambda state: state._essence(clock, score)


def draws(before: State, after: State) -> bool:
    """Whether a random number was drawn on the way from one state to the other."""
    return luck_of(before._essence(False, False)) != luck_of(after._essence(False, False))


def luck_of(key: bytes) -> bytes:
    """The random generator's state, with which the engine's `Header` starts."""
    return key[:8]


@functools.cache
def other_seeds() -> tuple[int, ...]:
    """Scattered, as Java's generator gives nearly the same first number for seeds 0, 1, 2..."""
    rng = random.Random(0)
    return tuple(int(rng.random() * 10**9) for _ in range(OTHER_SEEDS))
