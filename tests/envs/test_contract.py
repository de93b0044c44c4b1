"""What every world does, in every form of environment."""

import copy
import gc
import inspect
import itertools
import pickle
import signal
import warnings

import gymnasium as gym
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from gymnasium.vector import AutoresetMode
from pettingzoo.test import api_test, parallel_api_test
from worlds import (
    Auction,
    Bids,
    every_world,
    made,
    played,
    same,
    sampled,
    single,
    with_several_players,
)

import edsgym
from edsgym import agents, render, tournament, vgdl, wrappers
from edsgym.agents import cases, swarm
from edsgym.envs import aec_env, parallel_env, tennis, territory
from edsgym.wrappers import Pixels

COPIES = pytest.mark.parametrize("copied", [copy.deepcopy, lambda x: pickle.loads(pickle.dumps(x))])


def game_of(world):
    return made(edsgym.make_game, world)


# The game and its states


@pytest.mark.slow
@every_world
def test_a_game_keeps_its_promises(world):
    edsgym.check_game(game_of(world), episodes=2)


@pytest.mark.parametrize(
    ("method", "broken", "message"),
    [
        ("copy", lambda self, seed=None: copy.copy(self), "a copy changed its source"),
        ("key", lambda self: 0, "misses a change"),
        ("key", lambda self: (self.tick, self.rng), "a key is bytes"),
        ("observe", lambda self, player: np.zeros(9), "not in Box"),
        ("legal_actions", lambda self, player: [], "a mover has no action"),
        ("apply", lambda self, *bids: 1 / 0, "must take any action"),
        ("apply", lambda self, *bids: None, "add 1 to tick"),
        ("outcomes", [None] * 3, "each player needs an outcome"),
        ("outcomes", [None] * 2, "players is 3, and outcomes needs one for each"),
        ("scores", lambda self: self.points, "scores is a tuple or a list"),
        ("key", lambda self: (self.tick, self.points), "a key is bytes"),
        ("legal_actions", lambda self, player: [True] * 4, "numbers from 0 to 3"),
        ("legal_actions", lambda self, player: [1, 4], "numbers from 0 to 3"),
        ("copy", lambda self, seed=None: copy.deepcopy(self), "copy must reseed"),
        ("seen_by", lambda self, player, seed=None: self.copy(), "seen_by must reseed"),
    ],
)
def test_the_checker_names_a_broken_promise(method, broken, message, monkeypatch):
    monkeypatch.setattr(Bids, method, broken)
    with pytest.raises(edsgym.GameError, match=message):
        edsgym.check_game(Auction())


def test_the_checker_finds_chance_that_no_seed_settles(monkeypatch):
    monkeypatch.setattr(Auction, "new_state", lambda self, rng: Bids(None, 8))
    with pytest.raises(edsgym.GameError, match="a seed must repeat"):
        edsgym.check_game("tests/Auction-v0")


@every_world
def test_states_compare_and_hash_without_their_luck(world):
    env = single(world)
    env.reset(seed=0)
    states = [env.unwrapped.clone_state()]
    for action in sampled(env.action_space, 2):
        env.step(action)
        states.append(env.unwrapped.clone_state())
    assert len({*states, *(state.copy() for state in states)}) == 3
    assert len({state.key() for state in states}) == 3
    assert states[1] == pickle.loads(pickle.dumps(states[1])) != states[2]
    if "tennis" not in world:  # where a copy with a seed also guesses at what is hidden
        assert states[1].copy(7) == states[1]
        assert states[1].copy(7).key() == states[1].key()


# Gymnasium


@every_world
def test_gymnasiums_checker_passes(world):
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", ".*symmetric and normalized")
        check_env(single(world, render_mode="rgb_array").unwrapped)


@every_world
def test_rewards_add_up_to_the_score_and_an_episode_ends_once(world):
    env = single(world).unwrapped
    with pytest.raises(gym.error.ResetNeeded):
        env.step(0)
    first = env.reset(seed=1)[1]["score"]
    *steps, last = played(env, sampled(env.action_space, 2001))
    bonus = env.game.env_part.ending(last[4]["outcome"])[0]
    assert sum(step[1] for step in [*steps, last]) == pytest.approx(
        last[4]["score"] - first + bonus
    )
    assert not any("outcome" in step[4] for step in steps)
    with pytest.raises(gym.error.ResetNeeded, match="the episode is over"):
        env.step(env.action_space.sample())


@every_world
@pytest.mark.parametrize("bad", [None, "1", 99, -1, 0.5, [1, 2, 3]])
def test_a_bad_action_is_refused_and_costs_no_move(world, bad):
    env = single(world)
    env.reset(seed=0)
    before = env.unwrapped.clone_state()
    with pytest.raises((TypeError, ValueError), match="action"):
        env.step(bad)
    assert env.unwrapped.state == before


@every_world
def test_an_unknown_option_or_seat_is_refused(world):
    with pytest.raises(ValueError, match="not 'colour'"):
        single(world).reset(options={"colour": 1})
    with pytest.raises(ValueError, match=r"player.*, not 7"):
        single(world, player=7)


@every_world
@COPIES
def test_a_copy_of_an_environment_goes_on_alike(world, copied):
    env = single(world)
    env.reset(seed=2)
    actions = sampled(env.action_space, 40)
    env.step(actions[0])
    other = copied(env)
    assert same(played(other, actions), played(env, actions))


@every_world
@COPIES
def test_a_saved_state_has_one_future_in_any_environment(world, copied):
    env, fresh = single(world), single(world)
    env.reset(seed=3)
    fresh.reset(seed=4)
    actions = sampled(env.action_space, 40)
    observation, *_ = env.step(actions[0])
    saved, future = env.unwrapped.clone_state(), played(env, actions)
    for each, state in [(env, saved), (env, saved), (fresh, copied(saved))]:
        assert same(each.unwrapped.restore_state(state), observation)
        assert same(played(each, actions), future)


@every_world
def test_a_state_of_another_world_is_refused(world):
    other = single("connect four" if world == "auction" else "auction")
    other.reset(seed=0)
    with pytest.raises(TypeError, match="expected a state from clone_state"):
        single(world).unwrapped.restore_state(other.unwrapped.clone_state())


@with_several_players
def test_any_seat_can_be_played(world):
    env = single(world, player=1)
    env.reset(seed=0)
    *_, last = played(env, sampled(env.action_space, 2001))
    state = env.unwrapped.state
    assert (last[4]["score"], last[4]["outcome"]) == (state.scores[1], state.outcomes[1])


@every_world
def test_a_world_is_drawn(world):
    env = Pixels(single(world, render_mode="ansi"))
    assert env.reset(seed=0)[0] in env.observation_space
    assert env.render().strip()


# Vector environments


@pytest.mark.slow
@every_world
@pytest.mark.parametrize("mode", AutoresetMode)
def test_a_vector_equals_gymnasiums_own(world, mode):
    native = made(gym.make_vec, world, 3, autoreset_mode=mode, max_episode_steps=25)
    makers = [lambda: single(world, max_episode_steps=25)] * 3
    sync = gym.vector.SyncVectorEnv(makers, autoreset_mode=mode)
    assert type(native.unwrapped) is not type(sync)
    assert same(native.reset(seed=5), sync.reset(seed=5))
    for actions in sampled(native.action_space, 80):
        result = native.step(actions)
        assert same(result, sync.step(actions))
        if mode is AutoresetMode.DISABLED and (ended := result[2] | result[3]).any():
            with pytest.raises(gym.error.ResetNeeded):
                native.step(actions)
            assert same(*(each.reset(options={"reset_mask": ended}) for each in (native, sync)))


@every_world
@COPIES
def test_a_vector_is_copied_saved_and_restored(world, copied):
    envs = made(gym.make_vec, world, 2)
    envs.reset(seed=0)
    first, *actions = sampled(envs.action_space, 3)
    envs.step(first)
    other, saved = copied(envs), envs.call("clone_state")
    future = list(map(envs.step, actions))
    assert same(list(map(other.step, actions)), future)
    for index, state in enumerate(saved):
        envs.unwrapped.restore_state(index, state)
    assert same(list(map(envs.step, actions)), future)


@every_world
def test_a_bad_action_moves_no_game_of_a_vector(world):
    envs = made(gym.make_vec, world, 2)
    envs.reset(seed=0)
    before, actions = envs.call("clone_state"), envs.action_space.sample()
    actions[1] = 99 if actions.dtype.kind == "i" else np.nan
    with pytest.raises(ValueError, match="action"):
        envs.step(actions)
    assert envs.call("clone_state") == before


@pytest.mark.parametrize(
    ("world", "name", "value", "shows"),
    [
        ("grid", "level", 3, lambda env: env.state.level == env.game.level(3)),
        ("territory", "maps", 7, lambda env: env.state.board.seed == 7),
        ("tennis", "surface", "clay", lambda env: env.state.surface == "clay"),
        ("tennis", "opponent", "Random", lambda env: env.names[1] == "Random"),
        ("auction", "rounds", 2, lambda env: env.state.rounds == 2),
    ],
)
def test_a_setting_that_is_set_takes_effect(world, name, value, shows):
    env, envs = single(world), made(gym.make_vec, world, 2, max_episode_steps=2)
    env.set_wrapper_attr(name, value)
    env.reset(seed=0)
    assert shows(env.unwrapped)
    envs.reset(seed=0)
    envs.unwrapped.set_each(name, value, [1])
    for actions in sampled(envs.action_space, 4):
        envs.step(actions)
    assert list(map(shows, envs.unwrapped.envs)) == [False, True]


def test_a_setting_that_can_have_no_effect_is_refused():
    envs = gym.make_vec("eds/Bait-v0", 2)
    with pytest.raises(ValueError, match="radius=2 changes the observation_space"):
        envs.set_attr("radius", 2)
    with pytest.raises(AttributeError, match="levle would have no effect"):
        envs.set_attr("levle", 2)
    with pytest.raises(ValueError, match="players=3 changes"):
        single("territory").unwrapped.players = 3
    assert envs.get_attr("radius") == (None, None)


@pytest.mark.skipif(not hasattr(signal, "setitimer"), reason="needs a timer")
@pytest.mark.parametrize(
    ("world", "threads"), [("grid", 1), ("grid", 2), ("tennis", 1), ("grid for two", 1)]
)
def test_a_vector_goes_on_after_ctrl_c(world, threads):
    envs = made(gym.make_vec, world, 8, threads=threads)
    envs.reset(seed=0)
    actions, kept = envs.action_space.sample(), []
    before = signal.signal(signal.SIGALRM, signal.default_int_handler)

    def run(seconds):
        signal.setitimer(signal.ITIMER_REAL, seconds)
        for _ in range(100_000):
            envs.step(actions)

    gc.disable()  # Python drops an interrupt that lands in a finaliser or a collector's callback
    try:
        for trial in range(300):
            with pytest.raises(KeyboardInterrupt) as interruption:
                run(1e-4 + trial * 1e-6)
            kept.append(interruption)  # as a notebook does
            assert envs.step(actions)[0] in envs.observation_space
    finally:
        gc.enable()
        signal.signal(signal.SIGALRM, before)
        envs.close()


# PettingZoo


@pytest.mark.filterwarnings("ignore::UserWarning:pettingzoo.test.api_test")  # advice on style
@with_several_players
def test_pettingzoos_checks_pass(world):
    parallel_api_test(made(parallel_env, world), 400)
    api_test(made(aec_env, world), 400)


def action_for(env, agent, tick):
    return sampled(env.action_space(agent), 1, seed=100 * tick + env.seat(agent))[0]


def in_parallel(env):
    while env.agents:
        tick = env.game_state.tick
        yield env.step({agent: action_for(env, agent, tick) for agent in env.agents})


def in_turns(env):
    for agent in env.agent_iter():
        last = env.last()
        yield agent, last
        env.step(None if last[2] or last[3] else action_for(env, agent, env.game_state.tick))


@with_several_players
def test_both_forms_play_the_same_game(world):
    parallel, aec = made(parallel_env, world), made(aec_env, world)
    parallel.reset(seed=6)
    aec.reset(seed=6)
    steps, turns = list(in_parallel(parallel)), list(in_turns(aec))
    assert parallel.game_state == aec.game_state
    assert parallel.agents == aec.agents == []
    assert parallel.state() in parallel.state_space
    for agent in parallel.possible_agents:
        paid = sum(step[1].get(agent, 0) for step in steps)
        assert paid == pytest.approx(sum(last[1] for name, last in turns if name == agent))
        assert sum(bool(step[2].get(agent) or step[3].get(agent)) for step in steps) == 1


@pytest.mark.slow
@with_several_players
@pytest.mark.parametrize(("form", "steps"), [(parallel_env, in_parallel), (aec_env, in_turns)])
@pytest.mark.parametrize("moves", [0, 2, 3])
@COPIES
def test_a_game_for_several_is_saved_and_copied_at_any_point(world, form, steps, moves, copied):
    env = made(form, world)
    env.reset(seed=7)
    list(itertools.islice(steps(env), moves))
    saved, other = env.clone_state(), copied(env)
    future = list(steps(env))
    assert future
    assert same(list(steps(other)), future)
    for each in (env, made(form, world)):
        each.restore_state(copied(saved))
        assert same(list(steps(each)), future)


@with_several_players
def test_a_bad_action_jams_no_game_for_several(world):
    parallel, aec = made(parallel_env, world), made(aec_env, world)
    for env, bad in [(parallel, dict.fromkeys(parallel.possible_agents, 99)), (aec, 99)]:
        with pytest.raises(gym.error.ResetNeeded):
            env.step(bad)
        env.reset(seed=0)
        with pytest.raises((TypeError, ValueError), match=r"player_\d: "):
            env.step(bad)
    assert list(in_turns(aec))
    assert list(in_parallel(parallel))
    assert aec.game_state == parallel.game_state


@pytest.mark.parametrize("world", ["territory", "tennis", "auction"])
@pytest.mark.parametrize("form", [parallel_env, aec_env])
def test_copies_of_a_new_environment_do_not_play_alike(world, form):
    data = pickle.dumps(made(form, world))
    assert len({pickle.loads(data).np_random.random() for _ in range(4)}) == 4


# Tournaments


@pytest.mark.slow
@every_world
def test_a_tournament_is_played_replayed_and_drawn(world, tmp_path):
    game = edsgym.make_game(game_of(world), **({"joins": None} if "fog" in world else {}))
    levels = {"tennis": "Attacker", "grid": 1}.get(game.match_part.world)
    tournament.run(tmp_path, "OSLA", game, levels=levels, steps=20, workers=1, progress=False)
    results = tournament.load(tmp_path)
    assert len(results.rows) == (1 if game.match_part.level_word == "opponent" else game.players)
    for row in results.rows:
        assert row.outcome != "failed", row.error
        assert list(results.replay(*row.key))[-1].tick == row.ticks
    if "tennis" not in world:
        results.save_gif(tmp_path / "a.gif", *results.rows[0].key)
        assert (tmp_path / "a.gif").read_bytes().startswith(b"GIF")


# Names


def test_compiled_classes_have_signatures():
    public = [
        getattr(module, name)
        for module in (agents, swarm, tennis, territory)
        for name in module.__all__
    ]
    compiled = [
        each
        for each in public
        if getattr(each, "__module__", "").endswith(("engine", "planners", "model"))
    ]
    assert len(compiled) > 20
    for each in compiled:
        assert each.__doc__, each
        declared = inspect.signature(each).parameters.values()
        parameters = [one for one in declared if one.kind != one.VAR_KEYWORD]
        if isinstance(each, type) and all(one.default is not one.empty for one in parameters):
            given = each(**{one.name: one.default for one in parameters})
            assert given == each() or repr(given) == repr(each())
    assert inspect.signature(agents.MCTS).parameters["depth"].default == 10
    assert list(inspect.signature(territory.State).parameters)[:2] == ["board", "turns"]


def test_public_classes_share_a_name_only_where_each_is_a_worlds_own():
    found = {}
    for module in (edsgym, agents, cases, swarm, render, tennis, territory, vgdl, wrappers):
        for name in module.__all__:
            if isinstance(value := getattr(module, name), type):
                found.setdefault(name, set()).add(value)
    assert {name for name, classes in found.items() if len(classes) > 1} == {"Game", "State"}
