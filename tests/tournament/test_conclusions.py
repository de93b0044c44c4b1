"""Rankings, ratings and intervals say only what the games show, and a tournament always ends."""

import pathlib
import runpy
import sys

import gymnasium as gym
import numpy as np
import pandas as pd
import pytest
from scipy import stats
from studies import games_played, play, raises

import edsgym
from edsgym import benchmark, tournament
from edsgym.benchmark.scores import reference
from edsgym.cli import main

pytestmark = pytest.mark.usefixtures("folder")


class Pile(edsgym.State):
    """Taking 0 passes, and taking 3 keeps the move."""

    def __init__(self, size, last):
        self.size, self.last, self.tick = size, last, 0
        self.movers, self.outcomes = (0,), (None, None)

    def legal_actions(self, player):
        return range(4)

    def apply(self, action):
        self.size, self.tick = self.size - action % 3, self.tick + 1
        if self.size <= 0:
            self.outcomes = (self.last, "loss")[:: -1 if self.movers[0] else 1]
        self.movers = () if self.size <= 0 else ((self.movers[0] + (action != 3)) % 2,)

    def observe(self, player):
        return max(self.size, 0)

    def key(self):
        return self.size, self.movers


class Nim(edsgym.Game):
    players = 2
    action_space, observation_space = gym.spaces.Discrete(4), gym.spaces.Discrete(20)

    def __init__(self, level=7, last="win"):
        self.level, self.last = level, last

    def new_state(self, rng):
        return Pile(self.level, self.last)


class Perfect:
    def __init__(self, resigns=False):
        self.resigns = resigns

    def act(self, state, player):
        if self.resigns and not state.size % 3:
            raise RuntimeError("no safe move")
        return state.size % 3 or 1


def test_an_agent_gains_nothing_on_its_twin_by_failing_when_it_is_lost():
    entrants = {"plain": Perfect(), "resigns": Perfect(resigns=True)}
    results = play("out", entrants, Nim(), levels=[6, 7], runs=3, workers=0)
    assert list(results.ratings().rating) == pytest.approx([0, 0], abs=1e-6)
    assert results.head_to_head().to_numpy().tolist() == [[0.5, 0.5]] * 2
    for table in (results.ranking(), results.by_game()):
        assert list(table.win_rate) == [0.5, 0.5]
    assert results.compare("plain", "resigns").difference == 0
    assert results.compare("plain", "resigns", "score").difference >= 0
    assert results.by_game().score["Nim", "plain"] >= results.by_game().score["Nim", "resigns"]


def test_a_partner_that_fails_is_no_win():
    results = play("out", {"broken": raises, "Random": "Random"}, "Relay")
    assert results.head_to_head().loc["Random", "broken"] == 0


@pytest.mark.slow
def test_agents_are_ranked_on_what_they_share(capsys):
    games = ["Hungrybirds", "Chase", "Escape"]
    play("out", "Random", games, levels=[0, 1], runs=2, workers=0)
    results = play("out", "Council", games[0], steps=500, workers=0)
    ranked = results.ranking()
    assert ranked.points.to_dict() == {"Council": 25, "Random": 18}
    assert list(ranked.played) == [1, 1]
    assert results.by_game().played.to_dict() == {
        ("Chase", "Random"): 4, ("Escape", "Random"): 4,
        ("Hungrybirds", "Council"): 1, ("Hungrybirds", "Random"): 1,
    }  # fmt: skip
    assert results.by_level().played.sum() == 13
    assert main(["report", "out"]) == 0
    assert "rests on 2 of 13 episodes" in capsys.readouterr().out


@pytest.mark.slow
@pytest.mark.parametrize("games", [("Chase", "Escape"), ("Shootout", "Shootout")])
def test_agents_that_share_nothing_are_not_ranked_and_still_reported(games, capsys):
    for agent, game in zip(["Random", "OSLA"], games, strict=True):
        results = play("out", agent, game, workers=0)
    with pytest.raises(ValueError, match="cannot be ranked together"):
        results.ranking()
    assert main(["report", "out"]) == 0
    assert "cannot be ranked together" in capsys.readouterr().out
    assert "cannot be ranked together" in pathlib.Path("out/report/index.html").read_text()


@pytest.mark.slow
@pytest.mark.parametrize("action", [0, 3])
def test_an_endless_game_is_stopped_and_marked(folder, action, monkeypatch, capsys):
    monkeypatch.setattr("edsgym.runner.MOST_MOVES", 50)
    entrants = {"loops": lambda view, budget: action}
    for _ in range(2):
        results = play("out", entrants, Nim(), levels=None, workers=0)
    assert [row.outcome for row in results.rows] == ["stopped"] * 2
    assert all("no end after 50 moves" in row.error for row in results.rows)
    assert (results.ranking().wins["loops"], games_played(folder / "out")) == (0, 2)
    assert list(results.replay(*results.rows[0].key))[-1].tick == results.rows[0].ticks
    assert main(["report", "out"]) == 0
    assert "Stopped as endless: 2" in capsys.readouterr().out


@pytest.mark.slow
@pytest.mark.parametrize("agent", [Perfect(), "MCTS"])
def test_an_unknown_outcome_is_refused_before_it_is_written(agent):
    with pytest.raises(edsgym.GameError, match="'tie'"):
        play("out", agent, Nim(last="tie"), levels=None)
    assert tournament.load("out").rows == []


@pytest.mark.slow
@pytest.mark.parametrize("many", [{"runs": 10**9}, {"levels": range(10**12)}])
def test_too_large_a_tournament_is_refused_with_its_folder_as_it_was(folder, many):
    play("out", "Random")
    before = (folder / "out/settings.json").read_bytes()
    for name in ("out", "new"):
        with pytest.raises(ValueError, match=r"at most 10,000,000|longer than"):
            play(name, "Random", **many)
    assert (folder / "out/settings.json").read_bytes() == before
    assert not (folder / "new").exists()


@pytest.mark.slow
def test_a_table_that_another_program_holds_costs_no_game(folder, monkeypatch):
    def held(method):
        def call(path, *args, **kwargs):
            if "results.csv" in (path.name, getattr(args and args[0], "name", "")) and (
                args and args[0] != "rb"
            ):
                raise PermissionError(13, "used by another process")
            return method(path, *args, **kwargs)

        return call

    whole = play("whole", "Random", runs=4).rows
    play("out", "Random")
    with monkeypatch.context() as patch:
        for name in ("open", "replace"):
            patch.setattr(pathlib.Path, name, held(getattr(pathlib.Path, name)))
        assert play("out", "Random", runs=3).rows == whole[:3] == tournament.load("out").rows
        with pytest.raises(PermissionError, match="close it there"):
            play("out", {"Random": "OSLA"})
    assert play("out", "Random", runs=4).rows == whole
    assert (len(pd.read_csv("out/results.csv")), games_played(folder / "out")) == (4, 4)
    assert sorted(each.name for each in folder.glob("out/[!.]*")) == [
        "moves.jsonl", "results.csv", "settings.json",
    ]  # fmt: skip


def simulated(rng, seeds, spread, games=("Frogs", "Sistersavior", "Zelda", "Aliens")):
    """Runs differ in skill, and levels in ease. It gives the scores and their true IQM."""
    centres = np.linspace(-0.7, 0.7, len(games))[:, None]
    skills = centres + spread * rng.normal(size=(len(games), seeds))
    ease = rng.normal(size=(len(games), 1, 100))
    won = skills[..., None] + ease + rng.normal(size=(*skills.shape, 100)) > 0
    index = pd.MultiIndex.from_product([games, range(seeds), range(100)])
    table = index.to_frame(False, ["game", "training_seed", "level"])
    low, high = (
        np.array([[reference()[game][agent]["wins"]] for game in games])
        for agent in ("Random", "Council")
    )
    rates = stats.norm.cdf(
        (centres + spread * stats.norm.ppf(np.linspace(0, 1, 201)[1:-1])) / 2**0.5
    )
    table = table.assign(outcome=np.where(won.ravel(), "win", "loss"), score=0.0)
    return benchmark.Scores(table), stats.trim_mean(((rates - low) / (high - low)).ravel(), 0.25)


@pytest.mark.slow
def test_three_seeds_cover_the_truth_and_one_gives_no_interval():
    rng = np.random.default_rng(0)
    found = [(each.iqm(), truth) for each, truth in (simulated(rng, 3, 0.6) for _ in range(400))]
    assert 0.925 < np.mean([each.low < truth < each.high for each, truth in found]) < 0.98
    alone = simulated(rng, 1, 0.6)[0]
    assert np.isnan(alone.iqm()[1:]).all()
    assert f"wins: {alone.iqm().value:.2f} (an interval needs two seeds" in str(alone)


@pytest.mark.slow
def test_the_script_for_the_reference_writes_where_it_is_told(folder, monkeypatch):
    installed = pathlib.Path(benchmark.__file__).with_name("reference.json")
    before, script = installed.read_bytes(), installed.parents[2] / "benchmarks/reference.py"
    monkeypatch.setattr(benchmark, "GAMES", ["Sistersavior"])
    monkeypatch.setattr(benchmark, "TEST_LEVELS", 0)
    monkeypatch.setattr(sys, "argv", ["reference.py", "out"])
    try:
        runpy.run_path(str(script))
        assert installed.read_bytes() == before
    finally:
        if installed.read_bytes() != before:
            installed.write_bytes(before)
    assert "Sistersavior" in (folder / "out/reference.json").read_text()
