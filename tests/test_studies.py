"""A tournament grows with a study, knows its agents by their code, and survives them."""

import dataclasses
import functools
import logging
import os
import random
import re
import shutil
import subprocess
import sys
import threading
from pathlib import Path

import gymnasium as gym
import numpy as np
import pandas as pd
import pytest

from edsgym import agents, tournament
from edsgym.cli import main
from edsgym.tournament.entrants import Contestant
from edsgym.tournament.fingerprint import Fingerprint

SAVED = Path(__file__).with_name("saved")


def play(folder, entrants, games="Hungrybirds", **changes):
    settings = {"levels": [0], "steps": 20, "workers": 1, "progress": False} | changes
    return tournament.run(folder, entrants, games, **settings)


def games_played(folder):
    return len((folder / "moves.jsonl").read_bytes().splitlines())


@dataclasses.dataclass
class Always:
    action: int

    def __call__(self, view, budget):
        return self.action


def script(tmp_path, text, name="mine.py"):
    (tmp_path / name).write_text(text)
    return tmp_path / name


# Growing.


def test_a_round_robin_grows_by_what_a_new_agent_adds(tmp_path):
    play(tmp_path / "grown", ["Random"], "Shootout")
    grown = play(tmp_path / "grown", ["Random", "OSLA"], "Shootout")
    assert grown.rows == play(tmp_path / "whole", ["OSLA", "Random"], "Shootout").rows
    assert games_played(grown.folder) == grown.planned == 8


def test_a_call_for_less_plays_nothing_and_loses_nothing(tmp_path):
    whole = play(tmp_path, ["Random", "OSLA"], runs=2)
    assert play(tmp_path, ["OSLA"]).rows == whole.rows
    assert games_played(tmp_path) == 4
    assert "Unfinished: 5 of 6" in play(tmp_path, ["RS"]).summary()


def test_a_level_of_the_same_name_with_other_cells_is_refused(tmp_path):
    level = script(tmp_path, "wwwww\nwA.gw\nwwwww", "small.txt")
    play(tmp_path / "out", "Random", levels=level)
    level.write_text("wwwww\nwg.Aw\nwwwww")
    with pytest.raises(ValueError, match="level small of Hungrybirds is another there"):
        play(tmp_path / "out", "Random", levels=level)


def test_a_folder_of_format_1_reports_replays_with_opinions_and_grows(tmp_path):
    folder = shutil.copytree(SAVED / "tournament-1", tmp_path / "old")
    old = tournament.load(folder)
    assert old.report().is_file()
    run = functools.partial(play, games="Butterflies", levels=[0, 4], steps=500)
    grown = run(folder, ["OLETS", "Random", "OSLA"], runs=2)
    assert set(old.rows) < set(grown.rows)
    assert games_played(folder) == grown.planned == 12
    fresh = run(tmp_path / "new", ["OLETS", "Random", "OSLA"], runs=2)
    added = [row for row in fresh.rows if row.agent == "OSLA" or row.run]
    assert set(grown.rows) - set(old.rows) == set(added)
    for results in (old, grown):
        row = old.rows[0]
        assert len(results.opinions(*row.key)) == row.ticks


# Fingerprints.


def test_a_changed_agent_plays_again_and_its_earlier_games_are_kept_apart(tmp_path, caplog):
    before = play(tmp_path, {"mine": Always(0), "Random": "Random"})
    with caplog.at_level(logging.WARNING):
        after = play(tmp_path, {"mine": Always(2), "Random": "Random"})
    assert "mine changed" in caplog.text
    assert {each.action for each in after.opinions("mine", "Hungrybirds")} == {2}
    assert games_played(tmp_path) == 3
    earlier = tournament.load(tmp_path / "earlier" / "1")
    assert earlier.rows == before.rows[1:]
    assert {each.action for each in earlier.opinions("mine", "Hungrybirds")} == {0}


def test_a_changed_agent_leaves_no_row_in_another_game_or_as_a_rival(tmp_path):
    play(tmp_path, {"mine": Always(0), "Random": "Random"}, ["Shootout", "Hungrybirds"])
    after = play(tmp_path, {"mine": Always(2)}, "Hungrybirds")
    assert {(row.agent, row.level[-6:]) for row in after.rows if row.game == "Shootout"} == {
        ("Random", "Random")
    }


def test_a_python_voice_does_not_inherit_rows_of_format_1(tmp_path):
    folder = shutil.copytree(SAVED / "tournament-1", tmp_path / "old")
    settings = (folder / "settings.json").read_text()
    (folder / "settings.json").write_text(settings.replace("Random(idle=False)", "Always"))
    play(folder, {"Random": Always(0)}, "Butterflies", levels=[0, 4], steps=500)
    assert {row.agent for row in tournament.load(folder / "earlier" / "1").rows} == {"Random"}


def test_council_does_not_inherit_the_rows_of_the_council_of_format_1(tmp_path):
    folder = shutil.copytree(SAVED / "tournament-1", tmp_path / "old")
    settings = (folder / "settings.json").read_text()
    described = settings.replace("Random(idle=False)", repr(agents.Council()))
    (folder / "settings.json").write_text(described)
    old = tournament.load(folder)
    play(folder, {"Random": "Council"}, "Butterflies", levels=[0, 4], steps=500)
    earlier = tournament.load(folder / "earlier" / "1")
    assert earlier.rows == [row for row in old.rows if row.agent == "Random"]


VOICE = """
import helper
LIMIT = {"depth": 3}
class Base:
    weight = 1
    @property
    def bias(self): return 4
    @staticmethod
    def turn(): return 5
def make(step=1):
    class Voice(Base):
        def __call__(self, view, budget, offset=0):
            import late
            depth = LIMIT["depth"] + step + offset + [n + 6 for n in ()][0]
            return helper.pick(depth) in {"a", "b"}
    return Voice()
voice = make()
"""


def fingerprint_of(tmp_path, voice=VOICE, helper="def pick(n): return n", late="A = 1"):
    folder = tmp_path / str(len(list(tmp_path.iterdir())))
    folder.mkdir()
    for name, text in {"helper": helper, "late": late}.items():
        script(folder, text, f"{name}.py")
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(folder)
        try:
            return Contestant(f"{script(folder, voice)}:voice").digest
        finally:
            sys.modules.pop("helper", None)


@pytest.mark.parametrize(
    "edit",
    [
        ('"depth": 3', '"depth": 4'), ("weight = 1", "weight = 2"), ("return 4", "return 3"),
        ("return 5", "return 3"), ("step=1", "step=2"), ("offset=0", "offset=1"),
        ("n + 6", "n - 6"), ('"b"', '"c"'),
    ],
)  # fmt: skip
def test_any_edit_that_can_change_play_changes_the_fingerprint(tmp_path, edit):
    assert fingerprint_of(tmp_path, VOICE.replace(*edit)) != fingerprint_of(tmp_path)


def test_the_fingerprint_follows_imports_and_not_comments_or_the_files_place(tmp_path):
    usual = fingerprint_of(tmp_path)
    assert fingerprint_of(tmp_path, helper="def pick(n): return -n") != usual
    assert fingerprint_of(tmp_path, late="A = 2") != usual
    commented = "# Mine.\n\n" + VOICE.replace("step=1):", 'step=1):\n    """Why."""')
    assert fingerprint_of(tmp_path, commented) == usual


def test_settings_count_at_any_depth_and_luck_does_not():
    def ensemble(action=0, depth=5, table=0.0, seed=None):
        voice = Always(action)
        voice.table, voice.rng = np.full(5000, table), np.random.default_rng(seed)
        voice.lock, voice.itself = threading.Lock(), voice
        return Fingerprint(agents.Ensemble([voice, agents.MCTS(depth=depth)])).digest

    assert ensemble() == ensemble() != ensemble(seed=1) == ensemble(seed=1)
    assert len({ensemble(), ensemble(action=1), ensemble(depth=6), ensemble(table=1e-9)}) == 4


@pytest.mark.parametrize("kind", [random.Random, np.random.RandomState, np.random.default_rng])
def test_a_generator_counts_by_its_seed(kind):
    seeds = [None, None, 0, 0, 1, 2**32 - 1]
    digests = [Fingerprint(Always(kind(seed))).digest for seed in seeds]
    assert [digests.index(each) for each in digests] == [0, 0, 2, 2, 4, 5]


@pytest.mark.parametrize(
    "body",
    [
        "import helper\ndef pick(module): return module.A\ndef voice(v, b): return pick(helper)",
        "import helper\nclass voice:\n kept = helper\n def __call__(s, v, b): return s.kept.A",
        "def voice(v, b):\n import late\n return late.A",
        "class voice:\n def fingerprint(s, state): pass\n def __call__(s, v, b): import helper",
    ],
)
def test_a_module_counts_however_it_is_reached(tmp_path, body):
    late = "from helper import A"
    assert fingerprint_of(tmp_path, body, "A = 1", late) != fingerprint_of(
        tmp_path, body, "A = 2", late
    )


def test_a_policys_subclass_and_a_networks_private_settings_count():
    torch = pytest.importorskip("torch")

    class Network(torch.nn.Module):
        def __init__(self, action):
            super().__init__()
            self._action = action

        def predict(self, observation):
            return self._action, None

    def policy(action, bias):
        class Biased(agents.Policy):
            def act(self, now, observation=None):
                return super().act(now, observation) + bias

        return Contestant(Biased(Network(action))).digest

    assert policy(0, 0) == policy(0, 0)
    assert len({policy(0, 0), policy(1, 0), policy(0, 1)}) == 3


def test_every_named_agent_has_its_own_fingerprint_in_every_process():
    code = (
        "from edsgym import agents; from edsgym.tournament.entrants import Contestant;"
        "print(*(Contestant(name).digest for name in agents.NAMES))"
    )
    theirs = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    ours = list(map(Contestant, agents.NAMES))
    assert [each.digest for each in ours] == theirs
    assert len(set(theirs)) == len(theirs)
    assert all(each.recipe for each in ours)


# Failures.


def raises(view, budget):
    if view.tick == 2:
        raise RuntimeError("no idea")
    return 0


def exits(view, budget):
    return os._exit(3) if view.tick == 2 else 0


def hangs(view, budget):
    return sum(range(10**15)) if view.tick == 2 else 0  # which never lets go of the GIL


CAUSES = {raises: "RuntimeError: no idea", exits: "ended with code 3", hangs: "no move in 1 s"}


@pytest.mark.parametrize("workers", [1, 2])
def test_an_agent_that_raises_crashes_or_hangs_fails_its_own_games(tmp_path, workers):
    results = play(tmp_path, [*CAUSES, "Random"], workers=workers, timeout=1)
    rows = {row.agent: row for row in results.rows}
    assert rows["Random"].finished
    for voice, cause in CAUSES.items():
        row = rows[voice.__name__]
        assert (row.outcome, row.ticks, cause in row.error) == ("failed", 2, True)
        assert list(results.replay(*row.key))[-1].tick == 2


@pytest.mark.parametrize("voice", [raises, exits])
def test_a_game_whose_opponent_failed_is_marked_and_counts_for_no_one(tmp_path, voice):
    results = play(tmp_path, {"broken": voice, "OSLA": "OSLA"}, "Shootout")
    void = [row for row in results.rows if row.agent == "OSLA" and row.level.endswith("broken")]
    assert [row.outcome for row in void] == ["void"] * 2
    assert all("the opponent broken failed" in row.error for row in void)
    assert results.ranking().played["OSLA"] == 2
    assert "Left out, as the opponent failed: 2" in results.summary()
    assert np.isnan(results.by_game().score["Shootout", "broken"])
    with pytest.raises(ValueError, match="ratings need a game between two"):
        results.ratings()
    assert results.report().is_file()


def test_failed_games_are_played_again_once_the_cause_is_mended(tmp_path):
    voice = f"{tmp_path}/mine.py:voice"
    script(tmp_path, f"def voice(view, budget): return int(open({str(tmp_path / 'a')!r}).read())")
    assert play(tmp_path / "out", voice).rows[0].outcome == "failed"
    (tmp_path / "a").write_text("0")
    assert play(tmp_path / "out", voice).rows[0].outcome == "loss"
    script(tmp_path, "def voice(view, budget): return 1 / 0")
    assert "ZeroDivisionError" in play(tmp_path / "out", voice).rows[0].error
    script(tmp_path, "def voice(view, budget): print('thinking'); return 1")
    assert play(tmp_path / "out", voice).rows[0].outcome == "loss"


CHOICE = 0


def chooses(view, budget):
    return CHOICE


def test_a_worker_plays_a_module_as_this_process_has_it(tmp_path, monkeypatch):
    monkeypatch.setitem(globals(), "CHOICE", 3)
    assert play(tmp_path, chooses).opinions("chooses", "Hungrybirds")[0].action == 3


def test_an_agent_that_cannot_be_pickled_still_plays(tmp_path, caplog):
    lock = threading.Lock()
    results = play(tmp_path, {"mine": lambda view, budget: int(lock.locked()), "OSLA": "OSLA"})
    assert [row.finished for row in results.rows] == [True, True]
    assert "cannot be pickled" in caplog.text


# Entrants.


def test_entrants_have_their_own_budgets_players_and_levels(tmp_path):
    entrants = {
        "small": tournament.Entrant("OLETS", steps=7),
        "each": {"hungrybirds": Always(1), "Crossfire": Always(2)},
    }
    games = ["Hungrybirds", "Crossfire"]
    results = play(tmp_path, entrants, games, levels={"Hungrybirds": [1, 2], "crossfire": 3})
    assert {row[1:3] for row in results.rows} == {
        ("Hungrybirds", "1"), ("Hungrybirds", "2"), ("Crossfire", "3"),
    }  # fmt: skip
    assert results.opinions("small", "Crossfire", 3)[0].steps == 7
    assert results.opinions("each", "Crossfire", 3)[0].action == 2
    entrants["each"]["hungrybirds"] = Always(4)
    play(tmp_path, entrants, "Hungrybirds", levels=[1, 2])
    assert {row.game for row in tournament.load(tmp_path / "earlier/1").rows} == {"Hungrybirds"}
    with pytest.raises(ValueError, match="but none for Bait"):
        play(tmp_path, entrants, "Bait")


def test_the_command_takes_any_agent(tmp_path, capsys):
    file = script(
        tmp_path, "class Go:\n def __init__(s, n=1): s.n = n\n def __call__(s, v, b): return s.n"
    )
    typed = ["mcts(wmh, depth=3)", "solver", "bestfour:published", "OLETS@7", "Quick=RS@0.05ms"]
    typed += [f"up={file}:Go", f"left={file}:Go(n=2)"]
    command = f"tournament --out {tmp_path} --games Hungrybirds Crossfire --steps 20 --workers 1"
    assert main([*command.split(), "--levels", "0", "crossfire=1,2", "--agents", *typed]) == 0
    results = tournament.load(tmp_path)
    assert {name: each["Crossfire"] for name, each in results.settings["budgets"].items()} == {
        "MCTS(WMH, depth=3)": "20 steps", "Solver": "20 steps", "BestFour:published": "20 steps",
        "OLETS@7": "7 steps", "Quick": "0.05 ms", "up": "20 steps", "left": "20 steps",
    }  # fmt: skip
    assert len(results.rows) == 7 * 3
    assert all(row.finished for row in results.rows)
    assert results.opinions("left", "Crossfire", 2)[0].action == 2


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("MCTS(depth=__import__('os').getpid())", "unknown name '__import__'"),
        ("MCTS(depth=MCTS.mro)", "not a Python Attribute"),
        ("MCTS(depth=2**10)", "not a Python BinOp"),
        ("MCTS(dpth=2)", "'dpth' (it takes heuristic, depth, "),
        ("MCTS(depth=0)", "depth must be a whole number"),
        ("MCTS(depth=2", "cannot read the agent"),
        ("MCTS(" + "[" * 500 + "]" * 500 + ")", "cannot read the agent"),
        ("MCTS(" + " " * 5000 + ")", "at most 2,000 characters"),
        ("WMH", "only a part of an agent"),
        ("Council:published", "unknown agent of the paper"),
        ("MCTS@0", "steps must be a whole number above zero"),
        ("MCTS@40s", "a budget is written as @500"),
        ("Ensemble(OLETS, Seeker)", "give the voices as a list"),
        ("mine.py", "name the agent in the file too"),
        ("absent.zip", "there is no model"),
    ],
    ids=lambda value: value[:30],
)
def test_settings_are_parsed_and_a_mistake_is_named(text, cause, capsys):
    assert main(["run", "Bait", "--agent", text]) == 1
    assert cause in capsys.readouterr().err


def test_a_saved_name_never_runs_a_file(tmp_path):
    file = script(tmp_path, f"open({str(tmp_path / 'ran')!r}, 'w')\nvoice = None")
    play(tmp_path / "out", "OSLA")
    path = tmp_path / "out" / "settings.json"
    path.write_text(path.read_text().replace('"recipe": "OSLA"', f'"recipe": "{file}:voice"'))
    with pytest.raises(ValueError, match="cannot make OSLA again"):
        tournament.load(tmp_path / "out").opinions("OSLA", "Hungrybirds")
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize(
    ("game", "entrants", "level"),
    [
        ("Butterflies", ["MCTS(depth=3)"], "1"),
        ("Shootout", ["OLETS@9", "Random"], "1"),
        ("Territory", ["Swarm", "Random"], "scripted"),
        ("Tennis", ["Attacker", "Trickster"], "Grinder"),
    ],
)
def test_a_rows_seed_gives_the_same_game_to_edsgym_run(tmp_path, capsys, game, entrants, level):
    levels = int(level) if level.isdecimal() else level
    results = play(tmp_path, entrants, game, levels=levels, round_robin=len(entrants) > 1)
    for row in results.rows:
        setup = results.settings["levels"][game][row.level]
        command = ["run", game, "--level", level, "--agent", row.agent, "--seed", row.seed]
        if "rival" in setup:
            command += ["--opponent", setup["rival"], "--seat", setup["seat"]]
        assert main([*map(str, command), "--steps", "20", "--quiet"]) == 0
        ending = f"{row.outcome}, score {row.score:.12g}, {row.ticks} ticks\n"
        assert capsys.readouterr().out.endswith(ending)
    if results.round_robins:
        assert set(results.ratings().index) == set(entrants)
        assert "Wins of, against" in results.report().read_text()


def test_a_voice_on_the_global_generators_repeats(tmp_path):
    def voice(view, budget):
        return view.actions[(random.randrange(9) + np.random.randint(9)) % 5]

    first, second = (play(tmp_path / name, voice, "Butterflies", runs=2).rows for name in "ab")
    assert first == second


def test_a_model_that_names_no_space_observes_as_in_the_usual_environment(tmp_path):
    shape = gym.make("eds/Hungrybirds-v0").observation_space.shape

    class Model:
        def predict(self, observation):
            assert observation.shape == shape
            return 0, None

    assert [row.error for row in play(tmp_path, Model(), levels=[0, 1]).rows] == ["", ""]


def test_a_long_name_leaves_room_for_the_figures(tmp_path):
    long = "Ensemble([OLETS(WMH), Seeker, MCTS(depth=3, exploration=0.5)], diplomatic)"
    assert play(tmp_path, [long, "OSLA"]).report().is_file()  # Matplotlib would warn


# Opinions.


@pytest.mark.parametrize("budget", [{"steps": 60}, {"steps": None, "ms": 0.2}])
def test_a_recorded_game_replays_with_its_voices_opinions(tmp_path, budget):
    results = play(tmp_path, "BestExpSc", **budget)
    opinions, states = (
        each("BestExpSc", "Hungrybirds") for each in (results.opinions, results.replay)
    )
    state = next(states)
    for opinion, following in zip(opinions, states, strict=True):
        assert [each.voice for each in opinion.heard] == ["OLETS WMH", "RS EMH"]
        assert opinion.line == opinion.heard[opinion.taken].line
        state.step(opinion.action)
        assert state == following
    command = (
        f"report {tmp_path} --replay BestExpSc Hungrybirds 0 0 --voices --gif {tmp_path}/a.gif"
    )
    assert main(command.split()) == 0


def test_a_move_of_several_parts_has_an_opinion_on_each(tmp_path):
    results = play(tmp_path, "RS(depth=2)", "Territory", levels="random", steps=40)
    opinions = results.opinions("RS(depth=2)", "Territory", "random")
    assert max(len(each.heard) for each in opinions) > 1


def test_opinions_are_refused_from_an_agent_that_plays_otherwise(tmp_path):
    with pytest.raises(ValueError, match="not the agent that was recorded"):
        play(tmp_path, "OLETS").opinions("OLETS", "Hungrybirds", player="Random")


# Several folders.


def test_several_folders_are_one_tournament(tmp_path):
    whole = play(tmp_path / "whole", ["Random", "OSLA"], runs=2)
    folders = [play(tmp_path / name, name, runs=2).folder for name in ("Random", "OSLA")]
    assert (
        tournament.load(*folders).rows
        == tournament.load([*folders, whole.folder]).rows
        == whole.rows
    )
    assert main(["report", *map(str, folders)]) == 0
    other = play(tmp_path / "other", ["Random", "OSLA"], seed=1)
    both = tournament.load(whole.folder, other.folder)
    assert both.compare("Random", "OSLA").pairs == 3
    assert list(both.replay("Random", "Hungrybirds", 0, 2)) == list(
        other.replay("Random", "Hungrybirds")
    )


def test_different_agents_of_one_name_are_told_apart_by_their_folders(tmp_path):
    folders = [
        play(tmp_path / str(n), ["RS", "Random@1"], "Shootout", steps=n).folder for n in (10, 30)
    ]
    both = tournament.load(folders)
    assert set(both.ratings().index) == {"RS (10)", "RS (30)", "Random@1"}
    assert both.opinions("RS (30)", "Shootout", "0 seat 1 v RS (30)")[0].steps == 30


# The table, as users save it.

NAMES = ["0.10", "None", "Zoë", "=x"]


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    return play(tmp_path_factory.mktemp("original"), dict.fromkeys(NAMES, "Random"), "Butterflies")


@pytest.fixture
def table(original, tmp_path):
    return shutil.copytree(original.folder, tmp_path / "copy") / "results.csv"


@pytest.mark.parametrize(
    "form",
    [
        {}, {"sep": ";", "decimal": ","}, {"sep": "\t", "lineterminator": "\r\n"},
        {"encoding": "utf-8-sig", "quoting": 1, "index": False},
    ],
)  # fmt: skip
def test_a_table_through_pandas_ranks_alike_and_keeps_its_users_columns(original, table, form):
    edited = pd.read_csv(table).replace({"agent": {"0.10": "0.1"}}).rename(columns=str.upper)
    edited = edited.iloc[::-1, ::-1].assign(note=["a;b", "two\nlines", "c,d", "e"])
    edited.to_csv(table, **form)
    assert tournament.load(table.parent).rows == original.rows
    grown = play(table.parent, dict.fromkeys(NAMES, "Random"), "Butterflies", runs=2)
    assert len(grown.rows) == 8
    assert list(pd.read_csv(table).query("run == 0").note) == ["e", "c,d", "two\nlines", "a;b"]


@pytest.mark.parametrize(
    ("edit", "cause"),
    [
        (lambda text: text.encode("cp1252"), "not in UTF-8"),
        (lambda text: text.encode("utf-16"), "not in UTF-8"),
        (lambda text: text.replace("None", "Other").encode(), "'Other' is not in this tournament"),
        (lambda text: text.replace(",0,0,", ",7,0,").encode(), "the level '7' is not in this"),
        (lambda text: text.replace(",0,0,", ",0,1,").encode(), "the runs are 0 to 0, not 1"),
        (lambda text: text.replace("None", "0.1").encode(), "an earlier line has the same"),
        (lambda text: re.sub(r"[0-9]+\.0,", '"1,234",', text).encode(), "may have thousands"),
        (lambda text: re.sub(r"[0-9]+,\n", "2.000,\n", text).encode(), "not a whole number"),
        (lambda text: text.replace("ticks", "time").encode(), "one column 'ticks'"),
    ],
)
def test_a_table_that_cannot_be_trusted_is_refused_with_the_cause_and_left(table, edit, cause):
    table.write_bytes(data := edit(table.read_text(encoding="utf-8")))
    for call in (tournament.load, lambda folder: play(folder, "Random", "Butterflies")):
        with pytest.raises(ValueError, match=cause):
            call(table.parent)
    assert table.read_bytes() == data
