import copy
import pickle
import random

import pytest
from hypothesis import given
from hypothesis import strategies as st
from tiny import game, level, play, snapshot, where

from edsgym import games, vgdl
from edsgym.vgdl import Action


@given(
    name=st.sampled_from(games.FOR_ONE),
    index=st.integers(0, 4),
    seed=st.integers(-(2**70), 2**70),
    lead=st.integers(0, 150),
    duplicate=st.sampled_from(
        [vgdl.State.copy, copy.deepcopy, lambda state: pickle.loads(pickle.dumps(state))]
    ),
)
def test_a_copy_stepped_alike_stays_alike(name, index, seed, lead, duplicate):
    moves, original = random.Random(seed), games.load(name).start(index, seed)
    for _ in range(lead):
        original.step(moves.choice(original.actions))
    twin = duplicate(original)
    for _ in range(60):
        action = moves.choice(original.actions)
        original.step(action)
        twin.step(action)
        assert snapshot(twin) == snapshot(original)


@pytest.mark.parametrize("name", games.FOR_ONE)
def test_copies_never_disturb_their_original(name):
    moves = random.Random(1)
    copied, left_alone = (games.load(name).start(3, seed=5) for _ in range(2))
    for tick in range(120):
        probe = copied.copy(seed=tick if tick % 2 else None)
        for _ in range(10):
            probe.step(moves.choice(probe.actions))
        action = moves.choice(copied.actions)
        copied.step(action)
        left_alone.step(action)
    assert snapshot(copied) == snapshot(left_alone)


def test_a_reseeded_copy_has_another_future():
    state = games.load("butterflies").start(0, seed=0)
    futures = {tuple(play(state.copy(seed), "." * 8).sprites()) for seed in (1, 1, 2, -2)}
    assert len(futures) == 3


def test_random_numbers_are_javas():
    # java.util.Random(42).nextInt(4) gives 2, 0, 2, 0, 1, 3: down, up, down, up, left, right.
    state = game("bug > RandomNPC", mapping="b > bug").start(level("A../.b./..."), seed=42)
    walk = [where(play(state, "."), "bug")[0] for _ in range(6)]
    assert walk == [(10, 20), (10, 10), (10, 20), (10, 10), (0, 10), (10, 10)]


def test_a_missile_rests_on_its_first_turn_and_moves_whole_pixels():
    state = game("m > Missile orientation=RIGHT speed=0.39", mapping="m > m").start(level("mA"))
    assert [where(play(state, "."), "m")[0][0] for _ in range(3)] == [0, 3, 6]


def test_a_shooter_turns_before_it_walks_and_fires_ahead():
    state = game("shot > Flicker limit=9; avatar > ShootAvatar stype=shot").start(level(".../..A"))
    assert where(play(state, "L"), "avatar") == [(20, 10)]
    assert where(play(state, "L"), "avatar") == [(10, 10)]
    assert where(play(state, "S"), "shot") == [(0, 10)]


def test_an_action_that_the_avatar_lacks_is_nil():
    state = games.load("aliens").start()
    assert state.actions == (Action.NIL, Action.LEFT, Action.RIGHT, Action.USE)
    assert snapshot(play(state.copy(), "U")) == snapshot(play(state.copy(), "."))


def test_the_effects_of_a_pair_run_together_where_it_first_appears():
    rules = game(
        "a > Immovable; b > Immovable",
        "avatar a > addHealthPoints; avatar b > killSprite scoreChange=-1; avatar a > stepBack",
        "x > a b",
    )
    [player] = play(rules.start(level("Ax")), "R").players
    assert (player.health, player.score) == (1, 0)


def test_a_killed_sprite_still_acts_on_others_until_the_tick_ends():
    rules = game(
        "mine > Immovable",
        "mine avatar > killSprite scoreChange=1; avatar mine > stepBack",
        "m > mine",
    )
    state = play(rules.start(level("Am")), "R")
    assert (state.sprites(), state.score) == ([("avatar", 0, 0)], 1)


def test_a_contact_that_lasts_scores_on_every_tick():
    rules = game("rug > Immovable", "avatar rug > addHealthPoints scoreChange=1", "r > rug")
    assert play(rules.start(level("Ar.")), "R...R..").score == 4


def test_two_tiles_in_one_cell_meet():
    rules = game(
        "ice > Immovable; fire > Immovable", "ice fire > killBoth", "x > ice fire; i > ice"
    )
    assert play(rules.start(level("Axi")), ".").sprites() == [("ice", 20, 0), ("avatar", 0, 0)]


def test_a_tile_killed_twice_in_one_effect_is_counted_once():
    rules = game(
        "ice > Immovable; water > Immovable",
        "avatar ice > transformToAll stype=ice stypeTo=water killSecond=True",
        "i > ice",
        "MultiSpriteCounter stype1=ice limit=0 win=True",
    )
    assert play(rules.start(level("Aii")), "R").players[0].outcome == "win"


def test_more_than_64_rules_all_run_in_order():
    rules = game(
        ";".join(f"c{n} > Immovable" for n in range(150)),
        ";".join(f"c{n} avatar > transformTo stype=c{n + 1} scoreChange=1" for n in range(149)),
        "c > c0",
    )
    state = play(rules.start(level("A.c")), "RR")
    assert (state.score, where(state, "c149")) == (149, [(20, 0)])


@pytest.mark.slow
@given(st.randoms(), st.sampled_from([1, 7, 10, 33]), st.integers(1, 70))
def test_indexed_collisions_equal_a_test_of_every_pair(rng, block, crowd):
    rules = game(
        "post > Immovable; red > RandomNPC speed=0.7; blue > RandomNPC speed=1.3",
        "red blue post red > reverseDirection scoreChange=1; post blue > spawn stype=post prob=0 scoreChange=1",  # noqa: E501
        "r > red; b > blue; p > post",
        heading=f"square_size={block}",
    )
    cells = rng.sample("A" + "rbp" * crowd + "." * (239 - 3 * crowd), 240)
    state = rules.start(level("/".join("".join(cells[n : n + 20]) for n in range(0, 240, 20))))
    pairs = {("red", "blue"), ("red", "post"), ("red", "red"), ("post", "blue")}
    for _ in range(4):
        before = state.score
        sprites = list(enumerate(play(state, ".").sprites()))
        assert state.score - before == sum(
            i != j and (a, b) in pairs and abs(x - u) < block and abs(y - v) < block
            for i, (a, x, y) in sprites
            for j, (b, u, v) in sprites
        )


def test_an_investor_pays_back_after_the_timer():
    state = games.load("invest").start(level("Accccs./......."))
    assert play(state, "RRRRRR").score == 4 - 3
    assert play(state, "." * 28).score == 1
    assert play(state, ".").score == 1 + 5


def test_every_game_is_lost_at_gvgais_last_tick():
    state = play(game("rock > Immovable").start(level("A")), "." * 2000)
    assert not state.over
    assert play(state, "..").players[0].outcome == "loss"
    assert state.tick == 2001


def test_endless_cloning_stops_at_the_sprite_limit():
    rules = game("cell > Passive", "cell TIME > cloneSprite timer=1 repeating=True", "c > cell")
    assert len(play(rules.start(level("Ac")), "." * 40).sprites()) == 10_001


def test_a_game_goes_on_safely_when_its_avatar_is_taken_away():
    rules = game(
        "a > Immovable; b > Immovable", "a avatar > transformTo stype=b killSecond=True", "a > a"
    )
    state = play(rules.start(level("Aa")), "RRL")
    assert (state.sprites(), state.actions, state.tick) == ([("b", 10, 0)], (Action.NIL,), 3)


@pytest.mark.parametrize(
    ("action", "error"), [(6, ValueError), (-1, ValueError), ("UP", TypeError), (1.0, TypeError)]
)
def test_a_bad_action_is_refused(action, error):
    state = games.load("bait").start()
    with pytest.raises(error, match="action"):
        state.step(action)
    assert state.tick == 0


def test_a_damaged_pickle_is_refused():
    state = play(games.load("aliens").start(), "." * 40)
    data = bytearray(pickle.dumps(state))
    data[data.index(state._dump()) + 30] ^= 0xFF
    with pytest.raises(ValueError, match="damaged"):
        pickle.loads(data)


def test_games_load_in_any_letter_case_and_misspellings_get_a_hint():
    assert games.load("CAMELRACE") is games.load("camelRace")
    with pytest.raises(ValueError, match="did you mean 'Lemmings'"):
        games.load("lemings")
    with pytest.raises(ValueError, match="levels 0 to 4, not -1"):
        games.load("bait").start(-1)
