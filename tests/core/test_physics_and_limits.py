"""Sprites beyond the grid's squares, and games that grow without end."""

import numpy as np
import pytest
from tiny import game, grid_env, level, play, where

from edsgym import render, vgdl


def test_gravity_adds_to_the_speed_on_every_tick():
    falling = game(
        "ball > Missile physicstype=CONT gravity=1 speed=1 orientation=DOWN", "", "b > ball"
    )
    state = falling.start(level("bA/../../.."))
    heights = [where(play(state, "."), "ball")[0][1] for _ in range(5)]
    assert np.diff(heights, 2).tolist() == [1, 1, 1]


def test_a_wide_sprite_is_met_seen_and_drawn_all_along():
    wide = game("bar > Immovable wMult=3", "avatar bar > stepBack", "b > bar")
    env = grid_env(wide, level("b.../..A."))
    observation, _ = env.reset(seed=0)
    assert observation[env.plane_names.index("bar"), 0].tolist() == [1, 1, 1, 0]
    assert where(play(env.clone_state(), "U"), "avatar") == [(20, 10)]
    assert where(play(env.clone_state(), "RU"), "avatar") == [(30, 0)]
    frame = render.Painter(wide).frame(env.state, status=False)
    assert (frame[12, 56] != frame[12, 84]).any()


def test_a_spreader_reaches_its_four_neighbours():
    state = game("fire > Spreader spreadprob=1 limit=9", "", "f > fire").start(level("A../.f./..."))
    fires = set(where(play(state, "..."), "fire"))
    assert fires == {(10, 10), (0, 10), (20, 10), (10, 0), (10, 20)}


def test_a_game_that_spawns_without_end_stops_growing():
    breeding = game("germ > SpawnPoint stype=germ prob=1", "", "g > germ")
    assert len(play(breeding.start(level("Ag")), "." * 40).sprites()) == 10_001


def test_a_pile_that_would_stall_a_tick_is_an_error():
    scoring = "germ germ > stepBack scoreChange=1"  # so every pair counts
    piling = game("germ > SpawnPoint stype=germ prob=1", scoring, "g > germ")
    env = grid_env(piling, level("Ag"))
    env.reset(seed=0)
    saved = env.clone_state()
    with pytest.raises(vgdl.CrowdingError, match="sprites meet over 10,000,000 times"):
        play(env.state, "." * 20)
    with pytest.raises(vgdl.CrowdingError):
        play(env.clone_state(), ".")
    env.restore_state(saved)
    assert env.step(0)[-1]["tick"] == 1
