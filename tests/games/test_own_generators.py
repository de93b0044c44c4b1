"""A user's game with a level generator of its own."""

import pickle
import random
from pathlib import Path

import gymnasium as gym
import pytest
from tiny import MAZE

import edsgym
from edsgym import benchmark, games, tournament, vgdl
from edsgym.benchmark.splits import Split
from edsgym.cli import main
from edsgym.fingerprint import Fingerprint
from edsgym.games.generators import generate
from edsgym.scripts import object_in

SCRIPT = f"""
from edsgym import vgdl

def corridor(rng, difficulty):
    cells = ["."] * (4 + round(6 * difficulty))
    cells[0], cells[rng.integers(2, len(cells))] = "A", "g"
    return ["w" * (len(cells) + 2), ["w", *cells, "w"], "w" * (len(cells) + 2)]

game = vgdl.Game(vgdl.parse_rules({MAZE!r}), "my_maze2", generator=corridor)
"""
EDIT = "(2,", "(3,"  # of the generator


@pytest.fixture
def own(tmp_path, monkeypatch):
    """Writes the user's script, with any edit, and gives its game."""
    monkeypatch.chdir(tmp_path)

    def write(old="", new=""):
        Path("mine.py").write_text(SCRIPT.replace(old, new))
        return object_in("mine.py", "game")

    return write


def with_generator(function):
    return vgdl.Game(vgdl.parse_rules(MAZE), "maze", generator=function)


def test_an_environment_draws_levels_that_their_names_find_again(own):
    env = gym.make("eds/VGDL-v0", game=own(), level=games.Generated(difficulty=(0, 1)))
    found = {}
    for seed in range(30):
        name = env.reset(seed=seed)[1]["level"]
        found[name] = env.unwrapped.state.level
    assert len({level.width for level in found.values()}) > 4
    for name, level in found.items():
        assert name.startswith("my_maze2 seed ")
        env.reset(options={"level": name})
        assert env.unwrapped.state.level == level == own().level(name)
    assert generate(own(), 7, 1) == own().level("my_maze2 seed 7 (difficulty 1)")
    with pytest.raises(ValueError, match="is not a level of my_maze2"):
        env.reset(options={"level": "Zelda seed 7"})


def test_a_vector_draws_anew_for_each_episode(own):
    envs = gym.make_vec("eds/VGDL-v0", 4, game=own(), level="generated")
    names = set(envs.reset(seed=0)[1]["level"])
    for _ in range(40):
        names.update(envs.step([4] * 4)[4]["level"])
    assert len(names) > 16


def test_a_state_can_be_pickled_though_its_generator_cannot():
    state = with_generator(lambda rng, difficulty: "\nwwww\nwAgw\nwwww\n").start("maze seed 1")
    assert pickle.loads(pickle.dumps(state)) == state
    assert state.level.rows == ("wwww", "wAgw", "wwww")


@pytest.mark.parametrize(
    ("function", "cause"),
    [
        ("corridor", r"a function of \(rng, difficulty\)"),
        (lambda rng, difficulty: None, "a generator returns a level's text"),
        (lambda rng, difficulty: ["A" + "".join(random.choices(".c", k=99))], "two different"),
        (lambda rng, difficulty: ["A?"], r"maze seed \d+, line 1: '\?' in column 2"),
        (None, "maze is not built in, and has no generator; give it one"),
    ],
)
def test_a_fault_of_the_generator_is_named(function, cause):
    with pytest.raises((TypeError, ValueError), match=cause):
        gym.make("eds/VGDL-v0", game=with_generator(function), level="generated")


def test_a_fingerprint_follows_the_generator(own):
    def digest(*edit):
        return Fingerprint(edsgym.make_game(own(*edit), level="generated")).digest

    assert digest() == digest("def corridor", "# A comment.\ndef corridor") != digest(*EDIT)


@pytest.mark.slow
def test_a_command_takes_the_game_from_its_script(own, capsys):
    own()
    assert main("solve mine.py:game --level generated:0-2 --workers 2 --seconds 20".split()) == 0
    printed = capsys.readouterr().out
    assert "my_maze2, level my_maze2 seed 2: won" in printed
    assert "Won 3 of 3" in printed


@pytest.mark.slow
def test_a_tournament_plays_its_levels_in_workers_and_notices_a_change(own):
    settings = {"levels": "generated:0-5", "steps": 50, "workers": 2, "progress": False}
    table = tournament.run("out", ["OLETS"], [own()], **settings).table
    assert sorted(table.level) == [f"my_maze2 seed {seed}" for seed in range(6)]
    assert (table.outcome == "win").all()
    with pytest.raises(ValueError, match="my_maze2"):
        tournament.run("out", ["OLETS"], [own("(4 +", "(5 +")], **settings)


@pytest.mark.slow
def test_the_trainer_learns_on_its_levels_and_notices_a_change(own):
    pytest.importorskip("torch")
    from edsgym import learning

    settings = {"level": "generated", "test_level": "generated:0-3", "timesteps": 2000}
    settings |= {"out": "a.net", "workers": 1, "progress": False}
    first, same, other = (learning.Trainer(own(*edit), **settings) for edit in [(), (), EDIT])
    digests = [each.run_folder._identity.digest for each in (first, same, other)]
    assert digests[0] == digests[1] != digests[2]
    first.run()
    assert first.game.sample.level.name.startswith("my_maze2 seed ")
    assert "test_win_rate" in first.curve.points[-1]


def remembers_its_levels(task):
    env = task.make_env()
    names = [env.reset(seed=seed)[1]["level"] for seed in range(3)]
    (task.folder / "names.txt").write_text("\n".join(names))
    return "OLETS@50"


@pytest.mark.slow
def test_a_study_trains_and_tests_on_its_levels_and_notices_a_change(own):
    settings = {"timesteps": 64, "seeds": 2, "episodes": 3, "workers": 2, "progress": False}
    benchmark.run("study", remembers_its_levels, games=[own()], **settings)
    assert len(runs := list(Path("study").rglob("names.txt"))) == 2
    for edit, is_kept in [((), True), (EDIT, False)]:
        stem = Split(edsgym.make_game(own(*edit)), None, None, 3, "Random").stem
        assert runs[0].parent.name.startswith(stem) == is_kept
    assert runs[0].read_text().count("my_maze2 seed ") == 3
    assert "my_maze2 seed 1000002" in runs[0].with_name("results.csv").read_text()
