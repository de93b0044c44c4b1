"""The picture of a learning curve."""

import pytest


def test_every_games_wins_are_drawn_from_none_to_all():
    pytest.importorskip("torch")
    from edsgym.learning.curve import Curve

    curve, endings = Curve(), {"Lost": [(0.0, "loss")], "Won": [(5.0, "win")]}
    curve.add({"steps": 100, "seconds": 1, "done": 1}, endings, endings, {"entropy": 0})
    for axes, share in zip(curve.figure().axes[::2], (0, 1), strict=True):
        assert [line.get_ydata()[0] for line in axes.lines] == [share, share]
        assert axes.get_ylim() == pytest.approx((0, 1), abs=0.05)
