"""Searches with a network expect the best reply, and self-play learns from them."""

import itertools

import gymnasium as gym
import numpy as np
import pytest
from solved_games import Kuhn, Nim, ThreeInARow, World, perfect_moves
from worlds import Auction

import edsgym
from edsgym import agents
from edsgym.envs.single import GameEnv

torch = pytest.importorskip("torch")

from edsgym import learning  # noqa: E402

SMALL = learning.Config(widths=(32, 32), minibatch=128, epochs=4, learning_rate=0.01)


class SeenNim(Nim):
    def observe(self, player):
        return np.array(self.heaps)


class SeenKuhn(Kuhn):
    def observe(self, player):
        return np.array([self.cards[player], self.tick, sum(self.moves)])


def world(state, observations=None):
    game = World(state, state.actions)
    if observations:
        game.observation_space = gym.spaces.MultiDiscrete(observations)
    return game


def trainer(game, timesteps, steps=30):
    settings = {"teacher": "search", "teacher_steps": steps, "config": SMALL, "progress": False}
    return learning.Trainer(game, timesteps=timesteps, **settings)


def move(player, game, **budget):
    env = GameEnv(game, game.first.movers[0])
    return agents.make(player, env, seed=0, **budget).predict(env.reset(seed=0)[0])[0]


@pytest.mark.slow
def test_both_searches_expect_the_best_reply_though_their_network_knows_nothing():
    game = world(ThreeInARow().after(0, 4, 8))  # a corner loses, and wins most against chance
    assert move(agents.PUCT(trainer(game, 1).network()), game, steps=2000) in (1, 3, 5, 7)

    def blank(observations):
        return torch.zeros(len(observations), 9), torch.zeros(len(observations))

    env = GameEnv(game, 1)
    search = agents.BatchedPUCT(blank, env, steps=2000, seed=0)
    assert search.predict(env.reset(seed=0)[0])[0] in (1, 3, 5, 7)


@pytest.mark.slow
def test_self_play_learns_nim_and_who_wins_it():
    training = trainer(world(SeenNim((1, 2, 4)), [2, 3, 5]), 4000)
    evaluator = training.run().evaluator(training.encoder)
    heaps = [each for each in itertools.product(range(2), range(3), range(4)) if any(each)]
    right = 0
    for state in map(SeenNim, heaps):
        policy, value = evaluator.judge(training.game.forward_model(state, 0))
        worth, best = perfect_moves(state)
        right += max(policy, key=policy.get) in best and value * worth > 0
    assert right >= 0.75 * len(heaps)
    search = agents.MCTS(agents.NetworkValue(training.network()), depth=2)
    view = agents.View(training.game.forward_model(SeenNim((1, 2, 4)), 0), 0, training.game)
    assert search.opinion(view, agents.Budget(3000)).action in perfect_moves(training.game.first)[1]


@pytest.mark.slow
@pytest.mark.parametrize(
    "game", [Auction(3), world(SeenKuhn((0, 1)), [3, 4, 3])], ids=["at once", "secrets"]
)
def test_self_play_takes_mixed_strategies_and_a_seed_repeats_it(game):
    one, other = trainer(game, 300, 12), trainer(game, 300, 12)
    network = one.run()
    assert repr(network) == repr(other.run())
    samples, policies = one.self_play.targets()
    returns = samples.records["target"]
    assert policies.sum(1) == pytest.approx(1, abs=1e-5)
    assert not policies[~samples.legal].any()
    assert np.isfinite(returns).all()
    assert all(edsgym.play(game, [agents.PUCT(network)] * game.players, seed=0).outcomes)
