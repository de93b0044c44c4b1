"""Stable-Baselines3 checks the environments and trains on them."""

import gymnasium as gym
import numpy as np
import pytest
from worlds import played

from edsgym import agents, games, wrappers
from edsgym.registry import env_id

sb3 = pytest.importorskip("stable_baselines3")

from sb3_models import BRIEFLY, kind_of_policy, trained  # noqa: E402
from stable_baselines3.common import env_util  # noqa: E402
from stable_baselines3.common.env_checker import check_env  # noqa: E402
from stable_baselines3.common.evaluation import evaluate_policy  # noqa: E402
from stable_baselines3.common.vec_env import SubprocVecEnv  # noqa: E402

from edsgym.sb3 import GridCNN, make_vec_env  # noqa: E402

CNN = {"features_extractor_class": GridCNN}


@pytest.mark.filterwarnings("ignore:.*image")  # as it takes any 3-D Box for one
@pytest.mark.parametrize("name", games.FOR_ONE)
def test_sb3s_checker_passes(name):
    check_env(gym.make(env_id(name)))


@pytest.mark.filterwarnings("ignore:.*image")
def test_sb3s_checker_passes_on_a_users_game_and_on_every_observation(maze_files):
    check_env(gym.make("eds/VGDL-v0", **maze_files))
    check_env(gym.make("eds/Aliens-v0", radius=3, shared=True))
    check_env(wrappers.Pixels(gym.make("eds/Whackamole-v0")))


@pytest.mark.slow
@pytest.mark.parametrize("algorithm", BRIEFLY)
@pytest.mark.parametrize("name", games.FOR_ONE)
def test_each_algorithm_trains_with_no_glue(name, algorithm):
    trained(algorithm, gym.make(env_id(name)))


@pytest.mark.slow
@pytest.mark.parametrize("name", games.FOR_ONE)
def test_the_cnn_trains_on_one_level_and_loads_for_another(name, tmp_path):
    model = trained(sb3.PPO, make_vec_env(env_id(name), 8, seed=0), "CnnPolicy", policy_kwargs=CNN)
    model.save(tmp_path / "model")
    other = gym.make(env_id(name), level=4)
    observation, _ = other.reset(seed=0)
    loaded = sb3.PPO.load(tmp_path / "model", env=other)
    assert (
        loaded.predict(observation, deterministic=True)[0]
        == model.predict(observation, deterministic=True)[0]
    )


@pytest.mark.slow
def test_cnns_train_on_the_smallest_view_and_on_pixels():
    trained(sb3.DQN, gym.make("eds/Bait-v0", radius=1), "CnnPolicy", policy_kwargs=CNN)
    trained(sb3.A2C, wrappers.Pixels(gym.make("eds/Bait-v0")), "CnnPolicy")


@pytest.mark.slow
@pytest.mark.parametrize("start_method", ["forkserver", "spawn"])
def test_subprocess_workers_train_with_masks_and_serve_planners(start_method, maze_files):
    contrib = pytest.importorskip("sb3_contrib")
    envs = env_util.make_vec_env(
        "edsgym:eds/VGDL-v0",
        2,
        env_kwargs=maze_files,
        vec_env_cls=SubprocVecEnv,
        vec_env_kwargs={"start_method": start_method},
    )
    try:
        contrib.MaskablePPO("MlpPolicy", envs, **BRIEFLY[sb3.PPO]).learn(16)
        envs.get_images()
        assert all(masks().all() for masks in envs.get_attr("action_masks"))
        assert evaluate_policy(agents.make("OLETS", envs, steps=100, seed=0), envs, 2) == (2, 0)
    finally:
        envs.close()


def test_maskable_ppo_never_picks_a_masked_action_on_the_native_env():
    contrib = pytest.importorskip("sb3_contrib")
    envs = make_vec_env("eds/Aliens-v0", 4, seed=0, shared=True, radius=2)
    model = contrib.MaskablePPO("MlpPolicy", envs, seed=0, **BRIEFLY[sb3.PPO] | {"n_steps": 32})
    assert set(model.learn(128).rollout_buffer.actions.flat) == {0, 2, 4, 5}


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore:`.*` is set to None", "ignore:.*Implicitly cleaning up")
@pytest.mark.parametrize(
    ("name", "settings"),
    [
        ("Butterflies", {"radius": 2}),
        ("Tennis", {}),
        ("Territory", {"players": 3, "joins": {2: 3}, "turns": 6}),
    ],
)
def test_minari_collects_a_models_games_with_their_infos(minari, name, settings):
    env = gym.make(env_id(name), **settings)
    model = sb3.PPO(f"{kind_of_policy(env)}Policy", env, seed=0, **BRIEFLY[sb3.PPO])
    collector = minari.DataCollector(wrappers.UniformInfo(env), record_infos=True)
    for seed in (0, 1):
        observation, ended = collector.reset(seed=seed)[0], False
        while not ended:
            observation, _, *ends, _ = collector.step(model.predict(observation)[0])
            ended = any(ends)
    collector.create_dataset("games-v0")
    collector.close()
    dataset = minari.load_dataset("games-v0")
    assert dataset.total_episodes == 2
    again = dataset.recover_environment()
    assert again.unwrapped.game.sample == env.unwrapped.game.sample
    for seed, saved in enumerate(dataset.iterate_episodes()):
        infos = [again.reset(seed=seed)[1], *(step[4] for step in played(again, saved.actions))]
        assert saved.infos.keys() == infos[0].keys() >= {"score", "tick", "won", "lost"}
        for key, column in saved.infos.items():
            assert np.array_equal(column, [info[key] for info in infos])
        assert (saved.infos["won"] | saved.infos["lost"]).nonzero()[0].tolist() == [len(saved)]
