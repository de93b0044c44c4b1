"""A planner cannot see the real luck, or an opponent's hidden plans."""

import random

import gymnasium as gym
import numpy as np
import pytest
from tiny import game, level, play

from edsgym import agents
from edsgym.envs import tennis
from edsgym.wrappers import Plannable


def test_looking_ahead_in_tennis_hides_where_the_opponent_is_going():
    ends = []
    for destination in ([-1, -1, 0, 0, -1], [1, 1, 0, 0, -1]):
        match = tennis.TennisState("game", 1)
        while match.decision != "recover":
            match.step(8)
        match.step(destination)
        assert match.decision == "return"
        ends.append((match.copy(), match.copy(5)))
    assert ends[0][0] != ends[1][0]
    assert ends[0][1] == ends[1][1]


class Coins(gym.Env):
    action_space, observation_space = gym.spaces.Discrete(2), gym.spaces.Discrete(1)

    def __init__(self, make, toss):
        self.source, self.toss = make(), toss

    def reset(self, *, seed=None, options=None):
        return 0, {}

    def step(self, action):
        return 0, float(action == self.toss(self.source)), False, False, {}


def seeded(space):
    space.seed(0)
    return space


def flip(state):
    return hash(tuple(play(state, ".").sprites()[-1][1:])) // 7 % 2


SOURCES = {
    "Generator": (lambda: np.random.default_rng(0), lambda rng: rng.integers(2)),
    "RandomState": (lambda: np.random.RandomState(0), lambda rng: rng.randint(2)),
    "Random": (lambda: {"deep": [random.Random(0)]}, lambda box: box["deep"][0].randrange(2)),
    "space": (lambda: seeded(gym.spaces.Discrete(2)), lambda space: space.sample()),
    "global": (lambda: random.seed(0), lambda _: random.randrange(2)),
    "state": (
        lambda: game("avatar > MovingAvatar; a > RandomNPC", mapping="a > a").start(level("Aa")),
        flip,
    ),
}


@pytest.mark.slow
@pytest.mark.parametrize("source", SOURCES)
def test_a_planner_neither_foresees_nor_disturbs_another_environments_luck(source):
    def rewards(choose):
        env = Plannable(Coins(*SOURCES[source]))
        env.reset()
        agent, results = agents.make(agents.MCTS(depth=1), env, steps=6, seed=0), []
        for _ in range(100):
            action = choose(agent)
            results.append((action, env.step(action)[1]))
        return results

    planned, blind = rewards(lambda agent: agent.predict(0)[0]), rewards(lambda agent: 1)
    assert 30 < sum(reward for _, reward in planned) < 70
    assert [action == reward for action, reward in planned] == [bool(r) for _, r in blind]
