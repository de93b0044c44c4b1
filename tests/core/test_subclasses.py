"""A user's subclass of a compiled player stays whole wherever it is copied."""

import copy
import pickle

import gymnasium as gym
import pytest
from tiny import level, maze

from edsgym import agents, tournament
from edsgym.agents import swarm


class Biased(agents.MCTS):
    def __init__(self, action, depth=3):
        super().__init__(self.judge, depth=depth)
        self.action = action

    def judge(self, view):
        return self.action

    def opinion(self, view, budget):
        return agents.Opinion(self.action, super().opinion(view, budget).value)


class Timid(swarm.Swarm):
    __slots__ = ("margin",)

    def __init__(self, margin):
        super().__init__(negotiation=False)
        self.margin = margin


@pytest.mark.parametrize("copied", [copy.deepcopy, lambda x: pickle.loads(pickle.dumps(x))])
def test_a_copy_of_a_subclass_is_whole(copied):
    voice, commander = copied(Biased(4, depth=7)), copied(Timid(3))
    assert (voice.action, repr(voice)) == (
        4,
        "Biased(heuristic=judge, depth=7, exploration=1.4142135623730951, idle=False)",
    )
    assert (type(commander), commander.margin, repr(commander)) == (
        Timid,
        3,
        "Swarm(negotiation=False)",
    )


@pytest.mark.slow
def test_a_subclass_keeps_its_arguments_in_a_vector_and_a_tournament(tmp_path):
    envs = gym.make_vec("eds/Bait-v0", 3)
    assert (
        agents.make(Biased(4), envs, steps=9).predict(envs.reset(seed=0)[0])[0].tolist() == [4] * 3
    )
    results = tournament.run(
        tmp_path, Biased(4), maze("A.g").state.game, levels=level("A.g"), steps=9, workers=1
    )
    assert (results.rows[0].outcome, results.rows[0].ticks) == ("win", 2)
