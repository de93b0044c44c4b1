"""Mistakes get an error that names them."""

import math
import signal
import subprocess
import sys

import gymnasium as gym
import pytest
from territory_scenes import territory_env
from worlds import started

from edsgym import tournament
from edsgym.agents.swarm import RandomOrders, Swarm, history, negotiate, play
from edsgym.envs import territory
from edsgym.envs.territory import Board, State
from edsgym.render.territory.curves import curves


@pytest.mark.parametrize(
    ("mistake", "error", "cause"),
    [
        (lambda: started(territory.parallel_env()).step([[0] * 8] * 2), TypeError, "a dict"),
        (lambda: play(State(Board()), ["swarm", "scripted"]), TypeError, "not 'swarm'"),
        (lambda: play(State(Board()), [Swarm, Swarm]), TypeError, r"such as Swarm\(\)"),
        (lambda: negotiate("a", "x", [[1]], adequacy=lambda _: math.nan), ValueError, "adequacy"),
        (lambda: negotiate("a", "x", [[1]], need={}.get), ValueError, "the need of 'x'"),
        (lambda: curves({"Swarm": [1, 2, 3, 4]}), ValueError, "three measures"),
        (lambda: play(Board(), [Swarm(), Swarm()]), TypeError, "starts from a State"),
        (lambda: history([]), ValueError, "that `play` gives"),
        (lambda: negotiate("a", "x", [[1]], need=lambda _: "2"), ValueError, "the need of 'x'"),
        (lambda: territory_env(joins=[1]), TypeError, "players to turns"),
        (lambda: territory_env().reset(options={"seat": [0, 1]}), ValueError, "seat"),
        (lambda: State(Board()).action(0, {0: "conquer"}), ValueError, "a pair"),
        (lambda: territory.parallel_env().side("player_1").reset(), RuntimeError, "be reset"),
        (lambda: territory.parallel_env().side("player_1").step(0), RuntimeError, "be stepped"),
        (lambda: started(territory.env()).observe("Ann"), ValueError, "player_0 to player_1"),
        (lambda: started(territory.env()).restore_state("saved"), TypeError, "clone_state"),
    ],
)
def test_a_mistake_is_named(mistake, error, cause):
    with pytest.raises(error, match=cause):
        mistake()


@pytest.mark.slow
def test_a_tournament_tells_random_players_apart_by_their_seeds(tmp_path):
    settings = {"games": "Territory", "workers": 1, "progress": False}
    first = tournament.run(tmp_path, {"Dice": RandomOrders(1)}, **settings)
    tournament.run(tmp_path, {"Dice": RandomOrders(2)}, **settings)
    assert tournament.load(tmp_path / "earlier" / "1").rows == first.rows


def test_a_dead_agent_s_action_is_refused_and_the_game_can_still_be_closed():
    env = started(territory.env(turns=1))
    env.step([0] * 8)
    env.step([0] * 8)
    with pytest.raises(ValueError, match="player_0, so its only action is None"):
        env.step([0] * 8)
    env.step(None)
    env.step(None)
    with pytest.raises(gym.error.ResetNeeded, match="reset"):
        env.last()


@pytest.mark.skipif(not hasattr(signal, "setitimer"), reason="needs POSIX timers")
def test_a_signal_stops_a_long_negotiation():
    """All of a million units call for help, so that a round would take about an hour."""
    code = (
        "import signal, numpy as np\n"
        "from edsgym._core.territory.engine import settle\n"
        "problem = np.ones((10**6, 1)), [1] * 10**6, [1e9], [-1] * 10**6\n"
        "signal.signal(signal.SIGVTALRM, signal.default_int_handler)\n"
        "signal.setitimer(signal.ITIMER_VIRTUAL, 0.3)\n"
        "settle(*problem, 1, False, True)"
    )
    ended = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, timeout=60)
    assert "KeyboardInterrupt" in ended.stderr
    assert "engine.negotiate" in ended.stderr
