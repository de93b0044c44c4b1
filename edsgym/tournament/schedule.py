"""What a tournament is to play: its matches, and the settings that describe them."""

import hashlib
import itertools
import json
import operator
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any, SupportsIndex

from edsgym._core.search.opinion import Budget
from edsgym.agents.agent import Entrant, as_entrant, budget_of
from edsgym.agents.roster import proper_name
from edsgym.envs.level_set import Levels, as_list
from edsgym.envs.venue import Json, Venue

Agents = Entrant | Iterable[Entrant] | Mapping[str, Entrant]
Steps = int | Callable[[str, str], int]
Key = tuple[str, str, str, int]  # agent, game, level, run


@dataclass(frozen=True)
class Match:
    """One episode to play. It holds all that a worker needs, so a worker reads no file."""

    key: Key
    entrant: Entrant
    venue: Venue
    setup: Json
    budget: Budget
    seed: int  # of the environment; the same for every agent, so that they meet the same luck
    agent_seed: int
    opponent: tuple[Entrant, Budget] | None = None


class Schedule:
    def __init__(
        self,
        agents: Agents | None,
        venues: Iterable[Venue],
        levels: Levels | None,
        runs: int,
        steps: Steps | None,
        ms: float | None,
        seed: int,
    ) -> None:
        if not (isinstance(runs, SupportsIndex) and operator.index(runs) > 0):
            raise ValueError(f"runs must be a whole number above zero, not {runs!r}")
        if not isinstance(seed, SupportsIndex):
            raise TypeError(f"a seed is an integer, not {seed!r}")
        self.runs, self.seed = operator.index(runs), operator.index(seed)
        self.games: dict[str, Venue] = _by_name("game", [(each.name, each) for each in venues])
        if agents is None:
            usual = [venue.default_agents for venue in self.games.values()]
            agents = [name for name in usual[0] if all(name in others for others in usual)]
        self.entrants = _name_entrants(agents)
        given = None if levels is None else as_list(levels)
        self.levels: dict[str, dict[str, Json]] = {
            name: _by_name("level", venue.paired(self._setups(venue, given), self.entrants, (0, 1)))
            for name, venue in self.games.items()
        }
        self.budgets = {
            (agent, game): budget_of(steps(agent, game) if callable(steps) else steps, ms)
            for agent, game in itertools.product(self.entrants, self.games)
        }

    def _setups(self, venue: Venue, levels: list[Any] | None) -> list[tuple[str, Json]]:
        try:
            return venue.setups(levels)
        except (ValueError, OSError) as error:
            if levels is None or all(each.world == venue.world for each in self.games.values()):
                raise
            raise ValueError(
                f"the levels apply to every game, and do not suit {venue.name}: {error}. "
                "Leave them out, or give each world a tournament of its own"
            ) from error

    def __len__(self) -> int:
        return self.runs * len(self.entrants) * sum(map(len, self.levels.values()))

    def matches(self) -> Iterator[Match]:
        """Run by run, so that an unfinished tournament is a fair sample of the whole."""
        for run in range(self.runs):
            for game, levels in self.levels.items():
                for (label, setup), (agent, entrant) in itertools.product(
                    levels.items(), self.entrants.items()
                ):
                    rival = self.games[game].opponent(setup)
                    yield Match(
                        key=(agent, game, label, run),
                        entrant=entrant,
                        venue=self.games[game],
                        setup=setup,
                        budget=self.budgets[agent, game],
                        seed=_seed(self.seed, game, label, run),
                        agent_seed=_seed(self.seed, game, label, run, agent),
                        opponent=(self.entrants[rival], self.budgets[rival, game])
                        if rival
                        else None,
                    )

    def settings(self) -> dict[str, Any]:
        budgets: dict[str, dict[str, str]] = {agent: {} for agent in self.entrants}
        for (agent, game), budget in self.budgets.items():
            budgets[agent][game] = f"{budget.ms:g} ms" if budget.ms else f"{budget.steps} steps"
        return {
            "seed": self.seed,
            "runs": self.runs,
            "agents": {name: _describe(entrant) for name, entrant in self.entrants.items()},
            "games": {
                name: {"world": venue.world, **venue.saved()} for name, venue in self.games.items()
            },
            "levels": self.levels,
            "budgets": budgets,
        }


def _seed(*parts: object) -> int:
    return int.from_bytes(hashlib.sha256(json.dumps(parts).encode()).digest()[:4]) >> 1


def _name_entrants(agents: Agents) -> dict[str, Entrant]:
    if isinstance(agents, Mapping):
        return _by_name("agent", [(name, as_entrant(each)) for name, each in agents.items()])
    named = []
    for each in [agents] if isinstance(agents, str) or not isinstance(agents, Iterable) else agents:
        entrant = as_entrant(each)
        named.append((proper_name(each) if isinstance(each, str) else entrant.name, entrant))
    return _by_name("agent", named)


def _by_name(what: str, pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if not pairs:
        raise ValueError(f"a tournament needs at least one {what}")
    for name, count in Counter(name for name, _ in pairs).items():
        if not (isinstance(name, str) and name.strip() and name.isprintable()):
            raise ValueError(f"{name!r} cannot name a {what}: use one line of text")
        if count > 1:
            raise ValueError(f"each {what} needs a name of its own, and {count} are {name!r}")
    return dict(pairs)


def _describe(entrant: Entrant) -> str:
    """Its repr, less the addresses, which differ from one process to the next."""
    return re.sub(r" (object )?at 0x[0-9a-fA-F]+", "", repr(entrant))
