"""OpenSpiel's compiled MCTSBot, with a count of the moves that it simulates.

Those in its tree are its nodes' visits. It does not report those of its rollouts, but each takes
two words from a Mersenne Twister. So after the search, one more rollout, in a game that records its
moves, shows how far along that stream the bot has come. This is for games of turns with no chance.
"""

import numpy as np
import pyspiel

from edsgym.envs.openspiel.bots import MOST_MEMORY, MCTSBot

PROBE_MOVES = 8  # each shows the last byte of a pair of words


class Probe(pyspiel.Game):
    """One player picks one of 256 actions a few times. `last` has the latest play to the end."""

    def __init__(self):
        kind = pyspiel.load_game("tic_tac_toe").get_type()
        super().__init__(kind, pyspiel.GameInfo(256, 0, 2, -1, 1, 0, PROBE_MOVES), {})
        self.last = b""

    def new_initial_state(self):
        return ProbeState(self)


class ProbeState(pyspiel.State):
    def current_player(self):
        return pyspiel.PlayerId.TERMINAL if self.is_terminal() else 0

    def is_terminal(self):
        return len(self.history()) == PROBE_MOVES

    def _legal_actions(self, player):
        return list(range(256))

    def _apply_action(self, action):
        self.get_game().last = bytes([*self.history(), action])

    def returns(self):
        return [0.0, 0.0]


def visits_below(node):
    return sum(each.explore_count + visits_below(each) for each in node.children)


def counted_search(state, simulations, seed):
    """Search as `MCTSBot(simulations)` does. Return its action and the moves that it simulated."""
    if state.get_game().get_type().chance_mode.name != "DETERMINISTIC":
        raise ValueError(f"the bot's moves cannot be counted in {state.get_game()}: it has chance")
    evaluator, probe = pyspiel.RandomRolloutEvaluator(1, seed ^ 1), Probe()

    def search(start, count):
        settings = MCTSBot.uct_c, count, MOST_MEMORY, True, seed, False
        return pyspiel.MCTSBot(start.get_game(), evaluator, *settings).mcts_search(start)

    root = search(state, simulations)
    search(probe.new_initial_state(), 1)
    most = simulations * state.get_game().max_game_length() + PROBE_MOVES
    words = np.random.RandomState(seed ^ 1).randint(2**32, size=2 * most, dtype=np.uint32)
    rolled = words[1::2].astype(np.uint8).tobytes().index(probe.last)
    return root.best_child().action, visits_below(root) + rolled
