"""Council and its four voices, on games small enough to reason about."""

import copy
import pickle

import gymnasium as gym
import pytest
from episodes import episode
from tiny import DOOR, game, grid_env, level, maze

from edsgym import agents, games
from edsgym.agents import Budget, Council, Scout, Seeker, Solver, Survivor, View
from edsgym.vgdl import Action
from edsgym.wrappers import Plannable

VOICES = [Solver, Survivor, Scout, Seeker]
# A sprite that wanders where nothing can meet it, so that a game is not deterministic.
MOTH = "moth > RandomNPC"


@pytest.mark.parametrize("number", range(games.LEVEL_COUNT))
@pytest.mark.parametrize("name", ["Bait", "Escape", "Modality", "Tercio", "Watergame"])
def test_the_solver_solves_each_puzzle(name, number):
    info, opinions = episode(Solver(), grid_env(name, number))
    assert info["outcome"] == "win"
    assert opinions[-1].confidence == 1


def test_the_solver_grows_one_tree_while_it_idles():
    info, opinions = episode(Solver(), grid_env("Watergame", 4), steps=60)
    thinking = [opinion for opinion in opinions if opinion.action == Action.NIL]
    assert info["outcome"] == "win"
    assert len(thinking) > 50
    assert max(opinion.steps for opinion in opinions) <= 60


def test_the_solver_leaves_a_game_that_is_all_chance_at_little_cost():
    _, opinions = episode(Solver(), grid_env("Aliens"), limit=60)
    assert sum(opinion.confidence > 0 for opinion in opinions) < 20
    assert sum(opinion.steps for opinion in opinions) < 20 * 2000


def test_the_solver_times_its_way_through_things_that_move():
    rules = game(
        "goal > Door; car > Missile orientation=RIGHT; avatar > MovingAvatar",
        "avatar wall > stepBack; avatar EOS > stepBack; car EOS > wrapAround;"
        "avatar car > killSprite; goal avatar > killSprite",
        "g > goal; c > car",
        DOOR,
    )
    info, _ = episode(Solver(), grid_env(rules, level("wwwwgwwww/ccccccc../wwwwAwwww")))
    assert info["outcome"] == "win"


def test_the_solver_follows_a_shot_to_its_end():
    rules = game(
        "goal > Immovable; pit > Immovable; dart > Missile; avatar > ShootAvatar stype=dart",
        "avatar wall pit > stepBack; dart wall > killSprite; goal dart > killBoth",
        "g > goal; p > pit",
        DOOR,
    )
    info, _ = episode(Solver(), grid_env(rules, level("wwwwwwwww/wAwwwwwww/w.pppppgw/wwwwwwwww")))
    assert info["outcome"] == "win"
    assert info["tick"] < 15


def test_the_solver_drops_a_route_that_no_longer_works():
    solver, state = Solver(), maze("wwwww/wA.gw/w.www/wwwww").state.copy()
    assert solver.opinion(View(state), Budget(steps=5000)).action == Action.RIGHT
    state.step(Action.DOWN)
    solver.played(Action.DOWN)
    assert solver.opinion(View(state), Budget(steps=5000)).action == Action.UP


def test_the_solver_plans_in_a_world_with_no_map_and_no_win():
    env = Plannable(gym.make("FrozenLake-v1", is_slippery=False))
    agent, (observation, _) = agents.make(Solver(), env, steps=700, seed=0), env.reset(seed=0)
    rewards = []
    for _ in range(6):
        observation, reward, *_ = env.step(agent.predict(observation)[0])
        rewards.append(reward)
    assert rewards == [0, 0, 0, 0, 0, 1]


def test_the_survivor_vetoes_a_pit_and_a_slope_that_ends_in_one():
    rules = game(
        "pit > Immovable; ice > Immovable; avatar >; +walker > MovingAvatar;"
        "+slider > MissileAvatar orientation=RIGHT speed=1",
        "avatar wall > stepBack; avatar pit > killSprite; walker ice > transformTo stype=slider",
        "p > pit; i > ice; A > walker",
        "SpriteCounter stype=avatar",
    )
    view = View(rules.start(level("wwpwwww/w.Ai..p/wwwwwww")))
    opinion = Survivor().opinion(view, Budget(steps=2000))
    assert opinion.vetoes == {Action.UP, Action.RIGHT}
    assert (opinion.values[Action.LEFT], opinion.values[Action.UP]) == (1, 0)
    assert Survivor(depth=2).opinion(view, Budget(steps=2000)).vetoes == {Action.UP}


def test_the_survivor_measures_a_risk_and_spends_little_where_there_is_none():
    rules = game(
        "bug > RandomNPC; avatar > MovingAvatar",
        "avatar bug > killSprite",
        "b > bug",
        "SpriteCounter stype=avatar",
    )
    view = View(rules.start(level("...../.bA../.....")))
    opinion = Survivor(depth=1).opinion(view, Budget(steps=9000))
    assert opinion.values[Action.NIL] == pytest.approx(0.75, abs=0.06)
    assert opinion.vetoes == {Action.NIL}
    assert Survivor().opinion(View(maze("A....").state), Budget(steps=9000)).steps < 600


def seek(sprites, interactions, mapping, rows, terminations=DOOR):
    rules = game(
        f"goal > Door; {MOTH}; {sprites}",
        f"avatar wall > stepBack; moth wall > stepBack; {interactions}",
        f"g > goal; m > moth; {mapping}",
        terminations,
    )
    return episode(Seeker(), grid_env(rules, level(rows)), steps=600, limit=400)[0]


def test_the_seeker_fetches_a_far_key_and_comes_back_to_the_door():
    info = seek(
        "key > Resource; avatar > MovingAvatar",
        "key avatar > collectResource; goal avatar > killIfOtherHasMore resource=key limit=1",
        "k > key",
        f"{'w' * 40}/wgA{'.' * 35}kw/{'w' * 40}/wm.{'w' * 37}/{'w' * 40}",
    )
    assert info["outcome"] == "win"
    assert info["tick"] < 90


def test_the_seeker_routes_through_a_portal():
    info = seek(
        "way_out > Immovable; way_in > Portal stype=way_out; avatar > MovingAvatar",
        "avatar way_in > teleportToExit; goal avatar > killSprite",
        "i > way_in; o > way_out",
        f"{'w' * 30}/wi{'.' * 24}Awgw/{'w' * 28}.w/wo{'.' * 27}w/{'w' * 30}",
    )
    assert info["outcome"] == "win"
    assert info["tick"] < 80


def test_the_seeker_digs_its_way_to_a_goal():
    info = seek(
        "soil > Immovable; spade > Flicker limit=1; avatar > ShootAvatar stype=spade",
        "avatar soil > stepBack; soil spade > killSprite; goal avatar > killSprite",
        "s > soil",
        f"{'w' * 24}/wA{'s' * 20}gw/{'w' * 24}",
    )
    assert info["outcome"] == "win"
    assert info["tick"] < 70


@pytest.mark.parametrize("number", range(games.LEVEL_COUNT))
def test_the_seeker_saves_what_pays_more_to_shoot(number):
    assert episode(Seeker(), grid_env("Sistersavior", number))[0]["outcome"] == "win"


@pytest.mark.slow
def test_the_scout_invests_where_the_seeker_only_collects():
    scores = [
        episode(voice, grid_env("Invest"), steps=4000, limit=400)[0]["score"]
        for voice in (Seeker(), Council(), Scout())
    ]
    assert scores[0] + 10 < min(scores[1:])


@pytest.mark.slow
@pytest.mark.parametrize("name", ["Lemmings", "Roguelike", "CamelRace", "Waitforbreakfast"])
def test_council_wins(name):
    assert episode("Council", grid_env(name))[0]["outcome"] == "win"


@pytest.mark.parametrize("steps", [1, 2, 7, 40, 333])
@pytest.mark.parametrize("voice", VOICES)
@pytest.mark.parametrize("name", ["Digdug", "Bait", "Freeway", "Zelda"])
def test_each_voice_keeps_any_budget(name, voice, steps):
    _, opinions = episode(voice(), grid_env(name), steps, limit=30)
    assert max(opinion.steps for opinion in opinions) <= steps


def test_council_keeps_its_budget_and_nothing_from_the_last_episode():
    env = grid_env("Roguelike")
    fresh = episode("Council", env, limit=60)[1]
    used = Council()
    episode(used, grid_env("Bait", 3), limit=20)
    episode(used, env, seed=5, limit=60)
    assert episode(used, env, limit=60)[1] == fresh
    assert 1900 <= max(opinion.steps for opinion in fresh) <= 2000


@pytest.mark.parametrize(
    ("name", "voices"),
    [
        ("Territory", "Tactician"),
        ("Tennis", "Tactician"),
        ("Relay", "Duelist Solver Survivor Scout Seeker"),
        ("Butterflies", "Solver Survivor Scout Seeker"),
    ],
)
def test_council_hears_the_voices_that_suit_the_world(name, voices):
    _, opinions = episode("Council", gym.make(f"eds/{name}-v0"), steps=200, limit=12)
    assert [heard.voice for heard in opinions[-1].heard] == voices.split()


def test_a_used_council_is_copied_and_pickled_with_its_settings():
    council = Council()
    episode(council, grid_env("Bait", 3), limit=3)
    for twin in (copy.deepcopy(council), pickle.loads(pickle.dumps(council))):
        assert repr(twin) == repr(Council())
        assert episode(twin, grid_env("Bait"))[0]["outcome"] == "win"


def test_a_view_shows_the_avatars_health_and_resources():
    view = View(games.load("seaquest").start())
    assert (view.health, view.resources) == (18, (0,))
