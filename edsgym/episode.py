"""The record of an episode, in any world."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from edsgym._core.opinion import Opinion
from edsgym.files import StrPath
from edsgym.game import Game
from edsgym.parts import Pixels


@dataclass(eq=False, repr=False)
class Episode:
    """What was played. `states[n].apply(*actions[n])` leads to `states[n + 1]`.

    Attributes:
        game: the game, with its settings.
        players: the players' names, by seat.
        seed: the seed that repeats it, if it started from one.
        states: each state, from the first to the last.
        movers: for each state but the last, the seats that moved in it.
        actions: for each of those states, an action for each mover.
        opinions: for each of those actions, the opinion behind it, or None.
        stopped: why it was cut short, if it was.
    """

    game: Game
    players: tuple[str, ...]
    seed: int | None
    states: list[Any]
    movers: list[tuple[int, ...]] = field(default_factory=list)
    actions: list[tuple[Any, ...]] = field(default_factory=list)
    opinions: list[tuple[Opinion | None, ...]] = field(default_factory=list)
    stopped: str = ""

    @property
    def outcomes(self) -> tuple[str | None, ...]:
        """For each seat "win", "loss" or "draw", or None if its game had not ended."""
        return tuple(self.states[-1].outcomes)

    @property
    def scores(self) -> tuple[float, ...]:
        """Each seat's score at the end."""
        return tuple(map(float, self.states[-1].scores))

    def opinions_of(self, seat: int) -> list[Opinion | None]:
        """The opinion on each of one seat's moves."""
        plies = zip(self.movers, self.opinions, strict=True)
        return [opinions[movers.index(seat)] for movers, opinions in plies if seat in movers]

    def states_of(self, seat: int) -> list[Any]:
        """The states in which one seat moved, and then the last."""
        plies = zip(self.states, self.movers, strict=False)
        return [state for state, movers in plies if seat in movers] + self.states[-1:]

    def plies(self) -> Iterator[tuple[Any, dict[int, Any]]]:
        """A copy of each state, with the actions that followed it by seat."""
        for state, movers, actions in zip(self.states, self.movers, self.actions, strict=False):
            yield state.copy(), dict(zip(movers, actions, strict=True))
        yield self.states[-1].copy(), {}

    def frames(self) -> Iterator[Pixels]:
        """The episode as a spectator sees it."""
        return self.game.picture_part.film(self.plies(), self.players)

    def save(self, path: StrPath) -> None:
        """Write it to a file, whose ending gives the kind. There is one kind, ".gif"."""
        if Path(path).suffix.lower() != ".gif":
            raise ValueError(f"an episode is saved as a file that ends in .gif, not as {path}")
        self.save_gif(path)

    def save_gif(self, path: StrPath, voices: int | None = None) -> None:
        """Draw it. With a seat as `voices`, each frame is one of its moves, above its opinions."""
        from edsgym.render import save_gif
        from edsgym.render.voices import with_voices

        game, pictures = self.game, self.game.picture_part
        if voices is None:
            return save_gif(self.frames(), path, pictures.film_fps or pictures.fps)
        if isinstance(voices, bool) or voices not in range(game.players):
            raise ValueError(f"voices is the number of a seat, such as 0, not {voices!r}")
        frames = (game.frame(state, None, self.players) for state in self.states_of(voices))
        shown = with_voices(frames, self.opinions_of(voices), game.env_part.action_names)
        return save_gif(shown, path, pictures.fps)

    def __repr__(self) -> str:
        results = zip(self.players, self.outcomes, self.scores, strict=True)
        ends = "; ".join(
            f"{name}: {end or 'unfinished'}, {score:g}" for name, end, score in results
        )
        return f"<Episode of {self.game.name}, {self.states[-1].tick} ticks. {ends}>"
