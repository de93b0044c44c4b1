"""A tournament reuses a game only if all that settled it is the same, and then it always does."""

import json
import logging
import os
import pickle
import random
import shutil
import subprocess
import sys
import threading

import gymnasium as gym
import numpy as np
import pytest
from own_worlds import WORLD
from paths import SAVED, script
from studies import games_played, play
from worlds import EXAMPLE, connect_four

import edsgym
from edsgym import agents, tournament
from edsgym.cli import main
from edsgym.tournament import migration

pytestmark = pytest.mark.usefixtures("folder")


def action_of(results, agent="mine"):
    return results.opinions(agent, "Hungrybirds")[0].action


def in_a_new_process(code):
    done = subprocess.run([sys.executable, *code], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done


# Each plays the action that is in the file `data/w.txt`, or else 0.
READERS = {
    "on first use": """
class voice:
    action = None
    def __call__(self, view, budget):
        if self.action is None:
            self.action = int(np.loadtxt(os.path.join("data", "w" + ".txt")))
        return self.action
""",
    "as the file runs": "ACTION = int(Path('data/w.txt').read_text())\nvoice = lambda v, b: ACTION",
    "through a cache": """
@functools.cache
def load(): return int(Path("data", "w").with_suffix(".txt").read_text())
def voice(view, budget): return load()
""",
    "unheard": "def voice(v, b): return _once('data/w.txt')\n"
    "_once = functools.cache(lambda n: int(subprocess.check_output(['cat', n])))",
    "and writes it again": """
def voice(view, budget):
    if not view.tick:
        Path("data/w.txt").write_text(Path("data/w.txt").read_text() + " ")
    return int(Path("data/w.txt").read_text())
""",
}
IMPORTS = "import functools, os, subprocess\nfrom pathlib import Path\nimport numpy as np\n"


@pytest.mark.slow
@pytest.mark.parametrize("workers", [0, 1])
@pytest.mark.parametrize("how", READERS)
def test_an_agent_plays_again_when_a_file_that_it_reads_changes(folder, how, workers):
    if how == "unheard" and not shutil.which("cat"):
        pytest.skip("needs cat")
    (folder / "data").mkdir()
    entrants = {"mine": f"{script(folder, IMPORTS + READERS[how])}:voice", "Random": "Random"}
    for action, played in [(1, 2), (None, 2), (2, 3), (None, 3)]:
        if action:
            (folder / "data/w.txt").write_text(str(expected := action))
        results = play(folder / "out", entrants, workers=workers)
        assert (action_of(results), games_played(folder / "out")) == (expected, played)
    both = tournament.load(folder / "out", folder / "out/earlier/1")
    assert {row.agent for row in both.rows} == {"Random", "mine (out)", "mine (earlier 1)"}


class Loader:
    def __init__(self, stem):
        self.stem = stem

    def __call__(self, view, budget):
        return int(np.load(self.stem + ".npy"))


@pytest.mark.slow
def test_only_the_agent_whose_file_changed_plays_again_also_as_a_rival(folder):
    entrants = {"a": Loader("a"), "b": Loader("b")}
    for name in "aba":
        np.save(name, len(os.listdir()))
        if os.path.exists("b.npy"):
            play(folder / "out", entrants, "Shootout")
    earlier = tournament.load(folder / "out/earlier/1").rows
    assert len(earlier) == 6
    assert all(row.agent == "a" or row.level.endswith("v a") for row in earlier)


def newest(view, budget):
    return len(os.listdir("saves"))


def optional(view, budget):
    return int(os.path.exists("saves/1.npy"))


def from_the_environment(view, budget):
    return int(os.environ.get("ACTION_OF_MINE", "0"))


@pytest.mark.slow
@pytest.mark.parametrize("voice", [newest, optional, from_the_environment])
def test_a_new_file_or_variable_is_a_change(folder, voice, monkeypatch):
    (folder / "saves").mkdir()
    assert action_of(play("out", {"mine": voice})) == 0
    (folder / "saves/1.npy").touch()
    monkeypatch.setenv("ACTION_OF_MINE", "1")
    assert action_of(play("out", {"mine": voice})) == 1


def logs(view, budget):
    with open("calls.log", "a") as file:
        file.write("x")
    return 0


@pytest.mark.slow
def test_a_log_is_no_change_and_a_resume_says_what_it_kept(folder, caplog):
    play("out", logs)
    (folder / "calls.log").write_text("")
    with caplog.at_level(logging.WARNING):
        play("out", logs, runs=3)
    assert "kept 1 finished games, and 2 are left" in caplog.text
    assert games_played(folder / "out") == 3


USAGE, REPLIES = {"calls": 0}, []


def remembers(view, budget):
    USAGE["calls"] += 1
    REPLIES.append(USAGE["calls"] % 1)
    return REPLIES[-1]


class Chatty:
    def __init__(self, patience=1.0):
        self.tokens, self.cache, self.patience = 0, {}, patience

    def __call__(self, view, budget):
        if view.tick not in self.cache:
            self.tokens += 10
            self.cache[view.tick] = view.actions[view.tick % 2]
        return self.cache[view.tick] * (self.patience > 0)

    def cost(self):
        return self.tokens / 1000


@pytest.mark.slow
@pytest.mark.parametrize(("agent", "workers"), [(remembers, 0), (Chatty(), 0), (Chatty(), 1)])
def test_what_an_agent_gathers_by_playing_is_no_change(folder, agent, workers):
    for name in ("out", "other", "out"):
        play(name, {"mine": agent}, workers=workers)
        if isinstance(agent, Chatty):
            env = gym.make("eds/Hungrybirds-v0")
            agents.make(agent, env).predict(env.reset()[0])
            assert agent.cost()
    assert games_played(folder / "out") == 1


class Learner:
    def __init__(self):
        self.values, self.rows, self.epsilon = {}, {}, 0.5

    def __call__(self, view, budget):
        self.epsilon *= 0.9
        if view.tick not in self.values:
            self.values[view.tick] = len(view.actions) * 0
        if view.tick not in self.rows:
            self.rows[view.tick] = [0] * 2
        return self.values[view.tick] + self.rows[view.tick][0] + (self.epsilon > 1)

    def learn(self, tick):
        self.values[tick] = 1


@pytest.mark.slow
@pytest.mark.parametrize(
    "change",
    [
        lambda agent: agent.learn(0),
        lambda agent: vars(agent)["rows"].update({0: [1, 0]}),
        lambda agent: setattr(agent, "epsilon", 9),
    ],
)
def test_weights_and_settings_count_although_play_alters_them_too(change):
    agent = Learner()
    assert action_of(play("out", {"mine": agent})) == 0
    change(agent)
    assert action_of(play("out", {"mine": agent})) == 1


class Friend:
    def __init__(self, action):
        self.action, self.friends = action, set()

    def __call__(self, view, budget):
        return min(each.action for each in self.friends)


@pytest.mark.slow
def test_objects_that_name_each_other_in_sets_play(folder):
    for action, played in [(1, 1), (1, 1), (2, 2)]:
        one, other = Friend(0), Friend(action)
        one.friends, other.friends = {other}, frozenset({one})
        assert action_of(play("out", {"mine": one})) == action
        assert games_played(folder / "out") == played


@pytest.mark.slow
def test_lambdas_on_one_line_are_told_apart():
    for action, voice in enumerate([lambda view, budget: 0, lambda view, budget: 1]):
        assert action_of(play("out", {"mine": voice})) == action


class Noisy:
    def __init__(self, rng):
        self.rng = rng

    def __call__(self, view, budget):
        return view.actions[int(self.rng.random() * 5)]


@pytest.mark.slow
@pytest.mark.parametrize("kind", [random.Random, np.random.RandomState, np.random.default_rng])
def test_an_agents_own_generator_differs_between_runs_and_repeats(folder, kind):
    def moves(name, seed, workers):
        results = play(name, {"mine": Noisy(kind(seed))}, runs=2, workers=workers)
        return [[n.action for n in results.opinions(*row.key)] for row in results.rows]

    first, second = moves("a", 1, 0)
    assert first != second
    assert moves("b", 1, 1) == [first, second] != moves("b", 2, 0)
    assert moves("c", None, 0) == moves("d", None, 0)


@pytest.mark.slow
def test_code_that_was_edited_after_it_loaded_is_not_taken_for_the_edit(folder):
    script(folder, "def voice(view, budget): return 1")
    run = (
        "from edsgym import tournament; tournament.run('out', mine.voice, 'Hungrybirds', levels=0)"
    )
    edit = "open('mine.py', 'w').write('def voice(view, budget): return  2')"
    in_a_new_process(["-c", f"import mine; {edit}; {run}"])
    assert action_of(tournament.load("out"), "voice") == 1
    assert "may have changed" in in_a_new_process(["-c", f"import mine; {run}"]).stderr
    assert action_of(tournament.load("out"), "voice") == 2


def test_scripts_do_not_get_each_others_neighbours(folder):
    for action in (1, 2):
        (own := folder / str(action)).mkdir()
        script(own, f"ACTION = {action}", "neighbour.py")
        script(own, "import neighbour\ndef voice(view, budget): return neighbour.ACTION")
    results = play("out", {"1": "1/mine.py:voice", "2": "2/mine.py:voice"})
    assert [action_of(results, name) for name in "12"] == [1, 2]


@pytest.mark.slow
@pytest.mark.parametrize(
    "edit", [("PRIZE = 1", "PRIZE = 100"), ("== 30),", "== 30) * 9,"), ("int = 0", "int = 1")]
)
def test_a_world_whose_rare_rule_changes_is_refused_also_on_new_levels(folder, edit):
    script(folder, WORLD)
    assert play("out", "mine.py:up", "mine.py:Ladder").rows[0].score == 1
    script(folder, "# A ladder.\n" + WORLD)
    play("out", "mine.py:up", "mine.py:Ladder")
    assert games_played(folder / "out") == 1
    script(folder, WORLD.replace(*edit, 1))
    for level in (0, 1):
        with pytest.raises(ValueError, match="Ladder changed in its code"):
            play("out", {"twin": "mine.py:up"}, "mine.py:Ladder", levels=[level])


def test_a_world_whose_file_changes_is_refused(folder):
    script(folder, WORLD.replace("PRIZE *", "int(__import__('pathlib').Path('p').read_text()) *"))
    (folder / "p").write_text("1")
    play("out", "Random", "mine.py:Ladder")
    (folder / "p").write_text("9")
    with pytest.raises(ValueError, match="its file p did"):
        play("out", "Random", "mine.py:Ladder")


@pytest.mark.slow
def test_agents_and_worlds_of_a_notebook_resume_in_another_kernel(folder):
    nbclient = pytest.importorskip("nbclient")
    import nbformat

    agent = """
import functools
@functools.cache
def best(height): return 1 if height < 1 else best(height - 1)
class Mine:
    def act(self, state, player): return best(state.height) * ACTION
"""
    run = "edsgym.tournament.run('out', Mine(), Ladder(), workers=1, progress=False).rows[0].score"

    def scores(*cells):
        notebook = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, cells)))
        nbclient.execute(notebook, cwd=folder, allow_errors=True)
        outputs = (each for cell in notebook.cells for each in cell.outputs)
        return [n.get("evalue") or n.data["text/plain"] for n in outputs if "text" not in n]

    assert scores(WORLD, agent, "ACTION = 1", run, agent, run) == ["1.0"] * 2
    assert games_played(folder / "out") == 1
    found = scores("1;", agent, WORLD, "ACTION = 1", run, "ACTION = 0", run, "PRIZE = 5", run)
    assert (found[:2], games_played(folder / "out")) == (["1.0", "0.0"], 2)
    assert "Ladder changed" in found[2]


@pytest.mark.slow
def test_a_world_without_source_is_known_in_its_process_and_played_again_in_another(folder):
    run = "edsgym.tournament.run('out', up, Ladder(), workers=0)"
    code = ["-c", f"exec(compile({WORLD!r}, '<cell>', 'exec')); {run}; {run}"]
    for played in (1, 2):
        in_a_new_process(code)
        assert games_played(folder / "out") == played
    assert len(tournament.load("out/earlier/1").rows) == 1


def test_an_environment_from_a_file_is_pickled_for_any_process(folder):
    env = edsgym.envs.aec_env(f"{EXAMPLE}:ConnectFour")
    env.reset(seed=0)
    env.step(3)
    for thing in (env, env.clone_state()):
        (folder / "it").write_bytes(pickle.dumps(thing))
        code = "import pickle; it = pickle.load(open('it', 'rb')); print(getattr(it, '_state', it))"
        assert in_a_new_process(["-c", code]).stdout.strip() == str(env.game_state).strip()


def first(view, budget):
    return view.actions[1]


class Last:
    def act(self, state, player):
        return state.legal_actions(player)[-1]


FORMAT_2 = {
    "tournament-2": (
        {"OLETS": "OLETS", "Council": "Council", "Mine": first}, "Butterflies",
        {"levels": [0, 4], "steps": 60}, {"Council", "Mine"},
    ),
    "tournament-pairs-2": (
        {"MCTS": "MCTS", "Last": Last()}, connect_four.ConnectFour,
        {"levels": None, "steps": 30}, {"MCTS", "Last"},
    ),
    "tournament-worlds-2": (
        "Random", [edsgym.make_game("Territory", turns=6), "Tennis"],
        {"levels": {"Tennis": "Trickster"}, "steps": 30}, set(),
    ),
}  # fmt: skip


@pytest.mark.slow
@pytest.mark.parametrize("name", FORMAT_2)
def test_a_folder_of_format_2_opens_replays_and_resumes(folder, name):
    entrants, games, settings, played_again = FORMAT_2[name]
    old = tournament.load(shutil.copytree(SAVED / name, folder / "old"))
    changed = played_again & {"Council", "MCTS"}  # in Connect Four, MCTS now expects the best reply
    for row in old.rows:
        assert list(old.replay(*row.key))[-1].tick == row.ticks
        assert row.agent in changed or name == "tournament-pairs-2" or old.opinions(*row.key)
    assert main(["report", "old"]) == 0
    lines = (table := folder / "old/results.csv").read_text().splitlines(keepends=True)
    table.write_text("".join(lines[:-1]))
    expected = play("new", entrants, games, **settings) if changed else old
    assert play("old", entrants, games, **settings).rows == expected.rows
    moved = tournament.load("old/earlier/1").rows if played_again else []
    assert moved == [row for row in old.rows[:-1] if row.agent in played_again]
    played = games_played(folder / "old")
    assert played == len(old.rows) + len(moved) + 1
    play("old", entrants, games, **settings)
    assert games_played(folder / "old") == played


def test_a_folder_of_format_3_opens_and_resumes(folder):
    old = tournament.load(shutil.copytree(SAVED / "tournament-3", folder / "old"))
    assert json.loads((folder / "old/settings.json").read_text())["format"] == 3
    assert [list(old.replay(*row.key))[-1].tick for row in old.rows] == list(old.table.ticks)
    assert play("old", "OLETS").rows == old.rows
    assert games_played(folder / "old") == 2


class Client:
    def __init__(self):
        self.lock, self.tokens = threading.Lock(), 0

    def __call__(self, view, budget):
        with self.lock:
            self.tokens += 1
        return 1


@pytest.mark.parametrize("workers", [0, 1])
def test_an_agent_that_holds_a_lock_plays(workers):
    results = play("out", {"mine": (agent := Client())}, "Shootout", workers=workers)
    assert [row.finished for row in results.rows] == [True, True]
    assert agent.tokens == 0


@pytest.mark.slow
def test_an_agent_of_a_timed_cell_resumes_in_another_kernel(folder):
    nbclient = pytest.importorskip("nbclient")
    import nbformat

    cell = "%%time\n\nimport edsgym\ndef mine(view, budget): return $\n"
    cell += "edsgym.tournament.run('out', mine, 'Hungrybirds', levels=0, workers=0);"
    for actions, played in [("1", 1), ("12", 2)]:
        cells = [nbformat.v4.new_code_cell(cell.replace("$", n)) for n in actions]
        nbclient.execute(nbformat.v4.new_notebook(cells=cells), cwd=folder)
        assert games_played(folder / "out") == played


@pytest.mark.parametrize(
    ("world", "text", "stands"),
    [
        ("grid", "PUCT(network=Network('a'), exploration=0.5)", False),
        ("grid", "MCTS(heuristic=Score(), depth=10)", True),
        ("mine", "MCTS(heuristic=Score(), depth=10)", False),
        ("mine", "Ensemble([Tactician(), Duelist()], most_confident, InTurn([1, 1]))", False),
        ("mine", "OLETS(heuristic=FadingLoss(), idle=False)", True),
    ],
)
def test_an_agent_whose_search_has_changed_inherits_no_rows_of_format_2(world, text, stands):
    player = {"text": text, "recipe": text, "fingerprint": "", "has_code": False}
    migration.from_format_2({"games": {"G": {"world": world}}, "players": {"A": {"G": player}}})
    assert player["known_by_text"] is stands
