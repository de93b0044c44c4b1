"""A tournament grows with a study, and survives its agents."""

import functools
import os
import re
import shutil

import pandas as pd
import pytest
from paths import SAVED, script
from studies import games_played, play, raises

from edsgym import tournament
from edsgym.cli import main

# Growing.


@pytest.mark.slow
def test_a_round_robin_grows_by_what_a_new_agent_adds(tmp_path):
    play(tmp_path / "grown", ["Random"], "Shootout")
    grown = play(tmp_path / "grown", ["Random", "OSLA"], "Shootout")
    assert grown.rows == play(tmp_path / "whole", ["OSLA", "Random"], "Shootout").rows
    assert games_played(grown.folder) == grown.planned == 8


@pytest.mark.slow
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


@pytest.mark.slow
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


# Failures.


def exits(view, budget):
    return os._exit(3) if view.tick == 2 else 0


def hangs(view, budget):
    return sum(range(10**15)) if view.tick == 2 else 0  # which never lets go of the GIL


CAUSES = {raises: "RuntimeError: no idea", exits: "ended with code 3", hangs: "no move in 1 s"}


@pytest.mark.slow
@pytest.mark.parametrize("workers", [1, 2])
def test_an_agent_that_raises_crashes_or_hangs_fails_its_own_games(tmp_path, workers):
    results = play(tmp_path, [*CAUSES, "Random"], workers=workers, timeout=1)
    rows = {row.agent: row for row in results.rows}
    assert rows["Random"].finished
    for voice, cause in CAUSES.items():
        row = rows[voice.__name__]
        assert (row.outcome, row.ticks, cause in row.error) == ("failed", 2, True)
        assert list(results.replay(*row.key))[-1].tick == 2


@pytest.mark.slow
@pytest.mark.parametrize("voice", [raises, exits])
def test_a_game_whose_opponent_failed_is_marked_and_won_by_forfeit(tmp_path, voice):
    results = play(tmp_path, {"broken": voice, "OSLA": "OSLA"}, "Shootout")
    void = [row for row in results.rows if row.agent == "OSLA" and row.level.endswith("broken")]
    assert [row.outcome for row in void] == ["void"] * 2
    assert all("the opponent broken failed" in row.error for row in void)
    assert results.head_to_head().loc["OSLA", "broken"] == 1
    assert "Forfeited by the opponent: " in results.summary()
    assert list(results.ratings().index) == ["OSLA", "broken"]
    assert results.report().is_file()


@pytest.mark.slow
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
    moves = (0 for _ in iter(int, 1))
    results = play(tmp_path, {"mine": lambda view, budget: next(moves), "OSLA": "OSLA"})
    assert [row.finished for row in results.rows] == [True, True]
    assert "cannot be pickled" in caplog.text


# Opinions.


@pytest.mark.slow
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


@pytest.mark.slow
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


@pytest.mark.slow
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


@pytest.mark.slow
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
