"""A tournament as images, and as one HTML page that holds them all."""

import functools
import re
from collections.abc import Iterator
from contextlib import suppress
from html import escape
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import quote

import pandas as pd

from edsgym.tournament import plots, readable
from edsgym.tournament.page import Page, html_table
from edsgym.tournament.ranking import F1_POINTS

if TYPE_CHECKING:
    from edsgym.tournament.results import Results

RANKING = f"""<h2>Ranking</h2>
<p>In each game the agents are placed by wins, then by mean score, then by fewest ticks, and get
{", ".join(map(str, F1_POINTS))} points. Agents equal in all three get the same points. An agent
that fails in an episode has forfeited it.</p>"""
GAMES = """<h2>Game by game</h2>
<p>Under each figure are the games won and played on each level, with the mean score.</p>"""
NEIGHBOURS = """<h2>Which neighbours differ</h2>
<p>Each agent's wins are compared with the next one's on the same seeds, by a paired t-test. They
differ if that holds at 5% after Benjamini and Hochberg's correction for the number of tests.</p>
"""
MOST_LEVELS = 30  # that are shown of a game


def write_report(results: "Results", folder: Path, replays: bool) -> Path:
    ranked, note = readable.ranked_on(results)
    by_game, by_level = results.by_game(), results.by_level()
    agents = list(by_game.index.unique("agent") if ranked is None else ranked.index)
    page = Page(folder, "Tournament")
    overview = [f"<p>{escape(note)}</p>"] * bool(note)
    if ranked is not None:
        overview.append(html_table(readable.ranking(ranked)))
        if not (compared := results.neighbours()).empty:
            overview.append(NEIGHBOURS + html_table(readable.neighbours(compared)))
        overview.append(
            page.image(plots.ranking_bars(ranked), "ranking", "Points and win rate of each agent")
        )
    overview += [
        "<h2>Wins and scores</h2>",
        page.image(plots.win_heatmap(by_game, agents), "wins", "Win rate by game and agent"),
        page.image(plots.score_heatmap(by_game, agents), "scores", "Mean score by game and agent"),
    ]
    episodes = results._first_episodes() if replays else ()
    games, viewers = [], {row.key[:2]: each.beside().html.encode() for row, each in episodes}
    for number, game in enumerate(by_game.index.unique("game"), 1):
        stem = f"game-{number:02}-" + re.sub(r"\W", "_", game)[:60]
        games.append(page.image(plots.game_bars(by_game, game, agents), stem, f"Results in {game}"))
        games += _levels(by_level.loc[[game]].droplevel("game"), agents)
        games += _round_robin(results, game) if game in results.round_robins else []
        try:
            played = results.game(game)
        except (ValueError, ImportError):  # the library that played it has changed or gone
            played = None
        extras = (
            played.match_part.figures(functools.partial(results.measures, game)) if played else {}
        )
        for count, (title, figure) in enumerate(extras.items(), 1):
            games.append(page.image(figure, f"{stem}-{count}", title))
        links = []
        for count, agent in enumerate(agents, 1):
            if (agent, game) in viewers:
                page.files[name := f"{stem}-replay-{count}.html"] = viewers[agent, game]
                links.append(f'<a href="{quote(name)}">{escape(agent)}</a>')
        games += [f"<p>Watch an episode of {', '.join(links)}.</p>"] * bool(links)
    name = ", ".join(each.resolve().name for each in results.folders)
    return page.write(name, results.summary(), [RANKING, *overview, GAMES, *games])


def _levels(rows: pd.DataFrame, agents: list[str]) -> Iterator[str]:
    labels = sorted(rows.index.unique("level"), key=lambda label: (len(label), label))
    yield html_table(readable.levels(rows, labels[:MOST_LEVELS], agents))
    if len(labels) > MOST_LEVELS:
        yield f"<p>These are {MOST_LEVELS} of {len(labels):,} levels; by_level() has all.</p>"


def _round_robin(results: "Results", game: str) -> Iterator[str]:
    with suppress(ValueError):  # no two agents have met yet
        rated = results.ratings(game)
        yield html_table(readable.ratings(rated))
        yield html_table(readable.head_to_head(results.head_to_head(game), list(rated.index)))
