import json
import os

import joblib
import pandas as pd
import pytest
from paths import SAVED
from PIL import Image
from tiny import MAZE

from edsgym import agents, tournament
from edsgym.tournament.ranking import by_game, ranking, wilson_interval
from edsgym.tournament.store import Store

SMALL = {
    "agents": ["Random", "olets", "BestFourDiplo"],
    "games": ["Chase", "Escape"],
    "levels": [0, 4],
    "runs": 2,
    "steps": 12,
    "workers": 1,
    "progress": False,
}


def small(folder, **changes):
    return tournament.run(folder, **SMALL | changes)


def table_of(*rows):
    return pd.DataFrame(rows, columns=["game", "agent", "outcome", "score", "ticks"])


@pytest.fixture(scope="module")
def reference(tmp_path_factory):
    return small(tmp_path_factory.mktemp("reference"))


@pytest.mark.slow
def test_pandas_opens_the_table_and_the_settings_are_beside_it(reference):
    table = pd.read_csv(reference.folder / "results.csv")
    assert len(table) == reference.planned == 3 * 2 * 2 * 2
    assert set(table.agent) == {"Random", "OLETS", "BestFourDiplo"}
    assert table.drop(columns="error").equals(reference.table.drop(columns="error"))
    assert table.seed.nunique() == 8
    settings = json.loads((reference.folder / "settings.json").read_text())
    assert (settings["format"], settings["budgets"]["OLETS"]["Chase"]) == (3, "12 steps")


@pytest.mark.slow
def test_results_depend_on_neither_workers_nor_order(reference, tmp_path):
    reordered = {name: SMALL[name][::-1] for name in ("agents", "games", "levels")}
    assert small(tmp_path, workers=2, **reordered).rows == reference.rows


@pytest.mark.slow
def test_the_same_call_runs_on_a_dask_cluster(reference, tmp_path):
    distributed = pytest.importorskip("distributed")
    settings = {"n_workers": 2, "threads_per_worker": 1, "dashboard_address": "127.0.0.1:0"}
    with (
        distributed.LocalCluster(host="127.0.0.1", scheduler_port=0, **settings) as cluster,
        distributed.Client(cluster) as client,
        distributed.get_task_stream(client) as stream,
        joblib.parallel_config("dask"),
    ):
        results = small(tmp_path, workers=-1)
    assert results.rows == reference.rows
    assert stream.data


@pytest.mark.slow
@pytest.mark.parametrize("cut", [1, 2, 9, 30, 200])
def test_a_run_cut_off_in_mid_line_resumes_to_the_same_table(reference, tmp_path, cut):
    for name in ("settings.json", "results.csv", "moves.jsonl"):
        (tmp_path / name).write_bytes((reference.folder / name).read_bytes())
    os.truncate(tmp_path / "results.csv", (tmp_path / "results.csv").stat().st_size - cut)
    with (tmp_path / "moves.jsonl").open("a") as moves:
        moves.write('{"key":["Random","Escape","4",1],"moves":[1,')
    resumed = small(tmp_path)
    assert resumed.rows == reference.rows
    assert list(resumed.replay("Random", "Escape", 4, 1))[-1].over


@pytest.mark.slow
def test_a_row_cut_off_in_its_error_is_played_again(tmp_path):
    def broken(view, budget):
        raise RuntimeError("no idea")

    rows = small(tmp_path, agents=broken).rows
    os.truncate(tmp_path / "results.csv", (tmp_path / "results.csv").stat().st_size - 4)
    assert small(tmp_path, agents=broken).rows == rows


@pytest.mark.slow
@pytest.mark.parametrize(
    ("change", "named"),
    [
        ({"steps": 13}, "budgets"),
        ({"seed": 1}, "seed"),
    ],
)
def test_other_settings_into_the_same_folder_are_refused(reference, change, named):
    before = (reference.folder / "results.csv").read_bytes()
    with pytest.raises(ValueError, match=f"differs in {named};"):
        small(reference.folder, **change)
    assert (reference.folder / "results.csv").read_bytes() == before


def test_levels_that_do_not_suit_each_world_are_refused_before_anything_is_saved(tmp_path):
    for other, levels, named in [("Territory", [0], "Territory"), ("Tennis", "Grinder", "Bait")]:
        with pytest.raises(ValueError, match=f"apply to every game, and do not suit {named}"):
            small(tmp_path, games=["Bait", other], levels=levels)
    assert list(tmp_path.iterdir()) == []


def test_one_voice_and_one_file_need_no_lists(tmp_path):
    (tmp_path / "maze.txt").write_text(MAZE)
    (tmp_path / "maze_lvl0.txt").write_text("wAgw")
    results = small(tmp_path / "out", agents=agents.OSLA(), games=tmp_path / "maze.txt", levels=0)
    assert [row.outcome for row in results.rows] == ["win", "win"]


@pytest.mark.parametrize("text", ["", "[]", '{"format": 1}', '{"format": 1, "version": "0.'])
def test_damaged_settings_are_named(tmp_path, text):
    (tmp_path / "settings.json").write_text(text)
    for call in (tournament.load, small):
        with pytest.raises(ValueError, match=r"settings\.json is damaged"):
            call(tmp_path)


def test_a_strangers_table_and_a_folder_in_use_are_left_alone(reference, tmp_path):
    (tmp_path / "results.csv").write_text("mine")
    with pytest.raises(ValueError, match=r"already has a results\.csv"):
        small(tmp_path)
    assert (tmp_path / "results.csv").read_text() == "mine"
    with Store(reference.folder).locked(), pytest.raises(ValueError, match="is running"):
        small(reference.folder)


@pytest.mark.slow
def test_an_agent_that_raises_is_recorded_and_the_rest_go_on(tmp_path):
    def fragile(view, budget):
        if view.tick == 2:
            raise RuntimeError("no\nidea")
        return 0

    results = small(tmp_path, agents=[fragile, "Random"], workers=2)
    failed = results.table.query("agent == 'fragile'")
    assert set(zip(failed.outcome, failed.ticks, failed.error, strict=True)) == {
        ("failed", 2, "RuntimeError: no idea")
    }
    assert results.ranking().failed.to_dict() == {"Random": 0, "fragile": 8}


def test_a_folder_of_games_plays_and_replays_after_it_is_gone(tmp_path):
    files = {"maze.txt": MAZE, "maze_lvl0.txt": "wAcgw", "maze_lvl1.txt": "gcc.A"}
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    results = small(tmp_path / "out", games=None, games_folder=tmp_path, levels=None, steps=200)
    for name in files:
        (tmp_path / name).unlink()
    for row in results.rows:
        *_, last = results.replay(*row.key)
        assert (last.players[0].outcome, last.score, last.tick) == (
            row.outcome,
            row.score,
            row.ticks,
        )
    results.save_gif(tmp_path / "game.gif", "olets", "MAZE", level=1)
    with Image.open(tmp_path / "game.gif") as gif:
        assert gif.n_frames == len(list(results.replay("OLETS", "maze", 1)))


@pytest.mark.slow
def test_names_stay_text_in_the_table_and_the_page(tmp_path):
    names = ["=1+1", "'quoted', too", "<script>$\\bad$</script>"]
    results = small(tmp_path, agents=dict.fromkeys(names, "Random"), runs=1, games="Chase")
    assert set(results.table.agent) == set(names)
    assert "'=1+1" in set(pd.read_csv(tmp_path / "results.csv").agent)
    page = results.report().read_text()
    assert "<script>" not in page
    assert "&lt;script&gt;" in page
    images = {path.name for path in (tmp_path / "report").glob("*.png")}
    assert images == {"ranking.png", "wins.png", "scores.png", "game-01-Chase.png"}
    assert page.count("data:image/png") == 4


def test_a_table_saved_again_by_a_spreadsheet_reads_the_same(reference, tmp_path):
    (tmp_path / "settings.json").write_bytes((reference.folder / "settings.json").read_bytes())
    text = (reference.folder / "results.csv").read_text()
    (tmp_path / "results.csv").write_bytes(f"\ufeff{text},,,\n\n".replace("\n", "\r\n").encode())
    assert tournament.load(tmp_path).rows == reference.rows
    (tmp_path / "results.csv").write_text(text.replace("loss", "lost", 1))
    with pytest.raises(ValueError, match=r"results\.csv, line \d+: the outcome 'lost'"):
        tournament.load(tmp_path)


def test_results_saved_in_format_1_open_and_replay():
    results = tournament.load(SAVED / "tournament-1")
    assert results.ranking().wins.to_dict() == {"OLETS": 1, "Random": 0}
    for row in results.rows:
        assert list(results.replay(*row.key))[-1].players[0].outcome == row.outcome


def test_formula_1_points_go_by_wins_then_score_then_ticks_and_ties_share():
    points = by_game(
        table_of(
            ("g", "rich loser", "loss", 99, 1),
            ("g", "slow", "win", 1, 50),
            ("g", "quick", "win", 1, 20),
            ("g", "twin", "win", 1, 20),
            ("g", "scorer", "win", 2, 900),
            *(("g", f"last {n}", "loss", -n, 1) for n in range(6)),
        )
    ).points["g"]
    assert list(points[["scorer", "quick", "twin", "slow", "rich loser"]]) == [25, 18, 18, 12, 10]
    assert list(points[[f"last {n}" for n in range(6)]]) == [8, 6, 4, 2, 1, 0]


def test_an_agent_that_always_fails_gets_no_points_and_takes_none():
    table = table_of(("g", "broken", "failed", 0, 0), ("g", "poor", "loss", -5, 9))
    assert by_game(table).points["g"].to_dict() == {"broken": 0, "poor": 25}


def test_the_ranking_adds_points_over_games():
    ranked = ranking(
        table_of(
            *(("g", "a", "win", 0, 1), ("g", "b", "loss", 0, 1)),
            *(("h", "a", "win", 0, 1), ("h", "b", "win", 0, 2)),
        )
    )
    assert ranked[["points", "win_rate", "games_won"]].to_numpy().tolist() == [
        [50, 1, 2],
        [36, 0.5, 1],
    ]


def test_wilson_intervals_end_where_the_score_test_just_rejects():
    wins, played = pd.Series([81, 1]), pd.Series([263, 20])
    found = wilson_interval(wins, played)
    for bound in (found.low, found.high):
        z = (wins / played - bound).abs() / (bound * (1 - bound) / played) ** 0.5
        assert list(z) == pytest.approx([1.96, 1.96], abs=1e-3)
    assert wilson_interval(pd.Series([0]), pd.Series([20])).low[0] == 0
