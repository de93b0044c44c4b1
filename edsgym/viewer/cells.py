"""What each kind of object shows as the result of a notebook's cell."""

from html import escape
from typing import TYPE_CHECKING, Any

import numpy as np

from edsgym import render, vgdl
from edsgym._core.opinion import Opinion
from edsgym.game import Game
from edsgym.parts import Pixels, overrides
from edsgym.viewer.opinions import KEY, opinion_table
from edsgym.viewer.tiles import image_address

if TYPE_CHECKING:
    from edsgym.players.network import Network

LONGEST_SETTING = 60  # letters that are shown


def opinion(given: Opinion) -> str:
    return f"{opinion_table(given, {})}<small>{KEY} It spent {given.steps:,} steps.</small>"


def grid_state(state: vgdl.State) -> str:
    return _picture(render.Painter(state.game).frame(state), state)


def territory_state(state: Any) -> str:
    from edsgym.render import territory

    return _picture(territory.frame(state), state)


def tennis_state(state: Any) -> str:
    from edsgym.render import tennis

    return _picture(tennis.frame(state, surface=state.surface), state)


def level(given: vgdl.Level) -> str:
    """Its letters, as only a game knows what they look like."""
    return _text("\n".join(given.rows)) + f"<small>{escape(repr(given))}</small>"


def game(given: Game | vgdl.Game) -> str:
    """Its name, description and settings, and how an episode may start."""
    if not isinstance(given, Game):
        return f"<p><b>{escape(given.name)}</b></p>{_legend(given)}"
    settings = (f"{name}={value!r}"[:LONGEST_SETTING] for name, value in given.settings.items())
    names = [f"Player {seat}" for seat in range(given.players)]
    if overrides(given, "frame"):
        start = _picture(given.frame(given.sample, None, names), given.sample)
    else:
        start = _text(given.text(given.sample, None, names))
    legend = _legend(given) if isinstance(given, vgdl.Game) else ""
    return (
        f"<p><b>{escape(given.name)}</b>. {escape(given.description.partition(chr(10))[0])}</p>"
        f"{start}{legend}<p><small>{escape(', '.join(settings))}</small></p>"
    )


def network(given: "Network") -> str:
    shapes = [weights.shape for weights, _ in given.layers]
    facts = {
        "layers": " → ".join(f"{size:,}" for size in (shapes[0][0], *(out for _, out in shapes))),
        "parameters": f"{sum((inputs + 1) * outputs for inputs, outputs in shapes):,}",
        "objective": given.objective,
        "discount": ", ".join(f"{each:g}" for each in np.ravel(given.discount)),
        "plays": "its likeliest action" if given.deterministic else "a sampled action",
    }
    rows = "".join(f"<tr><th>{name}<td>{fact}" for name, fact in facts.items())
    return f"<p><b>{escape(given.name)}</b></p><table>{rows}</table>"


def _legend(given: vgdl.Game) -> str:
    return _picture(render.Painter(given).legend(), "The sprites")


def _picture(pixels: Pixels, subject: object) -> str:
    source = image_address(pixels)
    return f'<img alt="{escape(str(subject))}" style="display:block;max-width:100%" src="{source}">'


def _text(text: str) -> str:
    return f"<pre>{escape(text)}</pre>"
