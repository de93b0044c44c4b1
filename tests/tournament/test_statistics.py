"""Paired tests, intervals and ratings, on simulated studies whose truth is known."""

import itertools

import numpy as np
import pandas as pd
import pytest

from edsgym.tournament import plots
from edsgym.tournament.comparison import compare, neighbours, side_by_side
from edsgym.tournament.ranking import by_game, ranking
from edsgym.tournament.ratings import head_to_head, ratings


def study(rng, leads, levels=20, runs=3):
    """Levels differ in difficulty, and each seed's luck is shared by the agents."""
    ease = np.repeat(rng.normal(0, 2, levels), runs) + rng.normal(size=levels * runs)
    scores = np.concatenate([ease + lead + rng.normal(size=len(ease)) for lead in leads.values()])
    keys = itertools.product(leads, range(levels), range(runs))
    return pd.DataFrame(keys, columns=["agent", "level", "run"]).assign(
        game="g", seed=0, ticks=1, score=scores, outcome=np.where(scores > 0, "win", "loss")
    )


def compared(table, measure="wins"):
    return compare(side_by_side(table, measure), "a", "b", measure)


@pytest.mark.slow
@pytest.mark.parametrize("measure", ["wins", "score"])
def test_equal_agents_differ_in_about_five_percent_of_studies(measure):
    table = study(np.random.default_rng(0), {"a": 0, "b": 0}, levels=20 * 1000)
    columns = side_by_side(table, measure)
    found = [compare(columns.iloc[n : n + 60], "a", "b", measure) for n in range(0, 60_000, 60)]
    assert 0.035 < np.mean([each.p_value < 0.05 for each in found]) < 0.065
    assert all(
        (each.p_value < 0.05) != (each.interval[0] <= 0 <= each.interval[1]) for each in found
    )


def test_pairing_finds_a_difference_that_overlapping_intervals_hide():
    table = study(np.random.default_rng(0), {"a": 0.6, "b": 0, "c": 0}, levels=60)
    ranked, found = ranking(table), compared(table)
    assert ranked.low["a"] < ranked.high["b"]
    assert found.p_value < 0.05
    assert found.difference == pytest.approx(ranked.win_rate["a"] - ranked.win_rate["b"])
    assert list(neighbours(table, ["a", "b", "c"]).differ) == [True, False]


def test_a_few_games_that_all_agree_prove_nothing():
    rng = np.random.default_rng(0)
    sweep = compared(study(rng, {"a": 99, "b": -99}, levels=1))
    assert (sweep.difference, sweep.p_value, sweep.interval[0] < 0) == (1, 0.25, True)
    level = compared(study(rng, {"a": 99, "b": 99}))
    assert (level.difference, level.p_value) == (0, 1)
    assert level.interval == pytest.approx((-0.06, 0.06), abs=0.001)


def test_the_interval_of_a_mean_score_covers_the_truth():
    scores = np.random.default_rng(0).normal(3, 2, 5000)
    table = pd.DataFrame({"agent": np.arange(5000) // 5, "score": scores})
    rows = by_game(table.assign(game="g", outcome="loss", ticks=1))
    assert 0.93 < ((rows.score_low < 3) & (rows.score_high > 3)).mean() < 0.97


def round_robin(rng, elo, games):
    pairs = pd.DataFrame(list(itertools.product(elo, elo)) * games, columns=["agent", "rival"])
    chances = 1 / (1 + 10 ** ((pairs.rival.map(elo) - pairs.agent.map(elo)) / 400))
    return pairs.assign(outcome=np.where(rng.random(len(pairs)) < chances, "win", "loss"))


@pytest.mark.slow
def test_ratings_cover_the_true_ones():
    rng, elo = np.random.default_rng(0), {"a": 200, "b": 0, "c": -50, "d": -150}
    rated = pd.concat(ratings(round_robin(rng, elo, 15)) for _ in range(100))
    truth = rated.index.map(elo)
    assert 0.92 < ((rated.low < truth) & (truth < rated.high)).mean() < 0.98
    assert head_to_head(round_robin(rng, elo, 2000)).loc["a", "b"] == pytest.approx(0.76, abs=0.02)


def test_a_clean_sweep_has_a_finite_rating_and_games_that_both_win_are_draws():
    table = round_robin(np.random.default_rng(0), {"a": 9999, "b": 0}, 50)
    assert 300 < ratings(table).rating["a"] < 1000
    assert list(ratings(table.assign(outcome="win")).rating) == pytest.approx([0, 0], abs=1e-6)


@pytest.mark.parametrize("scores", [[5, 5], [5, 5, 1], [0.1 + 0.2, 0.3]])
def test_agents_tied_for_the_best_score_are_drawn_darkest(scores):
    names = list("abc"[: len(scores)])
    table = pd.DataFrame(
        {"game": "g", "agent": names, "outcome": "win", "score": scores, "ticks": 1}
    )
    [shades] = plots.score_heatmap(by_game(table), names).axes[0].images[0].get_array()
    assert list(shades) == pytest.approx([1, 1, 0][: len(scores)])
