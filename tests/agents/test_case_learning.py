"""Each of the paper's learning points."""

import pytest
from tennis_scenes import scene

from edsgym.agents.cases import CaseBase, Learner, watch
from edsgym.agents.cases.graph import POINT_END
from edsgym.envs.tennis import Court, Order, Sight, Style, play
from edsgym.interactive.lesson import Lesson
from edsgym.players import adapt


@pytest.fixture
def learner():
    return Learner(CaseBase(), "Rival")


def known(learner):
    return [(case.bucket, case.situation, case.order) for case in learner.cases]


def test_a_serve_is_learned_once_its_target_is_known_with_no_situation(learner):
    learner.see(scene("serve", place=(-1, -12), opponent=(3, 13), ad_side=1, second_serve=1))
    learner.tap(Order(destination=(-3, -12)))
    learner.tap(Order(destination=(-2, -12)))
    assert known(learner) == []
    learner.tap(Order(target=(3, 5)))
    assert known(learner) == [("serve ad second", (0,) * 6, ((-2, -12), (3, 5)))]


def test_receiving_is_learned_as_the_serve_starts_with_the_servers_last_move(learner):
    learner.see(scene("prepare", (3, -13), (-1, 12), server_goal_x=-1, server_goal_y=12))
    learner.tap(Order(destination=(2, -14)))
    learner.see(scene("server moves", (2, -14), (-1, 12), server_goal_x=-2, server_goal_y=12))
    learner.see(scene("server moves", (2, -14), (-2, 12), server_goal_x=-4, server_goal_y=12))
    learner.tap(Order(destination=(4, -13)))
    assert known(learner) == []
    learner.see(scene("serve starts", (4, -13), (-4, 12), server_goal_x=-4, server_goal_y=12))
    assert known(learner) == [("receive deuce first", (2, -14, -2, 12, -4, 12), ((4, -13), None))]


def test_a_recovery_is_learned_at_the_opponents_hit_with_its_first_situation_and_last_move(learner):
    learner.see(scene("recover", (3, -11), (1, 12), (-2, 8)))
    learner.tap(Order(destination=(0, -4)))
    learner.tap(Order(destination=(1, -13)))
    assert known(learner) == []
    learner.see(scene("return", (1, -13), (-3, 12)))
    assert known(learner) == [("recover", (3, -11, 1, 12, -2, 8), ((1, -13), None))]


def test_no_tap_in_a_recovery_means_stay_here(learner):
    learner.see(scene("recover", (3, -11)), 0)
    learner.see(scene("return", (3.5, -11)))
    assert [case.order.destination for case in learner.cases] == [(3, -11)]


def test_a_recovery_that_the_opponent_never_answers_is_not_learned(learner):
    learner.see(scene("recover"), 8)
    learner.see(scene("serve"))
    learner.see(scene("return"))
    assert known(learner) == []


@pytest.mark.parametrize("late", [False, True])
def test_a_return_is_learned_twice_at_the_hit(learner, late):
    learner.see(scene("return", (1, -13), (-3, 12), (2, -8)))
    learner.tap(Order(target=(-1, 9) if late else (3, 7)))
    learner.see(scene("ball at net", (2, -13), (-1, 12), (2, -8), opponent_direction=-1))
    if late:
        learner.tap(Order(target=(3, 7)))
    assert known(learner) == []
    learner.see(scene("recover"))
    situation, order = (1, -13, -3, 12, 2, -8), (None, (3, 7))
    assert known(learner) == [("return", situation, order), ("return away", situation, order)]
    assert [case.late for case in learner.cases] == [late, late]


@pytest.mark.parametrize("action", [0, 8])
def test_a_shot_that_was_skipped_or_never_reached_is_not_learned(learner, action):
    learner.see(scene("return"), action)
    learner.see(scene("ball at net"), 0)
    learner.see(scene("prepare"))
    assert known(learner) == []


def test_the_graph_merges_near_cases_and_links_each_to_the_next(learner):
    for nudge in (0.01, 0.05):
        learner.see(scene("serve"))
        learner.tap(Order((1 + nudge, -12), (-3 + nudge, 5)))
        learner.see(scene("recover", (1 + nudge, -12)), 8)
        learner.see(scene("return"))
    base = learner.cases
    serve, recover = base.buckets["serve deuce first"], base.buckets["recover"]
    assert (len(base), [case.seen for case in base]) == (4, [2, 2])
    assert (serve.successors[0], recover.successors[0]) == (recover.vertices[0], POINT_END)
    assert serve.counts_against["Rival"][0] == 2


def test_watching_learns_exactly_the_serves_and_shots_that_were_hit():
    learner = Learner(CaseBase())
    shots = play("Trickster", "Attacker", watcher=learner.see).shots
    counts = {name: bucket.observations for name, bucket in learner.cases.buckets.items()}

    def learned(prefix):
        return sum(count for name, count in counts.items() if name.startswith(prefix))

    def hit(player, serve):
        return sum(shot.player == player and (shot.number == 1) == serve for shot in shots)

    assert (learned("serve"), learned("receive")) == (hit(0, True), hit(1, True))
    assert counts["return"] == learned("return ") == hit(0, False)
    assert counts["recover"] == hit(1, False)


def test_watching_can_go_on_in_the_same_case_base():
    base = watch("grinder", "attacker", episodes=1, court="game")
    before = len(base)
    assert watch("grinder", ["trickster"], episodes=1, court="game", cases=base) is base
    assert len(base) > before > 0
    assert set(base.buckets["recover"].counts_against) == {"Attacker", "Trickster"}


def test_a_persons_taps_are_learned_as_the_engine_took_them():
    court = Court("game", skills=(10, 10))
    seed = next(seed for seed in range(9) if court.begin(seed).score.server == 0)
    lesson = Lesson(court.game, base := CaseBase(), adapt(Style("Grinder", 0)), seed)
    for _ in range(2000):
        lesson.run_frame()
    assert lesson.match.frames == (0, 0)  # it waits for the serve
    lesson.tap(3, -5)
    lesson.tap(3, 5)  # the wrong box
    assert len(base) == 0
    lesson.tap(-2, 5)
    while lesson.phase != "ball at net":
        lesson.run_frame()
    lesson.tap(9, 9)
    while lesson.phase != "recover":
        lesson.run_frame()
    orders, stayed = [case.order for case in base], pytest.approx((3, -11.985), abs=0.002)
    assert orders[:3] == [((3, -11.985), (-2, 5)), (stayed, None), (None, (4.115, 9))]
    assert lesson.match.hit.target == (4.115, 9)
    assert Sight(lesson.match.observe(0))["shots"] == 3
