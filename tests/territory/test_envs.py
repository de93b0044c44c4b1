"""Territory in Gymnasium, Stable-Baselines3 and PettingZoo."""

import copy
import functools
import pickle
import subprocess
import sys
import warnings

import gymnasium as gym
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env, data_equivalence

from edsgym import agents
from edsgym.agents.swarm import Scripted, Swarm, play
from edsgym.envs import territory
from edsgym.envs.territory import PLANES, TerritoryEnv

from .scenes import same

with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
    from pettingzoo import test as zoo  # which loads a deprecated game of its own

ID = "eds/Territory-v0"
CROWD = {"players": 4, "fog": True, "joins": {3: 5}, "own_levy": True}
DUPLICATES = [copy.deepcopy, lambda thing: pickle.loads(pickle.dumps(thing))]


def finish(env):
    """Play on as Scripted, and return all that the environment said."""
    steps, base = [], env.unwrapped
    while not steps or not steps[-1][2]:
        steps.append(env.step(Scripted().act(base.state, 0)))
    return steps


@pytest.mark.parametrize("settings", [{}, CROWD | {"opponent": "random"}])
def test_gymnasium_s_checker_passes(settings):
    check_env(gym.make(ID, **settings).unwrapped)


@pytest.mark.parametrize("settings", [{}, CROWD])
def test_sb3_s_checker_passes(settings):
    pytest.importorskip("stable_baselines3.common.env_checker").check_env(gym.make(ID, **settings))


def test_maskable_ppo_learns_and_then_serves_as_an_opponent_and_an_agent():
    contrib = pytest.importorskip("sb3_contrib")
    filtered = gym.wrappers.FilterObservation(gym.make(ID), ["armies", "totals"])
    model = contrib.MaskablePPO("MultiInputPolicy", filtered, n_steps=32, batch_size=32, seed=0)
    model.learn(32)
    env = gym.make(ID, opponent=model, turns=4)
    env.reset(seed=0)
    assert len(finish(env)) == 4
    observation, info = env.reset(seed=0)
    moves = [agents.make(model, env, seed=seed).predict(observation)[0] for seed in (0, 0, 1)]
    assert moves[0].tolist() == moves[1].tolist() != moves[2].tolist()
    assert all(mask[each] for mask, each in zip(info["action_mask"], moves[0], strict=True))
    crowd = gym.make(ID, players=3)
    with pytest.raises(ValueError, match="trained on"):
        agents.make(model, crowd).predict(crowd.reset()[0])


@pytest.mark.parametrize("settings", [{}, CROWD])
def test_rewards_add_up_to_the_lead_and_observations_fit(settings):
    env = gym.make(ID, opponent="Swarm", **settings)
    _, info = env.reset(seed=3)
    steps = finish(env)
    assert info["score"] + sum(step[1] for step in steps) == env.unwrapped.state.lead(0)
    assert all(step[0] in env.observation_space for step in steps)
    assert ["outcome" in step[4] for step in steps] == [False] * (len(steps) - 1) + [True]
    with pytest.raises(gym.error.ResetNeeded):
        env.step(env.action_space.sample())


def test_planes_show_the_player_s_own_side():
    env = TerritoryEnv()
    for seat in (0, 1):
        observation, _ = env.reset(options={"map": 7, "seat": seat})
        planes = dict(zip(PLANES, observation["map"], strict=True))
        assert env.state.players[0].capital == env.state.board.homes[seat]
        for name in ("own land", "army 0", "friendly soldiers >= 30"):
            assert np.flatnonzero(planes[name]).tolist() == [env.state.board.homes[0]]
        assert np.flatnonzero(planes["enemy land"]).tolist() == [env.state.board.homes[1]]


def test_the_seed_draws_the_map_and_the_seat():
    env, drawn = TerritoryEnv(maps=[4, 9]), set()
    for seed in range(30):
        env.reset(seed=seed)
        drawn.add((env.state.board.seed, env.state.flipped(0)))
    assert drawn == {(4, False), (4, True), (9, False), (9, True)}


@pytest.mark.parametrize("duplicate", DUPLICATES)
@pytest.mark.parametrize("opponent", ["random", "swarm", functools.partial(agents.make, "Swarm")])
def test_a_copy_goes_on_alike_and_apart(duplicate, opponent):
    env = gym.make(ID, opponent=opponent, render_mode="ansi", **CROWD)
    env.reset(seed=0)
    env.step(env.action_space.sample())
    twin = duplicate(env)
    assert data_equivalence(finish(twin), finish(env))
    assert same(twin.reset()[0], env.reset()[0])


def test_a_restored_game_looks_and_goes_on_as_it_did():
    env, other = (TerritoryEnv("random", render_mode="ansi") for _ in range(2))
    env.reset(seed=0)
    observation, *_ = env.step([9] * 8)
    saved, text, masks = env.clone_state(), env.render(), env.action_masks()
    steps = finish(env)
    assert same(other.restore_state(saved), observation)
    assert (other.render(), other.action_masks().tolist()) == (text, masks.tolist())
    assert data_equivalence(finish(other), steps)
    with pytest.raises(ValueError, match="3 players"):
        TerritoryEnv(players=3).restore_state(saved)
    with pytest.raises(TypeError, match="clone_state"):
        env.restore_state(observation)


def test_an_opponent_can_be_given_in_any_form():
    class Recorder:
        def predict(self, observation):
            seen.append(observation)
            return [0] * 9, None

    seen, mcts = [], functools.partial(agents.make, "MCTS", steps=20, seed=0)
    env = TerritoryEnv([Recorder(), mcts, Swarm(needs=False), Scripted], 5, turns=2)
    env.reset(seed=0)
    expected = territory.observe(env.state, 1)
    finish(env)
    assert same(seen[0], expected)
    idle = {army.player for army in env.state.armies if army.last_order != "none"}
    assert idle == {0, 2, 3, 4}


@pytest.mark.parametrize(
    ("settings", "error", "words"),
    [
        ({"opponent": "MCTS"}, ValueError, "agents.make"),
        ({"opponent": 3}, TypeError, "predict"),
        ({"opponent": ["swarm"] * 2}, ValueError, "need 1 opponents"),
        ({"joins": {0: 3}}, ValueError, "player 0"),
        ({"maps": []}, ValueError, "empty"),
        ({"maps": "seven"}, TypeError, "maps"),
        ({"render_mode": "human"}, ValueError, "render_mode"),
    ],
)
def test_bad_settings_are_named(settings, error, words):
    with pytest.raises(error, match=words):
        TerritoryEnv(**settings)


def test_a_malformed_action_is_refused_and_costs_no_turn():
    env = TerritoryEnv()
    with pytest.raises(gym.error.ResetNeeded):
        env.step([0] * 8)
    env.reset(seed=0)
    for action in (3, [0] * 9, [21] * 8, [0.5] * 8, None, "attack"):
        with pytest.raises((TypeError, ValueError), match="action"):
            env.step(action)
    assert env.state.turn == 0


@pytest.mark.parametrize("mode", ["sync", "async"])
def test_agents_play_a_vector_of_games_across_resets(mode):
    envs = gym.make_vec(f"edsgym:{ID}", 2, vectorization_mode=mode, turns=6, opponent="idle")
    observations, _ = envs.reset(seed=0)
    agent, wins = agents.make("Swarm", envs), 0
    for _ in range(14):
        observations, _, ended, _, infos = envs.step(agent.predict(observations)[0])
        wins += sum(infos["outcome"] == "win") if ended.any() else 0
    assert np.shape(envs.call("action_masks")) == (2, 8 * 21)
    envs.close()
    assert wins == 4


def test_playing_loads_no_optional_library():
    code = (
        "import sys, gymnasium as gym, edsgym.agents\n"
        "gym.make('eds/Territory-v0', opponent='swarm').reset()\n"
        "print({'pettingzoo', 'PIL', 'scipy', 'matplotlib', 'torch'} & sys.modules.keys())"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


def with_a_knockout(make):
    """PettingZoo's tests play at random, so player 0 starts with player 1's last town."""
    env = make(**CROWD)
    table = env.unwrapped.table
    start = table.start

    def rigged(*arguments):
        start(*arguments)
        table.state.set_owner(table.state.players[1].capital, 0)

    table.start = rigged
    return env


MAKERS = [lambda make: make(), lambda make: make(**CROWD), with_a_knockout]


@pytest.mark.parametrize("maker", MAKERS, ids=["duel", "joins", "knockout"])
def test_pettingzoo_s_parallel_tests_pass(maker):
    zoo.parallel_api_test(maker(territory.parallel_env))
    zoo.parallel_seed_test(lambda: maker(territory.parallel_env))


# It advises against every MultiDiscrete action.
@pytest.mark.filterwarnings("ignore:Action space for each agent probably should be")
@pytest.mark.parametrize("maker", MAKERS, ids=["duel", "joins", "knockout"])
def test_pettingzoo_s_aec_tests_pass(maker):
    zoo.api_test(maker(territory.env))
    zoo.seed_test(lambda: maker(territory.env))


def test_agents_come_and_go_as_players_do():
    env = territory.parallel_env(4, joins={3: 5}, turns=40)
    observations, _ = env.reset(seed=0)
    names = dict(zip(env.possible_agents, ["Swarm", "Random", "Swarm", "Scripted"], strict=True))
    players = {agent: agents.make(name, env.side(agent), seed=0) for agent, name in names.items()}
    first, last = dict.fromkeys(env.agents, 0), {}
    while env.agents:
        actions = {agent: players[agent].predict(observations[agent])[0] for agent in env.agents}
        observations, _, ended, _, infos = env.step(actions)
        for agent, info in infos.items():
            assert agent not in last
            assert ended[agent] == ("outcome" in info)
            first.setdefault(agent, info["tick"])
            last |= {agent: info["tick"]} if ended[agent] else {}
    assert list(first.values()) == [0, 0, 0, 5]
    assert last["player_1"] < max(last.values())
    assert len(last) == 4


def test_the_parallel_form_is_the_engine_and_names_a_bad_action():
    env = territory.parallel_env()
    env.reset(seed=0)
    states = play(env.clone_state(), [Swarm(), Scripted()])
    with pytest.raises(ValueError, match="no action for player_1"):
        env.step({"player_0": [0] * 8})
    with pytest.raises(ValueError, match="player_1: entry 0"):
        env.step({"player_0": [9] * 8, "player_1": [99] * 8})
    env.restore_state(states[7])
    env.step({"player_0": Swarm().act(states[7], 0), "player_1": Scripted().act(states[7], 1)})
    assert env.clone_state() == states[8]


def restored(env):
    other = territory.env(3)
    other.reset()
    other.restore_state(env.clone_state())
    return other


@pytest.mark.parametrize("duplicate", [*DUPLICATES, restored])
def test_a_mid_turn_copy_keeps_the_orders_given_and_nobody_sees_them(duplicate):
    env = territory.env(3)
    env.reset(seed=0)
    before = env.observe("player_1")
    with pytest.raises(ValueError, match="player_0"):
        env.step([0])
    env.step([9] * 8 + [0])
    assert same(env.observe("player_1"), before)
    assert same(env.side("player_1").observe(), before)
    twin = duplicate(env)
    for each in (env, twin):
        assert each.agent_selection == "player_1"
        each.step([10] * 8 + [0])
        each.step([11] * 8 + [0])
    assert twin.unwrapped.clone_state() == env.unwrapped.clone_state()
    assert data_equivalence(twin.last(), env.last())
    assert twin.unwrapped.clone_state().armies[0].last_order == "conquer"


def test_the_global_state_fits_its_space_and_has_no_fog():
    for make in (territory.env, territory.parallel_env):
        foggy, clear = make(fog=True), make()
        foggy.reset(seed=0)
        clear.reset(seed=0)
        assert foggy.state() in foggy.state_space
        np.testing.assert_array_equal(foggy.state(), clear.state())
    views = [clear.side(agent).observe() for agent in clear.agents]
    flat = [gym.spaces.flatten(clear.observation_spaces["player_0"], view) for view in views]
    np.testing.assert_array_equal(clear.state(), np.concatenate(flat))


def test_a_player_who_has_not_joined_can_be_observed_in_turns():
    env = territory.env(**CROWD)
    env.reset(seed=0)
    assert env.observe("player_3") in env.observation_space("player_3")


def played_out(env):
    told = []
    for _ in env.agent_iter():
        told.append(env.last())
        env.step(None if told[-1][2] else [9] * 8)
    return tuple(told)


def test_a_restore_serves_as_a_reset_in_turns():
    env, fresh = territory.env(turns=3), territory.env(turns=3, render_mode="ansi")
    env.reset(seed=0)
    saved = env.clone_state()
    expected = played_out(env)
    fresh.restore_state(saved)
    next(iter(fresh.agent_iter()))  # a loop that is left without a step
    fresh.restore_state(saved)
    assert data_equivalence(played_out(fresh), expected)
    assert fresh.render_mode == "ansi"


def test_a_restore_of_the_unwrapped_game_begins_a_turn():
    env = territory.env(turns=3)
    env.reset(seed=0)
    saved = env.unwrapped.clone_state()
    expected = played_out(env)
    env.reset(seed=1)
    env.step([10] * 8)
    env.unwrapped.restore_state(saved)
    assert data_equivalence(played_out(env), expected)
