"""The compiled step of grid games: its resets, reused arrays, threads and mixed games."""

import copy
import pickle
import subprocess
import sys

import gymnasium as gym
import numpy as np
import pytest
from gymnasium.vector import AutoresetMode, SyncVectorEnv
from tiny import game, level
from worlds import every_world, made, same, sampled

import edsgym
from edsgym import agents, games, vgdl
from edsgym.envs.grid import GridGame
from edsgym.envs.vector import VectorGameEnv

MODES = [AutoresetMode.NEXT_STEP, AutoresetMode.SAME_STEP]
FORMS = ["planes", "symbolic", "pixels", "sparse", "full", "inputs"]
MIXED = ["Bait", "Aliens", "Roguelike"]


def pair(id, count, mode=AutoresetMode.NEXT_STEP, own=(), **settings):
    ours = gym.make_vec(id, count, autoreset_mode=mode, **dict(own), **settings)
    return ours, gym.make_vec(id, count, "sync", {"autoreset_mode": mode}, **settings)


def expect_alike(ours, theirs, steps, seed=0):
    if seed is not None:
        assert same(ours.reset(seed=seed), theirs.reset(seed=seed))
    for actions in sampled(ours.action_space, steps):
        assert same(ours.step(actions), theirs.step(actions))


def python_starts(monkeypatch):
    """A list that grows with each episode that Python starts in a vector."""
    starts, restart = [], VectorGameEnv._restart

    def noted(envs, index):
        starts.append(index)
        restart(envs, index)

    monkeypatch.setattr(VectorGameEnv, "_restart", noted)
    return starts


# Resets


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize("name", ["Bait", "Shootout"])
def test_known_levels_start_without_python_and_as_they_would_with_it(name, mode, monkeypatch):
    starts = python_starts(monkeypatch)
    ours, theirs = pair(f"eds/{name}-v0", 3, mode, level=range(5), max_episode_steps=4)
    expect_alike(ours, theirs, 42)
    assert starts == []
    for what in ("state", "episode_id"):
        assert ours.get_attr(what) == theirs.get_attr(what)
    assert [each.level for each in ours.get_attr("state")] == [
        each.level for each in theirs.get_attr("state")
    ]
    assert [each.random() for each in ours.np_random] == [x.random() for x in theirs.np_random]


def test_a_state_that_someone_holds_stays_as_its_episode_ended():
    envs = gym.make_vec("eds/Bait-v0", 2, level=range(5), max_episode_steps=2)
    envs.reset(seed=0)
    held = envs.get_attr("state")[0]
    for _ in range(2):
        envs.step([1, 1])
    last = held.copy()
    envs.step([1, 1])
    assert (held, held.tick, envs.get_attr("state")[0].tick) == (last, 2, 0)


def test_a_planner_plays_a_batch_on_the_levels_that_the_batch_drew():
    ours, theirs = pair("eds/Bait-v0", 2, level=range(5), max_episode_steps=3)
    expect_alike(ours, theirs, 13)
    moves = [agents.make("MCTS", envs, steps=60, seed=0) for envs in (ours, theirs)]
    observations = ours.observe()
    assert same(*(each.predict(observations) for each in moves))


@pytest.mark.parametrize("name", ["Chase", "Gemrush"])
@pytest.mark.parametrize(
    "change",
    [
        lambda envs: envs.set_attr("level", [3, [1, 2]]),
        lambda envs: envs.set_attr("reward", "win"),
        lambda envs: envs.set_attr("outcome_reward", 7),
        lambda envs: envs.set_attr("np_random", [np.random.default_rng(n) for n in (5, 6)]),
        lambda envs: envs.reset(seed=9, options={"reset_mask": np.array([False, True])}),
        lambda envs: envs.reset(options={"level": 4}),
    ],
)
def test_what_changes_between_steps_reaches_the_next_episodes(name, change):
    ours, theirs = pair(
        f"eds/{name}-v0", 2, own={"copy": False}, level=range(5), max_episode_steps=5
    )
    expect_alike(ours, theirs, 8)
    assert same(change(ours), change(theirs))
    expect_alike(ours, theirs, 30, None)


def test_a_subclass_starts_its_own_episodes():
    class Backwards(GridGame):
        def new_state(self, rng):
            return super().new_state(rng, 4)

    envs = VectorGameEnv(Backwards, 1, game="Bait", max_episode_steps=1)
    envs.reset(seed=0)
    assert [envs.step([0])[4]["level"][0] for _ in range(4)] == [4] * 4


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize("radius", [None, 2])
@pytest.mark.parametrize("form", FORMS)
def test_every_form_is_as_in_single_environments(form, radius, mode):
    settings = {"observation": form, "radius": radius, "level": range(5), "max_episode_steps": 9}
    expect_alike(*pair("eds/Zelda-v0", 2, mode, {"copy": radius is None}, **settings), 24)


@pytest.mark.parametrize(
    "given",
    [
        lambda actions: actions.astype(np.int8),
        lambda actions: actions.astype(">i8"),
        lambda actions: np.repeat(actions, 2)[::2],
        lambda actions: np.frombuffer(b"." + actions.tobytes(), np.int64, offset=1),
    ],
)
def test_actions_may_lie_in_memory_in_any_way(given):
    ours, theirs = pair("eds/Chase-v0", 3)
    expect_alike(ours, theirs, 0)
    actions = np.array([1, 4, 2])
    assert same(ours.step(given(actions)), theirs.step(actions))


# Threads


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize("threads", [2, 5])
def test_threads_change_no_result(threads, mode):
    settings = {"level": range(5), "autoreset_mode": mode, "max_episode_steps": 7}
    many, one = (gym.make_vec("eds/Bait-v0", 301, threads=n, **settings) for n in (threads, 1))
    expect_alike(many, one, 60)
    many.close()


@pytest.mark.parametrize("threads", [1, 3])
def test_an_error_in_any_thread_reaches_the_caller_and_the_batch_goes_on(threads):
    rules = game(
        "egg > SpawnPoint stype=npc; npc > RandomNPC; avatar > MovingAvatar", "", "e > egg"
    )
    settings = {"level": level("A..../..e../....."), "observation": "sparse", "capacity": 4}
    envs = gym.make_vec("eds/VGDL-v0", 400, game=rules, threads=threads, **settings)
    for _ in range(2):
        envs.reset(seed=0)
        with pytest.raises(ValueError, match="larger `capacity`"):
            list(map(envs.step, np.zeros((30, 400), int)))
    envs.close()


# copy=False


def arrays(observations):
    return list(observations.values()) if isinstance(observations, dict) else [observations]


@every_world
@pytest.mark.parametrize("mode", MODES)
def test_arrays_are_used_again_only_without_copy(world, mode):
    settings = {"autoreset_mode": mode, "max_episode_steps": 4}
    reusing, fresh = (made(gym.make_vec, world, 2, copy=x, **settings) for x in (False, True))
    firsts = [envs.reset(seed=0)[0] for envs in (reusing, fresh)]
    kept = copy.deepcopy(firsts[1])
    for actions in sampled(fresh.action_space, 11):
        step = reusing.step(actions)
        assert same(step, fresh.step(actions))
        assert same(firsts, [step[0], kept])
        for array in arrays(step[0]):
            if array.flags.writeable:
                array[...] = 1


@pytest.mark.slow
@pytest.mark.parametrize("name", games.BUILT_IN)
def test_updated_planes_equal_fresh_ones(name):
    settings = {"level": range(5), "max_episode_steps": 130}
    expect_alike(*(gym.make_vec(f"eds/{name}-v0", 6, copy=x, **settings) for x in (0, 1)), 300)


def test_planes_are_updated_where_tiles_pile_up_and_sprites_have_any_size():
    rules = game(
        "coin > Immovable; big > RandomNPC wMult=2.5; avatar > MovingAvatar",
        "coin avatar > killSprite; big avatar > killSprite; avatar EOS > stepBack",
        "c > coin; d > coin coin; b > big",
    )
    levels = [level("Acd/dcc"), level("Acc/ccb")]
    settings = {"game": rules, "level": levels, "max_episode_steps": 12}
    expect_alike(*pair("eds/VGDL-v0", 4, own={"copy": False}, **settings), 60)


def test_a_write_into_updated_planes_is_refused_or_else_does_no_harm():
    ours, theirs = pair("eds/Aliens-v0", 2, own={"copy": False})
    expect_alike(ours, theirs, 3)
    planes, _ = ours.reset(seed=0)
    with pytest.raises(ValueError, match="read-only"):
        planes[:] = 1
    expect_alike(ours, theirs, 3)
    planes.flags.writeable = True
    for _ in range(3):
        planes[:] = 1
        expect_alike(ours, theirs, 1, None)


@pytest.mark.parametrize("duplicate", [copy.deepcopy, lambda x: pickle.loads(pickle.dumps(x))])
@pytest.mark.parametrize("form", FORMS)
def test_updates_go_on_after_a_restore_and_in_a_copy(form, duplicate):
    settings = {"observation": form, "max_episode_steps": 30}
    ours, fresh = (gym.make_vec("eds/Digdug-v0", 2, copy=x, **settings) for x in (False, True))
    expect_alike(ours, fresh, 1)
    saved = ours.clone_state(0)
    expect_alike(ours, fresh, 20, None)
    for envs in (ours, fresh):
        envs.restore_state(1, saved)
    expect_alike(ours, fresh, 3, None)
    expect_alike(duplicate(ours), fresh, 12, None)


# Mixed games


@pytest.mark.parametrize("radius", [None, 3])
@pytest.mark.parametrize("form", FORMS)
def test_mixed_games_play_as_single_ones_with_the_same_spaces(form, radius):
    settings = {"observation": form, "radius": radius, "level": range(5), "max_episode_steps": 6}
    ours = gym.make_vec("eds/VGDL-v0", 4, game=MIXED, **settings)
    names = [*MIXED, MIXED[0]]
    makers = [lambda n=n: gym.make(f"eds/{n}-v0", shared=MIXED, **settings) for n in names]
    assert [each.name for each in ours.get_attr("game")] == names
    expect_alike(ours, SyncVectorEnv(makers), 16)
    assert ours._whole is not None


def test_mixed_games_have_the_six_actions_and_the_smallest_size_that_fits():
    envs = gym.make_vec("eds/VGDL-v0", 2, game=["Bait", "Aliens"], level=games.Generated())
    assert envs.single_observation_space.shape[1:] == (11, 30)
    assert envs.actions == tuple(vgdl.Action)
    envs.reset(seed=0)
    before = envs.get_attr("state")[1].avatar()
    envs.step(["UP", "UP"])  # which the ship lacks
    assert envs.get_attr("state")[1].avatar() == before
    fixed = gym.make_vec("eds/VGDL-v0", 2, game=["Bait", "Aliens"], shared=True)
    assert fixed.single_observation_space == gym.make("eds/Bait-v0", shared=True).observation_space


def test_ids_keep_their_own_settings_in_a_mix(folder):
    edsgym.register("folder/Late-v0", "eds/Bait-v0", level=3, reward="win")
    envs = VectorGameEnv(["folder/Late-v0", "Aliens"], 2)
    assert list(envs.reset(seed=0)[1]["level"]) == [3, 0]
    assert envs.get_attr("reward") == ("win", "score")
    edsgym.register("folder/Clay-v0", "eds/Tennis-v0", surface="clay")
    courts = VectorGameEnv(["Tennis", "folder/Clay-v0"], 3)
    makers = [lambda id=id: gym.make(id) for id in ("eds/Tennis-v0", "folder/Clay-v0")]
    expect_alike(courts, SyncVectorEnv([*makers, makers[0]]), 20)


def test_each_game_that_is_set_keeps_the_meaning_of_its_actions():
    def ship(cls):
        return game(f"avatar > {cls}")

    start = level(".../.A./...")
    envs = gym.make_vec("eds/VGDL-v0", 2, game=ship("HorizontalAvatar"), level=start)
    envs.set_attr("game", [ship("HorizontalAvatar"), ship("VerticalAvatar")])
    envs.reset(seed=0)
    envs.step([1, 1])
    assert [state.avatar()[1:3] for state in envs.get_attr("state")] == [(0, 10), (10, 0)]


@pytest.mark.parametrize(
    ("listed", "count", "message"),
    [
        ([], 2, "1 to 2 games, not 0"),
        (MIXED, 2, "1 to 2 games, not 3"),
        (["Bait", "Gemrush"], 2, "same observation_space, but Bait has"),
        (["Bait", "Tennis"], 2, "same action_space, but Bait has"),
    ],
)
def test_games_that_cannot_be_mixed_are_refused(listed, count, message):
    with pytest.raises(ValueError, match=message):
        VectorGameEnv(listed, count)


STEPPED = f"""
import pickle, sys
import gymnasium as gym, edsgym, numpy
assert "edsgym._core.grid.engine" not in sys.modules  # which looks for NumPy's table as it loads
if sys.argv[1:]:
    hidden = {{n: sys.modules.pop(n) for n in list(sys.modules) if "._multiarray_umath" in n}}
    import edsgym._core.grid.engine
    sys.modules.update(hidden)
for form in {FORMS}:
    envs = gym.make_vec("eds/Aliens-v0", 2, observation=form, radius=2, max_episode_steps=3)
    envs.reset(seed=0)
    print(pickle.dumps([envs.step(numpy.array([1, 2])) for _ in range(5)]).hex())
"""


@pytest.mark.slow
def test_steps_are_the_same_under_a_numpy_whose_c_interface_is_unknown():
    usual, without = (
        subprocess.check_output([sys.executable, "-c", STEPPED, *hide]) for hide in ([], ["hide"])
    )
    assert usual == without
