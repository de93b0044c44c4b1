"""Council's numbers can be listed and set from Python, for one agent at a time."""

import copy
import math
import pickle
import random
import re

import gymnasium as gym
import numpy as np
import pytest
from paths import ROOT

from edsgym import agents
from edsgym.agents import Council, Duelist, Scout, Seeker, Solver, Strategist, Survivor, Tactician

VOICES = [Strategist, Tactician, Duelist, Solver, Survivor, Scout, Seeker]
WINNERS = ("Solver", "Scout", "Seeker")
GAMES = """Bait Frogs Zelda Roguelike Lemmings Aliens Sokoban Waitforbreakfast
    Shootout Relay Territory Tennis""".split()


def opinions(player, game, moves=25, steps=600, seed=0):
    env = gym.make(f"eds/{game}-v0")
    agent, (observation, _) = agents.make(player, env, steps=steps, seed=0), env.reset(seed=seed)
    found = []
    for _ in range(moves):
        observation, _, terminated, truncated, _ = env.step(agent.predict(observation)[0])
        found.append(agent.opinion)
        if terminated or truncated:
            break
    return found


def drawn_parameters(rng):
    """Some share of the parameters, most of them at an end of their ranges."""
    share, drawn = rng.choice([0.05, 0.3, 1]), {}
    for name, (_, low, high, whole, _) in Council.PARAMETERS.items():
        if rng.random() < share:
            inside = rng.randint(low, high) if whole else low + (high - low) * rng.random() ** 20
            drawn[name] = rng.choice([low, high, inside])
    return drawn


def test_the_default_description_is_the_one_that_saved_tournaments_hold():
    described = (
        "Ensemble([Strategist(), Tactician(), Duelist(), Solver(), "
        "Survivor(depth=10, tolerance=0.02), Scout(depth=500), Seeker()], "
        "most_confident, InTurn([1, 1, 0.35, 1, 0.2, 0.5, 1]))"
    )
    defaults = {name: each.default for name, each in Council.PARAMETERS.items()}
    assert repr(Council()) == repr(Council(**defaults)) == described
    assert repr(Council(offer_solver=1.0)) == described


def test_a_description_shows_what_differs_and_makes_the_same_agent():
    council = Council(map_deadly_cost=9, offer_scout=0.25, solver_safe_ticks=np.int64(50))
    assert "Solver(safe_ticks=50)" in repr(council)
    assert "Scout(depth=500, map_deadly_cost=9), Seeker(map_deadly_cost=9)" in repr(council)
    assert "InTurn([1, 1, 0.35, 1, 0.2, 0.25, 1])" in repr(council)
    text = "Council(solver_safe_ticks=50, offer_scout=0.25, map_deadly_cost=9)"
    assert opinions(text, "Zelda") == opinions(council, "Zelda")
    assert [each.heard for each in opinions(repr(council), "Zelda")] == [
        each.heard for each in opinions(text, "Zelda")
    ]


@pytest.mark.parametrize(
    ("voice", "keyword", "value", "game"),
    [
        (Tactician, "fewest_scenarios", 20, "Territory"),
        (Duelist, "calm_depth", 1, "Relay"),
        (Solver, "probe_walks", 20, "Bait"),
        (Survivor, "calm_rounds", 1, "Bait"),
        (Scout, "least_depth", 20, "Lemmings"),
        (Seeker, "map_wall_belief", 1, "Labyrinthdual"),
    ],
)
def test_a_parameter_changes_one_agent_and_its_copies(voice, keyword, value, game):
    usual, changed = opinions(voice(), game), voice(**{keyword: value})
    copies = [copy.copy(changed), copy.deepcopy(changed), pickle.loads(pickle.dumps(changed))]
    played = opinions(changed, game)
    assert played != usual == opinions(voice(), game)
    for each in copies:
        assert (repr(each), opinions(each, game)) == (repr(changed), played)


def test_council_keeps_its_parameters_in_a_pickle():
    council = Council(seeker_discount=0.5, offer_survivor=0.1)
    restored = pickle.loads(pickle.dumps(council))
    assert opinions(restored, "Aliens") == opinions(council, "Aliens")
    assert opinions(restored, "Aliens") != opinions(Council(), "Aliens")


def test_every_parameter_has_a_sound_range_and_is_read_by_the_search():
    folder = ROOT / "edsgym" / "_core" / "search" / "council"
    source = "".join(file.read_text("utf-8") for file in folder.rglob("*.pxi"))
    offers = {f"offer_{voice.__name__.lower()}" for voice in VOICES}
    assert set(re.findall(r"params\.(\w+)", source)) | offers == set(Council.PARAMETERS)
    for name, each in Council.PARAMETERS.items():
        assert each.low <= each.default <= each.high > each.low, name
        assert each.purpose.endswith("."), name
        assert not each.whole or {type(each.default), type(each.low), type(each.high)} == {int}


def test_a_voice_lists_its_own_parameters_without_its_name():
    assert Solver.PARAMETERS["safe_ticks"] == Council.PARAMETERS["solver_safe_ticks"]
    assert Survivor.PARAMETERS["tolerance"][:4] == (0.02, 0, 1, False)
    assert [voice for voice in VOICES if "map_deadly_cost" in voice.PARAMETERS] == [Scout, Seeker]


@pytest.mark.parametrize(
    ("misuse", "error", "message"),
    [
        (lambda: Council(solver_safe_tick=1), TypeError, "did you mean solver_safe_ticks"),
        (lambda: Solver(map_deadly_cost=1), TypeError, "no parameter 'map_deadly_cost'"),
        (lambda: Council(scout_streak=17), ValueError, "scout_streak .* from 1 to 16, not 17"),
        (lambda: Scout(streak=2.0), ValueError, "streak must be a whole number"),
        (lambda: Council(offer_scout=0), ValueError, "offer_scout must be a number from 0.01"),
        (lambda: Seeker(discount=math.nan), ValueError, "discount must be a number"),
        (lambda: Seeker(discount="0.5"), ValueError, "not '0.5'"),
        (lambda: Duelist(veto_margin=10**400), ValueError, "veto_margin"),
        (lambda: opinions("Council(depth=3)", "Bait"), ValueError, "no parameter 'depth'"),
    ],
)
def test_a_wrong_parameter_is_refused(misuse, error, message):
    with pytest.raises(error, match=message):
        misuse()


@pytest.mark.slow
@pytest.mark.parametrize("game", GAMES)
def test_any_values_within_the_ranges_play_within_the_budget(game):
    rng = random.Random(game)
    for seed in range(8):
        steps = rng.choice([30, 300, 1500])
        played = opinions(Council(**drawn_parameters(rng)), game, 20, steps, seed)
        assert max(each.steps for each in played) <= steps + len(VOICES)


def test_the_voices_speak_with_the_confidences_in_the_table_of_priorities():
    ladder = list(Council.PRIORITIES.values())
    assert ladder == sorted(ladder, reverse=True)
    for game in ("Frogs", "Lemmings", "Shootout", "Tennis"):
        for each in (one for move in opinions(Council(), game, 60) for one in move.heard):
            own = [p for name, p in Council.PRIORITIES.items() if each.voice.lower() in name]
            has_win = abs(each.confidence - Council.PRIORITIES["checked_win"]) < 0.1001
            assert each.confidence in (0, *own) or (has_win and each.voice in WINNERS)
