"""Mechanics that hide from a general agent: what shows late, lag, clutter, forms and piles."""

import pytest
from episodes import episode, outcomes
from tiny import DOOR, game, grid_env, level

from edsgym import agents
from edsgym.agents import MCTS, Budget, Council, Scout, Seeker, Solver, Survivor, View
from edsgym.vgdl import Action

EXIT = "avatar wall > stepBack; goal avatar > killSprite"


def test_the_solver_sees_a_kick_that_moves_the_stone_only_on_the_next_tick():
    rules = game(
        "goal > Immovable; stone > Missile orientation=NONE;"
        "kick > OrientedFlicker limit=1 singleton=True; avatar > ShootAvatar stype=kick",
        "avatar wall stone > stepBack; stone wall avatar > stepBack; stone kick > attractGaze;"
        "kick stone > killSprite; goal stone > killBoth",
        "g > goal; s > stone",
        DOOR + "; Timeout limit=200",
    )
    rows = "wwwwwwwww/wA......w/w.s...w.w/w.......w/w....g..w/wwwwwwwww"
    assert outcomes(Solver, rules, rows) == ["win"] * 4


@pytest.mark.parametrize("gait", ["cooldown=2", "cooldown=5", "speed=0.5", "speed=0.1"])
def test_the_solver_walks_an_avatar_that_lags_or_is_slow_cell_by_cell(gait):
    rules = game(
        "goal > Door; mud > Immovable;"
        f"avatar >; +quick > MovingAvatar; +slow > MovingAvatar {gait}",
        f"quick mud > transformTo stype=slow; {EXIT}",
        "g > goal; m > mud; A > quick",
        DOOR + "; Timeout limit=900",
    )
    rows = "wwwwwwwwwwww/wA.m...w...w/w..m...w.w.w/w..m...w.w.w/w..m.....wgw/wwwwwwwwwwww"
    info, opinions = episode(Solver(), grid_env(rules, level(rows)), steps=2000)
    assert info["outcome"] == "win"
    assert sum(opinion.action == Action.NIL for opinion in opinions) < 3


def test_the_solver_does_not_wander_off_an_open_map():
    rules = game(
        "goal > Immovable; box > Passive; avatar > MovingAvatar",
        "box avatar > bounceForward; goal box > killBoth",
        "g > goal; b > box",
        DOOR + "; Timeout limit=100",
    )
    assert outcomes(Solver, rules, "A......./.b....../......../......g.") == ["win"] * 4


def test_the_solver_overlooks_which_earth_it_has_dug():
    rules = game(
        "goal > Immovable; earth > Immovable; box > Passive; avatar > MovingAvatar",
        "avatar wall > stepBack; box avatar > bounceForward; box wall box > undoAll;"
        "earth avatar > killSprite; goal box > killBoth",
        "g > goal; b > box; e > earth",
        DOOR,
    )
    rows = (
        "wwwwwwwwwwwwww/wAeeeeweeeeegw/weebeeweeeeeew/weeeeeweeeeeew/"
        "weebeeeeeeeeew/weeeeeweeeeeew/weeeeeweeeeegw/wwwwwwwwwwwwww"
    )
    found = agents.solve(rules.start(level(rows)), 60)
    assert found.moves
    assert found.nodes < 1500


def test_the_solver_leaves_others_part_of_the_episode():
    rules = game(
        "goal > Door; coin > Immovable; box > Passive; avatar > MovingAvatar",
        f"box avatar > bounceForward; box wall box > undoAll; {EXIT};"
        "coin box > killSprite scoreChange=1",
        "g > goal; b > box; c > coin",
        DOOR + "; Timeout limit=600",
    )
    rows = (
        "wwwwwwwwwwww/wA.......wgw/w.b.b.b.cwww/w.......c.cw/w.b.b.b.c..w/w.......c.cw/wwwwwwwwwwww"
    )
    _, opinions = episode(Council(), grid_env(rules, level(rows)), steps=300)
    standing = [each for each in opinions if each.confidence == 1 and each.action == Action.NIL]
    assert 250 < len(standing) < 400


def test_the_seeker_learns_for_each_form_what_pays_and_changes_back():
    rules = game(
        "goal > Immovable; +coal >; +ice >; forge > Immovable; well > Immovable;"
        "avatar >; +hot > MovingAvatar; +cold > MovingAvatar",
        "avatar wall > stepBack; hot well > transformTo stype=cold;"
        "cold forge > transformTo stype=hot; ice hot > transformTo stype=coal;"
        "coal cold > killSprite scoreChange=1",
        "c > coal; i > ice; f > forge; o > well; A > hot",
        DOOR + "; Timeout limit=250",
    )
    floor = "w" + "." * 15 + "w"
    rows = ["w" * 17, "wAo.c.c.c.......w", *[floor] * 4, "wf.........i.i.iw", "w" * 17]
    assert outcomes(Seeker, rules, "/".join(rows)) == ["win"] * 4


def test_the_seeker_does_not_fire_in_order_to_refill():
    rules = game(
        "goal > Immovable; well > Immovable; water > Resource limit=2; splash > Flicker limit=1;"
        "avatar > ShootAvatar stype=splash ammo=water",
        "avatar wall > stepBack; avatar well > changeResource resource=water value=1;"
        "goal splash > killBoth",
        "g > goal; o > well",
        DOOR + "; Timeout limit=200",
    )
    rows = "wwwwwwwwwww/wA.o.....gw/w.........w/wg.......gw/wwwwwwwwwww"
    assert outcomes(Seeker, rules, rows) == ["win"] * 4


PILES = game(
    "goal > Door; nest > Immovable; germ > SpawnPoint stype=germ prob=1; avatar > MovingAvatar",
    f"{EXIT}; nest avatar > transformTo stype=germ; germ germ > stepBack scoreChange=-1",
    "g > goal; n > nest",
    DOOR + "; Timeout limit=20",
)


@pytest.mark.slow
def test_a_pile_that_would_stop_the_game_is_a_loss_in_a_planners_copy():
    state = PILES.start(level("wwwwww/wAnwgw/wwwwww"))
    state.step(Action.RIGHT)
    view = View(state)
    while not view.over:
        view.step(Action.NIL)
    assert (view.outcome, view.tick < 20) == ("loss", True)
    assert MCTS(depth=20).opinion(View(state), Budget(20)).action in state.actions


@pytest.mark.slow
def test_solving_passes_over_a_pile_that_would_stop_the_game():
    assert agents.solve(PILES.start(level("wwwwwww/wnA..gw/wwwwwww")), 60).moves
    assert agents.solve(PILES.start(level("wwwwww/wAnwgw/wwwwww")), 0.5).moves is None


def test_the_solver_plans_for_its_time_of_leaving_where_a_clock_is_hidden():
    rules = game(
        "goal > Immovable; vent > SpawnPoint stype=gas cooldown=7 invisible=True hidden=True;"
        "gas > Flicker limit=3 invisible=True hidden=True; box > Passive; avatar > MovingAvatar",
        "avatar wall > stepBack; box avatar > bounceForward; box wall box > undoAll;"
        "goal box > killBoth; avatar gas > killSprite",
        "g > goal; b > box; v > vent",
        DOOR + "; Timeout limit=900",
    )
    rows = "wwwwwwwwwww/wA.w......w/w..v.b.b..w/w..w.....gw/w..wg.....w/wwwwwwwwwww"
    for steps in (400, 500, 700, 900):
        assert outcomes(Solver, rules, rows, [0], steps=steps) == ["win"]


def test_the_solver_crosses_by_a_launch_that_takes_a_tick_to_start():
    rules = game(
        "goal > Door; pad > Immovable orientation=RIGHT; lava > Immovable;"
        "avatar >; +walker > MovingAvatar; +flier > MissileAvatar",
        f"{EXIT}; walker lava > killSprite; walker pad > transformTo stype=flier;"
        "flier pad > attractGaze",
        "g > goal; p > pad; l > lava; A > walker",
        DOOR + "; Timeout limit=50",
    )
    _, opinions = episode(Solver(), grid_env(rules, level("wwwwwwwww/wA.plllgw/wwwwwwwww")))
    assert len(opinions) < 12
    assert opinions[-1].confidence == 1


def test_the_solver_makes_all_alike_though_nothing_scores_or_vanishes():
    rules = game(
        "vat > Immovable; +red >; +blue >; +green >; poke > Flicker limit=1 singleton=True;"
        "avatar > ShootAvatar stype=poke",
        "avatar wall vat > stepBack; blue poke > transformTo stype=green killSecond=True;"
        "red poke > transformTo stype=blue; poke vat > killSprite",
        "r > red",
        "SpriteCounter stype=avatar; SpriteCounterMore stype=green limit=9 win=True",
    )
    rows = "wrwrwrwrwrw/wA........w/wwrwrwrwrww"
    assert agents.solve(rules.start(level(rows)), 60).nodes < 3000


def test_the_seeker_wears_down_what_takes_many_hits():
    rules = game(
        "goal > RandomNPC cooldown=9 healthPoints=25; dart > Missile singleton=True;"
        "avatar > ShootAvatar stype=dart",
        "avatar wall > stepBack; goal wall > stepBack; goal dart > subtractHealthPoints;"
        "dart goal wall > killSprite",
        "g > goal",
        DOOR + "; Timeout limit=250",
    )
    floor = "w" + "." * 13 + "w"
    rows = "/".join(["w" * 15, "wA............w", *[floor] * 4, "w...........g.w", "w" * 15])
    assert outcomes(Seeker, rules, rows) == ["win"] * 4


@pytest.mark.slow
def test_the_scout_runs_for_shelter_from_a_flood_that_it_foresees():
    rules = game(
        "sand > Immovable; sea > Immovable; shell > Immovable; hut > Immovable;"
        "crab > RandomNPC; avatar > MovingAvatar",
        "avatar wall > stepBack; crab wall > stepBack; shell avatar > killSprite scoreChange=1;"
        "sand TIME > transformTo stype=sea timer=60 nextExecution=60; avatar sea > killSprite",
        "s > sand shell; h > hut; A > sand avatar; z > sand crab",
        "SpriteCounter stype=avatar; Timeout limit=400 win=True",
    )
    shells = "w" + "s" * 40 + "w"
    rows = "/".join(["w" * 42, "whA" + "s" * 37 + "zw", shells, shells, "w" * 42])

    def without_solver():
        return agents.Ensemble([Survivor(), Scout(), Seeker()], agents.most_confident)

    assert outcomes(without_solver, rules, rows, range(8), steps=9000, limit=80).count("loss") <= 1


def test_the_survivor_vetoes_a_shot_that_loses_the_game_much_later():
    rules = game(
        "goal > Immovable; dart > Missile speed=0.25; avatar > ShootAvatar stype=dart",
        "avatar wall > stepBack; goal dart > killBoth",
        "g > goal",
        "SpriteCounter stype=avatar; SpriteCounter stype=goal win=False",
    )
    state = rules.start(level("wwwwwwwwwwww/wA........gw/wwwwwwwwwwww"))
    assert Survivor().opinion(View(state), Budget(2000)).vetoes == {Action.USE}
