"""The statistics of a results table: means by game, win rates, and the Formula-1 ranking."""

import pandas as pd
from scipy import stats

from edsgym.tournament.table import FAILED, VOID

F1_POINTS = (25, 18, 15, 12, 10, 8, 6, 4, 2, 1)
_Z = stats.norm.ppf(0.975)


def wilson_interval(wins: "pd.Series[int]", games: "pd.Series[int]") -> pd.DataFrame:
    """The win rate, with Wilson's 95% interval, which stays sound at 0% and 100%."""
    centre = (wins + _Z**2 / 2) / (games + _Z**2)
    reach = _Z * (wins * (games - wins) / games + _Z**2 / 4) ** 0.5 / (games + _Z**2)
    rates = {"win_rate": wins / games, "low": centre - reach, "high": centre + reach}
    return pd.DataFrame(rates).round(12).clip(0, 1)


def summarise(table: pd.DataFrame, groups: list[str]) -> pd.DataFrame:
    """A failed game is not won, and has no score or length. A void one is left out."""
    table = table[table.outcome != VOID]
    marked = table.assign(won=table.outcome == "win", failed=table.outcome == FAILED)
    marked[["score", "ticks"]] = marked[["score", "ticks"]].mask(marked.failed, axis=0)
    grouped = marked.groupby(groups)
    summary = grouped.agg(
        played=("won", "size"),
        wins=("won", "sum"),
        failed=("failed", "sum"),
        score=("score", "mean"),
        ticks=("ticks", "mean"),
    )
    counts = (finished := summary.played - summary.failed).unique()
    factors = finished.map(dict(zip(counts, stats.t.ppf(0.975, counts - 1), strict=True)))
    reach = factors * grouped.score.sem()  # Student's 95% interval, which one game does not have
    return summary.join(wilson_interval(summary.wins, summary.played)).assign(
        score_low=summary.score - reach, score_high=summary.score + reach
    )


def by_game(table: pd.DataFrame) -> pd.DataFrame:
    """A row for each game and agent."""
    summary = summarise(table, ["game", "agent"])
    summary["points"] = 0
    for _, rivals in summary.groupby("game"):
        # More wins, then a higher mean score, then fewer ticks. Agents equal in all share a place.
        # One that never finished a game comes last.
        measures = rivals.failed < rivals.played, rivals.win_rate, rivals.score.round(9)
        merits = list(zip(*measures, -rivals.ticks, strict=True))
        places = [sum(other > merit for other in merits) for merit in merits]
        points = [F1_POINTS[place] if place < len(F1_POINTS) else 0 for place in places]
        summary.loc[rivals.index, "points"] = points
    summary.loc[summary.failed == summary.played, "points"] = 0
    return summary


def ranking(table: pd.DataFrame) -> pd.DataFrame:
    """A row for each agent, best first. `games_won` counts the games that it won at least once."""
    games = by_game(table)
    totals = (
        games.assign(games_won=games.wins > 0)
        .groupby("agent")[["points", "played", "wins", "games_won", "failed"]]
        .sum()
    )
    totals = totals.join(wilson_interval(totals.wins, totals.played))
    columns = ["points", "win_rate", "low", "high", "games_won", "played", "wins", "failed"]
    return totals[columns].sort_values(["points", "win_rate"], ascending=False)
