"""The statistics of a results table: means by game, win rates, and the Formula-1 ranking."""

from collections.abc import Collection

import pandas as pd
from scipy import stats

from edsgym.tournament.table import FAILED, STOPPED, VOID

F1_POINTS = (25, 18, 15, 12, 10, 8, 6, 4, 2, 1)
NOTHING_SHARED = (
    "the agents cannot be ranked together, as there is no level that all of them have played"
)
_Z = stats.norm.ppf(0.975)


def wilson_interval(wins: "pd.Series[int]", games: "pd.Series[int]") -> pd.DataFrame:
    """The win rate, with Wilson's 95% interval, which stays sound at 0% and 100%."""
    centre = (wins + _Z**2 / 2) / (games + _Z**2)
    reach = _Z * (wins * (games - wins) / games + _Z**2 / 4) ** 0.5 / (games + _Z**2)
    rates = {"win_rate": wins / games, "low": centre - reach, "high": centre + reach}
    return pd.DataFrame(rates).round(12).clip(0, 1)


def with_forfeits(table: pd.DataFrame, cooperative: Collection[str] = ()) -> pd.DataFrame:
    """The table with the `points` of each row: 1 for a win, and a half for a draw.

    An agent that fails has lost, with the worst score that anyone has on that level. Its opponent
    has won, with the best; or has lost too, if the two were to cooperate.
    """
    if "points" in table:
        return table
    void, beaten = table.outcome == VOID, table.outcome == FAILED
    if cooperative:
        beaten |= void & table.game.isin(cooperative)
    points = table.outcome.map({"win": 1, VOID: 1, "draw": 0.5, STOPPED: 0.5}).fillna(0)
    table = table.assign(points=points.mask(beaten, 0))
    if "score" in table and (void | beaten).any():
        scores = table.groupby([name for name in ("game", "level") if name in table]).score
        best = table.score.mask(void, scores.transform("max"))
        table["score"] = best.mask(beaten, scores.transform("min"))
    return table


def shared(table: pd.DataFrame, within: list[str]) -> pd.DataFrame:
    """The rows on which agents can be compared: as many runs of each level for each of them.

    They are those that have played in the same group of the columns `within`, or else all.
    """
    if "level" not in table:
        return table
    agents = table.groupby(within).agent.transform("nunique") if within else table.agent.nunique()
    own = table.sort_values("run", kind="stable").groupby(["game", "level", "agent"])
    counted = table.assign(place=own.cumcount())
    present = counted.groupby(["game", "level", "place"]).agent.transform("size")
    return table[present == agents]


def summarise(table: pd.DataFrame, groups: list[str]) -> pd.DataFrame:
    """A game that was forfeited has no length."""
    table = with_forfeits(table)
    marked = table.assign(won=table.points == 1, failed=table.outcome == FAILED)
    marked["ticks"] = marked.ticks.mask(marked.outcome.isin([FAILED, VOID]))
    grouped = marked.groupby(groups)
    summary = grouped.agg(
        played=("won", "size"),
        wins=("won", "sum"),
        failed=("failed", "sum"),
        score=("score", "mean"),
        ticks=("ticks", "mean"),
    )
    counts = summary.played.unique()
    factors = summary.played.map(dict(zip(counts, stats.t.ppf(0.975, counts - 1), strict=True)))
    reach = factors * grouped.score.sem()  # Student's 95% interval, which one game does not have
    return summary.join(wilson_interval(summary.wins, summary.played)).assign(
        score_low=summary.score - reach, score_high=summary.score + reach
    )


def by_game(table: pd.DataFrame) -> pd.DataFrame:
    """A row for each game and agent, from the episodes that the game's agents share.

    Where they share none, each has its own figures, and no points.
    """
    common = shared(table := with_forfeits(table), ["game"])
    apart = table[~table.game.isin(common.game.unique())]
    summary = summarise(pd.concat([common, apart]), ["game", "agent"])
    summary["points"] = 0
    for _, rivals in summary.groupby("game"):
        # More wins, then a higher mean score, then fewer ticks. Agents equal in all share a place.
        # One that never finished a game comes last.
        measures = rivals.failed < rivals.played, rivals.win_rate, rivals.score.round(9)
        merits = list(zip(*measures, -rivals.ticks.fillna(0), strict=True))
        places = [sum(other > merit for other in merits) for merit in merits]
        points = [F1_POINTS[place] if place < len(F1_POINTS) else 0 for place in places]
        summary.loc[rivals.index, "points"] = points
    summary.loc[summary.failed == summary.played, "points"] = 0
    summary.loc[summary.index.isin(apart.game.unique(), level="game"), "points"] = 0
    return summary


def ranking(table: pd.DataFrame) -> pd.DataFrame:
    """A row for each agent, best first, from the episodes that all share.

    `games_won` counts the games that it won at least once.
    """
    if (common := shared(table := with_forfeits(table), [])).empty:
        raise ValueError(NOTHING_SHARED)
    games = by_game(common)
    totals = (
        games.assign(games_won=games.wins > 0)
        .groupby("agent")[["points", "played", "wins", "games_won", "failed"]]
        .sum()
    )
    totals = totals.join(wilson_interval(totals.wins, totals.played))
    columns = ["points", "win_rate", "low", "high", "games_won", "played", "wins", "failed"]
    return totals[columns].sort_values(["points", "win_rate"], ascending=False)
