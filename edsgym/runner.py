"""The one loop that plays an episode, for `play`, commands, tournaments, lessons and `watch`."""

import contextlib
import math
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from gymnasium.utils import seeding

from edsgym._core.errors import GameError
from edsgym._core.opinion import Opinion
from edsgym.episode import Episode
from edsgym.game import Game, Situation
from edsgym.parts import Json
from edsgym.players import Player
from edsgym.players.voice import listed_opinion
from edsgym.reseeding import global_generators_seeded
from edsgym.transcript import Transcript

MOST_MOVES = 30_000  # of one player; Atari's usual limit is 27,000
_new = tuple.__new__  # which takes a third of the time of a named tuple's constructor


class Stop(Exception):
    """A player raises this to end the episode where it stands, with the reason."""


class CallbackPlayer(Player):
    """A function that is given the real situation, as only edsgym's own code may be."""

    uses_seed = False

    def __init__(self, choose: Callable[[Situation], Any], name: str = "Player") -> None:
        self.source, self._label = choose, name  # it needs no generator, which is slow to make

    def act(self, now: Situation, observation: Any = None) -> Any:
        return self.source(now)


@dataclass
class Runner:
    """Plays a game between players, who are given by seat.

    Attributes:
        seat: that of the agent, if there is one. The episode then ends when its game does.
        in_space: the seats whose actions pass through the action space, as they would on their
            way to an environment. `moves` keeps them in that form, which JSON can hold.
        explained: the seats whose opinions and reasons are kept.
        keeps_states: without this, an episode's `states` has only the latest.
        on_turn: called with a seat before its player's code runs, and with None after.
        most_moves: of one player, after which the episode is stopped. By default it is the game's
            `longest_episode`, but no less than `MOST_MOVES`.
        seeds_globals: whether the global random generators are seeded for an episode. Episodes
            that are played at the same time cannot have that.
    """

    game: Game
    players: Sequence[Player]
    seat: int | None = None
    in_space: Collection[int] = ()
    explained: Collection[int] = ()
    keeps_states: bool = True
    on_turn: Callable[[int | None], None] = bool  # type: ignore[assignment]
    most_moves: int | None = None
    seeds_globals: bool = True
    moves: dict[int, list[Json]] = field(default_factory=dict, init=False)

    def start(self, seed: int) -> Any:
        """The first state, with every player ready, as after an environment's reset."""
        generator = seeding.np_random(seed)[0]
        word = next_word(generator)
        state = self.game.engine_part.first_state(generator, {})
        agent = min(self.in_space, default=0) if self.seat is None else self.seat
        for seat, player in enumerate(self.players):  # an environment counts only the others
            self.on_turn(seat)
            player.begin(word + seat - (seat > agent), generator)
        self.on_turn(None)
        return state

    def play(self, seed: int | None = None, state: Any = None) -> Episode:
        """A whole episode: that of a seed, or the rest of one from a state, which is stepped."""
        *_, episode = self.steps(seed, state)
        return episode

    def steps(self, seed: int | None = None, state: Any = None) -> Iterator[Episode]:
        """As `play`, but it gives the episode at the start and after each step, for a listener."""
        with contextlib.ExitStack() as stack:
            if seed is not None:
                if self.seeds_globals:  # for players that use them
                    stack.enter_context(global_generators_seeded(seed))
                state = self.start(seed)
            names = [player.name for player in self.players]
            unique = (f"{n} {seat}" if names.count(n) > 1 else n for seat, n in enumerate(names))
            episode = Episode(self.game, tuple(unique), seed, [state])
            for seat, player in enumerate(self.players):
                if isinstance(kept := getattr(player.source, "transcript", None), Transcript):
                    episode.transcripts[seat] = kept
            yield episode
            try:
                yield from self._plies(episode, state)
            except Stop as reason:
                episode.stopped = str(reason) or "it was stopped"
            expect_sound(self.game, state)
            for seat, player in enumerate(self.players):
                self.on_turn(seat)
                player.notice(Situation(self.game, state, seat))
            self.on_turn(None)

    def _plies(self, episode: Episode, state: Any) -> Iterator[Episode]:
        game, watched, on_turn, keeps = self.game, self.seat, self.on_turn, self.keeps_states
        acts, checked = [player.act for player in self.players], game.checked
        last: list[Any] = [None] * len(acts)
        counts, most = [0] * len(acts), self.most_moves or most_moves(game)
        self.moves = {seat: [] for seat in self.in_space}
        while (movers := state.movers) and (watched is None or not state.outcomes[watched]):
            movers, actions, moves = tuple(movers), [], {}
            for seat in movers:
                if counts[seat] == self.most_moves:
                    raise Stop(f"a player has made the {most:,} moves that were allowed")
                if counts[seat] == most:
                    cure = "a game that takes longer must give its longest_episode"
                    raise Stop(f"no end after {most:,} moves of one player; {cure}")
                counts[seat] += 1
                on_turn(seat)
                action = checked(acts[seat](_new(Situation, (game, state, seat, 0, last[seat]))))
                if seat in self.moves:
                    moves[seat] = game.env_part.in_space(state, seat, action)
                    action = checked(moves[seat])
                last[seat] = action
                actions.append(action)
            opinions = self._opinions(movers) if self.explained else (None,) * len(movers)
            reasons = self._reasons(movers) if self.explained else ((),) * len(movers)
            on_turn(None)
            before = keeps and state.copy()
            state.apply(*actions)
            if keeps:
                episode.states.insert(-1, before)
            for seat, move in moves.items():
                self.moves[seat].append(move if type(move) is int else np.asarray(move).tolist())
            episode.movers.append(movers)
            episode.actions.append(tuple(actions))
            episode.opinions.append(opinions)
            episode.reasons.append(reasons)
            yield episode

    def _opinions(self, movers: tuple[int, ...]) -> tuple[Opinion | None, ...]:
        said = (self.players[n].explanation() if n in self.explained else None for n in movers)
        return tuple(each and listed_opinion(each, self.game) for each in said)

    def _reasons(self, movers: tuple[int, ...]) -> tuple[Sequence[str], ...]:
        return tuple(reasons_of(self.players[n]) if n in self.explained else () for n in movers)


def reasons_of(player: Player) -> Sequence[str]:
    """The lines that the `last_reasons()` of a player's source gives, if it has that method."""
    found = getattr(player.source, "last_reasons", str)() or ()
    return found.splitlines() if isinstance(found, str) else list(map(str, found))


def most_moves(game: Game) -> int:
    """The moves of one player after which an episode is taken to be endless."""
    return max(game.longest_episode or 0, MOST_MOVES)


def next_word(generator: np.random.Generator) -> int:
    """The generator's next draw, which seeds the players and is left for the game to make."""
    bits = generator.bit_generator
    before, word = bits.state, int(bits.random_raw())
    bits.state = before
    return word


def expect_sound(game: Game, state: Any) -> None:
    """Refuse a score or an outcome that a world may not give."""
    at = f"at tick {state.tick}"
    for score in state.scores:
        if not math.isfinite(score):
            raise GameError(f"{game.name} gives the score {score} {at}; a score is a finite number")
    for outcome in state.outcomes:
        known = isinstance(outcome, str) and outcome in ("win", "loss", "draw")
        if not known and (outcome is not None or not state.movers):
            raise GameError(
                f"{game.name} gives the outcome {outcome!r} {at}; an outcome is 'win', 'loss' or "
                "'draw', or None while that player still plays"
            )
