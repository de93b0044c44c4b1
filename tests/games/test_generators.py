"""Generated levels: won on the real engine, still deceptive, repeatable, varied and not too big."""

import collections
import functools
import hashlib
import itertools
import statistics

import gymnasium as gym
import numpy as np
import pytest
import solvers
from solvers import after, cells, wait, won

from edsgym import agents, games
from edsgym.agents.watching import steps_of
from edsgym.games.generators import NAMES, generate
from edsgym.vgdl import Action

SEEDS = range(-2, 4)
DIGESTS = {
    "Aliens": "8c8af54082ee92a0",
    "Butterflies": "0bc1c25e8a6e8f5c",
    "Crossfire": "bcd1c82e43fc3a3f",
    "Escape": "19175be7f6543dd6",
    "Hungrybirds": "e9a9be662b448784",
    "Invest": "565847d131e82219",
    "Labyrinthdual": "1014b98e62ec60cd",
    "Lemmings": "075f1b315cde37df",
    "Sistersavior": "6396061baff352fd",
    # Those above are the levels of release 0.2.1.
    "Bait": "134ca49fa79fc4e2",
    "Boulderdash": "3788dbf8154f50e3",
    "CamelRace": "5004b23186083e26",
    "Chase": "150f89678a37d0cc",
    "Decepticoins": "f4fe23bd2fe4c881",
    "Frogs": "67b5bcf30ac386ae",
    "Missilecommand": "43c756962db14a84",
    "Roguelike": "6374d9bc7c6e276a",
    "Sokoban": "04ead6f3d1567527",
    "Watergame": "205fe4bdbdef791e",
    "Zelda": "768cda277bb37a4a",
    # Those above are the levels of release 0.3.0.
    "Flower": "e91853638b81bf31",
    "Waferthinmints": "cf85c29c9e4f66a3",
}
each_game = pytest.mark.parametrize("name", NAMES)
each_seed = pytest.mark.parametrize("seed", SEEDS)


def start(name, seed):
    return games.load(name).start(generate(name, seed), seed)


@functools.cache
def many(name, difficulty=0.5):
    return [generate(name, seed, difficulty) for seed in range(-50, 50)]


def council_wins(name, seed, difficulty, luck=0):
    env = gym.make(f"eds/{name}-v0", level=generate(name, seed, difficulty))
    for _ in steps_of(agents.make("Council", env, seed=luck), env, luck):
        pass
    return won(env.unwrapped.clone_state())


@pytest.mark.slow
@each_seed
@each_game
def test_a_level_can_be_won(name, seed):
    if name in solvers.SOLVERS:
        assert won(solvers.SOLVERS[name](start(name, seed)))
    else:
        assert any(council_wins(name, seed, 0.5, luck) for luck in range(3))


@pytest.mark.parametrize("difficulty", [0, 1])
@pytest.mark.parametrize("name", ["Bait", "CamelRace", "Escape", "Sokoban", "Watergame"])
def test_puzzles_can_be_won_at_both_ends(name, difficulty):
    assert all(council_wins(name, seed, difficulty) for seed in range(4))


@pytest.mark.parametrize("difficulty", [0, 0.5, 1])
def test_sokoban_starts_with_each_box_off_the_goals(difficulty):
    for level in many("Sokoban", difficulty):
        text = "".join(level.rows)
        assert text.count("*") == text.count("o") + text.count("P") > 0


@pytest.mark.parametrize("difficulty", [0, 0.5, 1])
def test_boulderdash_can_be_dug_without_risk(difficulty):
    for seed in range(5):
        first = games.load("Boulderdash").start(generate("Boulderdash", seed, difficulty))
        assert won(solvers.dig_for_diamonds(first))


@pytest.mark.parametrize(
    ("name", "hazards"),
    [
        ("Aliens", "12"), ("Bait", "0"), ("Boulderdash", "ocb"), ("Butterflies", "1"),
        ("CamelRace", "w"), ("Chase", "0"), ("Crossfire", "t"), ("Decepticoins", "we"),
        ("Escape", "1"), ("Frogs", "0xl"), ("Hungrybirds", "w"), ("Labyrinthdual", "rb"),
        ("Lemmings", "h"), ("Missilecommand", "mf"), ("Roguelike", "rp"), ("Sokoban", "*"),
        ("Watergame", "x"), ("Zelda", "123"), ("Flower", "s"), ("Waferthinmints", "e"),
    ],
)  # fmt: skip
def test_harder_levels_have_more_in_the_way(name, hazards):
    texts = ["".join(row for level in many(name, at) for row in level.rows) for at in (0, 0.5, 1)]
    easy, usual, hard = (sum(map(text.count, hazards)) for text in texts)
    assert easy < usual < hard


@each_seed
def test_lemmings_need_digging_and_can_all_be_saved(seed):
    first = start("Lemmings", seed)
    idle = wait(first)
    assert (won(idle), idle.score, len(cells(idle)["lemming"])) == (False, 0, 20)
    found = cells(first)
    assert solvers.route(found["entrance"][0], found["exit"], solvers.floor(first)) is None
    last = solvers.dig_for_lemmings(first)
    dug = len(found["wall"]) - len(cells(last)["wall"])
    assert 0 < dug < 40
    assert last.score == 20 * 2 - dug


@each_seed
def test_three_sisters_can_be_saved_or_one_shot_for_more(seed):
    def a_shot_pays(state):
        shot = after(state, Action.USE)
        return state.score == 0 and shot.score == 2

    first = start("Sistersavior", seed)
    assert len(cells(first)["littleSister"]) == 3
    assert solvers.explore(first).score == 3 + 17
    shot = after(solvers.explore(first, a_shot_pays), Action.USE)
    assert (shot.score, len(cells(shot)["littleSister"])) == (2, 2)


@each_seed
def test_waiting_for_cocoons_pays(seed):
    first = start("Butterflies", seed)
    hasty = solvers.catch_butterflies(first)
    spares = range(len(cells(first)["cocoon"]) - 1, 0, -1)
    patient = (solvers.catch_butterflies(first, spare) for spare in spares)
    assert any(won(last) and last.score > hasty.score for last in patient)


@each_seed
def test_investors_pay_the_prudent_and_ruin_the_rash(seed):
    first = start("Invest", seed)
    saver = solvers.collect_coins(first)
    assert 3 <= saver.score == wait(saver).score
    assert solvers.keep_lending(first).score > 10 * saver.score
    rash = after(solvers.visit(saver, cells(saver)["switch2"]), Action.NIL, 2)
    assert rash.players[0].outcome == "loss"


@pytest.mark.slow
@pytest.mark.parametrize("difficulty", [0, 0.5, 1])
def test_flowers_pay_more_than_buds(difficulty):
    for seed in range(3):
        first = games.load("Flower").start(generate("Flower", seed, difficulty))
        hasty = solvers.pick_flowers(first, ["flower2", "flower3", "flower4"])
        assert 0 < 1.5 * hasty.score < solvers.pick_flowers(first).score


@each_seed
def test_ten_mints_are_harmless_and_the_level_has_an_eleventh(seed):
    state = start("Waferthinmints", seed)
    assert len(cells(state)["wfm"]) >= 11
    ground = solvers.floor(state)
    while not state.over:
        found = cells(state)
        state.step(solvers.route(found["avatar"][0], set(found["wfm"]), ground)[0])
    assert not won(state)
    assert state.players[0].resources == {"wfm": 11}


@each_game
def test_a_seed_always_gives_the_same_level(name):
    text = "\n\n".join("\n".join(level.rows) for level in many(name))
    assert hashlib.sha256(text.encode()).hexdigest()[:16] == DIGESTS[name]


@each_game
def test_levels_differ_in_more_than_a_few_cells(name):
    def things(level):
        ground = collections.Counter("".join(level.rows)).most_common(1)[0][0] + "."
        places = itertools.product(range(1, level.height - 1), range(1, level.width - 1))
        return {(y, x, level.rows[y][x]) for y, x in places if level.rows[y][x] not in ground}

    assert len(set(many(name))) == len(many(name))
    pairs = itertools.pairwise(map(things, many(name)))
    assert statistics.mean(len(one & other) / len(one | other) for one, other in pairs) < 0.5


@pytest.mark.parametrize("difficulty", [0, 0.3, 0.5, 1])
@each_game
def test_levels_fit_the_built_in_size_and_start(name, difficulty):
    game = games.load(name)
    for level in many(name, difficulty):
        assert level.height <= max(one.height for one in game.levels)
        assert level.width <= max(one.width for one in game.levels)
    for level in many(name, difficulty)[:10]:
        assert not after(game.start(level), Action.NIL).over


def test_the_deceptive_games_have_generators():
    assert {*games.DECEPTIVE, *games.EXTRA_DECEPTIVE} < set(NAMES) <= set(games.FOR_ONE)


def test_any_letter_case_and_any_integer_will_do():
    assert generate("LEMMINGS", np.int64(7)) == generate("lemmings", 7)
    assert generate("lemmings", -7).file == "Lemmings seed -7"
    assert generate("camelrace", 7, np.float32(0.25)).name == "CamelRace seed 7 (difficulty 0.25)"
    seeds = 7, -7, 2**64 + 7, 10**5000, -(10**5000)
    assert len({generate("Lemmings", seed) for seed in seeds}) == len(seeds)


@pytest.mark.parametrize("name", ["Tercio", "sketch", ""])
def test_a_game_without_a_generator_is_refused(name):
    with pytest.raises(ValueError, match=f"'{name}' has no level generator.*{', '.join(NAMES)}"):
        generate(name, 0)


@pytest.mark.parametrize(
    ("name", "seed", "cause"),
    [("Invest", 1.5, "a seed is"), ("Invest", None, "a seed is"), (3, 0, "the game's name")],
)
def test_wrong_types_are_refused(name, seed, cause):
    with pytest.raises(TypeError, match=cause):
        generate(name, seed)


@pytest.mark.parametrize("difficulty", [-0.1, 1.5, float("nan"), 10**400, "hard", None, True])
def test_a_difficulty_is_from_0_to_1(difficulty):
    error = ValueError if type(difficulty) in (int, float) else TypeError
    with pytest.raises(error, match="a difficulty is a number from 0"):
        generate("Zelda", 0, difficulty)
