"""Each of the paper's decision points, and retrieval and reuse."""

import numpy as np
import pytest
from tennis_scenes import scene

from edsgym._core.tennis.engine import nearest
from edsgym.agents.cases import CaseBase, CaseBased, retrieve, watch
from edsgym.envs.tennis import Order, Record, Sight, play

HERE, ELSEWHERE, NONE = (0, -12, 0, 12, 2, -8), (4, -12, -4, 12, -3, -4), (0,) * 6
LEFT, RIGHT = Order(target=(-3, 8)), Order(target=(3, 8))


def avatar(*lessons, **settings):
    base = CaseBase()
    for bucket, situation, order, *late in lessons:
        for _ in range(5):
            base.learn(bucket, situation, order, late=bool(late))
    return CaseBased(base, seed=0, **settings)


def orders(player, *scenes):
    given = [Sight(each).order(player.predict(each)[0]) for each in scenes]
    return [
        Order(*(spot and (round(spot[0], 2), round(spot[1], 2)) for spot in order))
        for order in given
    ]


def test_a_serve_is_decided_at_the_start_whatever_the_receiver_does():
    player = avatar(
        ("serve deuce first", NONE, Order((2, -12), (-3, 5))),
        ("serve deuce second", NONE, Order((1, -12), (-2, 4))),
        ("serve ad first", NONE, Order((-3, -12), (1, 6))),
    )
    scenes = [scene("serve", opponent=(x, 13)) for x in (-5, 0)]
    scenes += [scene("serve", second_serve=1), scene("serve", ad_side=1, second_serve=1)]
    given = [(order.destination[0], order.target) for order in orders(player, *scenes)]
    assert given == [(2, (-3, 5)), (2, (-3, 5)), (1, (-2, 4)), (-3, (1, 6))]


def test_the_receiver_decides_at_the_start_when_the_server_moves_and_as_the_serve_starts():
    player = avatar(
        ("receive deuce first", (3, -13, -1, 12, -1, 12), Order((2, -13))),
        ("receive deuce first", (2, -13, -1, 12, -3, 12), Order((3, -14))),
        ("receive deuce first", (3, -14, -4, 12, -4, 12), Order((4, -12))),
    )
    start = scene("prepare", (3, -13), (-1, 12), server_goal_x=-1, server_goal_y=12)
    moves = scene("server moves", (2, -13), (-1, 12), server_goal_x=-4, server_goal_y=12)
    better = scene("serve starts", (3, -14), (-4, 12), server_goal_x=-4, server_goal_y=12)
    worse = scene("serve starts", (5, -10), (-4, 12), server_goal_x=-4, server_goal_y=12)
    given = [order.destination for order in orders(player, start, moves, better, moves, worse)]
    assert given == [(2, -13), (3, -14), (4, -12), (3, -14), None]


def test_a_recovery_goes_to_where_the_teacher_stayed_and_not_nowhere():
    player = avatar(("recover", (1, -13, 0, 12, -2, 8), Order((1, -13))))
    assert orders(player, scene("recover", (3, -11), landing=(-2, 8))) == [Order((1, -13))]


def rally(direction=1):
    return scene("return"), scene("ball at net", has_target=1, opponent_direction=direction)


def test_a_return_is_always_aimed_early_from_the_nearest_cases():
    player = avatar(("return", HERE, LEFT, "late"), ("return", ELSEWHERE, RIGHT, "late"))
    assert orders(player, *[scene("return", (0.4, -12.6))] * 20) == [LEFT] * 20
    assert orders(player, scene("return", (3, -12), (-3, 12), (-3, -5))) == [RIGHT]
    assert player.decision.case.situation == ELSEWHERE


@pytest.mark.parametrize(
    ("first", "second", "overrides"),
    [
        ((HERE, LEFT, "late"), (HERE, RIGHT, "late"), True),
        ((HERE, LEFT, "late"), (ELSEWHERE, RIGHT, "late"), False),
        ((HERE, LEFT), (HERE, RIGHT), False),
        ((HERE, LEFT), (HERE, RIGHT, "late"), False),  # a tie
        ((ELSEWHERE, LEFT), (HERE, RIGHT), True),
    ],
)
def test_the_second_decision_overrides_only_if_it_matches_better(first, second, overrides):
    player = avatar(("return", *first), ("return towards", *second))
    assert orders(player, *rally()) == [LEFT, RIGHT if overrides else Order()]
    assert player.decision.overrides == overrides


def test_the_second_decision_needs_the_same_direction_and_can_be_turned_off():
    lessons = ("return", HERE, LEFT, "late"), ("return towards", HERE, RIGHT, "late")
    assert orders(avatar(*lessons), *rally(-1)) == [LEFT, Order()]
    assert orders(avatar(*lessons, second_decision=False), *rally()) == [LEFT, Order()]


def test_a_near_miss_is_adapted_and_a_wrong_box_rejected():
    assert orders(avatar(("return", HERE, Order(target=(4.4, 8)))), scene("return")) == [
        Order(target=(3.91, 8))
    ]
    player = avatar(
        ("serve deuce first", NONE, Order((2, -12), (3, 5))),
        ("serve deuce first", NONE, Order((2, -12), (-1, 5))),
    )
    assert {order.target for order in orders(player, *[scene("serve")] * 20)} == {(-1, 5)}
    assert player.decision.case is not None


def test_with_only_a_shot_that_cannot_be_made_it_falls_back_on_the_grinder():
    player = avatar(("return", HERE, Order(target=(0, 1))))
    assert orders(player, scene("return")) == [Order(target=(0, 1))]
    [order] = orders(player, scene("return", contact_x=0, contact_y=-0.3, contact_z=0.2))
    assert player.decision.case is None
    assert order.target[1] > 5


def test_a_destination_out_of_reach_is_shortened_along_its_line():
    player = avatar(("recover", HERE, Order((4, -14))))
    [(destination, _)] = orders(player, scene("recover", (-4, -2), ball_y=-2))
    assert destination == pytest.approx(
        np.array([-4, -2]) + 5.5 * np.array([2, -3]) / 13**0.5, abs=0.02
    )


def test_an_avatar_can_take_over_in_the_middle_of_a_rally():
    assert orders(CaseBased(seed=0), scene("ball at net"))[0].target is not None


def left_share(base, situation=HERE, **options):
    found = retrieve(base, "return", situation, **options)
    return found.probabilities[found.actions[:, 2] < 0].sum()


def test_weights_follow_counts_the_opponent_the_graph_the_mirror_and_the_prior():
    base, tour = CaseBase(), CaseBase()
    base.learn("return", HERE, LEFT, opponent="Ann")
    for _ in range(3):
        base.learn("return", HERE, RIGHT, opponent="Bob")
    assert left_share(base) == pytest.approx(1 / 4)
    assert left_share(base, opponent="Ann") == pytest.approx(5 / 8)
    assert left_share(base, (0, -12, 0, 12, 0, -8), mirror=True) == pytest.approx(2.5 / 6)
    tour.learn("return", HERE, LEFT)
    assert left_share(base, prior=tour) == pytest.approx(61 / 64)

    base = CaseBase()
    base.learn("return", (1, *HERE[1:]), LEFT)
    base.learn("return", (-1, *HERE[1:]), RIGHT)
    assert left_share(base, (0.5, *HERE[1:])) > 0.75


@pytest.mark.parametrize("told", [True, False])
def test_reinforcement_prefers_what_wins_against_that_opponent_alone(told):
    player = avatar(("return", HERE, LEFT), ("return", HERE, RIGHT), opponent="Ann", beta=3)
    for _ in range(30):
        won = orders(player, scene("return")) == [LEFT]
        if told:
            player.point_over(won)
        player.predict(scene("prepare", last_point=1 if won else -1))
    assert left_share(player.cases, opponent="Ann", beta=3) > 0.95
    assert left_share(player.cases, opponent="Bob", beta=3) == 0.5


def test_credit_for_a_point_fades_with_each_earlier_decision():
    player = avatar(("return", HERE, LEFT), ("recover", HERE, Order((0, -12))), beta=1)
    orders(player, scene("return"), scene("recover"))
    player.point_over(False)
    values = [player.cases.buckets[name].values_against[""][0] for name in ("return", "recover")]
    assert values == pytest.approx([-0.18, -0.2])


def test_the_search_finds_what_sorting_does():
    random = np.random.default_rng(0)
    columns, counts = random.normal(size=(6, 600)).astype("f4"), random.integers(1, 4, 500)
    query, weights = columns[:, -1].copy(), np.linspace(0.5, 1, 6, dtype="f4")
    squared = (((columns[:, :500].T - query) * weights) ** 2).sum(1)
    order = np.argsort(squared)
    needed = order[: np.searchsorted(counts[order].cumsum(), 60) + 1]
    places, distances = nearest(columns, counts, query, weights, 60)
    assert set(needed) <= set(places) == set(order[: len(places)])
    assert distances.max() < 1.07 * squared[needed[-1]]
    np.testing.assert_allclose(distances, squared[places], rtol=1e-5)


def test_an_avatar_takes_on_its_teachers_habits():
    def rally_shots(player):
        record = Record.joined(play(player, "Attacker", seed=seed) for seed in range(50, 54))
        return [shot for shot in record.shots if shot.player == 0 and shot.number > 2]

    def behind_the_runner(player):
        shots = [shot for shot in rally_shots(player) if abs(shot.opponent_vx) > 0.5]
        return np.mean([shot.landing[0] * shot.opponent_vx < 0 for shot in shots])

    assert np.mean([shot.volley for shot in rally_shots(CaseBased(watch("NetRusher")))]) > 0.25
    trickster = watch("Trickster")
    both, one = (CaseBased(trickster, second_decision=each) for each in (True, False))
    assert behind_the_runner(both) > behind_the_runner(one) + 0.1
