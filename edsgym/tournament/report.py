"""A tournament as images, and as one HTML page that holds them all."""

import base64
import functools
import io
import re
from html import escape
from pathlib import Path
from typing import TYPE_CHECKING

from matplotlib.figure import Figure

from edsgym.files import write_file
from edsgym.tournament import plots
from edsgym.tournament.ranking import F1_POINTS, for_reading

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
img {{ display: block; max-width: 100%; margin: 1.5rem 0 }}
</style>
<h1>{title}</h1>
<p>{summary}</p>
<h2>Ranking</h2>
<p>In each game the agents are placed by wins, then by mean score, then by fewest ticks, and get
{points} points. Agents equal in all three get the same points.</p>
{ranking}
{overview}
<h2>Game by game</h2>
{games}
</html>
"""
_OPENING = PAGE.partition("{")[0] + "Tournament: "  # by which a report of any release is known


def write_report(results: "Results", folder: Path) -> Path:
    ranked, by_game = results.ranking(), results.by_game()
    agents = list(ranked.index)
    page, images = folder / "index.html", {}
    replaces_a_report = _is_report(page)
    if page.exists() and not replaces_a_report:
        raise _in_the_way(page)

    def image(figure: Figure, stem: str, description: str) -> str:
        figure.savefig(png := io.BytesIO(), format="png", dpi=110)
        images[folder / f"{stem}.png"] = png.getvalue()
        data = base64.b64encode(png.getvalue()).decode()
        return f'<img alt="{escape(description)}" src="data:image/png;base64,{data}">'

    overview = [
        image(plots.ranking_bars(ranked), "ranking", "Points and win rate of each agent"),
        "<h2>Wins and scores</h2>",
        image(plots.win_heatmap(by_game, agents), "wins", "Win rate by game and agent"),
        image(plots.score_heatmap(by_game, agents), "scores", "Mean score by game and agent"),
    ]
    games = []
    for number, game in enumerate(by_game.index.unique("game"), 1):
        stem = f"game-{number:02}-" + re.sub(r"\W", "_", game)[:60]
        games.append(image(plots.game_bars(by_game, game, agents), stem, f"Results in {game}"))
        played = results.game(game)
        extras = played.figures(functools.partial(results.measures, game)) if played else {}
        for count, (title, figure) in enumerate(extras.items(), 1):
            games.append(image(figure, f"{stem}-{count}", title))
    text = PAGE.format(
        title=escape(f"Tournament: {results.folder.resolve().name}"),
        summary=escape(results.summary()),
        points=", ".join(map(str, F1_POINTS)),
        ranking=for_reading(ranked).to_html(index=False, border=0),
        overview="\n".join(overview),
        games="\n".join(games),
    )
    for path in images:
        if path.exists() and not replaces_a_report:
            raise _in_the_way(path)
    folder.mkdir(parents=True, exist_ok=True)
    for path, data in {page: text.encode(), **images}.items():  # the page marks the rest as ours
        write_file(path, data)
    return page


def _is_report(page: Path) -> bool:
    if not page.is_file():
        return False
    with page.open(encoding="utf-8", errors="replace") as file:
        return file.read(len(_OPENING)) == _OPENING


def _in_the_way(path: Path) -> FileExistsError:
    return FileExistsError(f"{path} is not from a report of edsgym's; choose another folder")
