"""A restored game repeats against opponents of the user's own, however they keep their luck."""

import collections
import pickle
import random

import gymnasium as gym
import numpy as np
import pytest

from edsgym.agents.swarm import Scripted, Swarm


class Gambler:
    """It has each kind of generator, and a memory that two attributes share."""

    def __init__(self):
        self.dice = [random.Random(1), np.random.default_rng(2), np.random.RandomState(3)]
        self.history = collections.deque([0], 3)
        self.remember = self.history

    def act(self, state, player):
        options = state.legal_actions(player)
        self.remember.append(int(99 * sum(die.random() for die in self.dice)))
        return options[sum(self.history) % len(options)]


class Tiring(Scripted):
    turns = 0

    def act(self, state, player):
        self.turns += 1
        return super().act(state, player) * (self.turns < 6)


class Taker:
    """An `assign` whose choices depend on how often it was asked."""

    calls = 0

    def __call__(self, scores):
        self.calls += 1
        return np.argsort(-scores)[:, min(self.calls // 4, scores.shape[1] - 1)]


def keys(env, steps):
    idle = env.action_space.sample() * 0
    return [(env.step(idle), env.state.key())[1] for _ in range(steps)]


@pytest.mark.parametrize(
    ("name", "make"),
    [
        ("Gemrush", Gambler),
        ("Gemrush", lambda: None),
        ("Territory", Gambler),
        ("Territory", Tiring),
        ("Territory", Swarm),
        ("Territory", lambda: Swarm(assign=Taker())),
    ],
)
def test_a_restored_game_repeats(name, make):
    env = gym.make(f"eds/{name}-v0", opponent=make()).unwrapped
    env.reset(seed=0)
    keys(env, 3)
    saved, future = env.clone_state(), keys(env, 8)
    for state in (saved, saved, pickle.loads(pickle.dumps(saved))):
        env.restore_state(state)
        assert keys(env, 8) == future


@pytest.mark.parametrize("kind", [np.random.MT19937, np.random.Philox, np.random.SFC64])
def test_the_usual_opponent_is_restored_with_any_generator(kind):
    env = gym.make("eds/Gemrush-v0").unwrapped
    env.np_random = np.random.Generator(kind(0))
    env.reset()
    saved, future = env.clone_state(), keys(env, 20)
    before = repr(env.np_random.bit_generator.state)
    env.restore_state(saved)
    assert keys(env, 20) == future
    assert repr(env.np_random.bit_generator.state) == before  # later episodes are not rewound
