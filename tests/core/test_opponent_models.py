"""Planners among other players: default policies, whole turns, and models of the opponents."""

import copy
import pickle

import gymnasium as gym
import numpy as np
import pytest
from worlds import Auction, connect_four

import edsgym
from edsgym import agents, vgdl
from edsgym._core.territory.engine import Forward
from edsgym.agents import Budget, Council, Duelist, Tactician, View
from edsgym.agents.swarm import Gambler, Rusher, Scripted, Swarm, play
from edsgym.envs import tennis
from edsgym.envs.single import GameEnv
from edsgym.envs.territory import Board, State


def played(player, env, steps=600, limit=10**6, seed=0):
    agent, (_, info) = agents.make(player, env, steps=steps, seed=0), env.reset(seed=seed)
    for _ in range(limit):
        if "outcome" in info:
            break
        *_, info = env.step(agent.predict(None)[0])
        assert agent.opinion.steps <= steps
    return agent, info


@pytest.mark.slow
@pytest.mark.parametrize(
    ("world", "rival", "place"),
    [
        *(("Territory", name, place) for place, name in enumerate(["swarm", "scripted", "rusher"])),
        ("Territory", "random", 3),
        *(("Tennis", name, place) for place, name in enumerate(tennis.STYLES)),
    ],
)
@pytest.mark.parametrize("planner", ["Tactician", "MCTS"])
def test_a_planner_works_out_whom_it_plays(planner, world, rival, place):
    settings = {"episode": "set"} if world == "Tennis" else {}
    env = GameEnv(world, opponent=rival, **settings)
    agent, _ = played(planner, env, steps=100, limit=300 if settings else 6)
    (weights,) = agent.voice.beliefs.values()
    assert np.argmax(weights) == place
    assert sum(weights) == pytest.approx(1, abs=1e-3)


def test_each_opponent_has_a_model_of_its_own():
    env = GameEnv("Territory", players=3, opponent=["scripted", "swarm"])
    beliefs = played("Tactician", env, steps=100, limit=8)[0].voice.beliefs
    assert {seat: np.argmax(weights) for seat, weights in beliefs.items()} == {1: 1, 2: 0}


@pytest.mark.parametrize("rival", ["scripted", "swarm"])
def test_council_beats_territorys_players(rival):
    env = GameEnv("Territory", opponent=rival)
    assert np.mean([played("Council", env, 2000, seed=seed)[1]["score"] for seed in range(4)]) > 30


@pytest.mark.slow
def test_council_takes_most_points_from_a_style():
    env = GameEnv("Tennis", opponent="Attacker", episode="set")
    assert sum(played("Council", env, 600, seed=seed)[1]["score"] for seed in range(3)) > 0


def test_a_whole_turn_is_one_search_with_the_whole_budget():
    env = GameEnv("Territory", players=3, own_levy=True, fog=True)
    agent, _ = played("Council", env, steps=900, limit=1)
    assert agent.opinion.steps > 800
    assert len(agent.opinion.line) == 4 + 2  # armies, the treaty and the levy


def test_a_turn_that_another_voice_overrules_is_played_whole():
    def heed_the_last(opinions, view):
        return opinions[-1]

    env = GameEnv("Territory")
    env.reset(seed=0)
    ensemble = agents.Ensemble([Tactician(), Swarm()], heed_the_last)
    action = agents.make(ensemble, env, steps=200).predict(None)[0]
    assert action.tolist() == Swarm().act(env.state, 0).tolist()


def test_a_modelled_opponent_is_shown_no_order_of_the_planners():
    class Spy:
        def act(self, state, player):
            if state.turn == 0:
                seen.add(state.key())
            return Scripted().act(state, player)

    seen, env = set(), GameEnv("Territory")
    played(Tactician(opponents=Spy()), env, steps=200, limit=1)
    env.reset(seed=0)
    assert seen == {env.state.key()}


class AlwaysLeft:
    def act(self, state, player):
        return min(state.legal_actions(player))


@pytest.mark.parametrize(
    ("world", "models"),
    [
        ("Territory", ["Gambler", "Scripted"]),
        ("Tennis", ["Reader", "CaseBased"]),
        ("Shootout", ["OSLA", AlwaysLeft()]),
        (connect_four.ConnectFour, ["MCTS", AlwaysLeft()]),
        (Auction, ["Random", AlwaysLeft()]),
    ],
)
def test_any_player_can_be_a_model(world, models):
    env = GameEnv(world, opponent=models[1])
    agent, _ = played(agents.RS(depth=2, opponents=models), env, steps=16, limit=3)
    assert all(len(weights) == 3 for weights in agent.voice.beliefs.values())
    if world in ("Shootout", "Territory"):
        assert np.argmax(agent.voice.beliefs[1]) == 1


@pytest.mark.parametrize("given", [[], 3, "Nobody", ["Swarm"] * 16])
def test_a_wrong_model_is_refused_at_once(given):
    with pytest.raises((TypeError, ValueError), match=r"player|agent"):
        Council(opponents=given)


class Nim(edsgym.State):
    """Take one to three stones. Whoever takes the last wins."""

    def __init__(self, stones):
        self.stones, self.tick, self.mover = stones, 0, 0

    movers = property(lambda self: [self.mover] if self.stones else [])

    @property
    def outcomes(self):
        return [None if self.stones else ("loss", "win")[n != self.mover] for n in range(2)]

    def legal_actions(self, player):
        return range(min(3, self.stones))

    def apply(self, action):
        self.stones = max(0, self.stones - action - 1)
        self.tick, self.mover = self.tick + 1, 1 - self.mover

    def observe(self, player):
        return self.stones

    def key(self):
        return self.stones, self.mover


class Perfect:
    def act(self, state, player):
        return max(state.stones % 4 - 1, 0)


class NimGame(edsgym.Game):
    players, default_policies, horizon = 2, (Perfect(), AlwaysLeft()), 30
    action_space, observation_space = gym.spaces.Discrete(3), gym.spaces.Discrete(50)

    def new_state(self, rng):
        return Nim(41 + int(rng.integers(3)))


@pytest.mark.slow
@pytest.mark.parametrize("planner", ["Council", "MCTS(depth=1)"])
def test_a_world_in_python_can_offer_default_policies(planner):
    env = GameEnv(NimGame, opponent=Perfect())
    for seed in range(3):
        assert played(planner, env, steps=400, seed=seed)[1]["outcome"] == "win"
    agent, _ = played("Tactician", GameEnv(NimGame, opponent=AlwaysLeft()), limit=8)
    assert agent.voice.beliefs[1][-1] < 0.1  # noise


def test_an_illegal_default_policy_is_named():
    class Greedy:
        def act(self, state, player):
            return 7

    game = type("Broken", (NimGame,), {"default_policies": [Greedy()]})
    with pytest.raises(ValueError, match="chose the illegal 7"):
        played("Council", GameEnv(game))


def test_a_turn_half_decided_is_copied_whole():
    model = Forward(State(Board(1, 3), own_levy=True), 1)
    for action in (8, 9, 1, 10, 2, 3, 8):
        model.step(action)
        assert pickle.loads(pickle.dumps(model)).key() == copy.deepcopy(model).key() == model.key()


DUEL = """BasicGame no_players=2
    SpriteSet
        avatar > MovingAvatar
            blue >
            red >
    InteractionSet
        avatar wall > stepBack
        blue red > killSprite
    TerminationSet
        SpriteCounter stype=blue win=False,True
    LevelMapping
        A > blue
        B > red
"""


def duel(rows, seat):
    state = vgdl.Game(vgdl.parse_rules(DUEL)).start(vgdl.Level(tuple(rows)))
    return Duelist().opinion(View(state.seen_by(seat)), Budget(5000))


def test_the_duelist_vetoes_what_the_other_player_could_punish():
    opinion = duel(["wwwwwwwwwww", "w     A B w", "wwwwwwwwwww"], 0)
    assert vgdl.Action.RIGHT in opinion.vetoes
    assert vgdl.Action.LEFT not in opinion.vetoes
    assert opinion.confidence == 0


def test_the_duelist_sees_a_win_that_no_reply_averts():
    rules = DUEL.replace("blue >", "blue > cooldown=9", 1)
    state = vgdl.Game(vgdl.parse_rules(rules)).start(vgdl.Level(("wwwwww", "wA B w", "wwwwww")))
    opinion = Duelist().opinion(View(state.seen_by(1)), Budget(5000))
    assert (opinion.action, opinion.confidence) == (vgdl.Action.LEFT, 0.92)


@pytest.mark.slow
def test_council_beats_olets_at_connect_four():
    env = GameEnv(connect_four.ConnectFour, opponent=lambda e: agents.make("OLETS", e, steps=600))
    outcomes = [played("Council", env, seed=seed)[1]["outcome"] for seed in range(24)]
    assert outcomes.count("win") >= 18


def test_the_rusher_reaches_an_idle_players_capital_and_the_gambler_varies():
    start = State(Board(5))
    assert play(start, [Rusher(), agents.swarm.Commander()])[-1].players[1].status == "out"
    ends = {play(start, [Gambler(seed), Scripted()])[-1].key() for seed in (0, 0, 1, 2)}
    assert len(ends) == 3


class OneCorner(tennis.Player):
    def __init__(self, x):
        super().__init__()
        self.x, self.grinder = x, tennis.Style("Grinder", 0)

    def act(self, observation):
        if (sight := tennis.Sight(observation)).decision != "return":
            return self.grinder.act(observation)
        return sight.action(tennis.Order(target=(self.x, 8)))


@pytest.mark.parametrize("x", [-2.4, 2.4])
def test_the_reader_learns_where_to_wait_and_forgets_after_the_match(x):
    reader, waits = tennis.Style("Reader"), []

    def note(observation, action):
        if (sight := tennis.Sight(observation)).decision == "recover":
            waits.append(sight.order(action).destination[0])

    for _ in range(2):
        waits.clear()
        assert tennis.play(reader, OneCorner(x), watcher=note).share() > 0.5
        assert abs(waits[0]) < 0.5
        assert np.mean(waits[-10:]) == pytest.approx(-x, abs=0.8)


def test_the_reader_is_an_opponent_in_every_form():
    envs = gym.make_vec("eds/Tennis-v0", 2, opponent="reader", discrete=True)
    envs.reset(seed=0)
    assert envs.step([8, 8])[0].shape == (2, 46)
    assert gym.make("eds/Tennis-v0", opponent="Reader").unwrapped.opponent.name == "Reader"
