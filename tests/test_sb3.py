import gymnasium as gym
import numpy as np
import pytest
from gymnasium.utils.env_checker import data_equivalence
from tiny import MAZE

from edsgym import agents, games, tournament, wrappers
from edsgym.registry import env_id

sb3 = pytest.importorskip("stable_baselines3")

from stable_baselines3.common import env_util  # noqa: E402
from stable_baselines3.common.env_checker import check_env  # noqa: E402
from stable_baselines3.common.evaluation import evaluate_policy  # noqa: E402
from stable_baselines3.common.monitor import Monitor  # noqa: E402
from stable_baselines3.common.vec_env import DummyVecEnv, SubprocVecEnv  # noqa: E402

from edsgym.sb3 import GridCNN, make_vec_env  # noqa: E402

CNN = {"features_extractor_class": GridCNN}
BRIEFLY = {
    sb3.PPO: {"n_steps": 8, "batch_size": 8, "n_epochs": 1},
    sb3.A2C: {},
    sb3.DQN: {"buffer_size": 64, "learning_starts": 4, "batch_size": 4},
}


def trained(algorithm, env, policy="MlpPolicy", **settings):
    model = algorithm(policy, env, seed=0, **BRIEFLY[algorithm], **settings)
    before = model.policy.parameters_to_vector()
    model.learn(16)
    assert not np.array_equal(model.policy.parameters_to_vector(), before)
    return model


@pytest.fixture
def maze_files(tmp_path):
    (tmp_path / "maze.txt").write_text(MAZE)
    (tmp_path / "maze_lvl0.txt").write_text("wwwwww\nwAccgw\nwwwwww")
    return {"game": str(tmp_path / "maze.txt")}


@pytest.mark.parametrize("name", games.NAMES)
def test_sb3s_checker_passes_without_warning(name):
    check_env(gym.make(env_id(name)))


def test_sb3s_checker_passes_on_a_users_game_and_on_every_observation(maze_files):
    check_env(gym.make("eds/VGDL-v0", **maze_files))
    check_env(gym.make("eds/Aliens-v0", radius=3, shared=True))
    check_env(wrappers.Pixels(gym.make("eds/Whackamole-v0")))


@pytest.mark.parametrize("algorithm", BRIEFLY)
@pytest.mark.parametrize("name", games.NAMES)
def test_each_algorithm_trains_with_no_glue(name, algorithm):
    trained(algorithm, gym.make(env_id(name)))


@pytest.mark.parametrize("name", games.NAMES)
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


def test_cnns_train_on_the_smallest_view_and_on_pixels():
    trained(sb3.DQN, gym.make("eds/Bait-v0", radius=1), "CnnPolicy", policy_kwargs=CNN)
    trained(sb3.A2C, wrappers.Pixels(gym.make("eds/Bait-v0")), "CnnPolicy")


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


@pytest.mark.parametrize("name", ["Relay", "Territory", "Tennis"])
def test_the_native_vec_env_names_what_it_cannot_play(name):
    with pytest.raises(TypeError, match="not a grid game for one; use Stable-Baselines3's own"):
        make_vec_env(f"edsgym:{env_id(name)}", 2)


@pytest.mark.parametrize(
    "make",
    [
        lambda files: Monitor(gym.make("eds/VGDL-v0", **files)),
        lambda files: make_vec_env("eds/VGDL-v0", 3, **files),
        lambda files: env_util.make_vec_env("eds/VGDL-v0", 2, env_kwargs=files),
    ],
    ids=["one", "native", "dummy"],
)
def test_evaluate_policy_takes_a_planner(make, maze_files):
    env = make(maze_files)
    agent = agents.make("OLETS", env, steps=200, seed=0)
    rewards, lengths = evaluate_policy(agent, env, 5, return_episode_rewards=True)
    assert rewards == [2] * 5
    assert max(lengths) < 31


def test_a_planner_bound_to_another_env_is_caught(maze_files):
    one, other = (Monitor(gym.make("eds/VGDL-v0", **maze_files)) for _ in range(2))
    one.reset()
    with pytest.raises(ValueError, match="latest observation"):
        evaluate_policy(agents.make("OLETS", one, seed=0), other, 1)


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


@pytest.mark.parametrize("algorithm", BRIEFLY)
@pytest.mark.parametrize("settings", [{}, {"radius": 2}, {"shared": True, "radius": 3}])
def test_a_model_as_a_voice_acts_as_it_does_by_itself(algorithm, settings):
    own = gym.make("eds/Seaquest-v0", **settings)
    model = trained(algorithm, own)
    plain = gym.make("eds/Seaquest-v0")
    voice = agents.Policy(model, deterministic=True)
    agent = agents.make(agents.Ensemble([agents.OSLA(), voice]), plain, seed=0)
    seen, observation = own.reset(seed=0)[0], plain.reset(seed=0)[0]
    for _ in range(30):
        action = agent.predict(observation)[0]
        assert agent.opinion.heard[1].action == model.predict(seen, deterministic=True)[0]
        seen, observation = own.step(action)[0], plain.step(action)[0]


def test_a_model_enters_a_tournament_and_fails_only_in_a_foreign_game(tmp_path):
    model = trained(sb3.PPO, gym.make("eds/Escape-v0", radius=2))
    settings = {"games": ["Escape", "Aliens"], "levels": [1], "runs": 2, "progress": False}
    alone = tournament.run(tmp_path / "a", [model, "Random"], workers=1, **settings)
    shared = tournament.run(tmp_path / "b", [model, "Random"], workers=2, **settings)
    assert alone.rows == shared.rows
    assert alone.by_game().failed.xs("PPO", level="agent").to_dict() == {"Aliens": 2, "Escape": 0}
    with pytest.raises(ValueError, match="differs in agents"):
        tournament.run(tmp_path / "a", [model.learn(16), "Random"], workers=1, **settings)
