"""Plays one match, and keeps a player's faults to its own row."""

import copy
import functools
import json
import pickle
from contextlib import suppress
from dataclasses import dataclass, field
from typing import IO, Any, NamedTuple

import numpy as np

from edsgym._core.opinion import Budget, Opinion
from edsgym.agents import Agent
from edsgym.envs.recording import Recording, setup_env
from edsgym.game import Json, Situation
from edsgym.players import adapt
from edsgym.players.base import Adapter
from edsgym.tournament.opinions import pack_opinions
from edsgym.tournament.table import FAILED, VOID, Key, Row

Result = tuple[Row, dict[str, Json]]


class Seated(NamedTuple):
    player: Any  # pickled, if it can be
    budget: Budget
    seed: int

    def fresh(self) -> Any:
        """Each game has a new copy, so that nothing carries over."""
        pickled = isinstance(self.player, bytes)
        return pickle.loads(self.player) if pickled else copy.deepcopy(self.player)


class Match(NamedTuple):
    """One episode to play. It holds all that a worker needs, so a worker reads no file."""

    key: Key
    game: Any  # pickled, if it can be
    setup: Json
    seed: int  # of the environment; the same for every agent, so that they meet the same luck
    agent: Seated
    rival: Seated | None
    keeps_opinions: bool
    timeout: float  # for a move, in seconds

    @property
    def is_pickled(self) -> bool:
        parts = self.game, self.agent.player, self.rival.player if self.rival else b""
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

    def note(self, **entry: Json) -> None:
        if self.file:
            self.file.write(json.dumps(entry).encode() + b"\n")
            self.file.flush()
        self.rival_to_move = "rival" in entry
        self.score, self.tick = entry.get("standing", (self.score, self.tick))
        self.moves += entry.get("moves", ())
        self.replies += entry.get("replies", ())

    def failure(self, match: Match, cause: str) -> Result:
        """The game counts for neither player if it was the opponent that failed."""
        outcome = VOID if self.rival_to_move else FAILED
        if self.rival_to_move:
            cause = f"the opponent {match.setup['rival']} failed: {cause}"
        error = "".join(letter if letter.isprintable() else " " for letter in cause[:500]).strip()
        return self.result(match, outcome, {}, error)

    def result(self, match: Match, outcome: str, measures: Json, error: str = "") -> Result:
        record = {"moves": self.moves, "measures": measures}
        row = Row(*match.key, match.seed, outcome, self.score, self.tick, error)
        return row, record | ({"replies": self.replies} if match.rival else {})


class _Watched(Adapter):
    """An opponent, each of whose turns is noted in the journal."""

    def __init__(self, rival: Adapter, journal: Journal) -> None:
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
        reply = now.game.in_space(now.state, now.player, action)
        self.journal.note(replies=[np.asarray(reply).tolist()])
        return action


def play(match: Match, journal: Journal) -> Result:
    opinions: list[Opinion | None] = []
    try:
        row, record = _play(match, journal, opinions)
        return row, record | ({"opinions": pack_opinions(opinions)} if match.keeps_opinions else {})
    except (Exception, SystemExit) as raised:  # one agent's fault must not end the tournament
        row, record = journal.failure(match, f"{type(raised).__name__}: {raised}")
    with suppress(Exception):  # they may be what was wrong
        record |= {"opinions": pack_opinions(opinions)} if match.keeps_opinions else {}
    return row, record


def _play(match: Match, journal: Journal, opinions: list[Opinion | None]) -> Result:
    game = _unpickled(match.game) if isinstance(match.game, bytes) else match.game
    env, recording = setup_env(game, match.setup), Recording(game, match.setup, match.seed)
    if match.rival:
        journal.note(rival=True)
        rival = adapt(match.rival.fresh(), match.rival.budget, match.rival.seed)
        recording.seat_rival(env, _Watched(rival, journal))
        journal.note()
    agent = Agent(match.agent.fresh(), env, match.agent.budget, match.agent.seed)
    journal.note(ready=True)
    for _ in recording.play(env, agent):
        standing = float(recording.info["score"]), int(recording.info["tick"])
        journal.note(standing=standing, moves=recording.moves[-1:])
        if match.keeps_opinions and recording.moves:
            opinions.append(agent.as_adapter().explanation())
    measures = env.game.measures(recording.plies(), match.setup, agent.voice)
    return journal.result(match, recording.info["outcome"], json.loads(json.dumps(measures)))


_unpickled = functools.lru_cache(maxsize=4)(pickle.loads)  # a game never changes
