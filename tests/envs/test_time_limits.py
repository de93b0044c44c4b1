"""A time limit works alike in every form, and a saved state carries it."""

import gymnasium as gym
import numpy as np
import pytest
from forms import ID, plain
from gymnasium.vector import AutoresetMode
from pettingzoo.test import api_test, parallel_api_test
from worlds import every_world, made, played, sampled, single, with_several_players

from edsgym import agents
from edsgym.envs import aec_env, parallel_env
from edsgym.envs.single import GameEnv


def steps_left(envs):
    actions = np.array(sampled(envs.action_space, 1)[0])
    return next(count for count in range(1, 99) if envs.step(actions)[3][0])


@pytest.mark.parametrize("world", ["grid", "grid for two", "territory", "tennis", "auction"])
@pytest.mark.parametrize("mode", [AutoresetMode.NEXT_STEP, AutoresetMode.SAME_STEP])
def test_a_saved_state_carries_the_steps_that_are_left(world, mode):
    envs = made(gym.make_vec, world, 1, autoreset_mode=mode, max_episode_steps=3)
    env, [actions] = single(world), sampled(envs.action_space, 1)
    envs.reset(seed=0)
    env.reset(seed=0)
    envs.step(actions)
    env.step(actions[0])
    saved = envs.clone_state(0)
    assert steps_left(envs) == 2
    for state in (saved, env.unwrapped.clone_state()):
        envs.restore_state(0, state)
        assert steps_left(envs) == 2
    envs.call("restore_state", saved)
    assert steps_left(envs) == 2


def test_a_state_that_was_saved_at_the_time_limit_is_followed_by_a_reset():
    envs = gym.make_vec(ID, 1, goal=99, max_episode_steps=2)
    envs.reset(seed=0)
    assert steps_left(envs) == 2
    saved = envs.clone_state(0)
    envs.step([0])
    envs.restore_state(0, saved)
    assert envs.step([0])[4]["tick"] == 0


@every_world
def test_an_environments_own_time_limit_is_gymnasiums_and_is_rewound(world):
    env, limited = made(GameEnv, world, max_episode_steps=3), single(world, max_episode_steps=3)
    first, *actions = sampled(env.action_space, 9)
    for each in (env, limited):
        each.reset(seed=0)
        each.step(first)
    saved, future = env.clone_state(), plain(played(limited, actions))
    for _ in range(2):
        assert plain(played(env, actions)) == future
        env.restore_state(saved)


@pytest.mark.parametrize("seed", range(3))
def test_several_random_opponents_go_on_from_a_saved_state_as_they_did(seed):
    env = gym.make(ID, goal=99, players=4)
    env.reset(seed=seed)
    saved, future = env.unwrapped.clone_state(), plain(played(env, [0] * 5))
    env.unwrapped.restore_state(saved)
    assert plain(played(env, [0] * 5)) == future


def test_a_restored_voice_hears_what_it_played_last():
    class Echo(agents.Voice):
        last = 0

        def played(self, action):
            self.last = -1 if action is None else action

        def opinion(self, view, budget):
            return view.actions[(self.last + 1) % len(view.actions)]

    env = gym.make("tests/Auction-v0", opponent=Echo())
    env.reset(seed=0)
    env.step(0)
    saved, future = env.unwrapped.clone_state(), plain(played(env, [0] * 9))
    env.unwrapped.restore_state(saved)
    assert plain(played(env, [0] * 9)) == future


@pytest.mark.filterwarnings("ignore::UserWarning:pettingzoo.test.api_test")  # advice on style
@with_several_players
def test_pettingzoos_forms_take_a_time_limit(world):
    parallel_api_test(made(parallel_env, world, max_episode_steps=4), 20)
    api_test(made(aec_env, world, max_episode_steps=3), 40)
    env = made(parallel_env, world, max_episode_steps=2)
    env.reset(seed=0)
    actions = dict.fromkeys(env.possible_agents, sampled(env.action_space("player_0"), 1)[0])
    assert not any(env.step(actions)[3].values())
    saved = env.clone_state()
    for _ in range(2):
        assert all(env.step(actions)[3].values())
        assert env.agents == []
        env.restore_state(saved)
