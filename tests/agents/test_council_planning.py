"""The Solver's archive, what Council does while it thinks, and a win that is kept in reserve."""

import pytest
from episodes import episode, outcomes
from tiny import DOOR, game, grid_env, level

from edsgym._core.search.planners import width_search
from edsgym.agents import Budget, Council, Opinion, Solver
from edsgym.vgdl import Action

EXIT = "avatar wall > stepBack; goal avatar > killSprite"
COINS = game(
    "goal > Door; coin > Immovable; pit > Immovable; avatar > MovingAvatar",
    f"{EXIT}; coin avatar > killSprite scoreChange=1; avatar pit > killSprite",
    "g > goal; c > coin; p > pit",
    DOOR,
)
PLATFORMS = game(
    "wall > Immovable solid=True; lava > Immovable; goal > Door;"
    "avatar > PlatformerAvatar physicstype=CONT gravity=1 jump_strength=11 friction=0.1",
    "avatar wall > wallStop; avatar lava > killSprite; goal avatar > killSprite",
    "g > goal; l > lava",
    DOOR,
    heading="square_size=20",
)
LEDGES = (
    "wwwwwwwwwwwwwwwwww/w................w/wg...............w/www..ww..........w/"
    "w........ww......w/w............ww..w/w................w/wA....ww...ww..www/wwwllwwwlllwwllwww"
)
LANDER = game(
    "goal > Immovable; avatar > LanderAvatar physicstype=CONT gravity=0.2 mass=2",
    "avatar wall EOS > killSprite; avatar goal > killIfFast limspeed=3;"
    "avatar goal > killIfNotUpright; goal avatar > killAll stype=goal",
    "g > goal",
    DOOR,
    heading="square_size=20",
)
CRATER = "/".join([
    "w................w", "w.A..............w", *["w................w"] * 4,
    *["w.......ww.......w"] * 4, "wwwwwwwwwwwwwgggww",
])  # fmt: skip


@pytest.mark.parametrize(("rules", "rows"), [(PLATFORMS, LEDGES), (LANDER, CRATER)])
def test_the_archive_steers_what_has_momentum(rules, rows):
    state, budget = rules.start(level(rows)), Budget(300_000)
    moves, won, *_ = width_search(state, budget, 1)
    for move in moves:
        state.step(move)
    assert (won, state.outcomes) == (True, ("win",))


def test_the_solver_keeps_a_falling_ship_aloft_while_it_looks_for_a_landing():
    falling, _ = episode(lambda view, budget: Opinion(Action.NIL), grid_env(LANDER, level(CRATER)))
    info, opinions = episode(Solver(), grid_env(LANDER, level(CRATER)))
    assert (falling["outcome"], info["outcome"]) == ("loss", "win")
    assert any(each.action and len(each.line) == 1 for each in opinions[: falling["tick"]])


@pytest.mark.parametrize("name", ["Digdug", "Infection", "Lemmings", "Roguelike", "Seaquest"])
def test_council_moves_while_it_thinks(name):
    _, opinions = episode("Council", grid_env(name), limit=12)
    assert any(each.action != Action.NIL and each.heard[0].steps for each in opinions)


def test_council_spends_nothing_while_it_thinks():
    rules = game(
        "goal > Door; coin > Resource limit=9; stall > Immovable; toll > Immovable;"
        "moth > RandomNPC; avatar > MovingAvatar",
        f"{EXIT}; moth wall > stepBack; coin avatar > collectResource scoreChange=1;"
        "stall avatar > killIfOtherHasMore resource=coin limit=1 subtract=True scoreChange=5;"
        "toll avatar > killIfOtherHasMore resource=coin limit=4 subtract=True;"
        "avatar toll stall > stepBack",
        "g > goal; c > coin; s > stall; t > toll; z > moth",
        DOOR + "; Timeout limit=900",
    )
    rows = (
        "wwwwwwwwwwwwwwwwwwww/wAcs.........scs..ww/w.s.........s.....ww/w.................tg/"
        "w.scs........scs..ww/wwwwwwwwwwwwwwwwwwww/wz.wwwwwwwwwwwwwwwww/wwwwwwwwwwwwwwwwwwww"
    )
    for seed in range(3):
        info, opinions = episode("Council", grid_env(rules, level(rows)), steps=1000, seed=seed)
        assert info["outcome"] == "win"
        assert any(each.action and each.heard[0].confidence == 0 for each in opinions[:40])


def test_council_collects_what_is_left_before_it_takes_a_win():
    rows = "wwwwwwwwwwwww/wg.A......c.w/w.....c.....w/w.c......c..w/wwwwwwwwwwwww"
    info, _ = episode("Council", grid_env(COINS, level(rows)))
    assert (info["outcome"], info["score"]) == ("win", 4)


def test_council_leaves_points_that_would_cost_it_the_win():
    rules = game(
        "goal > Door; coin > Resource limit=9; ice > Immovable; avatar > MovingAvatar",
        f"{EXIT}; coin avatar > collectResource scoreChange=1;"
        "avatar ice > killIfHasMore resource=coin limit=3",
        "g > goal; c > coin; i > ice",
        DOOR,
    )
    info, _ = episode("Council", grid_env(rules, level("wwwwwwwwwww/wgi.A.ccccw/wwwwwwwwwww")))
    assert (info["outcome"], info["score"]) == ("win", 2)


def test_where_nothing_scores_the_solver_is_certain_and_no_move_is_wasted():
    _, opinions = episode("Council", grid_env(COINS, level("wwwwwww/wA...gw/wwwwwww")))
    moved = [each for each in opinions if each.action]
    assert [(each.action, each.confidence) for each in moved] == [(Action.RIGHT, 1)] * 4
    assert len(opinions) <= 5


def test_the_solver_does_not_stand_where_a_beam_is_about_to_arrive():
    rules = game(
        "goal > Door; box > Passive; beam > Missile orientation=LEFT speed=0.5;"
        "gun > SpawnPoint stype=beam; avatar > MovingAvatar",
        f"{EXIT}; box avatar > bounceForward; box wall box > undoAll; beam wall > killSprite;"
        "avatar beam > killSprite",
        "g > goal; b > box; u > gun",
        DOOR + "; Timeout limit=150 win=True",
    )
    rows = (
        "wwwwwwwwwwwwwwww/wA............uw/wwwww.wwwwwwwwww/w..b...b...b...w/"
        "w....b...b.....w/wwwwwwwwwwwwwwww/wgwwwwwwwwwwwwww/wwwwwwwwwwwwwwww"
    )
    assert outcomes(Council, rules, rows, steps=1000) == ["win"] * 4
