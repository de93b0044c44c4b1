"""What must hold on every map, whatever is played."""

import copy
import hashlib
import pickle
import zlib

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from territory_scenes import any_actions
from worlds import same

from edsgym.agents.swarm import RandomOrders, Scripted, Swarm, play
from edsgym.envs.territory import Board, State, Terrain, observe

quick = settings(max_examples=25)
seeds = st.integers(0, 2**64 - 1)


def mostly_sensible(state, rng):
    """The swarm's actions, so that there are wars, with one entry in five drawn at random."""
    sensible = np.array([Swarm().act(state, player) for player in range(len(state.players))])
    return np.where(rng.random(sensible.shape) < 0.2, any_actions(state, rng), sensible)


@quick
@given(seeds, st.booleans())
def test_swapping_seats_mirrors_the_game(seed, fog):
    board, rng = Board(seed), np.random.default_rng(seed)
    state, swapped, last = State(board, fog=fog), State(board, fog=fog, homes=[1, 0]), 80
    while not state.over:
        actions = mostly_sensible(state, rng)
        state.step(actions)
        swapped.step(actions)
        assert {last - cell: ground for cell, ground in swapped.cells.items()} == state.cells
        assert tuple(a._replace(cell=last - a.cell) for a in swapped.armies) == state.armies
        assert all(same(observe(state, player), observe(swapped, player)) for player in (0, 1))
    assert swapped.over
    assert [p.outcome for p in swapped.players] == [p.outcome for p in state.players]


@quick
@given(seeds, st.sampled_from([Swarm, Scripted]), st.sampled_from([Swarm, Scripted]))
def test_the_players_play_alike_from_either_seat(seed, first, second):
    here = play(State(Board(seed)), [first(), second()])[-1]
    there = play(State(Board(seed)), [second(), first()])[-1]
    assert [p.points for p in here.players] == [p.points for p in there.players][::-1]
    assert here.lead(0) == 0 or first is not second


@quick
@given(seeds, st.integers(2, 6).flatmap(lambda count: st.permutations(range(count))))
def test_the_order_in_which_players_are_listed_changes_nothing(seed, listed):
    count, rng = len(listed), np.random.default_rng(seed)
    board, renamed = Board(seed, count), {old: new for new, old in enumerate(listed)} | {None: None}
    joins = dict.fromkeys(range(2, count, 2), 4)
    state = State(board, joins=joins, own_levy=True)
    other = State(board, joins={renamed[p]: 4 for p in joins}, homes=listed, own_levy=True)
    while not state.over:
        actions = mostly_sensible(state, rng)
        translated = actions[list(listed)]
        for new, old in enumerate(listed if count > 2 else ()):
            if treaty := actions[old, 8]:  # which counts seats on from the player's own
                translated[new, 8] = 1 + (renamed[(old + treaty - 1) % count] - new) % count
        state.step(actions)
        other.step(translated)
        assert sorted(a._replace(player=renamed[a.player]) for a in state.armies) == [*other.armies]
        assert other.players == tuple(
            p._replace(ally=renamed[p.ally], wish=renamed[p.wish])
            for p in (state.players[old] for old in listed)
        )
    assert other.cells == {
        cell: ground._replace(owner=renamed[ground.owner], besieger=renamed[ground.besieger])
        for cell, ground in state.cells.items()
    }


@quick
@given(seeds, st.integers(2, 8), st.booleans())
def test_totals_match_the_map_and_players_give_only_allowed_orders(seed, count, fog):
    kinds = [Swarm(), Scripted(), RandomOrders(seed)]
    start = State(Board(seed, count), fog=fog, joins={1: seed % 10})
    for state in play(start, [kinds[(seed + n) % 3] for n in range(count)])[::3]:
        cells = state.cells.values()
        for number, player in enumerate(state.players):
            own = [cell for cell in cells if cell.owner == number]
            assert (player.territory, player.towns) == (len(own), sum(c.town for c in own))
            assert player.points >= sum(cell.worth for cell in own)
            assert min(player.stock.values()) >= 0
            assert player.ally is None or state.players[player.ally].ally == number
            starts = np.cumsum([0, *state.action_sizes[:-1]])
            assert all(state.mask(number)[starts + k.act(state, number)].all() for k in kinds)


@quick
@given(seeds, st.integers(2, 20), st.booleans())
def test_maps_are_connected_with_a_home_for_each_player(seed, count, cramped):
    radius = next(r for r in range(20) if 3 * r * (r + 1) + 1 >= 15 * count) if cramped else None
    board = Board(seed, count, radius)
    land = np.flatnonzero(board.terrain < Terrain.WATER)
    assert len(set(board.homes)) == count
    assert max(board.distance(board.homes[0], cell) for cell in land) < 200
    assert [player.towns for player in State(board).players] == [1] * count
    if count == 2:
        assert np.array_equal(board.terrain, board.terrain[::-1])
        assert np.array_equal(board.yields, board.yields[::-1])


@pytest.mark.parametrize(("count", "digest"), [(2, "dddfbdf3465e"), (5, "5b54d759f3d1")])
def test_the_dynamics_of_v0_do_not_change(count, digest):
    """The built-in opponents are part of them: saved tournaments replay against those."""
    record = hashlib.sha256()
    for seed in range(5):
        start = State(Board(seed, count), joins={1: seed})
        for state in play(start, [Swarm(), Scripted(), RandomOrders(), Swarm(), Swarm()][:count]):
            text = repr((state.armies, state.players, state.cells))
            record.update(text.replace("Realm(", "Player(").encode())  # as the digests spell it
    assert record.hexdigest()[:12] == digest


@pytest.mark.parametrize("duplicate", [copy.copy, lambda s: pickle.loads(pickle.dumps(s))])
def test_a_copy_plays_on_alike_and_apart(duplicate):
    sides = [Swarm(), Scripted(), Swarm()]
    states = play(State(Board(-3, 3), fog=True), sides)
    twin = duplicate(states[10])
    assert play(twin, sides) == states[10:]
    twin.step(np.ones((3, 9), int))
    assert states[10].turn == 10


def test_damaged_saves_are_refused_or_harmless():
    restore, (version, board, data, checksum), _ = State(Board(1, 3)).__reduce__()
    with pytest.raises(ValueError, match="format 99"):
        restore(99, board, data, checksum)
    for other_board, other_data in ((board, data[:-1]), (board, data[::-1]), (Board(1), data)):
        with pytest.raises(ValueError, match="damaged"):
            restore(version, other_board, other_data, checksum)
    rng, refused = np.random.default_rng(0), 0
    for _ in range(600):  # damage that the checksum does not show
        damaged = bytearray(data)
        damaged[rng.integers(600)] = rng.integers(256)
        try:
            state = restore(version, board, bytes(damaged), zlib.crc32(damaged))
        except ValueError:
            refused += 1
            continue
        if not state.over:
            state.step([Swarm().act(state, player) for player in range(3)])
        observe(state, 0)
    assert 100 < refused < 600


@pytest.mark.parametrize(
    ("call", "error", "words"),
    [
        (lambda s: Board(0, 1), ValueError, "players must be a whole number from 2 to 20"),
        (lambda s: Board(0, 21), ValueError, "players"),
        (lambda s: Board(0, 20, 4), ValueError, "radius for 20 players"),
        (lambda s: Board(0, 2, 10**30), ValueError, "radius"),
        (lambda s: Board(0.5), TypeError, "seed"),
        (lambda s: State(None), TypeError, "board"),
        (lambda s: State(s.board, turns=0), ValueError, "turns"),
        (lambda s: State(s.board, homes=[0, 0]), ValueError, "homes"),
        (lambda s: State(s.board, joins={0: 1, 1: 1}), ValueError, "from the start"),
        (lambda s: State(s.board, joins={1: 24}), ValueError, "turn on which 1 joins"),
        (lambda s: State(s.board, joins={2: 1}), ValueError, "player who joins"),
        (lambda s: s.step([[0] * 8]), ValueError, r"shape \(2, 8\)"),
        (lambda s: s.step([[0] * 8, [0] * 7]), ValueError, "8 whole numbers"),
        (lambda s: s.step([[1] * 8, [0] * 7 + [21]]), ValueError, "entry 7 .* 0 to 20, not 21"),
        (lambda s: s.step([[-1] * 8] * 2), ValueError, "not -1"),
        (lambda s: s.step(np.full((2, 8), 2**64 - 1, np.uint64)), ValueError, "not 1844"),
        (lambda s: s.step(np.full((2, 8), np.nan)), TypeError, "whole numbers"),
        (lambda s: s.step(None), TypeError, "whole numbers"),
        (lambda s: s.action(0, {7: ("attack", 40)}), ValueError, "no army in slot 7"),
        (lambda s: s.action(0, {0: ("flee", 40)}), ValueError, "'flee'"),
        (lambda s: s.action(0, {0: ("attack", 0)}), ValueError, "not land"),
        (lambda s: s.action(0, wish=1), ValueError, "duel"),
        (lambda s: s.action(0, levy="save"), ValueError, "own_levy"),
        (lambda s: s.mask(2), ValueError, "a player"),
        (lambda s: s.set_army(0, 8, 40, 1), ValueError, "slot"),
        (lambda s: s.set_army(0, 0, 40, 10**9), ValueError, "strength"),
        (lambda s: observe(s, -1), ValueError, "a player"),
        (lambda s: Swarm().act(None, 0), ValueError, "plays only Territory, and cannot play None"),
        (lambda s: State.__new__(State, s.board).players[0], IndexError, "range"),
    ],
)
def test_bad_input_is_named_and_changes_nothing(call, error, words):
    state = State(Board(0))
    with pytest.raises(error, match=words):
        call(state)
    assert state == State(Board(0))


@pytest.mark.parametrize("players", [2, 5])
def test_distances_are_those_of_the_shortest_paths_in_whatever_order_they_are_asked(players):
    board = Board(7, players)
    land, costs = list(State(board).cells), np.array([1, 2, 2, 3, 0])[board.terrain.clip(0, 4)]
    for source in np.random.default_rng(0).permutation(land)[:20].tolist():
        for target in land:
            turns = [
                1 if before == source else board.distance(source, before) + costs[before]
                for before in board.neighbours(target)
                if before is not None
            ]
            assert board.distance(source, target) == (0 if target == source else min(turns))
            assert board.distance(target, source) == board.distance(source, target)
