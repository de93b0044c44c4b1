"""Matches between any two players, and the record of what a spectator saw."""

import contextlib
import math
import random
import statistics
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from edsgym._core.tennis.facts import Hit, Point, Spot
from edsgym._core.tennis.state import TennisState
from edsgym.envs.exclusive import claimed
from edsgym.envs.tennis.court import Court
from edsgym.envs.tennis.players import Player, Predictor, as_player, ask, seed_player
from edsgym.envs.tennis.sight import Sight, Vector

Watcher = Callable[[Vector, Any], object]


class Shot(NamedTuple):
    """In its hitter's frame."""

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

    def share(self, player: int = 0) -> float:
        """Of the points, from 0 to 1."""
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


def play(
    first: str | Predictor,
    second: str | Predictor,
    court: Court | str = "set",
    *,
    seed: int = 0,
    watcher: Watcher | None = None,
) -> Record:
    """Play one episode. The seed settles the ball, `Player`s, and what trained models sample.

    Args:
        first, second: names of styles, or objects with `predict`.
        court: the length of the episode, or a `Court`. A planner must have been made for it.
        watcher: called with each observation and action of the first player.
    """
    match = (court if isinstance(court, Court) else Court(court)).begin(seed)
    players = [as_player(first), as_player(second)]
    if players[0] is players[1] and isinstance(players[1], Player):
        players[1] = players[1].fork()
    with contextlib.ExitStack() as claims:
        for side, player in enumerate(players):
            if isinstance(player, Player):
                claims.enter_context(claimed(player, "give each match a player.fork() of its own"))
                seed_player(player, 2 * seed + side)
        return _played_out(match, players, random.Random(str(seed)), watcher)


def _played_out(
    match: TennisState, players: list[Predictor], chance: random.Random, watcher: Watcher | None
) -> Record:
    record, server = Record(), match.score.server
    while (side := match.player) is not None:
        observation = match.observe()
        if match.decision in ("serve", "ball at net"):
            aiming = Sight(observation)
        elif match.decision == "recover" and (hit := match.hit):
            record.shots.append(_shot(match, hit, aiming))
        action = ask(players[side], observation, match, chance)
        match.step(action)
        if watcher and side == 0:
            watcher(observation, action)
        if sum(match.points_won) > len(record.points) and (point := match.last_point):
            record.points.append(point)
            record.servers.append(server)
            server = match.score.server
            for side, player in enumerate(players):
                if isinstance(player, Player):
                    player.point_over(point.winner == side)
    record.winner = match.winner
    return record


def _shot(match: TennisState, hit: Hit, sight: Sight) -> Shot:
    return Shot(
        hit.player, hit.number, hit.origin, hit.landing, hit.fate, hit.volley,
        match.score.second_serve, sight.spot("opponent"), sight["opponent_vx"],
    )  # fmt: skip
