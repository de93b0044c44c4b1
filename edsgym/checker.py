"""Checks that a game keeps the promises that environments and planners rely on."""

import copy
from typing import Any

import gymnasium as gym
import numpy as np
from gymnasium.utils.env_checker import data_equivalence

from edsgym.game import Game
from edsgym.registry import make_game

MOST_TICKS = 1_100_000


class GameError(ValueError):
    """A game that breaks a promise of `edsgym.Game` or `edsgym.State`."""


def check_game(game: Any, episodes: int = 5) -> None:
    """Play random episodes of a game, or of an id, and raise `GameError` at the first fault."""
    game = make_game(game)
    for name in ("observation_space", "action_space"):
        _expect(isinstance(getattr(game, name, None), gym.Space), game, f"it needs an {name}")
    _expect(not getattr(game.action_space, "start", np.zeros(1)).any(), game, "actions start at 0")
    for seed in range(episodes):
        _check_episode(game, seed)


def _expect(holds: object, game: Game, promise: str) -> None:
    if not holds:
        raise GameError(f"{game.name}: {promise}")


def _check_episode(game: Game, seed: int) -> None:
    state, again = (game.new_state(np.random.default_rng(seed)) for _ in range(2))
    for name in ("tick", "movers", "outcomes"):
        _expect(hasattr(state, name), game, f"its state needs the attribute {name}")
    space = copy.deepcopy(game.action_space)
    space.seed(seed)
    while state.movers and state.tick < MOST_TICKS:
        _check_position(game, state)
        masks = [game.action_mask(state, player) for player in state.movers]
        if not isinstance(space, gym.spaces.Discrete):
            masks = [None] * len(masks)
        _expect(all(mask is None or mask.any() for mask in masks), game, "a mover has no action")
        actions = [
            game.checked(space.sample(None if mask is None else mask.view(np.int8)))
            for mask in masks
        ]
        key, tick, exact = state.key(), state.tick, state.copy()
        seen = [game.observe(state, player) for player in range(game.players)]
        kept = copy.deepcopy(seen)

        for trial in (state.copy(seed + tick), state.seen_by(state.movers[0], seed + tick)):
            _try_any_actions(game, trial, space)
        exact.apply(*actions)
        _expect(_shows(game, state, kept) and state.key() == key, game, "a copy changed its source")

        state.apply(*actions)
        again.apply(*actions)
        _expect(state.tick == tick + 1, game, "apply must add 1 to tick")
        _expect(data_equivalence(seen, kept), game, "observe must return a new array")
        now = [game.observe(state, player) for player in range(game.players)]
        _expect(again == state and _shows(game, again, now), game, "a seed must repeat an episode")
        _expect(exact == state and _shows(game, exact, now), game, "copy() must be exact")
        changed = not data_equivalence(now, kept)
        _expect(state.key() != key or not changed, game, "key() misses a change that is observed")
    _expect(not state.movers, game, f"a random episode has not ended in {MOST_TICKS:,} ticks")
    _check_position(game, state)
    _expect(all(state.outcomes), game, "at the end, each player needs an outcome")


def _check_position(game: Game, state: Any) -> None:
    players, movers = range(game.players), list(state.movers)
    _expect(movers == sorted(set(movers) & set(players)), game, f"movers cannot be {movers}")
    _expect(game.simultaneous or len(movers) < 2, game, "several movers need simultaneous = True")
    outcomes, scores = list(state.outcomes), list(state.scores)
    _expect(len(outcomes) == len(scores) == game.players, game, "each player needs an outcome")
    _expect({None, "win", "loss", "draw"} >= set(outcomes), game, f"outcomes cannot be {outcomes}")
    _expect(not any(outcomes[player] for player in movers), game, "a mover has an outcome")
    _expect(np.isfinite(scores).all(), game, f"scores cannot be {scores}")
    _expect(" at 0x" not in repr(state.key()), game, "a key is bytes, a number or a tuple of those")
    _expect(hash(state) == hash(state.copy()), game, "a copy must have the same key")
    for player in players:
        inside = game.observation_space.contains(game.observe(state, player))
        _expect(inside, game, f"an observation is not in {game.observation_space}")


def _try_any_actions(game: Game, state: Any, space: gym.Space[Any]) -> None:
    actions = [game.checked(space.sample()) for _ in state.movers]
    try:
        state.apply(*actions)
    except Exception as error:
        promise = "apply must take any action of the space, legal or not"
        raise GameError(f"{game.name}: {promise}, and {actions} raised {error!r}") from error


def _shows(game: Game, state: Any, observations: list[Any]) -> bool:
    return all(data_equivalence(game.observe(state, n), one) for n, one in enumerate(observations))
