import copy
import math
import pickle
import signal
import threading

import gymnasium as gym
import numpy as np
import pytest
from tiny import game, grid_env, level, maze, play, snapshot

from edsgym import agents, games
from edsgym.agents import Budget, View
from edsgym.vgdl import Action

SEARCHERS = [agents.MCTS, agents.OLETS, agents.RHEA, agents.RS]
GENERAL_AGENTS = agents.NAMES[:13]


def moves(agent, env, count, seed=0):
    observation, _ = env.reset(seed=seed)
    taken = []
    while len(taken) < count and not env.unwrapped.state.over:
        taken.append(int(agent.predict(observation)[0]))
        observation = env.step(taken[-1])[0]
    return taken


def one_step_values(heuristic, state, history=()):
    """What a heuristic makes of each move, after it has seen the states in `history`."""
    planner = agents.OSLA(heuristic, idle=True)
    for seen in (*history, state):
        values = planner.opinion(View(seen), Budget(steps=6)).values
    return {Action(action).name: value for action, value in values.items()}


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("planner", SEARCHERS)
def test_a_searcher_takes_the_coin_on_the_only_way_to_win(planner, seed):
    env = maze("pppppp/pgcAcp/pppppp")
    env.restore_state(play(env.clone_state(), "." * 29))  # two moves are left
    agent = agents.make(planner(), env, steps=3000, seed=seed)
    assert agent.predict(env.observe())[0] == Action.LEFT


def test_osla_steps_towards_the_door_and_not_into_a_pit():
    for rows, best in [("..../A..g/....", Action.RIGHT), ("g.w/p.w/A.w", Action.RIGHT)]:
        env = maze(rows)
        assert agents.make("OSLA", env, seed=0).predict(env.observe())[0] == best


def test_random_plays_every_move_but_nil_about_equally():
    env = maze("A.g")
    agent = agents.make("random", env, seed=0)
    counts = np.bincount([agent.predict(env.observe())[0] for _ in range(800)])
    assert counts[0] == 0
    assert all(160 < count < 240 for count in counts[1:])


@pytest.mark.parametrize("planner", [agents.Random, agents.OSLA, *SEARCHERS])
@pytest.mark.parametrize(
    "heuristic",
    [
        agents.WMH,
        agents.EMH,
        agents.KDH,
        agents.KEH,
        agents.Score,
        agents.FadingLoss,
        agents.Distance,
    ],
)
def test_any_planner_takes_any_heuristic(planner, heuristic):
    env = gym.make("eds/Digdug-v0")
    agent = agents.make(planner(heuristic()), env, steps=100, seed=0)
    assert len(moves(agent, env, 5)) == 5
    assert agent.opinion.voice == f"{planner.__name__} {heuristic.__name__}"
    assert agent.opinion.action in agent.opinion.values


def test_wmh_gives_the_outcome_or_the_score_gained():
    state = play(maze("wwpw/Accc/wwgw").state, "RR")
    expected = {"NIL": 0, "UP": -10000, "LEFT": 0, "DOWN": 10000, "RIGHT": 1}
    assert one_step_values(agents.WMH(), state) == expected


def test_emh_prefers_new_cells_and_shuns_standing_still_and_leaving_the_map():
    start = maze("A..g/wwww").state
    expected = {"NIL": -50, "UP": -10000, "LEFT": -25, "DOWN": -50, "RIGHT": 100}
    assert one_step_values(agents.EMH(), play(start.copy(), "R"), [start]) == expected


def test_kdh_ranks_new_kinds_then_new_interactions_then_new_places():
    start = games.load("lemmings").start(level("wwww/wA.w/w.ew"))
    assert one_step_values(agents.KDH(), play(start, "."))["USE"] == 5000
    start = maze("wbww/wA.g/wwww").state
    bumped = play(start.copy(), "D")
    expected = {"NIL": -25, "UP": 1000, "LEFT": -25, "DOWN": -25, "RIGHT": -25}
    assert one_step_values(agents.KDH(), bumped, [start]) == expected
    assert one_step_values(agents.KDH(), play(bumped.copy(), "R"), [bumped])["DOWN"] == 50


def test_keh_prefers_what_it_has_seldom_tried_and_avoids_winning():
    start = maze("wbw/wAg/wcw").state
    *history, last = (play(start.copy(), "LLLU"[:count]) for count in range(1, 5))
    expected = {"NIL": -25, "UP": 75, "LEFT": 25, "DOWN": 1000, "RIGHT": -5000}
    assert one_step_values(agents.KEH(), last, history) == expected


def test_a_heuristics_memory_ends_with_the_episode():
    env = maze("wwwww/wA.wg/wwwww")
    agent = agents.make(agents.OSLA(agents.EMH()), env, seed=0)
    for _ in range(2):
        assert moves(agent, env, 1) == [Action.RIGHT]
        assert agent.opinion.value == 100
        agent.predict(env.observe())


@pytest.mark.parametrize("planner", SEARCHERS)
def test_a_python_heuristic_chooses_as_its_compiled_twin(planner):
    class Winning:
        summed = True

        def observe(self, view):
            self.real = view.score

        def __call__(self, view):
            return {"win": 10000, "loss": -10000, None: view.score - self.real}[view.outcome]

    env = gym.make("eds/Butterflies-v0")
    played = [
        moves(agents.make(planner(heuristic), env, steps=200, seed=1), env, 25)
        for heuristic in (Winning(), agents.WMH())
    ]
    assert played[0] == played[1]


def test_olets_keeps_the_subtree_of_the_move_that_was_played():
    def total_after(played):
        planner, state = agents.OLETS(lambda view: 1), maze("wwww/wA.w/wwwg").state
        planner.opinion(View(state), Budget(steps=500))
        planner.played(played)
        return planner.opinion(View(state), Budget(steps=1)).value

    assert total_after(None) == total_after(Action.NIL) == 1
    assert total_after(Action.RIGHT) > 20


def test_olets_walks_on_where_nothing_scores():
    env = maze("w" * 22 + "/wA" + "." * 18 + "gw/" + "w" * 22)
    assert len(moves(agents.make("OLETS", env, steps=40, seed=0), env, 31)) < 28
    assert env.state.players[0].outcome == "win"


@pytest.mark.parametrize("name", GENERAL_AGENTS)
def test_a_seed_and_a_step_budget_repeat_a_run(name):
    env = gym.make("eds/Chase-v0", level=2)
    runs = [moves(agents.make(name, env, steps=150, seed=seed), env, 40) for seed in (1, 1, -1)]
    assert runs[0] == runs[1]
    assert runs[0] != runs[2] or name == "OSLA"


@pytest.mark.parametrize("name", GENERAL_AGENTS)
def test_an_agent_cannot_foresee_the_real_random_numbers(name):
    """Two games differ only in their hidden generator. The agent must think the same in both."""
    opinions = []
    for hidden_seed in (1, 2):
        env = grid_env("Chase", 4)
        observation = env.restore_state(env.game.start(4, hidden_seed))
        agent = agents.make(name, env, steps=600, seed=0)
        before = env.state._dump()
        agent.predict(observation)
        assert env.state._dump() == before
        opinions.append((agent.opinion, snapshot(play(env.clone_state(), "." * 20))))
    assert opinions[0][0] == opinions[1][0]
    assert opinions[0][1] != opinions[1][1]


def test_a_planner_dodges_a_coin_toss_no_better_than_chance():
    rules = game(
        "bug > RandomNPC; avatar > MovingAvatar",
        "avatar bug > killSprite",
        "b > bug",
        "SpriteCounter stype=avatar",
    )
    env, deaths = grid_env(rules, level("b.b/.A./b.b")), 0
    agent = agents.make(agents.OSLA(agents.Score()), env, seed=0)
    for seed in range(300):
        deaths += env.step(agent.predict(env.reset(seed=seed)[0])[0])[2]
    assert 105 < deaths < 160  # 7 in 16; with foresight it would be almost none


@pytest.mark.parametrize("steps", [1, 2, 9, 10, 11, 333])
@pytest.mark.parametrize("planner", [agents.OSLA, *SEARCHERS])
def test_a_step_budget_is_kept(planner, steps):
    calls = []

    def count(view):
        calls.append(view.tick)
        return 0

    count.summed = True
    opinion = planner(count).opinion(View(games.load("aliens").start()), Budget(steps=steps))
    assert 1 <= len(calls) == opinion.steps <= steps


def test_a_budget_of_time_ends():
    env = gym.make("eds/Aliens-v0")
    for name in GENERAL_AGENTS:
        assert len(moves(agents.make(name, env, ms=1), env, 3)) == 3


@pytest.mark.skipif(not hasattr(signal, "pthread_kill"), reason="needs POSIX signals")
def test_ctrl_c_stops_a_search_and_the_planner_can_be_used_again():
    planner, view = agents.RS(), View(games.load("aliens").start())
    threading.Timer(0.05, signal.pthread_kill, [threading.get_ident(), signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        planner.opinion(view, Budget(steps=10**12))
    assert planner.opinion(view, Budget(steps=50)).steps == 50


@pytest.mark.parametrize(
    ("heuristic", "error", "message"),
    [
        (lambda view: 1 / 0, ZeroDivisionError, "division"),
        (lambda view: math.nan, ValueError, "returned nan"),
        (lambda view: None, ValueError, "returned None"),
        (lambda view: view.step(0), RuntimeError, "step view.copy"),
    ],
)
def test_a_faulty_heuristic_raises(heuristic, error, message):
    with pytest.raises(error, match=message):
        agents.OLETS(heuristic).opinion(View(maze("A.g").state), Budget(steps=10))


def test_a_planner_cannot_be_entered_twice():
    view = View(maze("A.g").state)
    planner = agents.MCTS(lambda _: planner.opinion(view, Budget(steps=5)).value)
    with pytest.raises(RuntimeError, match="this MCTS is in use"):
        planner.opinion(view, Budget(steps=5))


def test_a_view_shows_no_names_and_no_hidden_sprites():
    view = View(games.load("aliens").start())
    assert {category for _, category, _, _ in view.sprites()} == {"avatar", "static"}
    assert not {"game", "board", "state", "model"} & set(dir(view))
    assert len(view.sprites()) < len(games.load("aliens").start().sprites()) - 300


def test_a_copy_of_a_planner_has_its_settings():
    planner = agents.RHEA(agents.EMH(), depth=4, population=3)
    for twin in (copy.deepcopy(planner), pickle.loads(pickle.dumps(planner))):
        assert repr(twin) == "RHEA(heuristic=EMH(), depth=4, population=3, idle=True)"


@pytest.mark.parametrize(
    ("misuse", "error", "message"),
    [
        (lambda env: agents.make("OLET", env), ValueError, "did you mean 'OLETS'"),
        (lambda env: agents.make("MCTS", env, steps=0), ValueError, "above zero"),
        (lambda env: agents.make("MCTS", env, ms=math.nan), ValueError, "above zero"),
        (lambda env: agents.make("MCTS", env, steps=5, ms=5), ValueError, "either"),
        (lambda env: agents.make(agents.MCTS, env), TypeError, "not the class"),
        (lambda env: agents.MCTS(depth=0), ValueError, "depth"),
        (lambda env: agents.make("RS", gym.make("CartPole-v1")), TypeError, "Plannable"),
        (lambda env: agents.make("RS", env).predict(maze("g.A").observe()), ValueError, "latest"),
        (
            lambda env: agents.make("RS", env).predict(np.stack([env.observe()] * 2)),
            ValueError,
            "got 2",
        ),
    ],
)
def test_misuse_gets_a_clear_error(misuse, error, message):
    with pytest.raises(error, match=message):
        misuse(maze("A.g"))
