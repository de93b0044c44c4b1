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

import numpy as np

from edsgym._core.opinion import Budget
from edsgym.agents.named import named, proper_name
from edsgym.envs.recording import paired
from edsgym.game import Game, Json, Situation
from edsgym.players import Playable, Policy, adapt, budget_of
from edsgym.players.base import Uniform

Agents = Playable | Iterable[Playable] | Mapping[str, Playable]
Steps = int | Callable[[str, str], int]
Key = tuple[str, str, str, int]  # agent, game, level, run


@dataclass(frozen=True)
class Match:
    """One episode to play. It holds all that a worker needs, so a worker reads no file."""

    key: Key
    entrant: Playable
    game: Game
    setup: Json
    budget: Budget
    seed: int  # of the environment; the same for every agent, so that they meet the same luck
    agent_seed: int
    rival: tuple[Playable, Budget] | None = None


class Schedule:
    def __init__(
        self,
        agents: Agents | None,
        games: Iterable[Game],
        levels: Any,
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
        self.games: dict[str, Game] = _by_name("game", [(each.name, each) for each in games])
        if agents is None:
            usual = [game.default_agents for game in self.games.values()]
            agents = [name for name in usual[0] if all(name in others for others in usual)]
        self.entrants = _name_entrants(agents)
        several = isinstance(levels, Iterable) and not isinstance(levels, str | dict)
        given = None if levels is None else list(levels) if several else [levels]
        if given == []:
            raise ValueError("the list of levels is empty")
        self.levels: dict[str, dict[str, Json]] = {
            name: _by_name("level", self._setups(game, given)) for name, game in self.games.items()
        }
        self.budgets = {
            (agent, game): budget_of(steps(agent, game) if callable(steps) else steps, ms)
            for agent, game in itertools.product(self.entrants, self.games)
        }

    def _setups(self, game: Game, levels: list[Any] | None) -> list[tuple[str, Json]]:
        """Where a game has several players and names none of its own, a round robin."""
        try:
            setups = list(game.setups(levels))
        except (ValueError, OSError) as error:
            if levels is None or all(each.world == game.world for each in self.games.values()):
                raise
            raise ValueError(
                f"the levels apply to every game, and do not suit {game.name}: {error}. "
                "Leave them out, or give each world a tournament of its own"
            ) from error
        if game.players == 1 or "opponents" in setups[0][1]:
            return setups
        return list(paired(setups, self.entrants, range(game.players)))

    def __len__(self) -> int:
        return self.runs * len(self.entrants) * sum(map(len, self.levels.values()))

    def matches(self) -> Iterator[Match]:
        """Run by run, so that an unfinished tournament is a fair sample of the whole."""
        for run in range(self.runs):
            for game, levels in self.levels.items():
                for (label, setup), (agent, entrant) in itertools.product(
                    levels.items(), self.entrants.items()
                ):
                    rival = setup.get("rival")
                    yield Match(
                        key=(agent, game, label, run),
                        entrant=entrant,
                        game=self.games[game],
                        setup=setup,
                        budget=self.budgets[agent, game],
                        seed=_seed(self.seed, game, label, run),
                        agent_seed=_seed(self.seed, game, label, run, agent),
                        rival=(self.entrants[rival], self.budgets[rival, game]) if rival else None,
                    )

    def settings(self) -> dict[str, Any]:
        budgets: dict[str, dict[str, str]] = {agent: {} for agent in self.entrants}
        for (agent, game), budget in self.budgets.items():
            budgets[agent][game] = f"{budget.ms:g} ms" if budget.ms else f"{budget.steps} steps"
        return {
            "seed": self.seed,
            "runs": self.runs,
            "agents": {name: _describe(entrant) for name, entrant in self.entrants.items()},
            "games": {name: self._saved(name) for name in self.games},
            "levels": _as_saved(self.levels),
            "budgets": budgets,
        }

    def _saved(self, name: str) -> Json:
        """A world's code is not saved, so a sample of its play shows if the rules have changed."""
        game = self.games[name]
        if game.trusted:
            return _as_saved(game.saved())
        levels = {repr(each["settings"]): each["settings"] for each in self.levels[name].values()}
        play = [list(_sample_of_play(game.varied(**each))) for each in levels.values()]
        return _as_saved(game.saved() | {"play": _seed(play)})


def _sample_of_play(game: Game) -> Iterator[Json]:
    player = Uniform()
    for seed in range(10):
        state = game.new_state(np.random.default_rng(seed))
        player.begin(seed + 10)
        while state.movers and state.tick < 200:
            actions = [game.checked(player.act(Situation(game, state, n))) for n in state.movers]
            state.apply(*actions)
            scores = [f"{score:.5g}" for score in state.scores]  # alike on every machine
            yield _as_saved([actions, list(state.movers), scores, list(state.outcomes)])


def _seed(*parts: object) -> int:
    return int.from_bytes(hashlib.sha256(json.dumps(parts).encode()).digest()[:4]) >> 1


def _name_entrants(agents: Agents) -> dict[str, Playable]:
    if isinstance(agents, Mapping):
        pairs = list(agents.items())
    else:
        several = isinstance(agents, Iterable) and not isinstance(agents, str)
        pairs = [
            (proper_name(each) if isinstance(each, str) else adapt(each).name, each)
            for each in (agents if several else [agents])
        ]
    return _by_name("agent", [(name, _as_entrant(each)) for name, each in pairs])


def _as_entrant(given: Playable) -> Playable:
    """What is copied for each game. A trained model is shared, and its training left behind."""
    given = named(given) if isinstance(given, str) else given
    adapter = adapt(given)
    return adapter if isinstance(adapter, Policy) else adapter.source


def _as_saved(settings: Any) -> Json:
    """As JSON gives it back. What JSON cannot hold is only described."""

    def plain(value: Any) -> Json:
        return value.tolist() if isinstance(value, np.ndarray | np.generic) else _describe(value)

    return json.loads(json.dumps(settings, default=plain))


def _by_name(what: str, pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if not pairs:
        raise ValueError(f"a tournament needs at least one {what}")
    for name, count in Counter(name for name, _ in pairs).items():
        if not (isinstance(name, str) and name.strip() and name.isprintable()):
            raise ValueError(f"{name!r} cannot name a {what}: use one line of text")
        if count > 1:
            raise ValueError(f"each {what} needs a name of its own, and {count} are {name!r}")
    return dict(pairs)


def _describe(entrant: Playable) -> str:
    """Its repr, less the addresses, which differ from one process to the next."""
    return re.sub(r" (object )?at 0x[0-9a-fA-F]+", "", repr(entrant))
