"""Worlds as a beginner writes them: one as classes, and one as the text of a file."""

from dataclasses import dataclass

import gymnasium as gym
import numpy as np

import edsgym


@dataclass
class Calls(edsgym.State):
    """Two call a coin in turn. A right call takes a point from the other."""

    rng: np.random.Generator
    length: int

    def __post_init__(self):
        self.tick, self.movers, self.outcomes, self.scores = 0, (0,), (None, None), [0, 0]
        self.right = [0, 0]

    def legal_actions(self, player):
        return [0, 1]

    def apply(self, call):
        player, hit = self.movers[0], int(np.ravel(call)[0] > 0.5) == self.rng.integers(2)
        self.right[player] += int(hit)
        lead = self.right[0] - self.right[1]
        self.tick, self.movers, self.scores = self.tick + 1, (1 - player,), [lead, -lead]
        if self.tick == self.length:
            self.movers, self.outcomes = (), ("win", "loss") if lead > 0 else ("loss", "win")

    def observe(self, player):
        return self.tick

    def key(self):
        return self.tick, *self.right

    def __str__(self):
        return "tosses " + "o" * self.tick


class Coins(edsgym.Game):
    players, rules = 2, Calls

    def __init__(self, length=20, box=False, unused=None):
        self.length, self.observation_space = length, gym.spaces.Discrete(length + 1)
        self.action_space = gym.spaces.Box(0, 1, (1,)) if box else gym.spaces.Discrete(2)

    def new_state(self, rng):
        return self.rules(rng, self.length)


WORLD = """
import dataclasses
import gymnasium as gym
import edsgym

PRIZE = 1


@dataclasses.dataclass(eq=False)
class Climb(edsgym.State):
    height: int = 0
    tick: int = 0
    movers = property(lambda self: (0,) * (self.tick < 30))
    outcomes = property(lambda self: (None if self.movers else "win",))
    scores = property(lambda self: (PRIZE * (self.height == 30),))

    def legal_actions(self, player): return range(2)
    def observe(self, player): return self.height
    def key(self): return self.height, self.tick

    def apply(self, action):
        self.height, self.tick = (self.height + 1) * action, self.tick + 1


class Ladder(edsgym.Game):
    action_space, observation_space = gym.spaces.Discrete(2), gym.spaces.Discrete(31)

    def __init__(self, level=0): pass
    def new_state(self, rng): return Climb()


def up(view, budget): return 1
"""
