"""Mistakes get an error that names them."""

import math

import pytest

from edsgym import tournament
from edsgym.agents.swarm import RandomOrders, Swarm, negotiate, play
from edsgym.envs import territory
from edsgym.envs.territory import Board, State
from edsgym.render.territory.curves import curves


def started(env):
    env.reset(seed=0)
    return env


@pytest.mark.parametrize(
    ("mistake", "error", "cause"),
    [
        (lambda: started(territory.parallel_env()).step([[0] * 8] * 2), TypeError, "a dict"),
        (lambda: play(State(Board()), ["swarm", "scripted"]), TypeError, "not 'swarm'"),
        (lambda: play(State(Board()), [Swarm, Swarm]), TypeError, r"such as Swarm\(\)"),
        (lambda: negotiate("a", "x", [[1]], adequacy=lambda _: math.nan), ValueError, "adequacy"),
        (lambda: negotiate("a", "x", [[1]], need={}.get), ValueError, "the need of 'x'"),
        (lambda: curves({"Swarm": [1, 2, 3, 4]}), ValueError, "three measures"),
    ],
)
def test_a_mistake_is_named(mistake, error, cause):
    with pytest.raises(error, match=cause):
        mistake()


def test_a_game_that_player_0_has_not_joined_is_refused_and_the_old_one_kept():
    env = started(territory.TerritoryEnv())
    before = env.clone_state()
    with pytest.raises(ValueError, match="has not joined"):
        env.restore_state(State(Board(), joins={0: 5}))
    assert env.state == before


def test_a_tournament_tells_random_players_apart_by_their_seeds(tmp_path):
    settings = {"games": "Territory", "workers": 1, "progress": False}
    tournament.run(tmp_path, {"Dice": RandomOrders(1)}, **settings)
    with pytest.raises(ValueError, match="differs in agents"):
        tournament.run(tmp_path, {"Dice": RandomOrders(2)}, **settings)
