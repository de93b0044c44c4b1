"""Saved case bases, and CSVs of tracked shots."""

import gzip
import json
import pickle

import pytest
from paths import SAVED
from tennis_scenes import SHOTS, learned, scene

from edsgym.agents import cases
from edsgym.agents.cases import storage
from edsgym.envs.tennis import play


@pytest.fixture
def saved(tmp_path):
    base = cases.watch("Trickster", episodes=2, court="game")
    play(cases.CaseBased(base, opponent="Grinder", beta=2), "Grinder", "game")
    cases.save(base, tmp_path / "me.cases")
    return base, tmp_path / "me.cases"


def test_a_loaded_case_base_plays_and_learns_exactly_as_the_saved_one(saved):
    base, path = saved
    loaded, records, files = cases.load(path), [], []
    assert (loaded.name, list(loaded)) == (base.name, list(base))
    for each in (base, loaded):
        records.append(play(cases.CaseBased(each, opponent="Grinder", beta=2), "Grinder", "game"))
        cases.save(cases.watch("Grinder", episodes=1, court="game", cases=each), path)
        files.append(path.read_bytes())
    assert records[0] == records[1]
    assert files[0] == files[1]


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: b"",
        lambda data: data[: len(data) // 2],
        lambda data: data[:-3],
        lambda data: data[:200] + bytes([data[200] ^ 1]) + data[201:],
        lambda data: pickle.dumps({"version": 1}),
        lambda data: gzip.compress(b"[" * 100_000),
        lambda data: gzip.compress(b"\xff\xfe\x00"),
        lambda data: gzip.compress(b"[]"),
    ],
)
def test_a_damaged_file_gets_a_clear_error(saved, damage):
    _, path = saved
    path.write_bytes(damage(path.read_bytes()))
    with pytest.raises(cases.CaseFileError, match=r"me\.cases is not a case base"):
        cases.load(path)


@pytest.mark.parametrize(
    ("keys", "value", "cause"),
    [
        (["version"], 2, "version 2"),
        (["name"], "a\nb", "one line"),
        (["vertices"], 3, "damaged"),
        (["vertices", 0, 0], "lob", "'lob' is missing or unknown"),
        (["vertices", 0, 1], 10**30, "a cell"),
        (["shelves", "return", "edges", 0, 0], -1, "a vertex"),
        (["shelves", "return", "edges", 0, 0], 0, "not one of that bucket's"),
        (["shelves", "return", "edges", 0, 3], float("nan"), "a coordinate"),
        (["shelves", "return", "edges", 0, 6], 0, "a count"),
        (["shelves", "return", "edges", 0], [], "damaged"),
        (["shelves", "return", "values_against"], {"Ann": [[0, 7]]}, "from -1 to 1"),
        (["shelves", "return", "counts_against"], {"Ann": [[999, 1]]}, "an edge"),
        (["shelves", "return", "counts_against"], dict.fromkeys(range(1001), ()), "the limit"),
    ],
)
def test_every_part_of_a_file_is_checked(saved, keys, value, cause):
    _, path = saved
    part = content = json.loads(gzip.decompress(path.read_bytes()))
    for key in keys[:-1]:
        part = part[key]
    part[keys[-1]] = value
    path.write_bytes(gzip.compress(json.dumps(content).encode()))
    with pytest.raises(cases.CaseFileError, match=cause):
        cases.load(path)


def test_a_file_that_unpacks_past_the_limit_is_refused(saved, monkeypatch):
    monkeypatch.setattr(storage, "LARGEST", 1000)
    with pytest.raises(cases.CaseFileError, match="the limit"):
        cases.load(saved[1])


def test_a_file_of_version_1_still_loads():
    base = cases.load(SAVED / "tennis-1.cases")
    assert (base.name, len(base)) == ("Grinder's avatar", 49)
    assert play(cases.CaseBased(base), "Grinder", "game").winner is not None


def test_tracked_serves_returns_and_volleys_become_cases(tmp_path):
    base = learned(tmp_path, SHOTS)
    assert [(case.bucket, case.situation, case.order.target) for case in base] == [
        ("serve deuce first", (0,) * 6, (-3.5, 5.5)),
        ("return", (3.5, -12.5, -4.5, 12.5, 2.5, -8.5), (3.25, 9.5)),
        ("return", (-1.5, -4.5, -4.5, 12.5, -1, -8), (-3.25, 6.5)),
    ]
    assert len(learned(tmp_path, SHOTS, None)) == 4
    player = cases.CaseBased(base, seed=0)
    player.predict(scene("return", (0, -13), contact_x=3.5, contact_y=-12.5))
    assert player.decision.situation[:2] == (3.5, -12.5)
    assert play(player, "Grinder", "game").winner is not None


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff" + SHOTS.replace("\n", "\r\n"),
        SHOTS.replace(",", "\t").upper(),
        SHOTS.replace(",", ";").replace(".", ","),
        "Shots of 2021\n\n" + SHOTS.replace(",", ", ") + ",,,\n\n",
        SHOTS.replace(",,", ",NA,"),
    ],
)
def test_a_csv_reads_the_same_however_it_was_saved(tmp_path, text):
    assert list(learned(tmp_path, text)) == list(learned(tmp_path, SHOTS))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (SHOTS.replace("in_hit_y", "depth"), "lacks the columns in_hit_y$"),
        (SHOTS.replace("3.25", "wide"), "line 4: bounce_x is 'wide'"),
        (SHOTS.replace("-11.5", "-1150"), "line 2: .* metres"),
        (SHOTS.replace("3.25", "3,25"), "line 4: the row has 12 cells"),
        (SHOTS.replace("Ann", "Anna"), "did you mean 'Anna'"),
        (SHOTS.replace("-", ""), "hitter's frame"),
        ("", "lacks the columns"),
    ],
)
def test_a_bad_csv_gets_an_error_that_names_the_cause(tmp_path, text, cause):
    with pytest.raises(ValueError, match=cause):
        learned(tmp_path, text)
