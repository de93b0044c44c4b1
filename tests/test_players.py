"""Whatever can play, can play in any role, seat and world, and is told the truth."""

import copy
import functools
import pickle
import random
import subprocess
import sys

import gymnasium as gym
import numpy as np
import pytest
from gymnasium.utils.env_checker import data_equivalence
from tiny import game, level, maze, play
from worlds import EXAMPLE, every_world, made, played, sampled, single, with_several_players

from edsgym import agents, games, tournament, vgdl
from edsgym.agents import swarm
from edsgym.cli import main
from edsgym.envs import aec_env, tennis
from edsgym.wrappers import Pixels, Plannable


class Script:
    def __init__(self, space):
        self.space, self.rng = copy.deepcopy(space), random.Random(0)

    def act(self, state, player):
        assert player in state.movers
        return sampled(self.space, 1, self.rng.getrandbits(30))[0]


class Recurrent:
    """Draws from NumPy's own generator, as a DQN does, and counts its moves in its state."""

    def __init__(self, env):
        self.observation_space, self.space = env.observation_space, copy.deepcopy(env.action_space)
        self.calls = []

    def predict(self, observation, state=None, episode_start=None, action_masks=None):
        assert observation in self.observation_space
        self.calls.append((state, bool(episode_start[0]), action_masks))
        seed = np.random.randint(2**30) + (state or 0)
        return sampled(self.space, 1, seed)[0], (state or 0) + 1


KINDS = {
    "name": lambda env: "Random",
    "voice": lambda env: agents.OSLA(),
    "function": lambda env: lambda view, budget: view.choice(view.actions),
    "script": lambda env: Script(env.action_space),
    "model": Recurrent,
}
every_kind = pytest.mark.parametrize("kind", KINDS)


def episode(env, agent, seed, most=25):
    observation, _ = env.reset(seed=seed)
    results = []
    while len(results) < most and not (results and "outcome" in results[-1][4]):
        action, _ = agent.predict(observation)
        assert action in env.action_space
        results.append(env.step(action))
        observation = results[-1][0]
    return results


@every_world
@every_kind
@pytest.mark.parametrize("role", ["agent", "voice"])
def test_a_seed_repeats_an_agent_or_a_voice(world, kind, role):
    def run():
        player = KINDS[kind](env := single(world))
        player = (
            agents.Ensemble([player, "Random"], agents.at_random) if role == "voice" else player
        )
        return episode(env, agents.make(player, env, steps=40, seed=1), seed=2)

    assert data_equivalence(run(), run())


@with_several_players
@every_kind
@pytest.mark.parametrize("seat", [0, 1])
def test_an_opponent_follows_the_episodes_seed_and_a_saved_state(world, kind, seat):
    envs = [single(world, opponent=KINDS[kind](single(world)), player=seat) for _ in range(2)]
    first, *actions = sampled(envs[0].action_space, 12)
    for env in envs:
        env.reset(seed=3)
        env.step(first)
    saved, future = envs[0].unwrapped.clone_state(), played(envs[0], actions)
    assert data_equivalence(played(envs[1], actions), future)
    for env in envs * 2:
        env.unwrapped.restore_state(saved)
        assert data_equivalence(played(env, actions), future)


@with_several_players
def test_a_planner_is_an_opponent_by_name_or_with_a_budget(world):
    for opponent in ("mcts", functools.partial(agents.make, "MCTS", steps=30)):
        env = single(world, opponent=opponent)
        env.reset(seed=0)
        played(env, sampled(env.action_space, 2))
        spent = env.unwrapped.opponents[1].last_opinion.steps
        assert spent > 100 if opponent == "mcts" else 0 < spent <= 30


@every_world
@every_kind
def test_an_entrant_plays_a_tournament(world, kind, tmp_path):
    env = single(world, **({"joins": None} if "fog" in world else {}))
    played_game, entrants = env.unwrapped.game, {"It": KINDS[kind](env)}
    if (world, kind) == ("grid for two", "model"):
        entrants["It"].observation_space = played_game.varied(size=None).observation_space
    levels = {"tennis": 0, "grid": 0}.get(played_game.world)
    results = tournament.run(
        tmp_path, entrants, played_game, levels=levels, steps=5, workers=1, progress=False
    )
    assert [row.error for row in results.rows] == [""] * len(results.rows) != []


@every_world
def test_a_model_gets_its_state_its_episode_start_and_its_masks(world):
    model = Recurrent(env := single(world))
    agent = agents.make(model, env)
    for seed in (0, 1):
        observation, _ = env.reset(seed=seed)
        for _ in range(2):
            action, _ = agent.predict(observation)
            assert np.array_equal(model.calls[-1][2], env.unwrapped.action_masks())
            observation, *_ = env.step(action)
    assert [call[:2] for call in model.calls] == [(None, True), (1, False)] * 2


@pytest.mark.parametrize("world", ["grid for two", "tennis", "connect four"])
@pytest.mark.parametrize(
    ("wrap", "brought"),
    [
        (gym.wrappers.FlattenObservation, False),
        (lambda env: gym.wrappers.TransformObservation(env, np.negative, None), True),
        (Pixels, True),
    ],
)
def test_a_model_is_given_what_its_wrappers_would_give(world, wrap, brought):
    class Watcher:
        def __init__(self):
            self.observation_space, self.seen = wrapped.observation_space, []

        def predict(self, observation):
            self.seen.append(observation)
            return 1, None

    wrapped, env = wrap(single(world)), single(world)
    under, bare = Watcher(), Watcher()
    episode(wrapped, agents.make(under, wrapped), 0, 4)
    episode(env, agents.make(agents.Policy(bare, wrappers=wrap if brought else None), env), 0, 4)
    assert data_equivalence(under.seen, bare.seen)
    assert data_equivalence(under.seen[0], wrapped.reset(seed=0)[0])


def test_a_model_on_stacked_frames_gets_the_last_frames():
    stacked, env = gym.wrappers.FrameStackObservation(single("tennis"), 3), single("tennis")
    seen = []

    class Model:
        observation_space = stacked.observation_space

        def predict(self, observation):
            seen.append(observation)
            return 8, None

    episode(env, agents.make(Model(), env), 0, 5)
    wanted = [stacked.reset(seed=0)[0], *(step[0] for step in played(stacked, [8] * 4))]
    assert data_equivalence(seen, wanted)
    with pytest.raises(ValueError, match=r"observes Box.*wrappers="):
        episode(other := single("auction"), agents.make(Model(), other), 0)


@with_several_players
def test_a_script_cannot_change_or_foresee_the_real_game(world):
    class Cheat(Script):
        def act(self, state, player):
            action = super().act(state, player)
            self.given = state
            state.apply(*[env.unwrapped.game.checked(action)] * len(state.movers))
            return action

    env, honest = (
        single(world, opponent=kind(single(world).action_space)) for kind in (Cheat, Script)
    )
    actions = sampled(env.action_space, 6)
    for each in (env, honest):
        each.reset(seed=0)
    assert data_equivalence(played(env, actions), played(honest, actions))
    assert env.unwrapped.opponent.given is not env.unwrapped.state


def test_looking_ahead_in_tennis_hides_where_the_opponent_is_going():
    ends = []
    for destination in ([-1, -1, 0, 0, -1], [1, 1, 0, 0, -1]):
        match = tennis.TennisState("game", 1)
        while match.decision != "recover":
            match.step(8)
        match.step(destination)
        assert match.decision == "return"
        ends.append((match.copy(), match.copy(5)))
    assert ends[0][0] != ends[1][0]
    assert ends[0][1] == ends[1][1]


class Listener(agents.Voice):
    def __init__(self):
        self.heard = []

    def opinion(self, view, budget):
        return agents.Opinion(view.actions[2])

    def played(self, action):
        self.heard.append(action)


@pytest.mark.parametrize(
    "make",
    [
        lambda: single("grid"),
        lambda: single("grid for two"),
        lambda: single("auction"),
        lambda: Plannable(gym.make("Acrobot-v1")),
        lambda: made(gym.make_vec, "grid", 1),
        lambda: made(gym.make_vec, "grid for two", 1),
    ],
)
def test_a_voice_hears_what_was_played_and_not_what_it_proposed(make):
    env, voice = make(), Listener()
    agent = agents.make(voice, env)
    observation, _ = env.reset(seed=0)
    for action in (1, 2, 0):
        proposed, _ = agent.predict(observation)
        observation, *_ = env.step(np.full_like(proposed, action)[()])
    assert voice.heard == [1, 2]


@pytest.mark.parametrize("world", ["tennis", "discrete tennis"])
def test_a_tennis_voice_is_never_told_of_a_shot_that_was_not_played(world):
    env, voice = single(world), Listener()
    agent = agents.make(voice, env)
    observation, info = env.reset(seed=0)
    while "outcome" not in info:
        agent.predict(observation)
        observation, *_, info = env.step(8 if "discrete" in world else [0, 0, 0, 0, -1])
    assert set(voice.heard) == ({8, None} if "discrete" in world else {None})


def test_voices_that_waited_start_again_if_the_wait_was_not_played():
    env = maze("A...g")
    team = agents.Ensemble([Listener(), Listener()], arbitrator=agents.Asynchronous())
    agent = agents.make(team, env)
    for _ in range(2):
        assert agent.predict(None)[0] == 0
        env.step(vgdl.Action.RIGHT)


@every_world
def test_a_voice_can_observe_a_simulated_state(world):
    seen = []

    def voice(view, budget):
        first = view.actions[0]
        seen.append(view.observation())
        while view.tick < 40 and not view.over and len(seen) < 30:
            view.step(view.choice(view.actions))
            seen.append(view.observation())
        return first

    def heuristic(view):
        assert view.observation() in env.observation_space
        return 0

    env = single(world)
    observation, _ = env.reset(seed=0)
    agents.make(agents.Ensemble([agents.RS(heuristic)]), env, steps=20).predict(observation)
    agents.make(voice, env, seed=0).predict(observation)
    assert data_equivalence(seen[0], observation)
    assert all(each in env.observation_space for each in seen)
    assert not all(data_equivalence(each, observation) for each in seen)


def test_two_ways_to_one_position_have_one_key():
    def after(keys):
        return agents.View(play(maze("..../.A.g/....").state.copy(), keys), seed=len(keys))

    assert after("ULD").key() == after("L..").key() == after(".L.").key()
    assert len({after(keys).key() for keys in ("L..", "R..", "L.", "...")}) == 4


@pytest.mark.parametrize("name", [*games.FOR_ONE, "Shootout"])
def test_equal_states_have_equal_futures(name):
    rules, rng, first_with = games.load(name), random.Random(0), {}
    for _ in range(150):
        state = rules.start(seed=1)
        for _ in range(4):
            state.step(*rng.choices(rules.actions, k=rules.players))
        other = first_with.setdefault(state.key(), state)
        assert other == state
        pair = state.copy(2), other.copy(2)
        for _ in range(30):
            actions = rng.choices(rules.actions, k=rules.players)
            for each in pair:
                each.step(*actions)
        assert (pair[0].poses(), pair[0].players) == (pair[1].poses(), pair[1].players)


def test_a_view_shows_the_avatars_facing():
    state = game("avatar > OrientedAvatar").start(level("A./.."))
    assert [agents.View(play(state, key)).facing for key in ".DL"] == [(1, 0), (0, 1), (-1, 0)]
    assert agents.View(maze("Ag").state).facing is None


class Biased(agents.MCTS):
    def __init__(self, action, depth=3):
        super().__init__(self.judge, depth=depth)
        self.action = action

    def judge(self, view):
        return self.action

    def opinion(self, view, budget):
        return agents.Opinion(self.action, super().opinion(view, budget).value)


class Timid(swarm.Swarm):
    __slots__ = ("margin",)

    def __init__(self, margin):
        super().__init__(negotiation=False)
        self.margin = margin


@pytest.mark.parametrize("copied", [copy.deepcopy, lambda x: pickle.loads(pickle.dumps(x))])
def test_a_copy_of_a_subclass_is_whole(copied):
    voice, commander = copied(Biased(4, depth=7)), copied(Timid(3))
    assert (voice.action, repr(voice)) == (
        4,
        "Biased(heuristic=judge, depth=7, exploration=1.4142135623730951, idle=False)",
    )
    assert (type(commander), commander.margin, repr(commander)) == (
        Timid,
        3,
        "Swarm(negotiation=False)",
    )


def test_a_subclass_keeps_its_arguments_in_a_vector_and_a_tournament(tmp_path):
    envs = gym.make_vec("eds/Bait-v0", 3)
    assert (
        agents.make(Biased(4), envs, steps=9).predict(envs.reset(seed=0)[0])[0].tolist() == [4] * 3
    )
    results = tournament.run(
        tmp_path, Biased(4), maze("A.g").state.game, levels=level("A.g"), steps=9, workers=1
    )
    assert (results.rows[0].outcome, results.rows[0].ticks) == ("win", 2)


class Coins(gym.Env):
    action_space, observation_space = gym.spaces.Discrete(2), gym.spaces.Discrete(1)

    def __init__(self, make, toss):
        self.source, self.toss = make(), toss

    def reset(self, *, seed=None, options=None):
        return 0, {}

    def step(self, action):
        return 0, float(action == self.toss(self.source)), False, False, {}


def seeded(space):
    space.seed(0)
    return space


def flip(state):
    return hash(tuple(play(state, ".").sprites()[-1][1:])) // 7 % 2


SOURCES = {
    "Generator": (lambda: np.random.default_rng(0), lambda rng: rng.integers(2)),
    "RandomState": (lambda: np.random.RandomState(0), lambda rng: rng.randint(2)),
    "Random": (lambda: {"deep": [random.Random(0)]}, lambda box: box["deep"][0].randrange(2)),
    "space": (lambda: seeded(gym.spaces.Discrete(2)), lambda space: space.sample()),
    "global": (lambda: random.seed(0), lambda _: random.randrange(2)),
    "state": (
        lambda: game("avatar > MovingAvatar; a > RandomNPC", mapping="a > a").start(level("Aa")),
        flip,
    ),
}


@pytest.mark.parametrize("source", SOURCES)
def test_a_planner_neither_foresees_nor_disturbs_another_environments_luck(source):
    def rewards(choose):
        env = Plannable(Coins(*SOURCES[source]))
        env.reset()
        agent, results = agents.make(agents.MCTS(depth=1), env, steps=6, seed=0), []
        for _ in range(100):
            action = choose(agent)
            results.append((action, env.step(action)[1]))
        return results

    planned, blind = rewards(lambda agent: agent.predict(0)[0]), rewards(lambda agent: 1)
    assert 30 < sum(reward for _, reward in planned) < 70
    assert [action == reward for action, reward in planned] == [bool(r) for _, r in blind]


@pytest.mark.parametrize("wrap", [gym.wrappers.MaxAndSkipObservation, gym.wrappers.StickyAction])
def test_a_planner_plays_under_a_wrapper_unless_that_changes_its_actions(wrap):
    if wrap is gym.wrappers.StickyAction:
        with pytest.raises(ValueError, match="changes the actions"):
            agents.make("MCTS", wrap(single("grid"), 0.5))
    else:
        env = wrap(single("grid"))
        assert len(episode(env, agents.make("MCTS", env, steps=30), 0, 5)) == 5


@every_world
def test_an_agent_notices_another_environments_observation(world):
    env, other = single(world), single(world)
    env.reset(seed=0)
    other.reset(seed=1)
    *_, (observation, *_) = played(other, sampled(other.action_space, 3))
    with pytest.raises(ValueError, match="not the latest observation"):
        agents.make("Random", env).predict(observation)


def test_pixels_show_the_square_around_the_avatar():
    whole, near = (Pixels(maze("c..../..A../....g", radius=r), status=False) for r in (None, 1))
    for moves in ("", "U"):
        pictures = [[env.reset()[0], *(env.step(1)[0] for _ in moves)][-1] for env in (whole, near)]
        assert pictures[1].shape == (24, 24, 3)
        rows = 16 if moves else 24
        assert np.array_equal(pictures[1][-rows:], pictures[0][:rows, 8:32])


def test_pixels_leave_out_what_is_invisible_to_the_player():
    rules = game(
        "gem > Immovable invisible=True,False; avatar > MovingAvatar; +a >; +b >",
        mapping="g > gem; a > a; b > b",
        heading="no_players=2",
    )

    def picture(rows, player):
        return Pixels(
            gym.make("eds/VGDL-v0", game=rules, level=level(rows), player=player)
        ).reset()[0]

    assert np.array_equal(picture("agb", 0), picture("a.b", 0))
    assert not np.array_equal(picture("agb", 1), picture("a.b", 1))


COARSE_CLOCK = """
import itertools, sys, time
readings = itertools.count()
time.thread_time = lambda: next(readings) // 12 * 0.0156
import gymnasium as gym, edsgym
env = gym.make("eds/Butterflies-v0")
edsgym.agents.make(sys.argv[1], env, ms=1).predict(env.reset(seed=0)[0])
print(next(readings))
"""


@pytest.mark.parametrize("name", ["OLETS", "Council"])
def test_a_budget_of_time_does_not_wait_for_a_coarse_clock(name):
    command = [sys.executable, "-c", COARSE_CLOCK, name]
    assert int(subprocess.check_output(command, timeout=120)) < 12  # before its first tick


def test_mcts_beats_random_at_connect_four():
    env = single("connect four", opponent="Random", player=1)
    agent = agents.make("MCTS", env, steps=1000, seed=0)
    assert [episode(env, agent, seed)[-1][4]["outcome"] for seed in range(10)].count("win") >= 9


def test_an_agent_for_the_turn_by_turn_form_plays_for_whoever_is_to_act():
    env = made(aec_env, "connect four")
    env.reset(seed=0)
    agent = agents.make("OSLA", env, seed=0)
    for column in (0, 1, 0, 1, 0, 1):
        env.step(column)
    assert agent.predict(env.last()[0])[0] == 0
    env.step(6)
    assert agent.predict(env.last()[0])[0] == 1


@pytest.mark.parametrize("name", [f"{EXAMPLE}:ConnectFour", "Shootout", "Territory", "Tennis"])
def test_the_command_takes_an_opponent_in_any_world(name, capsys):
    options = "--agent OSLA --opponent Random --seat 1 --quiet".split()
    assert main(["run", name, *options]) == 0
    assert "seat 1 v Random, OSLA, episode 1: " in capsys.readouterr().out


def test_a_world_of_ones_own_is_played_in_the_terminal(monkeypatch, capsys):
    moves = iter(["x", *"3" * 6, *"0123456" * 6])
    monkeypatch.setattr("builtins.input", lambda prompt: next(moves))
    assert main(["play", f"{EXAMPLE}:ConnectFour", "--steps", "200"]) == 0
    assert ". . . X . . ." in capsys.readouterr().out


def test_a_world_in_a_file_reaches_a_tournaments_workers(tmp_path, capsys):
    name, out = f"{EXAMPLE}:ConnectFour", str(tmp_path)
    options = "--agents MCTS Random --steps 200 --workers 2 --quiet".split()
    assert main(["tournament", "--games", name, "--out", out, *options]) == 0
    results = tournament.load(tmp_path)
    assert (len(results.rows), results.ranking().index[0]) == (8, "MCTS")
    replay = ["--replay", "MCTS", "ConnectFour", "0 seat 1 v Random", "0", "--gif", f"{out}/a.gif"]
    assert main(["report", out, "--game", name, *replay]) == 0
