"""Observations made to order, and ways into a match."""

import gymnasium as gym
import numpy as np
from paths import saved

from edsgym._core.tennis.engine import FIELDS
from edsgym.agents import cases
from edsgym.envs.tennis import Order, Sight, TennisState
from edsgym.envs.tennis.sight import OBSERVATION_NAMES


def scene(decision, place=(0, -12), opponent=(0, 12), landing=(2, -8), **fields):
    fields = {"contact_x": 2, "contact_y": -12, "contact_z": 1, "ball_y": -12} | fields
    fields = {"ball_vy": 30, "x": place[0], "y": place[1]} | fields
    for name, (x, y) in {"opponent": opponent, "landing": landing}.items():
        fields |= {f"{name}_x": x, f"{name}_y": y}
    observation = np.zeros(len(OBSERVATION_NAMES), np.float32)
    observation[OBSERVATION_NAMES.index(decision)] = 1
    for name, value in fields.items():
        observation[OBSERVATION_NAMES.index(name)] = value / FIELDS[name]
    return observation


def tennis_env(**settings):
    return gym.make("eds/Tennis-v0", **settings).unwrapped


def give(match, destination=None, target=None, run=True):
    match.step(Sight(match.observe()).action(Order(destination, target)), run=run)


def served(target=(-2, 5), stance=(1, -12), seed=0, **settings):
    """Player 0, who hardly errs, has just served from the right."""
    match = TennisState("game", seed, server=0, **{"skill": (10, 10)} | settings)
    give(match)
    give(match, stance, target)
    while match.decision != "recover":
        give(match)
    return match


SHOTS = """\
match,hitter,shot,in_hit_x,in_hit_y,in_bounce_x,in_bounce_y,hit_x,hit_y,bounce_x,bounce_y
1,Ann,1,,,,,0.5,-11.5,-3.5,5.5
1,Bob,2,-0.5,11.5,3.5,-5.5,4.5,-12.5,-2.5,8.5
1,Ann,3,-4.5,12.5,2.5,-8.5,3.5,-12.5,3.25,9.5
1,Ann,5,-4.5,12.5,,,-1.5,-4.5,-3.25,6.5
1,Ann,7,-4.5,12.5,2.5,-8.5,3.5,-12.5,,
1,Ann,3,-4.5,12.5,2.5,-8.5,3.5,-12.5,1.5,-0.5
"""


def learned(tmp_path, text, hitter="ann"):
    return cases.from_shots(saved(tmp_path, text, "shots.csv"), hitter)
