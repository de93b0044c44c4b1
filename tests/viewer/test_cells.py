"""What objects show as the result of a notebook's cell."""

import base64
import io
import re

import numpy as np
import pandas as pd
import pytest
from PIL import Image

import edsgym
from edsgym import agents, benchmark, tournament, vgdl
from edsgym.envs import tennis
from edsgym.players.network import Network

TAG = "<i>x</i>"


def picture_in(html):
    data = re.search(r"base64,([^\"]+)", html)[1]
    return np.array(Image.open(io.BytesIO(base64.b64decode(data))).convert("RGB"))


@pytest.mark.parametrize("name", ["Zelda", "Gemrush", "Territory", "Tennis"])
def test_a_game_and_its_state_show_their_picture(name):
    game = edsgym.make_game(name)
    assert repr(game) == f"<Game {name}>"
    assert len(repr(game.sample)) < 100
    assert " at 0x" not in repr(game.sample)
    for thing in (game, game.sample):
        assert len(np.unique(picture_in(thing._repr_html_()).reshape(-1, 3)[::7], axis=0)) > 10


def test_a_state_shows_its_own_moment():
    states = edsgym.play("Territory", "Swarm", seed=0).states
    game = edsgym.make_game("Territory")
    assert np.array_equal(picture_in(states[9]._repr_html_()), game.frame(states[9], None, ()))


def test_an_opinion_shows_each_voice_with_its_values_and_vetoes():
    followed = agents.Opinion(1, 0.5, {0: 0.25, 1: 0.5}, TAG, visits={1: 1234}, line=(1, 1, 0))
    other = agents.Opinion(0, voice="Wary", confidence=0, vetoes=frozenset({2}))
    whole = agents.Opinion(1, 0.5, voice="Both", steps=9, heard=(other, followed), taken=1)
    assert repr(whole) == "<Opinion of Both: 1, value 0.5, 9 steps>"
    assert TAG not in (html := whole._repr_html_())
    assert re.sub(r"(<[^>]*>| )+", " ", html).startswith(
        " 0 1 2 Wary abstains · · veto &lt;i&gt;x&lt;/i&gt; is followed, and intends "
        "1 (2 times), 0 0.25 0.5 1,234 · "
    )


def test_of_many_actions_an_opinion_shows_the_most_visited():
    numbers = {action: action for action in range(300)}
    html = agents.Opinion(0, values=numbers, visits=numbers)._repr_html_()
    assert re.findall(r"<th>(\d+)", html) == ["0", *map(str, range(294, 300))]


def test_a_level_a_network_and_a_record():
    level = vgdl.Level([TAG] * 200, "big.txt")
    assert repr(level) == "<Level big, 8 by 200>"
    assert level._repr_html_().count("&lt;i&gt;x") == 200
    html = Network([(np.ones((4, 3)), np.ones(3))], {}, 0.9, 1, TAG)._repr_html_()
    assert TAG not in html
    assert "<th>parameters<td>15" in html
    record = tennis.play("Grinder", "Attacker", seed=0)
    assert repr(record).startswith(f"<Record of {len(record.shots)} shots, points won ")


def test_results_and_scores_show_their_tables(folder):
    settings = {"levels": [0], "steps": 20, "workers": 0, "progress": False}
    html = tournament.run("out", {TAG: "Random"}, ["Bait"], **settings)._repr_html_()
    assert "<td>&lt;i&gt;x&lt;/i&gt;</td>" in html
    assert "1 episodes" in html
    row = {"game": "Zelda", "training_seed": 0, "level": 0, "outcome": "win", "score": 7.5}
    scores = benchmark.Scores(pd.DataFrame([row]), TAG)
    assert "<td>7.50</td>" in scores._repr_html_()
    assert TAG not in scores._repr_html_()
    assert "games=1, seeds=1" in repr(scores)
