import random

import pytest
from hypothesis import given
from hypothesis import strategies as st
from tiny import MAZE, game, level

from edsgym import games, vgdl
from edsgym.vgdl.effects import KillBoth
from edsgym.vgdl.sprites import Immovable, Missile, Passive

NESTED = """\
BasicGame
    SpriteSet
        rock > Immovable
        shot > Missile speed=0.5 singleton=True
            fast > speed=2
            slow > orientation=UP
        avatar > FlakAvatar stype=slow
    InteractionSet
        EOS fast slow > killSprite
"""

SAVED_ANOTHER_WAY = {
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "cr": lambda text: text.replace("\n", "\r"),
    "bom": lambda text: "\ufeff" + text,
    "blank lines around": lambda text: f"\n\n{text}\n \n",
    "trailing space": lambda text: text.replace("\n", " \t\n"),
    "no last newline": str.rstrip,
}
TYPED_ANOTHER_WAY = {
    "tabs": lambda text: text.replace("    ", "\t"),
    "tabs on one line": lambda text: text.replace("            fast", "\t\t\tfast"),
    "tabs on the first line": lambda text: text.replace("        rock", "\t\trock"),
    "tab after spaces": lambda text: text.replace("            ", "        \t"),
    "spaced equals": lambda text: text.replace("=", " = "),
    "tight arrows": lambda text: text.replace(" > ", ">"),
    "comments": lambda text: text.replace("\n", " # note > a=b\n"),
    "case": lambda text: text.replace("Set", "set").replace("True", "TRUE").replace("kill", "Kill"),
}


@pytest.mark.parametrize("way", SAVED_ANOTHER_WAY | TYPED_ANOTHER_WAY)
def test_a_game_reads_the_same_however_it_is_saved(way, tmp_path):
    path = tmp_path / "game.txt"
    path.write_bytes((SAVED_ANOTHER_WAY | TYPED_ANOTHER_WAY)[way](NESTED).encode())
    assert vgdl.load_game(path).rules == vgdl.parse_rules(NESTED)


@pytest.mark.parametrize("way", SAVED_ANOTHER_WAY)
def test_a_level_reads_the_same_however_it_is_saved(way, tmp_path):
    path = tmp_path / "level.txt"
    path.write_bytes(SAVED_ANOTHER_WAY[way]("www\nwAw\nww\n").encode())
    assert vgdl.load_level(path).rows == ("www", "wAw", "ww")


def test_a_level_drawn_with_spaces_keeps_its_empty_border():
    assert vgdl.parse_level("    \n A  \n").rows == ("    ", " A  ")


def test_spaces_after_a_solid_edge_do_not_widen_a_level():
    assert vgdl.parse_level("wwww  \nwA w \nwwww").rows == ("wwww", "wA w", "wwww")


def test_a_class_that_only_passes_downwards_is_written_back():
    rules = game("thing > Immovable; +way > Portal; ++gate > stype=thing").rules
    assert vgdl.parse_rules(vgdl.write_rules(rules)) == rules


def test_a_ragged_level_is_as_wide_as_its_longest_row():
    assert game("rock > Immovable").start(level("w/wwA/ww")).sprites()[-1] == ("avatar", 20, 10)


def test_a_game_space_takes_parameters(tmp_path):
    path = tmp_path / "space.txt"
    text = MAZE.replace("BasicGame", "GameSpace").replace("scoreChange=1", "scoreChange=PAY")
    path.write_text(f"{text}    ParameterSet\n        PAY > values=2:3:8 string=Coin_value\n")
    assert vgdl.load_parameters(path)["PAY"].values == (2, 5, 8)
    for chosen, score in ((None, 5), ({"PAY": 8}, 8)):
        state = vgdl.load_game(path, chosen).start(level("Acg"))
        state.step(vgdl.Action.RIGHT)
        assert state.score == score
    with pytest.raises(ValueError, match="did you mean 'PAY'"):
        vgdl.load_game(path, {"PAYS": 8})


def test_a_hash_can_be_mapped_and_still_starts_comments():
    mapping = game("rock > Immovable; # > no sprite", mapping="# > rock; #r > rock").rules.mapping
    assert mapping == {".": "", "#": "rock"}


def test_children_inherit_class_and_parameters_but_share_one_singleton():
    fast, slow = vgdl.parse_rules(NESTED).sprites[1].children
    assert fast == Missile("fast", speed=2)
    assert slow == Missile("slow", speed=0.5, orientation=vgdl.Direction.UP)


@pytest.mark.parametrize(
    ("old", "new", "line", "cause"),
    [
        ("BasicGame", "BasicGam", 1, "did you mean 'BasicGame'"),
        ("square_size=10", "no_players=3", 1, "no_players must be from 1 to 2"),
        ("goal > Door", "goal > Dor", 3, "unknown sprite class 'Dor'; did you mean 'Door'"),
        ("goal > Door", "goal Door", 3, "no '>'"),
        ("goal > Door", "goal >", 3, "has no class"),
        ("goal > Door", "goal > Conveyor", 3, "Conveyor is not supported"),
        ("goal > Door", "goal > Door only_active=True", 3, "only_active is not supported"),
        ("goal > Door", "goal > Door cooldwn=1", 3, "did you mean 'cooldown'"),
        ("goal > Door", "goal > Door speed=0,5", 3, "decimal point"),
        ("goal > Door", "goal > Door speed=nan", 3, "from 0 to 100"),
        ("goal > Door", "goal > Door speed=", 3, "no value"),
        ("goal > Door", "goal > Door speed=1 speed=2", 3, "two values"),
        ("goal > Door", "goal > Chaser", 3, "needs the parameter stype"),
        ("goal > Door", "goal > Chaser stype=avtar", 3, "did you mean 'avatar'"),
        ("pit > Immovable", "goal > Immovable", 4, "defined twice"),
        ("InteractionSet", "Interactions", 8, "did you mean 'InteractionSet'"),
        ("wall > stepBack", "wal > stepBack", 9, "did you mean 'wall'"),
        ("wall > stepBack", "wall > stepBak", 9, "did you mean 'stepBack'"),
        ("wall > stepBack", "wall > waterPhysics", 9, "waterPhysics is not supported"),
        ("wall > stepBack", "EOS > killBoth", 9, "needs a second sprite"),
        ("wall > stepBack", "wall > teleportToExit", 9, "needs a Portal"),
        ("wall > stepBack", "TIME > stepBack repeating=True timer=0", 9, "needs a timer"),
        ("wall > stepBack", "wall > addTimer timer=1 ftype=killSprite", 9, "no sprite to give"),
        ("scoreChange=1", "scoreChange=1.5", 12, "whole number"),
        ("win=True", "win=yes", 16, "True or False"),
        ("stype=goal", "stype=gaol", 16, "did you mean 'goal'"),
        ("p > pit", "p > pitt", 20, "did you mean 'pit'"),
        ("p > pit", "g > pit", 20, "another meaning, in line 19"),
    ],
)
def test_a_mistake_names_its_file_line_and_cause(old, new, line, cause, tmp_path):
    path = tmp_path / "maze.txt"
    path.write_text(MAZE.replace(old, new, 1))
    with pytest.raises(vgdl.VGDLError, match=cause) as caught:
        vgdl.load_game(path)
    assert str(caught.value).startswith(f"{path}, line {line}: ")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("\nwww\nwA?", r"line 3: '\?' in column 3 is not in the game's LevelMapping"),
        ("wAw\nwAw", "line 2: a second avatar"),
        ("www", "no avatar"),
        ("\n\n", "empty"),
        ("A" + "w" * 256, "at most 256"),
    ],
)
def test_a_mistake_in_a_level_is_named(text, message):
    with pytest.raises(vgdl.VGDLError, match=message):
        vgdl.Game(vgdl.parse_rules(MAZE)).start(vgdl.parse_level(text))


def test_nesting_that_depends_on_the_width_of_a_tab_is_refused():
    with pytest.raises(vgdl.VGDLError, match=r"line 4: .* width of a tab"):
        vgdl.parse_rules("BasicGame\nSpriteSet\n\ta > Immovable\n    b > Passive")


def test_text_in_another_encoding_is_named(tmp_path):
    (tmp_path / "game.txt").write_text(MAZE, encoding="utf-16")
    with pytest.raises(vgdl.VGDLError, match="UTF-8"):
        vgdl.load_game(tmp_path / "game.txt")


@pytest.mark.parametrize(
    ("sections", "message"),
    [
        ([";".join(f"s{n} > Passive" for n in range(251))], "at most 250 sprite types"),
        ([";".join("+" * n + f"s{n} > Passive" for n in range(40))], "at most 32 deep"),
        (["a > Passive", "a EOS > stepBack;" * 71], "at most 5,000 rules"),
        (["a > Passive #" + "x" * 1_000_000], "at most 1,000,000 characters"),
        (["a > Passive" + ";" * 10_000], "at most 10,000 lines"),
    ],
    ids=["types", "nesting", "rules", "size", "lines"],
)
def test_input_past_a_limit_is_refused(sections, message):
    with pytest.raises(vgdl.VGDLError, match=message):
        game(*sections)


def test_typed_rules_are_checked_too():
    with pytest.raises(vgdl.RulesError, match="speed of Missile must be from 0 to 100"):
        Missile("m", speed=-1)
    with pytest.raises(vgdl.RulesError, match="unknown sprite 'b'"):
        vgdl.Game(vgdl.Rules(sprites=[], interactions=[vgdl.When("avatar", "b", KillBoth())]))


@pytest.mark.parametrize("name", games.FOR_ONE)
def test_written_rules_play_as_the_typed_ones(name):
    typed = games.load(name)
    states = [
        each.start(typed.levels[2], seed=1)
        for each in (typed, vgdl.Game(vgdl.parse_rules(vgdl.write_rules(typed.rules))))
    ]
    for action in random.Random(0).choices(typed.actions, k=200):
        for state in states:
            state.step(action)
    assert (states[0].poses(), states[0].players) == (states[1].poses(), states[1].players)


def test_rules_that_vgdl_cannot_express_are_not_written_wrongly():
    with pytest.raises(vgdl.RulesError, match="cannot express the sprite 'b'"):
        vgdl.write_rules(vgdl.Rules(sprites=[Immovable("a", children=[Passive("b")])]))


def test_levels_beside_a_game_file_are_its_own(tmp_path):
    (tmp_path / "maze.txt").write_text(MAZE)
    (tmp_path / "maze_lvl0.txt").write_text("Ag")
    (tmp_path / "maze_lvl1.txt").write_text("gA")
    assert vgdl.load_game(tmp_path / "maze.txt").start(1).level == level("gA")


@pytest.mark.slow
@given(st.sampled_from(games.FOR_ONE), st.randoms())
def test_a_scrambled_game_plays_or_raises_our_own_error(name, rng):
    original = games.load(name)
    lines = [line.split(" ") for line in vgdl.write_rules(original.rules).splitlines()]
    for _ in range(3):
        one, other = rng.choice(lines), rng.choice(lines)
        place = -rng.randint(1, min(3, len(one), len(other)))
        one[place] = other[place]
    try:
        rules = vgdl.parse_rules("\n".join(map(" ".join, lines)), warn=False)
        state = vgdl.Game(rules).start(original.levels[0])
    except vgdl.VGDLError:
        return
    moves = random.Random(0)
    for _ in range(30):
        state.step(moves.choice(state.actions))
    assert state.over or state.tick == 30
