"""How hard a level is for a planner: the smallest budget with which it wins."""

from collections.abc import Iterable
from typing import Any

from edsgym._core.grid.engine import CrowdingError
from edsgym.arguments import checked_seed, whole
from edsgym.players import Playable
from edsgym.playing import seating
from edsgym.registry import make_game

BUDGETS = (8, 16, 32, 64, 128, 256, 512, 1024, 2048, 4096)  # steps a move
SEEDS = 5


def smallest_budget(
    game: Any,
    player: Playable = "Council",
    /,
    *,
    budgets: Iterable[int] = BUDGETS,
    seeds: int = SEEDS,
    seed: int = 0,
    **settings: Any,
) -> int | None:
    """The fewest steps a move with which the player wins on most seeds, or None if none will do.

    The `budgets` are tried from the smallest up, as a larger one does not always play better. Each
    has the episodes of `edsgym.play` with so many `seeds`, from `seed` on. Other keywords are the
    game's settings, such as `level`.
    """
    game, seed, seeds = make_game(game, **settings), checked_seed(seed), whole("seeds", seeds)
    if not (steps := sorted(whole("a budget", each) for each in budgets)):
        raise ValueError("budgets is empty")
    for budget in steps:
        wins = losses = 0
        while 2 * wins <= seeds and 2 * losses < seeds:  # until the rest can change nothing
            won = _wins(game, player, seed + wins + losses, budget)
            wins, losses = wins + won, losses + (not won)
        if 2 * wins > seeds:
            return budget
    return None


def _wins(game: Any, player: Playable, seed: int, steps: int) -> bool:
    runner, seed = seating(game, player, seed, steps, None, {})
    if (own := runner.players[0].budget) is None or own.steps != steps:
        raise ValueError(f"{runner.players[0].name} has a budget of its own, or takes none")
    runner.keeps_states, runner.explained = False, ()
    try:
        return runner.play(seed).outcomes[0] == "win"
    except CrowdingError:  # a loss, as it is to a planner
        return False
