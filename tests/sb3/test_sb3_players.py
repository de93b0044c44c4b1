"""Stable-Baselines3's models play in any role, and its tools take a planner."""

import functools
import itertools

import gymnasium as gym
import numpy as np
import pytest
from episodes import moves_of
from gymnasium.utils.env_checker import data_equivalence
from gymnasium.wrappers import FlattenObservation, FrameStackObservation
from worlds import played, sampled, single

from edsgym import agents, tournament, wrappers
from edsgym.vgdl import Action

sb3 = pytest.importorskip("stable_baselines3")

import torch  # noqa: E402
from sb3_models import BRIEFLY, calls_to, kind_of_policy, trained  # noqa: E402
from stable_baselines3.common import env_util  # noqa: E402
from stable_baselines3.common.evaluation import evaluate_policy  # noqa: E402
from stable_baselines3.common.monitor import Monitor  # noqa: E402
from stable_baselines3.common.vec_env import (  # noqa: E402
    DummyVecEnv,
    VecFrameStack,
    VecNormalize,
)

from edsgym.sb3 import make_vec_env  # noqa: E402


def rows_of(folder, entrant, game, level):
    settings = {"levels": level, "steps": 20, "workers": 0, "progress": False}
    rows = tournament.run(folder, {"It": entrant}, game, **settings).rows
    assert [row.error for row in rows] == [""] * len(rows) != []
    return rows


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


@pytest.mark.slow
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


@pytest.mark.slow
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


@pytest.mark.slow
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


@pytest.mark.slow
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
