"""What of a state decides whether it can still be won."""

from collections.abc import Callable

from edsgym.vgdl.effects import AddTimer, KillIfScoreNegative
from edsgym.vgdl.game import Game, State
from edsgym.vgdl.parameters import for_player
from edsgym.vgdl.rules import Timed
from edsgym.vgdl.terminations import Timeout

# The engine's behaviours that read the clock.
CLOCKED = ("produce", "produce_any", "roam_and_produce", "run_and_jump", "run_and_conjure")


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
