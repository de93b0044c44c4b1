"""The symbolic and the pixel observations, and the planes of a window."""

import pickle

import gymnasium as gym
import numpy as np
import pytest
from tiny import game, grid_env, level, maze

import edsgym
from edsgym import games, render
from edsgym.render.characters import nearest_cell
from edsgym.render.lettering import BRIGHT, DIM, lettering, numeral, write
from edsgym.render.palette import blank
from edsgym.render.themes import layers
from edsgym.vgdl.parameters import for_player
from edsgym.wrappers import Pixels


def walk(rules, number=1, steps=90):
    """Some of the states of a random walk."""
    state = rules.start(number)
    for step, moves in enumerate(np.random.default_rng(0).choice(6, (steps, rules.players))):
        state.apply(*moves)
        if step % 10 == 0:
            yield state


def named(env, observation):
    return [[env.symbol_names[symbol] for symbol in row] for row in observation["cells"]]


def test_a_cell_names_its_top_sprite_and_then_what_lay_under_it():
    rules = game(
        "floor > Immovable; coin > Immovable; trap > Immovable invisible=True;"
        "avatar > MovingAvatar",
        "coin avatar > killSprite scoreChange=2",
        "c > coin floor; t > trap",
    )
    env = grid_env(rules, level("Act"), observation="symbolic", size=(1, 4))
    assert named(env, env.reset(seed=0)[0]) == [["avatar", "coin", "empty cell", "empty cell"]]
    env.step("RIGHT")
    seen = env.step("RIGHT")[0]
    assert named(env, seen) == [["empty cell", "floor", "avatar", "empty cell"]]
    assert dict(zip(env.amount_names, seen["amounts"], strict=True))["score so far"] == 2
    assert seen in env.observation_space


def test_a_window_of_symbols_shows_the_outside():
    env = maze("Ac/.g", observation="symbolic", radius=1)
    assert named(env, env.observe()) == [
        ["outside", "outside", "outside"],
        ["outside", "avatar", "coin"],
        ["outside", "empty cell", "goal"],
    ]


def test_a_large_sprite_names_the_cells_that_it_mostly_covers():
    rules = game("log > Immovable wMult=2.6; avatar > MovingAvatar", mapping="l > log")
    env = grid_env(rules, level("l...A"), observation="symbolic")
    assert named(env, env.reset()[0]) == [["log"] * 3 + ["empty cell", "avatar"]]


@pytest.mark.parametrize("name", games.BUILT_IN)
def test_symbols_are_the_top_sprites_in_the_order_of_a_picture(name):
    rules = edsgym.make_game(name, observation="symbolic")
    for state in walk(rules):
        for player in range(rules.players):
            expected = np.full(rules.size, "empty cell", object)
            order = [kind.name for kind in layers(rules) if not for_player(kind.invisible, player)]
            seen = [each for each in state.sprites() if each[0] in order]
            for sprite, x, y in sorted(seen, key=lambda each: order.index(each[0])):
                row, column = nearest_cell(state, x, y)
                if 0 <= row < state.level.height and 0 <= column < state.level.width:
                    expected[row, column] = sprite
            if rules.players > 1 and (pose := state.avatar(player)):
                expected[nearest_cell(state, *pose[1:3])] = "own avatar"
            assert named(rules, rules.observe(state, player)) == expected.tolist()


@pytest.mark.parametrize("radius", [1, 2, 5, 9])
@pytest.mark.parametrize("name", ["Aliens", "Boulderdash", "Frogs", "Shootout"])
def test_a_window_is_cut_from_the_whole_map(name, radius):
    whole, near, symbols, window = (
        edsgym.make_game(name, level=1, observation=form, radius=each)
        for form in ("planes", "symbolic")
        for each in (None, radius)
    )
    outside = near.plane_names.index("outside")
    for state in walk(whole):
        top, left = np.add(near.planes(state, 0).corner(state), radius)
        inside = np.s_[..., : state.level.height, : state.level.width]
        square = np.s_[..., top : top + 2 * radius + 1, left : left + 2 * radius + 1]
        maps, seen = whole.observe(state, 0)[:outside][inside], near.observe(state, 0)
        assert (seen[:outside] == np.pad(maps, [(0, 0), *[(radius, radius)] * 2])[square]).all()
        assert (seen[outside] == np.pad(0 * maps[0], radius, constant_values=1)[square]).all()
        cells, beyond = symbols.observe(state, 0)["cells"][inside], len(window.plane_names)
        padded = np.pad(cells, radius, constant_values=beyond)
        assert (window.observe(state, 0)["cells"] == padded[square]).all()


@pytest.mark.parametrize("settings", [{}, {"radius": 2}, {"cell_size": 5}, {"player": 1}])
def test_observed_pixels_are_those_of_the_wrapper(settings):
    env = gym.make("eds/Shootout-v0", observation="pixels", **settings)
    wrapped = Pixels(gym.make("eds/Shootout-v0", **settings), settings.get("cell_size", 8))
    assert env.observation_space == wrapped.observation_space
    assert np.array_equal(env.reset(seed=0)[0], wrapped.reset(seed=0)[0])
    for action in (4, 5, 3, 1):
        assert np.array_equal(env.step(action)[0], wrapped.step(action)[0])


@pytest.mark.parametrize("cell", [8, 24, 37, 64])
@pytest.mark.parametrize(
    ("points", "coins"), [(0, 1), (7, 1), (-44, 1), (511728, 2), (789456, 1), (-987654, 15)]
)
def test_the_strip_sets_numbers_as_pillow_does(points, coins, cell):
    rules = game(
        "coin > Immovable; avatar > MovingAvatar",
        f"coin avatar > killSprite scoreChange={points}",
        "c >" + " coin" * coins,
    )
    state = rules.start(level("Ac" + "." * 28))
    state.step(4)
    strip, size = render.Painter(rules, cell=cell).frame(state)[cell:], max(11, cell * 7 // 12)
    expected, gap = blank(*strip.shape[:2]), size // 3
    start = write(expected, gap, gap, "score ", size, DIM)
    second = lettering("score  -000000", size).shape[1] + 2 * gap
    second = write(expected, second, gap, "tick ", size, DIM)
    write(expected, start, gap, numeral(points * coins), size, BRIGHT)
    write(expected, second, gap, "1", size, BRIGHT)
    assert np.array_equal(strip, expected)


def test_an_unpickled_state_keeps_the_size_of_its_pixels():
    env = gym.make("eds/Zelda-v0", observation="pixels", cell_size=5)
    observation, _ = env.reset(seed=0)
    assert np.array_equal(pickle.loads(pickle.dumps(env.unwrapped.state)).observe(0), observation)
