"""Words of continuous physics that do nothing get a warning, and the guide's figures hold."""

import re
import warnings

import pytest
import tiny

from edsgym import vgdl
from edsgym.vgdl import Action

MOVES = vgdl.parse_moves("3N 2R S 2R 2N 3U 2L 2U S 2L 2D 9N 6S 3R 6N R S 4L")
ROOM = "wwwwwww/w.....w/w.....w/w..X..w/w.....w/wwwwwww"


def built(sprite, rule="wallStop", wall="Immovable solid=True"):
    """The game, and the causes of its warnings."""
    name = "avatar" if "Avatar" in sprite else "it"
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        game = tiny.game(
            f"wall > {wall}; shot > Flicker; {name} > {sprite}",
            f"{name} wall > {rule}",
            f"X > {name}",
            heading="square_size=30",
        )
    return game, [str(each.message) for each in caught]


def path(sprite):
    state = built(sprite)[0].start(tiny.level(ROOM + "/A" * ("Avatar" not in sprite)))
    return [state.step(move) or state.sprites() for move in MOVES]


@pytest.mark.parametrize(
    ("sprite", "word"),
    [
        ("OrientedAvatar", "rotateInPlace=False"),
        ("RandomNPC", "stationary=True"),
        ("PlatformerAvatar gravity=1", "speed=7"),
        ("LanderAvatar gravity=1", "jump_strength=20"),
        ("CarAvatar", "speed=9"),
        ("CarAvatar", "friction=0.5"),
        ("AimedAvatar stype=shot", "orientation=UP"),
        ("Walker", "speed=2"),
        ("Walker gravity=1", "friction=0.5"),
        ("Walker gravity=1", "mass=4"),
        ("Walker", "orientation=UP"),
        ("WalkerJumper orientation=LEFT gravity=1", "airsteering=True"),
        ("Immovable", "gravity=1"),
        ("SpawnPoint stype=shot orientation=UP", "speed=3"),
        ("Passive", "gravity=1"),
        ("Missile gravity=1", "mass=4"),
        ("Missile orientation=LEFT speed=5", "max_speed=2"),
    ],
)
def test_a_word_that_changes_no_play_gets_a_warning(sprite, word):
    plain = f"{sprite} physicstype=CONT"
    assert built(plain)[1] == []
    [warning] = built(f"{plain} {word}")[1]
    assert f"line 5: {word.partition('=')[0]} has no effect on" in warning
    assert path(plain) == path(f"{plain} {word}")


@pytest.mark.parametrize(
    ("sprite", "word"),
    [
        ("Passive speed=1 gravity=1", "max_speed=2"),
        ("Passive gravity=1", "speed=1"),
        ("Missile", "gravity=1"),
        ("Missile orientation=LEFT speed=5", "friction=0.2"),
        ("LanderAvatar", "mass=4"),
        ("PlatformerAvatar gravity=1 friction=0.05", "jump_strength=20"),
        ("Walker", "max_speed=2"),
    ],
)
def test_a_word_that_changes_play_gets_none(sprite, word):
    plain = f"{sprite} physicstype=CONT"
    assert built(f"{plain} {word}")[1] == []
    assert path(plain) != path(f"{plain} {word}")


@pytest.mark.parametrize(
    ("parts", "cause"),
    [
        (["LanderAvatar physicstype=CONT orientation=UP"], "does not turn avatar.*drift UP"),
        (["PlatformerAvatar physicstype=CONT", "wallStop", "Immovable"], "can never jump"),
        (["WalkerJumper physicstype=CONT gravity=1"], "so it stands still"),
        (["Immovable solid=True"], "solid has no effect on it"),
        (["MovingAvatar max_speed=2"], "max_speed has no effect on avatar, without"),
        (["MovingAvatar", "killIfNotUpright"], "always kills it"),
        (["MovingAvatar", "killIfFast", "Passive"], "how far their directions differ"),
    ],
)
def test_a_word_that_misleads_gets_a_warning(parts, cause):
    [warning] = built(*parts)[1]
    assert re.search(cause, warning)


def test_a_crate_that_a_rule_pushes_needs_no_speed():
    assert built("Passive physicstype=CONT gravity=1 mass=2", "bounceForward")[1] == []


def test_a_landers_orientation_is_its_first_drift_and_not_its_nose():
    state = built("LanderAvatar physicstype=CONT orientation=UP")[0].start(tiny.level(ROOM))
    assert tiny.play(state, "..").avatar() == ("avatar", 90, 85, 1, 0)


@pytest.mark.parametrize("limit", [0, 1, 5])
@pytest.mark.parametrize(("first", "more"), [(Action.USE, 1), (Action.RIGHT, 2)])
def test_a_flicker_lasts_one_tick_more_than_its_limit_or_two_if_a_rule_made_it(limit, first, more):
    game = tiny.game(
        f"spark > Flicker limit={limit}; avatar > ShootAvatar stype=spark",
        "avatar wall > spawn stype=spark; avatar wall > stepBack",
    )
    state = game.start(tiny.level("Aw"))
    seen = [state.step(move) or bool(tiny.where(state, "spark")) for move in [first] + [0] * 9]
    assert seen == [tick < limit + more for tick in range(10)]


def test_a_platformer_that_stands_can_jump_in_one_tick_of_three():
    game = built("PlatformerAvatar physicstype=CONT gravity=1")[0]
    heights = [
        tiny.play(game.start(tiny.level(ROOM)), "." * wait + "S").avatar()[2]
        for wait in range(20, 29)
    ]
    assert sorted(heights) == [115] * 3 + [120] * 6
