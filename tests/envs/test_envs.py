import copy
import json
import pickle
import subprocess
import sys

import gymnasium as gym
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env, data_equivalence
from tiny import MAZE, grid_env, level, maze

from edsgym import games, wrappers
from edsgym.registry import env_id, register_built_in
from edsgym.vgdl import Action, VGDLError

every_game = pytest.mark.parametrize("name", games.FOR_ONE)


def rollout(env, steps, seed=0):
    """What so many random steps give, going on through resets."""
    seen = []
    for action in np.random.default_rng(seed).integers(env.action_space.n, size=steps):
        observation, *rest = env.step(action)
        seen.append((observation.tobytes(), rest))
        if rest[1]:
            env.reset()
    return seen


def plane(env, name):
    return env.unwrapped.observe()[env.unwrapped.plane_names.index(name)]


@every_game
def test_gymnasiums_checker_passes_without_warning(name):
    check_env(gym.make(env_id(name)).unwrapped)


@every_game
def test_all_levels_share_one_observation_space(name):
    env = gym.make(env_id(name))
    for index in range(games.LEVEL_COUNT):
        assert env.reset(seed=0, options={"level": index})[0] in env.observation_space
        assert env.step(0)[0] in env.observation_space
        assert gym.make(env_id(name), level=index).observation_space == env.observation_space


@every_game
def test_sprite_planes_show_the_cells_that_sprites_cover(name):
    env = gym.make(env_id(name), level=2)
    env.reset(seed=0)
    rollout(env, 90)
    state = env.unwrapped.state
    for kind in set(env.unwrapped.plane_names) & set(state.game.catalogue.names):
        covered = {
            (row, column)
            for sprite, x, y in state.sprites()
            if sprite == kind
            for row in (y // state.block, -(-y // state.block))
            for column in (x // state.block, -(-x // state.block))
            if 0 <= row < state.level.height and 0 <= column < state.level.width
        }
        assert set(map(tuple, np.argwhere(plane(env, kind)))) == covered


def test_planes_show_facing_resources_health_and_time():
    env = gym.make("eds/Roguelike-v0", level=level("Aggh./w...x"))
    env.reset(seed=0)
    cells, health, time = (
        plane(env, "avatar health").size,
        plane(env, "avatar health").sum(),
        plane(env, "time left").sum(),
    )
    assert (plane(env, "avatar facing right")[0, 0], time) == (1, cells)
    for action in [Action.RIGHT] * 3 + [Action.DOWN] + [Action.NIL] * 10:
        env.step(action)
    assert plane(env, "gold held").sum() == np.ceil(2 / 11 * cells)
    assert plane(env, "avatar health").sum() > health
    assert plane(env, "time left").sum() < time
    assert np.argwhere(plane(env, "avatar facing down")).tolist() == [[0, 3]]


def test_a_centred_view_is_the_square_around_the_avatar():
    whole, near = (gym.make("eds/Chase-v0", level=1, radius=radius) for radius in (None, 7))
    for env in (whole, near):
        env.reset(seed=3)
        rollout(env, 25)
    [(row, column)] = np.argwhere(plane(whole, "avatar"))
    square = np.s_[row : row + 15, column : column + 15]
    for name in ("avatar", "wall", "scared"):
        assert np.array_equal(plane(near, name), np.pad(plane(whole, name), 7)[square])
    assert np.array_equal(plane(near, "outside"), 1 - np.pad(plane(whole, "floor"), 7)[square])


@pytest.mark.parametrize("radius", [None, 3])
def test_shared_spaces_are_the_same_for_every_game(radius):
    envs = [gym.make(env_id(name), level=4, shared=True, radius=radius) for name in games.FOR_ONE]
    for env in envs:
        assert env.reset(seed=0)[0] in envs[0].observation_space
        assert env.action_space == gym.spaces.Discrete(6)
        assert sum(plane(env, f"avatar {n}").sum() for n in range(4)) == 1


def test_pixels_need_no_render_mode():
    env = wrappers.Pixels(gym.make("eds/Bait-v0", level=[0, 3]), cell_size=4, status=False)
    assert env.observation_space.shape == (11 * 4, 13 * 4, 3)
    first = env.reset(seed=0)[0]
    assert first in env.observation_space
    assert len({observation for observation, _ in rollout(env, 30)}) > 2


@every_game
@pytest.mark.parametrize("lead", [0, 77])
def test_a_state_restored_into_a_fresh_env_shows_and_plays_the_same(name, lead):
    original, fresh = (gym.make(env_id(name), render_mode="ansi").unwrapped for _ in range(2))
    original.reset(seed=1, options={"level": 3})
    rollout(original, lead)
    saved = original.clone_state()
    assert np.array_equal(fresh.restore_state(saved), original.observe())
    assert fresh.render() == original.render()
    assert np.array_equal(fresh.action_masks(), original.action_masks())
    fresh.np_random = copy.deepcopy(original.np_random)
    future = rollout(original, 200)
    assert rollout(fresh, 200) == future
    assert saved.tick <= lead


@every_game
def test_deep_copies_and_pickles_go_on_from_mid_episode(name):
    env = gym.make(env_id(name), level=[0, 2, 4], render_mode="rgb_array")
    env.reset(seed=2)
    rollout(env, 40)
    frame = env.render()
    copies = [copy.deepcopy(env), pickle.loads(pickle.dumps(env))]
    assert all(np.array_equal(each.render(), frame) for each in copies)
    futures = [rollout(each, 200) for each in (*copies, env)]
    assert futures[0] == futures[1] == futures[2]


def test_a_list_of_levels_is_drawn_from_and_an_option_lasts_one_episode():
    env = gym.make("eds/Bait-v0", level=[1, 3]).unwrapped
    env.reset(seed=0, options={"level": 4})
    drawn = set()
    for _ in range(20):
        env.reset()
        drawn.add(env.game.levels.index(env.state.level))
    assert drawn == {1, 3}


def test_rewards_add_up_to_the_score_and_the_last_step_has_the_outcome():
    env = maze("Acg", outcome_reward=10)
    info = {"score": 1.0, "tick": 1, "level": env.state.level_name, "is_success": False}
    assert env.step(Action.RIGHT)[1:] == (1.0, False, False, info)
    info |= {"tick": 2, "outcome": "win", "is_success": True}
    assert env.step(np.array(4))[1:] == (10.0, True, False, info)
    assert maze("Apg", outcome_reward=10).step(4)[1] == -11


def test_an_action_by_name_means_the_same_in_every_game():
    by_name, by_index = gym.make("eds/Aliens-v0"), gym.make("eds/Aliens-v0")
    by_name.reset(seed=0)
    by_index.reset(seed=0)
    assert np.array_equal(by_name.step(Action.LEFT)[0], by_index.step(1)[0])


def test_a_users_files_play(tmp_path):
    (tmp_path / "maze.txt").write_text(MAZE)
    (tmp_path / "one.txt").write_text("A.g\nwww")
    env = gym.make("eds/VGDL-v0", game=str(tmp_path / "maze.txt"), level=tmp_path / "one.txt")
    check_env(env.unwrapped)
    assert env.observation_space.shape[1:] == (2, 3)


@pytest.mark.parametrize(
    ("misuse", "error", "message"),
    [
        (lambda env: env.step(5), ValueError, "5 is not an action of maze"),
        (lambda env: env.step(1.0), TypeError, "one integer"),
        (lambda env: env.reset(options={"level": level("A.g")}), VGDLError, "do not fit"),
        (lambda env: env.restore_state(games.load("bait").start()), ValueError, "the state Bait"),
        (lambda env: grid_env("bait", level=[]), ValueError, "empty"),
        (lambda env: grid_env("bait", radius=0), ValueError, "radius"),
        (lambda env: grid_env("bait", render_mode="3d"), ValueError, "render_mode"),
        (lambda env: gym.make("eds/VGDL-v0"), TypeError, "give the VGDL file"),
    ],
)
def test_misuse_gets_a_clear_error(misuse, error, message):
    with pytest.raises(error, match=message):
        misuse(maze("Ag"))


def test_registering_again_changes_nothing_and_specs_are_json():
    before = dict(gym.registry)
    register_built_in()
    assert gym.registry == before
    settings = json.loads(gym.spec("eds/CamelRace-v0").to_json())["kwargs"]
    assert settings == {"game_type": "edsgym.envs.grid:GridGame", "game": "CamelRace"}


def test_a_fresh_process_adds_only_our_ids_and_needs_no_socket_process_or_display():
    script = """
import sys, gymnasium as gym
before = dict(gym.registry)
def refuse(event, arguments):
    assert not event.startswith(("socket.", "subprocess.", "os.fork", "os.exec")), event
sys.addaudithook(refuse)
import edsgym
assert "edsgym.vgdl" not in sys.modules  # which takes a tenth of a second
env = gym.make("edsgym:eds/Lemmings-v0", render_mode="rgb_array")
env.reset(); env.step(0)
assert not {"PIL", "pandas", "joblib"} & sys.modules.keys()
assert env.render().ndim == 3
assert not {"torch", "pygame", "matplotlib", "stable_baselines3"} & sys.modules.keys()
assert all(gym.registry[name] is spec for name, spec in before.items())
assert all(name.startswith("eds/") for name in gym.registry.keys() - before.keys())
"""
    subprocess.run([sys.executable, "-c", script], check=True)


@pytest.mark.parametrize("name", ["Watergame", "Aliens"])
def test_the_compiled_step_gives_what_the_full_one_does(name):
    quick, full = (gym.make(f"eds/{name}-v0", outcome_reward=2, level=[0, 1]) for _ in range(2))
    vars(full.unwrapped)["_stepper"], ends = None, 0
    quick.reset(seed=0), full.reset(seed=0)
    for action in np.random.default_rng(0).integers(quick.action_space.n, size=2500):
        step = quick.step(action)
        assert data_equivalence(step, full.step(action), exact=True)
        assert quick.unwrapped.last_actions == full.unwrapped.last_actions
        if step[2]:
            quick.reset(), full.reset()
            ends += 1
    assert ends
