"""What happens in a tick, in the words of the game's rules."""

import dataclasses
from typing import SupportsIndex

from edsgym._core.grid.engine import MOST_TRACED, traced_step
from edsgym.vgdl.actions import Action
from edsgym.vgdl.game import State
from edsgym.vgdl.rules import Timed
from edsgym.vgdl.terminations import LAST_TICK
from edsgym.vgdl.writer import ending_line, interaction_line

Party = tuple[int, int, int, int, int, bool]  # its kind, its place before and after, and its death


def trace(state: State, *actions: SupportsIndex) -> list[str]:
    """The lines that tell of the tick that these actions would play. The state stays as it is.

    The first names the moves. One follows for each effect that is applied, with the sprites'
    columns and rows, and one for the ending, if there is one.
    """
    if not isinstance(state, State):
        raise TypeError(f"only a grid game's rules can be traced, and not {state!r}")
    if state.over:
        return []
    after, firings, ending = traced_step(state, *actions)
    rules, players = state.game.rules, range(state.game.players)
    lines = [f"Tick {after.tick}: {', '.join(Action(int(each)).name for each in actions)}"]
    later_scores = [*(each[3] for each in firings[1:]), after.scores]
    for (number, first, second, scores), later in zip(
        firings[:MOST_TRACED], later_scores, strict=False
    ):
        rule = rules.interactions[number]
        if isinstance(rule, Timed) and rule.every:  # VGDL cannot say every start of such a rule
            rule = dataclasses.replace(rule, start=0)
        line = interaction_line(rule)
        facts = [_told(state, party) for party in (first, second) if party]
        facts = facts or ["its timer has run out"]
        if any(gains := [later[player] - scores[player] for player in players]):
            facts.append("score " + ", ".join(f"{gain:+.12g}" for gain in gains))
        lines.append(f"  {line}: {'; '.join(facts)}")
    if len(firings) > MOST_TRACED:
        lines.append(f"  and more, beyond the {MOST_TRACED:,} effects that are listed")
    if ending is not None:
        cause = f"the limit of {LAST_TICK + 1:,} ticks"
        cause = cause if ending < 0 else ending_line(rules.terminations[ending])
        lines.append(f"  Ended by {cause}: {', '.join(map(str, after.outcomes))}")
    return lines


def _told(state: State, party: Party) -> str:
    kind, x, y, new_x, new_y, died = party
    text = f"{state.game.catalogue.names[kind]} at {_cell(state, x, y)}"
    if (new_x, new_y) != (x, y):
        text += f" goes to {_cell(state, new_x, new_y)}"
    return text + " is removed" * died


def _cell(state: State, x: int, y: int) -> str:
    return f"({round(x / state.block, 2):g}, {round(y / state.block, 2):g})"
