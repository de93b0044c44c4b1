"""The record of an episode, in any world."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

from edsgym._core.opinion import Opinion
from edsgym.files import StrPath
from edsgym.game import Game
from edsgym.parts import Pixels
from edsgym.transcript import Transcript

if TYPE_CHECKING:
    from edsgym.viewer import Viewer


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
        reasons: for each of those actions, any lines that its player's `last_reasons()` gave.
        stopped: why it was cut short, if it was.
        transcripts: by seat, all that each language model was told and said.
    """

    game: Game
    players: tuple[str, ...]
    seed: int | None
    states: list[Any]
    movers: list[tuple[int, ...]] = field(default_factory=list)
    actions: list[tuple[Any, ...]] = field(default_factory=list)
    opinions: list[tuple[Opinion | None, ...]] = field(default_factory=list)
    reasons: list[tuple[Sequence[str], ...]] = field(default_factory=list)
    stopped: str = ""
    transcripts: dict[int, Transcript] = field(default_factory=dict)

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

    def beside(self, *others: "Episode") -> "Viewer":
        """A viewer that shows this episode and the others side by side, on one slider."""
        from edsgym.viewer import Viewer  # Pillow loads only when something is drawn

        for other in others:
            if not isinstance(other, Episode):
                raise TypeError(f"only episodes can be shown side by side, and not {other!r}")
        return Viewer(self, *others)

    def save(self, path: StrPath) -> None:
        """Write the viewer's page if the name ends in ".html", or a film if it ends in ".gif"."""
        if (kind := Path(path).suffix.lower()) not in (".gif", ".html"):
            raise ValueError(f"an episode's file ends in .html or .gif, and {path} does not")
        return self.save_gif(path) if kind == ".gif" else self.beside().save(path)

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

    def _repr_html_(self) -> str:
        return self.beside()._repr_html_()

    def __repr__(self) -> str:
        results = zip(self.players, self.outcomes, self.scores, strict=True)
        ends = "; ".join(
            f"{name}: {end or 'unfinished'}, {score:g}" for name, end, score in results
        )
        return f"<Episode of {self.game.name}, {self.states[-1].tick} ticks. {ends}>"
