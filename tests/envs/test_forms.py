"""Every form of environment plays as Gymnasium's and Stable-Baselines3's own do."""

import copy
import dataclasses
import functools
import threading

import gymnasium as gym
import numpy as np
import pytest
from awkward import Awkward, Counter, Race
from gymnasium.vector import AutoresetMode, SyncVectorEnv
from hypothesis import given
from hypothesis import strategies as st
from pettingzoo.test import api_test, parallel_api_test
from worlds import every_world, made, played, sampled, single, with_several_players

import edsgym
from edsgym import agents, tournament, wrappers
from edsgym.cli import main
from edsgym.envs import aec_env, parallel_env
from edsgym.envs.single import GameEnv
from edsgym.envs.territory import TerritoryGame

ID, COUNT = "tests/Awkward-v0", 3
edsgym.register(ID, Awkward)


def plain(thing):
    """A copy that `==` compares, by types and dtypes too."""
    if isinstance(thing, dict):
        return {key: plain(each) for key, each in thing.items()}
    if isinstance(thing, np.ndarray):
        return str(thing.dtype), thing.shape, [plain(each) for each in thing.flat]
    if isinstance(thing, list | tuple):
        return type(thing), [plain(each) for each in thing]
    return type(thing), thing


def sb3_form(id, count=COUNT, **settings):
    pytest.importorskip("stable_baselines3")
    return edsgym.sb3.make_vec_env(id, count, **settings)


def dummy_vec_env(makers):
    return pytest.importorskip("stable_baselines3.common.vec_env").DummyVecEnv(makers)


# Against SyncVectorEnv and DummyVecEnv


def ensemble_of(script):
    return agents.Ensemble([script], agents.at_random)


OPPONENTS = {
    "default": lambda: None,
    "name": lambda: "Random",
    "script": Counter,
    "ensemble": lambda: ensemble_of(Counter()),
    "planner": lambda: functools.partial(agents.make, agents.MCTS(), steps=8),
}
flags = st.lists(st.booleans(), min_size=COUNT, max_size=COUNT).filter(any).map(np.array)
steps = st.tuples(st.just("step"), st.lists(st.integers(0, 2), min_size=COUNT, max_size=COUNT))
events = st.lists(
    st.one_of(
        st.lists(steps, min_size=1, max_size=6),
        st.tuples(st.tuples(st.just("reset"), flags)),
        st.tuples(st.tuples(st.just("opponent"), st.sampled_from(list(OPPONENTS)))),
        st.tuples(st.tuples(st.just("goal"), st.integers(1, 9))),
        st.tuples(st.tuples(st.just("reward"), st.sampled_from(["win", "score"]))),
    ),
    min_size=4,
    max_size=12,
).map(lambda groups: [event for group in groups for event in group])
setups = st.fixed_dictionaries(
    {
        "max_episode_steps": st.none() | st.integers(1, 5),
        "player": st.integers(0, 1),
        "players": st.integers(2, 3),
        "goal": st.integers(1, 9),
    }
)
kinds, seeds = st.sampled_from(list(OPPONENTS)), st.integers(0, 1000)


def separate(kind, settings):
    """Environments that share no object."""
    return [lambda: gym.make(ID, opponent=OPPONENTS[kind](), **settings)] * COUNT


@pytest.mark.slow
@given(st.sampled_from(AutoresetMode), setups, kinds, seeds, events)
def test_our_vector_equals_sync_vector_env(mode, settings, kind, seed, events):
    ours = gym.make_vec(ID, COUNT, autoreset_mode=mode, opponent=OPPONENTS[kind](), **settings)
    theirs = SyncVectorEnv(separate(kind, settings), autoreset_mode=mode)

    def compare(call):
        result = call(ours)
        assert plain(result) == plain(call(theirs))
        return result

    def reset(mask):
        compare(lambda envs: envs.reset(options={"reset_mask": mask}))

    compare(lambda envs: envs.reset(seed=seed))
    for name, value in events:
        if name == "step":
            _, _, terminated, truncated, _ = compare(lambda envs, each=value: envs.step(each))
            if mode is AutoresetMode.DISABLED and (ended := terminated | truncated).any():
                reset(ended)
        elif name == "reset":
            reset(value)
        elif name == "opponent":
            ours.set_attr(name, [OPPONENTS[value]()] * COUNT)
            theirs.set_attr(name, [OPPONENTS[value]() for _ in range(COUNT)])
        else:
            compare(lambda envs, name=name, value=value: envs.set_attr(name, value))


@pytest.mark.slow
@given(setups, kinds, seeds, events)
def test_our_vec_env_equals_dummy_vec_env(settings, kind, seed, events):
    ours = sb3_form(ID, opponent=OPPONENTS[kind](), **settings).venv
    theirs = dummy_vec_env(separate(kind, settings))
    runs = []
    for envs in (ours, theirs):
        envs.seed(seed)
        runs.append(run := [plain((envs.reset(), envs.reset_infos))])
        for name, value in events:
            if name == "step":  # compared only at the end, so that what is reused would show
                run += [envs.step(np.array(value)), plain(envs.reset_infos)]
            elif name == "reset":
                run.append(envs.reset())
            elif envs is ours:
                envs.set_attr(name, OPPONENTS[value]() if name == "opponent" else value)
            else:
                for env in envs.envs:
                    env.set_wrapper_attr(name, OPPONENTS[value]() if name == "opponent" else value)
    assert plain(runs[0]) == plain(runs[1])


# Infos


def test_a_list_in_an_info_comes_through_every_form():
    env, both, turns = gym.make(ID), parallel_env(ID), aec_env(ID)
    turns.reset(seed=0)
    infos = [env.reset(seed=0)[1], both.reset(seed=0)[1]["player_1"], turns.last()[4]]
    envs = sb3_form(ID, seed=0)
    envs.reset()
    infos += envs.step(np.zeros(COUNT, int))[3]
    assert [(info["list"], info["nothing"]) for info in infos] == [([10, 20, 30], None)] * 6


def test_uniform_infos_keep_what_an_own_world_adds():
    env, both = wrappers.UniformInfo(gym.make(ID)), wrappers.UniformParallelInfo(parallel_env(ID))
    for info in (env.reset(seed=0)[1], both.reset(seed=0)[1]["player_0"]):
        assert (info["list"].tolist(), info["pair"].tolist()) == ([10, 20, 30], [1, 0])
        assert info["nested"] == {"tick": 0, "deeper": {"word": ""}}


def test_an_own_info_changes_neither_the_reward_nor_the_end(monkeypatch):
    def run():
        env = gym.make(ID)
        env.reset(seed=0)
        return played(env, [2] * 9)

    usual, own = run(), {"score": "3:2", "outcome": None, "is_success": "perhaps"}
    monkeypatch.setattr(
        Awkward,
        "info",
        lambda self, state, player: own | ({"outcome": "win"} if state.over else {}),
    )
    assert [step[1:4] for step in run()] == [step[1:4] for step in usual]
    assert run()[0][4] == {"score": "3:2", "tick": 2, "is_success": "perhaps"}


def test_the_info_of_a_compiled_worlds_subclass_reaches_a_vector():
    class Noted(TerritoryGame):
        def info(self, state, player):
            return super().info(state, player) | {"note": state.turn}

    envs = edsgym.envs.vector.VectorGameEnv(Noted, 2)
    envs.reset(seed=0)
    assert envs.step(envs.action_space.sample())[4]["note"].tolist() == [1, 1]


# Outcomes and scores


def step_single(**settings):
    env = gym.make(ID, **settings)
    env.reset(seed=0)
    played(env, [2] * 9)


def step_vector(**settings):
    envs = gym.make_vec(ID, 2, **settings)
    envs.reset(seed=0)
    for _ in range(9):
        envs.step([2, 2])


def step_sb3(**settings):
    envs = sb3_form(ID, 2, **settings)
    envs.reset()
    for _ in range(9):
        envs.step(np.array([2, 2]))


def step_parallel(**settings):
    env = parallel_env(ID, **settings)
    env.reset(seed=0)
    for _ in range(99):
        env.step(dict.fromkeys(env.agents, 2))


def step_turns(**settings):
    env = aec_env(ID, **settings)
    env.reset(seed=0)
    for _ in env.agent_iter(99):
        env.step(None if any(env.last()[2:4]) else 2)


every_form = pytest.mark.parametrize(
    "run", [step_single, step_vector, step_sb3, step_parallel, step_turns]
)


@every_form
@pytest.mark.parametrize("verdict", ["tie", "Win", 1, 0, "", None])
def test_an_unknown_outcome_is_refused(run, verdict):
    with pytest.raises(edsgym.GameError, match=f"Awkward gives the outcome {verdict!r}"):
        run(verdict=verdict)


@every_form
@pytest.mark.parametrize("score", [np.nan, np.inf])
def test_a_score_that_is_not_finite_is_refused(run, score, monkeypatch):
    def apply(self, action):
        self.tick, self.scores = 1, [score] * 2
        self.movers, self.outcomes = (), ["draw"] * 2

    monkeypatch.setattr(Race, "apply", apply)
    with pytest.raises(edsgym.GameError, match="a score is a finite number"):
        run()


# Opponents' memories


def replies_in(envs):
    """What the opponent of each environment plays, as they are stepped in turn."""
    for env in envs:
        env.reset(seed=0)
    for _ in range(4):
        for env in envs:
            env.step(0)
    return [env.unwrapped.state.moves[1::2] for env in envs]


class Thinker(Counter):
    def think(self, view, budget):
        return self.act(view, 0)


def set_later(script):
    env = gym.make(ID, goal=99)
    env.set_wrapper_attr("opponent", script)
    return env


@pytest.mark.parametrize(
    "make",
    [
        lambda script: gym.make(ID, goal=99, opponent=script),
        lambda script: gym.make(ID, goal=99, opponent=[script]),
        lambda script: gym.make(ID, goal=99, opponent=script.think),
        lambda script: gym.make(ID, goal=99, opponent=ensemble_of(script)),
        lambda script: gym.make(ID, goal=99, opponent=functools.partial(agents.make, script)),
        lambda script: agents.Against(gym.make(ID, goal=99), script),
        set_later,
    ],
)
def test_environments_that_are_given_one_object_have_a_memory_each(make):
    script = Thinker()
    assert replies_in([make(script) for _ in range(4)]) == [[1, 2, 0, 1]] * 4
    assert script.count == 4


@pytest.mark.parametrize("mode", ["vector_entry_point", "sync"])
def test_each_seat_of_each_game_has_its_own_memory(mode):
    envs, script = gym.make_vec(ID, 4, mode, goal=99, players=3), Counter()
    envs.set_attr("opponent", [[script, ensemble_of(script)]] * 4)
    envs.reset(seed=0)
    for _ in range(2):
        infos = envs.step([0] * 4)[4]
    assert list(infos["moves"]) == [[0, 1, 1, 0, 2, 2]] * 4


@with_several_players
def test_one_planner_for_a_vector_plays_as_one_for_each_game(world):
    runs = []
    for planners in ([agents.OLETS()] * 2, [agents.OLETS(), agents.OLETS()]):
        envs = made(gym.make_vec, world, 2)
        envs.set_attr("opponent", [functools.partial(agents.make, x, steps=30) for x in planners])
        assert len(set(map(id, (env.opponent for env in envs.unwrapped.envs)))) == 2
        envs.reset(seed=0)
        runs.append(plain(list(map(envs.step, sampled(envs.action_space, 6)))))
    assert runs[0] == runs[1]


def test_an_opponent_that_is_taken_from_a_game_leaves_its_memory_there():
    first = gym.make(ID, goal=99, opponent=Counter())
    first.reset(seed=0)
    first.step(0)
    second = gym.make(ID, goal=99, opponent=(script := first.unwrapped.opponent))
    assert second.unwrapped.opponent is script
    assert replies_in([second]) == [[2, 0, 1, 2]]
    assert first.step(0)[4]["moves"] == [0, 1, 0, 2]


def test_an_opponent_that_cannot_be_copied_plays_in_one_game_at_a_time():
    script = Counter()
    script.plan = (step for step in range(3))
    first, second = (GameEnv(Awkward, goal=99, opponent=script) for _ in range(2))
    assert replies_in([second]) == [[1, 2, 0, 1]]
    with pytest.raises(TypeError, match=r"Counter cannot be copied.*an opponent of its own"):
        replies_in([first])


def test_an_opponent_that_holds_a_lock_has_a_memory_for_each_game():
    script = Counter()
    script.lock = threading.Lock()
    envs = [GameEnv(Awkward, goal=99, opponent=script) for _ in range(2)]
    assert replies_in(envs) == [[1, 2, 0, 1]] * 2


def test_an_opponent_can_be_set_under_against():
    envs = [agents.Against(gym.make(ID, goal=99), "Random", steps=9) for _ in range(2)]
    envs[0].set_wrapper_attr("opponent", Counter())
    envs[1].unwrapped.opponent = Counter()
    assert replies_in(envs) == [[1, 2, 0, 1]] * 2


# A new opponent in the middle of an episode


@pytest.mark.slow
@with_several_players
@pytest.mark.parametrize("opponent", [None, "Random", "OSLA"])
def test_an_opponent_that_is_set_in_an_episode_follows_its_seed(world, opponent):
    runs = []
    for mode in ("vector_entry_point", "vector_entry_point", "sync"):
        envs = made(gym.make_vec, world, 2, mode, max_episode_steps=8)
        actions = sampled(envs.action_space, 20)
        envs.reset(seed=3)
        runs.append([])
        for step, each in enumerate(actions):
            if step in (1, 11):
                envs.set_attr("opponent", opponent)
            runs[-1].append(plain(envs.step(each)))
    assert runs[0] == runs[1] == runs[2]


def test_a_new_opponent_has_other_luck_in_other_episodes_and_the_same_after_a_restore():
    def replies(env):
        env.unwrapped.opponent = None
        return tuple(played(env, [0] * 12)[-1][4]["moves"])

    env, other, found = gym.make(ID, goal=99), GameEnv(Awkward, goal=99), set()
    for seed in (0, None, None, 1):
        env.reset(seed=seed)
        other.restore_state(env.unwrapped.clone_state())
        found.add(moves := replies(env))
        assert replies(other) == moves
    assert len(found) == 4


# Time limits and saved states


def steps_left(envs):
    actions = np.array(sampled(envs.action_space, 1)[0])
    return next(count for count in range(1, 99) if envs.step(actions)[3][0])


@pytest.mark.parametrize("world", ["grid", "grid for two", "territory", "tennis", "auction"])
@pytest.mark.parametrize("mode", [AutoresetMode.NEXT_STEP, AutoresetMode.SAME_STEP])
def test_a_saved_state_carries_the_steps_that_are_left(world, mode):
    envs = made(gym.make_vec, world, 1, autoreset_mode=mode, max_episode_steps=3)
    env, [actions] = single(world), sampled(envs.action_space, 1)
    envs.reset(seed=0)
    env.reset(seed=0)
    envs.step(actions)
    env.step(actions[0])
    saved = envs.clone_state(0)
    assert steps_left(envs) == 2
    for state in (saved, env.unwrapped.clone_state()):
        envs.restore_state(0, state)
        assert steps_left(envs) == 2
    envs.call("restore_state", saved)
    assert steps_left(envs) == 2


def test_a_state_that_was_saved_at_the_time_limit_is_followed_by_a_reset():
    envs = gym.make_vec(ID, 1, goal=99, max_episode_steps=2)
    envs.reset(seed=0)
    assert steps_left(envs) == 2
    saved = envs.clone_state(0)
    envs.step([0])
    envs.restore_state(0, saved)
    assert envs.step([0])[4]["tick"] == 0


@every_world
def test_an_environments_own_time_limit_is_gymnasiums_and_is_rewound(world):
    env, limited = made(GameEnv, world, max_episode_steps=3), single(world, max_episode_steps=3)
    first, *actions = sampled(env.action_space, 9)
    for each in (env, limited):
        each.reset(seed=0)
        each.step(first)
    saved, future = env.clone_state(), plain(played(limited, actions))
    for _ in range(2):
        assert plain(played(env, actions)) == future
        env.restore_state(saved)


@pytest.mark.parametrize("seed", range(3))
def test_several_random_opponents_go_on_from_a_saved_state_as_they_did(seed):
    env = gym.make(ID, goal=99, players=4)
    env.reset(seed=seed)
    saved, future = env.unwrapped.clone_state(), plain(played(env, [0] * 5))
    env.unwrapped.restore_state(saved)
    assert plain(played(env, [0] * 5)) == future


def test_a_restored_voice_hears_what_it_played_last():
    class Echo(agents.Voice):
        last = 0

        def played(self, action):
            self.last = -1 if action is None else action

        def opinion(self, view, budget):
            return view.actions[(self.last + 1) % len(view.actions)]

    env = gym.make("tests/Auction-v0", opponent=Echo())
    env.reset(seed=0)
    env.step(0)
    saved, future = env.unwrapped.clone_state(), plain(played(env, [0] * 9))
    env.unwrapped.restore_state(saved)
    assert plain(played(env, [0] * 9)) == future


@pytest.mark.filterwarnings("ignore::UserWarning:pettingzoo.test.api_test")  # advice on style
@with_several_players
def test_pettingzoos_forms_take_a_time_limit(world):
    parallel_api_test(made(parallel_env, world, max_episode_steps=4), 20)
    api_test(made(aec_env, world, max_episode_steps=3), 40)
    env = made(parallel_env, world, max_episode_steps=2)
    env.reset(seed=0)
    actions = dict.fromkeys(env.possible_agents, sampled(env.action_space("player_0"), 1)[0])
    assert not any(env.step(actions)[3].values())
    saved = env.clone_state()
    for _ in range(2):
        assert all(env.step(actions)[3].values())
        assert env.agents == []
        env.restore_state(saved)


# What was registered

REGISTERED = {"goal": 99, "player": 1, "reward": "win", "render_mode": "ansi"}


@pytest.fixture(params=["edsgym", "gymnasium", "class", "in kwargs", "through another"])
def registered(request, folder):
    id, settings = "folder/Short-v0", REGISTERED | {"opponent": Counter()}
    spec = dataclasses.replace(gym.spec(ID), id=id, kwargs=gym.spec(ID).kwargs | settings)
    entry_points = {"entry_point": spec.entry_point, "vector_entry_point": spec.vector_entry_point}
    if request.param == "edsgym":
        edsgym.register(id, Awkward, max_episode_steps=3, **settings)
    elif request.param == "gymnasium":
        gym.register(id, max_episode_steps=3, kwargs=spec.kwargs, **entry_points)
    elif request.param == "class":
        gym.register(id, GameEnv, max_episode_steps=3, kwargs=spec.kwargs)
    elif request.param == "in kwargs":
        gym.register(id, kwargs=spec.kwargs | {"max_episode_steps": 3}, **entry_points)
    else:
        edsgym.register("folder/Inner-v0", Awkward, max_episode_steps=3, **settings)
        edsgym.register(id, "folder/Inner-v0")
    return id


def test_every_form_for_one_player_honours_what_was_registered(registered):
    moves, env, envs = [1, 0, 2, 0, 0, 0, 1], gym.make(registered), gym.make_vec(registered, 2)
    env.reset(seed=0)
    results = played(env, [0] * 9)
    assert [step[1:4] for step in results] == [(0, False, False)] * 2 + [(0, False, True)]
    assert (results[-1][4]["moves"], env.unwrapped.render_mode) == (moves, "ansi")
    envs.reset(seed=0)
    *_, (_, rewards, _, truncated, infos) = (envs.step([0, 0]) for _ in range(3))
    assert (list(rewards), list(truncated), list(infos["moves"])) == ([0, 0], [1, 1], [moves] * 2)
    envs = sb3_form(f"edsgym:{registered}", 2)
    envs.reset()
    *_, (_, rewards, dones, infos) = (envs.step(np.zeros(2, int)) for _ in range(3))
    assert (list(rewards), list(dones), envs.render_mode) == ([0, 0], [1, 1], "ansi")
    assert [(info["moves"], info["TimeLimit.truncated"]) for info in infos] == [(moves, True)] * 2


def test_what_is_given_overrides_what_was_registered(registered):
    envs = sb3_form(registered, 1, player=0, opponent=None, max_episode_steps=-1)
    assert (envs.get_attr("player"), envs.get_attr("opponent")) == ([0], [None])
    envs.reset()
    assert not any(envs.step(np.zeros(1, int))[2][0] for _ in range(5))


def test_pettingzoos_forms_honour_what_was_registered(registered):
    both, turns = parallel_env(registered), aec_env(registered, disable_env_checker=True)
    both.reset(seed=0)
    results = [both.step(dict.fromkeys(both.agents, 2)) for _ in range(3)]
    assert [(step[1]["player_0"], step[3]["player_0"]) for step in results] == [(0, 0)] * 2 + [
        (0, 1)
    ]
    turns.reset(seed=0)
    for _ in turns.agent_iter():
        turns.step(None if turns.last()[3] else 2)
    assert (turns.game_state.tick, turns.render_mode, turns.game.goal) == (3, "ansi", 99)
    with pytest.raises(TypeError, match="every player is an agent"):
        parallel_env(registered, opponent="MCTS")


def test_a_limit_is_no_part_of_the_game_and_is_refused_where_it_would_be_lost(registered, capsys):
    assert edsgym.make_game(registered).settings == Awkward(99).settings
    with pytest.raises(ValueError, match="registered with max_episode_steps"):
        tournament.run("out", "Random", registered, workers=0, progress=False)
    assert main(["run", registered, "--agent", "Random"]) != 0
    assert "registered with max_episode_steps" in capsys.readouterr().err


def test_a_tournament_says_that_it_fills_the_seats_itself(folder):
    edsgym.register("folder/Seated-v0", Awkward, goal=1, opponent="MCTS", reward="win")
    with pytest.warns(UserWarning, match="opponent will not be used"):
        results = tournament.run("out", "Random", "folder/Seated-v0", workers=0, progress=False)
    assert [row.error for row in results.rows] == ["", ""]
    assert results.game("Awkward").goal == 1


def test_an_id_for_a_built_in_game_keeps_that_game(folder):
    edsgym.register("folder/Second-v0", "eds/Bait-v0", level=[2, 4])
    game = edsgym.make_game("folder/Second-v0")
    assert (game.name, game.settings["level"]) == ("Bait", [2, 4])
    results = tournament.run("out", "Random", "folder/Second-v0", workers=0, progress=False)
    assert [row.level for row in results.rows] == ["2", "4"]


@pytest.mark.slow
def test_the_trainer_plays_against_the_registered_opponent(folder):
    pytest.importorskip("torch")

    class Fails:
        def act(self, state, player):
            raise LookupError("it was asked")

    edsgym.register("folder/Seated-v0", Awkward, opponent=Fails())
    with pytest.raises(LookupError, match="it was asked"):
        edsgym.learning.train("folder/Seated-v0", timesteps=64, progress=False)
    edsgym.register("folder/Short-v0", Awkward, max_episode_steps=3)
    with pytest.raises(ValueError, match="registered with max_episode_steps"):
        edsgym.learning.train("folder/Short-v0", timesteps=64, progress=False)


def test_registered_wrappers_are_applied_or_refused(folder):
    id, doubling = (
        "folder/Wrapped-v0",
        gym.wrappers.FrameStackObservation.wrapper_spec(stack_size=2),
    )
    edsgym.register(id, Awkward, additional_wrappers=(doubling,))
    assert gym.make(id).reset()[0].shape == (2, 3)
    assert gym.make_vec(id, COUNT).reset()[0].shape == (COUNT, 2, 3)
    for form in (parallel_env, aec_env):
        with pytest.raises(ValueError, match="registered with wrappers"):
            form(id)
    assert sb3_form(id).reset().shape == (COUNT, 2, 3)


# Data sets


class Doubled(gym.RewardWrapper):
    def reward(self, reward):
        return 2 * reward


def monitored(env):
    return pytest.importorskip("stable_baselines3.common.monitor").Monitor(env)


def changed(env):
    env.unwrapped.level, env.unwrapped.opponent = 1, "Random"
    return env


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore:`.*` is set to None", "ignore:.*Implicitly cleaning up")
@pytest.mark.parametrize(
    "wrap",
    [
        monitored,
        lambda env: gym.wrappers.FlattenObservation(monitored(env)),
        lambda env: gym.wrappers.TimeLimit(gym.wrappers.MaxAndSkipObservation(env, 2), 4),
        lambda env: agents.Against(monitored(env), "OSLA", steps=np.int64(20)),
        Doubled,
        changed,
    ],
)
def test_a_data_set_recovers_the_environment_that_was_played(minari, wrap):
    env = wrap(gym.make("eds/Gemrush-v0", max_episode_steps=12))
    agents.record_dataset("gems-v0", "Random", env, 1)
    [saved] = dataset = minari.load_dataset("gems-v0")
    recovered = dataset.recover_environment()
    first = copy.deepcopy(recovered.reset(seed=0)[0])
    observations, rewards, _, truncations, _ = zip(*played(recovered, saved.actions), strict=True)
    assert np.array_equal([first, *observations], saved.observations)
    assert (list(rewards), list(truncations)) == (list(saved.rewards), list(saved.truncations))
