"""Who is entered in a tournament, and what its folder keeps of each."""

import re
import uuid
from collections import Counter
from collections.abc import Iterable, Mapping
from contextlib import ExitStack, suppress
from dataclasses import replace
from typing import Any

from edsgym._core.opinion import Budget
from edsgym.agents.language_model.player import LanguageModel
from edsgym.fingerprint import Fingerprint
from edsgym.parts import Json
from edsgym.players import Entrant, Playable, Player, Policy, adapt
from edsgym.players.parser import named
from edsgym.reseeding import copy_of, generators_seeded
from edsgym.scripts import PREFIX

Agents = Playable | Iterable[Playable] | Mapping[str, Playable]
_have_played: set[str] = set()  # the tokens of contestants, in this process


class Contestant:
    """One player with its fingerprint. Each game gets a copy, so that nothing carries over."""

    _is_a_copy = False

    def __init__(self, given: Playable) -> None:
        loaded = Entrant(given).loaded().player
        self.player = _bare(named(loaded) if isinstance(loaded, str) else loaded)
        self.description = describe(self.player)
        self.fingerprint = Fingerprint(self.player)
        self.models = [each for each in self.fingerprint.given if isinstance(each, LanguageModel)]
        texts = [given, self.description] if isinstance(given, str) else [self.description]
        recipes = filter(self._is_made_by, [] if self.fingerprint.modules or self.models else texts)
        self.recipe, self._token = next(recipes, None), uuid.uuid4().hex
        own = self.fingerprint  # a built-in player's generators are left as they are
        self._generators, self._caches = (own.generators, own.caches) if own.modules else ([], [])

    def __getstate__(self) -> dict[str, Any]:
        """A worker needs only what plays, and in one pickle its generators stay the player's."""
        playing = "player", "_generators", "_caches", "_token"
        return {name: vars(self)[name] for name in playing} | {"_is_a_copy": True}

    def fresh(self, budget: Budget, seed: int, until: ExitStack) -> Player:
        """The player for one game, whose own generators are seeded `until` that ends."""
        if self._token not in _have_played:  # or a file that a cached function read goes unnoticed
            _have_played.add(self._token)
            for cache in self._caches:
                cache.cache_clear()
        if self._generators:
            until.enter_context(generators_seeded(self._generators, seed))
        return adapt(self.player if self._is_a_copy else copy_of(self.player), budget, seed)

    def _is_made_by(self, text: str) -> bool:
        with suppress(ValueError, OSError):
            return Fingerprint(_bare(named(text))).digest == self.fingerprint.digest
        return False

    def saved(self) -> dict[str, Json]:
        """What the folder keeps of it."""
        return {
            "text": self.description,
            "fingerprint": self.fingerprint.digest,
            "known_by_text": is_known_by_text(self.recipe),
            "recipe": self.recipe,
        } | ({"asks": True} if self.models else {})


def is_known_by_text(recipe: str | None) -> bool:
    """Whether a player's description tells all of it. That of a file of cases only counts them."""
    return recipe is not None and not recipe.lower().endswith(".cases")


def _bare(given: Playable) -> Playable:
    """A trained model is shared, and its training left behind."""
    player = adapt(given)
    return player if isinstance(player, Policy) else player.source


def entrants_of(agents: Agents) -> dict[str, Entrant]:
    if isinstance(agents, Mapping):
        pairs = [(name, replace(Entrant.of(each), label=name)) for name, each in agents.items()]
    else:
        several = isinstance(agents, Iterable) and not isinstance(agents, str)
        pairs = [(each.name, each) for each in map(Entrant.of, agents if several else [agents])]
    return by_name("agent", pairs)


def contestants_of(entrant: Entrant, games: Iterable[str]) -> dict[str, Contestant]:
    """An entrant's contestant for each game. One that has several games is loaded once."""
    made: dict[str | int, Contestant] = {}
    found = {}
    for game in games:
        choice = entrant.choice(game)
        if (key := choice if isinstance(choice, str) else id(choice)) not in made:
            made[key] = Contestant(choice)
        found[game] = made[key]
    return found


def by_name(what: str, pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if not pairs:
        raise ValueError(f"give at least one {what}")
    for name, count in Counter(name for name, _ in pairs).items():
        if not (isinstance(name, str) and name.strip() and name.isprintable()):
            raise ValueError(f"each {what} needs one line of text as its name, not {name!r}")
        if count > 1:
            raise ValueError(f"each {what} needs a name of its own, and {count} are {name!r}")
    return dict(pairs)


def describe(thing: object) -> str:
    """Its repr, less the addresses and paths, which differ from one process to the next."""
    return re.sub(rf" (object )?at 0x[0-9a-fA-F]+|{PREFIX}\w+\.", "", repr(thing))
