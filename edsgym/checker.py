"""Checks that a game keeps the promises that environments and planners rely on."""

import copy
import random
from collections import Counter
from collections.abc import Collection, Hashable, Sequence
from typing import Any

import gymnasium as gym
import numpy as np
from gymnasium.utils.env_checker import data_equivalence

from edsgym._core.errors import GameError as GameError
from edsgym.game import Game
from edsgym.information_sets import known_to, leaked_secret
from edsgym.registry import make_game
from edsgym.reseeding import reseeded_copy
from edsgym.state import MEMBERS, State

MOST_TICKS = 1_100_000
RANDOM_STEPS = 12  # once reseeding has changed so many steps, a seeded copy must change one too
MOST_KEYS = 2000  # the states that are kept, to find others with their keys
KEY_TRIALS = 30  # the pairs of states with one key that are played on
LONGEST_TRIAL = 300  # the ticks for which a pair, or the script, plays
OBSERVED_MOVES = 8  # the most past moves that an observation is taken to show


def check_game(game: Any, episodes: int = 5) -> None:
    """Check a game, or an id, and raise `GameError` at the first fault.

    It plays random episodes, and then one as a script would, with the members of `State` alone.
    """
    game = make_game(game)
    for name in ("observation_space", "action_space"):
        _expect(isinstance(getattr(game, name, None), gym.Space), game, f"it needs an {name}")
    _expect(not getattr(game.action_space, "start", np.zeros(1)).any(), game, "actions start at 0")
    changed_steps: Counter[str] = Counter()
    keys = _Keys(game)
    for seed in range(episodes):
        _check_episode(game, seed, changed_steps, keys)
    _check_script(game)
    for name in ("copy", "seen_by") if changed_steps["reseeded"] >= RANDOM_STEPS else ():
        _expect(changed_steps[name], game, f"given a seed, {name} must reseed the generator")
    if not game.engine_part.trusted and (leak := leaked_secret(game, _legal_action)):
        raise GameError(f"{game.name}: seen_by must guess at what a player cannot know, and {leak}")


def _expect(holds: object, game: Game, promise: str) -> None:
    if not holds:
        raise GameError(f"{game.name}: {promise}")


def _check_episode(game: Game, seed: int, changed_steps: Counter[str], keys: "_Keys") -> None:
    state, again = (game.new_state(np.random.default_rng(seed)) for _ in range(2))
    _expect(state is not again, game, "new_state must return a new state each time")
    _check_members(game, state)
    space = copy.deepcopy(game.action_space)
    space.seed(seed)
    _check_position(game, state)
    while state.movers and state.tick < MOST_TICKS:
        actions = [_legal_action(game, state, player, space) for player in state.movers]
        key, tick, exact = state.key(), state.tick, state.copy()
        seen = _observations(game, state)
        kept = copy.deepcopy(seen)

        _try_any_actions(game, state.copy(seed + tick), space)
        _expect_unchanged(game, state, key, kept)
        trials = {
            "copy": state.copy(seed + tick),
            "seen_by": state.seen_by(state.movers[0], seed + tick),
            "reseeded": reseeded_copy(state, seed + tick),
        }
        _expect(trials["seen_by"] is not state, game, "seen_by must return a copy")
        for player in state.movers:
            _check_guess(game, state, player, seed + tick)
        before = state.copy() if keys.has_room else None
        for trial in (exact, *trials.values()):
            trial.apply(*actions)
            _expect_unchanged(game, state, key, kept)

        state.apply(*actions)
        again.apply(*actions)
        _expect(state.tick == tick + 1, game, "apply must add 1 to tick")
        _check_position(game, state)
        _expect(data_equivalence(seen, kept), game, "observe must return a new array")
        now = _observations(game, state)
        for other, promise in (
            (again, "a seed must repeat an episode"),
            (exact, "copy() must be exact"),
        ):
            alike = other.key() == state.key() and _shows(game, other, now)
            _expect(alike, game, f"{promise}; is all chance drawn from the rng of new_state?")
        changed = not data_equivalence(now, kept)
        _expect(state.key() != key or not changed, game, "key() misses a change that is observed")
        if before is not None:
            keys.check_after(before, space)
        changed_steps.update(name for name, each in trials.items() if each.key() != state.key())
    _expect(not state.movers, game, f"a random episode has not ended in {MOST_TICKS:,} ticks")
    _expect(all(state.outcomes), game, "at the end, each player needs an outcome")


def _check_members(game: Game, state: Any) -> None:
    for name in MEMBERS:
        _expect(hasattr(state, name), game, f"its state needs the attribute {name}")
    promise = f"its state must be an edsgym.State, and not a {type(state).__name__}"
    _expect(isinstance(state, State), game, promise)


def _check_script(game: Game) -> None:
    """Play every seat as a script, and see that the game takes listed actions as `apply` does."""
    state, rng = game.new_state(np.random.default_rng(0)), random.Random(0)
    while state.movers and state.tick < LONGEST_TRIAL:
        try:
            chosen = [
                _scripted_action(game, state.seen_by(player, state.tick), player, rng)
                for player in state.movers
            ]
        except NotImplementedError:
            if type(state).legal_actions is State.legal_actions:  # as with continuous actions
                return
            raise
        expected = state.copy()
        expected.apply(*chosen)
        state.apply(*(game.checked(game.env_part.as_listed(action)) for action in chosen))
        promise = f"the game must take what legal_actions lists, and plays {chosen} differently"
        _expect(state.key() == expected.key(), game, promise)


def _scripted_action(game: Game, state: Any, player: int, rng: random.Random) -> Any:
    """Choose a listed action, and try it out on a copy with every member that a script may use."""
    trial = state.copy()
    for each in (state, trial):
        _check_members(game, each)
    if isinstance(state, Hashable):  # a dataclass is not, as it has an equality of its own
        alike = trial == state and hash(trial) == hash(state)
        _expect(alike, game, "a copy must equal its source, and have the same hash")
    length = state.turn_length
    _expect(length >= 1, game, f"turn_length is 1 or more, not {length!r}")
    seen = state.observe(player)
    _expect(seen in game.observation_space, game, f"{seen!r} is not in {game.observation_space}")
    actions = {}
    for mover in state.movers:
        legal = state.legal_actions(mover)
        legal = legal if isinstance(legal, Sequence) else list(legal)
        _expect(legal, game, "a mover has no action")
        actions[mover] = rng.choice(legal)
    trial.apply(*actions.values())
    _check_position(game, trial)
    return actions[player]


def _check_guess(game: Game, state: Any, player: int, seed: int) -> None:
    guess = state.seen_by(player, seed)
    known, guessed = (known_to(game, each, player) for each in (state, guess))
    for name in known:
        promise = f"seen_by must keep what its player knows, and changed player {player}'s {name}"
        _expect(data_equivalence(known[name], guessed[name]), game, promise)
    alike = guess.key() == state.seen_by(player, seed).key()
    _expect(alike, game, "a seed must repeat the guesses of seen_by")


class _Keys:
    """Plays on from states that look different and have one key, to see that they end alike."""

    def __init__(self, game: Game) -> None:
        self.game, self.trials = game, 0 if game.engine_part.trusted else KEY_TRIALS
        self.states: dict[Hashable, Any] = {}

    @property
    def has_room(self) -> bool:
        return self.trials > 0 and len(self.states) < MOST_KEYS

    def check_after(self, state: Any, space: gym.Space[Any]) -> None:
        """Try other moves from the state, as random episodes seldom meet."""
        for _ in range(2):
            after = state.copy()
            after.apply(*(_legal_action(self.game, state, each, space) for each in state.movers))
            other = self.states.setdefault((after.tick, key := after.key()), after)
            if self.trials and not _shows(self.game, after, _observations(self.game, other)):
                self.trials -= 1
                promise = f"key() is {key!r:.100} for states with different futures"
                _expect(self._end_alike(after, other, space), self.game, promise)

    def _end_alike(self, one: Any, other: Any, space: gym.Space[Any]) -> bool:
        """Play the same moves in both, and tell whether they go the same way.

        Observations count only after a few moves, as they may show past ones that a key leaves out.
        """
        game, start = self.game, one.tick
        pair = one, other = [reseeded_copy(each, self.trials) for each in (one, other)]
        lead = np.subtract(one.scores, other.scores)
        while True:
            first, second = (
                [list(each.movers), list(each.outcomes)]
                + [game.action_mask(each, player) for player in each.movers]
                for each in pair
            )
            same_rewards = np.allclose(np.subtract(one.scores, other.scores), lead)
            if not (data_equivalence(first, second) and same_rewards):
                return False
            if not one.movers or one.tick >= start + LONGEST_TRIAL:
                too_soon = one.tick < start + OBSERVED_MOVES
                return too_soon or _shows(game, one, _observations(game, other))
            actions = [_legal_action(game, one, player, space) for player in one.movers]
            for each in pair:
                each.apply(*actions)


def _observations(game: Game, state: Any) -> list[Any]:
    return [game.observe(state, player) for player in range(game.players)]


def _check_position(game: Game, state: Any) -> None:
    for name in ("movers", "outcomes", "scores"):
        value = getattr(state, name)
        _expect(isinstance(value, Collection), game, f"{name} is a tuple or a list, not {value!r}")
    players, movers = range(game.players), list(state.movers)
    outcomes, scores = list(state.outcomes), list(state.scores)
    for name, values in {"outcomes": outcomes, "scores": scores}.items():
        promise = f"players is {game.players}, and {name} needs one for each, not {values}"
        _expect(len(values) == game.players, game, promise)
    _expect(state.over != bool(movers), game, "over must be true when nobody is to move")
    _expect(movers == sorted(set(movers) & set(players)), game, f"movers cannot be {movers}")
    _expect(game.simultaneous or len(movers) < 2, game, "several movers need simultaneous = True")
    _expect({None, "win", "loss", "draw"} >= set(outcomes), game, f"outcomes cannot be {outcomes}")
    _expect(not any(outcomes[player] for player in movers), game, "a mover has an outcome")
    _expect(np.isfinite(scores).all(), game, f"scores cannot be {scores}")
    key = state.key()
    _expect(_is_plain(key), game, f"a key is bytes, a number or a tuple of those, not {key!r}")
    _expect(key == state.copy().key(), game, "a copy must have the same key")
    for player in players:
        seen = game.observe(state, player)
        _expect(
            seen in game.observation_space, game, f"{seen!r} is not in {game.observation_space}"
        )


def _is_plain(key: Any) -> bool:
    if isinstance(key, tuple):
        return all(map(_is_plain, key))
    return isinstance(key, Hashable) and " at 0x" not in repr(key)


def _legal_action(game: Game, state: Any, player: int, space: gym.Space[Any]) -> Any:
    if not isinstance(space, gym.spaces.Discrete):
        return game.checked(space.sample())
    if type(game).action_mask is Game.action_mask:
        legal = list(state.legal_actions(player))
        fit = all(each in range(space.n) and np.asarray(each).dtype != bool for each in legal)
        _expect(fit, game, f"legal_actions gives numbers from 0 to {space.n - 1}, not {legal}")
    mask = np.asarray(game.action_mask(state, player))
    _expect(mask.any(), game, "a mover has no action")
    return game.checked(space.sample(mask.view(np.int8)))


def _try_any_actions(game: Game, state: Any, space: gym.Space[Any]) -> None:
    actions = [game.checked(space.sample()) for _ in state.movers]
    try:
        state.apply(*actions)
    except Exception as error:
        promise = "apply must take any action of the space, legal or not"
        raise GameError(f"{game.name}: {promise}, and {actions} raised {error!r}") from error


def _expect_unchanged(game: Game, state: Any, key: Hashable, seen: list[Any]) -> None:
    _expect(state.key() == key and _shows(game, state, seen), game, "a copy changed its source")


def _shows(game: Game, state: Any, observations: list[Any]) -> bool:
    return all(data_equivalence(game.observe(state, n), one) for n, one in enumerate(observations))
