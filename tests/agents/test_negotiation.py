"""The negotiator, on problems that have nothing to do with the game."""

import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from edsgym.agents.swarm import negotiate


def solve(scores, strengths, needs, **options):
    units, targets = range(len(strengths)), range(len(needs))
    return negotiate(
        units, targets, scores, strength=strengths.__getitem__, need=needs.__getitem__, **options
    )


def check_consensus(result, scores, strengths, needs):
    """The paper's definition: every intent followed is its owner's, and nobody would reconsider."""

    def value(unit, intent):
        plain = -math.inf if intent.target is None else float(scores[unit][intent.target])
        factor = 1 if intent.unit == unit else intent.help_factor
        return plain * factor if plain > 0 else plain / factor

    for unit, intent in result.agreed.items():
        assert intent == result.selfish[intent.unit] == result.agreed[intent.unit]
        if intent.unit != unit:
            assert intent.calls
            assert value(unit, intent) > value(unit, result.selfish[unit])
    for intent in set(result.agreed.values()):
        team = [unit for unit, other in result.agreed.items() if other == intent]
        strength = sum(strengths[unit] for unit in team)
        if len(team) > 1:  # the last to join was needed
            assert strength - max(strengths[unit] for unit in team) < needs[intent.target]
        # After a rollback, a unit may be back on an intent that stays retired.
        if intent.calls and strength < needs[intent.target] and not result.rollbacks:
            assert all(value(u, intent) <= value(u, own) for u, own in result.agreed.items())


@st.composite
def problems(draw):
    units, targets = draw(st.integers(0, 9)), draw(st.integers(0, 9))
    scores = st.one_of(st.floats(allow_nan=False), st.integers(-2, 3).map(float))
    return (
        draw(arrays(float, (units, targets), elements=scores, fill=st.nothing())),
        draw(st.lists(st.integers(0, 4), min_size=units, max_size=units)),
        draw(st.lists(st.integers(0, 12), min_size=targets, max_size=targets)),
    )


@pytest.mark.slow
@settings(max_examples=150)
@given(problems(), st.floats(0, 100), st.booleans())
def test_any_scores_end_in_a_valid_consensus(problem, alarm, unique):
    result = solve(*problem, alarm=alarm, unique_targets=unique)
    check_consensus(result, *problem)
    chosen = [intent.target for intent in result.selfish.values() if intent.target is not None]
    assert len(set(chosen)) == len(chosen) or not unique


@pytest.mark.parametrize("units", [4, 16, 60])
def test_dense_problems_end_in_a_valid_consensus_through_rollbacks(units):
    rng, rollbacks = np.random.default_rng(units), 0
    for _ in range(2400 // units):
        problem = rng.random((units, units)), rng.integers(1, 4, units), rng.integers(0, 12, units)
        result = solve(*problem, alarm=3)
        check_consensus(result, *problem)
        rollbacks += result.rollbacks
    assert rollbacks


def test_the_most_adequate_chooses_first_and_no_two_choose_alike():
    scores = [[5, 1], [5, 1]]
    assert solve(scores, [1, 2], [0, 0]).targets == {0: 1, 1: 0}
    assert solve(scores, [1, 2], [0, 0], adequacy=lambda unit: -unit).targets == {0: 0, 1: 1}
    assert solve(scores, [1, 2], [0, 0], unique_targets=False).targets == {0: 0, 1: 0}


def test_an_occupant_has_first_claim_but_need_not_use_it():
    assert solve([[5, 1], [5, 1]], [1, 2], [0, 0], posts={0: 0}).targets == {0: 0, 1: 1}
    assert solve([[1, 5], [5, 1]], [1, 2], [0, 0], posts={0: 0}).targets == {0: 1, 1: 0}


def test_the_help_factor_draws_others_and_only_as_many_as_are_needed():
    scores = [[4, 0, 0], [3, 4, 0], [3, 0, 4]]
    result = solve(scores, [1, 1, 1], [2, 0, 0])
    assert result.selfish[0].help_factor == 1.5
    assert (result.targets, result.reconsiderations) == ({0: 0, 1: 0, 2: 2}, 1)
    assert solve(scores, [1, 1, 1], [2, 0, 0], alarm=0).reconsiderations == 0
    assert solve(scores, [1, 1, 1], [2, 0, 0], negotiation=False).targets == {0: 0, 1: 1, 2: 2}


def test_a_unit_cannot_help_itself():
    assert solve([[4, 3], [0, 1]], [1, 1], [2, 2]).targets == {0: 1, 1: 1}  # 3 * 1.5 beats a bare 4


def test_a_unit_whose_leader_leaves_rolls_back():
    scores = [[4, 3, 0], [0, 4, 3], [0, 0, 4]]
    result = solve(scores, [1, 1, 1], [0, 2, 2])
    assert (result.targets, result.rollbacks) == ({0: 0, 1: 2, 2: 2}, 1)


def test_units_and_targets_can_be_anything():
    result = negotiate("ab", [("open", "door")], lambda unit, target: 1)
    assert result.targets == {"a": ("open", "door"), "b": None}


@pytest.mark.parametrize(
    ("arguments", "options", "words"),
    [
        (("aa", "x", lambda u, t: 1), {}, "unit 'a' is listed twice"),
        (("a", "x", lambda u, t: math.nan), {}, "score of 'x' for 'a'"),
        (("a", "x", [[1, 2]]), {}, r"shape \(1, 1\)"),
        (("a", "x", [[1]]), {"strength": lambda unit: -1}, "strength of 'a'"),
        (("a", "x", [[1]]), {"need": lambda target: math.inf}, "need of 'x'"),
        (("a", "x", [[1]]), {"alarm": math.nan}, "alarm"),
    ],
)
def test_bad_problems_are_named(arguments, options, words):
    with pytest.raises(ValueError, match=words):
        negotiate(*arguments, **options)
