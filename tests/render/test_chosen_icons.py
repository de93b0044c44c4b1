"""A game's rules can choose its sprites' pictures."""

import gymnasium as gym
import numpy as np
import pytest
import tiny

import edsgym
from edsgym import games, render, vgdl
from edsgym.render.icons import Look, library
from edsgym.render.themes import looks
from edsgym.vgdl import vocabulary
from edsgym.vgdl.sprites import Passive


def test_the_words_are_those_of_the_art():
    art = {name: icon.terrain for name, icon in library().items() if name != "pointer"}
    assert art == {name: name in vocabulary.TERRAIN_ICONS for name in vocabulary.ICONS}


def test_a_chosen_icon_comes_before_any_guess_and_passes_to_nested_sprites():
    game = tiny.game(
        "key > Immovable; real > Immovable icon=KEY; fake > Immovable icon=crab color=RED;"
        "foe > RandomNPC icon=crab; +one >; +two > color=RED; avatar > MovingAvatar icon=cat",
        mapping="k > key real fake one two",
    )
    look = looks(game)
    assert (look["real"], look["avatar"].icon) == (Look("key", "yellow"), "cat")
    assert look["fake"] == look["two"] == Look("crab", "red")
    assert look["key"] != look["real"]
    assert look["one"].icon == "crab"
    assert look["one"] != look["two"]
    assert vgdl.parse_rules(vgdl.write_rules(game.rules)) == game.rules


def test_it_overrules_the_theme_of_a_game_with_a_built_in_name():
    text = vgdl.write_rules(games.load("Bait").rules).replace(
        "box > Passive", "box > Passive icon=gem"
    )
    assert looks(vgdl.Game(vgdl.parse_rules(text), "Bait"))["box"].icon == "gem"


def pictures(sprite):
    """What each way of drawing shows of a game with this one sprite."""
    game, level = tiny.game(sprite, mapping=f"i > {sprite.split()[0]}"), tiny.level("Ai")
    env = gym.make("eds/VGDL-v0", game=game, level=level, observation="pixels", cell_size=12)
    episode = edsgym.play(game, "Random", level=level, seed=0, max_moves=1)
    frame = render.Painter(game).frame(game.start(level))
    return [env.reset(seed=0)[0], frame, next(episode.frames())]


def test_every_picture_shows_it():
    chosen = pictures("it > Immovable icon=key")
    assert all(map(np.array_equal, chosen, pictures("key > Immovable")))
    assert not any(map(np.array_equal, chosen, pictures("it > Immovable icon=gem")))


def test_an_unknown_icon_is_an_error_on_its_line():
    with pytest.raises(vgdl.VGDLError, match="line 3: unknown icon 'crabb'; did you mean 'crab'"):
        tiny.game("foe > icon=crabb; +one > Passive")
    with pytest.raises(
        vgdl.RulesError, match=r"unknown icon 'zzz'; the icons are airship, .*zombie"
    ):
        vgdl.Game(vgdl.Rules(sprites=[Passive("it", icon="zzz")]))
