"""An own world whose infos are hard to batch, and an opponent with a memory."""

import gymnasium as gym
import numpy as np

import edsgym


class Race(edsgym.State):
    """In turn, each adds its action and perhaps 1 to its total. The first to the goal wins."""

    def __init__(self, rng, goal, players, verdict):
        self.rng, self.goal, self.verdict = rng, goal, verdict
        self.tick, self.movers, self.outcomes = 0, (0,), (None,) * players
        self.scores, self.moves = [0.0] * players, []

    def legal_actions(self, player):
        return range(3)

    def apply(self, action):
        [player], seats = self.movers, range(len(self.scores))
        self.scores[player] += int(action) + int(self.rng.integers(2))
        self.moves.append(int(action))
        self.tick, self.movers = self.tick + 1, ((player + 1) % len(seats),)
        if self.scores[player] >= self.goal:
            self.movers = ()
            self.outcomes = [self.verdict if seat == player else "loss" for seat in seats]

    def observe(self, player):
        return np.array([self.tick, *self.scores], np.float32)

    def key(self):
        return self.tick, *self.scores


class Awkward(edsgym.Game):
    """A race."""

    def __init__(self, goal=6, players=2, verdict="win"):
        self.goal, self.players, self.verdict = goal, players, verdict
        self.action_space = gym.spaces.Discrete(3)
        self.observation_space = gym.spaces.Box(0, 1000, (1 + players,))

    def new_state(self, rng):
        return Race(rng, self.goal, self.players, self.verdict)

    def info(self, state, player):
        tick = state.tick
        info = super().info(state, player) | {
            "list": [10, 20, 30],
            "pair": (1, tick),
            "moves": state.moves,  # which the state goes on changing
            "array": np.full((2, 3), tick, np.int16),
            "nested": {"tick": tick, "deeper": {"word": "x" * tick}},
            "nothing": None,
            "_hidden": tick,
            "number": tick + 0.5 if tick % 3 else np.float32(tick),
        }
        return info | {f"only at {tick % 4}": tick} | ({} if tick else {"at reset": {"a": [1]}})


class Counter:
    """Its moves follow from how many it has made, in all its episodes."""

    def __init__(self):
        self.count = 0

    def act(self, state, player):
        self.count += 1
        return self.count % 3
