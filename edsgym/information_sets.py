"""Finds states that a player cannot tell apart, and whether `seen_by` gives away which is real."""

import copy
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import chain
from typing import Any, NamedTuple

import gymnasium as gym
import numpy as np

from edsgym.game import Game
from edsgym.state import State

DEALS = 3000  # first states; among so many, two hands of five from 52 cards are likely to be equal
PLAYOUTS, DEPTH = 300, 12  # how many of those are played on, and for how many ticks
LINES = 10  # the seeds for their moves, which are few so that histories meet
PAIRS = 6  # the most that are tried for each player, tick and kind of pair
GUESSES = 16  # fair guesses match both of two states by a chance of at most 4 ** -GUESSES

Choose = Callable[[Game, Any, int, gym.Space[Any]], Any]  # a legal action for a state's player


class Pair(NamedTuple):
    """Two states that have shown the player the same all along."""

    player: int
    one: Any
    other: Any
    same_moves: bool  # whether the other players' were the same too


def known_to(game: Game, state: Any, player: int) -> dict[str, Any]:
    """Collect what an environment tells a player."""
    return {
        "observation": game.observe(state, player),
        "legal actions": game.action_mask(state, player),
        "score": float(state.scores[player]),
        "outcome": state.outcomes[player],
        "tick": int(state.tick),
        "turn": player in state.movers,
    }


def leaked_secret(game: Game, choose: Choose) -> str | None:
    """Say what `seen_by` shows a player that it cannot know, if anything is found.

    Others' moves may be public though no observation shows them, so they count as secrets only if
    `seen_by` never guesses at anything. A state with no `seen_by` of its own may hide things from
    learners alone, as a grid game's radius does, unless it deals to one player in private.
    """
    has_seen_by = type(game.sample).seen_by is not State.seen_by
    if not has_seen_by and game.players == 1:
        return None
    unguessed, ever_guesses = None, False
    for player, one, other, same_moves in chain(
        _pairs(game, choose, has_seen_by), _mixed_deals(game)
    ):
        real = [_facts(game, each, has_seen_by) for each in (one, other)]
        kept = {name for name in real[0] if real[0][name] != real[1].get(name, real[0][name])}
        for state, facts in zip((one, other), real, strict=True):
            for seed in range(GUESSES):
                guess = state.seen_by(player, seed)
                ever_guesses |= guess.key() != state.key()
                guessed = _facts(game, guess, has_seen_by)
                kept = {name for name in kept if guessed.get(name) == facts[name]}
        if kept:
            found = f"at tick {one.tick} it shows player {player} the real {min(kept)}"
            if same_moves:
                return found
            unguessed = unguessed or found
    return None if ever_guesses else unguessed


def _pairs(game: Game, choose: Choose, has_seen_by: bool) -> Iterator[Pair]:
    first: dict[Any, Any] = {}
    tried: Counter[Any] = Counter()
    numbers: dict[Any, int] = {}  # for each history of what a player has been shown
    space = copy.deepcopy(game.action_space)
    for deal in range(DEALS if has_seen_by else PLAYOUTS):
        state, moves = game.new_state(np.random.default_rng(deal)), list[Any]()
        histories = [0] * game.players
        space.seed(deal % LINES)
        for _ in range(DEPTH if has_seen_by and deal < PLAYOUTS else 1):
            if not state.movers:
                break
            for player in range(game.players):
                known = known_to(game, state, player), list(map(float, state.scores))
                histories[player] = numbers.setdefault(
                    (histories[player], _hashable(known)), len(numbers) + 1
                )
            for player in state.movers:
                own = tuple(move for move in moves if move[0] == player)
                for same_moves, made in ((True, tuple(moves)), (False, own)):
                    group, kind = (
                        (player, histories[player], made, same_moves),
                        (player, state.tick, same_moves),
                    )
                    if group not in first:
                        first[group] = state.copy()
                    elif tried[kind] < PAIRS and first[group].key() != state.key():
                        tried[kind] += 1
                        yield Pair(player, first[group], state, same_moves)
            actions = {player: choose(game, state, player, space) for player in state.movers}
            moves += [(player, _hashable(action)) for player, action in actions.items()]
            state.apply(*actions.values())


def _mixed_deals(game: Game) -> Iterator[Pair]:
    """Large hands never come twice, so give a first state one part of another, such as a hand."""
    one, other = (game.new_state(np.random.default_rng(deal)) for deal in range(2))
    for player in one.movers:
        if any(one.seen_by(player, seed).key() != one.key() for seed in range(GUESSES)):
            continue
        for name, part in getattr(other, "__dict__", {}).items():
            for seat in [None, *range(game.players)]:
                with suppress(Exception):  # the mixture need not be a state that can arise
                    mixed = one.copy()
                    if seat is None:
                        setattr(mixed, name, copy.deepcopy(part))
                    else:
                        getattr(mixed, name)[seat] = copy.deepcopy(part[seat])
                    known = [_hashable(known_to(game, each, player)) for each in (one, mixed)]
                    seen = [_facts(game, each, with_key=False) for each in (one, mixed)]
                    if known[0] == known[1] and seen[0] != seen[1] and mixed.key() != one.key():
                        yield Pair(player, one, mixed, same_moves=False)


def _facts(game: Game, state: Any, with_key: bool) -> dict[str, Any]:
    """Name each player's observation, and each part of the key."""
    seen = {f"observation of player {n}": game.observe(state, n) for n in range(game.players)}
    facts = {name: _hashable(observation) for name, observation in seen.items()}
    return facts | dict(_parts("key()", state.key()) if with_key else ())


def _parts(name: str, key: Any) -> Iterator[tuple[str, Any]]:
    if isinstance(key, tuple | bytes):
        for place, part in enumerate(key):
            yield from _parts(f"{name}[{place}]", part)
    else:
        yield name, key


def _hashable(value: Any) -> Any:
    """Make a value hashable, in a form that is equal for equal values."""
    if isinstance(value, dict):
        value = list(value.values())
    if isinstance(value, list | tuple):
        return tuple(map(_hashable, value))
    return value.tobytes() if isinstance(value, np.ndarray) else value
