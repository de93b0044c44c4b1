"""The native `VecEnv` does what Stable-Baselines3's own does."""

import gymnasium as gym
import numpy as np
import pytest
from gymnasium.utils.env_checker import data_equivalence
from worlds import every_world, made, sampled, single

sb3 = pytest.importorskip("stable_baselines3")

from sb3_models import kind_of_policy, trained  # noqa: E402
from stable_baselines3.common.vec_env import DummyVecEnv  # noqa: E402

from edsgym.sb3 import make_vec_env  # noqa: E402


def test_the_native_vec_env_equals_dummy_vec_env():
    settings = {"level": [0, 1, 2], "max_episode_steps": 25}
    native = make_vec_env("eds/Escape-v0", 4, **settings).venv
    dummy = DummyVecEnv([lambda: gym.make("eds/Escape-v0", **settings)] * 4)
    runs = []
    for envs in (native, dummy):
        envs.seed(3)
        envs.set_options([{}, {"level": 4}, {}, {}])
        run = [envs.reset(), list(envs.reset_infos)]
        run += [
            envs.step(actions) for actions in np.random.default_rng(0).integers(5, size=(300, 4))
        ]
        runs.append(run)  # compared only now, so that reused arrays would show
    infos = [info for step in runs[0][2:] for info in step[3] if "terminal_observation" in info]
    assert {info["TimeLimit.truncated"] for info in infos} == {True, False}
    for ours, theirs in zip(runs[0][2:], runs[1][2:], strict=True):
        assert data_equivalence((*ours[:3], *ours[3]), (*theirs[:3], *theirs[3]), exact=True)
    assert np.array_equal(runs[0][0], runs[1][0])
    assert runs[0][1] == runs[1][1]


def test_options_for_some_games_leave_the_streams_of_all_as_in_dummy_vec_env():
    native = make_vec_env("eds/Escape-v0", 3, level=range(5))
    dummy = DummyVecEnv([lambda: gym.make("eds/Escape-v0", level=range(5))] * 3)
    runs = [[], []]
    for envs, run in zip((native, dummy), runs, strict=True):
        envs.seed(3)
        for options in [[{"level": 4}, {}, {}], [{}, {"level": 1}, {}], None] * 3:
            envs.set_options(options)
            run.append(envs.reset())
    assert np.array_equal(*runs)


def test_the_native_vec_env_names_what_it_cannot_play():
    with pytest.raises(TypeError, match="not an edsgym game; use Stable-Baselines3's own"):
        make_vec_env("CartPole-v1", 2)


@every_world
def test_the_native_vec_env_equals_dummy_vec_env_in_every_world(world):
    def plain(observations):  # DummyVecEnv's is an OrderedDict
        return dict(observations) if isinstance(observations, dict) else observations

    native = made(make_vec_env, world, 3, max_episode_steps=25).venv
    dummy = DummyVecEnv([lambda: single(world, max_episode_steps=25)] * 3)
    actions, runs = sampled(gym.vector.utils.batch_space(dummy.action_space, 3), 60), []
    for envs in (native, dummy):
        envs.seed(3)
        runs.append([(plain(envs.reset()), *envs.reset_infos)])
        for each in actions:
            observations, rewards, dones, infos = envs.step(each)
            runs[-1].append((plain(observations), rewards, dones, *infos))
    assert sum(step[2].sum() for step in runs[1][1:]) >= 6
    for ours, theirs in zip(*runs, strict=True):
        assert data_equivalence(ours, theirs, exact=True)


@every_world
def test_ppo_trains_on_the_native_vec_env_in_every_world(world):
    envs = made(make_vec_env, world, 2, seed=0, max_episode_steps=5)
    model = trained(sb3.PPO, envs, f"{kind_of_policy(envs)}Policy")
    assert len(model.ep_info_buffer) >= 2


@pytest.mark.parametrize(
    ("indices", "levels"), [(None, [3, 3, 3]), ([0, 2], [3, 0, 3]), (1, [0, 3, 0])]
)
def test_a_level_that_is_set_is_played_from_the_next_episode(indices, levels):
    def playing():
        return [state.game.levels.index(state.level) for state in envs.env_method("clone_state")]

    envs = make_vec_env("eds/Bait-v0", 3, seed=0, max_episode_steps=2)
    envs.reset()
    envs.set_attr("level", 3, indices)
    envs.step(np.zeros(3, int))
    assert playing() == [0, 0, 0]
    for _ in range(4):
        envs.step(np.zeros(3, int))
        assert playing() == levels
    assert envs.get_attr("level") == [level or None for level in levels]


def test_an_attribute_that_can_have_no_effect_is_refused():
    envs = make_vec_env("eds/Bait-v0", 2)
    with pytest.raises(AttributeError, match="levle would have no effect"):
        envs.set_attr("levle", 3)
    with pytest.raises(ValueError, match="radius=2 changes the observation_space"):
        envs.set_attr("radius", 2, 0)
    assert envs.get_attr("radius") == [None, None]
