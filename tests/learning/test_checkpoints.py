"""The trainer resumes its own work, and never another's."""

import dataclasses
import logging
import shutil

import numpy as np
import pytest
from own_worlds import WORLD
from paths import SAVED, script

import edsgym
from edsgym.cli import main

pytestmark = pytest.mark.usefixtures("folder")


@pytest.fixture
def learning():
    pytest.importorskip("torch")
    return edsgym.learning


def interrupted(learning, game, config=None, **keywords):
    """The steps that a run starts from. It is stopped after one more update."""
    config = config or learning.Config(widths=(8,), envs=4, rollout=4)
    usual = {"timesteps": 10**5, "out": "a.net", "progress": False, "workers": 0, "config": config}
    trainer = learning.Trainer(game, **usual | keywords)
    start, iterate = trainer.steps, trainer._iterate

    def once():
        if trainer.steps > start:
            raise KeyboardInterrupt
        return iterate()

    trainer._iterate = once
    with pytest.raises(KeyboardInterrupt):
        trainer.run()
    return start


LEVEL = "wwwww\nwgAkw\nwwwww"
LEVELS = f"{LEVEL}\n\n{LEVEL}"
TEACHER = "def voice(view, budget): return view.actions[1]"
READER = "def voice(view, budget): return int(__import__('pathlib').Path('n').read_text())"
CHANGES = {
    "a level": ("a.txt", LEVEL, "gAk", "kAg", {"game": "Bait", "level": "a.txt"}),
    "one of many": ("a.txt", LEVELS, "gAk", "kAg", {"game": "Bait", "level": "a.txt:1"}),
    "rules": ("mine.py", WORLD, "PRIZE = 1", "PRIZE = 9", {"game": "mine.py:Ladder"}),
    "a teacher": ("mine.py", TEACHER, "[1]", "[2]", {"game": "Bait", "teacher": "mine.py:voice"}),
    "its file": ("n", "1", "1", "2", {"game": "Shootout", "opponent": "reader.py:voice"}),
}  # fmt: skip


@pytest.mark.slow
@pytest.mark.parametrize("what", CHANGES)
def test_a_checkpoint_resumes_only_while_all_is_the_same(learning, folder, what, caplog):
    from edsgym.players import Entrant

    def start():
        players = {n: Entrant(keywords[n]).loaded() for n in {"teacher", "opponent"} & {*keywords}}
        return interrupted(learning, **keywords | players)

    name, text, old, new, keywords = CHANGES[what]
    script(folder, READER, "reader.py")
    script(folder, text, name)
    assert start() == 0 < start()
    script(folder, text.replace(old, new), name)
    with caplog.at_level(logging.WARNING):
        assert start() == 0
    assert "is kept and not resumed" in caplog.text
    assert start() > 0
    assert len(list(folder.glob("a.runs/*/checkpoint*"))) == 2


def test_a_checkpoint_is_found_when_config_gains_a_field(learning, caplog):
    grown = dataclasses.make_dataclass(
        "Config", [("patience", int, 3)], bases=(learning.Config,), frozen=True
    )
    small = {"widths": (8,), "envs": 4, "rollout": 4}
    interrupted(learning, "Bait")
    assert interrupted(learning, "Bait", grown(**small)) > 0
    assert interrupted(learning, "Bait", grown(**small, patience=4)) == 0
    assert "its patience is 3" in caplog.text


@pytest.mark.slow
@pytest.mark.parametrize("name", ["checkpoint-1", "checkpoint-2"])
def test_a_saved_checkpoint_resumes(learning, folder, name):
    shutil.copytree(SAVED / name / "mine.runs", "mine.runs")
    settings = {"radius": 1, "timesteps": 100_000, "teacher": "OLETS", "teacher_steps": 20}
    settings |= {"config": learning.Config(widths=(4,), envs=8, rollout=8), "out": "mine.net"}
    assert learning.Trainer("Butterflies", seed=4, **settings).steps == 0
    trainer = learning.Trainer("Butterflies", seed=3, progress=False, **settings)
    assert 90_000 <= trainer.steps < 91_000
    trainer.run()
    assert [each.name for each in folder.glob("mine.runs/[!.]*")] == ["1"]
    assert not list(folder.glob("mine.runs/1/checkpoint*"))


@pytest.mark.parametrize("size", [0, 100, 30_000, -10])
def test_a_half_copied_checkpoint_is_named_in_one_line(learning, folder, size, capsys):
    interrupted(learning, "Bait", learning.Config())
    [path] = folder.glob("a.runs/1/checkpoint*")
    path.write_bytes(path.read_bytes()[:size])
    assert main("train Bait --timesteps 100000 --out a.net --quiet".split()) == 1
    [line] = capsys.readouterr().err.splitlines()
    assert "cannot resume from" in line
    assert "copy it again" in line


def test_a_second_equal_training_is_refused_while_the_first_runs(learning, folder):
    def make():
        return learning.Trainer("Bait", timesteps=1, out="a.net", progress=False)

    first, second = make(), make()
    iterate = first._iterate

    def meanwhile():
        for start in (make, second.run):
            with pytest.raises(ValueError, match="already running"):
                start()
        return iterate()

    first._iterate = meanwhile
    first.run()
    assert [each.name for each in folder.glob("a.runs/[!.]*")] == ["1"]


@pytest.mark.parametrize(
    "setting",
    [{"outcome_reward": 100}, {"shared": True}, {"observation": "full"}, {"teacher_steps": 5}],
)
def test_a_setting_that_would_have_no_effect_is_refused(learning, setting):
    with pytest.raises(ValueError, match=next(iter(setting))):
        learning.train("Bait", timesteps=1, **setting)


def test_a_network_of_another_shape_is_refused_as_a_start(learning, folder):
    script(folder, WORLD)
    network = learning.train("mine.py:Ladder", timesteps=1, progress=False)
    script(folder, WORLD.replace("Discrete(2)", "Discrete(3)"))
    with pytest.raises(ValueError, match="actions=2 there, not 3"):
        learning.Trainer("mine.py:Ladder", init=network)
    network = learning.Trainer("Bait", radius=2).network()
    with pytest.raises(ValueError, match="radius=2 there, not 3"):
        learning.Trainer("Bait", init=network, radius=3)
    with pytest.raises(ValueError, match="widths="):
        learning.Trainer("Bait", init=network, config=learning.Config(widths=(8,)))


def test_a_teacher_needs_no_workers(learning):
    assert main("train Bait --timesteps 1 --teacher OSLA --workers 0 --quiet".split()) == 0


@pytest.mark.slow
def test_a_run_with_numpys_numbers_resumes(learning):
    """Torch reads none of them back, as their pickles run code."""

    def note(trainer):
        trainer.curve.points[-1]["mine"] = np.float32(0.5)

    sizes = {"widths": np.array([8]), "envs": np.int64(4), "rollout": 4}
    swept = learning.Config(**sizes, learning_rate=np.logspace(-3, -2, 2)[1])
    assert interrupted(learning, "Bait", swept, callback=note) == 0
    assert interrupted(learning, "Bait", swept) > 0
    typed = learning.Config(widths=(8,), envs=4, rollout=4, learning_rate=0.01)
    assert interrupted(learning, "Bait", typed) > 0


@pytest.mark.slow
def test_a_networks_usual_file_has_a_name_that_windows_takes(learning, folder):
    script(folder, f"{WORLD}\nLadder.name = 'Up: 1/2?'")
    assert main(["train", "mine.py:Ladder", "--timesteps", "9", "--envs", "2", "--quiet"]) == 0
    assert [each.name for each in folder.glob("*.net")] == ["up_ 1_2_.net"]
