"""Writes games.md and its pictures from the games' own files. Run it after changing a game."""

from pathlib import Path

import numpy as np
from PIL import Image, ImageOps

from edsgym import games, render, vgdl
from edsgym.games import generators
from edsgym.registry import env_id
from edsgym.render.lettering import BRIGHT, write
from edsgym.render.palette import blank

DOCS = Path(__file__).parent
TILE, LABEL = (160, 100), 22  # a game in the gallery, and the height of its name
PAGE = """\
# The grid games

<!-- Made by make_games_page.py from the games' own files. -->

The 28 games of the [ensemble paper](replication.md):

{papers}

Eight more of GVGAI's:

{extra}

Four [games for two](two-players.md):

{for_two}

The games for one have GVGAI's rules. Each game has five levels of our own, from 0 (the easiest) to
4, and its picture shows level 2. Any game that has not ended after 2,001 ticks is lost.

{sections}
## Lists of names

| in `edsgym.games` | the names of |
|---|---|
| `NAMES`, `DECEPTIVE` | the paper's 28, a tournament's default; its four deceptive games |
| `EXTRA`, `EXTRA_DECEPTIVE` | the eight more; their three deceptive games |
| `FOR_ONE`, `FOR_TWO`, `BUILT_IN` | all 36 games for one; the four for two; all 40 |
"""


def page() -> str:
    return PAGE.format(
        papers=gallery(games.NAMES),
        extra=gallery(games.EXTRA),
        for_two=gallery(games.FOR_TWO),
        sections="\n".join(map(section, games.BUILT_IN)),
    )


def gallery(names: tuple[str, ...]) -> str:
    link = "[![{0}](images/gallery/{1}.png)](#{1})"
    return "\n".join(link.format(name, name.lower()) for name in names)


def section(name: str) -> str:
    game = games.load(name)
    facts = [f"`{env_id(name)}`", "Actions: " + " ".join(action.name for action in game.actions)]
    facts += ["Deceptive"] * (name in games.DECEPTIVE + games.EXTRA_DECEPTIVE)
    facts += ["Has a level generator"] * (name in generators.NAMES)
    picture = f"![{name}, with a legend of its sprites](images/games/{name.lower()}.png)"
    return f"## {name}\n\n{'. '.join(facts)}.\n\n{picture}\n\n{game.description.strip()}\n"


def scene(name: str) -> vgdl.State:
    game = games.load(name)
    state = game.start(2)
    while state.tick < 40:  # long enough for the spawn points to show what they make
        later = state.copy()
        later.step(*[0] * game.players)
        if later.over:
            break
        state = later
    return state


def thumbnail(state: vgdl.State) -> Image.Image:
    """The level without its status, above the game's name."""
    pixels = render.Painter(state.game, cell=24).frame(state)
    level = Image.fromarray(pixels[: 24 * len(state.game.level(2).rows)])
    canvas = blank(TILE[1] + LABEL, TILE[0])
    canvas[: TILE[1]] = ImageOps.pad(level, TILE, Image.Resampling.LANCZOS, tuple(canvas[0, 0]))
    write(canvas, 5, TILE[1] + 1, state.game.name, 14, BRIGHT)
    return Image.fromarray(canvas).quantize(128, Image.Quantize.FASTOCTREE)


def picture(state: vgdl.State) -> Image.Image:
    painter = render.Painter(state.game)
    parts = [painter.frame(state), painter.legend()]
    canvas = np.full(
        (sum(map(len, parts)), max(part.shape[1] for part in parts), 3), parts[1][0, 0]
    )
    canvas[: len(parts[0]), : parts[0].shape[1]] = parts[0]
    canvas[len(parts[0]) :, : parts[1].shape[1]] = parts[1]
    return Image.fromarray(canvas).quantize()


if __name__ == "__main__":
    (DOCS / "games.md").write_text(page(), encoding="utf-8")
    for folder, draw in {"games": picture, "gallery": thumbnail}.items():
        (DOCS / "images" / folder).mkdir(parents=True, exist_ok=True)
        for each in games.BUILT_IN:
            draw(scene(each)).save(DOCS / f"images/{folder}/{each.lower()}.png", optimize=True)
