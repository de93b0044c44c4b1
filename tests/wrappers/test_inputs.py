"""A network's inputs as observations are what the network itself is given."""

import copy

import gymnasium as gym
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from networks import network_for
from worlds import every_world, same, single

from edsgym import agents
from edsgym.wrappers import NetworkInputs


def outputs(network, inputs):
    for number, (weights, biases) in enumerate(network.layers):
        inputs = (np.maximum(inputs, 0) if number else inputs) @ weights + biases
    return inputs


@every_world
def test_its_layers_on_the_observations_play_as_the_network_does(world):
    plain, wrapped = single(world), NetworkInputs(single(world))
    network = network_for(plain.unwrapped.game, deterministic=True)
    agent, listed = agents.make(network, plain), getattr(plain.unwrapped, "actions", slice(-1))
    observation, inputs = plain.reset(seed=1)[0], wrapped.reset(seed=1)[0]
    for _ in range(6):
        observation, reward, *ended, _ = plain.step(agent.predict(observation)[0])
        paid, tick = 0.0, wrapped.unwrapped.state.tick
        while wrapped.unwrapped.state.tick == tick:
            logits = outputs(network, inputs)[listed if isinstance(listed, slice) else list(listed)]
            inputs, gain, *_ = wrapped.step(np.where(wrapped.action_masks(), logits, -1e9).argmax())
            assert inputs in wrapped.observation_space
            paid += gain
        assert (wrapped.unwrapped.state, paid) == (plain.unwrapped.state, reward)
        if any(ended):
            break


@pytest.mark.filterwarnings("ignore:.*different from the unwrapped")
@pytest.mark.parametrize("world", ["grid for two", "territory", "tennis"])
def test_it_passes_the_checker_and_is_copied_within_a_move(world):
    env = NetworkInputs(single(world))
    check_env(env, skip_render_check=True)
    env.reset(seed=0)
    env.step(0)
    assert same(copy.deepcopy(env).step(1), env.step(1))


@pytest.mark.parametrize("settings", [{}, {"radius": 2, "player": 1}])
def test_a_grid_games_own_form_equals_the_wrappers(settings):
    own = gym.make("eds/Shootout-v0", observation="inputs", **settings)
    wrapped = NetworkInputs(gym.make("eds/Shootout-v0", **settings))
    assert own.observation_space == wrapped.observation_space
    assert same(own.reset(seed=0), wrapped.reset(seed=0))
    assert all(same(own.step(action), wrapped.step(action)) for action in (4, 5, 3))


@pytest.mark.slow
def test_mixed_games_give_the_inputs_of_a_network_for_them_all():
    pytest.importorskip("torch")
    from edsgym import learning

    names = ["Bait", "Aliens"]
    network = learning.train(names, timesteps=64, progress=False)
    envs = gym.make_vec("eds/VGDL-v0", 2, game=names, observation="inputs")
    for inputs, env in zip(envs.reset(seed=0)[0], envs.envs, strict=True):
        _, value = network.evaluator(env.game).judge(env.state)
        assert outputs(network, inputs)[-1] == pytest.approx(value, abs=1e-5)


def test_misuse_is_refused():
    with pytest.raises(TypeError, match="wraps an edsgym game"):
        NetworkInputs(gym.make("CartPole-v1"))
    with pytest.raises(ValueError, match="shared must list Bait too"):
        gym.make("eds/Bait-v0", observation="inputs", shared=["Aliens", "Zelda"])
    env = NetworkInputs(single("territory"))
    env.reset(seed=0)
    with pytest.raises(ValueError, match="the actions are 0 to"):
        env.step(99)
