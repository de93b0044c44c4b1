from collections import Counter

import pytest
from episodes import run
from tiny import game, grid_env, level, maze
from voices import Fixed

from edsgym import agents
from edsgym.agents import Asynchronous, Budget, Ensemble, Opinion, View
from edsgym.vgdl import Action

NIL, UP, LEFT, DOWN, RIGHT, _ = Action


def choices(select, *answers):
    opinions, view = [Opinion(*answer) for answer in answers], View(maze("A.g").state)
    return Counter(select(opinions, view).action for _ in range(400))


def test_highest_value_takes_the_highest_and_settles_ties_at_random():
    assert choices(agents.highest_value, (UP, -2), (LEFT, -1), (UP, -3)) == {LEFT: 400}
    tied = choices(agents.highest_value, (UP, 5), (LEFT, 5), (DOWN, 4))
    assert tied.keys() == {UP, LEFT}
    assert min(tied.values()) > 160


def test_diplomatic_counts_votes_and_falls_back_on_chance():
    assert choices(agents.diplomatic, (UP, 99), (LEFT, 1), (LEFT, 0), (DOWN, 5)) == {LEFT: 400}
    assert choices(agents.diplomatic, (UP, 99), (LEFT, 1), (DOWN, 0)).keys() == {UP, LEFT, DOWN}


def test_at_random_ignores_values():
    assert 160 < choices(agents.at_random, (UP, 99), (LEFT, 0))[LEFT] < 240


def test_the_central_arbitrator_splits_the_budget_and_tells_all_what_was_played():
    voices = [Fixed(UP, 1), Fixed(RIGHT, 7), Fixed(DOWN, 3)]
    agent, actions = run(Ensemble(voices), maze("A...g"), 2, steps=100)
    assert actions == [RIGHT, RIGHT]
    for voice in voices:
        assert voice.asked == [(0, Budget(steps=33)), (1, Budget(steps=33))]
        assert voice.told == [RIGHT]
    heard = [(each.voice, each.action, each.value) for each in agent.opinion.heard]
    assert heard == [("Fixed", UP, 1), ("Fixed", RIGHT, 7), ("Fixed", DOWN, 3)]
    assert agent.opinion.taken == 1


def test_the_asynchronous_arbitrator_idles_while_each_voice_plans_on_the_future():
    voices = [Fixed(UP, 1), Fixed(RIGHT, 7), Fixed(DOWN, 3)]
    _, actions = run(Ensemble(voices, arbitrator=Asynchronous()), maze("A...g"), 6, steps=100)
    assert actions == [NIL, NIL, RIGHT] * 2
    for voice, left in zip(voices, (90, 95, 100), strict=True):  # each idle move takes five trials
        assert voice.asked == [(2, Budget(steps=left)), (5, Budget(steps=left))]
        assert voice.told == [RIGHT]


def test_the_asynchronous_arbitrator_plays_the_first_voice_when_idling_is_fatal():
    rules = game(
        "dart > Missile orientation=RIGHT",
        "avatar dart > killSprite",
        "d > dart",
        "SpriteCounter stype=avatar",
    )
    env = grid_env(rules, level("../dA"))
    env.reset(seed=0)
    env.step(NIL)
    voices = [Fixed(UP, 0), Fixed(LEFT, 9)]
    assert run(Ensemble(voices, arbitrator=Asynchronous()), env, 1)[1] == [UP]
    assert voices[1].asked == []


def test_ensembles_nest_and_take_plain_functions():
    def rightwards(view, budget):
        view.step(LEFT)  # its own copy, so nobody else notices
        return RIGHT

    last = Fixed(UP, -5)
    inner = Ensemble([Fixed(DOWN, -1), rightwards], name="inner")
    agent, actions = run(Ensemble([inner, last]), maze("A.g"), 1)
    assert (actions, last.asked[0][0]) == ([RIGHT], 0)
    assert agent.opinion.heard[0].heard[1].voice == "rightwards"


def test_the_named_variations_have_the_papers_voices():
    expected = {
        "BestFour": "OLETS WMH, RS EMH, RS KDH, OLETS KEH; highest_value Central",
        "BestFourDiplo": "OLETS WMH, RS EMH, RS KDH, OLETS KEH; diplomatic Central",
        "BestExpSc": "OLETS WMH, RS EMH; highest_value Central",
        "MCTSExpSc": "MCTS WMH, MCTS EMH; highest_value Central",
        "OLETSExpSc": "OLETS WMH, OLETS EMH; highest_value Central",
        "OLETSExpScAsync": "OLETS WMH, OLETS EMH; highest_value Asynchronous",
    }
    for name, parts in expected.items():
        made = agents.make(name, maze("A.g")).voice
        voices = ", ".join(voice.name for voice in made.voices)
        assert f"{voices}; {made.select.__name__} {type(made.arbitrator).__name__}" == parts


@pytest.mark.slow
def test_the_ensemble_digs_through_lemmings_where_olets_waits():
    outcomes = {}
    for name in ("OLETS", "OLETSExpSc"):
        env = grid_env("Lemmings")
        observation, info = env.reset(seed=0)
        agent = agents.make(name, env, steps=500, seed=0)
        while "outcome" not in info:
            observation, *_, info = env.step(agent.predict(observation)[0])
        outcomes[name] = info["outcome"]
    assert outcomes == {"OLETS": "loss", "OLETSExpSc": "win"}


@pytest.mark.parametrize(
    ("answer", "message"),
    [(17, "chose 17"), (None, "not an Opinion"), (Opinion(UP, float("nan")), "value nan")],
)
def test_a_bad_answer_names_its_voice(answer, message):
    def sloppy(view, budget):
        return answer

    with pytest.raises((TypeError, ValueError), match=f"sloppy .*{message}"):
        run(Ensemble([sloppy, agents.OSLA()]), maze("A.g"), 1)
