"""A compiled world: the game is Python, and its state is Cython.

edsgym run CompiledConnectFour --agent MCTS --opponent Random
"""

import gymnasium as gym
import numpy as np

import edsgym
from compiled_connect_four.board import Board, Discs
from edsgym.parts import EnginePart


class CompiledEnginePart(EnginePart):
    def encoder(self, settings=None):
        """Optional. Without it, a network calls `observe` for each position that it judges."""
        return Discs()


class CompiledConnectFour(edsgym.Game):
    """Drop discs into seven columns. The first to have four in a line wins."""

    players = 2
    engine_part = CompiledEnginePart()

    def __init__(self):
        self.action_space = gym.spaces.Discrete(7)
        self.observation_space = gym.spaces.Box(0, 1, (2, 6, 7), np.int8)

    def new_state(self, rng):
        return Board()

    def forward_model(self, state, player):
        """Without this, planners would step the board through Python."""
        return state.copy()
