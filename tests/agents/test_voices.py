"""What a voice is told of the game, and what its view shows."""

import random

import gymnasium as gym
import numpy as np
import pytest
from gymnasium.utils.env_checker import data_equivalence
from tiny import game, level, maze, play
from worlds import every_world, made, single

from edsgym import agents, games, vgdl
from edsgym.wrappers import Plannable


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


@pytest.mark.slow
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
