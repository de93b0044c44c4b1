"""Every form of environment plays as Gymnasium's and Stable-Baselines3's own do."""

import functools

import gymnasium as gym
import numpy as np
import pytest
from awkward import Awkward, Counter, Race
from forms import COUNT, ID, ensemble_of, plain, sb3_form
from gymnasium.vector import AutoresetMode, SyncVectorEnv
from hypothesis import given
from hypothesis import strategies as st
from worlds import played

import edsgym
from edsgym import agents, wrappers
from edsgym.envs import aec_env, parallel_env
from edsgym.envs.territory import TerritoryGame


def dummy_vec_env(makers):
    return pytest.importorskip("stable_baselines3.common.vec_env").DummyVecEnv(makers)


# Against SyncVectorEnv and DummyVecEnv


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
