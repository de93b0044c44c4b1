"""The search with a node for every player, on games whose answers are known."""

import itertools
import random
from collections import Counter

import gymnasium as gym
import pytest
from solved_games import (
    Kuhn,
    Matrix,
    Nim,
    Small,
    ThreeInARow,
    Wager,
    exploitability,
    kuhn_strategy,
    losses_to_perfect_play,
    opinion,
    perfect_moves,
    winners_of_three,
    won_nim_positions,
)
from worlds import Auction

import edsgym
from edsgym import agents
from edsgym.agents import MCTS, Council, Strategist
from edsgym.wrappers import Plannable

PLANNERS = """Council MCTS OLETS OSLA RS RHEA BestFour MCTSExpSc
    Strategist Duelist Solver Survivor Scout Seeker""".split()


def choices(voice, state, count, steps=2000, player=None):
    return Counter(opinion(voice, state, steps, seed, player).action for seed in range(count))


@pytest.mark.parametrize("seat", [0, 1])
@pytest.mark.parametrize("games", [15, pytest.param(200, marks=pytest.mark.slow)])
def test_council_never_loses_tic_tac_toe(seat, games):
    assert losses_to_perfect_play("Council", seat, games) == 0


def test_council_keeps_won_positions_of_nim():
    positions = won_nim_positions()
    kept = [opinion("Council", each).action in perfect_moves(each)[1] for each in positions]
    assert sum(kept) >= 0.95 * len(positions)


def test_exploitability_is_reckoned_rightly():
    situations = list(itertools.product(range(3), [(), (0,), (1,), (0, 1)]))
    assert exploitability(dict.fromkeys(situations, 0.5)) == pytest.approx(11 / 24)
    nash = dict(zip(situations, [0, 1 / 3, 0, 0, 0, 0, 1 / 3, 1 / 3, 0, 1, 1, 1], strict=True))
    assert exploitability(nash) == pytest.approx(0)


@pytest.mark.slow
def test_council_is_hard_to_exploit_in_kuhn_poker():
    assert exploitability(kuhn_strategy("Council", 60)) < 0.12


@pytest.mark.parametrize("name", ["Council", "MCTS"])
def test_it_sometimes_bluffs_and_never_folds_the_best_card(name):
    assert 1 <= choices(name, Kuhn((1, 0)).after(0), 30, 1000)[1] <= 18
    assert choices(name, Kuhn((0, 2)).after(1), 10, 300) == {1: 10}


def test_the_real_secret_makes_no_difference():
    one, other = (opinion("Council", Kuhn((1, card)), 300) for card in (0, 2))
    assert one == other


@pytest.mark.slow
@pytest.mark.parametrize("name", ["Council", "MCTS"])
@pytest.mark.parametrize("player", [0, 1])
def test_simultaneous_moves_are_mixed_as_in_the_equilibrium(name, player):
    """It is a quarter, a half and a quarter, with none of the last action."""
    table = [[0, -1, 2, 3], [1, 0, -1, 3], [-2, 1, 0, 3], [-3, -3, -3, 0]]
    played = choices(name, Matrix(table), 100, player=player)
    assert [played[n] for n in range(3)] == pytest.approx([25, 50, 25], abs=15)
    assert not played[3]


@pytest.mark.slow
def test_council_wins_its_share_of_a_game_for_three():
    winners = Counter(winners_of_three("Council", 18))
    assert 2 * winners["voice"] >= winners["UCT"]
    assert winners["voice"] >= 6


@pytest.mark.parametrize("steps", [2000, 50_000])
def test_mcts_blocks_a_line(steps):
    assert choices("MCTS", ThreeInARow().after(0, 4, 1), 3, steps) == {2: 3}
    assert set(choices("MCTS", ThreeInARow().after(0, 4, 8), 3, steps)) <= {1, 3, 5, 7}


def test_mcts_expects_the_best_reply_by_a_heuristic_of_ones_own():
    def result(view):
        return {"win": 1, "loss": -1}.get(view.outcome, 0)

    assert set(choices(MCTS(result), ThreeInARow().after(0, 4, 8), 3, 5000)) <= {1, 3, 5, 7}


@pytest.mark.parametrize("name", ["Council", "MCTS", "Duelist"])
@pytest.mark.parametrize("delay", [0, 3])
def test_a_gamble_is_worth_its_mean(name, delay):
    assert choices(name, Wager((0.3, 1, -1), (1, 0, 0), delay=delay), 10) == {1: 10}
    assert choices(name, Wager((0.7, 1, -1), (1, 0, 0), delay=delay), 10) == {0: 10}


@pytest.mark.parametrize("name", ["Council", "MCTS", "Duelist"])
def test_chips_count_and_not_hands(name):
    assert choices(name, Wager((0, 0, -100), (0, 0, -1)), 10) == {1: 10}
    assert choices(name, Wager((1, 1, 0), (1, 100, 0)), 10) == {1: 10}
    assert choices(name, Wager((0.6, 1, -100), (0.4, 100, -1)), 10) == {1: 10}


def test_score_counts_chips_where_they_settle_the_outcome():
    said = opinion(agents.OSLA(agents.Score()), Wager((0, 0, -100), (1, 3, 0)))
    assert said.values == {0: -100, 1: 3}


class Greed(Small):
    """More points are to be had by losing, two moves on."""

    actions, outcomes, scores = 2, (None,), (0,)

    def legal_actions(self, player):
        return [0, 1]

    def play(self, action):
        if self.tick == 2:
            self.movers = ()
            self.scores, self.outcomes = ((9,), ("loss",)) if self.moves[0] else ((1,), ("win",))


@pytest.mark.parametrize("name", ["Council", "MCTS", "RS"])
def test_a_win_comes_first_where_the_score_does_not_tell_it(name):
    assert choices(name, Greed(), 10, 200) == {0: 10}


def test_the_duelist_calls_only_a_sure_win_forced():
    forced = Council.PRIORITIES["duelist_forces_win"]
    assert opinion("Duelist", Nim((1, 2, 2))).confidence == forced
    gamble = Wager((0.3, 1, -1), (1, 0, 0))
    assert all(opinion("Duelist", gamble, seed=seed).confidence < forced for seed in range(20))
    assert opinion("Duelist", Kuhn((2, 0))).confidence < forced


@pytest.mark.parametrize("name", PLANNERS)
def test_no_planner_simulates_an_illegal_move(name):
    for state in ThreeInARow().after(4, 0), Nim((1, 0, 3)), Wager((1, 1, 1), (1, 0, 0), delay=5):
        assert opinion(name, state, 1000).action in state.legal_actions(0)


@pytest.mark.parametrize("name", ["Council", "MCTS"])
@pytest.mark.parametrize("steps", [1, 2, 7, 300])
def test_the_budget_counts_every_players_moves(name, steps, monkeypatch):
    applied, apply = [], Small.apply
    monkeypatch.setattr(Small, "apply", lambda *given: applied.append(apply(*given)))
    for state in ThreeInARow(5, 3), Kuhn((0, 1)), Matrix([[0, 1], [1, 0]]), Greed():
        applied.clear()
        assert len(applied) == 0 < opinion(name, state, steps).steps <= steps
        assert len(applied) <= steps


def test_council_hears_only_the_strategist_in_such_a_world():
    for state in ThreeInARow(), Greed():
        assert [each.voice for each in opinion("Council", state, 50).heard] == ["Strategist"]


def test_the_tree_is_kept_between_moves_unless_that_is_turned_off():
    def visits(voice):
        state = ThreeInARow(5, 3)
        first = opinion(voice, state, 5000)
        return sum(opinion(voice, state, 1).visits.values()) / sum(first.visits.values())

    assert visits(Strategist()) >= 1
    assert visits(Strategist(keeps_tree=0)) < 0.1


def test_given_opponents_are_taken_at_their_word():
    class Paper:
        def act(self, state, player):
            return 1

    game = Matrix([[0, -1, 1], [1, 0, -1], [-1, 1, 0]])
    assert choices(Council(opponents=Paper()), game, 10, 100) == {2: 10}


@pytest.mark.slow
def test_any_values_within_the_ranges_play_within_the_budget():
    rng = random.Random(0)
    states = [ThreeInARow(), Kuhn((0, 1)), Wager((0.5, 1, -2), (1, 0, 0), delay=2), Greed()]
    for seed in range(60):
        drawn = {
            name: rng.choice([each.low, each.high, each.default])
            for name, each in Strategist.PARAMETERS.items()
        }
        voice, steps = Strategist(**drawn), rng.choice([3, 40, 300])
        for state in states:
            said = opinion(voice, state, steps, seed)
            assert said.steps <= steps
            assert said.action in state.legal_actions(0)
            voice.reset()
        assert edsgym.play(Auction(4), [f"{voice}@{steps}"] * 3, seed=seed).outcomes


@pytest.mark.slow
def test_council_delivers_taxis_passenger():
    env = Plannable(gym.make(next(id for id in gym.registry if id.startswith("Taxi"))))
    agent, (observation, _) = agents.make("Council", env, seed=0), env.reset(seed=0)
    for _ in range(25):
        observation, reward, terminated, *_ = env.step(agent.predict(observation)[0])
        if terminated:
            break
    assert reward == 20


class Lock(gym.Env):
    """Each of twelve wheels must be turned, and then passed. Any other action goes back."""

    action_space, observation_space = gym.spaces.Discrete(4), gym.spaces.Discrete(2)

    def reset(self, *, seed=None, options=None):
        self.wheel = self.turned = 0
        return 0, {}

    def step(self, action):
        if action == self.wheel % 3 and not self.turned:
            self.turned = 1
        else:
            self.wheel, self.turned = (self.wheel + 1) * (action == 3 and self.turned), 0
        return self.turned, float(self.wheel == 12), self.wheel == 12, False, {}


def test_council_finds_a_route_that_no_rollout_would_though_the_position_leaves_something_out():
    env = Plannable(Lock(), lambda lock: int(lock.wheel))
    agent, (observation, _) = agents.make("Council", env, steps=200, seed=0), env.reset(seed=0)
    for _ in range(24):
        observation, reward, *_ = env.step(agent.predict(observation)[0])
    assert reward == 1


class Corridor(gym.Env):
    """No state comes twice. `pay(moves, rng)` is the last move's reward, or None for the end."""

    observation_space = gym.spaces.Discrete(2**62)

    def __init__(self, actions, length, pay):
        self.action_space, self.length, self.pay = gym.spaces.Discrete(actions), length, pay

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        self.moves = ()
        return 0, {}

    def step(self, action):
        self.moves += (int(action),)
        reward = self.pay(self.moves, self.np_random)
        over = reward is None or len(self.moves) == self.length
        return hash(self.moves) % 2**62, reward or 0, over, False, {}

    def first_moves(self, voice, count, seed):
        env = Plannable(self)
        agent, (observation, _) = agents.make(voice, env, seed=seed), env.reset(seed=seed)
        for _ in range(count):
            observation, *_ = env.step(agent.predict(observation)[0])
        return self.moves


@pytest.mark.slow
def test_a_long_line_sees_a_danger_that_no_rollout_lives_to_see():
    def pay(moves, rng):
        """One action is always fatal. Two in three of the 16th move's are, sixty moves later."""
        return None if moves[-1] == 11 or (len(moves) == 76 and moves[15] % 3) else 1

    def survivals(voice):
        env = Corridor(12, 100, pay)
        return sum(env.first_moves(voice, 16, seed)[15] % 3 == 0 for seed in range(4))

    assert survivals("Council") == 4 > survivals(Strategist(line_share=0))


def test_a_line_is_not_followed_for_its_length_alone():
    """It outlasts every rollout, and so has more points, though half of its moves are wrong."""
    env = Corridor(2, 200, lambda moves, rng: moves[-1] * 0.8 ** len(moves) + (len(moves) > 99))
    assert env.first_moves("Council", 6, 0) == (1,) * 6


@pytest.mark.slow
def test_a_line_is_not_followed_for_its_luck():
    def pay(moves, rng):
        """Each of the first ten moves may buy a share in a bad gamble, far beyond the tree."""
        return sum(moves[:10]) * (1 if rng.random() < 0.2 else -3) if len(moves) == 25 else 0

    for seed in range(3):
        assert sum(Corridor(2, 25, pay).first_moves("Council", 10, seed)) <= 2
