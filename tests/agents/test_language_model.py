"""A language model as a player: what it is told, and what is made of its replies."""

import itertools
import re
import threading

import gymnasium as gym
import numpy as np
import pytest
from own_worlds import Calls, Coins

import edsgym
from edsgym import agents
from edsgym.agents import LanguageModel
from edsgym.agents.language_model.replies import Invalid, answer_in
from edsgym.agents.language_model.worlds import question_for
from edsgym.vgdl import Action
from edsgym.viewer.timeline import timeline


class Recorder:
    """Gives its replies in turn, and keeps what it was sent."""

    def __init__(self, *replies):
        self.replies, self.sent, self.lock = itertools.cycle(replies), [], threading.Lock()

    def __call__(self, messages):
        self.sent.append(messages)
        return next(self.replies)


def read(reply, game, **settings):
    if str(game).startswith("openspiel"):
        pytest.importorskip("pyspiel")
    game = edsgym.make_game(game, **settings)
    try:
        return answer_in(reply, question_for(game, game.sample, game.sample.movers[0]).read)
    except Invalid:
        return None


@pytest.mark.parametrize(
    "reply",
    [
        "LEFT", " left. ", "**Left**", "Action: LEFT", "action = 'left'", "**Action:** `LEFT`",
        "ACTION_LEFT", "I choose LEFT.", "I will go left",
        '{"why": "up is a wall", "action": "left"}',
        "UP is blocked, and RIGHT is not safe.\nAction: LEFT",
        "### Final answer:\n\nLEFT\nUP is bad",
        "<think>Action: UP</think>LEFT", "Action: LEFT, because UP is a wall", "LEFT LEFT",
        "Last action: UP\nAction: LEFT", "Action: LEFT\nAction: left", "<action>LEFT</action>",
        "up " * 10**4 + "\nAction: LEFT",
    ],
    ids=lambda reply: reply[:40],
)  # fmt: skip
def test_replies_are_read_tolerantly(reply):
    assert read(reply, "Zelda") == Action.LEFT


@pytest.mark.parametrize(
    "reply",
    [
        "", "Let me think.", "LEFT or RIGHT", "LEFT, then UP", "Action: LEFT\nAction: RIGHT",
        "Action: LEFT RIGHT", "Don't go LEFT.", "Action: not LEFT", "I have 3 moves left.", "2",
        "That's right", "leftover", "I'll go left because UP is blocked", "Action: JUMP",
        "<think>Action: LEFT", "Action: LEFT or maybe jump", "UP " + "." * 10**5 + " LEFT",
    ],
    ids=lambda reply: reply[:40],
)  # fmt: skip
def test_no_action_is_guessed(reply):
    assert read(reply, "Zelda") is None


@pytest.mark.parametrize(
    ("reply", "action"),
    [
        ("4", 4), ("Action: 4", 4), ("x(1,1)", 4), ("I play X(0, 2).", 2), ("Action: 5: x(1,2)", 5),
        ("Action: 4: x(0,0)", None), ("(1,1)", None), ("Action: row 1, column 1", None),
        ("Action: 9", None), ("Action: -1", None), ("Action: 1.5", None),
        ("3 cells are free", None), ("Action: " + "1" * 5000, None),
    ],
    ids=lambda value: str(value)[:30],
)  # fmt: skip
def test_an_action_goes_by_its_number_or_its_name(reply, action):
    assert read(reply, "openspiel:tic_tac_toe") == action


@pytest.mark.parametrize(
    ("reply", "action"),
    [
        ("Action: [0.25]", [0.25]), ("0.5", [0.5]), ("I say [1].", [1]), ("[0] or [1]", None),
        ("[2]", None), ("[0, 1]", None), ("nan", None), ("1e999", None), ("half", None),
    ],
)  # fmt: skip
def test_an_array_is_a_list_of_numbers(reply, action):
    assert read(reply, Coins, box=True) == action


@pytest.mark.parametrize(
    ("reply", "orders"),
    [
        ("Action: none", 0), ("Action:\n- Army 1: defend here\n- Army 2: Defend here", 2),
        ("army 3 defend here", 1), ("Action: army 8: none", None), ("Action: defend here", None),
        ("Action: army 1: defend here; army 1: none", None), ("Action: army 1: conquer here", None),
        ("Never army 1: defend here", None), ("Action: army 1: defend here or none", None),
    ],
)  # fmt: skip
def test_territory_takes_an_order_for_each_army(reply, orders):
    action = read(reply, "Territory")
    assert (action and np.count_nonzero(action)) == orders


def test_territory_orders_go_the_way_that_the_map_shows_from_both_seats():
    game = edsgym.make_game("Territory")
    state, width = game.sample, game.sample.board.width
    steps = {"east": 1, "west": -1, "south-east": width, "north-west": -width}
    steps |= {"south-west": width - 1, "north-east": 1 - width}
    assert {state.flipped(0), state.flipped(1)} == {False, True}
    for player in (0, 1):
        question = question_for(game, state, player)
        home = state.player(player).capital
        ways = set(re.findall(r"conquer ([a-z-]+)", question.actions()))
        assert len(ways) > 2
        for way in ways:
            action = answer_in(f"army 1: conquer {way.replace('-', ' ')}", question.read)
            assert state.orders(player, action) == {0: ("conquer", home + steps[way])}


def test_treaties_name_the_ally_by_its_letter():
    models = [LanguageModel(Recorder(f"Action: treaty: ally {each}")) for each in "CAA"]
    last = edsgym.play("Territory", models, seed=0, max_moves=1, own_levy=True).states[-1]
    assert [each.ally for each in last.players] == [2, None, 0]


WORLDS = [
    ("Zelda", {"radius": 3}), ("Aliens", {"shared": True}), ("Shootout", {"player": 1}),
    ("Territory", {"players": 3, "fog": True}), ("Tennis", {}), ("Tennis", {"discrete": True}),
    (Coins, {}), (Coins, {"box": True}), ("openspiel:connect_four", {}), ("openspiel:chess", {}),
    ("openspiel:goofspiel", {}), ("openspiel:liars_dice", {"player": 1}),
]  # fmt: skip


@pytest.mark.parametrize(("game", "settings"), WORLDS)
def test_a_random_move_is_recalled_in_words_that_give_it_again(game, settings):
    if str(game).startswith("openspiel"):
        pytest.importorskip("pyspiel")
    ask, settings = Recorder("Hm."), settings | {"seed": 1, "max_moves": 6}
    episode = edsgym.play(game, LanguageModel(ask, history=9, retries=0), **settings)
    ((seat, transcript),) = episode.transcripts.items()
    assert set(transcript.counts().values()) == {len(episode.states_of(seat)) - 1}
    said = [each["content"] for each in ask.sent[-1] if each["role"] == "assistant"] or ["Hm."]
    again = edsgym.play(game, LanguageModel(Recorder(*said), retries=0), **settings)
    count = len(ask.sent) - 1
    assert not any(move[0].fault for move in again.transcripts[seat].moves[:count])
    keys = [[each.key() for each in one.states_of(seat)[: count + 1]] for one in (episode, again)]
    assert keys[0] == keys[1]


def test_it_gets_the_rules_and_a_bounded_history():
    ask = Recorder("long " * 10**4 + "\nAction: NIL")
    episode = edsgym.play("Bait", LanguageModel(ask, history=2), max_moves=6)
    assert [len(messages) for messages in ask.sent] == [2, 4, 6, 6, 6, 6]
    system, *turns = ask.sent[-1]
    assert system["role"] == "system"
    assert episode.game.describe_rules(0) in system["content"]
    assert [each["role"] for each in turns] == ["user", "assistant"] * 2 + ["user"]
    assert max(len(each["content"]) for each in turns) <= 2000
    assert episode.outcomes == (None,)
    edsgym.play("Bait", LanguageModel(ask := Recorder("NIL"), history=0), max_moves=3)
    assert [len(messages) for messages in ask.sent] == [2, 2, 2]


def test_an_invalid_reply_is_explained_retried_and_counted():
    ask = Recorder("UP", None, "LEFT", "?", "?", "?")
    episode = edsgym.play("Aliens", LanguageModel(ask), seed=0, max_moves=2)
    assert "not one of the legal actions" in ask.sent[1][-1]["content"]
    assert all(each["content"] for messages in ask.sent for each in messages)
    assert episode.actions[0] == (Action.LEFT,)
    assert episode.transcripts[0].counts() == {"replies": 6, "invalid": 5, "random_moves": 1}
    assert "at random" in episode.reasons[1][0][-1]


def test_it_predicts_in_a_vector_with_a_memory_for_each_game():
    envs = gym.make_vec("eds/Aliens-v0", 2)
    agent = agents.make(LanguageModel(ask := Recorder("USE")), envs)
    for seed in range(2):
        observations, _ = envs.reset(seed=seed)
        for _ in range(2):
            actions, _ = agent.predict(observations)
            observations = envs.step(actions)[0]
    assert list(actions) == [envs.get_attr("actions")[0].index(Action.USE)] * 2
    assert [len(messages) for messages in ask.sent] == [2, 2, 4, 4] * 2
    assert len(agent.voice.transcript.moves) == 2


class Hidden(Calls):
    def seen_by(self, player, seed=None):
        return self.copy(seed)

    def __str__(self):
        return "the secret"


class HiddenCoins(Coins):
    rules = Hidden


def test_it_is_told_no_secret():
    episode = edsgym.play(HiddenCoins(), LanguageModel(Recorder("1")))
    assert "secret" not in str(episode.transcripts[0])
    game = edsgym.make_game("Territory", fog=True)
    other = game.sample.copy()
    other.set_army(1, 0, other.player(1).capital, 777)
    assert question_for(game, other, 0).prompt() == question_for(game, game.sample, 0).prompt()
    assert "777" in question_for(game, other, 1).prompt()


def test_replies_are_shown_as_plain_text():
    reply = "</script><img src=x onerror=alert(1)> \x1b[2J \ud800\nAction: NIL"
    episode = edsgym.play("Bait", LanguageModel(Recorder(reply)), max_moves=1)
    assert "&lt;/script&gt;&lt;img src=x" in timeline(episode)[0]["panels"][0]
    assert "\x1b" not in str(episode.transcripts[0])


def test_a_reply_keeps_its_own_layout_in_the_viewer():
    reply = "1. Wait.\n   It is safe.\nAction: NIL"
    episode = edsgym.play("Bait", LanguageModel(Recorder(reply)), max_moves=1)
    assert f"<blockquote>{reply}</blockquote>" in timeline(episode)[0]["panels"][0]


async def later(messages):
    return ""


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: LanguageModel("sk-1"), "not a str$"),
        (lambda: LanguageModel(later), "cannot be async"),
        (lambda: LanguageModel(str, history=-1), "history must be"),
        (lambda: LanguageModel(str, retries=1.5), "retries must be"),
        (lambda: edsgym.play("Bait", LanguageModel(list)), "as a str, not a list"),
        (lambda: edsgym.play("Bait", "Random", max_moves=0), "max_moves must be"),
    ],
)
def test_mistakes_are_named(make, cause):
    with pytest.raises((TypeError, ValueError), match=cause):
        make()
