"""Small games whose answers are known. Each refuses an illegal move."""

import copy
import functools
import itertools
import math
import random

import gymnasium as gym

import edsgym
from edsgym.agents import Budget, View
from edsgym.players.parser import named


class Small(edsgym.State):
    """All that a state holds is immutable."""

    tick, movers, outcomes, moves = 0, (0,), (None, None), ()

    def apply(self, *actions):
        for player, action in zip(self.movers, actions, strict=True):
            assert action in self.legal_actions(player), "an illegal move was simulated"
        self.tick, self.moves = self.tick + 1, self.moves + actions
        self.play(*actions)

    def copy(self, seed=None):
        return copy.copy(self)

    def key(self):
        return self.moves

    def observe(self, player):
        return 0

    def pay(self, chips):
        """End a game for two, in which the first player gains so much."""
        self.movers, self.scores = (), (chips, -chips)
        self.outcomes = tuple("win" if n > 0 else "loss" if n < 0 else "draw" for n in self.scores)

    def after(self, *actions):
        state = self.copy()
        for action in actions:
            state.apply(action)
        return state


class World(edsgym.Game):
    observation_space = gym.spaces.Discrete(1)

    def __init__(self, first, actions):
        self.first, self.action_space = first, gym.spaces.Discrete(actions)
        self.players = len(first.outcomes)

    def new_state(self, rng):
        return self.first.copy()


def opinion(voice, state, steps=2000, seed=0, player=None):
    """What a voice, or a new one of that name, says for the mover."""
    game, player = World(state, state.actions), state.movers[0] if player is None else player
    view = View(game.forward_model(state, player), seed, game)
    return (named(voice) if isinstance(voice, str) else voice).opinion(view, Budget(steps))


@functools.cache
def lines_through(size, cell):
    """The lines of three on a square board."""
    lines = [
        [(x + n * dx, y + n * dy) for n in range(3)]
        for x, y in itertools.product(range(size), repeat=2)
        for dx, dy in ((1, 0), (0, 1), (1, 1), (1, -1))
    ]
    inside = [line for line in lines if all(0 <= n < size for n in line[2])]
    cells = [[y * size + x for x, y in line] for line in inside]
    return [line for line in cells if cell in line]


class ThreeInARow(Small):
    """Tic-tac-toe, or the same for more players on a larger board."""

    def __init__(self, size=3, players=2):
        self.size, self.actions = size, size * size
        self.board, self.outcomes = (None,) * self.actions, (None,) * players

    def legal_actions(self, player):
        return [cell for cell, owner in enumerate(self.board) if owner is None]

    def play(self, cell):
        (player,), players = self.movers, range(len(self.outcomes))
        board = self.board = (*self.board[:cell], player, *self.board[cell + 1 :])
        self.movers = ((player + 1) % len(players),)
        if any(board[a] == board[b] == board[c] for a, b, c in lines_through(self.size, cell)):
            self.movers = ()
            self.outcomes = tuple("win" if each == player else "loss" for each in players)
        elif None not in board:
            self.movers, self.outcomes = (), ("draw",) * len(players)

    def key(self):
        return self.board


class Nim(Small):
    """Whoever takes the last match wins. An action is five times a heap, plus matches less one."""

    actions = 15

    def __init__(self, heaps):
        self.heaps = heaps

    def legal_actions(self, player):
        return [5 * heap + n for heap, count in enumerate(self.heaps) for n in range(count)]

    def play(self, action):
        heap, taken = action // 5, action % 5 + 1
        self.heaps = tuple(n - taken * (each == heap) for each, n in enumerate(self.heaps))
        if any(self.heaps):
            self.movers = (1 - self.movers[0],)
        else:
            self.pay(1 - 2 * self.movers[0])

    def key(self):
        return self.heaps, self.movers


@functools.cache
def perfect_moves(state):
    """What a game for two is worth to the mover, and the moves that keep that."""
    (player,), worths = state.movers, {}
    for action in state.legal_actions(player):
        after = state.after(action)
        worths[action] = after.scores[player] if after.over else -perfect_moves(after)[0]
    best = max(worths.values())
    return best, [action for action in worths if worths[action] == best]


def losses_to_perfect_play(name, seat, games):
    losses = 0
    for seed in range(games):
        voice, state, rng = named(name), ThreeInARow(), random.Random(seed)
        while not state.over:
            if state.movers == (seat,):
                state = state.after(opinion(voice, state, seed=rng.getrandbits(60)).action)
            else:
                state = state.after(rng.choice(perfect_moves(state)[1]))
        losses += state.outcomes[seat] == "loss"
    return losses


def won_nim_positions():
    heaps = itertools.product(range(4), range(5), range(6))
    return [Nim(each) for each in heaps if each[0] ^ each[1] ^ each[2]]


class Kuhn(Small):
    """Kuhn's poker. Action 0 checks or folds, and 1 bets or calls."""

    actions = 2

    def __init__(self, cards):
        self.cards = cards

    def legal_actions(self, player):
        return [0, 1]

    def play(self, action):
        showdown = 1 if self.cards[0] > self.cards[1] else -1
        ends = {(0, 0): showdown, (1, 0): 1, (0, 1, 0): -1}
        ends |= {(1, 1): 2 * showdown, (0, 1, 1): 2 * showdown}
        self.movers = (self.tick % 2,)
        if self.moves in ends:
            self.pay(ends[self.moves])

    def observe(self, player):
        return self.cards[player], self.moves

    def key(self):
        return self.cards, self.moves

    def seen_by(self, player, seed=None):
        guess, own = self.copy(), self.cards[player]
        other = (own + 1 + hash((seed, 0)) // 7 % 2) % 3
        guess.cards = (other, own) if player else (own, other)
        return guess


def kuhn_strategy(name, samples, steps=2000):
    """How often a new voice bets or calls, for each card and history."""
    strategy = {}
    for card, moves in itertools.product(range(3), [(), (0,), (1,), (0, 1)]):
        cards = (card, (card + 1) % 3)[:: -1 if len(moves) == 1 else 1]
        state = Kuhn(cards).after(*moves)
        bets = sum(opinion(name, state, steps, seed).action for seed in range(samples))
        strategy[card, moves] = bets / samples
    return strategy


def exploitability(strategy):
    """The mean, over the two seats, of what the best reply wins."""

    def best_reply(player, states):  # all that look alike to the player, with their chances
        first = states[0][0]
        if first.over:
            return sum(chance * state.scores[player] for state, chance in states)
        if first.movers == (player,):
            return max(best_reply(player, [(s.after(n), p) for s, p in states]) for n in (0, 1))
        bets = [(s, p, strategy[s.cards[1 - player], s.moves]) for s, p in states]
        return sum(
            best_reply(player, [(s.after(n), p * (bet if n else 1 - bet)) for s, p, bet in bets])
            for n in (0, 1)
        )

    deals = [Kuhn(cards) for cards in itertools.permutations(range(3), 2)]
    return sum(
        best_reply(player, [(deal, 1 / 12) for deal in deals if deal.cards[player] == card])
        for player, card in itertools.product(range(2), range(3))
    )


class Matrix(Small):
    """Both choose at once, and the first player gains what the table says."""

    movers = (0, 1)

    def __init__(self, table):
        self.table, self.actions = table, len(table)

    def legal_actions(self, player):
        return range(self.actions)

    def play(self, row, column):
        self.pay(self.table[row][column])


class Wager(Small):
    """Each action is (chance, chips then, chips otherwise), settled after `delay` idle moves."""

    def __init__(self, *wagers, delay=0):
        self.wagers, self.actions, self.delay = wagers, len(wagers), delay
        self.seed, self.chips = 0, None

    def legal_actions(self, player):
        return [0] if self.tick else range(self.actions)

    def play(self, action):
        if self.chips is None:
            chance, lucky, unlucky = self.wagers[action]
            self.chips = lucky if random.Random(self.seed).random() < chance else unlucky
        self.movers = (self.tick % 2,)
        if self.tick > self.delay:
            self.pay(self.chips)

    def copy(self, seed=None):
        twin = copy.copy(self)
        twin.seed = self.seed if seed is None else seed
        return twin

    def key(self):
        return self.moves, self.chips


def textbook_uct(state, steps, rng):
    """UCT as its paper has it, written apart from edsgym's search. Return its move."""
    visits, totals = {(): 0}, {}
    while steps > 0:
        trial, path, movers = state.copy(), (), []
        while not trial.over and path in visits:
            (player,) = trial.movers
            legal = trial.legal_actions(player)
            if new := [action for action in legal if (*path, action) not in visits]:
                action = rng.choice(new)
            else:
                reach = 2 * math.log(visits[path])
                bounds = {
                    n: totals[*path, n] / visits[*path, n] + math.sqrt(reach / visits[*path, n])
                    for n in legal
                }
                action = max(bounds, key=bounds.get)
            trial.apply(action)
            path, movers = (*path, action), [*movers, player]
        while not trial.over:
            trial.apply(rng.choice(trial.legal_actions(trial.movers[0])))
        steps, visits[()] = steps - (trial.tick - state.tick), visits[()] + 1
        for depth, player in enumerate(movers, 1):
            visits[path[:depth]] = visits.get(path[:depth], 0) + 1
            totals[path[:depth]] = totals.get(path[:depth], 0) + (trial.scores[player] + 1) / 2
    return max(state.legal_actions(state.movers[0]), key=lambda n: visits.get((n,), 0))


def winners_of_three(name, games, steps=2000):
    """For each game on five by five against two textbook UCTs: "voice", "UCT" or None."""
    for seed in range(games):
        voice, state, rng, seat = named(name), ThreeInARow(5, 3), random.Random(seed), seed % 3
        while not state.over:
            if state.movers == (seat,):
                state = state.after(opinion(voice, state, steps, rng.getrandbits(60)).action)
            else:
                state = state.after(textbook_uct(state, steps, rng))
        yield {"win": "voice", "loss": "UCT", "draw": None}[state.outcomes[seat]]
