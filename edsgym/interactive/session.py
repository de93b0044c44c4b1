"""A session: what a person's keys and clicks do in one world, and what the person is shown."""

import dataclasses
import functools
import random
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any

from edsgym._core.opinion import Budget, Opinion
from edsgym.episode import Episode
from edsgym.game import Game
from edsgym.parts import Pixels
from edsgym.players import Playable, Player, adapt
from edsgym.playing import labelled

PERSON = "You"
_BY_PLY = "movers", "actions", "opinions", "reasons"


class Session(ABC):
    """A person plays one seat. A host passes on keys and clicks, calls `advance`, and draws.

    Args:
        game: the game, with its settings.
        opponents: the players of the other seats, in order.
        seat: the person's.
        agent: who gives opinions and takes over; by default, the world's own agent.
        budget: the agent's, unless it has its own.
        seed: that of the first episode, from which those of the others follow.
        watching: whether the agent has the seat at the start.
        say: called with a line of text for each result.

    Attributes:
        fps: how many times a second a host calls `advance`.
        held: the keys that are down, the latest last.
        pointer: where the mouse is, in pixels of the picture.
        advice: what the agent said when it was asked, until the next move.
        leaving: whether the session asks its window to close.
    """

    fps: float = 30
    leaving = False
    episode: Episode

    def __init__(
        self,
        game: Game,
        opponents: Sequence[Player],
        seat: int = 0,
        agent: Playable = None,
        *,
        budget: Budget | None = None,
        seed: int = 0,
        watching: bool = False,
        say: Callable[[str], object] = len,
    ) -> None:
        self.game, self.opponents, self.seat, self.say = game, list(opponents), seat, say
        self._given, self._budget, self._seed = agent, budget, seed
        self._random, self.watching = random.Random(seed), watching
        self.held: list[str] = []
        self.pointer = (0, 0)
        self.advice: list[str] = []
        self._earlier: list[Episode] = []
        if agent is not None:
            _ = self.agent  # a mistake in its name shows now
        self.begin(seed)

    @functools.cached_property
    def agent(self) -> Player:
        """The player that gives opinions and takes over."""
        given = self.game.match_part.default_agent if self._given is None else self._given
        return adapt(labelled(given, self.game), self._budget, self._seed)

    @property
    def episodes(self) -> list[Episode]:
        """Each episode in which a move was made. The last may still be going on."""
        return [each for each in (*self._earlier, self.episode) if each.actions]

    def restart(self) -> None:
        """Keep the episode, and begin another."""
        self._earlier.append(self.episode)
        self.advice = []
        self.begin(self._random.getrandbits(31))

    def key_down(self, key: str) -> None:
        """Press a key, and hold it until `key_up`."""
        self.key_up(key)
        self.held.append(key)
        self.press(key)

    def key_up(self, key: str) -> None:
        self.held = [each for each in self.held if each != key]

    def press(self, key: str) -> None:
        """Tap a key, such as "a", "up" or "space". One that means nothing here does nothing."""
        shared = {"r": self.restart, "u": self.undo, "o": self.ask, "h": self.hand_over}
        shared.get(key, functools.partial(self.command, key))()

    def controls(self) -> dict[str, str]:
        """The keys that a host offers as buttons, or lists, with their labels."""
        hand = "Take back" if self.watching else "Hand over"
        return {"u": "Undo", "o": "Opinion", "h": hand, "r": "Restart"}

    def choices(self) -> dict[int, str]:
        """The actions that a host offers as buttons, with their labels."""
        return {}

    def prompt(self) -> str:
        """What to type, where an action has to be typed."""
        return ""

    def choose(self, action: Any) -> None:  # noqa: B027
        """Play one of the `choices`, or the text that was typed."""

    def click(self, x: int, y: int, right: bool = False) -> None:  # noqa: B027
        """Click a pixel of the picture."""

    def close(self) -> None:  # noqa: B027
        """Take note that the window has closed."""

    @abstractmethod
    def begin(self, seed: int) -> None:
        """Start an episode."""

    @abstractmethod
    def command(self, key: str) -> None:
        """Obey a key that is the world's own."""

    @abstractmethod
    def undo(self) -> None:
        """Take back the last move."""

    @abstractmethod
    def ask(self) -> None:
        """Put the agent's opinion in `advice`, and play nothing."""

    @abstractmethod
    def hand_over(self) -> None:
        """Let the agent play on from here, or take the seat back from it."""

    @property
    @abstractmethod
    def running(self) -> bool:
        """Whether the game goes on by itself, so that `advance` has work to do."""

    @abstractmethod
    def advance(self) -> None:
        """Let one beat of time pass."""

    @abstractmethod
    def picture(self) -> Pixels | str:
        """The game as the person sees it: RGB pixels, or text if the world has no pictures."""

    @abstractmethod
    def status(self) -> str:
        """What the person should do now, or how the game ended."""

    @abstractmethod
    def panel(self) -> Iterable[str]:
        """Paragraphs of help and detail. One that starts with ">" is highlighted."""


def opinion_lines(
    opinion: Opinion, names: Mapping[int, str], taken: bool = False, depth: int = 0
) -> Iterator[str]:
    """A line for each voice, nested as the ensemble is. The ones that were followed are marked."""
    margin = ("> " if taken else "   ") + "    " * depth
    said = f"{names.get(opinion.action, opinion.action)}  ({figure(opinion.value)})"
    if not (opinion.confidence or opinion.heard or depth == 0):
        vetoed = [names.get(action, str(action)) for action in sorted(opinion.vetoes)]
        said = " ".join(["not", *vetoed]) if vetoed else "no opinion"
    yield f"{margin}{opinion.voice}: {said}"
    for index, heard in enumerate(opinion.heard):
        yield from opinion_lines(heard, names, index == opinion.taken, depth + 1)


def figure(value: float) -> str:
    return f"{value:,.{0 if abs(value) > 99 else 2}f}"


def credited(episode: Episode, seat: int, name: str) -> None:
    """Name in the episode whoever makes a move in the person's seat, beside any who did before."""
    names = list(episode.players)
    if not any(seat in movers for movers in episode.movers):
        names[seat] = name
    elif f" and {name} and " not in f" and {names[seat]} and ":
        names[seat] += f" and {name}"
    episode.players = tuple(names)


def rewound(episode: Episode, ply: int) -> Episode:
    """A new episode, of what came before a ply."""
    states = [*episode.states[:ply], episode.states[ply].copy()]
    kept = {name: getattr(episode, name)[:ply] for name in _BY_PLY}
    return dataclasses.replace(episode, states=states, stopped="", **kept)
