"""Small models of Stable-Baselines3's, for the tests that need it."""

import inspect

import gymnasium as gym
import numpy as np
import pytest

sb3 = pytest.importorskip("stable_baselines3")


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
