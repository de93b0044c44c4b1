"""Mistakes get an error that names them, and near misses the right result."""

import math
import unicodedata

import gymnasium as gym
import numpy as np
import pytest

from edsgym import agents, tournament
from edsgym.agents import cases
from edsgym.envs import tennis
from edsgym.envs.tennis import Order, Sight
from edsgym.render.tennis import plots

from .scenes import scene
from .test_files import SHOTS, learned


@pytest.fixture
def base():
    return cases.watch("Trickster", episodes=2, court="game")


def started(env):
    env.reset(seed=0)
    return env


@pytest.mark.parametrize(
    ("mistake", "error", "cause"),
    [
        (lambda _: tennis.env().last(), gym.error.ResetNeeded, "reset"),
        (lambda _: tennis.env().agent_iter(), gym.error.ResetNeeded, "reset"),
        (lambda _: started(tennis.env()).observe("Ann"), ValueError, "player_0 and player_1"),
        (lambda _: tennis.env().action_space("Ann"), ValueError, "player_0 and player_1"),
        (lambda _: tennis.TennisEnv("me.cases"), ValueError, r"CaseBased\('me.cases'\)"),
        (lambda _: tennis.Scripted().predict({"map": 0}), TypeError, "tennis observation"),
        (lambda _: tennis.Record().share(2), ValueError, "0 and 1"),
        (lambda _: Sight(scene("recover")).action(Order((1, 2, 3))), ValueError, "a pair"),
        (lambda _: cases.Learner("me.cases"), TypeError, "expected a CaseBase"),
        (lambda base: cases.Learner(base, tennis.Scripted()), TypeError, "opponent is a name"),
        (lambda base: base.learn("return", (0,) * 6, Order(), opponent=1), TypeError, "a name"),
        (lambda base: cases.save("me.cases", base), TypeError, "expected a CaseBase"),
        (lambda base: setattr(base, "name", ""), ValueError, "one line"),
        (lambda base: cases.retrieve(base, "lob", (0,) * 6), ValueError, "no shelf 'lob'"),
        (lambda base: cases.retrieve(base, "return", (math.nan,) * 6), ValueError, "finite"),
        (lambda base: plots.explain(cases.CaseBased(base).decision), ValueError, "no decision"),
    ],
)
def test_a_mistake_is_named(base, mistake, error, cause):
    with pytest.raises(error, match=cause):
        mistake(base)


def test_a_tournament_resumes_only_with_the_avatar_that_began_it(base, tmp_path):
    def resume():
        return tournament.run(
            tmp_path / "out", [str(path)], "Tennis", levels=0, workers=1, progress=False
        )

    cases.save(base, path := tmp_path / "me.cases")
    assert resume().rows == resume().rows
    count = len(base)
    tennis.play(cases.CaseBased(base, beta=2), "Grinder", "game")
    assert (len(base), repr(base) == repr(cases.load(path))) == (count, False)
    cases.save(base, path)
    assert repr(base) == repr(cases.load(path))
    with pytest.raises(ValueError, match="differs in agents"):
        resume()


def test_a_prior_may_be_a_file(base, tmp_path):
    cases.save(base, path := tmp_path / "tour.cases")
    avatar = cases.CaseBased(prior=path, seed=0)
    avatar.predict(scene("return"))
    assert avatar.decision.case in list(base)


def test_a_player_made_an_agent_hears_of_every_point():
    class Listener(tennis.Scripted):
        def point_over(self, won):
            heard.append(won)

    heard, rewards, env = [], [], tennis.TennisEnv()
    agent = agents.make(Listener(), env, seed=0)
    observation, info = env.reset(seed=0)
    while "outcome" not in info:
        observation, reward, _, _, info = env.step(agent.predict(observation)[0])
        rewards.append(reward)
    agent.predict(env.reset()[0])
    assert heard == [reward > 0 for reward in rewards if reward]


def test_a_serve_with_no_target_goes_where_the_discrete_keep_does():
    sight = Sight(scene("serve"))
    assert sight.order(sight.action(Order())).target == pytest.approx(sight.order(0).target)


def test_an_order_may_hold_arrays():
    sight, spots = Sight(scene("serve")), [(1, -12), (-2, 5)]
    assert list(sight.action(Order(*np.array(spots)))) == list(sight.action(Order(*spots)))


def test_a_restored_match_is_drawn_on_its_own_surface():
    hard, clay = (
        started(tennis.TennisEnv(surface=surface, render_mode="rgb_array"))
        for surface in ("hard", "clay")
    )
    assert (hard.render() != clay.render()).any()
    hard.restore_state(clay.clone_state())
    np.testing.assert_array_equal(hard.render(), clay.render())


def test_a_hitter_is_found_however_the_accents_were_saved(tmp_path):
    text = unicodedata.normalize("NFD", SHOTS.replace("Ann", "Renée"))
    assert len(learned(tmp_path, text, "Renée")) == 3
    with pytest.raises(ValueError, match="the hitters are 'Bob', 'Renée'"):
        learned(tmp_path, text, "Cy")
    with pytest.raises(ValueError, match="no shots"):
        learned(tmp_path, SHOTS.splitlines()[0])
