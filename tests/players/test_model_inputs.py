"""A model gets the inputs of its training, or is refused; and one rule says if it samples."""

import functools

import gymnasium as gym
import numpy as np
import pytest
from episodes import moves_of
from gymnasium.utils.env_checker import data_equivalence
from gymnasium.wrappers import FlattenObservation, FrameStackObservation, TransformObservation
from worlds import single

from edsgym import agents, tournament
from edsgym.cli import main
from edsgym.players import Entrant

sb3 = pytest.importorskip("stable_baselines3")

from sb3_models import BRIEFLY, calls_to, kind_of_policy  # noqa: E402
from stable_baselines3.common.evaluation import evaluate_policy  # noqa: E402
from stable_baselines3.common.vec_env import DummyVecEnv, VecFrameStack, VecNormalize  # noqa: E402

from edsgym.sb3 import GridCNN, SparseExtractor, make_vec_env, tuned  # noqa: E402

WRAPPERS = {
    "flatten": FlattenObservation,
    "stack": functools.partial(FrameStackObservation, stack_size=3),
    "zeros": functools.partial(FrameStackObservation, stack_size=3, padding_type="zero"),
    "vecstack": functools.partial(VecFrameStack, n_stack=3),
    "vecfirst": functools.partial(VecFrameStack, n_stack=2, channels_order="first"),
    "vecnorm": VecNormalize,
    "floats": functools.partial(gym.wrappers.DtypeObservation, dtype=np.float32),
    "ravel": lambda env: TransformObservation(
        env, np.ravel, gym.spaces.flatten_space(env.observation_space)
    ),
}


def wrapped(world, order, **settings):
    env, names = single(world, **settings), order.split()
    for name in (each for each in names if not each.startswith("vec")):
        env = WRAPPERS[name](env)
    envs = DummyVecEnv([lambda: env])
    for name in (each for each in names if each.startswith("vec")):
        envs = WRAPPERS[name](envs)
    return envs


def trained_on(envs, algorithm=sb3.PPO):
    settings = BRIEFLY[algorithm] | {"seed": 0, "policy_kwargs": {"net_arch": [4]}}
    model = algorithm(f"{kind_of_policy(envs)}Policy", envs, **settings).learn(16)
    if normaliser := model.get_vec_normalize_env():
        normaliser.training = False
    return model


def inputs(player, model, envs):
    """What the model's network is given in the first steps of an episode."""
    calls = calls_to(model)
    envs.seed(3)
    observation, seen = envs.reset(), []
    for _ in range(5):
        action = player.predict(observation, deterministic=True)[0]
        given = calls[-1]["observation"]
        parts = given if isinstance(given, dict) else {"": given}
        seen.append({key: np.array(parts[key], np.float32).ravel() for key in parts})
        observation = envs.step(action)[0]
    del model.policy.predict
    return seen


ORDERS = [
    "flatten vecnorm", "flatten stack", "stack flatten", "zeros flatten", "flatten vecstack",
    "stack", "vecstack", "vecfirst", "flatten vecstack vecnorm", "flatten vecnorm vecstack",
    "stack flatten vecnorm", "vecnorm vecstack", "stack vecstack",
]  # fmt: skip


@pytest.mark.slow
@pytest.mark.parametrize("order", ORDERS)
@pytest.mark.parametrize("world", ["grid", "territory", "discrete tennis"])
def test_a_model_gets_its_inputs_under_any_part_of_its_wrappers(world, order):
    model = trained_on(own := wrapped(world, order))
    model.policy.action_net.bias.data[0] -= 50 * ("tennis" in world)  # a voice must aim its serve
    expected, names = inputs(model, model, own), order.split()
    parts = [" ".join(names[:count]) for count in range(len(names))]
    places = [own, *(wrapped(world, part) for part in parts if "vecnorm" not in part)]
    for envs in [*places, wrapped(world, "flatten zeros")]:
        seen = inputs(agents.make(model, envs, seed=0), model, envs)
        assert data_equivalence(seen, expected, exact=True)
    envs = wrapped(world, "")
    voice = agents.make(agents.Ensemble([model]), envs, seed=0)
    assert data_equivalence(inputs(voice, model, envs), expected, exact=True)


@pytest.mark.parametrize("order", ["floats vecnorm vecstack", "ravel vecnorm"])
def test_a_wrapper_that_keeps_the_values_needs_no_mention(order):
    model, envs = trained_on(own := wrapped("grid", order)), wrapped("grid", "")
    seen = inputs(agents.make(model, envs), model, envs)
    assert data_equivalence(seen, inputs(model, model, own), exact=True)


def reloaded(model, tmp_path, *env):
    model.save(tmp_path / "model.zip")
    return type(model).load(tmp_path / "model.zip", *env)


@pytest.mark.slow
@pytest.mark.parametrize("order", ["flatten", "flatten stack", "stack", "vecstack", "vecfirst"])
@pytest.mark.parametrize("world", ["grid", "territory"])
def test_a_saved_models_wrappers_are_read_from_its_space(world, order, tmp_path):
    model = reloaded(trained_on(own := wrapped(world, order)), tmp_path)
    envs = wrapped(world, "")
    seen = inputs(agents.make(model, envs), model, envs)
    assert data_equivalence(seen, inputs(model, model, own), exact=True)


def test_what_a_space_does_not_tell_is_not_guessed_in_silence(tmp_path):
    model = reloaded(trained_on(own := wrapped("grid", "flatten vecstack")), tmp_path)
    envs = wrapped("grid", "")
    with pytest.warns(UserWarning, match="VecFrameStack"):
        seen = inputs(agents.make(model, envs), model, envs)
    assert data_equivalence(seen, inputs(model, model, own), exact=True)
    model = reloaded(trained_on(wrapped("territory", "stack flatten")), tmp_path)
    with pytest.raises(ValueError, match=r"PPO\.load\(path, env\)"):
        moves_of(agents.make(model, env := single("territory")), env)


def test_a_model_trained_under_an_unknown_wrapper_is_not_given_raw_input():
    def halved(env):
        return TransformObservation(env, lambda seen: seen / 2, env.observation_space)

    model, env = trained_on(halved(single("tennis"))), single("tennis")
    with pytest.raises(ValueError, match="trained under TransformObservation"):
        moves_of(agents.make(model, env), env)
    there = moves_of(agents.make(model, halved(env), seed=0), halved(env))
    policy = agents.Policy(model, wrappers=halved)
    np.testing.assert_array_equal(moves_of(agents.make(policy, env, seed=0), env), there)


@pytest.mark.parametrize("algorithm", [sb3.PPO, sb3.DQN])
@pytest.mark.parametrize("world", ["grid", "discrete tennis"])
def test_a_file_without_its_statistics_is_refused(world, algorithm, tmp_path):
    model = trained_on(own := wrapped(world, "flatten vecnorm"), algorithm)
    expected, bare, envs = inputs(model, model, own), reloaded(model, tmp_path), wrapped(world, "")
    for refused in (
        lambda: Entrant(str(tmp_path / "model.zip")).loaded(),
        lambda: tournament.run(tmp_path / "out", [bare], ["Bait"], workers=0, progress=False),
        lambda: inputs(agents.make(bare, envs), bare, envs),
    ):
        with pytest.raises(ValueError, match=r"VecNormalize\.load"):
            refused()
    own.save(tmp_path / "statistics.pkl")
    scaled = VecNormalize.load(tmp_path / "statistics.pkl", wrapped(world, "flatten"))
    whole = reloaded(model, tmp_path, scaled)
    for player, place in [(whole, envs), (bare, own)]:
        seen = inputs(agents.make(player, place), player, place)
        assert data_equivalence(seen, expected, exact=True)


@pytest.mark.parametrize("algorithm", [sb3.PPO, sb3.DQN])
@pytest.mark.parametrize("world", ["grid", "discrete tennis", "auction"])
def test_a_file_whose_rewards_alone_were_scaled_plays(world, algorithm, tmp_path):
    reloaded(trained_on(VecNormalize(wrapped(world, ""), norm_obs=False), algorithm), tmp_path)
    assert moves_of(
        agents.make(Entrant(str(tmp_path / "model.zip")).loaded(), env := single(world)), env
    )


@pytest.mark.slow
@pytest.mark.parametrize(
    "name", "A2C DDPG DQN PPO SAC TD3 ARS CrossQ MaskablePPO QRDQN RecurrentPPO TQC TRPO".split()
)
def test_every_algorithms_file_plays_as_its_model_does(name, tmp_path, capsys):
    algorithm = getattr(sb3, name, None) or getattr(pytest.importorskip("sb3_contrib"), name)
    env = single("tennis", discrete=name in ("DQN", "QRDQN", "MaskablePPO"))
    settings = {"zero_policy": False} if name == "ARS" else {}
    if issubclass(algorithm, sb3.common.off_policy_algorithm.OffPolicyAlgorithm):
        settings["buffer_size"] = 10
    model = algorithm("MlpLstmPolicy" if "Rec" in name else "MlpPolicy", env, **settings)
    model.save(path := tmp_path / "model.zip")
    moves = [
        moves_of(agents.make(each, env, seed=0), env)
        for each in (model, Entrant(str(path)).loaded())
    ]
    np.testing.assert_array_equal(*moves)
    if name == "ARS":
        main(["run", "Tennis", "--agent", str(path)])
        assert "score" in capsys.readouterr().out


def test_a_batched_search_gives_a_model_the_inputs_of_its_training(tmp_path):
    model, env = trained_on(own := wrapped("grid", "flatten vecnorm")), single("grid")
    batches, convert = [], model.policy.obs_to_tensor
    model.policy.obs_to_tensor = lambda batch: convert(batches.append(batch) or batch)
    observation, _ = env.reset(seed=0)
    agents.BatchedPUCT(model, env, steps=2).predict(observation)
    np.testing.assert_array_equal(batches[0], own.normalize_obs(observation.reshape(1, -1)))
    del model.policy.obs_to_tensor
    with pytest.raises(ValueError, match="statistics"):
        agents.BatchedPUCT(reloaded(model, tmp_path), env)
    with pytest.raises(ValueError, match="stacked frames"):
        agents.BatchedPUCT(trained_on(wrapped("grid", "vecstack")), env)


@pytest.mark.slow
def test_a_worker_plays_a_wrapped_model_as_the_caller_does(tmp_path):
    envs = make_vec_env("eds/Bait-v0", 2, observation="full", radius=2)
    model = trained_on(VecNormalize(VecFrameStack(envs, 2)))
    settings = {"games": ["Bait"], "levels": [0], "progress": False}
    rows = [tournament.run(tmp_path / str(n), [model], workers=n, **settings).rows for n in (0, 1)]
    assert rows[0] == rows[1]
    assert not rows[0][0].error


def test_playing_leaves_a_policys_settings_as_they_were():
    policy = agents.Policy(trained_on(wrapped("grid", "flatten vecnorm vecstack")))
    before, env = repr(policy.settings()), single("grid")
    env.reset(seed=0)
    policy.plays_in(FlattenObservation(env))
    policy.act(env.unwrapped.situation)
    assert repr(policy.settings()) == before


# Training


@pytest.mark.parametrize("algorithm", [sb3.PPO, sb3.DQN])
@pytest.mark.parametrize(("form", "extractor"), [("sparse", SparseExtractor), ("planes", GridCNN)])
def test_training_on_scaled_integers_is_refused(algorithm, form, extractor):
    envs = make_vec_env("eds/Aliens-v0", 4, seed=0, observation=form, radius=3)
    with pytest.raises(ValueError, match="norm_obs=False"):
        tuned(algorithm, VecNormalize(envs))
    settings = BRIEFLY[algorithm] | {"policy_kwargs": {"features_extractor_class": extractor}}
    model = algorithm(f"{kind_of_policy(envs)}Policy", VecNormalize(envs), seed=0, **settings)
    with pytest.raises(ValueError, match="norm_obs=False"):
        model.learn(200)
    assert tuned(algorithm, VecNormalize(envs, norm_obs=False), **settings).learn(32).num_timesteps


def test_stacked_sparse_frames_are_told_apart():
    envs = VecFrameStack(make_vec_env("eds/Aliens-v0", 2, observation="sparse", radius=3), 2)
    policy = tuned(sb3.PPO, envs, n_steps=8).learn(16).policy
    seen = envs.reset()
    swapped = seen | {"indices": np.roll(seen["indices"], seen["indices"].shape[1] // 2, 1)}
    one, other = (policy.extract_features(policy.obs_to_tensor(x)[0]) for x in (seen, swapped))
    assert not one.allclose(other, atol=0.01)
    network = {"features_extractor_class": SparseExtractor}
    model = sb3.PPO("MultiInputPolicy", envs, policy_kwargs=network, **BRIEFLY[sb3.PPO])
    with pytest.raises(ValueError, match="frames"):
        model.learn(16)


# Sampling, and memory


class Listener:
    def __init__(self, space):
        self.space, self.heard = space, []

    def predict(self, observation, deterministic=False):
        self.heard.append(deterministic)
        return np.zeros(self.space.shape, self.space.dtype), None


HOLDERS = [
    lambda model: model,
    lambda model: agents.Ensemble([agents.Ensemble([model])]),
    lambda model: agents.Ensemble([model], arbitrator=agents.Parallel()),
]


@pytest.mark.parametrize("hold", HOLDERS)
@pytest.mark.parametrize("deterministic", [False, True])
def test_evaluate_policy_reaches_the_agents_model_and_not_the_opponent(hold, deterministic):
    own, other = (Listener(gym.spaces.Discrete(7)) for _ in range(2))
    envs = wrapped("connect four", "", opponent=other)
    evaluate_policy(agents.make(hold(own), envs), envs, 1, deterministic, warn=False)
    assert (set(own.heard), set(other.heard)) == ({deterministic}, {False})


@pytest.mark.parametrize("world", ["grid for two", "territory", "tennis", "auction"])
def test_an_opponent_is_sampled_in_every_world(world):
    model = Listener(single(world).action_space)
    moves_of(agents.make("Random", env := single(world, opponent=model), seed=0), env)
    assert set(model.heard) == {False}


@pytest.mark.slow
@pytest.mark.parametrize("id", ["eds/Bait-v0", "CartPole-v1"])
def test_watch_gives_a_model_its_memory_and_its_statistics(id):
    contrib, env = pytest.importorskip("sb3_contrib"), gym.make(id, render_mode="rgb_array")
    env = gym.wrappers.TimeLimit(env, 5)
    envs = VecNormalize(DummyVecEnv([lambda: env]))
    model = contrib.RecurrentPPO("MlpLstmPolicy", envs, n_steps=8, batch_size=8).learn(8)
    calls = calls_to(model)
    agents.watch(model, env, seed=0)
    assert [call["episode_start"].item() for call in calls] == [True, False, False, False, False]
    assert data_equivalence(calls[1]["state"], calls[0]["answer"][1], exact=True)
    scaled = envs.normalize_obs(env.reset(seed=0)[0])
    np.testing.assert_array_equal(calls[0]["observation"], scaled)


def test_watch_gives_a_model_its_masks():
    contrib = pytest.importorskip("sb3_contrib")
    env = gym.make("eds/Aliens-v0", shared=True, radius=2, render_mode="rgb_array")
    calls = calls_to(model := contrib.MaskablePPO("MlpPolicy", env))
    agents.watch(model, gym.wrappers.TimeLimit(env, 3))
    assert [tuple(np.flatnonzero(call["action_masks"])) for call in calls] == [(0, 2, 4, 5)] * 3
