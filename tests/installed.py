"""The main job of each world, for an edsgym that was installed without its extras."""

import importlib.util
from pathlib import Path

import gymnasium as gym

import edsgym
from edsgym import agents

assert "site-packages" in Path(edsgym.__file__).parts, "this is a checkout, not an installation"
assert importlib.util.find_spec("torch") is None


def play(env, name):
    agent = agents.make(name, env, seed=0)
    observation, info = env.reset(seed=0)
    while "outcome" not in info:
        observation, *_, info = env.step(agent.predict(observation)[0])
    assert env.render().ndim == 3
    print(f"{env.spec.id}, {getattr(name, 'name', name)}: {info['outcome']}")
    return info["outcome"]


def make(name, **settings):
    return gym.make(f"eds/{name}-v0", render_mode="rgb_array", **settings)


portfolio = agents.Ensemble([agents.Solver(), agents.Seeker()], arbitrator=agents.Portfolio())
assert play(make("Lemmings"), "Council") == "win"
assert play(make("Bait"), portfolio) == "win"
assert play(make("Territory", opponent="random"), "Swarm") == "win"
assert play(make("Tennis", opponent="grinder"), "CaseBased") in ("win", "loss")
