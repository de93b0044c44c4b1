"""The benchmark of one learner: its budget, its scale and its folders."""

import json
import shutil

import pandas as pd
import pytest
from paths import SAVED, script

import edsgym
from edsgym import benchmark, tournament
from edsgym.benchmark.scores import reference
from edsgym.cli import main

pytestmark = pytest.mark.usefixtures("folder")

LEARNER = """
import json, pathlib
def learn(task):
    with open("trained.log", "a") as log:
        log.write("x")
    action = json.loads(pathlib.Path("config").with_suffix(".json").read_text())
    return lambda view, budget: action
"""


def score(folder, learner="mine.py:learn"):
    settings = {"games": "Sistersavior", "timesteps": 1000, "seeds": 1, "episodes": 2, "workers": 0}
    scores = benchmark.run("out", learner, progress=False, **settings)
    return scores, len((folder / "trained.log").read_text())


def test_a_learner_is_trained_again_when_its_file_or_the_release_changes(
    folder, monkeypatch, caplog
):
    script(folder, LEARNER)
    for action, trained in [(0, 1), (0, 1), (1, 2), (0, 2)]:
        (folder / "config.json").write_text(str(action))
        assert score(folder)[1] == trained
    assert "config.json has changed" in caplog.text
    assert "kept 1 finished runs" in caplog.text
    monkeypatch.setattr(edsgym, "__version__", "9.0.0")
    scores, trained = score(folder)
    assert trained == 3
    assert "mine.py:learn, edsgym 9.0.0" in str(scores)
    records = [json.loads(each.read_text()) for each in sorted(folder.glob("out/*/learner.json"))]
    assert [(each["learner"], each["version"]) for each in records][-1] == (
        "mine.py:learn",
        "9.0.0",
    )
    (folder / "out/study.json").unlink()  # as in 0.3.0
    with pytest.raises(ValueError, match="several learners"):
        benchmark.load("out")


@pytest.mark.parametrize("name", ["benchmark-1", "benchmark-2"])
def test_a_saved_benchmark_opens_and_is_left_as_it_was(folder, name):
    [old] = shutil.copytree(SAVED / name, folder / "out").iterdir()
    script(folder, LEARNER)
    (folder / "config.json").write_text("0")
    assert score(folder)[1] == 1
    scores = benchmark.load(old)
    assert (len(scores.table), scores.by_game().score["Sistersavior"]) == (100, 4.08)
    assert "1,000 steps" in str(scores)


def test_a_saved_study_opens_whole():
    study = benchmark.load(SAVED / "study-2")
    assert list(study) == ["Mine", "Search", "Random"]
    assert (study.unfinished, len(study.table), study.scales["lane"].keys()) == (
        0,
        6,
        {"Random", "Council"},
    )
    assert study.curves.test_score.notna().any()
    assert study.network("Mine", "lane").actions == 6
    assert tournament.load(study.run_folder("Search", "lane")).episode("Player", "lane", 3).actions


def test_a_file_that_was_read_just_before_a_kill_still_counts(folder, monkeypatch):
    script(folder, LEARNER)
    (folder / "config.json").write_text("0")
    with monkeypatch.context() as killed:
        killed.setattr("edsgym.benchmark.runner.note_files", lambda *_: None)
        score(folder)
    (folder / "config.json").write_text("1")
    assert score(folder)[1] == 2


@pytest.mark.slow
def test_the_benchmark_runs_a_users_learner_once(tmp_path, capsys):
    (tmp_path / "mine.py").write_text("""
def learn(task):
    envs = task.make_vec(2)
    assert int(envs.reset(seed=task.seed)[1]["level"][0].split()[-1]) < 10_000
    envs.step([0, 0])
    print("learning", task.game, task.seed, task.taken)
    return "Random"
""")
    command = f"benchmark {tmp_path}/mine.py:learn --games frogs --out {tmp_path} --seeds"
    assert main([*command.split(), "1"]) == main([*command.split(), "2"]) == 0
    printed = capsys.readouterr().out
    assert [line for line in printed.splitlines() if "learning" in line] == [
        "learning Frogs 0 2",
        "learning Frogs 1 2",
    ]
    assert "IQM of normalised wins: 0.00 (an interval needs" in printed.split("seeds: 2")[1]


@pytest.mark.parametrize("make", ["make_env", "make_vec"])
def test_a_tasks_environments_keep_to_the_budget(make):
    task = benchmark.Task("Invest", 20, 0)
    env = task.make_env() if make == "make_env" else task.make_vec(1)
    env.reset(seed=0)
    with pytest.raises(ValueError, match="beyond its budget of 20"):
        [env.step(0 if make == "make_env" else [0]) for _ in range(30)]
    assert task.taken == 22


@pytest.mark.slow
@pytest.mark.parametrize("game", ["Invest", "Zelda"])
def test_the_reference_has_what_random_scores(game, tmp_path):
    table = benchmark.play_test_levels(tmp_path, "Random", game, workers=0)
    found = {"wins": (table.outcome == "win").mean(), "score": table.score.mean()}
    assert found == pytest.approx(reference()[game]["Random"])


def test_the_reference_stays_that_of_version_1_though_council_changes():
    assert reference()["Zelda"]["Council"] == pytest.approx({"wins": 0.99, "score": 3.71})


def test_the_interquartile_mean_drops_the_best_and_the_worst_quarter():
    rates = {"Frogs": 0.0, "Sistersavior": 0.3, "Zelda": 0.5, "Aliens": 1.0}
    rows = [
        (game, level, 0, "win" if level < 100 * rate else "loss", 0.0)
        for game, rate in rates.items()
        for level in range(100)
    ]
    table = pd.DataFrame(rows, columns=["game", "level", "training_seed", "outcome", "score"])
    estimate = benchmark.Scores(pd.concat([table, table.assign(training_seed=1)])).iqm()
    middle = [
        (rates[game] - wins["Random"]["wins"]) / (wins["Council"]["wins"] - wins["Random"]["wins"])
        for game, wins in reference().items()
        if game in ("Sistersavior", "Zelda")
    ]
    assert estimate.value == pytest.approx(sum(middle) / 2)
    assert estimate.high - estimate.low == pytest.approx(2 * 1.96 * 0.035, abs=0.02)
    assert "Butterflies" not in benchmark.Scores(table.assign(game="Butterflies")[:100]).normalised(
        "score"
    )
