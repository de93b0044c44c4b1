"""Draws the three worlds side by side, for the README and the home page."""

from pathlib import Path

from PIL import Image

import edsgym
from edsgym.render import tennis, territory

HEIGHT, GAP = 400, 12


def scenes() -> list[Image.Image]:
    grid = edsgym.play("Frogs", "OLETS", level=3, seed=0, max_moves=60, cell_size=48)
    road = Image.fromarray(grid.game.frame(grid.states[-1], None, grid.players))

    duel = edsgym.play("Territory", ["Swarm", "Scripted"], maps=3, seed=0)
    state = duel.states[12]
    orders = {seat: state.orders(seat, action) for seat, action in enumerate(duel.actions[12])}
    land = Image.fromarray(territory.frame(state, orders))

    match = edsgym.play("Tennis", ["Grinder", "NetRusher"], seed=4)
    rally = next(s for s in match.states if s.decision == "ball at net" and s.hit.number > 2)
    court = Image.fromarray(tennis.frame(rally, match.players))
    return [road, land.crop((0, 0, land.height * 11 // 10, land.height)), court]  # with no legend


def picture() -> Image.Image:
    parts = [each.resize((each.width * HEIGHT // each.height, HEIGHT)) for each in scenes()]
    strip, left = Image.new("RGBA", (sum(each.width + GAP for each in parts) - GAP, HEIGHT)), 0
    for each in parts:
        strip.paste(each, (left, 0))
        left += each.width + GAP
    return strip


if __name__ == "__main__":
    picture().save(Path(__file__).parent / "images/worlds.png", optimize=True)
