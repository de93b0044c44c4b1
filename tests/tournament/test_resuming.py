"""A tournament that is stopped, however and whenever, ends as one that is left alone."""

import json
import os
import random
import shutil
import signal
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import gymnasium as gym
import pytest
from paths import SAVED

import edsgym
from edsgym import tournament
from edsgym.cli import main

SETTINGS = "--agents Random MCTS OLETSExpSc --games Aliens Crossfire --runs 12 --steps 12 --quiet"
GAMES = 3 * 2 * 5 * 12

posix = pytest.mark.skipif(os.name != "posix", reason="needs process groups")


@contextmanager
def running(folder, settings=SETTINGS):
    """The command on two workers, in a process group that is killed on leaving."""
    command = [sys.executable, "-m", "edsgym", "tournament", "--out", folder, "--workers", "2"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    with subprocess.Popen(
        [*command, *settings.split()], start_new_session=True, **pipes
    ) as process:
        try:
            yield process
        finally:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(process.pid, signal.SIGKILL)
    # The kill also takes joblib's tracker, which would have removed these.
    for path in Path("/dev/shm").glob(f"sem.loky-{process.pid}-*"):
        path.unlink(missing_ok=True)
    for path in Path("/dev/shm").glob(f"joblib_memmapping_folder_{process.pid}_*"):
        shutil.rmtree(path, ignore_errors=True)


def await_growth(path, process):
    def size():
        return path.stat().st_size if path.exists() else 0

    before = size()
    while size() <= before:
        assert process.poll() is None, process.stdout.read()
        time.sleep(0.0002)


def lines(path):
    return path.read_bytes().splitlines()


@contextmanager
def finished_games_are_kept(folder):
    """A game is finished once it has its row. A kill can fall between its moves and that row."""
    path = folder / "moves.jsonl"
    kept = set(tournament.load(folder).rows) if path.exists() else set()
    saved = path.read_bytes().count(b"\n") if kept else 0
    yield
    assert kept <= set(tournament.load(folder).rows)
    added = path.read_bytes().split(b"\n")[saved:-1] if kept else []
    assert not kept & {tuple(json.loads(line)["key"]) for line in added}


def assert_same_games(folder, other):
    assert lines(folder / "results.csv") == lines(other / "results.csv")
    assert set(lines(folder / "moves.jsonl")) == set(lines(other / "moves.jsonl"))


@pytest.fixture(scope="module")
def undisturbed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("undisturbed")
    assert main(["tournament", "--out", str(folder), "--workers", "1", *SETTINGS.split()]) == 0
    return folder


@pytest.mark.slow
@posix
def test_twenty_kills_at_random_moments_change_nothing(undisturbed, tmp_path):
    chance = random.Random(0)
    for kill in range(20):
        with finished_games_are_kept(tmp_path), running(tmp_path) as process:
            # The first comes as the folder is set up. Of the rest, half come as a game is saved.
            await_growth(tmp_path / ("moves.jsonl" if kill else "settings.json"), process)
            if kill and chance.random() < 0.5:
                time.sleep(chance.uniform(0, 0.06))
        assert process.returncode == -signal.SIGKILL
        assert len(tournament.load(tmp_path).rows) < GAMES
    with finished_games_are_kept(tmp_path), running(tmp_path) as process:
        assert process.wait() == 0, process.stdout.read()
    assert_same_games(tmp_path, undisturbed)


@pytest.mark.slow
@posix
def test_a_tournament_grown_in_four_steps_and_killed_in_each_equals_one_played_at_once(
    undisturbed, tmp_path
):
    steps = [
        "--agents Random MCTS --games Aliens --levels 0 1 --runs 6",
        "--agents Random MCTS OLETSExpSc --games Aliens --levels 0 1 --runs 6",
        "--agents Random MCTS OLETSExpSc --games Aliens Crossfire --runs 6",
        SETTINGS,
    ]
    for step, planned in zip(steps, (24, 36, 180, GAMES), strict=True):
        step += " --steps 12 --quiet"
        with finished_games_are_kept(tmp_path), running(tmp_path, step) as process:
            await_growth(tmp_path / "moves.jsonl", process)
        assert len(tournament.load(tmp_path).rows) < planned
        with finished_games_are_kept(tmp_path):
            assert main(["tournament", "--out", str(tmp_path), *step.split()]) == 0
    assert_same_games(tmp_path, undisturbed)
    assert tournament.load(tmp_path).settings == tournament.load(undisturbed).settings


@posix
@pytest.mark.slow
def test_the_command_resumes_after_ctrl_c(undisturbed, tmp_path):
    with running(tmp_path) as process:
        await_growth(tmp_path / "moves.jsonl", process)
        os.killpg(process.pid, signal.SIGINT)
        assert "the same command resumes" in process.communicate(timeout=60)[0]
        assert process.returncode == 130
    assert len(tournament.load(tmp_path).rows) < GAMES
    assert main(["tournament", "--out", str(tmp_path), "--workers", "1", *SETTINGS.split()]) == 0
    assert_same_games(tmp_path, undisturbed)


@pytest.mark.slow
@posix
@pytest.mark.parametrize("stop", ["SIGINT", "SIGKILL"])
def test_workers_end_with_the_command_even_in_mid_move(tmp_path, stop):
    with running(tmp_path, "--agents Random MCTS --games Aliens --ms 100000 --quiet") as process:
        await_growth(tmp_path / "moves.jsonl", process)
        process.send_signal(getattr(signal, stop))
        process.wait(30)  # as a shell does; until then it still seems to exist
        process.communicate(timeout=30)  # the pipe closes only when its last worker has gone
        assert process.returncode in (130, -signal.SIGKILL)


UNFINISHED = {
    "tournament-twelve-1": {"games": "Chase", "levels": [1], "steps": 150},
    "tournament-1": {
        "agents": ["OLETS", "Random"], "games": "Butterflies", "levels": [0, 4], "steps": 500,
    },
    "territory-1": {
        "agents": ["Swarm", "Random"], "games": "Territory",
        "levels": ["scripted", "swarm+random+fog"],
    },
    "tournament-tennis-1": {"agents": "Random", "games": "Tennis", "levels": "Trickster"},
}  # fmt: skip


def unfinished(name, folder):
    """What 0.1.0 saved, less all its games."""
    shutil.copy(SAVED / name / "settings.json", folder)
    return lambda: tournament.run(folder, **UNFINISHED[name], workers=1, progress=False)


@pytest.mark.slow
@pytest.mark.parametrize("name", UNFINISHED)
def test_a_tournament_of_the_first_release_resumes_to_the_games_that_it_played(name, tmp_path):
    assert unfinished(name, tmp_path)().settings["version"] == "0.1.0"
    assert_same_games(tmp_path, SAVED / name)


def test_a_game_for_two_of_format_1_replays_and_resumes(tmp_path):
    def played(results):
        return [(row, [each.key() for each in results.replay(*row.key)]) for row in results.rows]

    folder = shutil.copytree(SAVED / "tournament-pairs-1", tmp_path / "pairs")
    before = played(tournament.load(folder))
    assert all(len(states) == row.ticks + 1 for row, states in before)
    (folder / "results.csv").write_bytes(b"\n".join(lines(folder / "results.csv")[:4]) + b"\n")
    run = {"levels": [0], "steps": 30, "workers": 1, "progress": False}
    assert played(tournament.run(folder, ["OLETS", "Random"], "Shootout", **run)) == before


def test_an_environment_goes_on_from_a_replayed_state():
    results = tournament.load(SAVED / "tournament-1")
    saved = list(results.replay(*results.rows[0].key))[3]
    env = gym.make("eds/Butterflies-v0").unwrapped
    env.restore_state(saved)
    assert env.state == saved
    assert saved.game.description == env.game.description


def test_only_a_release_that_plays_alike_resumes(tmp_path, monkeypatch):
    resume = unfinished("tournament-1", tmp_path)
    monkeypatch.setattr(edsgym, "__version__", "9.0.0")
    with pytest.raises(ValueError, match=r"of edsgym 0\.1\.0, and 9\.0\.0 may play differently"):
        resume()
    monkeypatch.setattr(edsgym, "__version__", "0.2.0")
    assert len(resume().rows) == 4
    settings = json.loads((tmp_path / "settings.json").read_text()) | {"version": "9.0.0"}
    (tmp_path / "settings.json").write_text(json.dumps(settings))
    with pytest.raises(ValueError, match=r"resume it with 9\.0\.0"):
        resume()
