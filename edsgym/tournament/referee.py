"""Plays one match, and keeps a player's faults to its own row."""

import functools
import json
import pickle
import threading
import time
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field
from typing import IO, Any, NamedTuple

from edsgym._core.opinion import Budget, Opinion
from edsgym.agents.language_model.player import FROM_ASK, LanguageModel
from edsgym.checker import GameError
from edsgym.episode import Episode
from edsgym.opened import Opened, listening
from edsgym.parts import Json, overrides
from edsgym.players.base import Player
from edsgym.playing import runner_of
from edsgym.runner import Runner
from edsgym.setups import Setup
from edsgym.tournament.entrants import Contestant
from edsgym.tournament.opinions import pack_opinions
from edsgym.tournament.table import FAILED, STOPPED, VOID, Key, Row
from edsgym.transcript import Transcript

Result = tuple[Row, dict[str, Json]]

_INTERVAL = 0.01  # seconds
_COPYING = threading.Lock()


class Match(NamedTuple):
    """One episode to play. It holds all that a worker needs, so a worker reads no file."""

    key: Key
    game: Any  # pickled, if it can be
    setup: Setup
    seed: int  # the same for every agent, so that they meet the same random numbers
    players: list[Contestant | bytes]  # the agent and any rival, each pickled if it can be
    budgets: list[Budget]  # theirs
    seeds: tuple[int, int]  # theirs
    keeps_opinions: bool
    lists_files: bool  # as it runs code of the user's
    timeout: float  # for a move, in seconds
    max_moves: int | None
    is_built_in: bool  # its world and all its players

    @property
    def is_pickled(self) -> bool:
        return all(isinstance(part, bytes) for part in (self.game, *self.players))


@dataclass
class Journal:
    """How far a game has got. In a `file`, that outlives the process that plays it."""

    file: IO[bytes] | None = None
    thread: int | None = None  # the one that plays it, if others play at the same time
    moves: list[Json] = field(default_factory=list)
    replies: list[Json] = field(default_factory=list)
    score: float = 0.0
    tick: int = 0
    rival_to_move: bool = False
    running: str = "world"  # whose code it is: the "world"'s, the "agent"'s or its "rival"'s
    opened: dict[str, Opened] = field(default_factory=dict)  # by each of those
    transcripts: dict[int, Transcript] = field(default_factory=dict)  # by seat
    models: set[str] = field(default_factory=set)  # the parts whose files do not count

    def hear(self, event: str, arguments: tuple[Any, ...]) -> None:
        """Put a file down to the part whose code is running."""
        if self.running not in self.models and self.thread in (None, threading.get_ident()):
            self.opened.setdefault(self.running, Opened()).hear(event, arguments)

    def turn(self, part: str, answerable: bool = False) -> None:
        """That part's code is to run. A rival stays `answerable` while its lone move is applied."""
        self.running = part
        if (blamed := part == "rival" or (answerable and self.rival_to_move)) != self.rival_to_move:
            self.note(**{"rival": True} if blamed else {})

    def note(self, **entry: Json) -> None:
        if self.file:
            self.file.write(json.dumps(entry).encode() + b"\n")
            self.file.flush()
        self.rival_to_move = "rival" in entry
        self.score, self.tick = entry.get("standing", (self.score, self.tick))
        self.moves += entry.get("moves", ())
        self.replies += entry.get("replies", ())

    def failure(self, match: Match, cause: str) -> Result:
        """The one whose turn it was has forfeited the game."""
        outcome = VOID if self.rival_to_move else FAILED
        if self.rival_to_move:
            cause = f"the opponent {match.setup.rival} failed: {cause}"
        error = "".join(letter if letter.isprintable() else " " for letter in cause[:500]).strip()
        return self.result(match, outcome, {}, error)

    def result(self, match: Match, outcome: str, measures: Json, error: str = "") -> Result:
        opened = {part: [each.read, sorted(each.written)] for part, each in self.opened.items()}
        record = {"moves": self.moves, "measures": measures, "opened": opened}
        if self.transcripts:
            record["transcripts"] = {n: vars(each) for n, each in self.transcripts.items()}
        row = Row(*match.key, match.seed, outcome, self.score, self.tick, error)
        return row, record | ({"replies": self.replies} if match.setup.rival else {})


def play(match: Match, journal: Journal) -> Result:
    """The row and the record of a match, however it ends."""
    opinions: list[Opinion | None] = []
    try:
        with ExitStack() as until:
            if match.lists_files:
                until.enter_context(listening(journal.hear))
            row, record = _play(match, journal, opinions, until)
        return row, record | ({"opinions": pack_opinions(opinions)} if match.keeps_opinions else {})
    except GameError as fault:  # which is no player's
        row, record = journal.result(match, FAILED, {})
        return row, record | {"fault": str(fault)}
    except (Exception, SystemExit) as raised:  # one agent's fault must not end the tournament
        cause = f"{type(raised).__name__}: {raised}"
        if FROM_ASK in getattr(raised, "__notes__", ()):  # whose message may hold an API key
            row, record = journal.failure(match, f"ask raised {type(raised).__name__}")
            record["detail"] = cause
        else:
            row, record = journal.failure(match, cause)
    with suppress(Exception):  # they may be what was wrong
        record |= {"opinions": pack_opinions(opinions)} if match.keeps_opinions else {}
    return row, record


def _play(
    match: Match, journal: Journal, opinions: list[Opinion | None], until: ExitStack
) -> Result:
    game = _unpickled(match.game) if isinstance(match.game, bytes) else match.game
    seat, part = match.setup.seat, game.match_part

    def fresh(which: int, order: int = 0) -> Player:
        journal.turn("rival" if which else "agent")
        given, budget, seed = match.players[which], match.budgets[which], match.seeds[which]
        contestant = pickle.loads(given) if isinstance(given, bytes) else given
        if journal.thread is None:
            player: Player = contestant.fresh(budget, seed - order, until)
        else:  # other games copy the same contestant, whose generators must be put back at once
            with _COPYING, ExitStack() as copying:
                player = contestant.fresh(budget, seed - order, copying)
        if isinstance(player.source, LanguageModel):
            journal.models.add(journal.running)
        journal.turn("world")
        return player

    def on_turn(mover: int | None) -> None:
        is_rival = match.setup.rival and mover not in (None, seat)
        name = "rival" if is_rival else "agent" if mover == seat else "world"
        journal.turn(name, answerable=mover is None and not game.simultaneous)

    agent, has_measures = fresh(0), overrides(part, "measures")
    rival = functools.partial(fresh, 1) if match.setup.rival else None
    runner = runner_of(game, match.setup, agent, rival, keeps_states=has_measures)
    runner.explained, runner.most_moves = [seat] * match.keeps_opinions, match.max_moves
    runner.seeds_globals = journal.thread is None and not match.is_built_in
    journal.note(ready=True)
    if match.is_built_in and not (rival or match.keeps_opinions):
        episode = _noted_at_intervals(runner, match, journal)
    else:
        runner.on_turn = on_turn
        episode = _noted_by_move(runner, match, journal, opinions)
    journal.score, journal.tick = episode.scores[seat], int(episode.states[-1].tick)
    if (outcome := episode.outcomes[seat]) is None:
        return journal.result(match, STOPPED, {}, episode.stopped)
    measures = runner.game.match_part.measures(episode.plies(), match.setup, agent.source)
    return journal.result(match, outcome, json.loads(json.dumps(measures)))


def _noted_by_move(
    runner: Runner, match: Match, journal: Journal, opinions: list[Opinion | None]
) -> Episode:
    seat = match.setup.seat
    for episode in runner.steps(match.seed):
        journal.transcripts = episode.transcripts
        state, movers = episode.states[-1], episode.movers[-1] if episode.movers else ()
        latest = {each: runner.moves[each][-1] for each in movers if each in runner.moves}
        if latest or not movers:
            own = [latest.pop(seat)] if seat in latest else []
            standing = float(state.scores[seat]), int(state.tick)
            journal.note(standing=standing, moves=own, replies=list(latest.values()))
        if match.keeps_opinions and seat in movers:
            opinions.append(episode.opinions[-1][movers.index(seat)])
    return episode


def _noted_at_intervals(runner: Runner, match: Match, journal: Journal) -> Episode:
    """With no code of the user's to blame, and no rival, a note need only show that it goes on."""
    seat, steps, clock = match.setup.seat, runner.steps(match.seed), time.monotonic
    episode, due = next(steps), clock() + _INTERVAL

    def note() -> None:
        state, moves = episode.states[-1], runner.moves.get(seat, [])[len(journal.moves) :]
        journal.note(standing=(float(state.scores[seat]), int(state.tick)), moves=moves)

    try:
        for _ in steps:
            if clock() > due:
                note()
                due = clock() + _INTERVAL
    finally:
        note()
    return episode


_unpickled = functools.lru_cache(maxsize=4)(pickle.loads)  # a game never changes
