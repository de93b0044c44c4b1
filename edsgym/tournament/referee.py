"""Plays one match, and keeps an agent's faults to its own row."""

import copy
from contextlib import suppress
from typing import Any

from edsgym.agents import Agent, Budget, make
from edsgym.agents.agent import Entrant
from edsgym.agents.episode import Episode
from edsgym.agents.opponents import Pair
from edsgym.envs.venue import Json
from edsgym.tournament.schedule import Match
from edsgym.tournament.store import Row
from edsgym.vgdl import Action


def _fresh(entrant: Entrant, budget: Budget, env: Any, seed: int) -> Agent:
    """Nothing carries over from one game to the next."""
    return make(copy.deepcopy(entrant), env, steps=budget.steps, ms=budget.ms, seed=seed)


class _Rival:
    """An opponent that stands still once it has raised: its faults count in its own rows."""

    def __init__(self, entrant: Entrant, budget: Budget, side: Any, seed: int) -> None:
        self._agent: Agent | None = None
        with suppress(Exception, SystemExit):
            self._agent = _fresh(entrant, budget, side, seed)
        self._idle: int = side.actions.index(Action.NIL)

    def predict(self, observation: Any) -> tuple[Any, None]:
        try:
            return self._agent.predict(observation) if self._agent else (self._idle, None)
        except (Exception, SystemExit):
            self._agent = None
            return self._idle, None


def play(match: Match) -> tuple[Row, dict[str, Json]]:
    env: Any = match.venue.make(match.setup)
    episode = Episode(env, match.seed)
    try:
        agent: Any = _fresh(match.entrant, match.budget, env, match.agent_seed)
        if match.opponent:
            side = env.other_side
            agent = Pair(agent, _Rival(*match.opponent, side, match.seed + 1), side)
        for _ in episode.play(agent):
            pass
    except (Exception, SystemExit) as raised:  # one agent's fault must not end the tournament
        words = f"{type(raised).__name__}: {raised}"[:500]
        error = "".join(letter if letter.isprintable() else " " for letter in words)
        outcome, measures = "failed", {}
    else:
        error, outcome, measures = "", episode.info["outcome"], match.venue.measures(env)
    score, ticks = float(episode.info["score"]), int(episode.info["tick"])
    row = Row(*match.key, match.seed, outcome, score, ticks, error)
    return row, {"moves": episode.moves, "measures": measures}
