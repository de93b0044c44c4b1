"""Tables with headings and figures as people read them, for the terminal and the report."""

import pandas as pd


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


def neighbours(compared: pd.DataFrame) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "Agent": compared.agent,
            "Next": compared.next,
            "Lead in wins": compared.difference.map("{:+.1%}".format),
            "95% interval": _interval(compared, "{:+.1%}"),
            "p": compared.p_value.map(lambda p: f"{p:.3f}" if p >= 0.001 else "<0.001"),
            "Differ": compared.differ.map({True: "yes", False: "not shown"}),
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
    """One game's, with a row for each agent."""
    rows = by_level[by_level.index.isin(labels, level="level")]
    figures = zip(rows.wins, rows.played, rows.score, strict=True)
    cells = pd.Series(
        [f"{w}/{n} ({score:.4g})".removesuffix(" (nan)") for w, n, score in figures], rows.index
    )
    return _with_first_column(cells.unstack("level").reindex(agents, columns=labels), "Level")


def _with_first_column(cells: pd.DataFrame, heading: str) -> pd.DataFrame:
    """From the index. An agent may have the heading for its name."""
    shown = cells.fillna("").rename_axis(index=heading, columns=None)
    return shown.reset_index(allow_duplicates=True)
