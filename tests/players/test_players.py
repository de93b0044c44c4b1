"""Whatever can play, can play in any role, seat and world."""

import copy
import functools
import random

import gymnasium as gym
import numpy as np
import pytest
from episodes import turns
from gymnasium.utils.env_checker import data_equivalence
from worlds import every_world, made, played, sampled, single, with_several_players

from edsgym import agents, tournament
from edsgym.envs import aec_env
from edsgym.wrappers import Pixels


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
    actions, results = zip(*turns(agent, env, seed, most), strict=True)
    assert all(action in env.action_space for action in actions)
    return list(results)


@pytest.mark.slow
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


@pytest.mark.slow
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
        spent = env.unwrapped.opponents[1].explanation(whole_move=False).steps
        assert spent > 100 if opponent == "mcts" else 0 < spent <= 30


@pytest.mark.slow
@every_world
@every_kind
def test_an_entrant_plays_a_tournament(world, kind, tmp_path):
    env = single(world, **({"joins": None} if "fog" in world else {}))
    played_game, entrants = env.unwrapped.game, {"It": KINDS[kind](env)}
    if (world, kind) == ("grid for two", "model"):
        entrants["It"].observation_space = played_game.varied(size=None).observation_space
    levels = {"tennis": 0, "grid": 0}.get(played_game.match_part.world)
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
