"""Every world's states are `edsgym.State`s, and one script plays them all."""

import copy
import dataclasses
import itertools
import pickle
import random
import subprocess
import sys
from pathlib import Path

import gymnasium as gym
import numpy as np
import pytest
from gymnasium.utils.env_checker import data_equivalence
from worlds import Auction, Bids, every_world, single, started, with_several_players

import edsgym
from edsgym import agents, games
from edsgym.envs import territory
from edsgym.envs.single import GameEnv

MEMBERS = (
    "tick movers outcomes scores over apply observe legal_actions key copy seen_by turn_length "
    "is_quiet context"
).split()
FORMS = [
    {}, {"radius": 2}, {"shared": True}, {"size": (30, 40)}, {"observation": "full"},
    {"observation": "sparse"}, {"observation": "text", "radius": 3},
]  # fmt: skip


class Greedy:
    """Uses only what `edsgym.State` has, and keeps what it saw and chose."""

    def __init__(self):
        self.rng, self.seen, self.chosen = random.Random(0), [], []

    def act(self, state, player):
        def worth(action):
            trial = state.copy()
            moves = [action if n == player else state.legal_actions(n)[0] for n in state.movers]
            trial.apply(*moves)
            assert trial.tick == state.tick + 1
            return trial.scores[player]

        self.seen.append(state.observe(player))
        self.chosen.append(max(self.rng.choices(state.legal_actions(player), k=2), key=worth))
        return self.chosen[-1]


@every_world
def test_a_state_and_its_copies_have_every_member(world):
    first = started(single(world)).unwrapped.clone_state()
    player = first.movers[0]
    for state in (
        first, first.copy(seed=1), first.seen_by(player=player, seed=1), copy.deepcopy(first),
        pickle.loads(pickle.dumps(first)),
    ):  # fmt: skip
        assert isinstance(state, edsgym.State)
        assert [name for name in MEMBERS if not hasattr(state, name)] == []
        assert (state.turn_length, type(state.is_quiet), state.over) == (1, bool, False)
        assert {state} == {state.copy()}
        assert data_equivalence(state.observe(player=player), first.observe(player))
        assert state.legal_actions(player=player)[0] in first.legal_actions(player)


def test_other_things_are_not_states():
    view = agents.View(games.load("Zelda").start())
    assert not any(isinstance(each, edsgym.State) for each in (view, Auction(), 0))
    assert not isinstance(games.load("Zelda").start(), Bids)


@every_world
def test_one_script_is_an_agent_in_every_world(world):
    env, script = single(world), Greedy()
    observation, _ = env.reset(seed=0)
    agent = agents.make(script, env)
    for _ in range(8):
        action = agent.predict(observation)[0]
        assert data_equivalence(script.seen[-1], observation)
        before = env.unwrapped.clone_state()
        observation, _, *ended, _ = env.step(action)
        played = env.unwrapped.last_actions[0]
        if world == "tennis":  # its space has five numbers for the listed action
            after = before.copy()
            before.apply(script.chosen[-1])
            after.apply(played)
            assert np.allclose(before.observe(0), after.observe(0), atol=1e-4)
        else:
            assert np.array_equal(played, script.chosen[-1])
        if any(ended):
            break


@with_several_players
def test_one_script_is_an_opponent_in_every_world(world):
    log = []

    class Logged(Greedy):
        def act(self, state, player):
            log.append((player, super().act(state, player)))
            return log[-1][1]

    env = started(single(world, opponent=Logged()))
    env.action_space.seed(0)
    for _ in range(4):
        env.step(env.action_space.sample())
        for player, chosen in dict(log).items():
            assert np.array_equal(env.unwrapped.last_actions[player], chosen)
    assert log


@pytest.mark.parametrize("name", ["Zelda", "Shootout"])
@pytest.mark.parametrize("form", FORMS, ids=str)
def test_a_grid_state_observes_as_its_environment_does(name, form):
    env = gym.make(f"eds/{name}-v0", level=lambda rng: 1, **form).unwrapped
    env.reset(seed=0)
    observation = env.step(1)[0]
    state = env.clone_state()
    for each in (state, state.seen_by(0, 1), pickle.loads(pickle.dumps(state))):
        assert data_equivalence(each.observe(0), observation)
    env.restore_state(games.load(name).start())
    assert env.game_state.observe(0) in env.observation_space
    with pytest.raises(ValueError, match="the players are 0 to"):
        state.observe(-1)


@pytest.mark.parametrize("name", games.BUILT_IN)
def test_a_bare_grid_state_observes_as_the_default_environment_does(name):
    env = started(gym.make(f"eds/{name}-v0")).unwrapped
    state = games.load(name).start()
    for player in state.movers:
        assert data_equivalence(state.observe(player), env.game.observe(state, player))


def test_a_grid_state_needs_no_other_import():
    code = (
        "from edsgym import games; state = games.load('Zelda').start(); state.observe(0); "
        "import edsgym; assert isinstance(state, edsgym.State)"
    )
    subprocess.run([sys.executable, "-W", "error", "-c", code], check=True)


@pytest.mark.slow
def test_territory_lists_exactly_what_its_mask_allows():
    game = edsgym.make_game("Territory", players=3, own_levy=True)
    state = game.new_state(np.random.default_rng(0))
    legal = state.legal_actions(1)
    allowed = [np.flatnonzero(part).tolist() for part in game.by_entry(state.mask(1))]
    everything = list(itertools.product(*allowed))
    assert list(legal) == legal[:] == everything
    assert (legal[-1], legal.index(np.array(everything[7]))) == (everything[-1], 7)
    assert legal[7] in game.action_space
    for other in (3, None, "ab", everything[0][1:], (20,) * len(allowed)):
        assert other not in legal
    with pytest.raises(IndexError, match="legal actions"):
        legal[len(legal)]
    with pytest.raises(ValueError, match="not among"):
        legal.index(everything[7], 8)


def test_territory_lists_billions_of_actions_without_making_them():
    state = territory.State(territory.Board(0))
    for slot in range(8):
        state.set_army(0, slot, state.board.homes[0], 5)
    legal = state.legal_actions(0)
    assert len(legal) > 10**8
    action = random.Random(0).choice(legal)
    assert legal[legal.index(action)] == action
    assert len(state.orders(0, action)) == np.count_nonzero(action)


@pytest.mark.parametrize(
    ("member", "broken", "message"),
    [
        ("is_quiet", property(), "needs the attribute is_quiet"),
        ("turn_length", 0, "turn_length is 1 or more"),
        ("over", True, "over must be true when"),
        ("over", False, "over must be true when"),
        ("__eq__", object.__eq__, "must equal its source"),
    ],
)
def test_the_checker_finds_what_would_stop_a_script(member, broken, message, monkeypatch):
    monkeypatch.setattr(Bids, member, broken)
    with pytest.raises(edsgym.GameError, match=message):
        edsgym.check_game(Auction())


def test_the_checker_finds_a_listed_action_that_is_played_as_another(monkeypatch):
    monkeypatch.setattr(Auction, "checked", lambda self, action: min(int(action), 1))
    with pytest.raises(edsgym.GameError, match="must take what legal_actions lists"):
        edsgym.check_game(Auction())


def test_a_dataclass_with_continuous_actions_passes_the_checker():
    @dataclasses.dataclass
    class Place(edsgym.State):
        tick: int = 0
        x: float = 0
        movers = property(lambda self: (0,) * (self.tick < 3))
        outcomes = property(lambda self: (None if self.movers else "draw",))

        def apply(self, action):
            self.tick, self.x = self.tick + 1, float(action[0])

        def observe(self, player):
            return np.array([self.x], np.float32)

        def key(self):
            return self.tick, self.x

    class Line(edsgym.Game):
        action_space = observation_space = gym.spaces.Box(0, 1, (1,))

        def new_state(self, rng):
            return Place()

    assert edsgym.check_game(Line()) is None


NIM = """
from libc.stdint cimport uint64_t
from edsgym._core.model cimport LOSS, UNDECIDED, WIN, Model, Outcome
import numpy as np

cdef class Nim(Model):
    cdef int taken, moves

    def __cinit__(self):
        self.action_count, self.player_count = 3, 2

    cdef Model clone(self):
        cdef Nim copy = Nim()
        copy.load(self)
        return copy

    cdef bint accepts(self, Model other) noexcept:
        return isinstance(other, Nim)

    cdef int load(self, Model source) except -1 nogil:
        self.taken, self.moves = (<Nim>source).taken, (<Nim>source).moves
        return 0

    cdef int advance(self, int action) except -1 nogil:
        if not self.ended():
            self.taken, self.moves = min(self.taken + action + 1, 7), self.moves + 1
        return 0

    cdef int mover(self) noexcept nogil:
        return self.moves & 1

    cdef int steps_taken(self) noexcept nogil:
        return self.moves

    cdef bint ended(self) noexcept nogil:
        return self.taken == 7

    cdef Outcome outcome_of(self, int player) noexcept nogil:
        if not self.ended():
            return UNDECIDED
        return LOSS if player == self.mover() else WIN

    cdef uint64_t digest(self) except? 0 nogil:
        return 8 * self.moves + self.taken

    def observe(self, player):
        return np.array([self.taken], np.float32)
"""


@pytest.mark.slow
def test_a_users_compiled_model_is_its_own_state(tmp_path, monkeypatch):
    pytest.importorskip("Cython")
    pytest.importorskip("setuptools")
    (tmp_path / "nim.pyx").write_text(NIM)
    monkeypatch.setenv("CFLAGS", "-O0")
    monkeypatch.setenv("PYTHONPATH", str(Path(edsgym.__file__).parents[1]))
    command = [sys.executable, "-m", "Cython.Build.Cythonize", "-3", "-i", "nim.pyx"]
    subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)
    monkeypatch.syspath_prepend(tmp_path)
    from nim import Nim

    class NimGame(edsgym.Game):
        players, action_space = 2, gym.spaces.Discrete(3)
        observation_space = gym.spaces.Box(0, 7, (1,))

        def new_state(self, rng):
            return Nim()

        def forward_model(self, state, player):
            return state

    assert isinstance(Nim(), edsgym.State)
    edsgym.check_game(NimGame())
    env = GameEnv(NimGame(), opponent=Greedy())
    observation, _ = env.reset(seed=0)
    agent = agents.make("MCTS", env, steps=2000, seed=0)
    while not env.game_state.over:
        observation, *_, info = env.step(agent.predict(observation)[0])
    assert info["outcome"] == "win"
    with pytest.raises(ValueError, match="actions are 0 to 2"):
        Nim().apply(3)
