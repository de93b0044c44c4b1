"""The shortcut for Random plays and reports as the voice itself does."""

import pytest
from worlds import connect_four

import edsgym
from edsgym import agents
from edsgym.players import adapt
from edsgym.players.planner import VoicePlayer
from edsgym.players.random_player import RandomPlayer

GAMES = ["Aliens", "Zelda", "Shootout", "Territory", "Tennis", connect_four.ConnectFour]


@pytest.mark.parametrize("name", [*GAMES, "openspiel:kuhn_poker"])
def test_it_makes_the_moves_of_the_voice_with_its_opinions(name):
    if name not in GAMES:
        pytest.importorskip("pyspiel")
    game = edsgym.make_game(name)
    assert type(adapt("Random")) is RandomPlayer
    for seed in range(2):
        quick, whole = (
            edsgym.play(game, [player] * game.players, seed=seed)
            for player in (agents.Random(), VoicePlayer(agents.Random()))
        )
        assert repr(quick.actions) == repr(whole.actions)
        assert quick.opinions == whole.opinions


@pytest.mark.parametrize("given", ["Random(idle=True)", "Random(Score())"])
def test_random_with_settings_is_asked_as_a_voice(given):
    assert type(adapt(given)) is VoicePlayer
