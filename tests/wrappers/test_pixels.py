"""What the `Pixels` wrapper shows a player."""

import gymnasium as gym
import numpy as np
from tiny import game, level, maze

from edsgym.wrappers import Pixels


def test_pixels_show_the_square_around_the_avatar():
    whole, near = (Pixels(maze("c..../..A../....g", radius=r), status=False) for r in (None, 1))
    for moves in ("", "U"):
        pictures = [[env.reset()[0], *(env.step(1)[0] for _ in moves)][-1] for env in (whole, near)]
        assert pictures[1].shape == (24, 24, 3)
        rows = 16 if moves else 24
        assert np.array_equal(pictures[1][-rows:], pictures[0][:rows, 8:32])


def test_pixels_leave_out_what_is_invisible_to_the_player():
    rules = game(
        "gem > Immovable invisible=True,False; avatar > MovingAvatar; +a >; +b >",
        mapping="g > gem; a > a; b > b",
        heading="no_players=2",
    )

    def picture(rows, player):
        return Pixels(
            gym.make("eds/VGDL-v0", game=rules, level=level(rows), player=player)
        ).reset()[0]

    assert np.array_equal(picture("agb", 0), picture("a.b", 0))
    assert not np.array_equal(picture("agb", 1), picture("a.b", 1))
