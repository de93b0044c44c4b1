"""What an id registers holds in every form, and a data set recovers it."""

import copy
import dataclasses

import gymnasium as gym
import numpy as np
import pytest
from awkward import Awkward, Counter
from forms import COUNT, ID, sb3_form
from worlds import played

import edsgym
from edsgym import agents, tournament
from edsgym.cli import main
from edsgym.envs import aec_env, parallel_env
from edsgym.envs.single import GameEnv

REGISTERED = {"goal": 99, "player": 1, "reward": "win", "render_mode": "ansi"}


@pytest.fixture(params=["edsgym", "gymnasium", "class", "in kwargs", "through another"])
def registered(request, folder):
    id, settings = "folder/Short-v0", REGISTERED | {"opponent": Counter()}
    spec = dataclasses.replace(gym.spec(ID), id=id, kwargs=gym.spec(ID).kwargs | settings)
    entry_points = {"entry_point": spec.entry_point, "vector_entry_point": spec.vector_entry_point}
    if request.param == "edsgym":
        edsgym.register(id, Awkward, max_episode_steps=3, **settings)
    elif request.param == "gymnasium":
        gym.register(id, max_episode_steps=3, kwargs=spec.kwargs, **entry_points)
    elif request.param == "class":
        gym.register(id, GameEnv, max_episode_steps=3, kwargs=spec.kwargs)
    elif request.param == "in kwargs":
        gym.register(id, kwargs=spec.kwargs | {"max_episode_steps": 3}, **entry_points)
    else:
        edsgym.register("folder/Inner-v0", Awkward, max_episode_steps=3, **settings)
        edsgym.register(id, "folder/Inner-v0")
    return id


def test_every_form_for_one_player_honours_what_was_registered(registered):
    moves, env, envs = [1, 0, 2, 0, 0, 0, 1], gym.make(registered), gym.make_vec(registered, 2)
    env.reset(seed=0)
    results = played(env, [0] * 9)
    assert [step[1:4] for step in results] == [(0, False, False)] * 2 + [(0, False, True)]
    assert (results[-1][4]["moves"], env.unwrapped.render_mode) == (moves, "ansi")
    envs.reset(seed=0)
    *_, (_, rewards, _, truncated, infos) = (envs.step([0, 0]) for _ in range(3))
    assert (list(rewards), list(truncated), list(infos["moves"])) == ([0, 0], [1, 1], [moves] * 2)
    envs = sb3_form(f"edsgym:{registered}", 2)
    envs.reset()
    *_, (_, rewards, dones, infos) = (envs.step(np.zeros(2, int)) for _ in range(3))
    assert (list(rewards), list(dones), envs.render_mode) == ([0, 0], [1, 1], "ansi")
    assert [(info["moves"], info["TimeLimit.truncated"]) for info in infos] == [(moves, True)] * 2


def test_what_is_given_overrides_what_was_registered(registered):
    envs = sb3_form(registered, 1, player=0, opponent=None, max_episode_steps=-1)
    assert (envs.get_attr("player"), envs.get_attr("opponent")) == ([0], [None])
    envs.reset()
    assert not any(envs.step(np.zeros(1, int))[2][0] for _ in range(5))


def test_pettingzoos_forms_honour_what_was_registered(registered):
    both, turns = parallel_env(registered), aec_env(registered, disable_env_checker=True)
    both.reset(seed=0)
    results = [both.step(dict.fromkeys(both.agents, 2)) for _ in range(3)]
    assert [(step[1]["player_0"], step[3]["player_0"]) for step in results] == [(0, 0)] * 2 + [
        (0, 1)
    ]
    turns.reset(seed=0)
    for _ in turns.agent_iter():
        turns.step(None if turns.last()[3] else 2)
    assert (turns.game_state.tick, turns.render_mode, turns.game.goal) == (3, "ansi", 99)
    with pytest.raises(TypeError, match="every player is an agent"):
        parallel_env(registered, opponent="MCTS")


def test_a_limit_is_no_part_of_the_game_and_is_refused_where_it_would_be_lost(registered, capsys):
    assert edsgym.make_game(registered).settings == Awkward(99).settings
    with pytest.raises(ValueError, match="registered with max_episode_steps"):
        tournament.run("out", "Random", registered, workers=0, progress=False)
    assert main(["run", registered, "--agent", "Random"]) != 0
    assert "registered with max_episode_steps" in capsys.readouterr().err


def test_a_tournament_says_that_it_fills_the_seats_itself(folder):
    edsgym.register("folder/Seated-v0", Awkward, goal=1, opponent="MCTS", reward="win")
    with pytest.warns(UserWarning, match="opponent will not be used"):
        results = tournament.run("out", "Random", "folder/Seated-v0", workers=0, progress=False)
    assert [row.error for row in results.rows] == ["", ""]
    assert results.game("Awkward").goal == 1


def test_an_id_for_a_built_in_game_keeps_that_game(folder):
    edsgym.register("folder/Second-v0", "eds/Bait-v0", level=[2, 4])
    game = edsgym.make_game("folder/Second-v0")
    assert (game.name, game.settings["level"]) == ("Bait", [2, 4])
    results = tournament.run("out", "Random", "folder/Second-v0", workers=0, progress=False)
    assert [row.level for row in results.rows] == ["2", "4"]


@pytest.mark.slow
def test_the_trainer_plays_against_the_registered_opponent(folder):
    pytest.importorskip("torch")

    class Fails:
        def act(self, state, player):
            raise LookupError("it was asked")

    edsgym.register("folder/Seated-v0", Awkward, opponent=Fails())
    with pytest.raises(LookupError, match="it was asked"):
        edsgym.learning.train("folder/Seated-v0", timesteps=64, progress=False)
    edsgym.register("folder/Short-v0", Awkward, max_episode_steps=3)
    with pytest.raises(ValueError, match="registered with max_episode_steps"):
        edsgym.learning.train("folder/Short-v0", timesteps=64, progress=False)


def test_registered_wrappers_are_applied_or_refused(folder):
    id, doubling = (
        "folder/Wrapped-v0",
        gym.wrappers.FrameStackObservation.wrapper_spec(stack_size=2),
    )
    edsgym.register(id, Awkward, additional_wrappers=(doubling,))
    assert gym.make(id).reset()[0].shape == (2, 3)
    assert gym.make_vec(id, COUNT).reset()[0].shape == (COUNT, 2, 3)
    for form in (parallel_env, aec_env):
        with pytest.raises(ValueError, match="registered with wrappers"):
            form(id)
    assert sb3_form(id).reset().shape == (COUNT, 2, 3)


# Data sets


class Doubled(gym.RewardWrapper):
    def reward(self, reward):
        return 2 * reward


def monitored(env):
    return pytest.importorskip("stable_baselines3.common.monitor").Monitor(env)


def changed(env):
    env.unwrapped.level, env.unwrapped.opponent = 1, "Random"
    return env


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore:`.*` is set to None", "ignore:.*Implicitly cleaning up")
@pytest.mark.parametrize(
    "wrap",
    [
        monitored,
        lambda env: gym.wrappers.FlattenObservation(monitored(env)),
        lambda env: gym.wrappers.TimeLimit(gym.wrappers.MaxAndSkipObservation(env, 2), 4),
        lambda env: agents.Against(monitored(env), "OSLA", steps=np.int64(20)),
        Doubled,
        changed,
    ],
)
def test_a_data_set_recovers_the_environment_that_was_played(minari, wrap):
    env = wrap(gym.make("eds/Gemrush-v0", max_episode_steps=12))
    agents.record_dataset("gems-v0", "Random", env, 1)
    [saved] = dataset = minari.load_dataset("gems-v0")
    recovered = dataset.recover_environment()
    first = copy.deepcopy(recovered.reset(seed=0)[0])
    observations, rewards, _, truncations, _ = zip(*played(recovered, saved.actions), strict=True)
    assert np.array_equal([first, *observations], saved.observations)
    assert (list(rewards), list(truncations)) == (list(saved.rewards), list(saved.truncations))
