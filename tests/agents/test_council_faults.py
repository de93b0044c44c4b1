"""Kinds of game that can defeat a general agent: chance, traps, costs, chasers and size."""

import dataclasses

import pytest
from episodes import episode, outcomes
from tiny import DOOR, game, grid_env, level

from edsgym import games, vgdl
from edsgym.agents import MCTS, Budget, Council, Scout, Seeker, Solver, View
from edsgym.vgdl import EDGE, Action, When
from edsgym.vgdl.effects import StepBack
from edsgym.vgdl.sprites import RandomNPC


@pytest.mark.parametrize("number", range(games.LEVEL_COUNT))
@pytest.mark.parametrize("name", ["Bait", "Escape", "Modality", "Tercio", "Watergame"])
def test_a_harmless_random_sprite_does_not_spoil_a_puzzle(name, number):
    plain = games.load(name)
    rules = dataclasses.replace(
        plain.rules,
        sprites=[*plain.rules.sprites, RandomNPC("moth")],
        interactions=[*plain.rules.interactions, When("moth", EDGE, StepBack())],
        mapping={**plain.rules.mapping, "Z": "wall moth"},
    )
    first, *others = plain.level(number).rows
    rows = "/".join(["Z" + first[1:], *others])
    assert outcomes(Council, vgdl.Game(rules), rows, [0]) == ["win"]


@pytest.mark.slow
@pytest.mark.parametrize(
    "meeting",
    [
        "avatar bat > killSprite",
        "avatar bat > stepBack; bat box avatar > stepBack; box bat > undoAll",
        "avatar bat > stepBack scoreChange=-1",
    ],
)
def test_council_pushes_boxes_among_wanderers_that_kill_block_or_sting(meeting):
    rules = game(
        "hole > Immovable; box > Passive; bat > RandomNPC cooldown=3; avatar > MovingAvatar",
        "avatar wall hole > stepBack; bat wall > stepBack; box avatar > bounceForward;"
        f"box wall box > undoAll; box hole > killBoth scoreChange=1; {meeting}",
        "h > hole; b > box; z > bat",
        "SpriteCounter stype=avatar; SpriteCounter stype=hole win=True; Timeout limit=600",
    )
    rows = (
        "wwwwwwwwwww/wh..w..z.hw/w...w.w...w/w.b...b.w.w/"
        "ww.wAw....w/wh...b..z.w/w....w....w/wwwwwwwwwww"
    )
    assert outcomes(Council, rules, rows, range(8)).count("win") >= 7


def test_the_solver_rejoins_its_route_after_it_is_pushed_off():
    rules = game(
        "goal > Door; moth > RandomNPC; avatar > MovingAvatar",
        "avatar wall > stepBack; moth wall > stepBack; goal avatar > killSprite",
        "g > goal; m > moth",
        DOOR,
    )
    solver, state = (
        Solver(),
        rules.start(level("wwwwwwwww/wA.....gw/w.wwwwwww/w.wm....w/wwwwwwwww")),
    )
    while (opinion := solver.opinion(View(state), Budget(steps=9000))).action == Action.NIL:
        state.step(Action.NIL)
    state.step(Action.DOWN)
    solver.played(Action.DOWN)
    repaired = solver.opinion(View(state), Budget(steps=9000))
    assert repaired.line == (Action.UP, *opinion.line)
    assert repaired.steps < 200  # with no new probe


def test_the_solver_does_not_count_on_luck():
    """One of the lottery's ten exits is safe, and the long way round always is."""
    rules = game(
        "goal > Door; pit > Immovable; out > Immovable; lottery > Portal stype=out;"
        "avatar > MovingAvatar",
        "avatar wall > stepBack; avatar lottery > teleportToExit; avatar pit > killSprite;"
        "goal avatar > killSprite",
        "g > goal; l > lottery; o > out; p > out pit",
        DOOR,
    )
    rows = "wwwwwwwwwww/wAlwogwwwww/w.www.....w/w.wwwwwww.w/w.........w/wwwwwwwwwww/wpppppppppw"
    assert set(outcomes(Council, rules, rows, range(12))) == {"win"}


WANDERER = "crow > RandomNPC cooldown=2"


def test_the_solver_waits_for_what_it_has_planted_and_does_not_sell_the_seed():
    rules = game(
        "goal > Door; plot > Immovable; seed > Resource limit=2; crop > Resource limit=2;"
        f"sprout > SpawnPoint stype=crop cooldown=60 total=1; hen > Immovable; {WANDERER};"
        "avatar > MovingAvatar",
        "avatar wall > stepBack; crow wall > stepBack; seed avatar > collectResource;"
        "crop avatar > collectResource;"
        "avatar plot > spawnIfHasMore resource=seed limit=1 spend=1 stype=sprout;"
        "hen avatar > killIfOtherHasMore resource=seed limit=1 subtract=True scoreChange=2;"
        "goal avatar > killIfOtherHasMore resource=crop limit=2",
        "g > goal; p > plot; s > seed; h > hen; z > crow",
        f"{DOOR}; Timeout limit=400",
    )
    rows = "wwwwwwwwwwww/wA.s.h..p..w/w.h..s.z...w/w...h.....gw/wwwwwwwwwwww"
    assert set(outcomes(Solver, rules, rows)) == {"win"}
    assert set(outcomes(Seeker, rules, rows)) == {"loss"}


def test_the_solver_goes_back_for_a_cure_and_pays_health_for_a_goal():
    rules = game(
        f"goal > Door; fire > Immovable; well > Immovable; {WANDERER};"
        "avatar > MovingAvatar healthPoints=3 limitHealthPoints=9",
        "avatar wall > stepBack; crow wall > stepBack; avatar fire > subtractHealthPoints;"
        "avatar well > addHealthPointsToMax value=9; goal avatar > killSprite",
        "g > goal; f > fire; o > well; z > crow",
        f"{DOOR}; Timeout limit=400",
    )
    rows = f"{'w' * 16}/wo..z.Afffffffgw/{'w' * 16}"
    assert set(outcomes(Solver, rules, rows)) == {"win"}


def test_the_solver_switches_the_points_for_a_cart_in_time():
    rules = game(
        "goal > Immovable; points > Immovable; +ahead > orientation=RIGHT;"
        "+aside > orientation=DOWN; lever > Immovable; other > Immovable;"
        "cart > Missile orientation=RIGHT speed=0.1; avatar > MovingAvatar",
        "avatar wall > stepBack; avatar lever > transformToAll stype=ahead stypeTo=aside;"
        "avatar other > transformToAll stype=aside stypeTo=ahead;"
        "cart points > attractGaze align=True; cart wall > killSprite; goal cart > killSprite",
        "g > goal; p > ahead; l > lever; o > other; c > cart",
        "SpriteCounter stype=goal win=True; SpriteCounter stype=cart win=False",
    )
    rows = f"{'w' * 32}/wc{'.' * 12}p{'.' * 10}p.....w/w{'.' * 24}g.....w/{'w' * 32}/wlAo{'w' * 28}"
    assert outcomes(Solver, rules, f"{rows}/{'w' * 32}", [0]) == ["win"]


@pytest.mark.slow
def test_council_does_not_stand_and_think_on_a_large_field_of_coins():
    rules = game(
        "coin > Immovable; avatar > MovingAvatar",
        "avatar wall > stepBack; coin avatar > killSprite scoreChange=1",
        "c > coin",
        "SpriteCounter stype=coin win=True",
    )
    inside = [
        "".join("c" if x % 5 == y % 5 == 2 else "." for x in range(78)) for y in range(78)
    ]  # fmt: skip
    inside[0] = "A" + inside[0][1:]
    rows = "/".join(["w" * 80, *(f"w{row}w" for row in inside), "w" * 80])
    assert outcomes(Council, rules, rows, [0]) == ["win"]


@pytest.mark.slow
def test_council_digs_only_where_the_lemmings_need_it():
    infos = [episode("Council", grid_env("Lemmings", n))[0] for n in range(games.LEVEL_COUNT)]
    assert {info["outcome"] for info in infos} == {"win"}
    assert sum(info["score"] for info in infos) > 0


@pytest.mark.slow
def test_council_invests_at_the_default_budget():
    assert episode("Council", grid_env("Invest"))[0]["score"] > 123


def test_the_scout_digs_where_it_meant_to():
    rules = game(
        "goal > Door; soil > Immovable; spade > Flicker limit=1; avatar > ShootAvatar stype=spade",
        "avatar wall soil > stepBack; soil spade > killSprite; goal avatar > killSprite",
        "g > goal; s > soil",
        f"{DOOR}; Timeout limit=100",
    )
    assert set(outcomes(Scout, rules, "wwwwwwwwwwwwww/wAssssssssssgw/wwwwwwwwwwwwww")) == {"win"}


@pytest.mark.slow
def test_the_seeker_does_not_enter_a_dead_end_with_a_chaser_behind_it():
    rules = game(
        "coin > Immovable; wolf > Chaser stype=avatar cooldown=3; avatar > MovingAvatar",
        "avatar wall > stepBack; wolf wall > stepBack; avatar wolf > killSprite;"
        "coin avatar > killSprite scoreChange=1",
        "c > coin; z > wolf",
        "SpriteCounter stype=avatar; Timeout limit=150 win=True",
    )
    rows = (
        "wwwwwwwwwwwwwwww/w.........wwwwww/w..z......wwwwww/w.....A......c.w/"
        "w.........wwwwww/w.........wwwwww/w.........wwwwww/wwwwwwwwwwwwwwww"
    )
    assert outcomes(Council, rules, rows, range(10)).count("win") >= 8


@pytest.mark.slow
def test_a_crowded_step_counts_as_several_for_councils_voices_alone():
    rules = game(
        "fly > RandomNPC; avatar > MovingAvatar",
        "avatar wall > stepBack; fly wall fly > stepBack",
        "f > fly",
    )
    state = rules.start(level("/".join(["w" * 70, "wA" + "f" * 67 + "w", *["f" * 70] * 60])))
    opinion = Seeker().opinion(View(state), Budget(steps=600))
    assert opinion.steps == 600
    assert sum(opinion.visits.values()) < 600 / 10 / 4
    assert opinion == Seeker().opinion(View(state), Budget(steps=600))
    assert sum(MCTS().opinion(View(state), Budget(steps=600)).visits.values()) >= 50
