import fuzz
import numpy as np
import pytest

from edsgym import agents
from edsgym.players.parser import named
from edsgym.train_config import Config

REAL = fuzz.samples()


@pytest.mark.slow
@pytest.mark.parametrize("first", range(0, 900, 300))
def test_invented_and_damaged_files_are_refused_or_played(first):
    ticks = [fuzz.run_case(number, REAL) for number in range(first, first + 300)]
    assert 30 < ticks.count(None) < 270
    assert sum(filter(None, ticks)) > 1000


@pytest.mark.slow
@pytest.mark.parametrize("kind", fuzz.READERS)
def test_damaged_levels_networks_and_agents_are_refused_or_played(kind, tmp_path):
    _, run = fuzz.READERS[kind]
    assert 15 < sum(run(number, tmp_path) for number in range(300)) < 270


@pytest.mark.slow
@pytest.mark.parametrize(("kind", "count"), [("batches", 40), ("worlds", 60), ("training", 10)])
def test_invented_games_are_batched_searched_and_learnt(kind, count, tmp_path):
    if kind == "training":
        pytest.importorskip("torch")
    _, run = fuzz.PLAYS[kind]
    assert sum(run(number, tmp_path) for number in range(count)) > 0.8 * count


@pytest.mark.parametrize(
    "text",
    [
        "RHEA(first_plurality)",
        "OSLA(heuristic=by_rank)",
        "Council(opponents=Consensus)",
        "Ensemble([MCTS, diplomatic])",
        "Ensemble([MCTS], by_rank)",
        "Ensemble([MCTS], Consensus(diplomatic))",
    ],
)
def test_a_function_in_the_wrong_place_is_refused_before_the_first_move(text):
    with pytest.raises(ValueError, match=r"is out of place in .* it goes in"):
        named(text)


@pytest.mark.parametrize(("weight", "cause"), [(1e300, "finite"), (1j, "real numbers")])
def test_weights_that_float32_cannot_hold_are_refused(weight, cause):
    with pytest.raises(ValueError, match=cause):
        agents.Network([(np.full((2, 3), weight), np.zeros(3))], {}, 0.9, 0.1)


def test_a_layer_too_narrow_for_a_network_is_refused_with_the_settings():
    with pytest.raises(ValueError, match="widths takes whole numbers from 2 "):
        Config(widths=(8, 1))


def test_a_bandit_takes_a_stint_too_large_for_a_float():
    assert fuzz.plays("eds/Aliens-v0", f"Ensemble([OSLA], arbitrator=Bandit(1, {10**400}))", 0)
