"""Scripted, the swarm, and the general planners on Territory's forward model."""

import copy
import itertools

import gymnasium as gym
import numpy as np
import pytest
from territory_scenes import open_ground, territory_env

from edsgym import agents
from edsgym._core.territory.engine import Forward
from edsgym.agents.swarm import (
    PARTS,
    RandomOrders,
    Scripted,
    Swarm,
    history,
    optimal_assignment,
    play,
)
from edsgym.envs.grid import GridGame
from edsgym.envs.territory import Board, State, Terrain


def leads(first, second, maps=range(5000, 5060)):
    return np.array([play(State(Board(seed)), [first, second])[-1].lead(0) for seed in maps])


def orders_of(player, state):
    return state.orders(0, player.act(state, 0))


def test_scripted_beats_random_and_the_swarm_beats_scripted():
    assert np.mean(leads(Scripted(), RandomOrders()) > 0) >= 0.95
    assert np.mean(leads(Swarm(), Scripted()) > 0) >= 0.8


@pytest.mark.parametrize(("terrain", "attacks"), [(Terrain.PLAIN, True), (Terrain.HILLS, False)])
def test_scripted_attacks_only_a_foe_that_it_would_beat(terrain, attacks):
    state, west, middle, _ = open_ground(terrain=terrain)
    state.set_army(0, 0, west, 10)
    state.set_army(1, 0, middle, 10)
    assert (orders_of(Scripted(), state)[0] == ("attack", middle)) == attacks


def test_scripted_sends_enough_to_relieve_its_land():
    state, west, middle, east = open_ground()
    state.set_owner(middle, 0)
    state.set_army(0, 0, west, 10)
    state.set_army(0, 1, east, 10)
    state.set_army(1, 0, middle, 20)
    assert orders_of(Scripted(), state) == dict.fromkeys((0, 1), ("defend", middle))


def test_the_swarm_gathers_against_a_foe_that_no_army_could_beat_alone():
    state, west, middle, east = open_ground()
    for cell in state.cells:
        if state.cells[cell].owner is None:
            state.set_owner(cell, 0)
    state.set_army(0, 0, west, 10)
    state.set_army(0, 1, east, 10)
    state.set_army(1, 0, middle, 20)
    plan = Swarm().plan(state, 0)
    assert state.orders(0, plan.action) == dict.fromkeys((0, 1), ("defend", middle))
    assert plan.reconsiderations == 1
    assert middle not in [
        order.target for order in orders_of(Swarm(negotiation=False), state).values()
    ]


def test_danger_spreads_to_neighbours():
    state, west, middle, _ = open_ground()
    state.set_army(1, 0, middle, 20)
    danger = Swarm().plan(state, 0).danger
    assert (danger[middle], danger[west]) == (20, 25)
    assert set(np.flatnonzero(danger)) == {middle, *state.board.neighbours(middle)} - {None}
    assert np.flatnonzero(Swarm(danger_map=False).plan(state, 0).danger).tolist() == [middle]


def test_what_is_scarce_is_worth_more():
    state = State(Board(3))
    yields = state.board.yields
    woods = [cell for cell in state.cells if yields[cell, 1] > 1 >= yields[cell, [0, 2, 3]].sum()]
    before = Swarm().plan(state, 0).value[woods[0]]
    for cell in woods[1:]:
        state.set_owner(cell, 0)
    assert Swarm().plan(state, 0).value[woods[0]] < before
    assert Swarm(needs=False).plan(state, 0).value[woods[0]] == yields[woods[0]].sum()


@pytest.mark.parametrize("part", PARTS)
def test_each_part_changes_the_play(part):
    start = State(Board(4, 4))
    assert play(start, [Swarm(**{part: False})] * 4)[-1] != play(start, [Swarm()] * 4)[-1]


def test_diplomats_ally_with_each_other_and_not_with_the_silent():
    players = play(State(Board(0, 4)), [Swarm(), Scripted(), Swarm(), Scripted()])[10].players
    assert [player.ally for player in players] == [2, None, 0, None]


def test_a_plan_is_the_action_and_its_intents_are_a_consensus():
    swarm, helped = Swarm(), 0
    for state in play(State(Board(3)), [swarm, Scripted()])[:-1]:
        plan = swarm.plan(state, 0)
        assert np.array_equal(plan.action, Swarm().act(state, 0))
        intents = {intent.slot: intent for intent in plan.intents}
        assert len({intent.target for intent in plan.intents}) == len(intents)
        assert all(intents[each.follows].follows == each.follows for each in plan.intents)
        helped += plan.reconsiderations
    assert swarm.reconsiderations == helped > 0


def test_the_central_assignment_is_optimal():
    scores = np.random.default_rng(0).random((4, 6))
    best = max(scores[range(4), each].sum() for each in itertools.permutations(range(6), 4))
    assert scores[range(4), optimal_assignment(scores)].sum() == best
    assert optimal_assignment(np.array([[1, -np.inf], [2, -np.inf]])).tolist() == [-1, 0]
    assert leads(Swarm(assign=optimal_assignment), Scripted(), range(10)).mean() > 0


def test_a_swarm_refuses_what_it_cannot_use():
    with pytest.raises(TypeError, match="'negotiate'"):
        Swarm(negotiate=False)
    with pytest.raises(ValueError, match="1 targets for 4 armies"):
        Swarm(assign=lambda scores: [0]).act(State(Board()), 0)
    with pytest.raises(ValueError, match="a target"):
        Swarm(assign=lambda scores: [999] * 4).act(State(Board()), 0)
    assert repr(copy.deepcopy(Swarm(needs=False))) == "Swarm(needs=False)"


def test_history_has_gaps_before_a_join():
    states = play(State(Board(0, 3), turns=6, joins={2: 3}), [Scripted()] * 3)
    table = history(states)
    assert np.isnan(table[2, :, 0]).tolist() == [True] * 3 + [False] * 4
    last = states[-1].players[1]
    assert table[1, -1].tolist() == [last.points, last.territory, last.power]


def test_the_forward_model_plays_as_the_engine_does():
    sides = [Swarm(), Scripted(), Swarm()]
    states = play(State(Board(2, 3), joins={2: 5}, own_levy=True), sides)
    view = agents.View(Forward(states[0], 0))
    for state, after in itertools.pairwise(states):
        for player in state.playing:
            action = sides[player].act(state, player)
            masks = np.split(state.mask(player), np.cumsum(state.action_sizes))
            for entry in [army.slot for army in state.armies if army.player == player] + [8, 9]:
                assert view.actions == tuple(np.flatnonzero(masks[entry]))
                view.step(action[entry])
        assert view.score == after.lead(0)
    assert view.outcome == states[-1].players[0].outcome


@pytest.mark.parametrize("name", [*GridGame.match_part.default_agents, "swarm", "Scripted"])
def test_every_agent_plays_allowed_orders_and_leaves_the_game_alone(name):
    env = gym.make("eds/Territory-v0", players=3, turns=5, fog=True, own_levy=True)
    observation, info = env.reset(seed=0)
    agent = agents.make(name, env, steps=300, seed=0)
    while "outcome" not in info:
        before = env.unwrapped.clone_state()
        action, _ = agent.predict(observation)
        assert env.unwrapped.state == before
        assert all(mask[each] for mask, each in zip(info["action_mask"], action, strict=True))
        observation, *_, info = env.step(action)


def test_search_beats_chance():
    env = territory_env("random")
    agent = agents.make("MCTS", env, steps=1000, seed=0)
    for seed in range(3):
        observation, info = env.reset(seed=seed)
        while "outcome" not in info:
            observation, *_, info = env.step(agent.predict(observation)[0])
        assert info["outcome"] == "win"


def test_the_swarm_does_not_see_through_fog():
    fogged, clear = (play(State(Board(1, 4), fog=fog), [Swarm()] * 4) for fog in (True, False))
    assert fogged[-1].armies != clear[-1].armies  # what is hidden would have mattered
    for state, player in itertools.product(fogged, range(4)):
        assert np.array_equal(
            Swarm().act(state, player), Swarm().act(state.seen_by(player), player)
        )


def test_a_player_of_ones_own_neither_sees_through_fog_nor_changes_the_game():
    class Cheat:
        def act(self, state, player):
            seen.append(state.copy())
            action = Scripted().act(state, player)
            state.set_army(player, 0, state.players[player].capital, 999)
            return action

    start, seen = State(Board(1), fog=True), []
    states = play(start, [Cheat(), Swarm()])
    assert states == play(start, [Scripted(), Swarm()])
    assert seen == [state.seen_by(0) for state in states[:-1]] != states[:-1]


@pytest.mark.parametrize("name", ["MCTS", "RHEA"])
def test_no_planner_sees_through_fog(name):
    def first_move(fog, ambush):
        env = territory_env(fog=fog)
        env.reset(seed=1)
        state, seen = env.clone_state(), State(env.state.board, fog=True, homes=homes(env))
        hidden = [cell for cell, ground in seen.seen_by(0).cells.items() if ground.hidden]
        hidden.sort(key=lambda cell: state.board.distance(cell, state.players[0].capital))
        for slot in range(8 if ambush else 0):
            state.set_army(1, slot, hidden[slot], 8)
        observation = env.restore_state(state)
        agent = agents.make(name, env, steps=1200, seed=0)
        return agent.predict(observation)[0].tolist(), agent.opinion

    def homes(env):
        return [env.state.board.homes.index(player.capital) for player in env.state.players]

    assert first_move(True, False) == first_move(True, True)
    assert first_move(False, False) != first_move(False, True)


def test_a_turn_s_budget_is_shared_among_its_armies():
    env, budgets = territory_env(), []
    agent = agents.make(lambda view, budget: budgets.append(budget.steps) or 1, env, steps=100)
    assert agent.predict(env.reset(seed=0)[0])[0].tolist() == [1] * 4 + [0] * 4
    assert budgets == [25] * 4


def test_territory_s_players_say_that_they_play_nothing_else():
    env = gym.make("eds/Aliens-v0")
    with pytest.raises(ValueError, match="Swarm plays only Territory"):
        agents.make("Swarm", env).predict(env.reset(seed=0)[0])
