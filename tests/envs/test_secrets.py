"""A view holds nothing that its player cannot know, and the checker holds a world to that."""

import gymnasium as gym
import numpy as np
import pytest

import edsgym
from edsgym import agents
from edsgym.envs.single import GameEnv


class Hands(edsgym.State):
    """Each plays its two cards, and the higher card takes the trick. A last card is never dealt."""

    def __init__(self, rng, size):
        self.rng, self.size, cards = rng, size, rng.permutation(size).tolist()
        self.hands, self.spare = [sorted(cards[:2]), sorted(cards[2:4])], cards[4]
        self.tick, self.table, self.scores = 0, [], [0, 0]

    movers = property(lambda self: [self.tick % 2] if self.tick < 4 else [])

    @property
    def outcomes(self):
        lead = np.sign(self.scores[0] - self.scores[1])
        return [None if self.movers else ["draw", "win", "loss"][n] for n in (lead, -lead)]

    def legal_actions(self, player):
        return self.hands[player]

    def apply(self, card):
        hand = self.hands[self.tick % 2]
        self.table.append(hand.pop(hand.index(card) if card in hand else 0))
        self.tick += 1
        if self.tick % 2 == 0:
            self.scores[self.table[-1] > self.table[-2]] += 1

    def observe(self, player):
        return np.array(
            [
                [n in cards for n in range(self.size)]
                for cards in (self.hands[player], self.table, self.table[-1:])
            ],
            np.int8,
        )

    def key(self):
        return *map(tuple, self.hands), self.spare, tuple(self.table)

    def seen_by(self, player, seed=None):
        guess = self.copy(seed)
        unseen = sorted({*range(self.size)} - {*self.hands[player], *self.table})
        guess.spare, *cards = guess.rng.permutation(unseen).tolist()
        guess.hands[1 - player] = sorted(cards[: len(self.hands[1 - player])])
        return guess


class Tricks(edsgym.Game):
    players = 2

    def __init__(self, rules=Hands, size=8):
        self.rules, self.size, self.action_space = rules, size, gym.spaces.Discrete(size)
        self.observation_space = gym.spaces.Box(0, 1, (3, size), np.int8)

    def new_state(self, rng):
        return self.rules(rng, self.size)


def shown(env, ask):
    """What a voice finds in its view of the environment's state."""
    found = []

    def voice(view, budget):
        found.append(ask(view))
        return view.actions[0]

    agents.make(voice, env, seed=0).predict(None)
    return found


def everything(view):
    after = view.copy()
    after.step(view.actions[0])
    return [
        (each.key(), each.position, each.cell, each.actions, each.score, each.sprites())
        for each in (view, view.copy(), after)
    ]


def test_a_view_does_not_tell_hidden_cards_apart():
    env, found = GameEnv(Tricks), []
    for theirs, spare in [([2, 3], 4), ([5, 7], 6)]:
        env.reset(seed=0)
        env.state.hands, env.state.spare = [[0, 1], theirs], spare
        found.append(shown(env, everything))
    assert found[0] == found[1]


def test_a_copy_of_a_view_takes_the_actions_that_the_view_lists():
    def reply(root):
        view = root.copy()
        view.step(view.actions[0])
        card, other = view.actions[-1], view.copy()
        other.step(card)
        return other.observation()[1, card]

    env = GameEnv(Tricks)
    for seed in range(20):
        env.reset(seed=seed)
        assert shown(env, reply) == [1]


@pytest.mark.slow
@pytest.mark.parametrize("size", [5, 8, 52])
def test_a_right_card_game_passes(size):
    edsgym.check_game(Tricks(size=size))


def keeping(name):
    def seen_by(self, player, seed=None):
        guess = Hands.seen_by(self, player, seed)
        setattr(guess, name, getattr(self.copy(), name))
        return guess

    return seen_by


def only_for_the_first(self, player, seed=None):
    return self.copy(seed) if player else Hands.seen_by(self, player, seed)


def unseeded(self, player, seed=None):
    return Hands.seen_by(self, player, int(np.random.default_rng().integers(2**32)))


@pytest.mark.parametrize(
    ("method", "slip", "message"),
    [
        ("seen_by", lambda self, player, seed=None: self.copy(seed), "must guess"),
        ("seen_by", edsgym.State.seen_by, "must guess"),
        ("seen_by", keeping("hands"), "must guess"),
        ("seen_by", keeping("spare"), r"the real key\(\)\[2\]"),
        ("seen_by", only_for_the_first, "shows player 1"),
        ("seen_by", lambda self, player, seed=None: Hands.seen_by(self, 1 - player, seed), "keep"),
        ("seen_by", unseeded, "a seed must repeat the guesses"),
        ("key", lambda self: self.tick, "different futures"),
        ("key", lambda self: (self.tick, *self.scores), "different futures"),
    ],
)
def test_the_checker_finds_a_slip_in_a_card_game(method, slip, message):
    with pytest.raises(edsgym.GameError, match=message):
        edsgym.check_game(Tricks(type("Slip", (Hands,), {method: slip})))


@pytest.mark.slow
def test_the_checker_finds_a_key_that_is_only_the_tick_in_connect_four(monkeypatch):
    from worlds import connect_four

    position, game = connect_four.Position, connect_four.ConnectFour()
    monkeypatch.setattr(position, "seen_by", lambda self, player, seed=None: self.copy(seed))
    edsgym.check_game(game)  # which has no secret to keep
    monkeypatch.setattr(position, "key", lambda self: self.tick)
    with pytest.raises(edsgym.GameError, match="different futures"):
        edsgym.check_game(game)


class Large(Hands):
    def __init__(self, rng, size):
        super().__init__(rng, size)
        self.hands = np.sort(rng.permutation(size)[:26].reshape(2, 13)).tolist()


@pytest.mark.slow
@pytest.mark.parametrize(
    "slip", [lambda self, player, seed=None: self.copy(seed), edsgym.State.seen_by]
)
def test_the_checker_finds_a_kept_hand_that_is_never_dealt_twice(slip):
    edsgym.check_game(Tricks(Large, 52))
    with pytest.raises(edsgym.GameError, match="must guess"):
        edsgym.check_game(Tricks(type("Slip", (Large,), {"seen_by": slip}), 52))


def test_a_tennis_view_does_not_tell_where_the_opponent_runs():
    game = edsgym.make_game("Tennis")
    state = game.match(0)
    while state.decision != "recover":
        state.apply(8)
    keys = set()
    for destination in (1, 15):
        (after := state.copy()).apply(destination)
        keys.add((after.key(), agents.View(game.forward_model(after, after.player)).key()))
    assert [len(set(each)) for each in zip(*keys, strict=True)] == [2, 1]
