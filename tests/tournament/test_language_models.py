"""Tournaments of language models: on threads, capped, and paid for once."""

import functools
import itertools
import os
import random
import shutil
import signal
import subprocess
import sys
import threading
import time
from pathlib import Path

import pytest
from paths import SAVED
from studies import Always, games_played
from studies import play as study

from edsgym import agents, tournament
from edsgym.agents import LanguageModel
from edsgym.cli import main

KEY = "sk-not-a-real-key"
play = functools.partial(study, workers=0, max_moves=5, runs=4)


@pytest.fixture(autouse=True)
def _in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


class Client:
    """It has what a provider's client has, and one reply in four is invalid."""

    def __init__(self, model="small", key=KEY, error=None, at=()):
        self.model, self.api_key, self.lock = model, key, threading.Lock()
        self.calls, self.rng, self.ids, self.log = 0, random.Random(0), itertools.count(), []
        self.trouble = threading.local() if error is None else Trouble(error, at)

    def ask(self, messages):
        with self.lock:
            self.calls += 1
            self.log.append((next(self.ids), self.rng.random()))
            if self.calls in getattr(self.trouble, "at", ()):
                raise self.trouble.error(f"bad key {self.api_key}")
            return "Action: NIL" if self.calls % 4 else "Hm."


class Trouble:
    def __init__(self, error, at):
        self.error, self.at = error, at


def entered(client, **settings):
    return {"Model": LanguageModel(client.ask, **settings), "Random": "Random"}


def all_text(folder):
    return "".join(path.read_text() for path in Path(folder).iterdir() if path.is_file())


def test_games_overlap_and_come_out_as_on_one_thread():
    together = threading.Barrier(4, timeout=20)

    def ask(messages):
        if len(messages) == 2:
            together.wait()
        return "?"

    state = random.getstate()
    many = play("many", [LanguageModel(ask), "OLETS"], "Shootout", threads=4, runs=2)
    one = play("one", [LanguageModel(lambda messages: "?"), "OLETS"], "Shootout", runs=2)
    assert many.rows == one.rows
    assert {row.outcome for row in many.rows} == {"stopped"}
    assert [many.episode(*row.key).actions for row in many.rows] == [
        one.episode(*row.key).actions for row in one.rows
    ]
    assert random.getstate() == state


def test_counts_and_transcripts_are_in_the_results():
    play("out", entered(client := Client()))
    results, calls = tournament.load("out"), client.calls
    table = results.table.set_index("agent")
    assert table.loc["Model", "replies"].sum() == calls == 26
    assert table.loc["Model", "invalid"].sum() == 6
    assert table.loc["Random", "replies"].isna().all()
    assert "Invalid replies of Model: 6 of 26; random moves: 0." in results.summary()
    episode = results.episode("Model", "Hungrybirds")
    assert episode.transcripts[0] == results.transcript("Model", "Hungrybirds")
    assert episode.reasons[3] == (["Hm.", "[Invalid: it names no action.]", "Action: NIL"],)
    assert client.calls == calls
    with pytest.raises(ValueError, match="Random has no transcript"):
        results.transcript("Random", "Hungrybirds")


@pytest.mark.parametrize("threads", [1, 3])
def test_a_used_client_and_a_new_key_are_no_change(threads):
    first = play("out", entered(client := Client()), threads=threads)
    client.ask([])
    calls = client.calls
    assert play("out", entered(client), threads=threads).rows == first.rows
    assert play("out", entered(fresh := Client(key="another"))).rows == first.rows
    assert (client.calls, fresh.calls) == (calls, 0)
    assert KEY not in all_text("out")


def test_a_counter_that_is_altered_under_another_name_is_no_change():
    usage = {"calls": 0}

    def ask(messages):
        alias = usage
        alias["calls"] += 1
        return "NIL"

    for _ in range(2):
        play("out", LanguageModel(ask))
    assert usage == {"calls": 20}


def test_another_model_is_refused_until_it_is_said_to_be_the_same():
    first = play("out", entered(Client()))
    before = all_text("out")
    for changed in entered(large := Client("large")), entered(Client(), history=0):
        with pytest.raises(ValueError, match="would be paid for again") as refusal:
            play("out", changed)
    assert all_text("out") == before
    word = str(refusal.value).split("fingerprint='")[1].split("'")[0]
    assert play("out", entered(large, fingerprint=word)).rows == first.rows
    assert large.calls == 0


def test_settings_count_wherever_they_are_held(monkeypatch):
    def call(messages, **settings):
        return os.environ["MODEL"] + os.environ["API_KEY"]

    def known(**settings):
        return LanguageModel(functools.partial(call, **settings)).fingerprint

    monkeypatch.setenv("MODEL", "small")
    monkeypatch.setenv("API_KEY", "1")
    usual = known(max_tokens=9, api_key="1")
    monkeypatch.setenv("API_KEY", "2")
    assert known(max_tokens=9, api_key="2") == usual != known(max_tokens=10, api_key="1")
    monkeypatch.setenv("MODEL", "large")
    assert known(max_tokens=9, api_key="1") != usual


def test_a_global_with_the_name_of_a_variable_does_not_count(monkeypatch):
    def ask(messages):
        return KEY.messages + messages

    before = LanguageModel(ask).fingerprint
    monkeypatch.setitem(globals(), "messages", ["as a later cell sets it"])
    assert LanguageModel(ask).fingerprint == before


def test_a_changed_rival_does_not_replay_paid_games():
    model = LanguageModel((client := Client()).ask)
    play("out", {"Model": model, "Rival": Always(0)}, "Shootout", runs=1)
    calls = client.calls
    with pytest.raises(ValueError, match=r"Rival changed.*paid for again"):
        play("out", {"Model": model, "Rival": Always(1)}, "Shootout", runs=1)
    assert client.calls == calls


def test_a_model_inside_an_ensemble_is_paid_for_once():
    ensemble = agents.Ensemble([LanguageModel((client := Client()).ask), agents.OSLA()])
    for _ in range(2):
        results = play("out", {"Both": ensemble}, workers=1, threads=2)
        results.episode("Both", "Hungrybirds")
        assert client.calls == 26


@pytest.mark.parametrize("threads", [1, 2])
def test_an_ask_that_raises_fails_one_game_and_keeps_its_message_out(threads, caplog):
    client = Client(error=PermissionError, at=[9])
    results = play("out", entered(client), threads=threads)
    assert [row.error for row in results.rows if not row.finished] == ["ask raised PermissionError"]
    assert KEY in caplog.text
    assert KEY not in all_text("out")
    assert all(row.finished for row in play("out", entered(client), threads=threads).rows)
    assert games_played(Path("out")) == 9


@pytest.mark.parametrize("threads", [1, 2])
def test_ctrl_c_keeps_what_is_finished_and_ends_the_asking(threads):
    client, running = Client(error=KeyboardInterrupt, at=[20]), threading.active_count()
    with pytest.raises(KeyboardInterrupt):
        play("out", entered(client), threads=threads, runs=9)
    kept = [row for row in tournament.load("out").rows if row.agent == "Model"]
    assert len(kept) >= 2
    assert all(row.finished for row in kept)
    assert client.calls <= 20 + 7 * (threads - 1)
    assert threading.active_count() <= running + 1  # tqdm's
    play("out", entered(client), threads=threads, runs=9)
    assert games_played(Path("out")) == 18


SCRIPT = """
import os, threading, time, urllib.request
from edsgym import agents

client, lock, calls = urllib.request.build_opener(), threading.Lock(), 0

def ask(messages):
    global calls
    with lock, open("calls.txt", "a") as log:
        calls += 1
        log.write("x" * (client is not None))
    time.sleep(0.02 if calls < 60 or os.path.exists("resumed") else 600)
    return "NIL"

model = agents.LanguageModel(ask)
"""


@pytest.mark.slow
@pytest.mark.skipif(os.name != "posix", reason="needs signals")
@pytest.mark.parametrize("name", ["SIGKILL", "SIGINT"])
def test_a_killed_command_pays_only_for_unfinished_games(name):
    Path("mine.py").write_text(SCRIPT)
    (calls := Path("calls.txt")).touch()
    words = "tournament --agents mine.py:model --games Bait --runs 4 --max-moves 5 --threads 4"
    command = [sys.executable, "-m", "edsgym", *words.split()]
    default = functools.partial(signal.signal, signal.SIGINT, signal.default_int_handler)
    with subprocess.Popen(command, preexec_fn=default) as process:
        try:
            while process.poll() is None and calls.stat().st_size < 63:
                time.sleep(0.05)
            process.send_signal(getattr(signal, name))
            process.wait(30)
        finally:
            process.kill()
    assert (kept := len(tournament.load("results").rows)) >= (63 - 4 * 5) / 5
    Path("resumed").touch()
    subprocess.run(command, check=True)
    assert calls.stat().st_size == 63 + 5 * (20 - kept)


@pytest.mark.parametrize("game", ["Aliens", "Tennis", "Territory"])
def test_a_capped_game_is_a_draw_that_replays(game):
    results = play("out", "Random", game, levels=None, runs=1, max_moves=7)
    assert {row.outcome for row in results.rows} == {"stopped"}
    assert f"Stopped at 7 moves, as draws: {len(results.rows)}." in results.summary()
    assert results.ranking().wins.tolist() == [0]
    assert results.measures(game) == {}
    for row in results.rows:
        episode = results.episode(*row.key)
        assert max(len(episode.states_of(seat)) - 1 for seat in range(episode.game.players)) == 7


def test_a_folder_keeps_its_cap():
    main("tournament --agents Random --games Bait --max-moves 3 --workers 0 --out three".split())
    play("five", "Random", "Bait")
    with pytest.raises(ValueError, match="max_moves, which is 3 there"):
        play("three", "Random", "Bait", max_moves=None, steps=None)
    with pytest.raises(ValueError, match="max_moves, which is 3 there"):
        tournament.load("three", "five")


def test_a_saved_folder_with_transcripts_opens_and_resumes():
    old = tournament.load(shutil.copytree(SAVED / "tournament-model-3", "old"))
    assert old.table.set_index("agent").loc["Model", "invalid"] == 1
    assert "--- assistant\nHm." in str(old.episode("Model", "Hungrybirds").transcripts[0])
    client = Client()
    assert play("old", entered(client, fingerprint="v1"), runs=1).rows == old.rows
    assert client.calls == 0


def test_a_full_disk_stops_the_asking(monkeypatch):
    def full(descriptor):
        raise OSError("the disk is full")

    def ask(messages):
        monkeypatch.setattr(os, "fsync", full)
        return client.ask(messages)

    client = Client()
    with pytest.raises(OSError, match="the disk is full"):
        play("out", LanguageModel(ask, fingerprint="v1"), runs=50, threads=2)
    assert client.calls < 4 * 7
