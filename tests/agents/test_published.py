"""The parts by which the paper's agents depart from its text, and what an opinion shows."""

import pytest
from tiny import game, level, maze

from edsgym import agents, games
from edsgym.agents import Budget, Opinion, View
from edsgym.agents.published import NAMES
from edsgym.vgdl import Action

NIL, UP, LEFT, DOWN, RIGHT, USE = Action


def opinion(voice, state, steps=500, seed=0):
    return voice.opinion(View(state, seed), Budget(steps))


def test_last_rollout_rs_chooses_as_rs_does_and_argues_with_less():
    state = maze("c.A...g").state
    pairs = [
        [
            opinion(kind(agents.WMH()), state, seed=seed)
            for kind in (agents.RS, agents.LastRolloutRS)
        ]
        for seed in range(20)
    ]
    assert all(text.action == last.action and text.value >= last.value for text, last in pairs)
    assert sum(text.value > last.value for text, last in pairs) > 15


def test_own_subtree_olets_takes_its_own_move_for_played():
    def second(kind, told):
        voice, state = kind(), maze("c...A...c/.......g.").state
        first = opinion(voice, state)
        voice.played(first.action if told == "own" else NIL)
        return opinion(voice, state).values

    kept = second(agents.OLETS, "own")
    assert second(agents.OwnSubtreeOLETS, "other") == kept != second(agents.OLETS, "other")


def test_unscaled_mcts_stops_exploring_under_large_values():
    state = games.load("Labyrinthdual").start()
    scaled, unscaled = (
        opinion(each(agents.EMH()), state, 5000) for each in (agents.MCTS, agents.UnscaledMCTS)
    )
    assert min(unscaled.visits.values()) == 1 < 20 < min(scaled.visits.values())


@pytest.mark.parametrize(("text", "eager"), [("KDH", "EagerKDH"), ("KEH", "EagerKEH")])
def test_eager_heuristics_reward_a_new_shot_once(text, eager):
    state = game("shot > Missile; avatar > ShootAvatar stype=shot").start(level("A......"))
    for name, again in [(text, True), (eager, False)]:
        voice = agents.OSLA(getattr(agents, name)())
        first, second = (opinion(voice, state).values[USE] for _ in range(2))
        assert (first >= 5000, second >= 5000) == (True, again)


def test_corner_distance_turns_to_the_npc_that_is_nearer_the_corner():
    rules = game("npc > RandomNPC cooldown=99; avatar > MovingAvatar", mapping="n > npc")
    state = rules.start(level("n...A..n"))
    assert opinion(agents.OSLA(), state).action == RIGHT
    assert opinion(agents.OSLA(agents.CornerDistance()), state).action == LEFT


def test_first_plurality_settles_a_tie_by_a_fixed_order():
    view = View(maze("A.g").state)
    for votes, chosen in [((RIGHT, LEFT, DOWN), LEFT), ((UP, RIGHT, RIGHT), RIGHT)]:
        assert agents.first_plurality(list(map(Opinion, votes)), view).action == chosen


@pytest.mark.parametrize("name", NAMES)
def test_each_published_agent_plays_and_the_slow_ones_take_fewer_steps(name):
    steps = opinion(agents.as_published(name.lower()), games.load("Aliens").start(), 2000).steps
    least, most = {
        "Random": (0, 0),
        "OSLA": (3, 3),
        "MCTS": (1990, 2000),
        "OLETS": (1990, 2000),
    }.get(name, (450, 1250))
    assert least <= steps <= most


PLANNERS = ["OSLA", "MCTS", "OLETS", "RS", "RHEA", "Seeker", "Scout", "Council", "BestFourDiplo"]


@pytest.mark.parametrize("name", PLANNERS)
def test_an_opinions_line_starts_with_its_action_which_was_visited(name):
    env = maze("..c../.A..g/..p..")
    agent = agents.make(name, env, seed=0)
    while not env.state.over:
        env.step(agent.predict(env.observe())[0])
        assert agent.opinion.line[0] == agent.opinion.action
        assert sum(agent.opinion.visits.values()) <= agent.opinion.steps + 2 * len(Action)


@pytest.mark.parametrize("name", ["MCTS", "OLETS", "RS", "RHEA", "Seeker", "Scout", "Solver"])
def test_a_planners_line_reaches_the_goal_that_it_has_found(name):
    state = maze("A..g").state.copy()
    said = opinion(getattr(agents, name)(), state, 5000)
    assert said.visits[said.action]
    for action in said.line:
        state.step(action)
    assert state.players[0].outcome == "win"


def test_a_trees_visits_count_its_iterations():
    said = opinion(agents.MCTS(depth=5), games.load("Aliens").start(), 500)
    assert sum(said.visits.values()) == 100
    assert said.value == said.visits[said.action] == max(said.visits.values())
