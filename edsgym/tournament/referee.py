"""Plays one match, and keeps an agent's faults to its own row."""

import copy
from contextlib import suppress
from typing import Any

import numpy as np

from edsgym._core.opinion import Budget
from edsgym.agents import Agent
from edsgym.envs.recording import Recording, setup_env
from edsgym.game import Json, Situation
from edsgym.players import Playable, adapt
from edsgym.players.base import Adapter
from edsgym.tournament.schedule import Match
from edsgym.tournament.store import Row


class _Rival(Adapter):
    """An opponent that plays its first action once it has raised: it fails in its own rows."""

    def __init__(self, entrant: Playable, budget: Budget, seed: int) -> None:
        super().__init__(None)
        with suppress(Exception, SystemExit):
            self.source = adapt(copy.deepcopy(entrant), budget, seed)
            self.source.reset()

    def act(self, now: Situation, observation: Any = None) -> Any:
        with suppress(Exception, SystemExit):
            return now.game.checked(self.source.act(now))
        self.source, space = None, now.game.action_space
        if space.shape:
            return np.zeros(space.shape, space.dtype)
        return np.asarray(now.game.action_mask(now.state, now.player)).argmax()


def play(match: Match) -> tuple[Row, dict[str, Json]]:
    env, recording = (
        setup_env(match.game, match.setup),
        Recording(match.game, match.setup, match.seed),
    )
    if match.rival:
        recording.seat_rival(env, _Rival(*match.rival, match.seed + 1))
    try:  # each game has a new copy, so that nothing carries over
        agent = Agent(copy.deepcopy(match.entrant), env, match.budget, match.agent_seed)
        for _ in recording.play(env, agent):
            pass
    except (Exception, SystemExit) as raised:  # one agent's fault must not end the tournament
        words = f"{type(raised).__name__}: {raised}"[:500]
        error = "".join(letter if letter.isprintable() else " " for letter in words)
        outcome, measures = "failed", {}
        if not recording.info:  # it could not even start
            recording.info = env.reset(seed=match.seed)[1]
    else:
        error, outcome = "", recording.info["outcome"]
        measures = env.game.measures(recording.plies(), match.setup, agent.voice)
    score, ticks = float(recording.info["score"]), int(recording.info["tick"])
    record = {"moves": recording.moves, "measures": measures}
    row = Row(*match.key, match.seed, outcome, score, ticks, error)
    return row, record | ({"replies": recording.replies} if match.rival else {})
