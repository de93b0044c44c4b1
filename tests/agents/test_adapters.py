"""Planners on vector environments and on other projects' environments, and their games as data."""

import gymnasium as gym
import numpy as np
import pytest
from episodes import turns
from gymnasium.envs.registration import EnvSpec
from gymnasium.utils.env_checker import data_equivalence
from tiny import MAZE, level

from edsgym import agents, vgdl, wrappers
from edsgym.games.generators import generate


def episode(agent, env):
    return sum(result[1] for _, result in turns(agent, env))


@pytest.mark.parametrize("mode", ["vector_entry_point", "sync", "async"])
def test_a_planner_plays_each_game_of_a_vector_env(mode):
    levels = [level("wAccgw"), level("wgccAw")]
    game = vgdl.Game(vgdl.parse_rules(MAZE))
    envs = gym.make_vec("edsgym:eds/VGDL-v0", 3, mode, game=game, level=levels)
    agent = agents.make("OLETS", envs, steps=200, seed=0)
    observations, outcomes = envs.reset(seed=0)[0], []
    for _ in range(20):
        observations, _, terminated, _, infos = envs.step(agent.predict(observations)[0])
        outcomes += list(infos["outcome"][terminated]) if terminated.any() else []
    envs.close()
    assert len(outcomes) >= 6
    assert set(outcomes) == {"win"}


@pytest.mark.slow
def test_a_planner_balances_cartpole():
    env = wrappers.Plannable(gym.make("CartPole-v1", max_episode_steps=80))
    assert episode(agents.make(agents.RS(depth=20), env, steps=200, seed=0), env) == 80
    assert episode(agents.make("Random", env, seed=0), env) < 60


@pytest.mark.slow
def test_an_ensemble_reaches_minigrids_goal():
    pytest.importorskip("minigrid")
    env = wrappers.Plannable(gym.make("MiniGrid-Empty-5x5-v0"), lambda env: env.agent_pos)
    assert episode(agents.make("OLETSExpSc", env, steps=150, seed=0), env) > 0.5


def test_a_foreign_envs_random_numbers_are_neither_seen_nor_used_up():
    opinions = []
    for seed in (1, 2):
        env = wrappers.Plannable(gym.make("FrozenLake-v1", desc=["SFG", "FHF"]))
        observation, _ = env.reset(seed=seed)
        before = env.np_random.bit_generator.state
        agent = agents.make("MCTS", env, steps=200, seed=0)
        agent.predict(observation)
        assert (env.np_random.bit_generator.state, env.unwrapped.s) == (before, 0)
        opinions.append(agent.opinion)
    assert opinions[0] == opinions[1]
    assert len(set(opinions[0].values.values())) > 1


def test_what_cannot_be_planned_on_is_refused():
    with pytest.raises(TypeError, match="Discrete"):
        wrappers.Plannable(gym.make("Pendulum-v1"))
    flipped = gym.wrappers.TransformAction(gym.make("eds/Bait-v0"), lambda action: 4 - action, None)
    with pytest.raises(ValueError, match="changes the actions"):
        agents.make("MCTS", flipped)


minaris_warnings = pytest.mark.filterwarnings(
    "ignore:`.*` is set to None", "ignore:env_spec is None", "ignore:.*Implicitly cleaning up"
)


@pytest.mark.slow
@minaris_warnings
def test_a_planners_games_load_from_minari(minari):
    agents.record_dataset("eds/chase-v0", "OLETS", gym.make("eds/Chase-v0"), 2, steps=50, seed=4)
    dataset = minari.load_dataset("eds/chase-v0")
    assert dataset.total_episodes == 2
    env = dataset.recover_environment()
    for seed, saved in enumerate(dataset.iterate_episodes(), 4):
        observations = [env.reset(seed=seed)[0], *(env.step(action)[0] for action in saved.actions)]
        assert np.array_equal(observations, saved.observations)
        assert saved.terminations[-1]
    with pytest.raises(ValueError, match="already exists"):
        agents.record_dataset("eds/chase-v0", "OLETS", env, 2)


@pytest.mark.slow
@minaris_warnings
@pytest.mark.parametrize(
    "levels", [range(3), np.int64(2), generate("Escape", 1), [generate("Escape", 2), 0]]
)
def test_a_data_set_keeps_pixels_and_gives_back_its_env_for_any_form_of_level(minari, levels):
    env = wrappers.Pixels(gym.make("eds/Escape-v0", level=levels, max_episode_steps=2))
    dataset = agents.record_dataset("escape-v0", "Random", env, 1)
    assert np.array_equal(
        dataset.recover_environment().reset(seed=0)[0], dataset[0].observations[0]
    )


@minaris_warnings
def test_games_are_saved_though_json_cannot_hold_their_env(minari):
    env = gym.make("eds/VGDL-v0", game=vgdl.Game(vgdl.parse_rules(MAZE)), level=level("wAgw"))
    with pytest.warns(UserWarning, match="will not recover its environment: Object of type Game"):
        assert agents.record_dataset("maze-v0", "OSLA", env, 3).total_episodes == 3


@pytest.mark.parametrize(
    ("name", "entry_point", "settings"),
    [
        ("Bait", "grid:GridEnv", {"game": "Bait", "level": 2}),
        ("Territory", "territory:TerritoryEnv", {"opponent": "swarm", "players": 3}),
        ("Tennis", "tennis.single:TennisEnv", {"opponent": "attacker", "discrete": True}),
    ],
)
def test_the_spec_in_a_data_set_of_0_2_still_makes_its_env(name, entry_point, settings):
    old = gym.make(EnvSpec(f"eds/{name}-v0", f"edsgym.envs.{entry_point}", kwargs=settings))
    new = gym.make(f"eds/{name}-v0", **settings)
    assert data_equivalence(old.reset(seed=0), new.reset(seed=0), exact=True)


def test_a_mistake_in_a_data_sets_labels_shows_before_any_game(minari):
    env = gym.make("eds/Bait-v0")
    with pytest.raises(ValueError, match="as in bait-v0"):
        agents.record_dataset("bait", "Random", env, 1)
    with pytest.raises(TypeError, match="autor"):
        agents.record_dataset("bait-v0", "Random", env, 1, autor="me")
    assert env.unwrapped.episode_id == 0
    assert env.reset(options={"minari_autoseed": False})[1]["tick"] == 0


def test_an_episode_displays_as_an_animation():
    env = gym.make("eds/Sistersavior-v0", render_mode="rgb_array")
    animation = agents.watch(agents.make("Random", env, seed=0), env, seed=0)
    assert "data:image/gif;base64,R0lGOD" in animation._repr_html_()
    assert env.unwrapped.state.over
