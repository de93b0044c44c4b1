import copy
import pickle
import warnings

import gymnasium as gym
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from tiny import game, grid_env, level

from edsgym import agents, games, render, tournament, vgdl
from edsgym.cli import main
from edsgym.envs import two_player
from edsgym.vgdl import Action

with warnings.catch_warnings():
    warnings.simplefilter("ignore")  # it imports PettingZoo's own games, which warn
    from pettingzoo import test as zoo

RACE = game(
    "coin > Immovable; trap > Immovable invisible=False,True hidden=False,True;"
    "one > MovingAvatar; two > MovingAvatar",
    "coin one > killSprite scoreChange=1,0; coin two > killSprite scoreChange=0,1;"
    "one EOS > stepBack; two EOS > stepBack",
    "c > coin; t > trap; 1 > one; 2 > two",
    "SpriteCounter stype=coin count_score=True; Timeout limit=9 win=False,False",
    "square_size=10 no_players=2",
)


@pytest.mark.parametrize("name", games.FOR_TWO)
def test_the_checkers_pass(name):
    zoo.parallel_api_test(two_player.parallel_env(name), 200)
    zoo.parallel_seed_test(lambda: two_player.parallel_env(name), 100)
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Observation|Environment has not defined a close")
        zoo.api_test(two_player.env(name), 100)
    check_env(gym.make(f"eds/{name}-v0", player=1).unwrapped)


def test_each_player_has_their_own_reward_outcome_and_view():
    env = two_player.parallel_env(RACE, level("1.tc2"), outcome_reward=10)
    seen, _ = env.reset(seed=0)
    own, trap = map(env.plane_names.index, ("own avatar", "trap"))
    assert [seen[name][own, 0].argmax() for name in env.agents] == [0, 4]
    assert [seen[name][trap].sum() for name in env.agents] == [1, 0]
    saved = env.clone_state()
    _, rewards, ended, _, infos = env.step({"player_0": Action.RIGHT, "player_1": Action.LEFT})
    assert rewards == {"player_0": -10, "player_1": 11}
    assert [info["outcome"] for info in infos.values()] == ["loss", "win"]
    assert all(ended.values())
    assert env.agents == []
    again, _ = env.restore_state(saved)
    assert all(np.array_equal(again[name], seen[name]) for name in env.possible_agents)


@pytest.mark.parametrize("name", ["OLETS", "MCTS", "RS", "OLETSExpSc", "BestFour"])
@pytest.mark.parametrize("seat", ["player_0", "player_1"])
def test_a_planner_wins_from_either_seat(name, seat):
    env = two_player.parallel_env(RACE, level("1..c..2"))
    seen, _ = env.reset(seed=0)
    agent = agents.make(name, env.side(seat), steps=3000, seed=0)
    while env.agents:
        actions = dict.fromkeys(env.agents, Action.NIL) | {seat: agent.predict(seen[seat])[0]}
        seen, *_, infos = env.step(actions)
    assert infos[seat]["outcome"] == "win"


def test_a_planner_is_not_told_what_is_hidden_from_its_seat():
    start = RACE.start(level("1tc2"))
    assert [len(agents.View(start.seen_by(seat), 0).sprites()) for seat in (0, 1)] == [4, 3]


@pytest.mark.parametrize("clone", [copy.deepcopy, lambda env: pickle.loads(pickle.dumps(env))])
def test_a_copy_of_the_second_seat_goes_on_alike(clone):
    env = grid_env("Shootout", player=1)
    env.reset(seed=0)
    twin = clone(env)
    for _ in range(20):
        assert np.array_equal(env.step(Action.USE)[0], twin.step(Action.USE)[0])
    assert np.array_equal(*(each.game.observe(each.state, 0) for each in (env, twin)))


def test_an_opponent_takes_the_other_seat():
    env = agents.Against(grid_env(RACE, level("1c....2"), player=1), "OLETS", steps=200)
    env.reset(seed=0)
    *_, info = env.step(Action.NIL)
    assert (info["outcome"], env.unwrapped.state.players[0].score) == ("loss", 1)


def broken(view, budget):
    raise RuntimeError("no opinion")


def test_a_round_robin_meets_all_from_both_seats_and_replays(tmp_path):
    entrants = {"OLETS": "OLETS", "Broken": broken}
    settings = {"levels": [level("1.c.2")], "steps": 200, "workers": 1, "progress": False}
    results = tournament.run(tmp_path, entrants, [RACE], **settings)
    outcomes = {(row.agent, row.level): row.outcome for row in results.rows}
    assert len(outcomes) == results.planned == 8
    assert [outcomes["OLETS", f"level 0 seat {n} v Broken"] for n in (0, 1)] == ["void", "void"]
    assert [outcomes["Broken", f"level 0 seat {n} v OLETS"] for n in (0, 1)] == ["failed"] * 2
    # Against itself, the first seat is asked first and forfeits.
    assert [outcomes["Broken", f"level 0 seat {n} v Broken"] for n in (0, 1)] == ["failed", "void"]
    assert results.head_to_head().loc["Broken"].to_dict() == {"OLETS": 0, "Broken": 0.5}
    *_, last = tournament.load(tmp_path).replay("OLETS", "game", "level 0 seat 1 v OLETS")
    assert last.players[1].outcome == outcomes["OLETS", "level 0 seat 1 v OLETS"]


class Unborn(agents.Voice):
    def __deepcopy__(self, memo):
        raise RuntimeError("no copies")


def test_an_opponent_that_cannot_start_fails_only_its_own_games(tmp_path):
    settings = {"levels": [level("1.c.2")], "steps": 50, "workers": 1, "progress": False}
    results = tournament.run(tmp_path, ["OLETS", Unborn()], [RACE], **settings)
    assert results.ranking().failed.to_dict() == {"OLETS": 0, "Unborn": 3}  # and its twin once


def test_run_takes_a_seat_and_an_opponent(capsys, tmp_path):
    line = "run Gemrush --agent OLETS --opponent Random --seat 1 --steps 300 --quiet --gif"
    assert main([*line.split(), str(tmp_path / "out.gif")]) == 0
    assert "level 0 seat 1 v Random, OLETS, episode 1: win" in capsys.readouterr().out


def test_pictures_show_both_scores():
    state = RACE.start(level("1ccc2"))
    state.step(Action.NIL, Action.LEFT)
    assert [line.split()[1] for line in render.text(state).splitlines()[1:3]] == ["0", "1"]
    first, second = np.split(render.Painter(RACE).frame(state)[24:], 2)
    assert (first != second).any()


def test_misuse_is_named():
    env = two_player.parallel_env("Relay")
    env.reset()
    for call, message in {
        lambda: env.step({"player_0": 0}): "no action for player_1",
        lambda: env.step({"player_0": 0, "player_1": 9}): "9 is not an action",
        lambda: env.side("red"): "not 'red'",
        lambda: grid_env("Bait", player=1): "only player 0, not 1",
        lambda: agents.Against(grid_env("Bait"), "MCTS"): "a game for one",
        lambda: RACE.start(level("1c")): "no avatar for its second player",
        lambda: RACE.start(level("1c2")).step(vgdl.Action.UP): "an action for each player",
    }.items():
        with pytest.raises((ValueError, TypeError), match=message):
            call()
    assert env.clone_state().tick == 0
