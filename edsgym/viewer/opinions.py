"""An opinion as an HTML table, with a row for each voice and a column for each action."""

import itertools
import math
from collections.abc import Mapping
from html import escape

from edsgym._core.opinion import Opinion

MOST_ACTIONS, MOST_LINE = 7, 24  # that are shown
KEY = "The large number is a voice's value for the action, and the small one its simulations."
_CHOSEN = ' style="outline:2px solid #d69e00;outline-offset:-2px"'


def name_of(action: int, names: Mapping[int, str]) -> str:
    return names.get(action) or str(getattr(action, "name", action))


def opinion_table(opinion: Opinion, names: Mapping[int, str], lines: bool = True) -> str:
    """Where there are many actions, it shows those that were chosen or looked at most.

    Leave out the `lines` where a move is an array, and the numbers in them would say nothing.
    """
    actions = list(names) if 0 < len(names) <= MOST_ACTIONS else _foremost(opinion)
    heads = (escape(name_of(action, names)) for action in actions)
    has_cells = len(actions) > 1
    rows = ["<table>", *["<tr><th>" + "<th>".join(heads)] * has_cells]
    for place, each in enumerate(opinion.heard or (opinion,)):
        followed, notes = not opinion.heard or place == opinion.taken, []
        if place == opinion.taken:
            notes.append("is followed")
        if followed or each.confidence:
            notes += [f"expects {each.value:z.3g}"] * (not has_cells)
            notes += [f"intends {_line(each, names)}"] * lines
        else:
            notes.append("abstains")
        words = f"<b>{escape(each.voice)}</b> {escape(', and '.join(notes))}"
        rows.append(f'<tr><td colspan="{len(actions)}" style="text-align:left">{words}')
        if has_cells and (followed or each.values or each.vetoes):
            rows += ["<tr>", *(_cell(each, action, followed) for action in actions)]
    return "".join(rows) + "</table>"


def _foremost(opinion: Opinion) -> list[int]:
    found = [opinion.action, *(each.action for each in opinion.heard if each.confidence)]
    for each in (opinion, *opinion.heard):
        values = each.values_among(each.values)
        ranks = sorted((-each.visits.get(key, 0), -value, key) for key, value in values.items())
        found += [*(key for _, _, key in ranks), *each.vetoes]
    return sorted(itertools.islice(dict.fromkeys(found), MOST_ACTIONS))


def _cell(opinion: Opinion, action: int, followed: bool) -> str:
    value, visits = opinion.values.get(action, math.nan), opinion.visits.get(action)
    words = "veto" if action in opinion.vetoes else "" if math.isnan(value) else f"{value:z.3g}"
    mark = _CHOSEN if followed and action == opinion.action else ""
    return f"<td{mark}>{words or '·'}" + (f" <small>{visits:,}</small>" if visits and words else "")


def _line(opinion: Opinion, names: Mapping[int, str]) -> str:
    line = opinion.line or (opinion.action,)
    runs = ((action, len(list(run))) for action, run in itertools.groupby(line[:MOST_LINE]))
    words = (name_of(action, names) + f" ({count} times)" * (count > 1) for action, count in runs)
    return ", ".join(words) + ", …" * (len(line) > MOST_LINE)
