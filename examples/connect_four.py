"""A world of your own: Connect Four, which gets every environment form, planners and tournaments.

edsgym run examples/connect_four.py:ConnectFour --agent MCTS --opponent Random
"""

import copy

import gymnasium as gym
import numpy as np

import edsgym

COLUMNS, ROWS = 7, 6
HEIGHT = ROWS + 1  # a board is one number, with a bit for each cell and a spare one on each column
BITS = np.array([[HEIGHT * x + y for x in range(COLUMNS)] for y in reversed(range(ROWS))])


def has_four(discs: int) -> bool:
    for step in (1, HEIGHT - 1, HEIGHT, HEIGHT + 1):  # up, down and right, right, up and right
        pairs = discs & (discs >> step)
        if pairs & (pairs >> 2 * step):
            return True
    return False


class Position(edsgym.State):
    def __init__(self) -> None:
        self.tick, self.movers, self.outcomes = 0, (0,), (None, None)
        self.discs, self.heights = [0, 0], [0] * COLUMNS

    def legal_actions(self, player: int) -> list[int]:
        return [column for column in range(COLUMNS) if self.heights[column] < ROWS]

    def apply(self, column: int) -> None:
        player, self.tick = self.movers[0], self.tick + 1
        if self.heights[column] == ROWS:  # a full column forfeits the game
            return self.end(winner=1 - player)
        self.discs[player] |= 1 << (HEIGHT * column + self.heights[column])
        self.heights[column] += 1
        if has_four(self.discs[player]):
            return self.end(winner=player)
        if self.tick == COLUMNS * ROWS:
            return self.end(winner=None)
        self.movers = (1 - player,)

    def end(self, winner: int | None) -> None:
        self.movers = ()
        self.outcomes = {0: ("win", "loss"), 1: ("loss", "win"), None: ("draw", "draw")}[winner]

    def observe(self, player: int) -> np.ndarray:
        """Two planes: one's own discs, and the other's."""
        return np.array([self.discs[n] >> BITS & 1 for n in (player, 1 - player)], np.int8)

    def key(self) -> tuple:
        return *self.discs, self.outcomes

    def copy(self, seed: int | None = None) -> "Position":
        """Optional, and faster than the default. This game has no chance to reseed."""
        other = copy.copy(self)
        other.discs, other.heights = list(self.discs), list(self.heights)
        return other

    def __str__(self) -> str:
        first, second = self.observe(0)
        return "\n".join(" ".join(".XO"[cell] for cell in row) for row in first + 2 * second)


class ConnectFour(edsgym.Game):
    """Drop discs into seven columns. The first to have four in a line wins."""

    players = 2

    def __init__(self) -> None:
        self.action_space = gym.spaces.Discrete(COLUMNS)
        self.observation_space = gym.spaces.Box(0, 1, (2, ROWS, COLUMNS), np.int8)

    def new_state(self, rng: np.random.Generator) -> Position:
        return Position()


edsgym.register("mine/ConnectFour-v0", ConnectFour)

if __name__ == "__main__":
    edsgym.check_game(ConnectFour())
    env = gym.make("mine/ConnectFour-v0", opponent="Random", render_mode="ansi")
    agent = edsgym.agents.make("MCTS", env, seed=0)
    observation, info = env.reset(seed=0)
    while "outcome" not in info:
        observation, *_, info = env.step(agent.predict(observation)[0])
    print(env.render(), info, sep="\n")
