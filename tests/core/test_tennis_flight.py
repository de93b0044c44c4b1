import math

import numpy as np
import pytest

from edsgym._core.tennis.engine import launch, trajectory

G, R = 9.81, 0.0335
K = 1.21 * math.pi * R**2 / (2 * 0.0577)


@pytest.mark.parametrize(("speed", "degrees"), [(10, 45), (30, 5), (40, -8), (6, 70)])
def test_in_a_vacuum_the_path_is_a_parabola(speed, degrees):
    u, w = speed * math.cos(math.radians(degrees)), speed * math.sin(math.radians(degrees))
    path, bounces = trajectory(2, speed, math.radians(degrees), 3000, frames=200, vacuum=True)
    flight = (w + math.sqrt(w * w + 2 * G * (2 - R))) / G
    times = np.arange(int(flight * 60)) / 60
    expected = np.transpose([u * times, 2 + w * times - G * times**2 / 2])
    np.testing.assert_allclose(np.array(path)[: len(times), :2], expected, atol=1e-9)
    assert bounces[0] == pytest.approx(u * flight, abs=0.005)


def test_a_dropped_ball_nears_its_terminal_speed_as_the_closed_form_says():
    terminal = math.sqrt(G / (K * 0.507))
    path = np.array(trajectory(500, 0, 0, frames=600)[0])
    phase = G * np.arange(601) / 60 / terminal
    np.testing.assert_allclose(path[:, 3], -terminal * np.tanh(phase), atol=1e-3)
    np.testing.assert_allclose(
        path[:, 1], 500 - terminal**2 / G * np.log(np.cosh(phase)), atol=3e-3
    )


def test_a_ball_thrown_up_rises_as_the_closed_form_says():
    drag = K * 0.507
    peak = max(z for _, z, *_ in trajectory(1, 25, math.pi / 2, frames=200)[0])
    assert peak == pytest.approx(1 + math.log(1 + drag * 25**2 / G) / (2 * drag), abs=0.005)


@pytest.mark.parametrize(("surface", "restitution"), [("hard", 0.8), ("clay", 0.85)])
def test_a_bounce_keeps_the_square_of_the_restitution(surface, restitution):
    path, _ = trajectory(2.54, 0, 0, frames=110, surface=surface, vacuum=True)
    assert max(z for _, z, *_ in path[45:]) - R == pytest.approx(restitution**2 * (2.54 - R), 2e-3)


def test_a_steep_ball_leaves_rolling_and_a_flat_one_sliding():
    *_, (_, _, u, _, rpm) = trajectory(2, 3, 0, frames=45, vacuum=True)[0]
    assert u == pytest.approx(3 / 1.55, rel=1e-3)
    assert rpm * 2 * math.pi / 60 * R == pytest.approx(u, rel=1e-3)
    *_, (_, _, u, _, _) = trajectory(0.5, 40, 0, frames=25, vacuum=True)[0]
    assert u == pytest.approx(40 - 0.7 * 1.8 * math.sqrt(2 * G * (0.5 - R)), abs=0.01)


def test_with_topspin_it_lands_within_a_centimetre_of_a_fine_solution():
    x, z, u, w, step = 0, 1, 32 * math.cos(0.15), 32 * math.sin(0.15), 1e-5
    while z > R:
        speed = math.hypot(u, w)
        ratio = R * 2000 * 2 * math.pi / 60 / speed
        lift, pull = ratio / (1 + 2 * ratio), K * speed * step
        x, z = x + u * step, z + w * step
        u, w = u + pull * (lift * w - 0.507 * u), w - G * step - pull * (lift * u + 0.507 * w)
    landing = trajectory(1, 32, 0.15, 2000)[1][0]
    assert landing == pytest.approx(x, abs=0.01)
    assert landing < trajectory(1, 32, 0.15, 0)[1][0] - 2


def test_a_launch_clears_the_net_and_lands_on_target():
    low, high = [-7, -18, 0.2, -4, 1], [7, -1, 2.6, 4, 11.8]
    for x, y, height, to_x, to_y in np.random.default_rng(0).uniform(low, high, (300, 5)):
        path, bounces = trajectory(height, *launch(x, y, height, to_x, to_y), frames=250)
        distance = math.hypot(to_x - x, to_y - y)
        assert bounces[0] == pytest.approx(distance, abs=0.02)
        along, z = np.array(path)[:, :2].T
        if abs(x + (to_x - x) * y / (y - to_y)) < 5:
            assert np.interp(distance * y / (y - to_y), along, z) > 1.25


@pytest.mark.parametrize(
    "shot", [(0, -0.1, 0.2, 0, 1), (0, -12, 1, 0, -3), (0, -12, 1, 0, 500), (math.nan, -9, 1, 0, 5)]
)
def test_some_shots_cannot_be_made(shot):
    assert launch(*shot) is None
