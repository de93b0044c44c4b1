"""Every command takes the same levels, and says what it can and cannot conclude about them."""

import os
import re
import subprocess
import sys
import time
from pathlib import Path

import gymnasium as gym
import pytest

from edsgym import agents, games, tournament, vgdl
from edsgym.cli import main
from edsgym.interactive import window

ONE, TWO = "#####\n#@$.#\n#####\n", "#####\n#.$@#\n#####\n"
SOLVED = "######\n#@* *#\n######\n"
CHOICES = {
    "1": ["1"],
    "one.txt": ["one"],
    "set.txt": ["set:0", "set:1"],
    "set.txt:1": ["set:1"],
    "set.txt:0-1": ["set:0", "set:1"],
    "Sokoban seed 7": ["Sokoban seed 7"],
    "generated:7": ["Sokoban seed 7"],
    "generated:3-4": ["Sokoban seed 3", "Sokoban seed 4"],
    "generated": [f"Sokoban seed {seed}" for seed in range(10)],
}
GAME = """BasicGame square_size=10
  SpriteSet
    exit > Door
    coin > Immovable
    {sprite}
  LevelMapping
    . >
    x > exit
    c > coin
    t > thing
  InteractionSet
    avatar wall EOS > stepBack
    exit avatar > killSprite
    {rules}
  TerminationSet
    SpriteCounter stype=avatar win=False
    SpriteCounter stype=exit win=True
    {ending}"""


def game(sprite="thing > Immovable", rules="", ending=""):
    text = GAME.format(sprite=sprite, rules=rules, ending=ending)
    return vgdl.Game(vgdl.parse_rules(text, warn=False))


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("one.txt").write_text(ONE)
    Path("set.txt").write_text(f"{ONE}\n{TWO}")


@pytest.fixture
def said(capsys):
    def run(command, *words, status=0):
        assert main([*command.split(), *words]) == status
        return capsys.readouterr()

    return run


@pytest.mark.slow
@pytest.mark.parametrize(("choice", "labels"), CHOICES.items())
def test_every_command_takes_the_same_levels(choice, labels, said, monkeypatch):
    out = said("solve Sokoban --workers 0 --seconds 0.01 --level", choice).out
    assert re.findall(r"level (.*?): ", out) == labels
    out = said("run Sokoban --agent Random --quiet --level", choice).out
    assert re.findall(r"level (.*?), ", out) == labels
    said("tournament --games Sokoban --agents Random --workers 0 --quiet --levels", choice)
    assert sorted(row.level for row in tournament.load("results").rows) == labels
    assert "Sokoban" in said("bench Sokoban --seconds 0.001 --level", choice).out

    shown = []

    def show(session):
        shown.append(session.state.level)
        if len(shown) < len(labels):
            session.press("n")

    monkeypatch.setattr(window, "show", show)
    said("play Sokoban --level", choice)
    assert len(set(shown)) == len(labels)


@pytest.mark.parametrize("choice", ["set.txt", "generated:3-4", "generated"])
def test_training_takes_them_too(choice, said):
    pytest.importorskip("torch")
    said("train Sokoban --timesteps 64 --quiet --level", choice)
    assert Path("sokoban.net").is_file()


def test_an_environment_draws_from_a_file_or_a_generator():
    for level, names in {
        "set.txt": {"set.txt:0", "set.txt:1"},
        Path("set.txt"): {"set.txt:0", "set.txt:1"},
        "generated:3-4": {"Sokoban seed 3", "Sokoban seed 4"},
    }.items():
        env, usual = gym.make("eds/Sokoban-v0", level=level), gym.make("eds/Sokoban-v0")
        assert {env.reset(seed=seed)[1]["level"] for seed in range(20)} == names
        options = {"level": level}
        assert {usual.reset(seed=n, options=options)[1]["level"] for n in range(20)} == names
    endless = gym.make("eds/Sokoban-v0", level="generated")
    assert len({endless.reset(seed=seed)[1]["level"] for seed in range(20)}) == 20


def test_a_file_that_has_changed_is_read_again():
    env = gym.make("eds/Sokoban-v0", level="one.txt")
    for text in (TWO, ONE):
        Path("one.txt").write_text(text)
        env.reset(options={"level": "one.txt"})
        assert env.unwrapped.state.level == games.load("Sokoban").level("one.txt")


def test_a_replay_finds_its_level_among_several(said):
    said("run Sokoban --level set.txt:1 --log a.log --quiet")
    assert "win" in said("replay a.log Sokoban --level set.txt:1").out
    assert "fits level set:1" in said("replay a.log Sokoban --level set.txt").err
    said("run Zelda --agent Random --log b.log --quiet --level", "Zelda seed 7")
    assert "Zelda: " in said("replay b.log Zelda --level", "Zelda seed 7").out
    Path("empty.log").write_text("0 0 0.0 -1\n")
    assert "several levels" in said("replay empty.log Sokoban --level set.txt", status=1).err


@pytest.mark.parametrize("bad", ["#####\n#@$x#\n#####\n", f"{'#' * 300}\n#@$.#\n#####\n"])
def test_solve_reports_a_bad_level_and_solves_the_rest(bad, said):
    Path("set.txt").write_text(f"{ONE}\n{bad}\n{TWO}")
    out, err = said("solve Sokoban --workers 0 --level set.txt", status=1)
    first, second, third, summary = out.splitlines()
    assert (first[-5:], third) == ("RIGHT", "Sokoban, level set:2: won in 1 moves: LEFT")
    assert second.startswith("Sokoban, level set:1: it has a mistake: set.txt, line")
    assert summary.startswith("Won 2 of 2")
    assert "1 of 3 levels could not be played" in err


def test_no_win_is_said_only_if_it_holds_for_any_luck():
    risky = game(rules="coin avatar > spawn stype=thing prob=0.5\n    coin avatar > killSprite\n"
                 "    avatar thing > killSprite")  # fmt: skip
    states = [risky.start(vgdl.Level(["wAcxw"]), seed * 7919) for seed in range(8)]
    solutions = [agents.solve(state, 20) for state in states]
    assert {each.moves is None for each in solutions} == {True, False}
    for state, solution in zip(states, solutions, strict=True):
        assert not solution.exhausted
        assert solution.luck
        assert "luck" in str(solution)
        assert "no win" not in str(solution)
        if solution.moves:
            assert 0.3 < solution.wins / solution.trials < 0.7
        else:
            assert agents.solve(risky.start(state.level, solution.winning_seed), 20).moves
    assert agents.solve(risky.start(vgdl.Level(["wAwcxw"])), 20).exhausted  # nothing is drawn


def test_a_win_that_chance_cannot_spoil_is_not_put_down_to_luck():
    state = game("thing > RandomNPC", "thing wall EOS > stepBack").start(vgdl.Level(["A.xw.t"]))
    solution = agents.solve(state, 20)
    assert (solution.luck, solution.wins) == (False, 100)


def test_lines_that_crowding_stops_prove_nothing(monkeypatch):
    def step(state, action, real=vgdl.State.step):
        if action == vgdl.Action.LEFT:
            raise vgdl.CrowdingError
        real(state, action)

    monkeypatch.setattr(vgdl.State, "step", step)
    solution = agents.solve(game().start(vgdl.Level(["w.Awx"])), 20)
    assert not solution.exhausted
    assert "crowd" in str(solution)


def test_the_limit_of_ticks_is_named():
    rows = [
        row for n in range(6) for row in ("." * 200, "w" * 199 + ".", "." * 200, "." + "w" * 199)
    ]
    corridor = vgdl.Level(["A" + rows[0][1:], *rows[1:], "x" + "w" * 199])
    solution = agents.solve(game().start(corridor), 60)
    assert "no win" not in str(solution)
    assert solution.tick_limit == 2001
    assert re.search("limit of 2,001 ticks.* no Timeout", str(solution))
    solution = agents.solve(game(ending="Timeout limit=50").start(corridor), 60)
    assert re.search("limit of 51 ticks.* Timeout limit=50", str(solution))
    assert agents.solve(game().start(vgdl.Level(["A.wx"])), 60).tick_limit is None


@pytest.mark.parametrize(
    ("board", "words"),
    [
        (SOLVED, "every box starts on a goal"),
        ("######\n#@$..#\n######", "more goals (2) than boxes (1)"),
        ("#########\n#@$.#$. #\n#########", "the box in row 2, column 6"),
    ],
)
def test_solve_says_what_is_special_about_a_board(board, words, said):
    Path("one.txt").write_text(board)
    out = said("solve Sokoban --level one.txt").out
    assert words in out
    assert "NIL" not in out


def test_any_level_that_is_decided_at_its_start_is_named():
    assert "already won" in str(agents.solve(game().start(vgdl.Level(["A.."]))))
    doomed = game(ending="SpriteCounter stype=coin win=False").start(vgdl.Level(["A.x"]))
    assert "lost whatever the first move is" in str(agents.solve(doomed))
    assert not agents.solve(game().start(vgdl.Level(["Ax"]))).decided


def test_a_solved_board_gives_no_agent_a_win():
    Path("set.txt").write_text(f"{ONE}\n{SOLVED}\n{TWO}")
    settings = {"levels": "set.txt", "workers": 0, "progress": False}
    with pytest.warns(vgdl.VGDLWarning, match="set:1 is left out: every box starts on a goal"):
        results = tournament.run("out", "Random", "Sokoban", **settings)
    assert [row.level for row in results.rows] == ["set:0", "set:2"]
    with pytest.warns(vgdl.VGDLWarning, match="results on set:1 mean nothing"):
        gym.make("eds/Sokoban-v0", level="set.txt:1")


@pytest.mark.parametrize(
    "words",
    [
        "solve Bait --seconds nan",
        "solve Bait --seconds 0",
        "solve Bait --level -1",
        "solve Bait --level generated:5-2",
        "solve Bait --level generated:many",
        "solve Bait --level generated:0-999999999999",
        "solve Sokoban --level set.txt:0-2",
        "solve Digdug --level generated",
    ],
)
def test_a_bad_number_gets_one_line(words, said):
    out, err = said(words, status=1)
    assert (out, len(err.splitlines())) == ("", 1)


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_the_workers_of_solve_end_when_it_is_killed():
    def running(pid):
        try:
            return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
        except OSError:
            return False

    hard = "##########\n#@       #\n" + "# $ $ .. #\n#        #\n" * 6 + "#$      .#\n##########\n"
    Path("set.txt").write_text("\n".join([ONE, hard, hard]))
    command = "-m edsgym solve Sokoban --level set.txt --workers 2 --seconds 100".split()
    with subprocess.Popen([sys.executable, *command], stdout=subprocess.PIPE) as process:
        assert b"won" in process.stdout.readline()
        lists = Path(f"/proc/{process.pid}/task").glob("*/children")
        workers = [int(pid) for each in lists for pid in each.read_text().split()]
        process.kill()
    assert len(workers) >= 2
    deadline = time.monotonic() + 30
    while any(map(running, workers)) and time.monotonic() < deadline:
        time.sleep(0.05)
    for pid in (left := list(filter(running, workers))):
        os.kill(pid, 9)
    assert not left


@pytest.mark.slow
def test_no_name_is_too_foreign_for_the_output():
    def printed(*words):
        environment = os.environ | {"PYTHONIOENCODING": "cp1252"}
        command = [sys.executable, "-m", "edsgym", *words]
        return subprocess.run(command, env=environment, capture_output=True, check=True).stdout

    Path("ε.txt").write_text(ONE)
    assert b"level \\u03b5: won" in printed("solve", "Sokoban", "--level", "ε.txt")
    settings = {"levels": "ε.txt", "workers": 0, "progress": False}
    tournament.run("out", {"ε-greedy": "Random"}, "Sokoban", **settings)
    printed("report", "out", "--out", "page")
    assert "ε-greedy" in Path("page/index.html").read_text("utf-8")
