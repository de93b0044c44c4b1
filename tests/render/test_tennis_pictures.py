import io

import numpy as np
import pytest
from tennis_scenes import give, scene, served

from edsgym.agents import cases
from edsgym.envs.tennis import Sight, play
from edsgym.render import tennis
from edsgym.render.tennis import plots
from edsgym.render.tennis.scene import BALL, SHIRTS


def test_a_click_finds_the_spot_that_was_drawn_there():
    for spot in [(0, 0), (-4.1, 11.8), (6, -16)]:
        assert tennis.court_spot(*tennis.pixel(*spot)) == pytest.approx(spot, abs=1e-9)


def test_a_frame_shows_the_players_and_the_ball_but_not_the_opponents_target():
    frames = []
    for target in [(-3, 8), (3, 4)]:
        match = served()
        give(match)
        give(match, None, target)
        frames.append(tennis.frame(match))
    np.testing.assert_array_equal(*frames)
    sight = Sight(match.observe(0))
    for spot, height, colour in [
        (sight.place, 1.2, SHIRTS[0]),
        (sight.spot("opponent"), 1.2, SHIRTS[1]),
        (sight.spot("ball"), sight["ball_z"], BALL),
    ]:
        column, row = tennis.pixel(*spot, height)
        assert tuple(frames[0][round(row), round(column)]) == colour


def test_the_text_shows_the_score():
    match = served()
    match.award_point(1)
    assert tennis.text(match, ["Ann", "Bob"]).splitlines()[1].split()[-1] == "15"


def test_shot_maps_hold_every_shot_that_crossed_and_names_stay_text():
    record = play("Grinder", "Attacker", "game")
    figure = plots.shot_maps({r"$\nonsense$": record, "again": record})
    figure.savefig(io.BytesIO(), dpi=30)
    drawn = sum(len(dots.get_offsets()) for dots in figure.axes[0].collections)
    assert drawn == 2 * sum(shot.player == 0 and shot.fate != "net" for shot in record.shots)


@pytest.mark.parametrize("decision", ["serve", "prepare", "return", "ball at net", "recover"])
def test_the_case_behind_each_kind_of_decision_is_drawn(decision):
    player = cases.CaseBased(cases.watch("Attacker", episodes=1), seed=0)
    player.predict(scene(decision))
    case = player.decision.case
    marks = [
        tuple(dots.get_offsets()[0]) for dots in plots.explain(player.decision).axes[1].collections
    ]
    assert marks[-1] == (case.order.target or case.order.destination)


def test_a_fallback_has_no_case_to_draw():
    player = cases.CaseBased()
    player.predict(scene("serve"))
    with pytest.raises(ValueError, match="grinder"):
        plots.explain(player.decision)
