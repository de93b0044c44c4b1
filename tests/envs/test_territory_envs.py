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
from territory_scenes import territory_env
from worlds import same

from edsgym import agents
from edsgym.agents.swarm import Scripted, Swarm, play
from edsgym.envs import aec_env, parallel_env, territory
from edsgym.envs.territory import PLANES, Board, State, TerritoryGame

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


def test_gymnasium_s_checker_passes_with_levies_and_random_opponents():
    check_env(territory_env("random", **CROWD))


@pytest.mark.filterwarnings("ignore:.*image")  # as it takes any 3-D Box for one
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


def test_planes_show_the_player_s_own_side():
    env = territory_env()
    for seat in (0, 1):
        observation, _ = env.reset(options={"map": 7, "seat": seat})
        planes = dict(zip(PLANES, observation["map"], strict=True))
        assert env.state.players[0].capital == env.state.board.homes[seat]
        for name in ("own land", "army 0", "friendly soldiers >= 30"):
            assert np.flatnonzero(planes[name]).tolist() == [env.state.board.homes[0]]
        assert np.flatnonzero(planes["enemy land"]).tolist() == [env.state.board.homes[1]]


def test_the_seed_draws_the_map_and_the_seat():
    env, drawn = territory_env(maps=[4, 9]), set()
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
    env, other = (territory_env("random", render_mode="ansi") for _ in range(2))
    env.reset(seed=0)
    observation, *_ = env.step([9] * 8)
    saved, text, masks = env.clone_state(), env.render(), env.action_masks()
    steps = finish(env)
    assert same(other.restore_state(saved), observation)
    assert (other.render(), other.action_masks().tolist()) == (text, masks.tolist())
    assert data_equivalence(finish(other), steps)
    with pytest.raises(ValueError, match="3 players"):
        territory_env(players=3).restore_state(saved)


def test_the_others_play_until_a_latecomer_joins():
    env = territory_env(joins={0: 3})
    assert env.reset(seed=0)[1]["tick"] == 3
    env.restore_state(start := State(Board(), joins={0: 5}))
    assert env.state == play(start, [Scripted()] * 2)[5]


def test_an_opponent_can_be_given_in_any_form():
    class Recorder:
        def predict(self, observation):
            seen.append(observation)
            return [0] * 9, None

    seen, mcts = [], functools.partial(agents.make, "MCTS", steps=20, seed=0)
    env = territory_env([Recorder(), mcts, Swarm(needs=False), Scripted()], 5, turns=2)
    env.reset(seed=0)
    expected = territory.observe(env.state, 1)
    finish(env)
    assert same(seen[0], expected)
    idle = {army.player for army in env.state.armies if army.last_order != "none"}
    assert idle == {0, 2, 3, 4}


@pytest.mark.parametrize(
    ("settings", "error", "words"),
    [
        ({"opponent": 3}, TypeError, "predict"),
        ({"opponent": ["swarm"] * 2}, ValueError, "need 1 opponents"),
        ({"maps": []}, ValueError, "empty"),
        ({"maps": "seven"}, TypeError, "maps"),
    ],
)
def test_bad_settings_are_named(settings, error, words):
    with pytest.raises(error, match=words):
        territory_env(**settings)


def test_a_malformed_action_is_refused_and_costs_no_turn():
    env = territory_env()
    env.reset(seed=0)
    for action in ([0] * 9, [21] * 8, [0.5] * 8):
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


class Knockout(TerritoryGame):
    """PettingZoo's tests play at random, so player 0 starts with player 1's last town."""

    def new_state(self, rng):
        state = super().new_state(rng)
        state.set_owner(state.players[1].capital, 0)
        return state


every_game = pytest.mark.parametrize(
    ("game", "settings"),
    [(ID, {}), (ID, CROWD), (Knockout, CROWD)],
    ids=["duel", "joins", "knockout"],
)


@every_game
def test_pettingzoo_s_parallel_tests_pass(game, settings):
    zoo.parallel_api_test(parallel_env(game, **settings))
    zoo.parallel_seed_test(lambda: parallel_env(game, **settings))


# It advises against every MultiDiscrete action.
@pytest.mark.filterwarnings("ignore:Observation")  # older PettingZoo's advice against Dict spaces
@pytest.mark.filterwarnings("ignore:Action space for each agent probably should be")
@every_game
def test_pettingzoo_s_aec_tests_pass(game, settings):
    zoo.api_test(aec_env(game, **settings))
    zoo.seed_test(lambda: aec_env(game, **settings))


def test_environments_of_one_game_draw_their_own_random_actions():
    game = TerritoryGame()
    spaces = [parallel_env(game).action_space("player_0") for _ in range(2)]
    for space in spaces:
        space.seed(0)
    assert spaces[0].sample().tolist() == spaces[1].sample().tolist()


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


def test_nobody_sees_an_order_until_all_are_in():
    env = territory.env(3)
    env.reset(seed=0)
    before = env.observe("player_1")
    env.step([9] * 8 + [0])
    assert same(env.observe("player_1"), before)
    assert same(env.side("player_1").observe(), before)
    env.step([10] * 8 + [0])
    env.step([11] * 8 + [0])
    assert env.game_state.armies[0].last_order == "conquer"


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
