"""What a search for a win has found, in words and as an episode."""

import dataclasses
import html

from edsgym.envs.grid import GridGame
from edsgym.episode import Episode
from edsgym.playing import replayed
from edsgym.runner import Runner
from edsgym.vgdl import Action, State, write_moves
from edsgym.vgdl.coverage import Unfired, Untouched

MOST_NAMED = 12  # moves; a longer line is printed in letters


@dataclasses.dataclass(frozen=True)
class Solution:
    """What `solve` found. Printing it gives the answer, and a notebook also plays its best line.

    Attributes:
        moves: a line that wins from the state, or None.
        exhausted: no line wins, whatever the luck.
        nodes: the states that the searches made.
        seconds: the CPU time taken.
        luck: the answer holds for the state's random numbers, and may not for others. With no
            `moves`, it says that those numbers allow no win.
        trials: with `luck`, the other seeds that were tried.
        wins: those of them on which `moves` win too.
        winning_seed: with no `moves`, a seed with which `state.copy(seed)` can be won.
        tick_limit: the game's limit of ticks, if a finished search ran into it.
        crowded: a finished search could not follow some lines, as they raise `CrowdingError`.
        decided: the level is won without a move, or lost whatever the first one is.
        remarks: what is special about the level, in words.
        best_line: `moves`, or else the line that got furthest.
        best_score: the score at the end of that line.
        untouched: with no `moves`, the sprites that the avatar and its shots met in no line that
            was tried. Each entry has a type's `name`, and the (column, row) of its `cells`.
        unfired: with no `moves`, the rules that fired in no line that was tried. Each has its
            `number` among the interactions, its text as `rule`, and any known `cause`.
        start: the state that was searched from.
    """

    moves: list[Action] | None
    exhausted: bool = False
    nodes: int = 0
    seconds: float = 0.0
    luck: bool = False
    trials: int = 0
    wins: int = 0
    winning_seed: int | None = None
    tick_limit: int | None = None
    crowded: bool = False
    decided: bool = False
    remarks: tuple[str, ...] = ()
    best_line: list[Action] = dataclasses.field(default_factory=list)
    best_score: float = 0.0
    untouched: tuple[Untouched, ...] = ()
    unfired: tuple[Unfired, ...] = ()
    start: State | None = dataclasses.field(default=None, repr=False, compare=False)

    @property
    def timed_out(self) -> bool:
        return self.moves is None and not (self.exhausted or self.luck or self.crowded)

    def __str__(self) -> str:
        if self.decided and not self.timed_out:
            return "; ".join(self.remarks)
        if self.moves is None:
            return "\n  ".join(["; ".join([self._failure(), *self.remarks]), *self._progress()])
        chance = f"it depends on luck: these moves win on {self.wins} of {self.trials} other seeds"
        notes = "; ".join([chance] * self.luck + list(self.remarks))
        return (
            f"won in {len(self.moves)} moves{f' ({notes})' if notes else ''}: {_spelt(self.moves)}"
        )

    def _failure(self) -> str:
        if self.timed_out:
            return f"time ran out after {self.nodes:,} nodes; give it more seconds"
        within = f" within the limit of {self.tick_limit:,} ticks" if self.tick_limit else ""
        if self.exhausted:
            claim = f"it cannot be won{within}" if within else "there is no win"
            return f"{claim}, as a complete search of {self.nodes:,} nodes shows"
        text = f"not won{within}{' with the luck of this seed' * self.luck}"
        if self.winning_seed is not None:
            text += f", but it can be won with seed {self.winning_seed}"
        elif self.luck:
            text += f", nor on {self.trials} other seeds" * (self.trials > 0)
            text += "; other luck may allow a win"
        return text + "; some lines stop where too many sprites crowd together" * self.crowded

    def _progress(self) -> list[str]:
        """The lines that tell how far it got."""
        untouched = "; ".join(map(str, self.untouched))
        lines = [f"never touched: {untouched}"] * bool(untouched)
        lines += [f"never fired: {rule}" for rule in self.unfired]
        if self.best_line:
            length = f"{len(self.best_line):,} move{'s' * (len(self.best_line) > 1)}"
            score = f"score {self.best_score:.12g}"
            lines.append(f"best line, of {length} and {score}: {_spelt(self.best_line)}")
        return lines

    def episode(self) -> Episode:
        """The `best_line` as an episode, which a notebook shows and `save` writes to a file."""
        if (start := self.start) is None:
            raise ValueError("this solution has no start, so its moves cannot be played")
        game = GridGame(start.game, start.level, size=(start.level.height, start.level.width))
        player = replayed(self.best_line, "Best line" if self.moves is None else "Solution")
        return Runner(game, [player]).play(state=start.copy())

    def _repr_html_(self) -> str:
        text = f'<pre style="white-space:pre-wrap">{html.escape(str(self))}</pre>'
        return text if self.start is None else text + self.episode()._repr_html_()


def _spelt(moves: list[Action]) -> str:
    return write_moves(moves) if moves[MOST_NAMED:] else " ".join(move.name for move in moves)
