"""A swarm's turn in three pictures: what it wants, what it fears, and who helps whom."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from edsgym._core.territory.engine import State
from edsgym._core.territory.records import Plan
from edsgym.render.lettering import BRIGHT, DIM
from edsgym.render.palette import OUTLINE, RGB, Pixels
from edsgym.render.territory import symbols
from edsgym.render.territory.canvas import Canvas, Hexes, mix
from edsgym.render.territory.picture import army_places, draw_armies, draw_land

_PALE: RGB = (236, 234, 226)
_OWN: RGB = (120, 124, 144)
_CALL: RGB = (255, 200, 30)
_HELP: RGB = (20, 190, 90)
_CAPTION_HEIGHT = 92


def value_map(state: State, plan: Plan, size: int | None = None) -> Pixels:
    """What each cell is worth to the swarm that made the plan."""
    lines = ["What each cell is worth to the swarm:", "its points, weighted by what is scarce."]
    return _heat(state, plan, plan.value, (226, 160, 0), ["Value", *lines], size)


def danger_map(state: State, plan: Plan, size: int | None = None) -> Pixels:
    """The enemy power that threatens each cell, as the swarm that made the plan sees it."""
    lines = ["The enemy power that is in each cell,", "or could step into it this turn."]
    return _heat(state, plan, plan.danger, (232, 84, 60), ["Danger", *lines], size)


def negotiation(state: State, plan: Plan, size: int | None = None) -> Pixels:
    """Each army's intent, who called for help, and who gave up an intent to come."""
    seen, hexes = state.seen_by(plan.player), Hexes(state.board, size)
    canvas = Canvas(hexes.width, hexes.height + _CAPTION_HEIGHT)
    intents = {intent.slot: intent for intent in plan.intents}
    callers = [each for each in plan.intents if each.calls and each.follows == each.slot]
    wanted = {intent.target for intent in callers}
    fills = {cell: mix(_PALE, _CALL, 0.6 * (cell in wanted)) for cell in seen.cells}
    draw_land(canvas, hexes, seen, fills)
    places = army_places(hexes, seen)
    starts = {a.slot: places[a.player, a.cell] for a in seen.armies if a.player == plan.player}
    for intent in sorted(plan.intents, key=lambda each: each.follows != each.slot):
        start, helps = starts[intent.slot], intent.follows != intent.slot
        if helps and intent.target is not None:
            canvas.dots(start, hexes.footing(intent.target), _OWN, hexes.size / 20)
        if (target := intents[intent.follows].target) is not None:
            colour = _HELP if helps else _CALL if intent.calls else _OWN
            symbols.order(canvas, start, hexes.footing(target), hexes.size, colour)
    draw_armies(canvas, hexes, seen)
    for intent in callers:
        at, half = starts[intent.slot] - 0.68j * hexes.size, 0.52 * hexes.size
        canvas.line([at - half, at + half], OUTLINE, 0.46 * hexes.size)
        canvas.words(at, "help!", hexes.size * 0.38, _CALL)

    came = sum(intent.follows != intent.slot for intent in plan.intents)
    _caption(canvas, hexes, [f"Negotiation: {len(callers)} called for help, {came} came"])
    key = {"follows its own intent": _OWN, "calls for help": _CALL, "comes to help": _HELP}
    for index, words in enumerate(
        [*key, "the intent it gave up", "stays where it is", "target of a call"]
    ):
        at = complex(hexes.width / 2 - 160 + 180 * (index % 2), hexes.height + 40 + index // 2 * 20)
        if words in key:
            canvas.arrow(at - 13, at + 13, key[words], 5, DIM)
        elif index == 3:
            canvas.dots(at - 11, at + 11, DIM, 2)
        elif index == 4:
            symbols.order(canvas, at, at, 18, _OWN)
        else:
            canvas.disc(at, 8, mix(_PALE, _CALL, 0.6))
        canvas.words(at + 20, words, 14, DIM, "lm")
    return canvas.pixels()


def plan_picture(state: State, plan: Plan, size: int | None = 28) -> Pixels:
    """All three, side by side."""
    return np.hstack([draw(state, plan, size) for draw in (value_map, danger_map, negotiation)])


def _heat(
    state: State,
    plan: Plan,
    heat: NDArray[np.float64],
    colour: RGB,
    caption: Sequence[str],
    size: int | None,
) -> Pixels:
    seen, hexes = state.seen_by(plan.player), Hexes(state.board, size)
    canvas = Canvas(hexes.width, hexes.height + _CAPTION_HEIGHT)
    cells, most = seen.cells, max(heat.max(), 1)
    draw_land(canvas, hexes, seen, {cell: mix(_PALE, colour, heat[cell] / most) for cell in cells})
    draw_armies(canvas, hexes, seen)
    for cell in cells:
        if heat[cell]:
            at = hexes.centre(cell) - 0.54j * hexes.size
            canvas.words(at, f"{heat[cell]:.0f}", hexes.size * 0.42, OUTLINE)
    _caption(canvas, hexes, caption)
    return canvas.pixels()


def _caption(canvas: Canvas, hexes: Hexes, lines: Sequence[str]) -> None:
    middle = complex(hexes.width / 2, hexes.height)
    canvas.words(middle + 16j, lines[0], 19, BRIGHT)
    for row, line in enumerate(lines[1:]):
        canvas.words(middle + 46j + 21j * row, line, 14, DIM)
