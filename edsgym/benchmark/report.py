"""A study as images, and as one HTML page that holds them all."""

from html import escape
from pathlib import Path
from typing import TYPE_CHECKING

from edsgym.benchmark import plots, readable
from edsgym.benchmark.splits import safe_name
from edsgym.tournament.page import Page, html_table
from edsgym.tournament.plots import score_heatmap, win_heatmap

if TYPE_CHECKING:
    from edsgym.benchmark.study import Study

OVERALL = """<h2>Over all games</h2>
<p>Each game is scaled so that Random has 0 and Council has 1. The interquartile mean (IQM) leaves
out the best and the worst quarter of the runs. All intervals are at 95%, and allow for both the
training seeds and the test levels.</p>"""
PAIRS = """<h2>Which entrants differ</h2>
<p>The lead is in the mean of the scaled results, and is tested over the training seeds. Two differ
if that holds at 5% after Benjamini and Hochberg's correction for the tests in this table. The
probability of improvement is the chance that a run of the first beats a run of the second in a game
of the study. It needs no scale.</p>"""
GAMES = """<h2>Game by game</h2>
<p>A thick line is the mean over the seeds, with its interval, and a thin line is one seed. The dots
are the seeds' final tests. Leads are in the game's own wins and points.</p>"""


def write_report(study: "Study", folder: Path) -> Path:
    page, by_game, parts = Page(folder, "Study"), study.by_game(), list[str]()
    if study.pooled:
        parts += [OVERALL, html_table(readable.iqm(study))]
        parts.append(page.image(plots.iqm(study), "iqm", "Each entrant's interquartile means"))
    if len(games := by_game.index.unique("game")) > 1:
        parts.append(page.image(win_heatmap(by_game, list(study)), "wins", "Win rate by game"))
        parts.append(
            page.image(score_heatmap(by_game, list(study)), "scores", "Mean score by game")
        )
    if study.pooled and len(study) > 1:
        parts += [PAIRS, html_table(readable.comparisons(study.comparisons()))]
    parts.append(GAMES)
    for number, game in enumerate(games, 1):
        stem = f"game-{number:02}-{safe_name(game)}"
        parts += [f"<h3>{escape(game)}</h3>", f"<p>{escape(_test_of(study, game))}</p>"]
        parts.append(page.image(study.figure(game), stem, f"Held-out curves in {game}"))
        parts.append(html_table(readable.by_game(by_game.loc[[game]]).drop(columns="Game")))
        if len(pairs := readable.comparisons(study.comparisons(game))):
            parts.append(f"<details><summary>Each pair</summary>{html_table(pairs)}</details>")
    return page.write(study.folder.resolve().name, study.summary(), parts)


def _test_of(study: "Study", game: str) -> str:
    saved = study.record["games"][game]
    levels, opponent = saved["levels"], saved["opponent"]
    names = ", ".join(levels) if len(levels) <= 6 else f"{levels[0]} to {levels[-1]}"
    text = f"A test is {len(levels) * saved['runs']:,} episodes, on: {names}."
    text += f" The opponent is {opponent}." * bool(opponent)
    text += " These levels are not held out." * (not saved["held_out"])
    if saved["has_reference"]:
        text += " The scale is from the benchmark's own 100 test levels."
    for name, known in study.scales[game].items():
        text += f" {name} wins {known['wins']:.0%} and scores {known['score']:z.1f}."
    return text
