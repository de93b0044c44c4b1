"""Endless levels, samplers, and the names in `info`."""

import gc
import itertools
import pickle

import gymnasium as gym
import numpy as np
import pytest
from tiny import game, level

import edsgym
from edsgym import games, tournament, vgdl
from edsgym.games.generators import generate
from edsgym.vgdl.game import Stage

ZELDA = "eds/Zelda-v0"


def names(env, count, seed=0):
    return [env.reset(seed=None if n else seed)[1]["level"] for n in range(count)]


def test_generated_levels_come_from_their_seeds_or_never_repeat():
    few = gym.make(ZELDA, level=games.Generated(range(3), difficulty=0.25))
    assert set(names(few, 40)) == {f"Zelda seed {seed} (difficulty 0.25)" for seed in range(3)}
    assert few.unwrapped.state.level in [generate("Zelda", seed, 0.25) for seed in range(3)]
    endless = gym.make(ZELDA, level=games.Generated(difficulty=(0, 1)))
    assert len(set(drawn := names(endless, 300))) == 300
    assert names(endless, 300) == drawn
    assert len({name.partition("(")[2] for name in drawn}) > 50


def test_every_kind_of_level_has_a_name_that_reset_takes_back(tmp_path):
    (tmp_path / "one.txt").write_text("wwwww\nwA+gw\nwwwww")
    (tmp_path / "two.txt").write_text("; a\nwwwww\nw+Agw\nwwwww\n; b\nwwwww\nwgA+w\nwwwww")
    lasting = [3, tmp_path / "one.txt", *vgdl.load_levels(tmp_path / "two.txt"), games.Generated()]
    env = gym.make(ZELDA, level=[*lasting, level("A+g"), level("A.+g")]).unwrapped
    other, met = gym.make(ZELDA).unwrapped, {}
    for seed in range(60):
        name = env.reset(seed=seed)[1]["level"]
        met[name] = played = env.state.level
        assert env.step(0)[4]["level"] == name
        for each in (env,) if "#" in str(name) else (env, other):
            assert each.reset(options={"level": name})[1]["level"] == name
            assert each.state.level == played
    assert len([name for name in met if "seed" not in str(name)]) == 6


def test_generated_levels_go_through_a_specs_json():
    env = gym.make(ZELDA, level=games.Generated(range(5, 50), (0.2, 0.4)))
    assert names(gym.make(type(env.spec).from_json(env.spec.to_json())), 5) == names(env, 5)


def test_a_saved_state_keeps_its_levels_name():
    env = gym.make(ZELDA, level=games.Generated()).unwrapped
    name = env.reset(seed=0)[1]["level"]
    envs = gym.make_vec(ZELDA, 2).unwrapped
    envs.reset(seed=0)
    envs.restore_state(1, pickle.loads(pickle.dumps(env.clone_state())))
    assert list(envs.step([0, 0])[4]["level"]) == [0, name]


def test_gymnasiums_own_vector_takes_numbers_and_names_side_by_side():
    envs = gym.make_vec(ZELDA, 8, "sync", level=[0, games.Generated()])
    assert {type(name) is str for name in envs.reset(seed=0)[1]["level"]} == {True, False}


def test_an_endless_iterator_is_read_as_needed_and_a_finite_one_goes_on():
    counter = itertools.count()
    envs = gym.make_vec(ZELDA, 3, level=(generate("Zelda", seed) for seed in counter))
    assert list(envs.reset(seed=0)[1]["level"]) == [f"Zelda seed {seed}" for seed in range(3)]
    assert next(counter) == 3
    drawn = names(gym.make(ZELDA, level=iter([4, 2])), 30)
    assert (drawn[:2], set(drawn[2:])) == ([4, 2], {4, 2})


def test_a_sampler_chooses_each_environments_next_level():
    asked = []

    def curriculum(rng):
        asked.append(rng)
        return games.Generated([len(asked)], difficulty=0)

    envs = gym.make_vec("eds/Frogs-v0", 2, level=curriculum, max_episode_steps=1)
    envs.reset(seed=0)
    envs.step([0, 0])
    assert list(envs.step([0, 0])[4]["level"]) == [
        f"Frogs seed {n} (difficulty 0.0)" for n in (3, 4)
    ]
    assert asked[:2] == list(envs.unwrapped.np_random)


def test_levels_with_the_same_characters_keep_their_own_avatars_and_singletons():
    rules = game(
        "bell > Immovable singleton=True; avatar > MovingAvatar",
        mapping="b > bell; x > bell avatar",
    )
    for rows, bell in [
        ("Ab.b", 10),
        ("A.bb", 20),
        ("b.bA", 0),
        ("bx..", 0),
        ("xb..", 0),
        (".xb.", 10),
    ]:
        assert [x for name, x, _ in rules.start(level(rows)).sprites() if name == "bell"] == [bell]
    with pytest.raises(vgdl.VGDLError, match="a second avatar is in column 4"):
        rules.start(level("Ab.A"))


def test_levels_that_have_been_played_are_let_go():
    def stages():
        return sum(type(each) is Stage for each in gc.get_objects())

    envs = gym.make_vec(ZELDA, 8, level=games.Generated(), max_episode_steps=1)
    envs.reset(seed=0)
    before = stages()
    for _ in range(300):
        envs.step(np.zeros(8, int))
    assert stages() - before < 200


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: games.Generated(200), "seeds is a range or a list"),
        (lambda: games.Generated([]), "seeds is empty"),
        (lambda: games.Generated([0.5]), "a seed is an integer"),
        (lambda: games.Generated(difficulty=2), "a difficulty is a number from 0"),
        (lambda: gym.make("eds/Tercio-v0", level=games.Generated()), "has no level generator"),
        (lambda: gym.make(ZELDA, level="Frogs seed 1"), "is not a level of Zelda"),
        (lambda: gym.make(ZELDA, level=lambda rng: None).reset(), "a sampler returns a level"),
        (lambda: gym.make(ZELDA, level=iter([])), "the list of levels is empty"),
    ],
)
def test_a_mistake_is_named(make, cause):
    with pytest.raises((TypeError, ValueError), match=cause):
        make()


def test_a_game_that_only_shares_a_name_has_no_generator():
    namesake = vgdl.Game(games.load("Bait").rules, "Zelda")
    with pytest.raises(ValueError, match="is not built in, and has no generator"):
        edsgym.make_game(namesake, level=games.Generated()).sample.copy()


def test_a_tournament_plays_each_of_a_generators_seeds(tmp_path):
    def play(levels):
        return tournament.run(tmp_path, "Random", "Frogs", levels=levels, workers=1, progress=False)

    assert [row.level for row in play(games.Generated([5, 6])).rows] == [
        "Frogs seed 5",
        "Frogs seed 6",
    ]
    with pytest.raises(ValueError, match="levels are fixed"):
        play(games.Generated(range(10**9)))
