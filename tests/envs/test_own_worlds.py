"""Worlds as beginners write them: the natural way works, and a slip gives no wrong result."""

import copy

import gymnasium as gym
import numpy as np
import pytest
from gymnasium.utils.env_checker import data_equivalence
from gymnasium.vector import AutoresetMode
from own_worlds import Calls, Coins

import edsgym
from edsgym import agents, tournament
from edsgym.cli import main
from edsgym.envs.single import GameEnv
from edsgym.envs.vector import VectorGameEnv
from edsgym.wrappers import Pixels


def episode(env, seed, act=lambda observation: 0):
    observation, total, ended = env.reset(seed=seed)[0], 0, False
    while not ended:
        observation, reward, ended, _, info = env.step(act(observation))
        total += reward
    return total, info


def test_a_dataclass_with_scores_as_an_attribute_passes_the_checker():
    edsgym.check_game(Coins())
    assert episode(GameEnv(Coins), 0)[1]["tick"] == 20


class Peeker:
    def act(self, state, player):
        return state.rng.integers(2)


@pytest.mark.parametrize("player", ["OSLA", Peeker()])
@pytest.mark.parametrize(
    ("method", "slip"),
    [
        ("copy", lambda self, seed=None: copy.deepcopy(self)),
        ("seen_by", lambda self, player, seed=None: self.copy()),
    ],
)
def test_a_copy_that_forgets_to_reseed_shows_no_real_luck(player, method, slip, monkeypatch):
    monkeypatch.setattr(Calls, method, slip)
    env, right = GameEnv(Coins), 0
    agent = agents.make(agents.OSLA(agents.Score()) if player == "OSLA" else player, env, seed=0)
    for seed in range(20):
        episode(env, seed, lambda observation: agent.predict(observation)[0])
        right += env.state.right[0]
    assert 70 < right < 130


@pytest.mark.parametrize("player", [0, 1])
@pytest.mark.parametrize("length", [1, 20])
def test_a_saved_state_has_one_future_and_its_first_reward(player, length):
    env = GameEnv(Coins, player, length=length)
    for seed in range(10):
        env.reset(seed=seed)
        saved, steps = env.clone_state(), range(max(1, length // 2))
        future = [env.step(0) for _ in steps]
        env.restore_state(saved)
        assert [env.step(0) for _ in steps] == future


@pytest.mark.parametrize("length", [1, 2, 20])
def test_what_happens_before_the_first_move_is_reported_by_the_first_step(length):
    env = GameEnv(Coins, player=1, length=length)
    results = [episode(env, seed) for seed in range(10)]
    assert all(total == info["score"] and info["tick"] == length for total, info in results)
    assert any(total for total, _ in results)
    with pytest.raises(gym.error.ResetNeeded, match="the episode is over"):
        env.step(0)


@pytest.mark.parametrize("mode", [AutoresetMode.NEXT_STEP, AutoresetMode.SAME_STEP])
@pytest.mark.parametrize("length", [1, 4])
def test_a_vector_reports_it_as_gymnasiums_does(mode, length):
    settings = {"player": 1, "length": length}
    ours = VectorGameEnv(Coins, 3, autoreset_mode=mode, **settings)
    theirs = gym.vector.SyncVectorEnv([lambda: GameEnv(Coins, **settings)] * 3, autoreset_mode=mode)
    for envs in (ours, theirs):
        envs.reset(seed=0)
    for _ in range(8):
        one, other = (envs.step(np.zeros(3, int))[:4] for envs in (ours, theirs))
        assert data_equivalence(one, other)


def test_a_player_is_not_shown_a_state_that_has_secrets(monkeypatch):
    env = GameEnv(Coins, render_mode="ansi")
    env.reset(seed=0)
    assert env.render() == "tosses "
    monkeypatch.setattr(Calls, "seen_by", lambda self, player, seed=None: self.copy(seed))
    assert env.render() == "0"
    assert env.game.text(env.state, None, env.names) == "tosses "


def test_pictures_of_a_growing_text_have_one_size():
    env = Pixels(GameEnv(Coins))
    pictures = [env.reset(seed=0)[0], *(env.step(0)[0] for _ in range(10))]
    assert all(picture in env.observation_space for picture in pictures)
    assert len({picture.tobytes() for picture in pictures}) == 11


def test_random_plays_where_planners_cannot(tmp_path):
    results = tournament.run(tmp_path, games=Coins(box=True), workers=1, progress=False)
    assert [(row.agent, row.ticks) for row in results.rows] == [("Random", 20)] * 2
    env = GameEnv(Coins, box=True, opponent="MCTS", player=1)
    with pytest.raises(ValueError, match="planners need Discrete actions"):
        env.reset()


def test_a_tournament_does_not_resume_with_other_rules(tmp_path, monkeypatch):
    def run():
        game = Coins(unused=np.arange(3))
        return tournament.run(tmp_path, "Random", game, workers=1, progress=False)

    assert run().rows == run().rows
    assert tournament.load(tmp_path).game("Coins").settings["unused"] == [0, 1, 2]
    monkeypatch.setattr(Coins, "new_state", lambda self, rng: Calls(rng, 10))
    with pytest.raises(ValueError, match="differs in games"):
        run()


def test_the_list_names_a_game_that_cannot_be_made(capsys, monkeypatch):
    monkeypatch.setitem(gym.registry, "own/Lost-v0", gym.spec("eds/Bait-v0"))  # for its removal
    edsgym.register("own/Lost-v0", "edsgym:Lost")
    assert main(["list"]) == 0
    assert "own/Lost-v0              It cannot be made as it is" in capsys.readouterr().out


def test_a_file_without_its_class_is_named():
    with pytest.raises(ValueError, match=r"as in coins\.py:MyGame"):
        edsgym.make_game("coins.py")


class Network:
    def forward(self, observation):
        return 0

    def __call__(self, *args):
        return self.forward(*args)


@pytest.mark.parametrize("given", [Network(), lambda observation: 0])
def test_a_function_of_observations_is_told_what_a_player_is(given):
    with pytest.raises(TypeError, match=r"predict\(observation\)"):
        agents.make(given, GameEnv(Coins))
    with pytest.raises(TypeError, match=r"predict\(observation\)"):
        GameEnv(Coins, opponent=given)
