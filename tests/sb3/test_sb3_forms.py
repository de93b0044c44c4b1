"""Stable-Baselines3 on symbols, pixels, a network's inputs and mixed games."""

import gymnasium as gym
import pytest

from edsgym import agents

sb3 = pytest.importorskip("stable_baselines3")

from stable_baselines3.common.evaluation import evaluate_policy  # noqa: E402
from stable_baselines3.common.vec_env import VecFrameStack, VecNormalize  # noqa: E402

from edsgym.sb3 import SymbolicExtractor, make_vec_env, tuned  # noqa: E402


@pytest.mark.slow
def test_the_recipe_learns_from_symbols():
    def score(model):
        return evaluate_policy(model, make_vec_env("Bait", 32, 1, **settings), 32, False)[0]

    settings = {"observation": "symbolic", "radius": 3, "max_episode_steps": 60}
    model = tuned(sb3.PPO, make_vec_env("Bait", 128, 0, **settings), seed=0)
    assert isinstance(model.policy.features_extractor, SymbolicExtractor)
    untrained = score(model)
    assert score(model.learn(80_000)) > untrained + 2


@pytest.mark.slow
@pytest.mark.parametrize("games", ["Bait", ["Bait", "Aliens"]])
@pytest.mark.parametrize("form", ["symbolic", "pixels", "inputs"])
def test_a_saved_model_gets_its_form_in_any_environment(form, games, tmp_path):
    envs = make_vec_env(games, 2, observation=form, radius=3)
    tuned(sb3.A2C, envs, seed=0).learn(16).save(tmp_path / "model")
    model, env = sb3.A2C.load(tmp_path / "model"), gym.make("eds/Bait-v0")
    envs.seed(0)
    expected = envs.get_attr("actions")[0][model.predict(envs.reset(), deterministic=True)[0][0]]
    action, _ = agents.make(model, env).predict(env.reset(seed=0)[0], deterministic=True)
    assert env.unwrapped.actions[action] == (expected if expected in env.unwrapped.actions else 0)


@pytest.mark.slow
def test_symbols_may_be_stacked_and_not_scaled():
    tuned(sb3.DQN, VecFrameStack(make_vec_env("Bait", 2, observation="symbolic"), 3)).learn(8)
    with pytest.raises(ValueError, match="cells, which are uint8 and must stay whole"):
        tuned(sb3.PPO, VecNormalize(make_vec_env("Bait", 2, observation="symbolic")))


def test_arrays_that_are_used_again_are_refused():
    with pytest.raises(ValueError, match="needs copy=True"):
        make_vec_env("Bait", 2, copy=False)
