"""The usual observation wrappers, and the reward for winning alone, on every world."""

import gymnasium as gym
import numpy as np
import pytest
from gymnasium import wrappers
from worlds import every_world, made, sampled, single, with_several_players

from edsgym import agents
from edsgym.envs import aec_env, parallel_env

GYMNASIUM = {
    "flatten": wrappers.FlattenObservation,
    "stack": lambda env: wrappers.FrameStackObservation(env, 3),
    "delay": lambda env: wrappers.DelayObservation(env, 2),
    "time": lambda env: wrappers.TimeAwareObservation(wrappers.TimeLimit(env, 50)),
    "normalise": lambda env: wrappers.NormalizeObservation(wrappers.FlattenObservation(env)),
}
FOR_A_BOX = {
    "dtype": lambda env: wrappers.DtypeObservation(env, np.float32),
    "reshape": lambda env: wrappers.ReshapeObservation(env, (1, *env.observation_space.shape)),
    "skip": lambda env: wrappers.MaxAndSkipObservation(env, 2),
}
FORMS = ["planes", "full", "sparse"]


def check_steps(env):
    assert env.reset(seed=0)[0] in env.observation_space
    for action in sampled(env.action_space, 8):
        observation, _, terminated, truncated, _ = env.step(action)
        assert observation in env.observation_space
        if terminated or truncated:
            env.reset()


@every_world
def test_gymnasiums_wrappers(world):
    for form in FORMS if "grid" in world else [None]:
        settings = {"observation": form} if form else {}
        is_box = isinstance(single(world, **settings).observation_space, gym.spaces.Box)
        for wrap in (GYMNASIUM | FOR_A_BOX if is_box else GYMNASIUM).values():
            check_steps(wrap(single(world, **settings)))


@pytest.mark.slow
@every_world
def test_sb3s_wrappers_train_and_its_log_has_the_success_rate(world):
    sb3 = pytest.importorskip("stable_baselines3")
    from stable_baselines3.common.vec_env import VecCheckNan, VecFrameStack, VecNormalize

    from edsgym.sb3 import make_vec_env

    envs = VecCheckNan(VecNormalize(VecFrameStack(made(make_vec_env, world, 2, seed=0), 2)), True)
    policy = (
        "MultiInputPolicy" if isinstance(envs.observation_space, gym.spaces.Dict) else "MlpPolicy"
    )
    model = sb3.A2C(policy, envs, policy_kwargs={"net_arch": []}, seed=0).learn(10)
    envs.reset()
    actions = sampled(envs.action_space, 2)
    while not (step := envs.step(np.array(actions)))[2].any():
        pass
    model._update_info_buffer(step[3], step[2])
    assert model.ep_success_buffer[-1] == (step[3][step[2].nonzero()[0][-1]]["outcome"] == "win")


def test_an_episode_that_is_cut_short_is_no_success():
    env = gym.make("eds/Zelda-v0", max_episode_steps=1)
    env.reset(seed=0)
    *_, truncated, info = env.step(0)
    assert (truncated, info["is_success"]) == (True, False)


@pytest.mark.parametrize("order", ["first", "last", "gymnasium"])
def test_a_network_on_stacked_frames_trains_and_then_gets_them_as_an_agent(order):
    sb3 = pytest.importorskip("stable_baselines3")
    from stable_baselines3.common.vec_env import DummyVecEnv, VecFrameStack

    from edsgym.sb3 import GridCNN

    def stacked():
        if order == "gymnasium":
            return DummyVecEnv([lambda: wrappers.FrameStackObservation(gym.make("eds/Bait-v0"), 2)])
        return VecFrameStack(DummyVecEnv([lambda: gym.make("eds/Bait-v0")]), 2, order)

    model = sb3.A2C("MlpPolicy", stacked(), policy_kwargs={"features_extractor_class": GridCNN})
    policy = agents.Policy(model.learn(5))
    env, envs = gym.make("eds/Bait-v0"), stacked()
    agent, observation, wanted = agents.make(policy, env), env.reset(seed=0)[0], envs.reset()
    for _ in range(3):
        action = agent.predict(observation)[0]
        assert np.array_equal(agent.as_player()._observation, wanted[0])
        observation, wanted = env.step(action)[0], envs.step([action])[0]


def test_a_model_of_the_released_space_still_plays(tmp_path):
    sb3 = pytest.importorskip("stable_baselines3")
    env = gym.make("eds/Bait-v0", radius=2)
    released = wrappers.TransformObservation(
        env, np.asarray, gym.spaces.MultiBinary(env.observation_space.shape)
    )
    sb3.PPO("MlpPolicy", released).save(path := tmp_path / "old.zip")
    whole = gym.make("eds/Bait-v0")
    assert (
        agents.make(sb3.PPO.load(path), whole).predict(whole.reset(seed=0)[0])[0]
        in env.action_space
    )
    upgraded = {"observation_space": env.observation_space}
    sb3.PPO.load(path, env, custom_objects=upgraded | {"n_steps": 8, "batch_size": 8}).learn(8)


@with_several_players
def test_supersuits_and_pettingzoos_wrappers(world):
    suit = pytest.importorskip("supersuit")
    from pettingzoo.utils import wrappers as zoo

    is_box = isinstance(made(parallel_env, world).observation_space("player_0"), gym.spaces.Box)
    wraps = [lambda env: suit.delay_observations_v0(env, 1)] * is_box or [
        lambda env: suit.observation_lambda_v0(
            env, lambda seen, space: gym.spaces.flatten(space, seen), gym.spaces.flatten_space
        )
    ]
    flat = (lambda env: env) if is_box else wraps[0]
    wraps += [
        lambda env: suit.frame_stack_v2(flat(env), 2),
        lambda env: suit.flatten_v0(flat(env)),
        lambda env: suit.dtype_v0(flat(env), np.float32),
        lambda env: suit.agent_indicator_v0(flat(env)),
        lambda env: suit.pad_observations_v0(flat(env)),
        lambda env: suit.normalize_obs_v0(suit.dtype_v0(flat(env), np.float32)),
    ]
    if world != "territory in fog":  # it has no place for players who join later
        wraps.append(lambda env: suit.black_death_v3(flat(env)))
    for wrap in wraps:
        env = wrap(made(parallel_env, world))
        observations = env.reset(seed=0)[0]
        for _ in range(4):
            assert all(each in env.observation_space(who) for who, each in observations.items())
            actions = {who: sampled(env.action_space(who), 1)[0] for who in env.agents}
            observations = env.step(actions)[0] if actions else env.reset()[0]
    env.reset(seed=0)
    while env.agents:  # under black_death, which keeps them all to the end
        env.step({who: env.action_space(who).sample() for who in env.agents})
    turns = zoo.OrderEnforcingWrapper(zoo.BaseWrapper(made(aec_env, world)))
    turns.reset(seed=0)
    assert turns.last()[0] in turns.observation_space(turns.agent_selection)


PAY = {"win": 1, "loss": -1, "draw": 0}


@every_world
def test_the_reward_for_winning_pays_only_the_outcome(world):
    bonus = 3 if world == "grid for two" else 1  # which has an outcome_reward of 2
    env, rewards = single(world, reward="win"), []
    info = env.reset(seed=0)[1]
    env.action_space.seed(0)
    while "outcome" not in info:
        _, reward, _, _, info = env.step(env.action_space.sample())
        rewards.append(reward)
    assert rewards == [0] * (len(rewards) - 1) + [bonus * PAY[info["outcome"]]]

    envs = made(gym.make_vec, world, 2, reward="win")
    infos = envs.reset(seed=0)[1]
    envs.action_space.seed(0)
    while "outcome" not in infos:
        _, rewards, _, _, infos = envs.step(envs.action_space.sample())
        assert list(rewards) == [bonus * PAY.get(each, 0) for each in infos.get("outcome", [0, 0])]

    both = made(parallel_env, world, reward="win")
    both.reset(seed=0)
    while both.agents:
        _, rewards, _, _, infos = both.step(
            {who: both.action_space(who).sample() for who in both.agents}
        )
        assert rewards == {who: bonus * PAY.get(infos[who].get("outcome"), 0) for who in rewards}
    with pytest.raises(ValueError, match="reward is 'score' or 'win'"):
        single(world, reward="wins")
