"""Studies of several learners and planners, as users run, stop and read them."""

import functools
import os
import pathlib
import signal
import subprocess
import sys
import threading
import time

import joblib
import numpy as np
import pytest
from own_worlds import WORLD
from paths import script

import edsgym
from edsgym import agents, benchmark, games, tournament
from edsgym.cli import main

pytestmark = pytest.mark.usefixtures("folder")

# A step to the right wins, with a point for the coin; a step to the left loses.
RULES = """BasicGame
    SpriteSet
        goal > Immovable
        pit > Immovable
        avatar > HorizontalAvatar
    InteractionSet
        goal avatar > killSprite scoreChange=10
        avatar pit > killSprite
    TerminationSet
        SpriteCounter stype=goal limit=0 win=True
        SpriteCounter stype=avatar limit=0 win=False
        Timeout limit=9 win=False
    LevelMapping
        g > goal
        p > pit
        A > avatar
"""


@pytest.fixture
def lane(folder):
    script(folder, RULES, "lane.txt")
    for number in range(5):
        script(folder, "pAg" + "p" * number, f"lane_lvl{number}.txt")
    return "lane.txt"


@pytest.fixture
def no_report(monkeypatch):
    monkeypatch.setattr(benchmark.Study, "report", lambda study: None)


def leaning(task, way=1):
    """A network that always goes one way. Each call leaves a line in a log."""
    with open("trained.log", "a") as log:
        log.write(f"{task.seed} {task.objective} {task.level} {os.getpid()}\n")
    game = edsgym.make_game(task.game)
    encoder, biases = game.engine_part.encoder(), np.zeros(7)
    biases[edsgym.vgdl.Action.RIGHT if way > 0 else edsgym.vgdl.Action.LEFT] = 50
    return agents.Network([(np.zeros((encoder.size, 7)), biases)], encoder.settings, 0.9, 0.05)


def trained():
    return pathlib.Path("trained.log").read_text().splitlines()


def study_of(entrants, game="lane.txt", out="out", **settings):
    usual = {"games": [game], "episodes": 8, "seeds": 2, "workers": 0, "progress": False}
    return benchmark.run(out, entrants, **usual | settings)


@pytest.mark.slow
def test_a_study_of_a_users_game_has_the_known_answer_and_a_report(lane, folder):
    odd = "<b>$\\x$"
    entrants = {"Right": leaning, odd: functools.partial(leaning, way=-1), "Planner": "OSLA"}
    study = study_of(entrants | {"Search": benchmark.Searching(entrants[odd], steps=50)})
    assert len(trained()) == 4
    assert all("[0, 1, 2]" in line for line in trained())
    assert set(study.table.level) == {3, 4}
    rows = study.by_game().loc["lane"]
    assert list(zip(rows.win_rate, rows.score, rows.runs, strict=True)) == [
        (1, 10, 2), (0, 0, 2), (1, 10, 1), (1, 10, 2),
    ]  # fmt: skip
    assert 0.6 < rows.low["Right"] < 0.7
    luck = study.scales["lane"]["Random"]["wins"]
    assert 0 < luck < 1
    assert study.iqm("score").value.tolist() == pytest.approx([1, -luck / (1 - luck), 1, 1])
    assert study.compare("Right", odd, "score", "lane").difference.value == 10
    assert study.compare(odd, "Right").improvement.value == 0
    pairs = study.comparisons()
    assert pairs.differ.tolist() == (pairs.second == odd).tolist()
    assert repr(study.network("Search", "lane", 1)) == repr(study.network(odd, "lane", 1))
    page = (folder / "out/report/index.html").read_text()
    assert odd not in page
    assert all(words in page for words in ("&lt;b&gt;", "IQM", "P(improvement)", "curves in lane"))
    assert "benchmark" not in page
    assert str(benchmark.load("out")) == str(study)
    script(folder, "mine", "index.html")
    with pytest.raises(FileExistsError):
        study.report(folder)


@pytest.mark.slow
@pytest.mark.usefixtures("no_report")
def test_a_study_grows_and_trains_only_what_is_new_or_has_changed(lane, folder):
    study_of({"A": leaning, "B": leaning}, seeds=1)
    assert len(trained()) == 1
    both = study_of([leaning, "OSLA"], objective=["win", "score"], episodes=12)
    assert list(both) == ["leaning (win)", "leaning (score)", "OSLA"]
    assert sorted(line[:3] for line in trained()) == ["0 s", "0 w", "1 s", "1 w"]
    assert len(both["leaning (win)"].table) == 24
    assert len(study_of([leaning], episodes=4).table) == 8
    assert len(trained()) == 4
    for count, (name, text) in enumerate([
        ("lane_lvl0.txt", "ppAg"), ("lane_lvl4.txt", "ppAg"), (lane, RULES.replace("10", "20")),
    ], 5):  # fmt: skip
        script(folder, text, name)
        last = study_of([leaning], seeds=1)
        assert len(trained()) == count
    assert set(last.table.score) == {20}


@pytest.mark.usefixtures("no_report")
@pytest.mark.parametrize(
    ("settings", "level", "tested", "held_out"),
    [
        ({"level": 4}, "4", {0, 1, 2, 3}, True),
        ({"test_level": {"LANE": [0]}}, "[1, 2, 3, 4]", {0}, True),
        ({"level": [0, 1], "test_level": [1, 2]}, "[0, 1]", {1, 2}, False),
    ],
)
def test_levels_are_held_out_or_the_study_says_that_they_are_not(
    lane, settings, level, tested, held_out
):
    study = study_of([leaning], seeds=1, episodes=1, **settings)
    assert f"win {level} " in trained()[0]
    assert set(study.table.level) == tested
    assert ("not held out" not in study.summary()) == held_out


@pytest.mark.usefixtures("no_report")
def test_generated_training_levels_that_cover_the_test_are_noticed():
    small = {"game": "Frogs", "episodes": 1, "seeds": 1}
    assert "held out" not in study_of([leaning], **small).summary()
    assert "held out" in study_of([leaning], level="generated:0-1000000", **small).summary()


@pytest.mark.slow
def test_the_benchmarks_games_keep_their_scale_and_their_folders(folder):
    study = study_of({"R": lambda task: "Random"}, "sistersavior", episodes=100, seeds=1)
    assert study["R"].iqm("score").value == pytest.approx(0)
    assert "benchmark 1" in study.summary()
    assert "own 100 test levels" in (folder / "out/report/index.html").read_text()
    assert not (folder / "out/players").exists()
    [own] = folder.glob("out/v1-1000000-*")
    assert benchmark.load(own).by_game().equals(study["R"].by_game())


@pytest.mark.usefixtures("no_report")
@pytest.mark.parametrize("settings", [{}, {"level": "a.txt", "test_level": "b.txt"}])
def test_a_run_needs_no_file_of_its_game_as_a_cluster_may_have_none(lane, folder, settings):
    def learn(task):
        for path in folder.glob("*.txt"):
            path.unlink()
        task.make_env().reset(seed=0)
        return "OSLA"

    script(folder, "pAg\n\nppAg", "a.txt")
    script(folder, "gAp", "b.txt")
    study = study_of({"Mine": learn}, seeds=1, episodes=2, **settings)
    assert study.table.outcome.tolist() == ["win", "win"]
    assert "held out" not in study.summary()


def improving(task):
    env, turn = task.make_env(), {"way": edsgym.vgdl.Action.LEFT}
    task.watch(lambda view, budget: turn["way"])
    while task.done < 1:
        env.reset(seed=task.seed)
        env.step(0)
        turn["way"] = edsgym.vgdl.Action.RIGHT if task.done > 0.55 else turn["way"]
    return "OSLA"


@pytest.mark.slow
@pytest.mark.parametrize("budget", [{"timesteps": 100}, {"seconds": 0.1}])
def test_a_plain_function_gives_a_held_out_curve(lane, budget):
    study = study_of([improving], **budget)
    for _, points in study.curves.groupby("training_seed"):
        assert (10 * points.done).astype(int).tolist() == list(range(10))
        assert points.test_win_rate.tolist() == [0] * 6 + [1] * 4
    assert len(study.figure("lane").axes[0].collections) == 1


def test_a_task_keeps_to_a_budget_of_seconds(monkeypatch):
    env = (task := benchmark.Task("Invest", None, 0, seconds=100)).make_env()
    monkeypatch.setattr(time, "process_time", iter(range(0, 999, 20)).__next__)
    env.reset(seed=0)
    with pytest.raises(ValueError, match="beyond its 100 seconds"):
        [env.step(0) for _ in range(9)]
    assert task.done > 1


@pytest.mark.slow
@pytest.mark.usefixtures("no_report")
def test_the_built_in_learners_keep_their_models_and_curves(lane):
    pytest.importorskip("stable_baselines3")
    study = study_of(["ppo", "Student+PUCT@20", "Student", "SB3"], seeds=1, timesteps=9000)
    assert set(study.curves.dropna(subset="test_score").agent) == {"PPO", "Student", "SB3"}
    assert study.by_game().win_rate["lane", "Student+PUCT@20"] == 1
    assert isinstance(study.network("PPO", "lane"), agents.Network)
    assert (study.run_folder("SB3", "lane") / "model.zip").exists()
    assert len(list(study.folder.glob("v1-*"))) == 3


@pytest.mark.slow
@pytest.mark.parametrize(
    ("game", "settings", "levels"),
    [
        ("mine.py:Ladder", {}, {"0"}),
        ("Shootout", {"test_level": 0}, {"0 seat 0 v Opponent", "0 seat 1 v Opponent"}),
        ("Territory", {"test_level": "idle"}, {"idle"}),
    ],
)
@pytest.mark.usefixtures("no_report")
def test_other_worlds_can_be_studied(folder, monkeypatch, game, settings, levels):
    pytest.importorskip("torch")
    monkeypatch.setattr("edsgym.players.DEFAULT_STEPS", 20)
    monkeypatch.setattr("edsgym.benchmark.task.TESTS", 2)
    script(folder, WORLD)
    tiny = edsgym.learning.Config(widths=(8,), envs=2, rollout=4)
    entrants = {"Mine": lambda task: task.train(config=tiny)}
    study = study_of(entrants, game, episodes=1, seeds=1, timesteps=16, **settings)
    assert set(study.table.level.astype(str)) == levels
    assert set(study.scales[study.games[0]]) == {"Random", "Council"}
    assert study.curves.test_score.notna().any()


@pytest.mark.parametrize(
    ("entrants", "settings", "words"),
    [
        (["Studnet"], {}, "a learner is PPO"),
        (["MCTS+PUCT"], {}, "MCTS is no learner"),
        (["PPO@500"], {}, "budget is the study's"),
        (["PPO", "ppo"], {}, "a name of its own"),
        ([], {}, "at least one"),
        (["PPO", "gone.net"], {}, "gone.net"),
        (["PPO"], {"objective": "points"}, '"win" or "score"'),
        (["PPO"], {"seconds": 1, "timesteps": 1}, "either seconds or timesteps"),
        (["PPO"], {"episodes": 0}, "episodes must be"),
        (["PPO"], {"level": {"Zelad": 0}}, "Zelda"),
        (["PPO"], {"level": 99}, "99"),
        (["PPO"], {"game": "Territory", "level": 0}, "no levels to train on"),
    ],
)
def test_a_mistake_is_named_before_anything_is_written(folder, entrants, settings, words):
    with pytest.raises((ValueError, OSError), match=words):
        study_of(entrants, **{"game": "Zelda"} | settings)
    assert not list(folder.iterdir())


@pytest.mark.slow
@pytest.mark.usefixtures("no_report")
def test_deceptive_stands_for_seven_games_with_unseen_levels(monkeypatch):
    monkeypatch.setattr("edsgym.players.DEFAULT_STEPS", 2)
    study = study_of(["Random"], games=["deceptive", "invest"], episodes=1)
    assert study.games == [*games.DECEPTIVE, *games.EXTRA_DECEPTIVE]
    assert study.table.level.str.endswith("seed 1000000").all()


def crashing(task):
    if task.seed == 0:
        os._exit(7)
    if task.seed == 1:
        raise KeyError("mine")
    return leaning(task)


@pytest.mark.slow
@pytest.mark.usefixtures("no_report")
def test_a_run_that_fails_in_a_worker_costs_the_others_nothing(lane, folder, caplog):
    with pytest.raises(ValueError, match=r"2 runs failed\. The first was .* ended with code 7"):
        study_of([crashing], seeds=3, workers=1)
    assert "KeyError: 'mine'" in caplog.text
    study = benchmark.load("out")
    assert "in crashing" in (study.run_folder("crashing", "lane", 1) / "error.txt").read_text()
    assert (study.unfinished, study.pooled, set(study.table.training_seed)) == (2, [], {2})
    assert "Unfinished: 2" in str(study)


@pytest.mark.slow
def test_a_lone_function_trains_in_this_process(lane):
    lock, seeds = threading.Condition(), []

    def learn(task):
        with lock:
            seeds.append(task.seed)
        return leaning(task)

    scores = study_of(learn, workers=1, seeds=1, episodes=1)
    assert (seeds, scores.by_game().wins["lane"]) == ([0], 1)


STOPPING = """
import os, pathlib, time
def learn(task):
    with open("trained.log", "a") as log:
        log.write(f"{task.seed} {os.getpid()}\\n")
    if task.seed == 1 and "NAPPING" in os.environ:
        time.sleep(60)
    return "OSLA"
learn.fingerprint = "v1"
"""


@pytest.mark.slow
@pytest.mark.skipif(not hasattr(signal, "SIGKILL"), reason="needs SIGKILL")
def test_a_killed_study_leaves_no_process_and_resumes(lane, folder, capsys):
    script(folder, STOPPING)
    words = "benchmark mine.py:learn Random --games lane.txt --episodes 2 --seeds 2 --quiet".split()
    command = [sys.executable, "-m", "edsgym", *words, "--workers", "1"]
    with subprocess.Popen(command, env=os.environ | {"NAPPING": "1"}, stderr=subprocess.PIPE) as it:
        while it.poll() is None and not ((folder / "trained.log").exists() and trained()[1:]):
            time.sleep(0.05)
        it.kill()
        assert it.communicate(timeout=30)[1] == b""  # the pipe closes once its workers have ended
    assert main(["report", "benchmark"]) == 0
    assert "Unfinished: 2 runs" in capsys.readouterr().out
    assert main([*words, "--workers", "0"]) == 0
    assert [line[0] for line in trained()] == ["0", "1", "1"]
    assert "Unfinished" not in capsys.readouterr().out


@pytest.mark.slow
@pytest.mark.usefixtures("no_report")
def test_the_same_call_runs_on_a_dask_cluster(lane):
    distributed = pytest.importorskip("distributed")

    def learn(task):
        (task.folder / "mine.txt").write_text(str(task.folder))
        return leaning(task)

    settings = {"n_workers": 1, "threads_per_worker": 2, "dashboard_address": "127.0.0.1:0"}
    with (
        distributed.LocalCluster(host="127.0.0.1", scheduler_port=0, **settings) as cluster,
        distributed.Client(cluster),
        joblib.parallel_config("dask"),
    ):
        study = study_of({"Mine": learn}, workers=None)
    assert len({line.split()[-1] for line in trained()}) == 2  # CPU time is a whole process's
    run = study.run_folder("Mine", "lane", 1)
    assert str(study.folder.resolve()) not in str(pathlib.Path((run / "mine.txt").read_text()))
    assert tournament.load(run).episode("Player", "lane", 3).scores[0] == 10
    assert study.table.equals(study_of({"Mine": learn}, out="here").table)
    study_of({"Mine": learn})
    assert len(trained()) == 4


@pytest.mark.parametrize("text", ["{", '{"format": 2}', '{"format": 3}'])
def test_a_damaged_record_is_named(folder, text):
    script(folder, text, "study.json")
    with pytest.raises(ValueError, match=r"study\.json (is damaged|has format 3)"):
        benchmark.load(folder)


@pytest.mark.slow
def test_steps_are_written_as_the_trainer_takes_them(lane):
    def failing(task):
        raise ValueError(f"{task.timesteps!r} steps")

    with pytest.raises(ValueError, match=r"^1000 steps$"):
        study_of(failing, timesteps=1e3)
    with pytest.raises(ValueError, match=r"no run of the study in .* has ended yet"):
        _ = benchmark.load("out").table
