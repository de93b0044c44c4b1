"""`render_mode="human"`, in every form."""

import copy
import sys

import gymnasium as gym
import numpy as np
import pytest

from edsgym import envs
from edsgym.render.screen import Screen

IDS = ["eds/Bait-v0", "eds/Shootout-v0", "eds/Territory-v0", "eds/Tennis-v0"]


@pytest.fixture
def frames(monkeypatch):
    shown = []
    monkeypatch.setattr(Screen, "show", lambda self, frame, text: shown.append(frame()))
    return shown


@pytest.mark.parametrize("id", IDS)
@pytest.mark.parametrize("make", [gym.make, lambda id, **mode: gym.make_vec(id, 3, **mode)])
def test_a_reset_and_a_step_each_draw_one_frame(id, make, frames):
    human, plain = make(id, render_mode="human"), make(id, render_mode="rgb_array")
    action = human.action_space.sample()
    for env in (human, plain):
        env.reset(seed=0)
        env.step(action)
    assert len(frames) == 2
    picture = plain.render()
    assert np.array_equal(frames[-1], picture[0] if isinstance(picture, tuple) else picture)
    assert human.render() in (None, (None,) * 3)


@pytest.mark.parametrize("id", IDS[1:])
def test_pettingzoos_forms_draw_each_tick(id, frames):
    env = envs.parallel_env(id, render_mode="human")
    env.reset(seed=0)
    env.step({agent: env.action_space(agent).sample() for agent in env.agents})
    turns = envs.aec_env(id, render_mode="human")
    turns.reset(seed=0)
    while not turns.game_state.tick:
        turns.step(turns.action_space(turns.agent_selection).sample())
    assert len(frames) == 4
    assert env.render() is turns.render() is None


@pytest.mark.slow
def test_stable_baselines_draws_too(frames):
    pytest.importorskip("stable_baselines3")
    from edsgym import sb3

    venv = sb3.make_vec_env(IDS[0], 2, render_mode="human")
    venv.reset()
    venv.step(np.zeros(2, int))
    venv.render()
    assert len(frames) == 3


@pytest.mark.slow
def test_the_window_shows_the_frame_until_it_is_closed(monkeypatch):
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    pygame = pytest.importorskip("pygame")
    pygame.display.quit()  # another library may have left it open, with another driver
    from pettingzoo.test import render_test

    env = gym.make(IDS[0], render_mode="human").unwrapped
    env.reset(seed=0)
    shown = pygame.surfarray.array3d(pygame.display.get_surface()).swapaxes(0, 1)
    assert np.array_equal(shown, env.game.frame(env.state, 0, env.names))
    copy.deepcopy(env).step(0)
    env.close()
    assert pygame.display.get_surface() is None
    render_test(lambda **mode: envs.aec_env(IDS[1], **mode))


def test_without_pygame_the_game_is_printed(monkeypatch, capsys):
    monkeypatch.setitem(sys.modules, "pygame", None)
    env = gym.make(IDS[0], render_mode="human").unwrapped
    env.reset(seed=0)
    env.step(0)
    printed = capsys.readouterr()
    assert printed.err.count("[play]") == 1
    assert env.game.text(env.state, 0, env.names) in printed.out
