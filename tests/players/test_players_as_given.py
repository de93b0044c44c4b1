"""Paths in agents' settings, networks that are asked not to sample, and players' memories."""

import gymnasium as gym
import numpy as np
import pytest
from networks import network_for
from own_worlds import Coins

from edsgym import agents
from edsgym.agents import watching
from edsgym.envs import tennis
from edsgym.envs.single import GameEnv
from edsgym.players import expressions, parser

PATHS = [
    r"runs\bait.net", r"runs\new\table.net", r"C:\Users\x\0.net", r"\\host\share\a.net",
    "runs\\", r"D:\N{x}\é.net",
]  # fmt: skip


@pytest.mark.parametrize("path", PATHS)
@pytest.mark.parametrize("spelling", ["'{}'", '"{}"', "r'{}'", None])
def test_a_path_is_read_as_typed_and_its_name_reads_back(path, spelling, monkeypatch):
    opened, network = [], network_for("Bait")
    monkeypatch.setattr(agents.Network, "load", lambda path: opened.append(path) or network)
    name = parser.proper_name(f"PUCT({spelling.format(path) if spelling else repr(path)})")
    parser.named(name)
    assert set(opened) == {path}
    assert name == f"PUCT({path!r})"


def test_a_path_may_hold_a_quote():
    text = expressions.spell(expressions.parse(r"""Same("Ann's\bait")""", makers := {"Same": str}))
    assert expressions.build(expressions.parse(text, makers), makers) == r"Ann's\bait"


@pytest.mark.parametrize("hold", [lambda one: one, lambda one: agents.Ensemble([one])])
def test_deterministic_reaches_a_network(hold):
    env = GameEnv("Aliens")
    observation, _ = env.reset(seed=0)

    def actions(network, **asked):
        players = [agents.make(hold(network), env, seed=seed) for seed in range(20)]
        return {int(each.predict(observation, **asked)[0]) for each in players}

    network, greedy = (network_for("Aliens", scale=0.01, deterministic=x) for x in (False, True))
    assert actions(network, deterministic=True) == actions(greedy)
    assert len(actions(network)) > len(actions(greedy)) == 1


class Counter:
    def __init__(self):
        self.calls = []

    def predict(self, observation, state=None, episode_start=None):
        self.calls.append((state, bool(episode_start)))
        return 0, (state or 0) + 1


def test_watch_gives_any_model_its_memory():
    agents.watch(model := Counter(), GameEnv(Coins, length=6, render_mode="rgb_array"))
    assert model.calls == [(None, True), (1, False), (2, False)]


def test_watch_stops_a_world_that_never_ends(monkeypatch):
    monkeypatch.setattr(watching, "LONGEST_WATCH", 20)
    env = GameEnv(Coins, length=10**9, render_mode="rgb_array")
    with pytest.raises(ValueError, match="has not ended in 20 steps"):
        agents.watch(agents.make("Random", env), env)
    agents.watch(model := Counter(), gym.wrappers.TimeLimit(env, 30))
    assert len(model.calls) == 30


def test_each_match_has_a_tennis_players_memory_to_itself():
    class Noting(tennis.Player):
        def __init__(self):
            super().__init__()
            self.seen = []

        def act(self, observation):
            self.seen.append(observation)
            return np.zeros(5, np.float32)

    player = Noting()
    one, other = (gym.make("eds/Tennis-v0", opponent=player).unwrapped for _ in range(2))
    one.reset(seed=0)
    one.step(np.zeros(5, np.float32))
    assert one.opponent.seen
    assert not other.opponent.seen
