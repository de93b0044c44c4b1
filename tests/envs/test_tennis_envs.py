import copy
import pickle

import gymnasium as gym
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env, data_equivalence
from gymnasium.vector import AutoresetMode
from pettingzoo.test import seed_test
from tennis_scenes import give, served, tennis_env

from edsgym import agents
from edsgym.agents import cases
from edsgym.envs import tennis

both_forms = pytest.mark.parametrize("discrete", [False, True])


def pickled(thing):
    return pickle.loads(pickle.dumps(thing))


@pytest.fixture(scope="module")
def base():
    return cases.watch("Attacker", episodes=1)


def test_gymnasiums_checker_against_an_avatar(base):
    check_env(gym.make("eds/Tennis-v0", opponent=cases.CaseBased(base)).unwrapped)


@both_forms
def test_sb3s_checker_and_a_model_as_opponent_teacher_and_agent(discrete):
    sb3 = pytest.importorskip("stable_baselines3")
    from stable_baselines3.common.env_checker import check_env

    env = gym.make("eds/Tennis-v0", discrete=discrete)
    check_env(env)
    if discrete:
        model = sb3.DQN("MlpPolicy", env, buffer_size=200, learning_starts=32, seed=0).learn(64)
    else:
        model = sb3.PPO("MlpPolicy", env, n_steps=64, n_epochs=1, seed=0).learn(64)
    other = gym.make("eds/Tennis-v0", opponent=model, discrete=not discrete)
    assert "outcome" in episode(other, agents.make(model, other))
    assert len({str(episode(env, agents.make(model, env, seed=0))) for _ in range(2)}) == 1
    assert len(cases.watch(model, episodes=1, court="game")) >= 4


@both_forms
def test_the_seed_settles_a_trained_opponent_and_leaves_torch_alone(discrete):
    sb3 = pytest.importorskip("stable_baselines3")
    import torch

    model = sb3.PPO("MlpPolicy", gym.make("eds/Tennis-v0", discrete=discrete), seed=0)
    env = gym.make("eds/Tennis-v0", opponent=model)

    def games(torch_seed):
        before = torch.manual_seed(torch_seed).get_state()
        played = episode(env, tennis.Style(seed=0)), tennis.play(model, model, "game").shots
        assert torch.equal(torch.get_rng_state(), before)
        return played

    assert games(1) == games(2)


@both_forms
def test_pettingzoos_seed_test(discrete):
    seed_test(lambda: tennis.env(discrete=discrete))


def test_pettingzoo_pays_every_point_to_both():
    env = tennis.env()
    env.reset(seed=1)
    paid = dict.fromkeys(env.agents, 0)
    players = {"player_0": agents.make("MCTS", env, steps=30, seed=0)}
    players["player_1"] = agents.make("netrusher", env, seed=0)
    for name in env.agent_iter():
        observation, reward, terminated, _, _ = env.last()
        paid[name] += reward
        env.step(None if terminated else players[name].predict(observation)[0])
    won, lost = env.game_state.points_won
    assert paid == {"player_0": won - lost, "player_1": lost - won}


def episode(env, agent, seed=0):
    observation, info = env.reset(seed=seed)
    total = 0
    while "outcome" not in info:
        action = agent.predict(observation)[0]
        assert env.action_space.contains(action)
        observation, reward, terminated, truncated, info = env.step(action)
        assert env.observation_space.contains(observation)
        total += reward
    assert (terminated, truncated, total) == (True, False, info["score"])
    assert (info["outcome"] == "win") == (total > 0)
    return info


@pytest.mark.slow
@both_forms
@pytest.mark.parametrize("name", [*agents.NAMES[:12], *tennis.STYLES, "casebased"])
def test_every_agent_plays_and_a_seed_repeats_it(name, discrete):
    env = gym.make("eds/Tennis-v0", discrete=discrete)
    first, second = (episode(env, agents.make(name, env, steps=40, seed=1)) for _ in range(2))
    assert first == second


def test_planning_leaves_the_match_alone():
    env = gym.make("eds/Tennis-v0", episode="set", opponent="NetRusher")
    observation, _ = env.reset(seed=0)
    before = pickle.dumps(env.unwrapped.state)
    agents.make("OLETSExpSc", env, seed=0).predict(observation)
    assert pickle.dumps(env.unwrapped.state) == before


def test_a_planner_hits_away_from_an_opponent_who_has_left_the_court():
    match = served(stance=(4, -12))
    give(match, (6, -16))
    give(match)
    sight, planner = tennis.Sight(match.observe()), agents.MCTS(depth=2)
    assert sight["opponent_x"] < -4
    for seed in range(5):
        action = planner.opinion(agents.View(match, seed), agents.Budget(8000, None)).action
        assert sight.order(action).target[0] >= 0


def test_a_planner_can_be_the_opponent():
    env = gym.make("eds/Tennis-v0")
    env.unwrapped.opponent = planner = agents.make("OSLA", env, seed=0)
    episode(env, agents.make("Grinder", env, seed=0))
    assert planner.opinion is not None


def test_a_planner_made_for_a_court_plays_a_match_there():
    court = tennis.Court("game")
    planner = agents.make("OSLA", court, seed=0)
    assert tennis.play(planner, "Grinder", court).winner in (0, 1)


def test_an_avatar_hears_how_the_last_point_of_an_episode_ended(base):
    env, player = (
        gym.make("eds/Tennis-v0", episode="point"),
        cases.CaseBased(copy.deepcopy(base), beta=1),
    )
    agent = agents.make(player, env, seed=0)
    sign = episode(env, agent)["score"]
    agent.predict(env.reset()[0])
    buckets = player.cases.buckets.values()
    assert (
        sign * sum(each.sum() for bucket in buckets for each in bucket.values_against.values()) > 0
    )


def test_a_tennis_player_cannot_play_a_grid_game():
    env = gym.make("eds/Aliens-v0")
    with pytest.raises(ValueError, match="Grinder plays only tennis"):
        agents.make("grinder", env).predict(env.reset()[0])


def steps(env, count=120):
    return [env.step(1 + 7 * number % 15) for number in range(count)]


@pytest.mark.parametrize("clone", [copy.deepcopy, pickled])
def test_an_avatar_in_a_copied_environment_plays_on_alike(clone, base):
    env = gym.make("eds/Tennis-v0", episode="match", opponent=cases.CaseBased(base))
    env.reset(seed=3)
    steps(env, 17)
    assert data_equivalence(tuple(steps(clone(env))), tuple(steps(env)), exact=True)


@pytest.mark.slow
@pytest.mark.parametrize("mode", AutoresetMode)
@pytest.mark.parametrize("form", ["box", "discrete", "avatar"])
def test_the_vector_form_equals_separate_environments(mode, form, base):
    settings = {
        "box": {},
        "discrete": {"discrete": True, "episode": "point"},
        "avatar": {"opponent": cases.CaseBased(base), "episode": "point"},
    }[form]
    native = gym.make_vec("eds/Tennis-v0", 3, autoreset_mode=mode, **settings)
    plain = gym.make_vec("eds/Tennis-v0", 3, "sync", {"autoreset_mode": mode}, **settings)
    assert data_equivalence(native.reset(seed=5), plain.reset(seed=5), exact=True)
    native.action_space.seed(0)
    ends = 0
    for _ in range(80):
        actions = native.action_space.sample()
        *result, infos = native.step(actions)
        *expected, expected_infos = plain.step(actions)
        assert data_equivalence(tuple(result), tuple(expected), exact=True)
        np.testing.assert_equal(listed(infos), listed(expected_infos))
        ended = result[2] | result[3]
        ends += ended.sum()
        if mode is AutoresetMode.DISABLED and ended.any():
            resets = [envs.reset(options={"reset_mask": ended}) for envs in (native, plain)]
            assert data_equivalence(*resets, exact=True)
    assert ends > 3


def listed(infos):
    return {
        key: listed(each) if isinstance(each, dict) else list(each) for key, each in infos.items()
    }


@pytest.mark.slow
@pytest.mark.parametrize(("name", "mode"), [("MCTS", None), ("CaseBased", None), ("MCTS", "async")])
def test_agents_play_vector_environments(name, mode):
    envs = gym.make_vec("edsgym:eds/Tennis-v0", 2, mode, episode="point")
    agent, (observations, _), points = agents.make(name, envs, steps=20), envs.reset(seed=0), 0
    for _ in range(100):
        observations, rewards, *_ = envs.step(agent.predict(observations)[0])
        points += np.abs(rewards).sum()
    envs.close()
    assert points >= 2


def test_misuse_gets_a_clear_error():
    with pytest.raises(ValueError, match="did you mean 'Grinder'"):
        gym.make("eds/Tennis-v0", opponent="grindr")
    with pytest.raises(TypeError, match="predict"):
        tennis_env(opponent=3)
    with pytest.raises(ValueError, match="observation"):
        tennis.Style().predict(np.zeros(4))
    envs = gym.make_vec("eds/Tennis-v0", 2)
    envs.reset(seed=0)
    for actions in ([0, 16], np.full((2, 5), np.nan), [0]):
        with pytest.raises(ValueError, match="actions"):
            envs.step(actions)


def test_pettingzoo_gets_masks_and_a_global_state():
    env, masked = tennis.env(discrete=True), 0
    env.reset(seed=0)
    for name in env.agent_iter():
        observation, _, terminated, _, info = env.last()
        mask = info["action_mask"]
        assert mask.nonzero()[0].tolist() == ([] if terminated else list(env.game_state.actions))
        assert env.state() in env.state_space
        assert data_equivalence(env.state().reshape(2, -1)[int(name[-1])], observation)
        masked += mask.sum() == 15
        env.step(None if terminated else env.action_space(name).sample(mask))
    assert masked
    with pytest.raises(gym.error.ResetNeeded):
        env.last()


def test_a_masked_model_gets_its_masks_as_an_agent_and_in_a_match():
    contrib = pytest.importorskip("sb3_contrib")
    env = gym.make("eds/Tennis-v0", discrete=True)
    model = contrib.MaskablePPO("MlpPolicy", env, seed=0)
    model.policy.action_net.bias.data[0] = 50  # it would always keep, and so never aim
    agent, seen = agents.make(model, env, seed=0), []
    observation, info = env.reset(seed=0)
    while "outcome" not in info:
        action = agent.predict(observation)[0]
        assert env.unwrapped.action_masks()[action]
        observation, *_, info = env.step(action)
    tennis.play(model, "Grinder", "game", watcher=lambda *pair: seen.append(pair))
    aims = [action for each, action in seen if tennis.Sight(each).decision == "ball at net"]
    assert aims
    assert all(aims)
