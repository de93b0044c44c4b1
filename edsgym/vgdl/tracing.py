"""What happens in a tick, in the words of the game's rules."""

from collections.abc import Iterator, Sequence
from typing import Any, SupportsIndex

from edsgym._core.grid.engine import MOST_TRACED, bodies, traced_step
from edsgym.vgdl.actions import Action
from edsgym.vgdl.game import State
from edsgym.vgdl.structs import NONE
from edsgym.vgdl.terminations import LAST_TICK
from edsgym.vgdl.writer import ending_line, rule_text

Glimpse = dict[str, Any]  # a sprite at one moment, as in `_core/grid/tracing.pxi`


def trace(state: State, *actions: SupportsIndex) -> list[str]:
    """The lines that tell of the tick that these actions would play. The state stays as it is.

    The first names the moves. One follows for each sprite that another makes, and for each effect
    that is applied, with the sprites' columns and rows. Then come the velocities under continuous
    physics, in pixels a tick, and the ending, if there is one.
    """
    if not isinstance(state, State):
        raise TypeError(f"only a grid game's rules can be traced, and not {state!r}")
    if state.over:
        return []
    after, events, ending = traced_step(state, *actions)
    lines = [f"Tick {after.tick}: {', '.join(Action(int(each)).name for each in actions)}"]
    effects = [each for each in events if each["interaction"] != NONE]
    later_scores = iter([*(each["scores"] for each in effects[1:]), after.scores])
    for event in events[:MOST_TRACED]:
        if event["interaction"] != NONE:
            lines.append(f"  {_effect(state, event, next(later_scores))}")
        elif (maker := event["maker"]) == NONE:
            lines[-1] += f"; makes {_placed(state, event['after'][1])}"
        else:
            name = state.game.catalogue.names[maker]
            lines.append(f"  {name} makes {_placed(state, event['after'][1])}")
    if len(events) > MOST_TRACED:
        lines.append(f"  and more, beyond the {MOST_TRACED:,} events that are listed")
    lines += [f"  {line}" for line in _velocities(state, bodies(after))]
    if ending is not None:
        cause = f"the limit of {LAST_TICK + 1:,} ticks"
        cause = cause if ending < 0 else ending_line(state.game.rules.terminations[ending])
        lines.append(f"  Ended by {cause}: {', '.join(map(str, after.outcomes))}")
    return lines


def _effect(state: State, event: dict[str, Any], later_scores: Sequence[float]) -> str:
    pairs = zip(event["before"], event["after"], strict=True)
    facts = [_told(state, before, after) for before, after in pairs if before["kind"] != NONE]
    facts = facts or ["its timer has run out"]
    gains = [later_scores[seat] - event["scores"][seat] for seat in range(state.game.players)]
    if any(gains):
        facts.append("score " + ", ".join(f"{gain:+.12g}" for gain in gains))
    return f"{rule_text(state.game.rules.interactions[event['interaction']])}: {'; '.join(facts)}"


def _told(state: State, before: Glimpse, after: Glimpse) -> str:
    text = _placed(state, before) + f" with velocity {_velocity(before)}" * _moves(before)
    changes = [f"goes to {_cell(state, after)}"] * (_cell(state, after) != _cell(state, before))
    changes += [f"gets velocity {_velocity(after)}"] * (_velocity(after) != _velocity(before))
    changes += ["is removed"] * (after["dead"] > before["dead"])
    return f"{text} {' and '.join(changes)}".rstrip()


def _velocities(state: State, sprites: list[Glimpse]) -> Iterator[str]:
    for sprite in sprites:
        kind = state.game.catalogue.kinds[sprite["kind"]]
        if not sprite["dead"] and (_moves(sprite) or kind.role == "avatar"):
            rotation = f" and rotation {_rounded(sprite['rotation'])}" * kind.rotates
            yield f"{_placed(state, sprite)} has velocity {_velocity(sprite)}{rotation}"


def _moves(sprite: Glimpse) -> bool:
    return bool(sprite["velocity_x"] or sprite["velocity_y"])


def _placed(state: State, sprite: Glimpse) -> str:
    return f"{state.game.catalogue.names[sprite['kind']]} at {_cell(state, sprite)}"


def _cell(state: State, sprite: Glimpse) -> str:
    return f"({_rounded(sprite['x'] / state.block)}, {_rounded(sprite['y'] / state.block)})"


def _velocity(sprite: Glimpse) -> str:
    return f"({_rounded(sprite['velocity_x'])}, {_rounded(sprite['velocity_y'])})"


def _rounded(value: float) -> str:
    return f"{round(value, 2) + 0.0:g}"  # the sum turns -0 into 0
