"""The grid world, driven wrongly: each call gives the right result, or names the cause."""

import multiprocessing
import os
import pickle
import threading
import tracemalloc
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import gymnasium as gym
import numpy as np
import pytest
from tiny import MAZE, game, level, maze

from edsgym import agents, games, render, tournament, vgdl, wrappers
from edsgym.envs import two_player


def begun(env):
    env.reset(seed=0)
    return env


def one(name="Bait", **settings):
    return begun(gym.make(f"eds/{name}-v0", **settings))


def batch(**settings):
    return begun(gym.make_vec("eds/Bait-v0", 2, **settings))


def zoo():
    return begun(two_player.parallel_env("Relay"))


def plan(env, voice="MCTS"):
    return agents.make(voice, env, steps=50, seed=0).predict(env.reset(seed=0)[0])


def with_rewards(reward):
    cartpole = gym.make("CartPole-v1")
    return wrappers.Plannable(gym.wrappers.TransformReward(cartpole, lambda _: reward))


MISUSES = {
    "an action is one integer, not array": lambda: one().step(np.array([1])),
    r"an action is one integer, not \[0, 1\]": lambda: one("Relay").step([[0, 1], 0]),
    "the options of reset are a dict, not 'level'": lambda: one().reset(options="level"),
    "the options of reset are a dict, not 3": lambda: batch().reset(options=3),
    "the options of reset are a dict, not 4": lambda: zoo().reset(options=4),
    "a level is an index or the path of a file, not {": lambda: one(level={"a": 1}),
    "a seed is an integer, or a list": lambda: batch().reset(seed=1.5),
    "threads must be a whole number": lambda: batch(threads=1.5),
    "expected 2 whole numbers": lambda: batch().step(np.array([True, False])),
    "give a dict of actions": lambda: zoo().step([0, 0]),
    "player_0 to player_1, not 'red'": lambda: zoo().action_space("red"),
    r"env\.unwrapped\.side\(name\)": lambda: agents.make("MCTS", zoo()),
    "a seed is an integer, not 1.5": lambda: agents.make("MCTS", one(), seed=1.5),
    "steps must be a whole number above zero": lambda: agents.make("MCTS", one(), steps=0),
    "give the observation alone": lambda: agents.make("MCTS", env := one()).predict(env.reset()),
    "returned nan": lambda: plan(one(), agents.MCTS(lambda view: float("nan"))),
    "give a model": lambda: agents.Policy("model.zip"),
    "watch takes an agent": lambda: agents.watch("MCTS", one(render_mode="rgb_array")),
    "watch takes one Gymnasium": lambda: agents.watch(agents.make("RS", envs := batch()), envs),
    "add up to nan": lambda: plan(with_rewards(float("nan"))),
    "add up to inf": lambda: plan(with_rewards(float("inf"))),
    "at most 256, not 100000": lambda: wrappers.Pixels(one(), cell_size=100_000),
    "a game is made of Rules, not a str": lambda: vgdl.Game(MAZE),
    "not lines of text": lambda: gym.make("eds/VGDL-v0", game=MAZE),
    "vgdl.parse_level read text": lambda: one(level="wAgw\nwwww"),
    "load_game and vgdl.load_level read files": lambda: vgdl.parse_rules(Path("zelda.txt")),
    "a Level takes a sequence of rows": lambda: vgdl.Level("wAgw"),
    "runs must be a whole number": lambda: tournament.run("unused", "RS", "Bait", runs=1.5),
    "a seed is an integer, not None": lambda: tournament.run("unused", "RS", "Bait", seed=None),
}


@pytest.mark.parametrize("message", MISUSES)
def test_a_mistake_is_named(message):
    with pytest.raises((TypeError, ValueError), match=message):
        MISUSES[message]()


def test_a_level_takes_its_rows_as_a_list():
    assert maze("Ag").game.start(vgdl.Level(["Ag"])).level == level("Ag")


def test_a_bad_seed_ends_no_episode():
    envs, against = batch(), begun(agents.Against(one("Relay"), "Random"))
    envs.step([0, 0])
    against.step(0)
    for env, seed in [(envs, [1, -1]), (against, 1.5)]:
        with pytest.raises(gym.error.Error, match="Seed must be"):
            env.reset(seed=seed)
    assert envs.clone_state(0).tick == against.unwrapped.state.tick == 1


def test_a_foreign_env_is_not_stepped_past_its_end():
    env = begun(wrappers.Plannable(gym.make("CartPole-v1", max_episode_steps=1)))
    env.step(0)
    with pytest.raises(gym.error.ResetNeeded, match="the episode is over"):
        env.step(0)
    assert begun(env).step(0)[3]


def test_a_cut_or_altered_pickle_never_becomes_a_state():
    state = games.load("Chase").start()
    data = pickle.dumps(state)
    for length in range(0, len(data), 211):
        with pytest.raises((pickle.UnpicklingError, EOFError)):
            pickle.loads(data[:length])
    revive, (version, rules, rows, *rest), _ = state.__reduce__()
    with pytest.raises(ValueError, match="damaged"):
        revive(version, rules, rules.level(1), *rest)
    with pytest.raises(ValueError, match="damaged"):
        revive(version, rules, rows, rest[0][:-8], *rest[1:])


def test_closing_twice_is_harmless():
    envs = batch(threads=2)
    before = set(threading.enumerate())
    envs.step([0, 0])
    assert set(threading.enumerate()) - before
    for env in (envs, one(), zoo(), two_player.env("Relay")):
        env.close()
        env.close()
    assert set(threading.enumerate()) <= before


def test_a_second_thread_is_kept_out_of_a_planner_and_its_heuristic_during_a_search():
    def search(planner):
        return planner.opinion(agents.View(maze("A.g").state), agents.Budget(steps=5))

    def meddle(reward):
        while waiting:  # each once, or a search that got in would start threads without end
            with ThreadPoolExecutor(1) as pool:
                errors.append(pool.submit(search, waiting.pop()).exception())
        return 0

    heuristic, errors = agents.Score(), []
    first, second = agents.MCTS(heuristic), agents.RS(heuristic)
    waiting = [second, first]
    plan(wrappers.Plannable(gym.wrappers.TransformReward(gym.make("CartPole-v1"), meddle)), first)
    assert [(type(error), str(error)) for error in errors] == [
        (RuntimeError, f"this {name} is in use; give each thread its own")
        for name in ("MCTS", "Score")
    ]
    assert search(first).steps == search(second).steps == 5


def test_a_second_thread_is_kept_out_of_a_state_while_its_batch_steps():
    envs, refused = begun(gym.make_vec("eds/Aliens-v0", 256)), threading.Event()

    def step():
        for _ in range(1000):
            if not refused.is_set():
                envs.step([0] * 256)

    def meddle():
        while not stepping.done():
            envs.clone_state(0)

    with ThreadPoolExecutor(1) as pool:
        stepping = pool.submit(step)
        with pytest.raises(RuntimeError, match="this State is in use; give each thread its own"):
            meddle()
        refused.set()
    stepping.result()
    assert envs.step([0] * 256)[4]["tick"][0] == envs.clone_state(0).tick


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
@pytest.mark.filterwarnings("ignore:.*use of fork")
def test_a_batch_with_threads_goes_on_in_a_fork():
    envs = batch(threads=2)
    envs.step([0, 0])
    child = multiprocessing.get_context("fork").Process(target=envs.step, args=([0, 0],))
    child.start()
    child.join(30)
    child.kill()
    envs.close()
    assert child.exitcode == 0


def test_a_sprite_far_larger_than_its_level_is_drawn_in_little_memory():
    giant = game("giant > Immovable wMult=256 hMult=256", mapping="g > giant")
    painter, state = render.Painter(giant), giant.start(level("g../..A"))
    tracemalloc.start()
    frame = painter.frame(state, status=False)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert frame.shape == (48, 72, 3)
    assert peak < 10_000_000  # the whole sprite is 6,144 pixels square
