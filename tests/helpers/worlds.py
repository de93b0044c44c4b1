"""Every kind of world, for the tests that all must pass."""

import random
import runpy
import sys
import types

import gymnasium as gym
import numpy as np
import pytest
from gymnasium.utils.env_checker import data_equivalence
from paths import ROOT

import edsgym

EXAMPLE = ROOT / "examples" / "connect_four.py"
# As a module, so that its states can be pickled.
sys.modules["connect_four"] = connect_four = types.ModuleType("connect_four")
vars(connect_four).update(runpy.run_path(str(EXAMPLE), run_name="connect_four"))


class Bids(edsgym.State):
    """Three bid at once for a prize that is drawn afterwards. A bid of 3 costs a life."""

    def __init__(self, seed, rounds):
        self.rng, self.rounds, self.tick = random.Random(seed), rounds, 0
        self.points, self.lives = [0.0] * 3, [2] * 3

    @property
    def movers(self):
        return [n for n in range(3) if self.lives[n] and self.tick < self.rounds]

    @property
    def outcomes(self):
        best = [self.lives[n] and self.points[n] == max(self.points) for n in range(3)]
        return [None if n in self.movers else "win" if best[n] else "loss" for n in range(3)]

    @property
    def scores(self):
        return self.points

    def legal_actions(self, player):
        return range(4 if self.lives[player] > 1 else 3)

    def apply(self, *bids):
        for player, bid in zip(self.movers, bids, strict=True):
            self.points[player] += self.rng.random() * (bid == max(bids))
            self.lives[player] -= bid == 3
        self.tick += 1

    def observe(self, player):
        return np.array([self.points[player], self.lives[player], self.tick], np.float32)

    def key(self):
        return self.tick, *self.points, *self.lives


class Auction(edsgym.Game):
    """A world with simultaneous moves, chance and knock-outs, and no optional part."""

    players, simultaneous = 3, True

    def __init__(self, rounds=8):
        self.rounds, self.action_space = rounds, gym.spaces.Discrete(4)
        self.observation_space = gym.spaces.Box(0, 100, (3,))

    def new_state(self, rng):
        return Bids(int(rng.integers(2**32)), self.rounds)


edsgym.register("tests/Auction-v0", Auction)

WORLDS = {
    "grid": ("eds/Butterflies-v0", {"level": [0, 1], "radius": 3}),
    "grid for two": ("eds/Gemrush-v0", {"outcome_reward": 2}),
    "territory": ("eds/Territory-v0", {"turns": 8}),
    "territory in fog": (
        "eds/Territory-v0",
        {"players": 4, "fog": True, "joins": {2: 3}, "turns": 8},
    ),
    "tennis": ("eds/Tennis-v0", {}),
    "discrete tennis": ("eds/Tennis-v0", {"discrete": True}),
    "connect four": ("mine/ConnectFour-v0", {}),
    "auction": ("tests/Auction-v0", {}),
}
every_world = pytest.mark.parametrize("world", WORLDS)
with_several_players = pytest.mark.parametrize("world", list(WORLDS)[1:])


def made(make, world, *args, **settings):
    id, usual = WORLDS[world]
    return make(id, *args, **usual | settings)


def single(world, **settings):
    return made(gym.make, world, **settings)


def sampled(space, count, seed=0):
    space.seed(seed)
    return [space.sample() for _ in range(count)]


def played(env, actions):
    """The results of steps of a Gymnasium environment, until its episode ends."""
    results = []
    for action in actions:
        results.append(env.step(action))
        if results[-1][2] or results[-1][3]:
            break
    return results


def started(env):
    env.reset(seed=0)
    return env


def same(one, other):
    return data_equivalence(one, other, exact=True)
