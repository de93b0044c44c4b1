"""Quick games share a trip to a worker and a wait for the disk, and are no less safe for it."""

import os
import time

import pytest
from studies import play

from edsgym.tournament import workers
from edsgym.tournament.store import Store


def crashes(view, budget):
    return os._exit(3) if view.tick == 2 else 0


def hangs(view, budget):
    time.sleep(600 * (view.tick == 3))
    return 0


@pytest.mark.slow
def test_a_crash_or_a_hang_in_a_batch_costs_one_game(tmp_path, monkeypatch):
    monkeypatch.setattr(workers, "_batches", lambda matches, seconds: [list(matches)])
    entrants = {"A": "Random", "B": crashes, "C": "Random", "D": hangs, "E": "Random"}
    a, b, c, d, e = play(tmp_path, entrants, timeout=2).rows
    assert a.finished
    assert a[1:] == c[1:] == e[1:]
    assert (b.error[:7], b.ticks, d.error[:4], d.ticks) == ("crashed", 2, "hung", 3)


@pytest.mark.slow
def test_batches_change_no_result(tmp_path, monkeypatch):
    sizes, usual = [], workers._play
    monkeypatch.setattr(workers, "BATCH_SECONDS", 5)
    monkeypatch.setattr(workers, "_play", lambda *of: sizes.append(len(of[0])) or usual(*of))
    sent, here = (play(tmp_path / str(n), "Random", runs=40, workers=n) for n in (1, 0))
    assert max(sizes) > 1
    assert sent.rows == here.rows
    logs = [(tmp_path / name / "moves.jsonl").read_text() for name in "01"]
    assert logs[0] == logs[1]


def test_moves_are_on_the_disk_before_their_rows_are_written(tmp_path, monkeypatch):
    synced, usual = [0], os.fsync

    def fsync(descriptor):
        if (moves := tmp_path / "moves.jsonl").exists() and (tmp_path / "results.csv").exists():
            assert len(store.table(store.settings()).rows) <= synced[-1]
            if os.path.sameopenfile(descriptor, (log := moves.open("rb")).fileno()):
                synced.append(len(log.readlines()))
            log.close()
        usual(descriptor)

    store = Store(tmp_path)
    monkeypatch.setattr(os, "fsync", fsync)
    assert len(play(tmp_path, "Random", runs=30, max_moves=5, workers=0).rows) == synced[-1] == 30
