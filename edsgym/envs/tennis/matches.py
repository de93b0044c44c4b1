"""Matches between any two players, and the record of what a spectator saw."""

import math
import statistics
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from edsgym._core.tennis.engine import TennisState
from edsgym._core.tennis.facts import Hit, Point, Spot
from edsgym.envs.base import BaseEnv
from edsgym.envs.tennis.game import TennisGame
from edsgym.envs.tennis.sight import Sight, Vector
from edsgym.game import Situation
from edsgym.players import Playable, adapt
from edsgym.players.base import Player
from edsgym.runner import Runner

Watcher = Callable[[Vector, Any], object]


class Shot(NamedTuple):
    """One shot, with its places in the frame of the player who hit it."""

    player: int
    number: int  # in the rally; the serve is 1
    origin: Spot
    landing: Spot
    fate: str  # "good", "net" or "out"
    volley: bool
    second_serve: bool
    opponent: Spot  # as the ball that is being returned crossed the net
    opponent_vx: float


@dataclass
class Record:
    """The shots and points of an episode, or of several that are `joined`."""

    shots: list[Shot] = field(default_factory=list)
    points: list[Point] = field(default_factory=list)
    servers: list[int] = field(default_factory=list)  # of each point
    winner: int | None = None

    @classmethod
    def joined(cls, records: Iterable["Record"]) -> "Record":
        whole = cls()
        for record in records:
            whole.shots += record.shots
            whole.points += record.points
            whole.servers += record.servers
        return whole

    def __repr__(self) -> str:
        won = [sum(point.winner == player for point in self.points) for player in (0, 1)]
        return f"<Record of {len(self.shots):,} shots, points won {won[0]:,} to {won[1]:,}>"

    def share(self, player: int = 0) -> float:
        """The share of the points that a player won, from 0 to 1."""
        if player not in (0, 1):
            raise ValueError(f"the players are 0 and 1, not {player!r}")
        return _mean(point.winner == player for point in self.points)

    def statistics(self) -> dict[str, float]:
        """The figures by which the tours describe play, over both players."""
        points = self.points
        firsts = [shot for shot in self.shots if shot.number == 1 and not shot.second_serve]
        rally = [shot for shot in self.shots if shot.number > 2]
        depths = [shot.landing[1] for shot in rally if shot.fate == "good"]
        held = [point.winner == server for point, server in zip(points, self.servers, strict=True)]
        return {
            "first serves in, %": 100 * _mean(shot.fate == "good" for shot in firsts),
            "aces, % of points": 100 * _mean(point.ending == "ace" for point in points),
            "double faults, %": 100 * _mean(point.ending == "double fault" for point in points),
            "server wins point, %": 100 * _mean(held),
            "hits per point": _mean(each.shots for each in points if each.ending != "double fault"),
            "errors per rally shot, %": 100 * _mean(shot.fate != "good" for shot in rally),
            "median rally depth, m": statistics.median(depths) if depths else math.nan,
        }


def _mean(values: Iterable[float]) -> float:
    listed = list(values)
    return sum(listed) / len(listed) if listed else math.nan


class Court(BaseEnv):
    """Where one match after another is played, with the settings of `TennisGame`."""

    game: TennisGame

    def __init__(self, episode: str = "game", **settings: Any) -> None:
        super().__init__(TennisGame, episode=episode, **settings)
        self.observation_space = self.game.observation_space

    def begin(self, seed: int) -> TennisState:
        self._begin(match := self.game.match(seed))
        return match

    @property
    def situation(self) -> Situation:
        return self.situation_of(self.game_state.player or 0)

    def ask(self, player: Player) -> Any:
        """The mover's action."""
        now = self.situation
        self.last_actions[now.player] = action = self.game.checked(player.act(now))
        return action


def play(
    first: Playable,
    second: Playable,
    court: Court | str = "set",
    *,
    seed: int = 0,
    watcher: Watcher | None = None,
) -> Record:
    """Play one episode. The seed settles the ball, and what the players leave to chance.

    Args:
        first, second: names of styles, or anything else that `agents.make` takes.
        court: the length of the episode, or a `Court`.
        watcher: called with each observation and action of the first player.
    """
    court = court if isinstance(court, Court) else Court(court)
    match, players = court.begin(seed), [adapt(first), adapt(second)]
    if players[0].source is players[1].source:
        players[1] = players[1].fork()
    for side, player in enumerate(players):
        player.begin(2 * int(seed) + side)
    record, server, observation = Record(), match.score.server, match.observe(match.player)
    for episode in Runner(court.game, players, keeps_states=False).steps(state=match):
        if watcher and episode.movers[-1:] == [(0,)]:
            watcher(observation, episode.actions[-1][0])
        if sum(match.points_won) > len(record.points) and (point := match.last_point):
            record.points.append(point)
            record.servers.append(server)
            server = match.score.server
            for side, player in enumerate(players):
                player.notice(court.situation_of(side))
        if not match.over and (watcher or match.decision in ("serve", "ball at net")):
            observation = match.observe(match.player)
        if match.decision in ("serve", "ball at net"):
            aiming = Sight(observation)
        elif match.decision == "recover" and (hit := match.hit):
            record.shots.append(_shot(match, hit, aiming))
    record.winner = match.winner
    return record


def _shot(match: TennisState, hit: Hit, sight: Sight) -> Shot:
    return Shot(
        hit.player, hit.number, hit.origin, hit.landing, hit.fate, hit.volley,
        match.score.second_serve, sight.spot("opponent"), sight["opponent_vx"],
    )  # fmt: skip
