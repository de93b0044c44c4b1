"""The names that an agent's text may use. Worlds and users register their players here."""

import ast
import dataclasses
import importlib
import re
from collections.abc import Callable
from typing import Any

Maker = Callable[..., Any]


@dataclasses.dataclass
class Catalogue:
    """Saved tournaments name agents too, so no maker may run a file or write one.

    Attributes:
        agents: what makes each player.
        parts: what makes the things that an agent's settings may name, such as heuristics.
        files: what loads a player from a file, by the ending of its name.
        published: what makes one of the ensemble paper's agents as its authors' code had it.
        check: what refuses an agent whose parts are out of place.
    """

    agents: dict[str, Maker]
    parts: dict[str, Maker]
    files: dict[str, Maker]
    published: Maker
    check: Callable[[ast.expr], None]

    @property
    def makers(self) -> dict[str, Maker]:
        return self.agents | self.parts


def catalogue() -> Catalogue:
    """The built-in names load on first use, as the agents are built on this package."""
    found: Catalogue = importlib.import_module("edsgym.agents.named").CATALOGUE
    return found


def register_player(name: str, maker: Maker) -> None:
    """Let a name stand for `maker()` wherever a player is named. Settings go to the maker."""
    known = catalogue()
    if not (isinstance(name, str) and name.isidentifier() and callable(maker)):
        raise ValueError(f"give one word and what makes a player, not {name!r} and {maker!r}")
    taken = {plain(each): each for each in known.makers}.get(plain(name), name)
    if name in known.makers.keys() - _registered or taken != name:
        raise ValueError(f"the name {taken} is taken")
    _registered.add(name)
    known.agents[name] = maker


_registered: set[str] = set()  # which may be registered again, as when a notebook's cell is rerun


def plain(name: object) -> str:
    """A name without its letter case, spaces, hyphens and underscores."""
    return re.sub(r"[\s_-]", "", str(name)).lower()
