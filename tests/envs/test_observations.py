"""The forms other than planes, in single and batched environments."""

import pickle
import random
import string

import gymnasium as gym
import numpy as np
import pytest
from tiny import game, grid_env, level, maze

import edsgym
from edsgym import agents, games, vgdl
from edsgym.vgdl import prose, vocabulary

FORMS = ["full", "sparse", "text", "symbolic", "pixels", "inputs"]


def successor(rules, state, actions, seed):
    following = state.copy(seed)
    following.apply(*actions)
    gain = following.scores[0] - state.scores[0]
    return rules.observe(following, 0).tobytes(), gain, following.outcomes


@pytest.mark.slow
@pytest.mark.parametrize("name", games.BUILT_IN)
def test_equal_full_observations_have_equal_futures(name):
    """Short walks from a few starts come to the same observation by different moves and luck."""
    rules = edsgym.make_game(name, observation="full")
    chance, met, repeats = random.Random(0), {}, 0

    def move():
        return [chance.choice(rules.actions) for _ in range(rules.players)]

    for number in rules.level_numbers:
        start = rules.start(number)
        for _ in range(3):
            for _ in range(25):
                state, history = start.copy(chance.randrange(3)), []
                while len(history) < 3 and not state.over:
                    history.append(actions := move())
                    state.apply(*actions)
                    first, way = met.setdefault(
                        rules.observe(state, 0).tobytes(), (state.copy(), [*history])
                    )
                    if way != history and not state.over:
                        repeats, trial = repeats + 1, (move(), chance.randrange(99))
                        assert successor(rules, first, *trial) == successor(rules, state, *trial)
                        assert first.level != state.level or first == state
            met.clear()
            for _ in range(chance.randrange(80)):
                ahead = start.copy()
                ahead.apply(*move())
                start = start if ahead.over else ahead
    assert repeats


def test_a_full_observation_tells_apart_what_planes_do_not():
    rules = game("npc > RandomNPC; avatar > MovingAvatar", mapping="n > npc")
    states = [rules.start(level("....../.n.n../.....A"), seed) for seed in range(200)]
    for state in states:
        for _ in range(3):
            state.step(vgdl.Action.NIL)
    games_by_form = {
        form: edsgym.make_game(rules, level=states[0].level, observation=form)
        for form in ("planes", "full")
    }
    counts = {
        form: len({each.observe(state, 0).tobytes() for state in states})
        for form, each in games_by_form.items()
    }
    assert counts["planes"] < counts["full"] == len(set(states))


def test_a_full_observation_has_offsets_cooldowns_timers_and_exact_amounts():
    rules = game(
        "slow > Missile speed=0.3 orientation=RIGHT; gate > Immovable invisible=True;"
        "npc > RandomNPC cooldown=9; avatar > MovingAvatar healthPoints=777",
        "avatar gate > addTimer timer=40 ftype=killAll stype=gate",
        "s > slow; g > gate; n > npc",
    )
    env = grid_env(rules, level("s..../Ag..n"), observation="full")
    env.reset(seed=0)
    for action in ("RIGHT", "RIGHT"):
        planes = dict(zip(env.plane_names, env.step(action)[0], strict=True))
    assert planes["cell offset x"][0, 0] == pytest.approx(0.3)
    assert planes["cell cooldown"][1, 4] == 6
    assert (planes["gate"][1, 1], planes["avatar health"][0, 0]) == (1, 777)
    assert planes["next timer"][0, 0] == 39


@pytest.mark.parametrize(
    "settings",
    [{}, {"radius": 2}, {"shared": True, "radius": 4}, {"shared": True}, {"size": (30, 60)}],
)
@pytest.mark.parametrize("name", ["Aliens", "Butterflies", "Digdug", "Roguelike", "Shootout"])
def test_sparse_indices_are_the_marks_of_the_planes(name, settings):
    dense, sparse = (
        edsgym.make_game(name, observation=f, **settings) for f in ("planes", "sparse")
    )
    state = dense.start(1)
    for moves in np.random.default_rng(0).choice(dense.actions, (120, dense.players)):
        state.apply(*moves)
        seen = sparse.observe(state, 0)
        marks = np.flatnonzero(dense.observe(state, 0)[: len(sparse.plane_names)]) + 1
        assert list(seen["indices"]) == [*marks, *[0] * (len(seen["indices"]) - len(marks))]
        amounts = dict(zip(sparse.amount_names, seen["amounts"], strict=True))
        assert amounts["score so far"] == state.score
        assert amounts["time left"] == dense.longest_episode - state.tick


@pytest.mark.parametrize("form", ["sparse", "full"])
def test_what_does_not_fit_is_refused_and_never_dropped(form):
    crowd = level("A" + "n" * 4)
    rules = game("npc > RandomNPC; avatar > MovingAvatar", mapping="n > npc npc npc")
    with pytest.raises(ValueError, match="larger `capacity`"):
        grid_env(rules, crowd, observation=form, capacity=3).reset()


@pytest.mark.parametrize("mode", ["NextStep", "SameStep"])
@pytest.mark.parametrize("form", FORMS)
def test_a_batch_gives_what_single_environments_do(form, mode):
    settings = {"observation": form, "radius": 3, "level": games.Generated(), "reward": "win"}
    ours = gym.make_vec("eds/Frogs-v0", 3, autoreset_mode=mode, **settings)
    theirs = gym.make_vec("eds/Frogs-v0", 3, "sync", {"autoreset_mode": mode}, **settings)
    same = gym.utils.env_checker.data_equivalence
    assert same(ours.reset(seed=0), theirs.reset(seed=0))
    ours.action_space.seed(0)
    rewards = set()
    for _ in range(60):
        actions = ours.action_space.sample()
        step = ours.step(actions)
        assert same(step, theirs.step(actions), exact=True)
        assert step[0] in ours.observation_space
        rewards.update(step[1])
    assert rewards == {0, -1}


@pytest.mark.parametrize("form", FORMS)
def test_the_checkers_pass_and_a_planner_plays(form):
    from gymnasium.utils.env_checker import check_env

    check_env(gym.make("eds/Zelda-v0", observation=form).unwrapped)
    envs = gym.make_vec("eds/Zelda-v0", 2, observation=form)
    agent = agents.make("OSLA", envs)
    envs.step(agent.predict(envs.reset(seed=0)[0])[0])
    pair = edsgym.envs.parallel_env("eds/Shootout-v0", observation=form)
    assert all(each in pair.observation_space(who) for who, each in pair.reset(seed=0)[0].items())


@pytest.mark.parametrize(
    "settings",
    [{"radius": 6}, {"size": (15, 15)}, {"shared": True, "radius": 3}, {"capacity": 400}],
)
@pytest.mark.parametrize("form", FORMS)
def test_a_model_gets_the_form_that_it_was_trained_on(form, settings):
    trained = gym.make("eds/Bait-v0", observation=form, **settings)

    class Model:
        observation_space = pickle.loads(pickle.dumps(trained.observation_space))

        def predict(self, observation):
            Model.seen = observation
            return 0, None

    env = gym.make("eds/Bait-v0")
    agents.make(Model(), env).predict(env.reset(seed=0)[0])
    assert gym.utils.env_checker.data_equivalence(Model.seen, trained.reset(seed=0)[0])


def test_text_has_the_map_within_the_radius_and_takes_actions_by_name():
    env = grid_env(maze("A").game, level("wwwwww/wAc.pg/wwwwww"), observation="text", radius=1)
    env.reset(seed=0)
    text, reward, *_ = env.step(" right ")
    assert reward == 1
    assert text == (
        "Map, of rows 0 to 2 from the top and columns 1 to 3 from the left:\n"
        "www\n A \nwww\n"
        "Legend: w = wall; A = avatar; a space is empty.\n"
        "You are avatar, in row 1 and column 2.\n"
        "Score: 1. Moves left: 30.\n"
        "Actions: NIL, UP, LEFT, DOWN, RIGHT."
    )
    with pytest.raises(ValueError, match="'jump' is not an action of maze, which has 0 NIL"):
        env.step("jump")
    envs = gym.make_vec("eds/Zelda-v0", 2)
    envs.reset(seed=0)
    assert np.array_equal(envs.step(["UP", "up"])[4]["tick"], [1, 1])


def test_text_leaves_out_what_its_player_cannot_see():
    rules = game(
        "trap > Immovable invisible=True,False; one > MovingAvatar; two > MovingAvatar",
        mapping="t > trap; 1 > one; 2 > two",
        heading="no_players=2",
    )
    texts = edsgym.make_game(rules, level=level("1t2"), observation="text")
    assert ["trap" in texts.observe(texts.sample, player) for player in (0, 1)] == [False, True]


@pytest.mark.parametrize("name", games.BUILT_IN)
def test_text_stays_in_its_space_and_the_rules_leave_out_the_pages_advice(name):
    env = gym.make(f"eds/{name}-v0", observation="text").unwrapped
    assert env.reset(seed=0)[0] in env.observation_space
    rules = env.describe_rules()
    assert rules == vgdl.describe_rules(vgdl.parse_rules(vgdl.write_rules(env.game.rules)))
    assert not set("{}[]") & set(rules)
    assert not any(line in rules for line in env.game.description.splitlines() if len(line) > 30)
    assert rules.count("\n- ") > len(env.game.rules.interactions)


def test_the_rules_come_as_sentences():
    text = vgdl.describe_rules(maze("A").game.rules)
    assert "You win when the number of goal is at most 0." in text
    assert "You lose after 31 moves." in text
    assert "When avatar meets pit, avatar is killed. With that, your score changes by -1." in text


def test_the_rules_are_told_from_the_environments_seat():
    rules = game(
        "gem > Resource; one > MovingAvatar; two > MovingAvatar",
        "gem one > killIfOtherHasMore resource=gem limit=1 scoreChange=1,7",
        "g > gem; 1 > one; 2 > two",
        "SpriteCounter stype=gem win=True,False",
        heading="no_players=2",
    )
    text = grid_env(rules, level("1g2"), player=1).describe_rules()
    assert "You lose when the number of gem" in text
    assert "If so, your score changes by +7 and the other player's score changes by +1." in text


def test_text_is_refused_where_gymnasium_would_give_blanks():
    with pytest.raises(ValueError, match="shared_memory=False"):
        gym.make_vec("eds/Zelda-v0", 1, "async", observation="text")


def test_every_class_has_a_phrase_that_names_only_its_own_settings():
    for cls in (*vocabulary.SPRITE_CLASSES.values(), *vocabulary.EFFECTS.values()):
        phrase = prose._phrases()[cls.__name__]
        named = {name for _, name, _, _ in string.Formatter().parse(phrase) if name}
        assert named <= {"it", "other", *cls.__dataclass_fields__}
