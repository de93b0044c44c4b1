"""The compiled way to a map of characters gives what a list of all the sprites does."""

import dataclasses
import random

import pytest

from edsgym import games, vgdl
from edsgym.render import characters

RULES = """BasicGame
    SpriteSet
        floor > Immovable
        rug > Immovable {rug}
        avatar > OrientedAvatar
    LevelMapping
        . > floor
        r > floor rug
        A > floor rug avatar
    InteractionSet
        avatar EOS > stepBack
    TerminationSet
        Timeout limit=9 win=True
"""


def start(rug, *rows):
    return vgdl.Game(vgdl.parse_rules(RULES.format(rug=rug))).start(vgdl.Level(rows))


def read(state):
    seats = range(state.game.players)
    cells = [(row, column) for row in range(-1, 4) for column in range(0, 12, 3)]
    cells += [
        characters.nearest_cell(state, *pose[1:3]) for pose in map(state.avatar, seats) if pose
    ]
    maps = [characters.rows(state, player) for player in (None, *seats)]
    return maps, [characters.names_in(state, seats[-1], cell) for cell in cells]


@pytest.mark.parametrize("name", ["Aliens", "Bait", "Frogs", "Shootout", "Zelda"])
def test_both_ways_agree(name, monkeypatch):
    state, rng, sight = games.load(name).start(), random.Random(0), characters._sight
    while state.tick < 40 and not state.over:
        state.apply(*(rng.choice(state.legal_actions(seat)) for seat in state.movers))
    quick = read(state)
    monkeypatch.setattr(
        characters, "_sight", lambda *seen: dataclasses.replace(sight(*seen), fits_cells=False)
    )
    assert read(state) == quick


@pytest.mark.parametrize("rug", ["", "wMult=2 hMult=2"])
def test_a_sprite_of_any_size_has_one_cell(rug):
    state = start(rug, "r...", "..A.", "....")
    state.apply(vgdl.Action.DOWN)
    state.apply(vgdl.Action.DOWN)
    assert characters.rows(state) == ["r...", "..r.", "..v."]
    assert characters.names_in(state, 0, (1, 2)) == ["floor", "rug"]
    assert characters.names_in(state, 0, (2, 2)) == ["floor", "avatar"]


def test_what_is_invisible_is_not_named():
    state = start("invisible=True", "rA")
    assert characters.rows(state, 0)[0][0] == "."
    assert characters.names_in(state, 0, (0, 1)) == ["floor", "avatar"]
