"""A game of any world, as `edsgym run` and tournaments see it."""

import importlib
import os
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, Any, ClassVar

import gymnasium as gym
import numpy as np
from numpy.typing import NDArray

from edsgym import games
from edsgym.files import StrPath
from edsgym.vgdl import Game

if TYPE_CHECKING:
    from matplotlib.figure import Figure

Json = Any
Games = Game | StrPath | Iterable[Game | StrPath]

# The class of each world's venues. A saved tournament names a key, so it cannot load other code.
WORLDS = {
    "grid": "edsgym.envs.grid_venue:GridVenue",
    "tennis": "edsgym.envs.tennis.venue:TennisVenue",
    "territory": "edsgym.envs.territory.venue:TerritoryVenue",
}


class Venue(ABC):
    """Its environments give "score" and "tick" in every info, and "outcome" in the last."""

    world: ClassVar[str]
    level_word: ClassVar[str] = "level"  # what it is that a level sets
    default_agent: ClassVar[str]
    default_agents: ClassVar[tuple[str, ...]]  # of a tournament

    name: str
    description: str  # whose first line stands alone
    longest_episode: int | None = None

    @abstractmethod
    def setups(self, levels: Sequence[Any] | None) -> list[tuple[str, Json]]:
        """Check the levels, or take the usual ones, and give each a label and a full account."""

    def first_setup(self) -> tuple[str, Json]:
        return self.setups(None)[0]

    def paired(
        self, setups: list[tuple[str, Json]], opponents: Iterable[str], seats: Iterable[int]
    ) -> list[tuple[str, Json]]:
        """Where a second agent is needed, each setup from each seat against each opponent."""
        return setups

    def opponent(self, setup: Json) -> str | None:
        """The second agent of a setup from `paired`."""
        return None

    @abstractmethod
    def make(self, setup: Json, render_mode: str | None = None) -> gym.Env[Any, Any]: ...

    def saved(self) -> dict[str, Json]:
        """What `restore` needs besides the name."""
        return {}

    @classmethod
    def restore(cls, name: str, saved: dict[str, Json]) -> "Venue":
        return cls()

    def measures(self, env: gym.Env[Any, Any]) -> dict[str, Json]:
        """What to keep of a finished episode, beyond its row and its moves."""
        return {}

    def figures(self, measures: Callable[[], dict[str, list[Json]]]) -> dict[str, "Figure"]:
        """More figures for the report, by title. `measures()` reads each agent's from disk."""
        return {}

    def save_log(self, path: StrPath, setup: Json, seed: int, moves: Iterable[Json]) -> None:
        """Write an episode as an action log that GVGAI can replay."""
        raise ValueError(f"GVGAI's action logs are for grid games, not {self.name}")

    def frames(self, setup: Json, seed: int, moves: Iterable[Json]) -> Iterator[NDArray[np.uint8]]:
        env: Any = self.make(setup, "rgb_array")
        env.reset(seed=seed)
        yield env.render()
        for move in moves:
            env.step(move)
            yield env.render()


def venue_class(world: str) -> type[Venue]:
    if world not in WORLDS:
        raise ValueError(f"this edsgym has no world {world!r}; a later one may")
    module, _, name = WORLDS[world].partition(":")
    found: type[Venue] = getattr(importlib.import_module(module), name)
    return found


def select(names: Games | None, folder: StrPath | None = None) -> list[Venue]:
    """The named games and worlds. By default, the grid games that are built in or in `folder`."""
    from edsgym.envs.grid_venue import GridVenue

    if names is None:
        return [GridVenue(game) for game in games.select(None, folder)]
    venues: list[Venue] = []
    for name in [names] if isinstance(names, str | os.PathLike | Game) else names:
        if isinstance(name, str) and name.lower() in WORLDS.keys() - {"grid"} and folder is None:
            venues.append(venue_class(name.lower())())
        else:
            venues.append(GridVenue(*games.select([name], folder)))
    return venues
