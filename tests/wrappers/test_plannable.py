"""`Plannable`'s copies share nothing that a step can change, and it can be told what a win is."""

import copy
import pickle
import random

import gymnasium as gym
import numpy as np
import pytest

from edsgym import agents
from edsgym.wrappers import Plannable
from edsgym.wrappers.snapshot import LazyTable, copied, snapshot

TAXI = max(id for id in gym.registry if id.startswith("Taxi"))


class Shelves(gym.Env):
    """A large table, which only action 1 changes."""

    action_space, observation_space = gym.spaces.Discrete(2), gym.spaces.Discrete(1)

    def __init__(self, change=None, prepare=None):
        self.table, self.change = {n: {"items": [n], "size": np.ones(2)} for n in range(99)}, change
        if prepare:
            prepare(self)

    def reset(self, *, seed=None, options=None):
        return 0, {}

    def step(self, action):
        if action:
            self.change(self)
        return 0, float(len(self.table[5]["items"])), False, False, {}


CHANGES = {
    "deep": lambda env: env.table[5]["items"].append(0),
    "array": lambda env: env.table[7]["size"].fill(3),
    "get": lambda env: env.table.get(5)["items"].clear(),
    "set": lambda env: env.table.__setitem__(len(env.table), {}),
    "pop": lambda env: env.table.pop(70, None),
    "update": lambda env: env.table.update({3: None}),
    "values": lambda env: [each["items"].append(1) for each in env.table.values()],
    "dict": lambda env: dict(env.table)[9]["items"].append(1),
    "unpacked": lambda env: {**env.table}[9]["items"].append(1),
    "union": lambda env: ({} | env.table)[9]["items"].append(1),
    "rebound": lambda env: setattr(env, "table", env.table | {0: 0}),
}


@pytest.mark.slow
@pytest.mark.parametrize("change", CHANGES.values(), ids=CHANGES)
def test_copies_behave_as_deep_copies_whatever_a_step_changes(change):
    real, rng = Shelves(change), random.Random(0)
    before, root = repr(real.table), snapshot(real, 0)
    assert isinstance(root.table, LazyTable)
    pairs = [(root, copy.deepcopy(real))]
    for _ in range(30):
        ours, expected = rng.choice(pairs)
        pairs.append(pair := (copied(ours, 0), copy.deepcopy(expected)))
        action = rng.random() < 0.3
        assert pair[0].step(action) == pair[1].step(action)
    for ours, expected in pairs:
        assert (len(ours.table), 70 in ours.table) == (len(expected.table), 70 in expected.table)
        assert repr(pickle.loads(pickle.dumps(ours.table))) == repr(expected.table)
    assert repr(real.table) == before


@pytest.mark.parametrize(
    "alias",
    [
        lambda env: setattr(env, "held", env.table[5]["items"]),
        lambda env: setattr(env, "held", env.table[6].setdefault("also", env.table[5]["items"])),
        lambda env: env.table[5].update(items=vars(env).setdefault("held", [1])),
    ],
)
def test_a_part_of_a_table_that_is_also_held_elsewhere_stays_one_object(alias):
    twin = copied(snapshot(Shelves(prepare=alias), 0), 0)
    assert twin.held is twin.table[5]["items"]


def test_entries_that_share_a_part_still_do_and_a_generator_in_one_is_reseeded():
    def prepare(env):
        env.table[1] = env.table[2]
        env.dice = dict.fromkeys(range(99)) | {0: np.random.default_rng(0)}

    root = snapshot(Shelves(prepare=prepare), 0)
    one, other = copied(root, 1), copied(root, 2)
    assert one.table[1] is one.table[2] is not other.table[2]
    assert one.dice[0].random() != other.dice[0].random()


def test_a_planner_finds_a_rare_change_and_the_real_table_is_spared():
    env = Plannable(Shelves(CHANGES["deep"]))
    observation, _ = env.reset()
    assert agents.make("RS", env, steps=200, seed=0).predict(observation)[0] == 1
    assert env.unwrapped.table[5]["items"] == [5]
    assert type(env.unwrapped.table) is dict


def test_a_copy_of_taxi_holds_only_the_rows_that_it_has_read():
    env = Plannable(gym.make(TAXI))
    env.reset(seed=0)
    state = env.situation.game.forward_model(env.situation.state, 0).state
    state.apply(1)
    assert list(dict.keys(state.copy().env.unwrapped.P)) == [env.unwrapped.s]
    assert state.env.unwrapped.P == env.unwrapped.P


def ending(env, actions):
    env.reset(seed=0)
    for action in actions:
        *_, terminated, truncated, info = env.step(action)
        if terminated or truncated:
            return info.get("outcome"), *env.situation.state.outcomes


def test_lasting_until_the_time_limit_can_be_a_win():
    env = Plannable(gym.make("CartPole-v1", max_episode_steps=15), win="survive")
    assert ending(env, [0, 1] * 9) == ("win", "win")
    assert ending(env, [0] * 15) == ("loss", "loss")
    assert ending(Plannable(env.env), [0] * 15) == (None, "draw")
    with pytest.raises(ValueError, match="win is a function"):
        Plannable(env.env, win="lasting")


def test_a_planner_plays_for_what_it_is_told_is_a_win():
    lake = gym.make("FrozenLake-v1", desc=["HSG"], is_slippery=False)
    env = Plannable(lake, win=lambda env, reward, info: env.s == 0)  # the hole, which pays nothing
    assert (ending(env, [0]), ending(env, [2])) == (("win", "win"), ("loss", "loss"))
    observation, _ = env.reset(seed=0)
    assert agents.make("OSLA", env, seed=0).predict(observation)[0] == 0
