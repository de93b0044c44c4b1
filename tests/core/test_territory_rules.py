"""Each rule of docs/reference/territory.md, in a position small enough to work out on paper."""

import math

import pytest
from scipy.sparse import csgraph as graph
from territory_scenes import forces, open_ground, turn

from edsgym.envs.territory import ORDERS, Board, State, Terrain


@pytest.mark.parametrize(
    ("terrain", "turns"),
    [(Terrain.PLAIN, 1), (Terrain.FOREST, 2), (Terrain.HILLS, 2), (Terrain.MOUNTAIN, 3)],
)
def test_rough_ground_holds_an_army(terrain, turns):
    state, west, middle, east = open_ground(terrain=terrain)
    state.set_army(0, 0, west, 10)
    turn(state, {0: ("attack", middle)})
    for _ in range(turns):
        assert forces(state) == [(0, middle, 10)]
        turn(state, {0: ("attack", east)})
    assert forces(state) == [(0, east, 10)]


def test_a_far_target_is_reached_in_the_turns_that_the_board_gives():
    state, west, *_ = open_ground(turns=1000)
    for target in list(state.cells)[::5]:
        state.set_army(0, 0, west, 10)
        start = state.turn
        while state.armies[0].cell != target:
            turn(state, {0: ("attack", target)})
        assert state.turn - start == state.board.distance(west, target)


def test_distances_agree_with_scipy():
    board = Board(5, 4)
    land, cost = list(State(board).cells), [[1, 2, 2, 3][t % 4] for t in board.terrain]
    steps = [[cost[a] * (b in board.neighbours(a)) for b in land] for a in land]
    expected = graph.dijkstra(steps)
    for i, a in enumerate(land):
        found = [board.distance(a, b) + (cost[a] - 1) * (a != b) for b in land]
        assert found == expected[i].tolist()


def test_battles_follow_the_square_law():
    state, west, middle, east = open_ground()
    state.set_army(0, 0, west, 50)
    state.set_army(1, 0, east, 30)
    before = state.players[0].points
    turn(state, {0: ("attack", middle)}, {0: ("attack", middle)})
    assert forces(state) == [(0, middle, 40)]
    assert state.players[0].points == before + 15
    assert state.cells[middle].fought


def test_two_armies_together_beat_one_that_would_beat_each():
    state, west, middle, east = open_ground()
    state.set_army(0, 0, west, 20)
    state.set_army(0, 1, east, 20)
    state.set_army(1, 0, middle, 30)
    turn(state, {0: ("attack", middle), 1: ("attack", middle)})
    assert forces(state) == [(0, middle, 16)] * 2  # 50 against 30 leaves four fifths


@pytest.mark.parametrize(
    ("terrain", "order", "power"),
    [
        (Terrain.PLAIN, "none", 1),
        (Terrain.PLAIN, "defend", 1.5),
        (Terrain.FOREST, "none", 1.25),
        (Terrain.HILLS, "defend", 2.25),
        (Terrain.MOUNTAIN, "none", 1.75),
    ],
)
def test_a_defender_gains_from_terrain_and_its_order(terrain, order, power):
    state, west, middle, _ = open_ground(terrain=terrain)
    state.set_army(0, 0, west, 40)
    state.set_army(1, 0, middle, 20)
    turn(state, {0: ("attack", middle)}, {0: (order, middle)})
    assert forces(state) == [(0, middle, round(40 * math.sqrt(1 - (20 * power / 50) ** 2)))]


def test_armies_that_swap_cells_meet_and_equals_destroy_each_other():
    state, west, middle, _ = open_ground()
    state.set_army(0, 0, west, 10)
    state.set_army(1, 0, middle, 10)
    chase = state.copy()
    turn(state, {0: ("attack", middle)}, {0: ("attack", west)})
    assert forces(state) == []
    turn(chase, {0: ("attack", middle)}, {0: ("attack", middle + 1)})
    assert forces(chase) == [(0, middle, 10), (1, middle + 1, 10)]


@pytest.mark.parametrize("strength", [1, 2, 3, 30])
def test_conquest_takes_garrison_over_strength(strength):
    state, _, middle, _ = open_ground()
    state.set_army(0, 0, middle, strength)
    before, cell = state.players[0], state.cells[middle]
    while state.cells[middle].owner is None:
        turn(state, {0: ("conquer", middle)})
    assert state.turn == math.ceil(cell.garrison / strength)
    assert cell.garrison == 4 + 2 * cell.worth
    assert state.players[0].points == before.points + cell.worth


def test_a_siege_that_pauses_starts_again():
    state, _, middle, _ = open_ground()
    state.set_army(0, 0, middle, 2)
    turn(state, {0: ("conquer", middle)})
    assert state.cells[middle].siege == 2
    turn(state)
    assert (state.cells[middle].besieger, state.cells[middle].siege) == (None, 0)


def test_land_yields_and_armies_eat():
    state, _, middle, _ = open_ground()
    bare = state.players[0].income
    state.set_owner(middle, 0)
    state.set_army(0, 0, middle, 30)
    before = state.players[0]
    gains = [before.income[name] - bare[name] for name in bare]
    assert gains == (state.board.yields[middle] - [5, 0, 0, 0]).tolist()
    turn(state)
    assert state.players[0].stock == {r: before.stock[r] + before.income[r] for r in bare}


def test_an_unfed_army_loses_a_tenth():
    state, _, middle, _ = open_ground()
    state.set_army(0, 0, middle, 900)
    turn(state)
    assert forces(state) == [(0, middle, 810)]


def test_the_routine_raises_armies_until_the_slots_are_full_and_then_reinforces():
    state, _, middle, _ = open_ground()
    capital = state.players[0].capital
    turn(state)
    for slot in range(7):
        state.set_army(0, slot, middle, 3 + slot)
    turn(state)
    turn(state)
    turn(state, levy="raise")
    assert forces(state)[7] == (0, capital, 10)
    turn(state, levy="routine")
    assert [army.strength for army in state.armies[:8]] == [6, 6, 5, 6, 7, 8, 9, 10]


def test_a_player_with_no_town_is_out_and_its_land_is_freed():
    state, _, middle, _ = open_ground()
    capital = state.players[1].capital
    state.set_owner(middle, 1)
    state.set_army(0, 0, capital, 100)
    turn(state, {0: ("conquer", capital)})
    assert state.over
    assert [player.outcome for player in state.players] == ["win", "loss"]
    assert state.cells[middle].owner is None
    with pytest.raises(RuntimeError, match="over"):
        turn(state)


def test_two_who_take_each_other_s_capital_at_once_play_on():
    state, *_ = open_ground()
    first, second = (player.capital for player in state.players)
    state.set_army(0, 0, second, 100)
    state.set_army(1, 0, first, 100)
    turn(state, {0: ("conquer", second)}, {0: ("conquer", first)})
    assert [player.towns for player in state.players] == [1, 1]
    assert state.lead(0) == 0


def test_allies_do_not_fight_until_the_turn_after_a_break():
    state, west, middle, east = open_ground(3)
    state.set_army(0, 0, west, 20)
    state.set_army(1, 0, east, 10)
    turn(state, wishes={0: 1})
    assert [(p.wish, p.ally) for p in state.players[:2]] == [(1, None), (None, None)]
    turn(state, wishes={1: 0})
    assert [p.ally for p in state.players] == [1, 0, None]
    turn(state, {0: ("attack", middle)}, {0: ("attack", middle)}, wishes={0: None})
    assert len(state.armies) == 2
    assert [(p.wish, p.ally) for p in state.players] == [(None, None)] * 3
    turn(state)
    assert forces(state) == [(0, middle, 17)]


def test_allies_win_together_on_the_mean_of_their_points():
    state, *row = open_ground(3, turns=1)
    for cell, ground in state.cells.items():
        if ground.owner is None:
            state.set_owner(cell, 2 if cell in row else 0)
    turn(state, wishes={0: 1, 1: 0})
    points = [player.points for player in state.players]
    assert points[1] < points[2]
    assert state.lead(1) == (points[0] + points[1]) / 2 - points[2]
    assert [player.outcome for player in state.players] == ["win", "win", "loss"]


def test_of_two_allies_only_the_stronger_besieges():
    state, _, middle, _ = open_ground(3)
    turn(state, wishes={0: 1, 1: 0})
    state.set_army(0, 0, middle, 2)
    state.set_army(1, 0, middle, 3)
    turn(state, {0: ("conquer", middle)}, {0: ("conquer", middle)})
    assert (state.cells[middle].besieger, state.cells[middle].siege) == (1, 3)


def test_a_latecomer_settles_on_free_land_or_waits_for_some():
    state, _, middle, _ = open_ground(3, joins={2: 1})
    for cell, ground in state.cells.items():
        if ground.owner is None:
            state.set_owner(cell, 0)
    turn(state)
    assert state.playing == (0, 1)
    state.set_owner(middle, None)
    turn(state)
    assert forces(state) == [(2, middle, 12)] * 4
    assert state.cells[middle].town


def test_an_order_that_is_not_allowed_counts_as_none():
    start = State(Board(2))
    mask = start.mask(0).reshape(8, len(ORDERS))
    idle = start.copy()
    idle.step([[0] * 8] * 2)
    for slot in (0, 7):
        for order in range(1, len(ORDERS)):
            state, action = start.copy(), [order * (each == slot) for each in range(8)]
            state.step([action, [0] * 8])
            assert (state != idle) == mask[slot, order], ORDERS[order]


def test_fog_erases_what_is_far_away():
    state = State(Board(1), fog=True)
    other, far = state.copy(), state.players[1].capital
    other.set_army(1, 5, far, 77)
    assert other != state
    assert other.seen_by(0) == state.seen_by(0)
    seen = state.seen_by(0)
    assert {army.player for army in seen.armies} == {0}
    assert (seen.cells[far].hidden, seen.cells[far].town, seen.cells[far].owner) == (1, 0, None)
    assert seen.players[1].points == state.players[1].points
    assert not any(seen.players[1].stock.values())
    seen.step([[0] * 8] * 2)
    assert not seen.over  # a player whose towns are out of sight is not thought to be out
    other.set_army(1, 5, state.board.neighbours(state.players[0].capital)[0], 77)
    assert other.seen_by(0).armies[-1].strength == 77
