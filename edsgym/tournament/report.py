"""A tournament as images, and as one HTML page that holds them all."""

import base64
import functools
import io
import re
from collections.abc import Iterator
from contextlib import suppress
from html import escape
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import quote

import pandas as pd
from matplotlib.figure import Figure

from edsgym.files import write_file
from edsgym.tournament import plots, readable
from edsgym.tournament.ranking import F1_POINTS

if TYPE_CHECKING:
    from edsgym.tournament.results import Results

PAGE = """<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{title}</title>
<style>
body {{ font: 16px/1.5 system-ui, sans-serif; max-width: 60rem; margin: auto; padding: 1rem }}
table {{ border-collapse: collapse; font-variant-numeric: tabular-nums }}
th, td {{ padding: .25rem .9rem; border-bottom: 1px solid #ddd; text-align: right }}
th:first-child, td:first-child {{ text-align: left }}
div {{ overflow-x: auto; margin: 1rem 0; white-space: nowrap }}
img {{ display: block; max-width: 100%; margin: 1.5rem 0 }}
</style>
<h1>{title}</h1>
<p>{summary}</p>
<h2>Ranking</h2>
<p>In each game the agents are placed by wins, then by mean score, then by fewest ticks, and get
{points} points. Agents equal in all three get the same points. An agent that fails in an
episode has forfeited it.</p>
{overview}
<h2>Game by game</h2>
<p>Under each figure are the games won and played on each level, with the mean score.</p>
{games}
</html>
"""
NEIGHBOURS = """<h2>Which neighbours differ</h2>
<p>Each agent's wins are compared with the next one's on the same seeds, by a paired t-test. They
differ if that holds at 5% after Benjamini and Hochberg's correction for the number of tests.</p>
"""
MOST_LEVELS = 30  # that are shown of a game
_OPENING = PAGE.partition("{")[0] + "Tournament: "  # by which a report of any release is known


def write_report(results: "Results", folder: Path, replays: bool) -> Path:
    ranked, note = readable.ranked_on(results)
    by_game, by_level = results.by_game(), results.by_level()
    agents = list(by_game.index.unique("agent") if ranked is None else ranked.index)
    page, files = folder / "index.html", {}
    replaces_a_report = _is_report(page)
    if page.exists() and not replaces_a_report:
        raise _in_the_way(page)

    def image(figure: Figure, stem: str, description: str) -> str:
        figure.savefig(png := io.BytesIO(), format="png", dpi=110)
        files[folder / f"{stem}.png"] = png.getvalue()
        data = base64.b64encode(png.getvalue()).decode()
        return f'<img alt="{escape(description)}" src="data:image/png;base64,{data}">'

    overview = [f"<p>{escape(note)}</p>"] * bool(note)
    if ranked is not None:
        overview.append(_html(readable.ranking(ranked)))
        if not (compared := results.neighbours()).empty:
            overview.append(NEIGHBOURS + _html(readable.neighbours(compared)))
        overview.append(
            image(plots.ranking_bars(ranked), "ranking", "Points and win rate of each agent")
        )
    overview += [
        "<h2>Wins and scores</h2>",
        image(plots.win_heatmap(by_game, agents), "wins", "Win rate by game and agent"),
        image(plots.score_heatmap(by_game, agents), "scores", "Mean score by game and agent"),
    ]
    episodes = results._first_episodes() if replays else ()
    games, viewers = [], {row.key[:2]: each.beside().html.encode() for row, each in episodes}
    for number, game in enumerate(by_game.index.unique("game"), 1):
        stem = f"game-{number:02}-" + re.sub(r"\W", "_", game)[:60]
        games.append(image(plots.game_bars(by_game, game, agents), stem, f"Results in {game}"))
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
            games.append(image(figure, f"{stem}-{count}", title))
        links = []
        for count, agent in enumerate(agents, 1):
            if (agent, game) in viewers:
                files[folder / (name := f"{stem}-replay-{count}.html")] = viewers[agent, game]
                links.append(f'<a href="{quote(name)}">{escape(agent)}</a>')
        games += [f"<p>Watch an episode of {', '.join(links)}.</p>"] * bool(links)
    text = PAGE.format(
        title=escape(f"Tournament: {', '.join(each.resolve().name for each in results.folders)}"),
        summary=escape(results.summary()),
        points=", ".join(map(str, F1_POINTS)),
        overview="\n".join(overview),
        games="\n".join(games),
    )
    for path in files:
        if path.exists() and not replaces_a_report:
            raise _in_the_way(path)
    folder.mkdir(parents=True, exist_ok=True)
    for path, data in {page: text.encode(), **files}.items():  # the page marks the rest as ours
        write_file(path, data)
    return page


def _html(table: pd.DataFrame) -> str:
    return f"<div>{table.to_html(index=False, border=0)}</div>"


def _levels(rows: pd.DataFrame, agents: list[str]) -> Iterator[str]:
    labels = sorted(rows.index.unique("level"), key=lambda label: (len(label), label))
    yield _html(readable.levels(rows, labels[:MOST_LEVELS], agents))
    if len(labels) > MOST_LEVELS:
        yield f"<p>These are {MOST_LEVELS} of {len(labels):,} levels; by_level() has all.</p>"


def _round_robin(results: "Results", game: str) -> Iterator[str]:
    with suppress(ValueError):  # no two agents have met yet
        rated = results.ratings(game)
        yield _html(readable.ratings(rated))
        yield _html(readable.head_to_head(results.head_to_head(game), list(rated.index)))


def _is_report(page: Path) -> bool:
    if not page.is_file():
        return False
    with page.open(encoding="utf-8", errors="replace") as file:
        return file.read(len(_OPENING)) == _OPENING


def _in_the_way(path: Path) -> FileExistsError:
    return FileExistsError(f"{path} is not from a report of edsgym's; choose another folder")
