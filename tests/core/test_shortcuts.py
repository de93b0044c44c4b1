"""The engine spares itself steps into walls and most meetings in a pile, and nobody can tell."""

import pickle
import random
from pathlib import Path

import pytest
from tiny import game, level, play, snapshot, where

from edsgym import vgdl
from edsgym._core.grid.engine import traced_step

SAVED = Path(__file__).parents[1] / "saved" / "grid-state-1.pickle"
CLASSES = [
    "RandomNPC", "RandomNPC cons=2 speed=0.5", "Chaser stype=avatar", "Chaser stype=a",
    "Fleeing stype=b cooldown=2", "Missile orientation=LEFT", "Passive", "Immovable",
]  # fmt: skip
EFFECTS = [
    "stepBack", "undoAll", "killSprite scoreChange=1", "bounceForward", "transformTo stype=b",
    "killAll stype=a", "shieldFrom ftype=stepBack stype=wall",
]  # fmt: skip


def invented(rng):
    """Movers among walls, whose rules come before and after those that stop them."""
    names = ["a", "b", "avatar"]
    rules = [f"{name} {second} > stepBack" for name in names for second in ("wall", "EOS")]
    rules += [
        f"{rng.choice(names)} {rng.choice([*names, 'wall'])} > {rng.choice(EFFECTS)}"
        for _ in range(4)
    ]
    rules += ["a TIME > transformTo stype=b nextExecution=7 timer=7"]
    sprites = f"a > {rng.choice(CLASSES)}; b > {rng.choice(CLASSES)}"
    cells = rng.sample([*rng.choices("ab...ww" + "*" * rng.choice([0, 4]), k=19), "A"], 20)
    rows = "/".join("".join(cells[start : start + 5]) for start in range(0, 20, 5))
    mapping = "a > a; b > b; * > a a a a a b b b b b"
    return game(sprites, ";".join(rng.sample(rules, 7)), mapping).start(level(rows))


@pytest.mark.filterwarnings("ignore::edsgym.vgdl.VGDLWarning")
@pytest.mark.parametrize("first", range(0, 80, 20))
def test_a_tick_equals_a_traced_one_which_applies_every_effect(first):
    for seed in range(first, first + 20):
        state = invented(rng := random.Random(seed))
        for action in rng.choices(range(5), k=25):
            expected = traced_step(state, action)[0]
            state.step(action)
            assert (snapshot(state), state.key()) == (snapshot(expected), expected.key()), seed
            if len(state.sprites()) > 300:
                break


def test_a_chaser_sees_its_prey_in_the_wall_that_then_stops_it():
    hunt = game("wolf > Chaser stype=avatar", "avatar wall > stepBack", "c > wolf")
    seen = {where(play(hunt.start(level("w../A.c"), seed), "U"), "wolf")[0] for seed in (0, 4096)}
    assert seen == {(20, 0), (10, 10)}


@pytest.mark.parametrize(
    ("rule", "rows", "place"),
    [
        ("a b > transformToAll stype=avatar stypeTo=c", "wAab", (0, 0)),
        ("avatar EOS > spawn stype=c", "Aa", (-10, 0)),
    ],
)
def test_an_earlier_rule_finds_a_sprite_before_it_is_sent_back(rule, rows, place):
    sprites = "a > Immovable; b > Missile orientation=LEFT; c > Immovable"
    rules = game(sprites, f"{rule}; avatar wall EOS > stepBack", "a > a; b > b")
    assert where(play(rules.start(level(rows)), ".L"), "c")[0] == place


@pytest.mark.parametrize(("rows", "score"), [("Aww", 1), ("Aw2", 3)])
def test_walls_that_are_nested_among_movers_meet_only_where_they_are_stacked(rows, score):
    sprites = "mover >; +avatar > MovingAvatar; +wall > Immovable"
    rules = game(sprites, "mover wall > stepBack scoreChange=1", "2 > wall wall")
    assert play(rules.start(level(rows)), "R").score == score


def piled(rules, ticks):
    """Two piles in one cell, which double on each tick."""
    sprites = "a > SpawnPoint stype=a; b > SpawnPoint stype=b; c > Immovable"
    return play(game(sprites, rules, "* > a b").start(level("A*")), "." * ticks)


@pytest.mark.parametrize(
    "rule",
    ["a a > stepBack", "a b > stepBack", "a b > undoAll", "a b > killIfHasMore resource=c limit=1"],
)
def test_piles_of_thousands_do_not_meet_pair_by_pair(rule):
    """That would be 16 million meetings, which is over the limit."""
    assert len(where(piled(rule, 12), "a")) == 4096


@pytest.mark.parametrize(("effect", "left"), [("killSprite", 4096), ("killBoth", 4095)])
def test_a_pile_that_is_killed_on_a_pile_meets_only_its_top(effect, left):
    feeding = f"a avatar > shieldFrom ftype={effect} stype=b; a avatar > cloneSprite"
    rules = f"{feeding}; a b > {effect} scoreChange=1; b avatar > cloneSprite"
    state = game("a > Passive; b > Passive", rules, "* > a b avatar").start(level("*."))
    state = play(state, "." * 12 + "R")
    assert (state.score, len(where(state, "b")), where(state, "a")) == (4096, left, [])


def test_a_pile_that_can_be_stepped_can_be_traced():
    assert "and more" in vgdl.trace(piled("a b > stepBack", 11), vgdl.Action.NIL)[-1]


def test_every_pair_in_a_pile_is_scored():
    assert piled("a b > stepBack scoreChange=1", 7).score == sum(4**tick for tick in range(1, 8))


def test_health_wraps_as_in_java():
    healing = game(
        "avatar > MovingAvatar healthPoints=1; spa > Immovable",
        "avatar spa > subtractHealthPoints value=-1000000 limit=-1000000 repeat=100",
        "s > spa avatar",
    )
    state = play(healing.start(level("s")), "." * 22)
    assert state.players[0].health == 1 + 22 * 10**8 - 2**32


def test_a_state_that_an_earlier_release_saved_plays_on_as_it_did():
    state, later = pickle.loads(SAVED.read_bytes())
    assert snapshot(play(state, "RRULDDLU" * 3)) == snapshot(later)
    assert state == later
