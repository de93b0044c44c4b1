import re
import subprocess
import sys

import pytest
from PIL import Image
from tiny import MAZE

from edsgym import agents, games
from edsgym.cli import main


@pytest.fixture
def edsgym(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "maze.txt").write_text(MAZE)
    (tmp_path / "maze_lvl0.txt").write_text("wwwww\nwAcgw\nwwwww")

    def call(line, status=0):
        assert main(line.split()) == status
        return capsys.readouterr()

    return call


def test_list_names_every_game_and_agent(edsgym):
    listing = edsgym("list").out
    assert all(f"eds/{name}-v0" in listing for name in games.FOR_ONE)
    assert all(name in listing for name in agents.NAMES)
    assert "The trap" in edsgym("list lemmings").out


def test_run_prints_each_episode_and_a_progress_bar(edsgym):
    line = "run aliens --agent mcts --level 0 3 --episodes 2 --steps 20"
    printed = edsgym(line)
    episodes = re.findall(
        r"level (\d), MCTS, episode \d: (?:win|loss), score -?\d+, \d+ ticks", printed.out
    )
    assert episodes == ["0", "0", "3", "3"]
    assert "Episode 4 of 4" in printed.err
    assert edsgym(line).out == printed.out


def test_run_plays_a_users_files_and_draws_a_gif(edsgym):
    printed = edsgym("run --game maze.txt --level maze_lvl0.txt --agent OLETS --gif out.gif").out
    ticks = int(re.search(r"win, score 1, (\d+) ticks", printed)[1])
    with Image.open("out.gif") as gif:
        assert gif.n_frames == ticks + 1


@pytest.mark.slow
def test_run_draws_the_voices_under_the_game(edsgym, tmp_path):
    sizes = []
    for option in ("", "--voices"):
        assert "Council" in edsgym(f"run Butterflies --steps 300 --quiet --gif a.gif {option}").out
        with Image.open(tmp_path / "a.gif") as gif:
            sizes.append(gif.size)
    assert sizes[1][1] > sizes[0][1] + 80


@pytest.mark.slow
def test_tournament_then_report_and_replay(edsgym, tmp_path):
    assert "Played" in edsgym("tournament --folder . --agents random olets --workers 1").out
    assert re.search(r"OLETS +25 +100.0%", edsgym("report results").out)
    edsgym("report --replay OLETS maze 0 0")
    assert (tmp_path / "results/report/index.html").exists()
    assert (tmp_path / "replay.gif").exists()


def test_bench_prints_a_row_for_each_game(edsgym):
    rows = edsgym("bench Bait maze.txt --seconds 0.001").out.splitlines()[1:]
    assert [row.split()[0] for row in rows] == ["Bait", "maze", "Geometric", "CartPole-v1"]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("run", "name a game"),
        ("run Lemings", "did you mean 'Lemmings'"),
        ("run Bait --agent OLETZ", "did you mean 'OLETS'"),
        ("run Bait --level 5", "levels 0 to 4"),
        ("run Bait --level nowhere.txt", "nowhere.txt"),
        ("run --game maze_lvl0.txt", "maze_lvl0.txt, line"),
        ("run Bait --ms -1", "above zero"),
        ("tournament --folder nowhere", "no folder nowhere"),
        ("report nowhere", "holds no tournament"),
    ],
)
def test_a_mistake_gets_one_line_and_no_traceback(edsgym, line, message):
    [printed] = edsgym(line, status=1).err.splitlines()
    assert message in printed


def test_a_missing_extra_gives_its_install_command(edsgym, monkeypatch):
    monkeypatch.setitem(sys.modules, "pygame", None)
    assert 'pip install -e ".[play]"' in edsgym("play Bait", status=1).err


def in_window(display, tmp_path, arguments, keys, game="maze.txt"):
    """Start `edsgym play`, press keys in its window, and return what it prints at the end."""
    (tmp_path / "maze.txt").write_text(MAZE.replace("limit=30", "limit=2000"))
    (tmp_path / "maze_lvl0.txt").write_text("wwwww\nwAcww\nwwcgw\nwwwww")
    command = [sys.executable, "-m", "edsgym", "play", game, *arguments]

    def xdotool(*words):
        return subprocess.check_output(["xdotool", *words], env=display, text=True, timeout=30)

    with subprocess.Popen(
        command, cwd=tmp_path, env=display, stdout=subprocess.PIPE, text=True
    ) as process:
        try:
            window = xdotool("search", "--sync", "--onlyvisible", "--pid", str(process.pid))
            xdotool("windowfocus", "--sync", window.split()[0])
            for key in keys:
                xdotool("key", key)
            printed = process.stdout.readline()
            while not printed.endswith(" ticks\n") and (line := process.stdout.readline()):
                printed += line
            xdotool("key", "Escape")
            assert process.wait(60) == 0
        finally:
            process.kill()
    return printed


@pytest.mark.slow
def test_a_person_wins_in_the_window_with_real_keys(display, tmp_path):
    assert "maze: win, score 2," in in_window(display, tmp_path, [], ["Right", "s", "Right"])


@pytest.mark.slow
def test_an_agent_is_watched_in_the_window(display, tmp_path):
    printed = in_window(display, tmp_path, ["--agent", "BestExpSc", "--trace"], [])
    assert "maze: win, score 2," in printed
    assert "  Ended by SpriteCounter" in printed


@pytest.mark.slow
def test_a_game_for_two_is_played_in_the_window(display, tmp_path):
    arguments = "--agent OLETSExpSc --opponent OLETSExpSc --seat 1 --steps 600".split()
    assert "Relay: win, score 4," in in_window(display, tmp_path, arguments, [], "Relay")


def test_the_panel_shows_each_voice_and_marks_the_one_taken():
    from edsgym.interactive.session import opinion_lines

    heard = (agents.Opinion(1, 3, voice="near"), agents.Opinion(4, 1200, voice="far"))
    heard += (agents.Opinion(0, voice="wary", confidence=0, vetoes=frozenset({2, 3})),)
    both = agents.Opinion(4, 1200, voice="both", heard=heard, taken=1)
    lines = list(opinion_lines(both, {1: "UP", 2: "LEFT", 3: "DOWN", 4: "RIGHT"}))
    assert [" ".join(line.split()) for line in lines[1:]] == [
        "near: UP (3.00)",
        "> far: RIGHT (1,200)",
        "wary: not LEFT DOWN",
    ]
