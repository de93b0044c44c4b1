"""Files of several levels, and Sokoban's usual characters as people save them."""

import pickle

import pytest
from paths import saved
from solvers import cells, won
from tiny import KEYS

from edsgym import games, tournament, vgdl
from edsgym.vgdl import levels as level_files

WALKS = [("wwww", "wAgw", "wwww"), ("wwww", "wgAw", "wwww")]
FIRST = "#####\n#@$.#\n#####\n"
SECOND = "  ####\n###  #\n#+$  #\n# *  #\n#  ###\n####\n"


def sokoban(text):
    return games.load("Sokoban").start(vgdl.parse_level(text))


@pytest.mark.parametrize(
    "form",
    ["; 0\n{}\n\n; 1\n{}\n", ";0\n{}\n;1\n{}", "; By me\n; 0\n\n{}\n; 1\n\n{}\n; end", "{}\n\n{}"],
)
def test_levels_are_parted_by_comments_or_empty_lines(tmp_path, form):
    path = saved(tmp_path, form.format(*map("\n".join, WALKS)))
    assert [level.rows for level in vgdl.load_levels(path)] == WALKS
    with pytest.raises(vgdl.VGDLError, match=r"line \d+: a second level.*load_levels.*several"):
        vgdl.load_level(path)


@pytest.mark.parametrize("text", [";;;;\n;Ag;\n;;;;", "A  g\n\n A w", "###\n#A#\n#$@\n g#\nabc"])
def test_a_single_level_is_never_cut(tmp_path, text):
    (level,) = vgdl.load_levels(saved(tmp_path, text))
    assert (level.rows, level.name) == (tuple(text.split("\n")), "set")


@pytest.mark.parametrize(
    "form",
    [
        "; 1\n\n{}\n; 2\n\n{}",
        "{}\n{}",
        "My set, 1999.\n\nLevel #1\n'Easy'\n{}\nLevel #2\n{}",
        "{}Title: One\nAuthor: me@example.org\nComment:\n* Push $ to .\nComment-End:\n\n{}Title: 2",
        "##########\n# Level 1\n{}-----\n#2\n{}",
    ],
)
@pytest.mark.parametrize(
    "save",
    [
        str,
        lambda text: "\ufeff" + text.replace("\n", "\r\n"),
        lambda text: text.replace("\n", "  \n"),
        lambda text: text.replace("  ", "--"),
    ],
)
def test_sokoban_collections_are_read_as_they_are_saved(tmp_path, form, save):
    levels = vgdl.load_levels(saved(tmp_path, save(form.format(FIRST, SECOND))))
    found = [cells(games.load("Sokoban").start(level)) for level in levels]
    assert found == [cells(sokoban(FIRST)), cells(sokoban(SECOND))]


def test_a_levels_own_mapping_is_no_title():
    level = vgdl.parse_level(f"LevelMapping\n; > hole\n@ > avatar\nLevelDescription\n{FIRST}")
    assert dict(level.mapping) == {";": "hole", "@": "avatar"}


def test_each_sokoban_character_means_what_it_should():
    state = sokoban(f"Level 2\n{SECOND}Author: me\n")
    found = cells(state)
    assert (found["avatar"], found["box"], found["boxin"]) == ([(1, 2)], [(2, 2)], [(2, 3)])
    assert sorted(found["hole"]) == [(1, 2), (2, 3)]
    assert (3, 1) in found["ground"]
    assert (0, 0) not in found["ground"]
    for key in "DR":  # off its goal, and onto a space
        state.step(KEYS[key])
    assert (state.score, len(cells(state)["box"])) == (-1, 2)
    state = pickle.loads(pickle.dumps(games.load("Sokoban"))).start(vgdl.parse_level(FIRST))
    state.step(KEYS["R"])
    assert won(state)


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("#@$x#", "line 8: 'x' in column 4 is not a Sokoban character"),
        ("#@$.@#", "line 8: a second player is in column 5"),
        ("# $.#", "line 7: .* no player"),
        ("#@$$.#", r"line 7: .* \(boxes: 2, goals: 1\)"),
        ("#@$.", "line 8: the walls have a gap: column 4"),
    ],
)
def test_a_slip_in_a_collection_is_named_with_its_line(tmp_path, row, cause):
    text = f"Level 1\n{FIRST}\nLevel 2\n######\n{row}\n######\n"
    _, second = vgdl.load_levels(saved(tmp_path, text))
    with pytest.raises(vgdl.VGDLError, match=f"set.txt, {cause}"):
        games.load("Sokoban").start(second)


def test_a_collection_may_be_longer_than_one_level_may(tmp_path):
    path = saved(tmp_path, "".join(f"; {number}\n{FIRST}\n" for number in range(2500)))
    levels = vgdl.load_levels(path)
    assert (len(levels), levels[-1].name, levels[-1].first_line) == (2500, "set:2499", 12497)
    with pytest.raises(vgdl.VGDLError, match="load_levels"):
        games.load("Sokoban").start(path)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (lambda: "w" * (level_files.MAX_COLLECTION_SIZE + 1), "at most 5,000,000 characters"),
        (lambda: "\n" * (level_files.MAX_COLLECTION_LINES + 1), "at most 500,000 lines"),
        (lambda: f"; 0\nAg\n; 1\n{'w' * 300}", "line 4: the level is 300 by 1"),
        (lambda: "; nothing\n\n", "holds no level"),
    ],
)
def test_a_collection_has_limits(tmp_path, text, cause):
    with pytest.raises(vgdl.VGDLError, match=cause):
        vgdl.load_levels(saved(tmp_path, text()))


def test_a_tournament_plays_a_collection_and_opens_again(tmp_path):
    levels = vgdl.load_levels(saved(tmp_path, f"{FIRST}\n{SECOND}\n{FIRST}"))
    for _ in range(2):
        table = tournament.run(
            tmp_path / "out", ["Council"], ["Sokoban"], levels=levels, workers=1, progress=False
        ).table
        assert list(table.level[table.outcome == "win"]) == ["set:0", "set:1", "set:2"]
