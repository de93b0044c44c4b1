"""Each opponent has a memory and luck of its own, whenever and however it is given."""

import functools
import threading

import gymnasium as gym
import pytest
from awkward import Awkward, Counter
from forms import ID, ensemble_of, plain
from worlds import made, played, sampled, with_several_players

from edsgym import agents
from edsgym.envs.single import GameEnv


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
