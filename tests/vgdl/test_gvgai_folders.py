"""What a user brings from GVGAI: a folder of games, and action logs."""

import gymnasium as gym
import pytest
from tiny import MAZE

import edsgym
from edsgym import games, tournament, vgdl
from edsgym.cli import main
from edsgym.vgdl import Action

LOG = "-7 1 1.0 1\nACTION_RIGHT\nACTION_RIGHT\n"


@pytest.fixture
def folder(folder):
    for name, text in {"myMaze": MAZE, "half done": "BasicGame"}.items():
        (folder / f"{name}.txt").write_text(text)
        (folder / f"{name}_lvl0.txt").write_text("wAcgw")
    return folder


def test_one_call_registers_a_folder(folder, monkeypatch):
    ids = edsgym.register_folder(".", "folder")
    assert (
        ids
        == edsgym.register_folder(folder, "folder")
        == ["folder/Half_done-v0", "folder/MyMaze-v0"]
    )
    monkeypatch.chdir(folder.parent)
    envs = gym.make_vec("folder/MyMaze-v0", 2)
    envs.reset(seed=0)
    assert envs.step([Action.RIGHT, Action.NIL])[1].tolist() == [1, 0]
    with pytest.raises(vgdl.VGDLError, match=r"half done\.txt, line 1"):
        gym.make("folder/Half_done-v0")


def test_an_id_never_changes_its_game(folder):
    edsgym.register_folder(folder, "folder")
    (folder / "other").mkdir()
    for name in ("myMaze.txt", "myMaze_lvl0.txt"):
        (folder / "other" / name).write_text("")
    with pytest.raises(ValueError, match="would stand for both"):
        edsgym.register_folder(folder / "other", "folder")
    with pytest.raises(ValueError, match="not 'eds'"):
        edsgym.register_folder(folder, "eds")


def test_a_log_has_gvgais_form(folder):
    vgdl.save_log("a.log", vgdl.load_game("myMaze.txt"), 0, -7, [Action.RIGHT] * 2)
    assert (folder / "a.log").read_text() == LOG


@pytest.mark.parametrize("text", [LOG, "\ufeff\r\n" + LOG.lower().replace("\n", " \r\n\r\n")])
def test_a_log_replays(folder, text):
    (folder / "a.log").write_bytes(text.encode())
    states = vgdl.replay_log("a.log", vgdl.load_game("myMaze.txt"))
    assert [(state.tick, state.over) for state in states] == [(0, False), (1, False), (2, True)]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("1.0", "4.0", "line 1: the log has .* its moves give"),
        ("-7 ", "", "line 1: expected the seed"),
        ("ACTION_RIGHT", "ACTION_RITE", "line 2: .* did you mean 'ACTION_RIGHT'"),
        (LOG, "", "expected the seed"),
    ],
)
def test_a_bad_log_is_named(folder, old, new, message):
    (folder / "a.log").write_text(LOG.replace(old, new))
    with pytest.raises(vgdl.VGDLError, match=message):
        vgdl.replay_log("a.log", vgdl.load_game("myMaze.txt"))


def test_a_random_game_that_run_logs_replays_the_same(folder, capsys):
    assert main("run Butterflies --agent Random --seed 3 --quiet --log a.log".split()) == 0
    played = capsys.readouterr().out.partition(": ")[2]
    assert main("replay a.log Butterflies".split()) == 0
    assert capsys.readouterr().out == f"Butterflies: {played}"


def test_a_tournaments_game_becomes_a_log(folder):
    results = tournament.run("out", ["Random"], ["Aliens"], levels=[1], workers=1, progress=False)
    results.save_log("a.log", "Random", "Aliens", 1)
    last = vgdl.replay_log("a.log", games.load("Aliens"), 1)[-1]
    assert (last.score, last.tick) == (results.rows[0].score, results.rows[0].ticks)
