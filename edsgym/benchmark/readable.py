"""A study's tables with headings and figures as people read them."""

from html import escape
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from edsgym.benchmark.scores import MEASURES
from edsgym.tournament.readable import DIFFER, p_value

if TYPE_CHECKING:
    from edsgym.benchmark.study import Study


def _estimates(rows: pd.DataFrame, columns: str, form: str) -> list[str]:
    """Three columns, as a value with its interval."""
    return [
        "-"
        if np.isnan(value)
        else f"{value:{form}}" + f" ({low:{form}} to {high:{form}})" * (low <= high)
        for value, low, high in rows[columns.split()].to_numpy(float).tolist()
    ]


def iqm(study: "Study") -> pd.DataFrame:
    columns = {
        f"IQM of normalised {measure}": _estimates(study.iqm(measure), "value low high", "z.2f")
        for measure in MEASURES
    }
    return pd.DataFrame({"Entrant": list(study)} | columns)


def by_game(rows: pd.DataFrame) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "Game": rows.index.get_level_values("game"),
            "Entrant": rows.index.get_level_values("agent"),
            "Wins": _estimates(rows, "win_rate low high", "z.0%"),
            "Score": _estimates(rows, "score score_low score_high", "z.1f"),
        }
    )


def comparisons(rows: pd.DataFrame) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "Measure": rows.measure,
            "First": rows["first"],
            "Second": rows["second"],
            "Lead": _estimates(rows, "difference low high", "z.2f"),
            "p": rows.p_value.map(p_value),
            "Differ": rows.differ.map(DIFFER),
            "P(improvement)": _estimates(
                rows, "improvement improvement_low improvement_high", ".2f"
            ),
        }
    )


def as_text(study: "Study") -> str:
    tables = [by_game(study.by_game())] if study else []
    tables += [iqm(study), comparisons(study.comparisons())] if study.pooled else []
    texts = [table.to_string(index=False) for table in tables if len(table)]
    return "\n\n".join([*texts, study.summary()])


def as_html(study: "Study") -> str:
    table = iqm(study).to_html(index=False, border=0) if study.pooled else ""
    return f"{table}<p>{escape(study.summary())}</p>"
