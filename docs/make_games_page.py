"""Writes games.md and its pictures from the games' own files. Run it after changing a game."""

from pathlib import Path

import numpy as np
from PIL import Image

from edsgym import games, render
from edsgym.games import generators
from edsgym.registry import env_id

DOCS = Path(__file__).parent
INTRODUCTION = """\
# The grid games

<!-- Made by make_games_page.py from the games' own files. -->

These are the 28 games of the [ensemble paper](replication.md), eight more of GVGAI's from
Boulderdash to Zelda, and four [games for two](two-players.md). Those for one have GVGAI's rules.
Each game has five levels of our own, from 0 (the easiest) to 4, and its picture shows level 2. Any
game that has not ended after 2,001 ticks is lost.

| in `edsgym.games` | the names of |
|---|---|
| `NAMES`, `DECEPTIVE` | the paper's 28, a tournament's default; its four deceptive games |
| `EXTRA`, `EXTRA_DECEPTIVE` | the eight more; their three deceptive games |
| `FOR_ONE`, `FOR_TWO`, `BUILT_IN` | all 36 games for one; the four for two; all 40 |
"""


def page() -> str:
    links = ", ".join(f"[{name}](#{name.lower()})" for name in games.BUILT_IN)
    return "\n".join([INTRODUCTION, links + "\n", *map(section, games.BUILT_IN)])


def section(name: str) -> str:
    game = games.load(name)
    facts = [f"`{env_id(name)}`", "Actions: " + " ".join(action.name for action in game.actions)]
    facts += ["Deceptive"] * (name in games.DECEPTIVE + games.EXTRA_DECEPTIVE)
    facts += ["Has a level generator"] * (name in generators.NAMES)
    picture = f"![{name}, with a legend of its sprites](images/games/{name.lower()}.png)"
    return f"## {name}\n\n{'. '.join(facts)}.\n\n{picture}\n\n{game.description.strip()}\n"


def picture(name: str) -> Image.Image:
    game = games.load(name)
    state = game.start(2)
    while state.tick < 40:  # long enough for the spawn points to show what they make
        later = state.copy()
        later.step(*[0] * game.players)
        if later.over:
            break
        state = later
    painter = render.Painter(game)
    parts = [painter.frame(state), painter.legend()]
    canvas = np.full(
        (sum(map(len, parts)), max(part.shape[1] for part in parts), 3), parts[1][0, 0]
    )
    canvas[: len(parts[0]), : parts[0].shape[1]] = parts[0]
    canvas[len(parts[0]) :, : parts[1].shape[1]] = parts[1]
    return Image.fromarray(canvas).quantize()


if __name__ == "__main__":
    (DOCS / "images/games").mkdir(parents=True, exist_ok=True)
    (DOCS / "games.md").write_text(page(), encoding="utf-8")
    for each in games.BUILT_IN:
        picture(each).save(DOCS / f"images/games/{each.lower()}.png", optimize=True)
