import copy
import pickle

import gymnasium as gym
import numpy as np
import pytest
from gymnasium.utils.env_checker import data_equivalence
from gymnasium.vector import AutoresetMode

from edsgym import games
from edsgym.envs.vector import VectorGameEnv
from edsgym.registry import env_id
from edsgym.vgdl import Action

COUNT = 5


def run(envs, steps, seed=0):
    for actions in np.random.default_rng(seed).integers(
        envs.single_action_space.n, size=(steps, COUNT)
    ):
        yield (result := envs.step(actions))
        ended = result[2] | result[3]
        if ended.any() and envs.metadata["autoreset_mode"] is AutoresetMode.DISABLED:
            yield envs.reset(options={"reset_mask": ended})


@pytest.mark.slow
@pytest.mark.parametrize("mode", AutoresetMode)
@pytest.mark.parametrize("name", games.FOR_ONE)
def test_the_native_env_equals_sync_vector_env(name, mode):
    settings = {"level": range(5), "outcome_reward": 3, "max_episode_steps": 45}
    native = gym.make_vec(env_id(name), COUNT, autoreset_mode=mode, threads=2, **settings)
    sync = gym.make_vec(env_id(name), COUNT, "sync", {"autoreset_mode": mode}, **settings)
    assert isinstance(native, VectorGameEnv)
    assert (native.observation_space, native.action_space) == (
        sync.observation_space,
        sync.action_space,
    )
    assert data_equivalence(native.reset(seed=7), sync.reset(seed=7), exact=True)
    for ours, theirs in zip(list(run(native, 140)), run(sync, 140), strict=True):
        assert data_equivalence(ours, theirs, exact=True)
    assert data_equivalence(native.reset(options={"level": 1}), sync.reset(options={"level": 1}))
    native.close()


@pytest.mark.parametrize(
    "duplicate", [copy.deepcopy, lambda envs: pickle.loads(pickle.dumps(envs))]
)
def test_a_copy_goes_on_alike(duplicate):
    envs = gym.make_vec("eds/Chase-v0", COUNT, level=[3, 4], radius=2, max_episode_steps=20)
    envs.reset(seed=0)
    list(run(envs, 20))
    assert data_equivalence(tuple(run(duplicate(envs), 60)), tuple(run(envs, 60)), exact=True)


@pytest.mark.parametrize("mode", AutoresetMode)
def test_gymnasiums_statistics_and_generators_are_as_on_sync_vector_env(mode):
    runs = []
    for envs in (
        gym.make_vec("eds/Chase-v0", COUNT, autoreset_mode=mode, max_episode_steps=9),
        gym.make_vec("eds/Chase-v0", COUNT, "sync", {"autoreset_mode": mode}, max_episode_steps=9),
    ):
        envs = gym.wrappers.vector.RecordEpisodeStatistics(envs)
        envs.reset(seed=7)
        list(run(envs, 40))
        draws = [generator.random() for generator in envs.np_random]
        runs.append((list(envs.return_queue), list(envs.length_queue), envs.np_random_seed, draws))
    assert runs[0] == runs[1]
    assert runs[0][2] == (7, 8, 9, 10, 11)


def test_actions_by_name_and_rendering():
    envs = gym.make_vec("eds/Aliens-v0", 2, render_mode="ansi")
    envs.reset(seed=[4, 4])
    envs.step([Action.LEFT, 1])
    one, other = envs.render()
    assert one == other


def test_misuse_gets_a_clear_error_and_steps_nothing():
    envs = gym.make_vec(
        "eds/Bait-v0", 2, autoreset_mode=AutoresetMode.DISABLED, max_episode_steps=1
    )
    with pytest.raises(gym.error.ResetNeeded):
        envs.step([0, 0])
    envs.reset()
    for actions, message in [
        ([0, 5], "5 is not"),
        ([-1, 0], "-1 is not"),
        ([0], "2 whole"),
        ([0.0, 1.0], "2 whole"),
    ]:
        with pytest.raises(ValueError, match=message):
            envs.step(actions)
    assert envs.clone_state(0).tick == 0
    envs.step([0, 0])
    with pytest.raises(gym.error.ResetNeeded, match="reset_mask"):
        envs.step([0, 0])
    with pytest.raises(ValueError, match="num_envs"):
        gym.make_vec("eds/Bait-v0", 0)
