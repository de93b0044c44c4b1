"""What is unusual about the start of a level, so that results on it could mislead."""

import itertools

from edsgym.games.xsb import is_sokoban
from edsgym.vgdl import Action, CrowdingError, State, trace
from edsgym.vgdl.futures import draws, other_seeds


def decided_at_start(state: State) -> str:
    """Why a level is won without a move, or ends whatever the first one is; or else ""."""
    idle = (Action.NIL,) * state.game.players
    if state.tick or (after := _after(state, idle)) is None:
        return ""
    is_won = after.outcomes == ("win",)
    choices = itertools.product(*map(state.actions_of, state.movers))
    for moves in [idle] if is_won else choices:
        ends = [_after(state, moves)]
        if ends[0] is not None and draws(state, ends[0]):
            ends += [_after(state.copy(seed), moves) for seed in other_seeds()]
        if any(end is None or end.outcomes != after.outcomes for end in ends):
            return ""
    if is_won and is_sokoban(state.game):
        return "every box starts on a goal, so it is already won and no move is needed"
    ending = trace(state, *idle)[-1].strip().removeprefix("Ended by ")
    if is_won:
        return f"it is already won, and no move is needed ({ending})"
    return f"it {'is lost' if len(idle) == 1 else 'ends'} whatever the first move is ({ending})"


def _after(state: State, moves: tuple[Action, ...]) -> State | None:
    """The state that follows, if the game ends there."""
    try:
        (after := state.copy()).step(*moves)
    except CrowdingError:
        return None
    return after if after.over else None
