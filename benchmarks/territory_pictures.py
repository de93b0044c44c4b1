"""Draws the pictures of the manual's pages on Territory.

python benchmarks/territory_pictures.py
"""

from pathlib import Path

import numpy as np
from PIL import Image
from territory import CROWD, CROWD_RULES, TEST_MAPS, crowd_histories

from edsgym.agents.swarm import Scripted, Swarm, history, play
from edsgym.envs.territory import Board, State
from edsgym.render import territory as draw
from edsgym.render.territory.curves import curves

FOLDER = Path(__file__).parents[1] / "docs" / "images"


def save(pixels, name):
    small = Image.fromarray(pixels).convert("RGB").quantize(256, Image.Quantize.MAXCOVERAGE)
    small.save(FOLDER / f"territory-{name}.png", optimize=True)


def save_curves(histories, title, name):
    path = FOLDER / f"territory-{name}.png"
    curves(histories, title).savefig(path, dpi=90)
    save(np.array(Image.open(path)), name)


def main():
    sides = [Swarm(), Scripted()]
    state = play(State(Board(3)), sides)[12]
    orders = {n: state.orders(n, side.act(state, n)) for n, side in enumerate(sides)}
    save(draw.frame(state, orders, names=["Swarm", "Scripted"]), "duel")
    save(draw.plan_picture(state, Swarm().plan(state, 0)), "plan")
    games = np.array([history(play(State(Board(seed)), sides)) for seed in TEST_MAPS])
    save_curves({"Swarm": games[:, 0], "Scripted": games[:, 1]}, "200 duels", "duel-curves")

    state = play(State(Board(TEST_MAPS[0], 14), **CROWD_RULES), sides * 7)[12]
    save(draw.frame(state, names=CROWD, size=18), "crowd")
    save_curves(crowd_histories(Swarm()), "100 games of 14 players", "crowd-curves")


if __name__ == "__main__":
    main()
