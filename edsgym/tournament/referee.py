"""Plays one match, and keeps a player's faults to its own row."""

import functools
import json
import pickle
import uuid
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field
from typing import IO, Any, NamedTuple

import numpy as np

from edsgym._core.opinion import Budget, Opinion
from edsgym.agents import Agent
from edsgym.checker import GameError
from edsgym.envs.recording import Recording, setup_env
from edsgym.fingerprint import Fingerprint
from edsgym.game import Situation
from edsgym.opened import Opened, listening
from edsgym.parts import Json
from edsgym.players import adapt
from edsgym.players.base import Player
from edsgym.reseeding import copy_of, generators_seeded
from edsgym.tournament.opinions import pack_opinions
from edsgym.tournament.table import FAILED, STOPPED, VOID, Key, Row

Result = tuple[Row, dict[str, Json]]
_calls: set[str] = set()


class Original(NamedTuple):
    """A player with its own random generators and cached functions, which are pickled as one."""

    player: Any
    generators: list[Any]
    caches: list[Any]
    call: str  # that of `run`, and for this player

    @classmethod
    def of(cls, player: Fingerprint) -> "Original":
        """Built-in players are left as they are."""
        parts = (player.generators, player.caches) if player.modules else ([], [])
        return cls(player.thing, *parts, uuid.uuid4().hex)


class Seated(NamedTuple):
    original: Original | bytes  # pickled, if it can be
    budget: Budget
    seed: int

    def fresh(self, until: ExitStack) -> Any:
        """Each game has a new copy, so that nothing carries over."""
        given = self.original
        player, generators, caches, call = (
            pickle.loads(given) if isinstance(given, bytes) else given
        )
        if call not in _calls:  # or a file that a cached function has read would go unnoticed
            _calls.add(call)
            for cache in caches:
                cache.cache_clear()
        if generators:
            until.enter_context(generators_seeded(generators, self.seed))
        return player if isinstance(given, bytes) else copy_of(player)


class Match(NamedTuple):
    """One episode to play. It holds all that a worker needs, so a worker reads no file."""

    key: Key
    game: Any  # pickled, if it can be
    setup: Json
    seed: int  # of the environment; the same for every agent, so that they meet the same luck
    agent: Seated
    rival: Seated | None
    keeps_opinions: bool
    lists_files: bool  # as it runs code of the user's
    timeout: float  # for a move, in seconds

    @property
    def is_pickled(self) -> bool:
        parts = self.game, self.agent.original, self.rival.original if self.rival else b""
        return all(isinstance(part, bytes) for part in parts)


@dataclass
class Journal:
    """How far a game has got. In a `file`, that outlives the process that plays it."""

    file: IO[bytes] | None = None
    moves: list[Json] = field(default_factory=list)
    replies: list[Json] = field(default_factory=list)
    score: float = 0.0
    tick: int = 0
    rival_to_move: bool = False
    agent_to_move: bool = False
    opened: dict[str, Opened] = field(default_factory=dict)  # by "agent", "rival" and "world"

    def hear(self, event: str, arguments: tuple[Any, ...]) -> None:
        """Put a file down to the part whose code is running."""
        part = "rival" if self.rival_to_move else "agent" if self.agent_to_move else "world"
        self.opened.setdefault(part, Opened()).hear(event, arguments)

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
            cause = f"the opponent {match.setup['rival']} failed: {cause}"
        error = "".join(letter if letter.isprintable() else " " for letter in cause[:500]).strip()
        return self.result(match, outcome, {}, error)

    def result(self, match: Match, outcome: str, measures: Json, error: str = "") -> Result:
        opened = {part: [each.read, sorted(each.written)] for part, each in self.opened.items()}
        record = {"moves": self.moves, "measures": measures, "opened": opened}
        row = Row(*match.key, match.seed, outcome, self.score, self.tick, error)
        return row, record | ({"replies": self.replies} if match.rival else {})


class _Watched(Player):
    """An opponent, each of whose turns is noted in the journal."""

    def __init__(self, rival: Player, journal: Journal) -> None:
        super().__init__(rival)
        self.journal = journal

    def fork(self) -> "_Watched":
        return _Watched(self.source.fork(), self.journal)

    def begin(self, seed: int, generator: np.random.Generator | None = None) -> None:
        self.journal.note(rival=True)
        self.source.begin(seed, generator)
        self.journal.note()

    def act(self, now: Situation, observation: Any = None) -> Any:
        self.journal.note(rival=True)
        action = now.game.checked(self.source.act(now))
        reply = now.game.env_part.in_space(now.state, now.player, action)
        self.journal.note(replies=[np.asarray(reply).tolist()])
        return action


class _Asked(NamedTuple):
    """The agent, whose turns the journal knows of."""

    agent: Agent
    journal: Journal

    def predict(self, observation: Any) -> Any:
        self.journal.agent_to_move = True
        answer = self.agent.predict(observation)
        self.journal.agent_to_move = False
        return answer


def play(match: Match, journal: Journal) -> Result:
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
        row, record = journal.failure(match, f"{type(raised).__name__}: {raised}")
    with suppress(Exception):  # they may be what was wrong
        record |= {"opinions": pack_opinions(opinions)} if match.keeps_opinions else {}
    return row, record


def _play(
    match: Match, journal: Journal, opinions: list[Opinion | None], until: ExitStack
) -> Result:
    game = _unpickled(match.game) if isinstance(match.game, bytes) else match.game
    env, recording = setup_env(game, match.setup), Recording(game, match.setup, match.seed)
    if match.rival:
        journal.note(rival=True)
        rival = adapt(match.rival.fresh(until), match.rival.budget, match.rival.seed)
        recording.seat_rival(env, _Watched(rival, journal))
        journal.note()
    journal.agent_to_move = True
    agent = Agent(match.agent.fresh(until), env, match.agent.budget, match.agent.seed)
    journal.agent_to_move = False
    journal.note(ready=True)
    for _ in recording.play(env, _Asked(agent, journal)):
        standing = float(recording.info["score"]), int(recording.info["tick"])
        journal.note(standing=standing, moves=recording.moves[-1:])
        if match.keeps_opinions and recording.moves:
            opinions.append(agent.as_player().explanation())
    if recording.info["outcome"] == STOPPED:
        return journal.result(match, STOPPED, {}, recording.info["cause"])
    measures = env.game.match_part.measures(recording.plies(), match.setup, agent.voice)
    return journal.result(match, recording.info["outcome"], json.loads(json.dumps(measures)))


_unpickled = functools.lru_cache(maxsize=4)(pickle.loads)  # a game never changes
