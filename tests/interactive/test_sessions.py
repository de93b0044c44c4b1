"""Sessions, driven as a host drives them, and what is made of their episodes."""

import itertools
import sys

import gymnasium as gym
import numpy as np
import pytest
from paths import ROOT

import edsgym
from edsgym import interactive
from edsgym.agents import cases
from edsgym.interactive import tennis
from edsgym.render.tennis import pixel
from edsgym.vgdl import Action

FOUR = f"{ROOT / 'examples' / 'connect_four.py'}:ConnectFour"


def interact(game, /, *players, **settings):
    pytest.importorskip("anywidget")
    if game == FOUR:
        [game] = edsgym.registry.select([FOUR], None)
    return edsgym.interact(game, *players, **{"seed": 0, "steps": 200} | settings)


def keys(session, *names):
    for name in names:
        session.press(name)
        session.advance()


def expect_consistent(episode):
    assert len(episode.reasons) == len(episode.actions)
    for (state, actions), following in zip(episode.plies(), episode.states[1:], strict=False):
        state.apply(*actions.values())
        assert state.key() == following.key()


def test_a_missing_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "anywidget", None)
    with pytest.raises(ModuleNotFoundError, match=r"pip install .*\[notebook\]"):
        edsgym.interact("Bait")


def test_a_level_is_won_by_keys_after_a_move_is_undone(maze_files):
    session = interact("VGDL", **maze_files).session
    keys(session, "right", "right", ".", ".", "u")
    assert (session.state.tick, session.state.scores[0], session.running) == (1, 1, False)
    keys(session, "right", "right", "r")
    [episode] = session.episodes
    assert (episode.outcomes, episode.players) == (("win",), ("You",))
    assert episode.actions == [(Action.RIGHT,)] * 3
    expect_consistent(episode)


@pytest.mark.parametrize("game", ["Bait", "Shootout", "Territory", "Tennis", FOUR])
def test_what_means_nothing_does_nothing(game):
    session = interact(game).session
    before = session.picture(), session.status()
    keys(session, "f13", "", "é", "u")
    session.choose(99)
    for spot in ((-5, -5), (10**6, 3)):
        session.click(*spot)
    assert np.array_equal(session.picture(), before[0])
    assert (session.status(), session.running) == (before[1], False)


@pytest.mark.parametrize(("game", "agent"), [("Shootout", "Council"), ("Territory", "Swarm")])
def test_a_game_that_is_handed_over_starts_as_play_starts_it(game, agent):
    session = interact(game, player=1, opponent="Random").session
    keys(session, "o")
    assert agent in session.advice[0]
    assert session.episodes == []
    keys(session, "h", "h", "space")
    [episode] = session.episodes
    assert episode.players[1] == f"{agent} and You"
    assert episode.states[0] == edsgym.play(game, ["Random"] * 2, seed=0).states[0]
    expect_consistent(episode)


def test_an_agent_that_thinks_standing_still_is_heard_out():
    session = interact("Bait", level=1, steps=2000).session
    session.press("o")
    assert "After standing still" in session.advice[0]
    assert "NIL" not in session.advice[1]
    assert session.state.tick == 0


def test_the_legal_actions_are_buttons_and_undo_takes_back_the_reply_too():
    session = interact(FOUR, ["MCTS", None]).session
    assert (session.seat, session.state.tick, list(session.choices())) == (1, 1, [*range(7)])
    start = session.picture()
    session.choose(3)
    assert session.state.tick == 3
    session.press("u")
    assert session.picture() == start
    session.press("o")
    assert "MCTS would play" in session.advice[0]
    while choices := session.choices():
        session.choose(min(choices))
    assert session.episodes[0].outcomes == ("win", "loss")
    assert session.episodes[0].opinions_of(0)[0].voice == "MCTS Score"
    expect_consistent(session.episodes[0])


def test_openspiels_buttons_have_its_names_and_hide_its_secrets():
    pytest.importorskip("pyspiel")
    session = interact("openspiel:kuhn_poker").session
    assert list(session.choices().values()) == ["Pass (action 0)", "Bet (action 1)"]
    assert session.picture().splitlines()[0] == session.state.spiel.information_state_string(0)


def test_undo_gives_territory_its_orders_back():
    session = interact("Territory").session
    keys(session, "s")
    orders = dict(session.orders)
    keys(session, "space", "u")
    assert (session.state.turn, session.orders) == (0, orders)


class Throw(edsgym.State):
    tick, movers, outcomes = 0, (0,), (None,)

    def apply(self, action):
        self.tick, self.movers, self.outcomes = 1, (), ("win" if action[0] > 0 else "loss",)

    def observe(self, player):
        return self.tick

    def key(self):
        return self.outcomes


class Darts(edsgym.Game):
    action_space, observation_space = gym.spaces.Box(-1, 1, (2,)), gym.spaces.Discrete(2)

    def new_state(self, rng):
        return Throw()


def test_an_action_that_is_not_discrete_is_typed():
    session = interact(Darts).session
    for text in ("left", "[2, 0]", "{}"):
        session.choose(text)
        assert "is not an action" in session.advice[0]
    session.choose("[0.5, 0]")
    assert session.episodes[0].outcomes == ("win",)


def test_an_opponents_failure_is_shown_and_the_move_can_be_undone():
    def broken(view, budget):
        raise RuntimeError("no idea")

    widget = interact(FOUR, opponent=broken)
    with pytest.raises(RuntimeError):
        widget._hear(widget, [["choose", 3]], [])
    assert widget._view["status"] == "RuntimeError: no idea"
    widget._hear(widget, [["press", "u"]], [])
    assert (widget.session.state.tick, len(widget._view["choices"])) == (0, 7)


@pytest.mark.parametrize(
    ("game", "players", "settings", "message"),
    [
        ("Shootout", ["MCTS", "MCTS"], {}, "put None"),
        ("Bait", "MCTS", {"agent": "OSLA"}, "one agent"),
        ("Bait", "Nobody", {}, "Nobody"),
        ("Bait", None, {"avatar": cases.CaseBase()}, "plays Tennis"),
        ("Tennis", None, {"player": 1}, "near player"),
    ],
)
def test_mistakes_are_named(game, players, settings, message):
    with pytest.raises(ValueError, match=message):
        interact(game, players, **settings)


@pytest.fixture
def court(monkeypatch):
    widget = interact("Tennis", opponent="Attacker", episode="set")
    monkeypatch.setattr(tennis.time, "monotonic", itertools.count(tennis.time.monotonic()).__next__)
    return widget.session


def play_points(session, count):
    while sum(session.lesson.match.points_won) < count:
        for spot in ((0.5, -12.5), (-2, 5), (2, 5)):
            session.click(*map(round, pixel(*spot)))
        session.advance()


def test_episodes_teach_what_the_avatar_learned_from_the_clicks(court):
    play_points(court, 8)

    def shots(base):
        return [case.order.target for case in base if case.order.target]

    taught = interactive.teach(court.episodes)
    assert len(shots(taught)) >= 8
    assert np.allclose(shots(taught), shots(court.cases), atol=0.01)
    assert edsgym.play("Tennis", court.avatar, seed=0).players[0] == "Your avatar"
    assert sum(1 for _ in itertools.islice(court.episodes[0].frames(), 3)) == 3


def test_undo_replays_a_point_and_the_avatar_forgets_it(court):
    play_points(court, 1)
    known, plies = len(court.cases), len(court.episode.actions)
    play_points(court, 2)
    assert len(court.cases) > known
    court.press("u")
    assert (sum(court.lesson.match.points_won), len(court.cases)) == (1, known)
    assert len(court.episode.actions) <= plies
    play_points(court, 2)
    assert len(court.episode.states) == len(court.episode.actions) + 1


def test_the_avatar_advises_and_takes_over_without_learning(court):
    play_points(court, 1)
    court.press("o")
    assert "Your avatar would" in court.advice[0]
    known = len(court.cases)
    court.press("h")
    play_points(court, 3)
    assert "<iframe" in court.episode._repr_html_()
    assert (len(court.cases), court.episode.players[0]) == (known, "You and Your avatar")


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore::UserWarning:minari")
@pytest.mark.parametrize("game", ["Aliens", "Territory", "Tennis"])
def test_a_data_set_has_the_steps_of_the_environment(game, minari):
    episode = edsgym.play(game, "Random", seed=3)
    [saved] = interactive.record_dataset("mine-v0", [episode]).iterate_episodes()
    env = gym.make(f"eds/{game}-v0")
    env.reset(seed=3)
    *_, last = steps = [env.step(action) for action in saved.actions]
    assert [step[1] for step in steps] == list(saved.rewards)
    assert (last[2], last[3]) == (saved.terminations[-1], saved.truncations[-1]) == (True, False)
    if game != "Territory":
        assert np.array_equal(last[0], saved.observations[-1])
