"""TorchRL and SuperSuit, on the environments as they are or under one wrapper."""

import gymnasium as gym
import numpy as np
import pytest
from pettingzoo.test import parallel_api_test
from worlds import made, with_several_players

from edsgym.envs import parallel_env
from edsgym.wrappers import UniformParallelInfo

pytestmark = pytest.mark.filterwarnings("ignore:PettingZoo in TorchRL is tested using version")


@with_several_players
def test_every_info_has_the_same_keys_and_shapes_and_only_numbers(world):
    env = UniformParallelInfo(made(parallel_env, world))
    seen = list(env.reset(seed=0)[1].values())
    while env.agents:
        actions = {}
        for agent in env.agents:
            env.action_space(agent).seed(len(seen))
            mask = env.side(agent).action_masks().astype(np.int8)
            space = env.action_space(agent)
            is_masked = isinstance(space, gym.spaces.Discrete)
            actions[agent] = space.sample(mask) if is_masked else space.sample()
        seen += env.step(actions)[-1].values()
    shapes = [{key: np.shape(value) for key, value in info.items()} for info in seen]
    assert all(each == shapes[0] for each in shapes)
    assert all(np.asarray(value).dtype.kind in "biuf" for info in seen for value in info.values())
    assert {"score", "won", "lost"} <= set(shapes[0])


def test_the_wrapped_environment_keeps_to_pettingzoos_api():
    parallel_api_test(UniformParallelInfo(made(parallel_env, "grid for two")), num_cycles=20)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("id", "settings"),
    [
        ("eds/Shootout-v0", {}),
        ("eds/Territory-v0", {"turns": 6}),
        ("eds/Territory-v0", {"turns": 6, "players": 3}),
        ("eds/Territory-v0", {"turns": 6, "own_levy": True}),
        ("eds/Tennis-v0", {}),
        ("eds/Tennis-v0", {"discrete": True}),
    ],
)
def test_torchrl_rolls_out_whole_episodes_of_several_players(id, settings):
    torch, envs = pytest.importorskip("torch"), pytest.importorskip("torchrl.envs")
    torch.manual_seed(0)
    ours = UniformParallelInfo(parallel_env(id, **settings))
    env = envs.PettingZooWrapper(ours, use_mask=True, done_on_any=False, seed=0)
    steps = env.rollout(3000)["next"]
    assert steps["done"][-1]
    assert not ours.agents
    for key, outcome in ("won", "win"), ("lost", "loss"):
        expected = [each == outcome for each in ours.game_state.outcomes]
        assert steps["player", "info", key].any(0).tolist() == expected


def test_torchrl_trains_on_a_gymnasium_environment():
    torch, envs = pytest.importorskip("torch"), pytest.importorskip("torchrl.envs")
    from tensordict.nn import TensorDictModule
    from torchrl.modules import ProbabilisticActor, ValueOperator
    from torchrl.objectives import ClipPPOLoss

    torch.manual_seed(0)
    ours = gym.wrappers.FlattenObservation(gym.make("eds/Aliens-v0", radius=2))
    ours = gym.wrappers.DtypeObservation(ours, np.float32)
    env = envs.GymWrapper(ours, categorical_action_encoding=True)
    env.set_seed(0)
    layer = torch.nn.Linear(*ours.observation_space.shape, int(ours.action_space.n))
    actor = ProbabilisticActor(
        TensorDictModule(layer, ["observation"], ["logits"]),
        in_keys=["logits"],
        distribution_class=torch.distributions.Categorical,
        return_log_prob=True,
    )
    loss = ClipPPOLoss(actor, ValueOperator(torch.nn.Linear(layer.in_features, 1)))
    optimiser, before = torch.optim.Adam(loss.parameters()), layer.weight.detach().clone()
    with torch.no_grad():
        steps = env.rollout(32, actor)
    parts = loss(steps)
    (parts["loss_objective"] + parts["loss_critic"]).backward()
    optimiser.step()
    assert layer.weight.isfinite().all()
    assert not torch.equal(layer.weight, before)


def test_sb3_trains_on_territory_under_supersuits_black_death():
    suit, sb3 = pytest.importorskip("supersuit"), pytest.importorskip("stable_baselines3")
    env = suit.observation_lambda_v0(
        parallel_env("eds/Territory-v0", players=3, turns=4),
        lambda seen, space: gym.spaces.flatten(space, seen),
        gym.spaces.flatten_space,
    )
    env = suit.pettingzoo_env_to_vec_env_v1(suit.black_death_v3(env))
    env = suit.concat_vec_envs_v1(env, 1, base_class="stable_baselines3")
    model = sb3.PPO("MlpPolicy", env, n_steps=12, batch_size=36, n_epochs=1, device="cpu")
    assert model.learn(36).rollout_buffer.episode_starts[1:].any()
