"""Pictures, text and GIFs of states."""

import itertools

import numpy as np
import pytest
from PIL import Image, ImageSequence

from edsgym import games, render, vgdl
from edsgym.render.icons import SIDE, Look, library
from edsgym.render.palette import BACKDROP, BOLD
from edsgym.render.themes import looks, themes, visible
from edsgym.vgdl import Action, Direction, sprites

WAYS = (Direction.UP, Direction.LEFT, Direction.DOWN, Direction.RIGHT)


def own_game(*kinds, **mapping):
    return vgdl.Game(vgdl.Rules(sprites=kinds, interactions=[], terminations=[], mapping=mapping))


def crowded_game():
    """As many sprite types as a game can have, all alike, and a level with one of each."""
    names = {chr(0x4E00 + index): f"thing{index}" for index in range(248)}
    game = own_game(*(sprites.Passive(name, color="RED") for name in names.values()), **names)
    return game, vgdl.parse_level("Aw" + "".join(names))


def episode(state, ticks):
    choices = np.random.default_rng(0)
    yield state.copy()
    while state.tick < ticks and not state.over:
        state.step(state.actions[choices.integers(len(state.actions))])
        yield state.copy()


def contrast(first, second):
    """How many pixels plainly differ."""
    return int((np.abs(first.astype(int) - second).max(axis=-1) > 40).sum())


def read_gif(path):
    with Image.open(path) as gif:
        frames = ImageSequence.all_frames(gif)
    pictures = [np.array(frame.convert("RGB")) for frame in frames]
    return pictures, [frame.info["duration"] for frame in frames]


@pytest.mark.parametrize("name", library())
def test_an_icon_is_square_and_takes_its_colour(name):
    for facing in Direction:
        red, blue = (Look(name, colour).pixels(facing) for colour in ("red", "blue"))
        assert red.shape == (SIDE, SIDE, 4)
        assert contrast(red, blue) >= 12
        assert red[..., 3].all() or not library()[name].terrain


@pytest.mark.parametrize("name", games.FOR_ONE)
def test_built_in_sprites_have_their_own_clear_icons(name):
    game = games.load(name)
    theme = themes()[name.lower()]
    assert {kind.name for kind in visible(game)} <= theme.keys() <= set(game.catalogue.names)
    icons = {kind.name: theme[kind.name].pixels(kind.orientation) for kind in visible(game)}
    for first, second in itertools.combinations(icons, 2):
        roads = {theme[first].icon, theme[second].icon} == {"road", "avenue"}
        assert contrast(icons[first], icons[second]) >= (10 if roads else 20), (first, second)


def test_a_theme_is_found_in_any_letter_case():
    game = games.load("Aliens")
    assert looks(vgdl.Game(game.rules, "ALIENS")) == looks(game)


@pytest.mark.parametrize(
    ("kind", "icon", "colour"),
    [
        (sprites.Immovable("background"), "tile", "slate"),
        (sprites.Resource("bigKey", color="LIGHTRED"), "key", "red"),
        (sprites.Passive("block"), "crate", "tan"),
        (sprites.RandomNPC("monkey"), "monster", "purple"),
        (sprites.Missile("waterJet"), "shot", "orange"),
        (sprites.MovingAvatar("withKey"), "hero", "blue"),
    ],
)
def test_a_look_is_guessed_from_name_class_and_colour(kind, icon, colour):
    game = own_game(kind, A=kind.name)
    assert looks(game)[kind.name] == Look(icon, colour)


def test_what_lies_under_other_sprites_is_drawn_as_floor():
    assert looks(own_game(sprites.Immovable("lino"), A="lino avatar"))["lino"].terrain


def test_no_two_types_look_the_same_in_the_largest_game():
    game, level = crowded_game()
    frame = render.Painter(game, cell=SIDE).frame(game.start(level), status=False)
    cells = np.stack(np.split(frame, level.width, axis=1))
    assert len(cells) == 250
    for index, cell in enumerate(cells[:-1]):
        differences = np.abs(cells[index + 1 :].astype(int) - cell).max(axis=-1) > 40
        assert differences.sum(axis=(1, 2)).min() >= 10


@pytest.mark.parametrize("cell", [8, 24])
@pytest.mark.parametrize("name", ["avatar", "rocket", "coin"])
def test_facing_changes_the_picture(name, cell):
    frames = []
    for way in WAYS:
        cls = sprites.MissileAvatar if name == "avatar" else sprites.Missile
        game = own_game(cls(name, orientation=way), x=name)
        level = vgdl.parse_level("wwww\nw  w\nw xw\nwwww" + "\nAwww" * (name != "avatar"))
        frames.append(render.Painter(game, cell=cell).frame(game.start(level), status=False))
    assert all(contrast(*pair) >= cell for pair in itertools.combinations(frames, 2))


@pytest.mark.slow
@pytest.mark.parametrize("name", games.FOR_ONE)
def test_frames_have_one_shape_and_depend_on_the_state_alone(name):
    game = games.load(name)
    size = max(level.height for level in game.levels), max(level.width for level in game.levels)
    painter = render.Painter(game, size, cell=8)
    shapes = set()
    for level in game.levels:
        for state in episode(game.start(level), 20):
            frame = painter.frame(state)
            shapes.add(frame.shape)
        assert np.array_equal(frame, render.Painter(game, size, cell=8).frame(state))
        bare = painter.frame(state, status=False)
        assert (bare.shape, bare.dtype) == ((size[0] * 8, size[1] * 8, 3), np.uint8)
        assert (bare[level.height * 8 :] == BACKDROP).all()
        assert (bare[:, level.width * 8 :] == BACKDROP).all()
    assert len(shapes) == 1


@pytest.mark.parametrize("cell", [1, 5, 12, 31])
def test_frames_are_fresh_at_any_cell_size(cell):
    state = games.load("Bait").start(0)
    painter = render.Painter(state.game, cell=cell)
    first = painter.frame(state, status=False)
    assert first.shape == (6 * cell, 5 * cell, 3)
    expected = first.copy()
    first[:] = 0
    assert np.array_equal(painter.frame(state, status=False), expected)


def test_later_sprites_are_on_top_and_the_avatar_above_all():
    kinds = [sprites.MovingAvatar("avatar"), sprites.Passive("box"), sprites.Passive("coin")]
    kinds += [sprites.Immovable("wall"), sprites.Passive("ghost", invisible=True)]
    game = own_game(*kinds, A="avatar coin box", b="coin box wall", g="ghost")
    frame = render.Painter(game, cell=SIDE).frame(game.start(vgdl.parse_level("Abg")), False)
    cells = np.split(frame, 3, axis=1)
    for cell, name in zip(cells, ["avatar", "coin"], strict=False):
        icon = looks(game)[name].pixels()
        assert (cell == icon[..., :3])[icon[..., 3] > 0].all()
    assert (cells[2] == BACKDROP).all()


@pytest.mark.parametrize("way", WAYS)
def test_a_sprite_that_leaves_the_level_is_clipped(way):
    game = own_game(sprites.MissileAvatar("avatar", orientation=way, speed=0.4))
    painter = render.Painter(game, size=(3, 3))
    states = list(episode(game.start(vgdl.parse_level("A")), 12))
    for state in states:
        frame = painter.frame(state, status=False)
        assert (frame[24:] == BACKDROP).all()
        assert (frame[:, 24:] == BACKDROP).all()
    assert (frame == BACKDROP).all()
    assert render.text(states[-1]).startswith(" \n")


@pytest.mark.parametrize("cell", [8, 24])
def test_the_status_strip_shows_the_outcome_on_a_narrow_level(cell):
    game = games.load("Watergame")
    state = game.start(vgdl.parse_level("wAoww"))
    painter = render.Painter(game, cell=cell)
    before = painter.frame(state)[cell:]
    state.step(Action.RIGHT)
    after = painter.frame(state)[cell:]
    assert after.shape == before.shape
    assert contrast(before, np.array(BOLD["lime"])) == before[..., 0].size
    assert contrast(after, np.array(BOLD["lime"])) < after[..., 0].size


def test_a_legend_has_room_for_every_type():
    small = render.Painter(games.load("Bait")).legend()
    large = render.Painter(crowded_game()[0]).legend()
    assert (small.dtype, small.shape[1:]) == (np.uint8, large.shape[1:])
    assert large.shape[0] > 10 * small.shape[0]


def test_a_painter_rejects_what_it_cannot_draw():
    bait = games.load("Bait")
    with pytest.raises(ValueError, match="at least one pixel"):
        render.Painter(bait, cell=0)
    with pytest.raises(ValueError, match="rows and of columns"):
        render.Painter(bait, size=(0, 4))
    with pytest.raises(ValueError, match="does not fit"):
        render.Painter(bait, size=(2, 2)).frame(bait.start())
    with pytest.raises(ValueError, match="another game"):
        render.Painter(bait).frame(games.load("Aliens").start())


def test_text_uses_the_level_characters_and_shows_facing():
    state = games.load("Lemmings").start(vgdl.parse_level("wwwww\nweAxw\nw.h.w"))
    state.step(Action.UP)
    *grid, status, legend = render.text(state).splitlines()
    assert grid[::2] == ["wwwww", "w.h.w"]
    assert grid[1][2:] == "^xw"
    assert status == "score 0  tick 1  facing up"
    assert all(entry in legend for entry in ("w wall", "h hole", "^<v> avatar"))


@pytest.mark.parametrize("name", games.FOR_ONE)
def test_text_is_ascii_with_distinct_signs(name):
    state = games.load(name).start()
    text = render.text(state)
    assert text.isascii()
    words = " ".join(text.splitlines()[state.level.height + 1 :]).split()
    assert sorted(words[1::2]) == sorted(kind.name for kind in visible(state.game))
    signs = "".join(words[::2])
    assert len(set(signs)) == len(signs)


def test_text_has_enough_signs_for_the_largest_game():
    game, level = crowded_game()
    assert len(set(render.text(game.start(level)).splitlines()[0])) == 250


def test_control_characters_do_not_reach_the_terminal():
    name = "\x1b[2J\x07\x9b\u202ecoin"
    game = own_game(sprites.Resource(name), **{"\x1b": name})
    text = render.text(game.start(vgdl.Level(("A\x1b",))))
    assert text.replace("\n", "").isprintable()
    assert "coin" in text
    assert render.Painter(game).legend().any()


def test_a_gif_keeps_every_pixel_and_holds_the_last_frame(tmp_path):
    game = games.load("Aliens")
    painter = render.Painter(game)
    frames = [painter.frame(state) for state in episode(game.start(), 28)]
    frames.append(frames[-1])
    render.save_gif(iter(frames), tmp_path / "play.gif")
    pictures, delays = read_gif(tmp_path / "play.gif")
    assert np.array_equal(pictures, frames)
    assert sum(delays[:15]) == 1000
    assert delays[-1] > 1000


def test_a_gif_takes_many_colours_and_a_reused_array(tmp_path):
    picture = np.zeros((40, 40, 3), np.uint8)
    picture[..., 0], picture[..., 1] = np.mgrid[:40, :40] * 6

    def frames():
        for column in range(3):
            picture[0, column] = 255
            yield picture

    render.save_gif(frames(), tmp_path / "ramp.gif")
    pictures, _ = read_gif(tmp_path / "ramp.gif")
    assert contrast(pictures[2], picture) == 0
    assert (pictures[0] != pictures[2]).any(axis=-1).sum() == 2


@pytest.mark.parametrize(
    ("shapes", "fps", "message"),
    [
        ([], 15, "at least one frame"),
        ([(4, 4, 3), (4, 5, 3)], 15, "frame 1 has shape"),
        ([(4, 4)], 15, "a frame is uint8"),
        ([(4, 4, 3)], 0, "fps"),
    ],
)
def test_a_bad_gif_is_not_written(tmp_path, shapes, fps, message):
    with pytest.raises(ValueError, match=message):
        render.save_gif([np.zeros(shape, np.uint8) for shape in shapes], tmp_path / "x.gif", fps)
    assert not list(tmp_path.iterdir())
