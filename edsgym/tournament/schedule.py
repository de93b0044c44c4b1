"""What one call asks a tournament to play: its matches, and the plan that describes them."""

import hashlib
import itertools
import json
import numbers
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from typing import Any

import numpy as np

import edsgym
from edsgym._core.opinion import Budget
from edsgym.arguments import checked_seed, whole
from edsgym.fingerprint import Fingerprint
from edsgym.game import Game
from edsgym.parts import Json
from edsgym.players import budget_of
from edsgym.playing import game_of, seed_in_order
from edsgym.setups import Setup, paired, without_opponents
from edsgym.sources import is_ours
from edsgym.tournament.entrants import Agents, by_name, contestants_of, describe, entrants_of
from edsgym.tournament.pickling import pickled
from edsgym.tournament.plan import MOST_EPISODES, Plan, is_seeded_by_name, write_budget
from edsgym.tournament.referee import Match
from edsgym.tournament.table import Key
from edsgym.vgdl.errors import unknown

Steps = int | Callable[[str, str], int]
MOST_LEVELS = 1_000_000
PATIENCE = 30  # seconds that any move may take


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
        round_robin: bool = False,
        timeout: float | None = None,
        max_moves: int | None = None,
    ) -> None:
        if timeout is not None and not (isinstance(timeout, numbers.Real) and timeout > 0):
            raise ValueError(f"timeout must be a number of seconds above zero, not {timeout!r}")
        self.runs, self.seed, self.timeout = whole("runs", runs), checked_seed(seed), timeout
        self.max_moves = None if max_moves is None else whole("max_moves", max_moves)
        self.games: dict[str, Game] = by_name("game", [(each.name, each) for each in games])
        if round_robin and all(game.players == 1 for game in self.games.values()):
            raise ValueError("a round robin needs a game with several players")
        if agents is None:
            usual = [game.match_part.default_agents for game in self.games.values()]
            agents = [name for name in usual[0] if all(name in others for others in usual)]
        self.entrants = entrants_of(agents)
        self.levels: dict[str, dict[str, Setup]] = {
            name: by_name("level", self._pairings(self._setups(name, levels), game, round_robin))
            for name, game in self.games.items()
        }
        if (total := self.runs * len(self.entrants) * self._level_count()) > MOST_EPISODES:
            cure = "ask for fewer runs"
            raise ValueError(
                f"a tournament has at most {MOST_EPISODES:,} episodes, not {total:,}; {cure}"
            )
        self.budgets = {
            (agent, game): self.entrants[agent].budget(
                budget_of(steps(agent, game) if callable(steps) else steps, ms)
            )
            for agent, game in itertools.product(self.entrants, self.games)
        }
        self.contestants = {
            (agent, game): contestant
            for agent, entrant in self.entrants.items()
            for game, contestant in contestants_of(entrant, self.games).items()
        }
        own = [name for name, game in self.games.items() if Fingerprint(type(game)).modules]
        self.worlds = {name: Fingerprint(self.games[name]) for name in own}  # the user's
        players = (each.fingerprint for each in self.contestants.values())
        self.fingerprints = {each.digest: each for each in (*self.worlds.values(), *players)}

    def _setups(self, name: str, levels: Any) -> list[Setup]:
        game, per_game = self.games[name], is_per_game(levels)
        levels = levels_by_game(levels, self.games).get(name)
        several = isinstance(levels, Iterable) and not isinstance(levels, str | dict)
        given = None if levels is None else [levels]
        given = list(itertools.islice(levels, MOST_LEVELS + 1)) if several else given
        if given is not None and not 0 < len(given) <= MOST_LEVELS:
            size = f"longer than {MOST_LEVELS:,}" if given else "empty"
            raise ValueError(f"the list of levels is {size}")
        try:
            return list(game.match_part.setups(given))
        except (ValueError, OSError) as error:
            if (
                given is None
                or per_game
                or len({each.match_part.level_word for each in self.games.values()}) == 1
            ):
                raise
            raise ValueError(
                f"the levels apply to every game, and do not suit {name}: {error}. "
                "Leave them out, or give each game its own"
            ) from error

    def _pairings(
        self, setups: list[Setup], game: Game, round_robin: bool
    ) -> list[tuple[str, Setup]]:
        """By label. Where a game has several players and names none of its own, a round robin."""
        if game.players > 1 and (round_robin or not setups[0].opponents):
            setups = [
                pairing
                for setup in without_opponents(setups)  # each of which may vary the seats
                for pairing in paired([setup], self.entrants, range(game_of(game, setup).players))
            ]
        return [(setup.label, setup) for setup in setups]

    def _level_count(self) -> int:
        return sum(map(len, self.levels.values()))

    def __len__(self) -> int:
        return self.runs * len(self.entrants) * self._level_count()

    def fingerprints_in(self, key: Key) -> dict[str, Fingerprint | None]:
        """The fingerprints of a game's world and players, by the referee's names for them."""
        agent, game, label, _ = key
        rival = self.contestants.get((self.levels[game][label].rival or "", game))
        return {
            "world": self.worlds.get(game),
            "agent": self.contestants[agent, game].fingerprint,
            "rival": rival.fingerprint if rival else None,
        }

    def asks(self, key: Key) -> bool:
        """Whether a language model plays in a game."""
        agent, game, label, _ = key
        rival = self.levels[game][label].rival or agent
        return bool(self.contestants[agent, game].models or self.contestants[rival, game].models)

    def keys(self) -> Iterator[Key]:
        """Run by run, so that an unfinished tournament is a fair sample of the whole."""
        for run in range(self.runs):
            for game, levels in self.levels.items():
                for label, agent in itertools.product(levels, self.entrants):
                    yield agent, game, label, run

    def matches(self, keys: Iterable[Key], plan: Plan, to_send: bool) -> Iterator[Match]:
        games, players = self._packed(to_send)
        trusted = (name for name, each in self.games.items() if each.engine_part.trusted)
        ours = {name for name in trusted if is_ours(type(self.games[name]).__module__)}
        for key in keys:
            agent, game, label, run = key
            setup, seed = self.levels[game][label], digest(self.seed, game, label, run)
            names = [agent] if setup.rival is None else [agent, setup.rival]
            seated = [players[id(self.contestants[name, game])] for name in names]
            budgets = [self.budgets[name, game] for name in names]
            repeats = self.contestants[agent, game].recipe and not budgets[0].ms
            has_code = any(each and each.modules for each in self.fingerprints_in(key).values())
            is_built_in = game in ours and all(self.contestants[n, game].recipe for n in names)
            yield Match(
                key, games[game], setup, seed, seated, budgets, player_seeds(plan, key, seed),
                not repeats, has_code, self.timeout or max(map(_time_for, budgets)),
                self.max_moves, is_built_in,
            )  # fmt: skip

    def _packed(self, to_send: bool) -> tuple[dict[str, Any], dict[int, Any]]:
        """The games by name, and the players by their contestants' ids. No `ask` is pickled."""
        everyone = {id(each): each for each in self.contestants.values()}
        contestants = {n: each for n, each in everyone.items() if not each.models}
        modules = {module for each in self.fingerprints.values() for module in each.modules}
        things = [*self.games.values(), *contestants.values()]
        packed = iter(pickled(things, modules) if to_send else things)
        games = {name: next(packed) for name in self.games}
        return games, everyone | {n: next(packed) for n in contestants}

    def plan(self) -> Plan:
        plan: Plan = {
            "version": edsgym.__version__,
            "seed": self.seed,
            "runs": self.runs,
            "agents": {},
            "games": {
                name: _as_saved(game.match_part.saved()) for name, game in self.games.items()
            },
            "levels": {
                name: _as_saved({label: each.saved() for label, each in levels.items()})
                for name, levels in self.levels.items()
            },
            "budgets": {agent: {} for agent in self.entrants},
            "players": {agent: {} for agent in self.entrants},
            "worlds": {name: each.digest for name, each in self.worlds.items()},
            "fingerprints": {
                digest: each.files | {"doubt": each.doubt}
                for digest, each in self.fingerprints.items()
            },
        }
        plan |= {"max_moves": self.max_moves} if self.max_moves else {}
        for (agent, game), contestant in self.contestants.items():
            varies = self.entrants[agent].is_per_game
            plan["agents"][agent] = "a player for each game" if varies else contestant.description
            plan["budgets"][agent][game] = write_budget(self.budgets[agent, game])
            plan["players"][agent][game] = contestant.saved()
        return plan


def is_per_game(levels: Any) -> bool:
    """Whether it maps games' names to levels, and is not one level or a `Generated` as JSON."""
    return isinstance(levels, Mapping) and not levels.keys() & {"rows", "seeds"}


def levels_by_game(levels: Any, names: Collection[str]) -> dict[str, Any]:
    """From the levels of all these games, or from a mapping with their names in any letter case."""
    if not is_per_game(levels):
        return dict.fromkeys(names, levels)
    spellings = {name.lower(): name for name in names}
    if wrong := [str(name) for name in levels if str(name).lower() not in spellings]:
        raise ValueError(f"in the levels: {unknown('game', wrong[0], names)}")
    return {
        name if name in names else spellings[str(name).lower()]: each
        for name, each in levels.items()
    }


def player_seeds(plan: Plan, key: Key, seed: int) -> tuple[int, int]:
    """The agent's and its rival's, in the game that has this seed."""
    if is_seeded_by_name(plan, key):
        return digest(plan["seed"], *key[1:], key[0]), seed + 1
    return seed, seed_in_order(seed, 1)


def _time_for(budget: Budget) -> float:
    """Ten times a budget of time, or a millisecond for each step, is allowed besides."""
    return round(PATIENCE + (budget.ms / 100 if budget.ms else (budget.steps or 0) / 1000))


def digest(*parts: object) -> int:
    return int.from_bytes(hashlib.sha256(json.dumps(parts).encode()).digest()[:4]) >> 1


def _as_saved(settings: Any) -> Json:
    """As JSON gives it back. What JSON cannot hold is described, with its fingerprint."""

    def plain(value: Any) -> Json:
        if isinstance(value, np.ndarray | np.generic):
            return value.tolist()
        own = Fingerprint([value])  # in a list, so that a library's function is not read
        return describe(value) + f" {own.digest}" * bool(own.modules and not own.doubt)

    return json.loads(json.dumps(settings, default=plain))
