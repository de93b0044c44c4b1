"""Tables with headings and figures as people read them, for the terminal and the report."""

import math
from typing import TYPE_CHECKING

import pandas as pd

from edsgym.tournament.ranking import NOTHING_SHARED

if TYPE_CHECKING:
    from edsgym.tournament.results import Results

DIFFER = {True: "yes", False: "not shown"}


def p_value(p: float) -> str:
    return "-" if math.isnan(p) else "<0.001" if p < 0.001 else f"{p:.3f}"


def _interval(rows: pd.DataFrame, form: str) -> "pd.Series[str]":
    return rows.low.map(f"{form} to ".format) + rows.high.map(form.format)


def ranking(ranked: pd.DataFrame) -> pd.DataFrame:
    shown = pd.DataFrame(
        {
            "Agent": ranked.index,
            "F1 points": ranked.points,
            "Wins": ranked.win_rate.map("{:.1%}".format),
            "95% interval": _interval(ranked, "{:.1%}"),
            "Games won once": ranked.games_won,
            "Played": ranked.played,
        }
    )
    return shown.assign(Failed=ranked.failed) if ranked.failed.any() else shown


def by_game(rows: pd.DataFrame) -> pd.DataFrame:
    names = {name.title(): rows.index.get_level_values(name) for name in ("game", "agent")}
    wins = {"Wins": rows.win_rate.map("{:.1%}".format), "95% interval": _interval(rows, "{:.1%}")}
    return pd.DataFrame(names | wins | {"Played": rows.played})


def ranked_on(results: "Results") -> tuple[pd.DataFrame | None, str]:
    """The ranking, if there can be one, and a sentence on any episodes that it leaves out."""
    try:
        ranked = results.ranking()
    except ValueError as error:
        if str(error) != NOTHING_SHARED:
            raise
        return None, f"{NOTHING_SHARED.capitalize()}."
    if (used := ranked.played.sum()) == len(results.rows):
        return ranked, ""
    return ranked, (
        f"The ranking rests on {used:,} of {len(results.rows):,} episodes: those of the levels "
        "that every agent has played, with as many runs for each."
    )


def neighbours(compared: pd.DataFrame) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "Agent": compared.agent,
            "Next": compared.next,
            "Lead in wins": compared.difference.map("{:+.1%}".format),
            "95% interval": _interval(compared, "{:+.1%}"),
            "p": compared.p_value.map(p_value),
            "Differ": compared.differ.map(DIFFER),
        }
    )


def ratings(rated: pd.DataFrame) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "Agent": rated.index,
            "Elo": rated.rating.map("{:+.0f}".format),
            "95% interval": _interval(rated, "{:+.0f}"),
            "Played": rated.played,
        }
    )


def head_to_head(rates: pd.DataFrame, order: list[str]) -> pd.DataFrame:
    shown = rates.reindex(index=order, columns=order).map("{:.0%}".format, na_action="ignore")
    return _with_first_column(shown, "Wins of, against")


def levels(by_level: pd.DataFrame, labels: list[str], agents: list[str]) -> pd.DataFrame:
    """The results on one game's levels, with a row for each agent."""
    rows = by_level[by_level.index.isin(labels, level="level")]
    figures = zip(rows.wins, rows.played, rows.score, strict=True)
    cells = pd.Series(
        [f"{w}/{n} ({score:.4g})".removesuffix(" (nan)") for w, n, score in figures], rows.index
    )
    return _with_first_column(cells.unstack("level").reindex(agents, columns=labels), "Level")


def _with_first_column(cells: pd.DataFrame, heading: str) -> pd.DataFrame:
    """Make the index the first column. An agent may have the heading for its name."""
    shown = cells.fillna("").rename_axis(index=heading, columns=None)
    return shown.reset_index(allow_duplicates=True)
