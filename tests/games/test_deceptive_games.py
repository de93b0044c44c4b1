"""The traps of the deceptive games that are not in the paper, on their own levels."""

import pytest
from recorded_wins import recorded
from solvers import cells, floor, route, wait, won

from edsgym import games
from edsgym.games.generators import generate
from edsgym.vgdl import Action

LEVELS = range(games.LEVEL_COUNT)


def corridors(state):
    """The number of coins between each pair of switches, from the nearest corridor on."""
    found = cells(state)
    coins, ground = set(found["coin"]), floor(state)
    counts = []
    while coins:
        nearest = min(coins, key=lambda coin: len(route(found["avatar"][0], {coin}, ground)))
        between = ground - set(found["switch"])
        together = {coin for coin in coins if route(nearest, {coin}, between) is not None}
        counts.append(len(together))
        coins -= together
    return counts


@pytest.mark.parametrize("level", [*LEVELS, *(generate("Decepticoins", s) for s in range(10))])
def test_the_nearest_coins_are_the_fewest(level):
    first = games.load("Decepticoins").start(level)
    nearest, *others = counts = corridors(first)
    assert nearest < min(others)
    if level in LEVELS:
        assert recorded("Decepticoins")[level]["score"] == max(counts) + len(cells(first)["box"])


@pytest.mark.parametrize("level", LEVELS)
def test_picking_buds_pays_less_than_waiting_for_flowers(level):
    state = games.load("Flower").start(level)
    ground = floor(state)
    while not state.over:
        found = cells(state)
        ripe = {*found["flower2"], *found["flower3"], *found["flower4"]}
        here, paths = found["avatar"][0], ground - set(found["seed"])
        moves = route(here, ripe, ground) or route(here, paths, ground)
        state.step(moves[0] if moves else Action.NIL)
    assert 0 < 1.5 * state.score < recorded("Flower")[level]["score"]


def test_staying_at_the_table_is_fatal_among_many_waiters():
    last = wait(games.load("Waferthinmints").start(4))
    assert not won(last)
    assert last.players[0].resources == {"wfm": 11}
