"""Small positions, set up on a real map."""

import gymnasium as gym

from edsgym.envs.territory import Board, State, Terrain


def territory_env(opponent=None, players=2, **settings):
    return gym.make("eds/Territory-v0", opponent=opponent, players=players, **settings).unwrapped


def open_ground(players=2, terrain=Terrain.PLAIN, **rules):
    """A game with no armies, and three free cells in a row: plain, `terrain`, plain."""
    for seed in range(1000):
        state = State(Board(seed, players), own_levy=True, **rules)
        board, cells, kinds = state.board, state.cells, state.board.terrain
        for middle in cells:
            row = [board.neighbours(middle)[3], middle, board.neighbours(middle)[0]]
            if None in row or any(cells[cell].town for cell in row):
                continue
            if [kinds[cell] for cell in row] == [Terrain.PLAIN, terrain, Terrain.PLAIN]:
                for army in state.armies:
                    state.set_army(army.player, army.slot, army.cell, 0)
                return state, *row
    raise AssertionError("no map has such a row")


def turn(state, *orders, wishes=(), levy="save"):
    """Step with each player's orders in turn. By default nobody recruits."""
    orders, wishes = dict(enumerate(orders)), dict(wishes)
    state.step([
        state.action(player, orders.get(player, {}), wish=wishes.get(player, "keep"), levy=levy)
        for player in range(len(state.players))
    ])  # fmt: skip


def forces(state):
    return [(army.player, army.cell, army.strength) for army in state.armies]


def any_actions(state, rng):
    """Well-formed actions, whether allowed or not."""
    return rng.integers(state.action_sizes, size=(len(state.players), len(state.action_sizes)))
