"""Every built-in agent plays the moves, and takes the steps, that `signatures.txt` records.

`python tests/agents/test_signatures.py` rewrites that file. A commit that changes it says so,
and gives the measured effect on play.
"""

import functools
import hashlib
from pathlib import Path

import gymnasium as gym
import numpy as np
import pytest

from edsgym import agents
from edsgym._core.search.planners import width_search
from edsgym.game_names import BUILT_IN

FILE = Path(__file__).with_name("signatures.txt")
NETWORKS = Path(__file__).parents[1] / "saved" / "networks-1"

SETTINGS = {
    "Territory in fog": ("Territory", {"fog": True, "players": 3}),
    "Tennis with discrete actions": ("Tennis", {"discrete": True}),
}
OTHER_WORLDS = ["Territory", "Tennis", *SETTINGS]
EACH_WORLD = ["Aliens", "Bait", "Chopper", "Zelda", "Shootout", "Territory", "Tennis"]
VOICES = ["Tactician", "Duelist", "Solver", "Survivor", "Scout", "Seeker"]
PAPERS = """Random OSLA MCTS OLETS RHEA RS
    BestFour BestFourDiplo BestExpSc MCTSExpSc OLETSExpSc OLETSExpScAsync""".split()
OWN_PLAYERS = {
    "Territory": ["Swarm", "Scripted", "Rusher", "Gambler"],
    "Tennis": ["Grinder", "Attacker", "NetRusher", "Trickster", "Reader", "CaseBased"],
}
PUCT_NETWORKS = {
    "Butterflies": "grid", "Gemrush": "grid for two", "Territory": "territory", "Tennis": "tennis",
}  # fmt: skip
PUZZLES = ["Bait", "Escape", "Labyrinthdual", "Sokoban", "Watergame", "Frogs", "Zelda"]
WIDTH_SEARCH = "width_search"

# An agent, a game, the steps that a move may take, and the most moves that are played.
CASES = [
    *(("Council", game, 2000, 400) for game in BUILT_IN),
    *(("Council", game, 2000, 60) for game in OTHER_WORLDS),
    *((voice, game, 1000, 60) for voice in VOICES for game in EACH_WORLD),
    *((name, game, 300, 40) for name in PAPERS for game in EACH_WORLD),
    *((f"{name}:published", game, 300, 40) for name in PAPERS for game in EACH_WORLD),
    *((name, game, 300, 60) for game, names in OWN_PLAYERS.items() for name in names),
    *(("PUCT", game, 50, 30) for game in PUCT_NETWORKS),
    *((WIDTH_SEARCH, game, 100_000, 0) for game in PUZZLES),
]


def checksum(record):
    return hashlib.sha256(repr(record).encode()).hexdigest()[:12]


def episode(player, game, steps, most_moves, **settings):
    """For each move: the action, and what the agent and each of its voices said."""
    name, usual = SETTINGS.get(game, (game, {}))
    env = gym.make(f"eds/{name}-v0", **usual, **settings)
    agent = agents.make(player, env, steps=steps, seed=0)
    observation, _ = env.reset(seed=0)
    for _ in range(most_moves):
        action, _ = agent.predict(observation)
        heard = [agent.opinion, *agent.opinion.heard] if agent.opinion else []
        said = [
            (one.steps, int(one.action), one.confidence, sorted(map(int, one.vetoes)))
            for one in heard
        ]
        yield np.round(action, 4).tolist(), said
        observation, _, terminated, truncated, _ = env.step(action)
        if terminated or truncated:
            return


def signature(name, game, steps, most_moves):
    if name == WIDTH_SEARCH:
        env = gym.make(f"eds/{game}-v0", level=1)
        env.reset(seed=0)
        line, won, nodes, _ = width_search(env.unwrapped.state, agents.Budget(steps), 0.25)
        line = line if won else None
        return f"{len(line or [])} moves, {nodes} nodes, {checksum(line)}"
    player = name
    if name == "PUCT":
        player = agents.PUCT(agents.Network.load(NETWORKS / f"{PUCT_NETWORKS[game]}.net"))
    moves = list(episode(player, game, steps, most_moves))
    if name == "Council" and game in BUILT_IN:  # a hard level and a small budget show other paths
        moves += episode(player, game, steps // 4, most_moves, level=4)
        moves += episode(player, game, steps // 2, most_moves, level=2)
    spent = sum(said[0][0] for _, said in moves if said)
    return f"{len(moves)} moves, {spent} steps, {checksum(moves)}"


def label(case):
    return f"{case[0]} in {case[1]}"


@functools.cache
def recorded():
    return dict(line.split(": ") for line in FILE.read_text("utf-8").splitlines())


@pytest.mark.parametrize(
    "case",
    [
        pytest.param(case, marks=pytest.mark.slow) if case[0] == "Council" else case
        for case in CASES
    ],
    ids=label,
)
def test_an_agent_plays_as_recorded(case):
    assert signature(*case) == recorded()[label(case)], f"{label(case)} plays differently"


def test_every_named_agent_has_a_signature_and_every_signature_is_checked():
    assert set(agents.NAMES) <= {case[0] for case in CASES}
    assert list(recorded()) == list(map(label, CASES))


if __name__ == "__main__":
    FILE.write_text("".join(f"{label(case)}: {signature(*case)}\n" for case in CASES), "utf-8")
