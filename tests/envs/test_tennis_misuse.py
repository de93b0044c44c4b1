"""Mistakes get an error that names them, and near misses the right result."""

import contextlib
import copy
import itertools
import math
import sys
import unicodedata
from concurrent.futures import ThreadPoolExecutor

import gymnasium as gym
import numpy as np
import pytest
from tennis_scenes import SHOTS, learned, scene, tennis_env
from worlds import started

from edsgym import agents, tournament
from edsgym.agents import cases
from edsgym.envs import tennis
from edsgym.envs.tennis import Order, Sight
from edsgym.render.tennis import plots


@pytest.fixture
def base():
    return cases.watch("Trickster", episodes=2, court="game")


@pytest.mark.parametrize(
    ("mistake", "error", "cause"),
    [
        (lambda _: tennis.env().last(), gym.error.ResetNeeded, "reset"),
        (lambda _: tennis.env().agent_iter(), gym.error.ResetNeeded, "reset"),
        (lambda _: started(tennis.env()).observe("Ann"), ValueError, "player_0 to player_1"),
        (lambda _: tennis.env().action_space("Ann"), ValueError, "player_0 to player_1"),
        (lambda _: tennis_env(opponent="me.cases"), FileNotFoundError, "me.cases"),
        (lambda _: tennis.Style().predict({"map": 0}), TypeError, "tennis observation"),
        (lambda _: tennis.Record().share(2), ValueError, "0 and 1"),
        (lambda _: Sight(scene("recover")).action(Order((1, 2, 3))), ValueError, "a pair"),
        (lambda _: cases.Learner("me.cases"), TypeError, "expected a CaseBase"),
        (lambda base: cases.Learner(base, tennis.Style()), TypeError, "opponent is a name"),
        (lambda base: base.learn("return", (0,) * 6, Order(), opponent=1), TypeError, "a name"),
        (lambda base: cases.save("me.cases", base), TypeError, "expected a CaseBase"),
        (lambda base: setattr(base, "name", ""), ValueError, "one line"),
        (lambda base: cases.retrieve(base, "lob", (0,) * 6), ValueError, "no bucket 'lob'"),
        (lambda base: cases.retrieve(base, "return", (math.nan,) * 6), ValueError, "finite"),
        (lambda base: plots.explain(cases.CaseBased(base).decision), ValueError, "no decision"),
        (lambda _: started(tennis_env()).step("hello"), TypeError, "five numbers"),
        (lambda _: started(tennis_env()).step(np.zeros((5, 1))), TypeError, "five numbers"),
        (lambda _: started(tennis_env()).step(np.array(2.0)), TypeError, "one integer"),
        (lambda _: tennis_env(skill="high"), ValueError, "skill is a number"),
        (lambda _: tennis.env(skills=1), ValueError, "one for each player"),
        (lambda _: tennis.Style(3), ValueError, "they are Grinder"),
        (lambda _: Sight(tennis_env().reset()), TypeError, "not a tuple"),
        (lambda _: Sight(scene("recover")).action(Order((math.nan, 0))), ValueError, "numbers"),
        (lambda _: cases.watch("Grinder", seed=None), TypeError, "a seed"),
        (lambda base: base.learn("return", (0,) * 6, Order()), ValueError, "needs a target"),
        (lambda base: base.learn("return", (0,) * 5, Order((1,) * 3)), ValueError, "spots"),
        (lambda base: cases.retrieve(base, "return", (1e30,) * 6), ValueError, "metres"),
        (lambda _: cases.retrieve("me.cases", "return", (0,) * 6), TypeError, "a CaseBase"),
    ],
)
def test_a_mistake_is_named(base, mistake, error, cause):
    with pytest.raises(error, match=cause):
        mistake(base)


@pytest.mark.slow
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
    assert not (tmp_path / "out" / "earlier").exists()
    resume()
    assert len(tournament.load(tmp_path / "out" / "earlier" / "1").rows) == 1


def test_an_opponent_may_be_a_file(base, tmp_path):
    cases.save(base, path := tmp_path / "me.cases")
    assert list(tennis_env(opponent=str(path)).opponent.cases) == list(base)


def test_a_prior_may_be_a_file(base, tmp_path):
    cases.save(base, path := tmp_path / "tour.cases")
    avatar = cases.CaseBased(prior=path, seed=0)
    avatar.predict(scene("return"))
    assert avatar.decision.case in list(base)


def test_a_player_made_an_agent_hears_of_every_point():
    class Listener(tennis.Style):
        def point_over(self, won):
            heard.append(won)

    heard, rewards, env = [], [], tennis_env()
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
        started(tennis_env(surface=surface, render_mode="rgb_array"))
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


@pytest.mark.parametrize("discrete", [False, True])
@pytest.mark.parametrize("action", [[math.nan] * 5, [0, 0], 2.7, 16, None, Order((0, -12))])
def test_a_player_s_bad_action_is_not_turned_into_a_good_one(action, discrete):
    class Careless(tennis.Player):
        def act(self, observation):
            return action

    env = started(tennis_env(discrete=discrete))
    with pytest.raises((TypeError, ValueError), match="action"):
        agents.make(Careless(), env).predict(env.observe())


def test_no_player_can_rebuild_the_match_from_its_own_seed():
    class Spy(tennis.Style):
        def reseed(self, seed):
            super().reseed(seed)
            seeds.append(seed)

    def rebuilt():
        return [tennis.TennisState("set", guess) for guess in (seeds[-1], seeds[-1] // 2)]

    def future(match):
        match = match.copy()
        match.run_scripts(0, 0)
        return match.frames

    seeds = []
    env = tennis_env(opponent=Spy(), episode="set")
    env.reset(seed=0)
    word = int(np.random.default_rng(0).bit_generator.random_raw())
    assert future(tennis.TennisState("set", word)) not in map(future, rebuilt())
    tennis.play("Grinder", Spy(), "point", seed=77)
    assert future(tennis.TennisState("set", 77)) not in map(future, rebuilt())
    assert tennis.play("Grinder", Spy(), "game") == tennis.play("Grinder", Spy(), "game")


def learn_one(base, number):
    situation = (number % 50 / 2, number // 50 / 2, 0, 0, 0, 0)
    base.learn("return", situation, Order(target=(0, 5)), opponent="Ann")


def test_threads_may_teach_one_case_base_while_it_is_saved(tmp_path):
    base, path, interval = cases.CaseBase(), tmp_path / "me.cases", sys.getswitchinterval()
    sys.setswitchinterval(1e-6)
    try:
        with ThreadPoolExecutor(4) as pool:
            lessons = pool.map(
                lambda n: [learn_one(base, n + k) for k in range(500)], range(0, 2000, 500)
            )
            for _ in range(5):
                cases.save(base, path)
                cases.load(path)
            list(lessons)
    finally:
        sys.setswitchinterval(interval)
    cases.save(base, path)
    assert len({case.situation for case in cases.load(path)}) == len(base) == 2000


def test_ctrl_c_at_any_call_leaves_a_case_base_sound(tmp_path):
    full, path = cases.CaseBase(), tmp_path / "me.cases"
    for number in range(16):  # so that the next case makes the arrays grow
        learn_one(full, number)
    for moment in itertools.count():
        base, calls = copy.deepcopy(full), itertools.count(-moment)

        def interrupt(frame, event, argument, calls=calls):
            if event in ("call", "c_return") and next(calls) == 0:
                raise KeyboardInterrupt

        with contextlib.suppress(KeyboardInterrupt):
            sys.setprofile(interrupt)
            learn_one(base, 16)
            sys.setprofile(None)
            break
        learn_one(base, 17)
        learn_one(base, 16)
        cases.save(base, path)
        assert len({case.situation for case in cases.load(path)}) == 18
        assert base.buckets["return"].counts_against["Ann"].sum() >= 18
    assert moment > 20
