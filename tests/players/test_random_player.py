"""The shortcut for Random plays and reports as the voice itself does."""

import gymnasium as gym
import numpy as np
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


@pytest.mark.parametrize("layout", [np.ascontiguousarray, np.asfortranarray])
def test_it_notices_one_wrong_cell_in_a_batch_of_any_layout(layout):
    envs = gym.make_vec("eds/Zelda-v0", 3)
    agent, seen = agents.make("Random", envs, seed=0), layout(envs.reset(seed=0)[0])
    assert agent.predict(seen)[0].shape == (3,)
    seen[2, -1, -1, -1] ^= 1
    with pytest.raises(ValueError, match="not the latest observation"):
        agent.predict(seen)
