import copy
import itertools
import math
import pickle
import zlib

import numpy as np
import pytest
from tennis_scenes import give, served

from edsgym._core.model import View
from edsgym.envs.tennis import STYLES, Court, Order, Record, Sight, Style, TennisState, play


def test_the_decision_points_come_in_the_papers_order():
    match, asked = TennisState(server=0, skill=(10, 10)), []
    for order in [(), ((3, -12), (-2, 5)), (), (), (), (None, (0, 8)), (), (), (), ()]:
        asked.append((match.player, match.decision))
        give(match, *order)
    assert asked == [
        (1, "prepare"), (0, "serve"), (1, "server moves"), (1, "serve starts"), (0, "recover"),
        (1, "return"), (1, "ball at net"), (1, "recover"), (0, "return"), (0, "ball at net"),
    ]  # fmt: skip


@pytest.mark.parametrize(("x", "next_decision"), [(1.4, "serve starts"), (1.6, "server moves")])
def test_a_receiver_ignores_a_servers_small_moves(x, next_decision):
    match = TennisState(server=0)
    give(match)
    give(match, (x, -12), (-2, 5))
    assert match.decision == next_decision


def test_with_no_target_there_is_no_shot():
    match = served()
    while match.last_point is None:
        give(match)
    assert match.last_point == (0, "ace", 1)


def test_serves_must_land_in_the_box_across_and_two_faults_lose_the_point():
    record = Record.joined(play("Attacker", "Grinder", seed=seed) for seed in range(3))
    serves = [shot for shot in record.shots if shot.number == 1 and shot.fate != "net"]
    assert {shot.fate for shot in serves} == {"good", "out"}
    for shot in serves:
        across, depth = -math.copysign(1, shot.origin[0]) * shot.landing[0], shot.landing[1]
        assert (shot.fate == "good") == (-0.0335 <= across <= 4.1485 and depth <= 6.4335)
    doubles = [s for s in record.shots if s.number == 1 and s.second_serve and s.fate != "good"]
    lost = [
        point.winner != server
        for point, server in zip(record.points, record.servers, strict=True)
        if point.ending == "double fault"
    ]
    assert lost == [True] * len(doubles) != []
    assert not any(shot.volley for shot in record.shots if shot.number == 2)


def test_players_keep_to_their_speed_and_reach_and_the_ball_lands_as_foreseen():
    match, hits, bounces = TennisState("set", 1), 0, 0
    players, before = [Style("NetRusher", 0), Style("Trickster", 0)], None
    for _ in range(6000):
        while (side := match.player) is not None:
            sight = Sight(match.observe())
            if sight.decision == "recover":
                hits += 1
                assert math.dist(sight.place, sight.spot("ball")) <= 1.3001
            match.step(players[side].act(sight.observation), run=False)
        match.run_frame()
        now = Sight(match.observe(0))
        assert math.hypot(now["vx"], now["vy"]) <= 5.5001
        if before and now["shots"] == before["shots"] > 0:
            assert math.hypot(now["vx"] - before["vx"], now["vy"] - before["vy"]) <= 8.001 / 60
            if before["ball_vz"] < 0 < now["ball_vz"]:
                bounces += 1
                assert math.dist(now.spot("ball"), now.spot("landing")) < 0.6
        before = now
    assert hits > bounces > 20


def return_errors(late=False, **settings):
    misses = []
    for seed in range(150):
        match = served(seed=seed, **settings)
        give(match)
        give(match, None, None if late else (0, 8))
        give(match, None, (0, 8) if late else None)
        if match.hit and match.hit.number == 2:
            misses.append(abs(match.hit.landing[0]))
    return np.mean(misses)


def test_aiming_early_and_skill_make_a_shot_more_accurate():
    early = return_errors(skill=(10, 3))
    assert return_errors(late=True, skill=(10, 3)) > 1.15 * early
    assert return_errors(skill=(10, 6)) < 0.6 * early
    court = Court("set", skills=(1.5, 0.7))
    assert Record.joined(play("Attacker", "Attacker", court, seed=n) for n in (1, 2)).share() > 0.65


def test_a_rally_is_cut_short_at_200_shots():
    match = served()
    while not match.over:
        shots = match.hit.number
        give(match, (0, -13), (0, 8))
    assert (shots, match.winner, match.points_won) == (200, None, (0, 0))


@pytest.mark.slow
def test_scripted_matches_land_near_the_tours_figures():
    pairs = enumerate(itertools.product(STYLES, STYLES))
    record = Record.joined(play(*pair, seed=10 * n + k) for n, pair in pairs for k in range(4))
    tour = [(63.8, 5), (9.1, 3), (3.3, 2), (64.1, 4), (4.75, 1), (15.1, 4), (8.3, 0.7)]
    assert list(record.statistics().values()) == [pytest.approx(x, abs=by) for x, by in tour]


def test_the_styles_play_as_when_they_were_released():
    """They are a tournament's levels, which it cannot check for a change as it does its agents."""
    records = [play(style, "Grinder", seed=seed) for seed, style in enumerate(STYLES)]
    assert [len(each.points) for each in records] == [53, 68, 51, 60]
    assert [len(each.shots) for each in records] == [353, 350, 176, 361]


def test_each_style_has_its_habit():
    shots = {
        style: [s for s in play(style, "Grinder", "match").shots if s.player == 0 and s.number > 2]
        for style in STYLES
    }

    def share(style, habit):
        return np.mean([habit(shot) for shot in shots[style]])

    assert share("Grinder", lambda shot: shot.origin[0] * shot.landing[0] < 0) > 0.7
    assert share("Attacker", lambda shot: shot.opponent[0] * shot.landing[0] < 0) > 0.85
    assert share("NetRusher", lambda shot: shot.origin[0] * shot.landing[0] > 0) > 0.6
    assert share("NetRusher", lambda shot: shot.volley) > 0.25
    assert share("Trickster", lambda shot: shot.opponent_vx * shot.landing[0] <= 0) > 0.85
    assert share("Trickster", lambda shot: shot.landing[1] < 4.5) > 0.1


def about_to_receive(target, seed=0):
    match = TennisState("point", seed, server=1)
    give(match)
    give(match, (2, -12), target)
    return match


def futures(match, seed):
    view, seen = View(match, seed), []
    while not view.over:
        view.step(view.actions[len(view.actions) // 2])
        seen.append((view.position, view.score))
    return seen


def test_neither_an_observation_nor_a_planner_knows_the_target_or_the_random_numbers():
    wide, centre = about_to_receive((-3.8, 5)), about_to_receive((-0.3, 5), seed=1)
    np.testing.assert_array_equal(wide.observe(0), centre.observe(0))
    assert all(futures(wide, seed) == futures(centre, seed) for seed in range(20))
    assert len({tuple(futures(wide, seed)) for seed in range(20)}) > 10


def test_a_planner_does_not_know_where_the_opponent_will_recover_to():
    left, right = served(), served()
    give(left, (-4, -12))
    give(right, (4, -4))
    np.testing.assert_array_equal(left.observe(1), right.observe(1))
    assert all(futures(left, seed) == futures(right, seed) for seed in range(5))


@pytest.mark.parametrize(
    "clone", [TennisState.copy, copy.deepcopy, lambda x: pickle.loads(pickle.dumps(x))]
)
def test_an_exact_copy_repeats_the_future_and_a_reseeded_one_does_not(clone):
    match = TennisState("set", 4)
    match.step(3)
    copies = [clone(match), match.copy(seed=9), match]
    for each in copies:
        each.run_scripts(1, 3)
    assert copies[0].frames == match.frames != copies[1].frames


def test_damaged_pickles_are_refused_or_harmless():
    maker, _, (version, data, checksum, _) = served().__reduce__()
    for saved in [
        (version, data[1:], checksum),
        (version, data, checksum + 1),
        (2, data, checksum),
    ]:
        with pytest.raises(ValueError, match=r"damaged|format"):
            maker().__setstate__((*saved, None))
    refused = 0
    for place, filler in itertools.product(range(0, len(data), 4), (b"\xff" * 4, b"\x7f" * 4)):
        forged, match = data[:place] + filler + data[place + 4 :], maker()
        try:
            match.__setstate__((version, forged, zlib.crc32(forged), None))
        except ValueError:
            refused += 1
            continue
        view = View(match)
        for _ in range(12):
            view.step(1)
            assert 0 <= view.cell < 80
    assert refused >= 10


@pytest.mark.parametrize(
    "action", [16, -1, 2**70, 1.5, "left", [0] * 4, [math.nan] * 5, np.zeros((5, 2)), [[0]] * 5]
)
def test_bad_actions_are_refused_and_change_nothing(action):
    match = TennisState()
    with pytest.raises((ValueError, TypeError)):
        match.step(action)
    assert match.tick == 0


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"length": "rally"}, "point, game, set, match"),
        ({"surface": "ice"}, "'hard' or 'clay'"),
        ({"skill": (math.nan, 1)}, "skill"),
        ({"server": 2}, "0 and 1"),
    ],
)
def test_bad_settings_are_refused(settings, cause):
    with pytest.raises(ValueError, match=cause):
        TennisState(**settings)


def test_a_state_that_is_over_or_was_never_set_up_cannot_step():
    for match in (TennisState.__new__(TennisState), TennisState()):
        match.run_scripts(0, 0)
        with pytest.raises(RuntimeError, match="over"):
            match.step(1)


def test_python_reads_actions_as_the_engine_does():
    match, random = TennisState("match", 2), np.random.default_rng(0)
    for _ in range(400):
        side, sight = match.player, Sight(match.observe())
        number = int(random.integers(1, 16))
        order = sight.order(number)
        assert sight.discrete(sight.action(order)) == number
        match.step(number, run=False)
        if order.target:
            assert Sight(match.observe(side)).spot("target") == pytest.approx(
                order.target, abs=1e-4
            )
        match.run_scripts()
    assert Sight(served().observe()).order(0) == Order()
