"""Sokoban collections in the shapes that people publish, and files that are not quite UTF-8."""

import functools
import pickle

import paths
import pytest
from tiny import MAZE

from edsgym import games, vgdl

SOKOBAN = games.load("Sokoban")
ONE = "#####\n#@$.#\n#####\n"
TWO = "  ####\n###  #\n#+$  #\n# *  #\n#  ###\n####\n"
XML = """<?xml version="1.0" encoding="ISO-8859-1"?>
<SokobanLevels><Title>Caf\xe9 &amp; #@$.#</Title>
<LevelCollection>
{}</LevelCollection></SokobanLevels>
"""

saved = functools.partial(paths.saved, encoding="latin-1")


def played(levels):
    return [SOKOBAN.level(level).rows for level in levels]


def plain(*boards):
    return played(vgdl.Level(board.splitlines()) for board in boards)


def as_xml(*boards):
    rows = ("".join(f"  <L>{row}</L>\n" for row in board.splitlines()) for board in boards)
    return XML.format("".join(f"<Level Id='x'>\n{each}</Level>\n" for each in rows))


@pytest.mark.parametrize("space", ["\n", ""])
@pytest.mark.parametrize(
    "banner",
    [
        "### Vol. 1 ###",
        "### 2 ###",
        "## 1.2 ##",
        "#2.",
        "# me@example.org #",
        "### C++ ###",
        "\n### $$$ ###\n\n#+#+#+#\n\n# @ + $ * .\n",
        "##################\n# *** Vol. 1 *** #\n##################\n",
        "Vol. 1\n#*#*#*#*#\n",
        "**********",
        "----------",
        "; caf\xe9",
        "Author: Ren\xe9 \x85 | #1",
    ],
)
def test_a_banner_or_a_comment_changes_no_level(tmp_path, banner, space):
    text = space.join([f"{banner}\n", ONE, f"{banner}\n", TWO, f"{banner}\n"])
    assert played(vgdl.load_levels(saved(tmp_path, text))) == plain(ONE, TWO)


@pytest.mark.parametrize(
    "board",
    [
        f" #*#\n  *\n{ONE}",
        f"{ONE}-\n#*#*#\n",
        f"#$#.#\n_____\n{ONE}",
        f"#####\n* * *\n -\n{ONE}",
    ],
)
def test_a_row_with_no_wall_stays_in_its_board(tmp_path, board):
    path = saved(tmp_path, f"; 1\n{board}\n; 2\n{TWO}")
    assert played(vgdl.load_levels(path)) == plain(board, TWO)
    assert played([vgdl.parse_level(board)]) == plain(board)


@pytest.mark.parametrize(
    "text",
    [
        "5#|#@$.#|5#\n\n2-4#|3#2-#|#+$2-#|#-*2-#|#2-3#|4#\n",
        "5#|#@$.#|5#\n2-4#|3#2-#|#+$2-#|#-*2-#|#2-3#|4#\n",
        "One\n5#\n#@$.#\n5#\nSolution\n3r2U\n\n2 4#\n3#2 #\n#+$2 #\n# *2 #\n#2 3#\n4#\n",
        "2(2#)#|#@$.#|\n5#|\n; 2\n2-2(##)|3#2(-)#|#+$2-#|\n#-*2(-)#|#2-3(#)|4#",
        as_xml(ONE, TWO),
        "\n " + as_xml(ONE, TWO).replace("\n", "\r\n"),
        as_xml(ONE, TWO).replace("\n", ""),
    ],
)
def test_run_lengths_and_xml_give_the_same_levels(tmp_path, text):
    path = saved(tmp_path, text)
    assert played(vgdl.load_levels(path)) == plain(ONE, TWO)
    assert SOKOBAN.start(f"{path}:1") == SOKOBAN.start(vgdl.parse_level(TWO))


def test_a_single_level_may_be_packed_too(tmp_path):
    tall = "5#|#@$.#|2(#3-#|)5#"
    assert played([vgdl.parse_level(tall)]) == plain("#####\n#@$.#\n#   #\n#   #\n#####")
    assert played([saved(tmp_path, as_xml(TWO), "one.slc")]) == plain(TWO)


def test_the_digits_and_letters_of_another_game_are_cells():
    rows = ("#######", "#@ 2$ #", "#######", "#g 3*.#", "#######")
    assert vgdl.parse_level("\n".join(rows)).rows == rows


@pytest.mark.parametrize(
    ("bad", "cause"),
    [
        ("#####\n#@$x#\n#####\n", "line 6: 'x' in column 4"),
        ("##x##\n#@$.#\n#####\n", "line 5: 'x' in column 3"),
        ("#####\n#@$ #\n#abc#\n#$..#\n#####\n", "line 7: 'a' in column 2"),
        ("#####\n#@$ #\n\n#$..#\n#####\n", "line 6: the walls have a gap"),
        ("#####\n#@$\xe9#\n#####\n", "line 6: column 4 is not UTF-8"),
        ("#####\n# $.#\n#####\n", "line 5: .* no player"),
        ("5#|#@$.#|2#-2#\n", "line 5: the walls have a gap"),
        ("5#|#@$x#|5#\n", "line 5: 'x' in column 4"),
        ("300#|#@$.#|5#\n", "line 5: the level is 300 by 3"),
        ("999(999(999(999#)))|#@$.#|5#\n", "line 5: .* too long for a level"),
        ("2(5#|#@$.#|5#\n", "line 5: this run-length row is malformed"),
    ],
)
def test_a_bad_level_keeps_its_number_and_spoils_no_other(tmp_path, bad, cause):
    path = saved(tmp_path, f"{ONE}\n{bad}\n{TWO}")
    assert played([f"{path}:0", f"{path}:2"]) == plain(ONE, TWO)
    with pytest.raises(vgdl.VGDLError, match=cause):
        SOKOBAN.start(f"{path}:1")
    with pytest.raises(ValueError, match="has levels 0 to 2, not 3"):
        SOKOBAN.start(f"{path}:3")


@pytest.mark.parametrize("bad", ["wwww\nw.gw\nwwww", "wwww\nwAg\nwwww"])
def test_a_bad_level_between_empty_lines_keeps_its_number(tmp_path, bad):
    levels = vgdl.load_levels(saved(tmp_path, f"{bad}\n\nwwww\nwAgw\nwwww\n"))
    assert [level.rows[1] for level in levels] == [bad.split()[1], "wAgw"]


BOMB = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(12))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (f'<!DOCTYPE a [<!ENTITY e0 "#">{BOMB}]><Level><L>&e12;</L></Level>', "declare entities"),
        (as_xml(ONE, TWO)[:-30], "line 1[0-9]: this is not well-formed XML"),
        (as_xml(), "holds no level"),
        (as_xml(ONE, ""), "line 9: the level is empty"),
        (ONE + "250(250#|)\n" * 100, "at most 5,000,000 cells"),
    ],
    ids=["entities", "cut short", "no level", "empty level", "expansion"],
)
def test_a_hostile_or_broken_file_is_refused(tmp_path, text, cause):
    with pytest.raises(vgdl.VGDLError, match=cause):
        vgdl.load_levels(saved(tmp_path, text))


def test_latin_1_does_no_harm_in_a_comment_and_is_named_elsewhere(tmp_path):
    maze = vgdl.load_game(saved(tmp_path, f"# Ren\xe9\n{MAZE}", "maze.txt"))
    assert maze.rules == vgdl.parse_rules(MAZE)
    level = vgdl.load_level(saved(tmp_path, "; caf\xe9\nwAgw\n"))
    vgdl.save_log(log := tmp_path / "a.log", maze, level, 0, [vgdl.Action.RIGHT])
    text = log.read_text("ascii")
    assert vgdl.replay_log(saved(tmp_path, text.replace("\n", " Ren\xe9\n", 1)), maze, level)[
        1
    ].over
    with pytest.raises(vgdl.VGDLError, match="line 2: column 9 is not UTF-8"):
        vgdl.replay_log(saved(tmp_path, text.replace("RIGHT", "R\xe9GHT")), maze, level)
    with pytest.raises(vgdl.VGDLError, match=r"line \d+: column \d+ is not UTF-8"):
        vgdl.load_game(saved(tmp_path, MAZE.replace("g >", "\xe9 >")))
    for encoding in ("utf-16", "utf-16-be"):
        with pytest.raises(vgdl.VGDLError, match="save it as UTF-8"):
            vgdl.load_levels(saved(tmp_path, ONE, encoding=encoding))


def test_the_words_of_an_earlier_gvgai_are_read_or_put_right():
    def rules(words):
        return vgdl.parse_rules(MAZE.replace("MovingAvatar", words))

    assert rules("MovingAvatar physicstype=GridPhysics") == rules("MovingAvatar")
    for words, today in {
        "MovingAvatar physicstype=ContinuousPhysics": "physicstype=CONT",
        "MovingAvatar physicstype_id=1": "physicstype=CONT",
        "PlatformerAvatar strength=3": "jump_strength",
        "InertialAvatar": "OrientedAvatar",
    }.items():
        with pytest.raises(vgdl.VGDLError, match=f"earlier GVGAI; write {today}"):
            rules(words)


def test_a_pickled_game_still_knows_its_generated_levels():
    zelda = pickle.loads(pickle.dumps(games.load("Zelda")))
    assert zelda.level("Zelda seed 7") == games.generators.generate("Zelda", 7)
