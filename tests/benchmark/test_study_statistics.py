"""What a study concludes from simulated runs, whose truth is known."""

import itertools
import math

import numpy as np
import pytest
from scipy import stats

from edsgym.benchmark.statistics import TRIMMED, improvement, trimmed_mean

# How much the seeds differ, and whether each either finds the trick or does not.
LEARNERS = {"usual": (0.6, False), "steady": (0.0, False), "all or nothing": (1.5, True)}


def pair(rng, games, seeds, learner="usual", lead=0.0):
    """Two learners' wins on the same 50 levels, which differ in ease, as the games do."""
    spread, is_split = LEARNERS[learner]
    ease = rng.normal(size=(games, 1, 50)) + np.linspace(0, 1, games)[:, None, None]
    luck = rng.normal(size=(2, games, seeds, 1))
    skills = spread * (np.sign(luck) if is_split else luck) + np.reshape([lead, 0], (2, 1, 1, 1))
    return map(list, (skills + ease + rng.normal(size=(2, games, seeds, 50)) > 0) + 0.0)


def rate_of_findings(cases, *settings, **more):
    rng = np.random.default_rng(0)
    return np.mean([trimmed_mean(*pair(rng, *settings, **more))[1] < 0.05 for _ in range(cases)])


@pytest.mark.slow
@pytest.mark.parametrize("learner", LEARNERS)
@pytest.mark.parametrize(("games", "seeds"), list(itertools.product([1, 7], [3, 5])))
def test_two_equal_learners_differ_in_about_one_study_of_twenty(games, seeds, learner):
    assert 0.02 <= rate_of_findings(1000, games, seeds, learner) <= 0.065


@pytest.mark.slow
@pytest.mark.parametrize(
    ("games", "seeds", "lead", "power"), [(1, 3, 2.5, 0.65), (1, 5, 1.6, 0.8), (7, 3, 0.8, 0.8)]
)
def test_a_real_difference_is_found(games, seeds, lead, power):
    assert rate_of_findings(200, games, seeds, lead=lead) > power


@pytest.mark.slow
def test_levels_that_suit_one_learner_by_chance_are_no_difference():
    """Each has levels of its own that it always wins, so its seeds agree, as a planner's do."""
    rng, found = np.random.default_rng(0), []
    for _ in range(1000):
        suits = 3 * rng.normal(size=(2, 1, 1, 50))
        first, second = (suits + rng.normal(size=(2, 1, 5, 50)) > 0) + 0.0
        found.append(trimmed_mean(list(first), list(second))[1] < 0.05)
    assert 0.03 < np.mean(found) < 0.07


@pytest.mark.slow
@pytest.mark.parametrize(("games", "seeds"), [(1, 3), (1, 5), (7, 3)])
def test_the_interval_of_improvement_holds_a_half_for_equal_learners(games, seeds):
    rng = np.random.default_rng(0)
    found = [improvement(*pair(rng, games, seeds)) for _ in range(400)]
    assert np.mean([each.low < 0.5 < each.high for each in found]) > 0.93


@pytest.mark.slow
@pytest.mark.parametrize(("games", "seeds"), [(1, 5), (2, 2), (2, 3), (3, 3), (8, 3)])
def test_the_interval_of_the_iqm_holds_the_truth_for_games_that_lie_far_apart(games, seeds):
    rng, centres = np.random.default_rng(0), 10.0 * np.arange(games)[:, None, None]
    cases = centres + rng.normal(size=(600, games, seeds, 1))
    found = [trimmed_mean(list(runs), trimmed=TRIMMED)[0] for runs in cases]
    assert np.mean([each.low < centres.mean() < each.high for each in found]) > 0.925


def test_one_game_with_one_episode_is_welchs_test():
    first, second = np.random.default_rng(0).normal([[[1]], [[0]]], [[[1]], [[3]]], (2, 9, 1))
    known = stats.ttest_ind(first[:, 0], second[:, 0], equal_var=False)
    lead, p_value = trimmed_mean([first], [second])
    assert p_value == pytest.approx(known.pvalue)
    assert lead[1:] == pytest.approx(tuple(known.confidence_interval()))


def test_improvement_is_the_mean_of_mann_and_whitneys_statistic_at_any_scale():
    first, second = np.random.default_rng(0).integers(4, size=(2, 3, 5, 1)) + 0.0
    known = stats.mannwhitneyu(first, second, axis=1).statistic.mean() / 25
    scales = np.reshape([1, 1000, 0.01], (3, 1, 1))
    assert improvement(list(first * scales), list(second * scales)).value == pytest.approx(known)
    best = improvement(list(first + 9), list(second))
    assert 0.5 < best.low < best.value == best.high == 1


def test_results_that_do_not_vary_give_no_interval():
    lead, p_value = trimmed_mean([np.ones((2, 2))], [np.zeros((2, 2))])
    assert (lead.value, p_value) == (1, 0.5)
    assert np.isnan([lead.low, lead.high]).all()
    assert "results that vary" in str(lead)


def test_one_seed_or_one_episode_shows_nothing():
    lead, p_value = trimmed_mean([np.ones((1, 50))], [np.zeros((1, 50))])
    assert (lead.value, math.isnan(lead.low), math.isnan(p_value)) == (1, True, True)
    assert trimmed_mean([np.ones((3, 1))], [np.zeros((3, 1))])[1] == 1
    assert trimmed_mean([np.ones((3, 50))], [np.ones((3, 50))])[1] == 1
