"""A changed agent never inherits rows, and an unchanged one keeps them."""

import importlib
import json
import logging
import random
import shutil
import subprocess
import sys
import threading

import numpy as np
import pandas as pd
import pytest
from paths import SAVED, script
from studies import Always, games_played, play

from edsgym import agents, tournament
from edsgym.fingerprint import Fingerprint
from edsgym.tournament.entrants import Contestant


@pytest.mark.slow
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


@pytest.mark.slow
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


@pytest.mark.slow
def test_a_changed_agent_of_format_1_is_met_again_as_an_opponent(tmp_path):
    folder = shutil.copytree(SAVED / "tournament-pairs-1", tmp_path / "old")
    settings = json.loads((folder / "settings.json").read_text())
    settings["agents"]["OLETS"] = repr(agents.Seeker())
    (folder / "settings.json").write_text(json.dumps(settings))
    old = tournament.load(folder).rows
    grown = play(folder, {"OLETS": "Seeker", "Random": "Random"}, "Shootout", steps=30)
    earlier = tournament.load(folder / "earlier" / "1").rows
    assert earlier == [row for row in old if "OLETS" in row.agent + row.level]
    assert (len(earlier), len(grown.rows), games_played(folder)) == (6, 8, 14)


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
            depth = LIMIT["depth"] + step + offset + late.A + [n + 6 for n in ()][0]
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
            return Contestant(f"{script(folder, voice)}:voice").fingerprint.digest
        finally:
            sys.modules.pop("helper", None)
            sys.modules.pop("late", None)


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
    seeds = [None, None, 0, 0, 1, 12345]
    digests = [Fingerprint(Always(kind(seed))).digest for seed in seeds]
    assert [digests.index(each) for each in digests] == [0, 0, 2, 2, 4, 5]


@pytest.mark.parametrize(
    "body",
    [
        "import helper\ndef pick(module): return module.A\ndef voice(v, b): return pick(helper)",
        "import helper\nclass voice:\n kept = helper\n def __call__(s, v, b): return s.kept.A",
        "def voice(v, b):\n import late\n return late.A",
        "class voice:\n def fingerprint(s, state): pass\n def __call__(s, v, b): helper.A\n"
        "import helper",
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

        return Contestant(Biased(Network(action))).fingerprint.digest

    assert policy(0, 0) == policy(0, 0)
    assert len({policy(0, 0), policy(1, 0), policy(0, 1)}) == 3


@pytest.mark.slow
def test_every_named_agent_has_its_own_fingerprint_in_every_process():
    code = (
        "from edsgym import agents; from edsgym.tournament.entrants import Contestant;"
        "print(*(Contestant(name).fingerprint.digest for name in agents.NAMES))"
    )
    theirs = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    ours = list(map(Contestant, agents.NAMES))
    assert [each.fingerprint.digest for each in ours] == theirs
    assert len(set(theirs)) == len(theirs)
    assert all(each.recipe for each in ours)


def test_printing_a_space_is_no_change():
    import gymnasium as gym

    space = gym.spaces.Box(0, 1, (2,))
    before = Fingerprint([space]).digest
    assert "Box" in repr(space)
    assert Fingerprint([space]).digest == before != Fingerprint([gym.spaces.Box(0, 2, (2,))]).digest


@pytest.mark.slow
def test_a_librarys_object_counts_by_its_values_and_not_by_the_librarys_source():
    torch = pytest.importorskip("torch")

    def made(rate):
        torch.manual_seed(0)
        network = torch.nn.Linear(3, 2 + (rate > 0.1))
        optimiser = torch.optim.Adam(network.parameters(), rate)
        schedule = torch.optim.lr_scheduler.StepLR(optimiser, 3)
        return optimiser, schedule, network, torch.full((2,), rate), pd.DataFrame({"a": [rate]})

    for things in zip(made(0.1), made(0.1), made(0.2), strict=True):
        one, same, other = map(Fingerprint, things)
        assert (one.modules, one.doubt) == (set(), "")
        assert one.digest == same.digest != other.digest


def test_an_installed_players_own_source_still_counts(tmp_path, monkeypatch):
    (site := tmp_path / "site-packages").mkdir()
    monkeypatch.syspath_prepend(site)
    digests = set()
    for action in "1", "2 + 0":
        script(site, f"class Bot:\n    def act(self, state, player): return {action}", "theirs.py")
        digests.add(Fingerprint(importlib.import_module("theirs").Bot()).digest)
        del sys.modules["theirs"]
    assert len(digests) == 2
