import functools
import inspect
import itertools

import gymnasium as gym
import numpy as np
import pytest
from gymnasium.utils.env_checker import data_equivalence
from gymnasium.wrappers import FlattenObservation, FrameStackObservation
from tiny import MAZE
from worlds import every_world, made, played, sampled, single

from edsgym import agents, games, tournament, wrappers
from edsgym.registry import env_id
from edsgym.vgdl import Action

sb3 = pytest.importorskip("stable_baselines3")

import torch  # noqa: E402
from stable_baselines3.common import env_util  # noqa: E402
from stable_baselines3.common.env_checker import check_env  # noqa: E402
from stable_baselines3.common.evaluation import evaluate_policy  # noqa: E402
from stable_baselines3.common.monitor import Monitor  # noqa: E402
from stable_baselines3.common.vec_env import (  # noqa: E402
    DummyVecEnv,
    SubprocVecEnv,
    VecFrameStack,
    VecNormalize,
)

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


def kind_of_policy(env):
    return "MultiInput" if isinstance(env.observation_space, gym.spaces.Dict) else "Mlp"


def calls_to(model):
    """A list that is given the arguments and the answer of each of the network's predictions."""
    calls, predict = [], model.policy.predict

    def listen(*args, **kwargs):
        call = listen.__signature__.bind(*args, **kwargs).arguments
        calls.append(call | {"answer": predict(*args, **kwargs)})
        return calls[-1]["answer"]

    listen.__signature__, model.policy.predict = inspect.signature(predict), listen
    return calls


def moves_of(agent, env, seed=0, most=12):
    (observation, info), moves = env.reset(seed=seed), []
    while len(moves) < most and "outcome" not in info:
        moves.append(agent.predict(observation)[0])
        observation, *_, info = env.step(moves[-1])
    return moves


def rows_of(folder, entrant, game, level):
    settings = {"levels": level, "steps": 20, "workers": 0, "progress": False}
    rows = tournament.run(folder, {"It": entrant}, game, **settings).rows
    assert [row.error for row in rows] == [""] * len(rows) != []
    return rows


@pytest.fixture
def maze_files(tmp_path):
    (tmp_path / "maze.txt").write_text(MAZE)
    (tmp_path / "maze_lvl0.txt").write_text("wwwwww\nwAccgw\nwwwwww")
    return {"game": str(tmp_path / "maze.txt")}


@pytest.mark.filterwarnings("ignore:.*image")  # as it takes any 3-D Box for one
@pytest.mark.parametrize("name", games.FOR_ONE)
def test_sb3s_checker_passes(name):
    check_env(gym.make(env_id(name)))


@pytest.mark.filterwarnings("ignore:.*image")
def test_sb3s_checker_passes_on_a_users_game_and_on_every_observation(maze_files):
    check_env(gym.make("eds/VGDL-v0", **maze_files))
    check_env(gym.make("eds/Aliens-v0", radius=3, shared=True))
    check_env(wrappers.Pixels(gym.make("eds/Whackamole-v0")))


@pytest.mark.parametrize("algorithm", BRIEFLY)
@pytest.mark.parametrize("name", games.FOR_ONE)
def test_each_algorithm_trains_with_no_glue(name, algorithm):
    trained(algorithm, gym.make(env_id(name)))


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
    alone = tournament.run(tmp_path / "a", [model, "Random"], workers=0, **settings)
    shared = tournament.run(tmp_path / "b", [model, "Random"], workers=2, **settings)
    assert alone.rows == shared.rows
    assert alone.by_game().failed.xs("PPO", level="agent").to_dict() == {"Aliens": 2, "Escape": 0}
    model.save(tmp_path / "model.zip")
    tournament.run(tmp_path / "a", {"PPO": tmp_path / "model.zip"}, workers=0, **settings)
    assert not (tmp_path / "a" / "earlier").exists()
    tournament.run(tmp_path / "a", [model.learn(16), "Random"], workers=0, **settings)
    earlier = tournament.load(tmp_path / "a" / "earlier" / "1").rows
    assert [row[:8] for row in earlier] == [row[:8] for row in alone.rows[:4]]


def test_a_dqn_as_the_opponent_gives_one_result_for_one_seed():
    model = trained(sb3.DQN, single("discrete tennis"))
    model.exploration_rate = 0.5  # for which its own `predict` draws from NumPy's generator
    env = single("tennis", opponent=model)

    def result(seed, elsewhere):
        np.random.seed(elsewhere)
        torch.manual_seed(elsewhere)
        env.reset(seed=seed)
        return tuple(played(env, sampled(env.action_space, 500)))

    assert "outcome" in result(0, 1)[-1][4]
    assert data_equivalence(result(0, 1), result(0, 2), exact=True)
    assert not data_equivalence(result(0, 1), result(1, 1))


@pytest.mark.parametrize(
    ("world", "role"),
    [
        *[
            (world, role)
            for world in ("grid", "tennis", "territory")
            for role in ("agent", "voice")
        ],
        *[(world, "opponent") for world in ("grid for two", "tennis", "territory")],
    ],
)
def test_recurrent_ppo_gets_its_state_and_its_episode_start(world, role):
    contrib, env = pytest.importorskip("sb3_contrib"), single(world)
    small = {"lstm_hidden_size": 4, "net_arch": [4]}
    policy = f"{kind_of_policy(env)}LstmPolicy"
    model = contrib.RecurrentPPO(policy, env, n_steps=8, batch_size=8, seed=0, policy_kwargs=small)
    calls = calls_to(model)
    if role == "opponent":
        env = single(world, opponent=model)
    player = {"agent": model, "voice": agents.Ensemble([model]), "opponent": "Random"}[role]
    agent = agents.make(player, env, seed=0)
    for seed in (0, 1):
        calls.clear()
        moves_of(agent, env, seed, 6)
        assert len(calls) >= 3
        assert [call["episode_start"].item() for call in calls] == [True] + [False] * len(calls[1:])
        assert calls[0]["state"] is None
        for before, call in itertools.pairwise(calls):
            assert data_equivalence(call["state"], before["answer"][1], exact=True)
            assert call["state"][0].any()


@pytest.mark.parametrize("role", ["agent", "agent in the game's own spaces", "voice", "entrant"])
def test_maskable_ppo_on_shared_spaces_gets_its_mask(role, tmp_path):
    contrib = pytest.importorskip("sb3_contrib")
    env = gym.make("eds/Aliens-v0", shared=True, radius=2)
    model = contrib.MaskablePPO("MlpPolicy", env, seed=0, **BRIEFLY[sb3.PPO])
    model.policy.action_net.bias.data[Action.UP] = 50  # which Aliens does not have
    calls = calls_to(model)
    if role == "entrant":
        rows_of(tmp_path, model, "Aliens", 0)
    else:
        env = env if role == "agent" else gym.make("eds/Aliens-v0")
        player = agents.Ensemble([model]) if role == "voice" else model
        meant = env.unwrapped.actions
        moves = moves_of(agents.make(player, env, seed=0), env, most=30)
        assert [meant[move] for move in moves] == [call["answer"][0] for call in calls]
    assert {tuple(np.flatnonzero(call["action_masks"])) for call in calls} == {(0, 2, 4, 5)}
    assert {int(call["answer"][0]) for call in calls} == {0, 2, 4, 5}


@pytest.mark.parametrize("world", ["grid", "discrete tennis", "connect four"])
def test_qrdqn_plays_as_it_does_by_itself(world):
    contrib, env = pytest.importorskip("sb3_contrib"), single(world)
    small = {"n_quantiles": 4, "net_arch": [8]}
    model = contrib.QRDQN("MlpPolicy", env, seed=0, policy_kwargs=small, **BRIEFLY[sb3.DQN])
    own = moves_of(model.learn(16).policy, env)
    agent = agents.make(model, env, seed=0)
    assert moves_of(agent, env) == own
    assert (agent.opinion.voice, agent.opinion.action) == ("QRDQN", own[-1])


class Steady:
    """Always plays action 4, from either side of the environment."""

    def predict(self, observation):
        return 4, None


# The world, a Gymnasium wrapper, and a wrapper of Stable-Baselines3's.
TRAINED_UNDER = {
    "flatten": ("grid for two", FlattenObservation, None),
    "stack": ("grid for two", functools.partial(FrameStackObservation, stack_size=3), None),
    "stack in tennis": (
        "discrete tennis",
        functools.partial(FrameStackObservation, stack_size=3),
        None,
    ),
    "vec stack": ("discrete tennis", None, functools.partial(VecFrameStack, n_stack=3)),
    "pixels": ("grid for two", functools.partial(wrappers.Pixels, cell_size=4), None),
    "vec normalize": ("discrete tennis", None, VecNormalize),
}


@pytest.mark.parametrize("role", ["agent", "opponent", "voice", "entrant"])
@pytest.mark.parametrize("under", TRAINED_UNDER)
def test_a_model_trained_under_a_wrapper_sees_in_any_role_what_it_would_there(
    under, role, tmp_path
):
    world, wrap, wrap_all = TRAINED_UNDER[under]

    def wrapped(**settings):
        env = single(world, **settings)
        envs = DummyVecEnv([lambda: wrap(env) if wrap else env])
        return wrap_all(envs) if wrap_all else envs

    def seen_there(seed, count, **settings):
        envs = wrapped(**settings)
        if wrap_all is VecNormalize:
            envs.obs_rms, envs.training = model.get_vec_normalize_env().obs_rms, False
        envs.seed(seed)
        seen = [envs.reset()[0]]
        while len(seen) < count:
            seen.append(envs.step(model.predict(seen[-1][None], deterministic=True)[0])[0][0])
        return np.array(seen)

    small = {"net_arch": [8]}
    model = trained(
        sb3.PPO, wrapped(), "CnnPolicy" if under == "pixels" else "MlpPolicy", policy_kwargs=small
    )
    policy = agents.Policy(model, deterministic=True, wrappers=wrap if under == "pixels" else None)
    calls, seed, count, settings = calls_to(model), 0, 6, {"opponent": Steady()}
    if role == "opponent":
        moves_of(Steady(), single(world, opponent=policy), most=3 * count)
        settings["player"] = 1
    elif role != "entrant":
        env, player = (
            single(world, **settings),
            agents.Ensemble([policy]) if role == "voice" else policy,
        )
        moves_of(agents.make(player, env, seed=0), env)
    elif "tennis" in world:
        [row] = rows_of(tmp_path, policy, "Tennis", "Grinder")
        seed, settings = row.seed, {"episode": "set"}
    else:  # whose rival is not `Steady`
        seed, count = rows_of(tmp_path, policy, "Gemrush", 0)[0].seed, 1
    seen = np.array([call["observation"] for call in calls[:count]])
    np.testing.assert_array_equal(seen, seen_there(seed, count, **settings), strict=True)


@pytest.mark.parametrize("native", [False, True])
def test_a_planner_plays_under_vec_normalize_as_without_it(native):
    def results(wrap):
        make = make_vec_env if native else env_util.make_vec_env
        envs = wrap(make("eds/Tennis-v0", 2, seed=0))
        agent = agents.make("MCTS", envs, steps=20, seed=0)
        return evaluate_policy(agent, envs, 2, return_episode_rewards=True)

    assert results(VecNormalize) == results(lambda envs: envs)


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
