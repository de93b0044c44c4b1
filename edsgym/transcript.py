"""What a language model was asked in an episode, and what it replied."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple, Self


class Exchange(NamedTuple):
    """One call of `ask`: its newest message, the reply, and why that was invalid, if it was."""

    prompt: str
    reply: str
    fault: str = ""


@dataclass(repr=False)
class Transcript:
    """All that one language model was told and said in an episode. It prints as plain text.

    Attributes:
        system: the system message, which has the rules.
        moves: for each move, its exchanges. All but the last are invalid. If that is invalid too,
            the move was made at random.
    """

    system: str = ""
    moves: list[list[Exchange]] = field(default_factory=list)

    def counts(self) -> dict[str, int]:
        """The number of "replies", of those that were "invalid", and of "random_moves"."""
        faults = [[bool(each.fault) for each in move] for move in self.moves]
        return {
            "replies": sum(map(len, faults)),
            "invalid": sum(map(sum, faults)),
            "random_moves": sum(map(all, faults)),
        }

    def reasons(self, move: int) -> list[str]:
        """The lines of the replies on one move, as the viewer shows them."""
        exchanges = self.moves[move]
        lines = [line for each in exchanges for line in _replied(each).splitlines() if line.strip()]
        return lines + ["[The move was made at random.]"] * all(each.fault for each in exchanges)

    @classmethod
    def from_saved(cls, saved: Any) -> Self:
        """The transcript whose `vars` were saved as JSON."""
        try:
            moves = [[Exchange(*map(str, each)) for each in move] for move in saved["moves"]]
            return cls(str(saved["system"]), moves)
        except (TypeError, KeyError) as error:
            raise ValueError(f"the saved transcript is damaged: {error}") from None

    def __str__(self) -> str:
        parts = [f"--- system\n{_printable(self.system)}"]
        for number, move in enumerate(self.moves, 1):
            for each in move:
                parts.append(f"--- user, move {number}\n{_printable(each.prompt)}")
                parts.append(f"--- assistant\n{_replied(each)}")
        return "\n".join(parts)

    def __repr__(self) -> str:
        counts = "{replies} replies, {invalid} invalid".format(**self.counts())
        return f"<Transcript of {len(self.moves)} moves: {counts}>"


def _replied(exchange: Exchange) -> str:
    return _printable(exchange.reply + f"\n[Invalid: {exchange.fault}.]" * bool(exchange.fault))


def _printable(text: str) -> str:
    """A reply's control characters must not reach a terminal."""
    return "".join(each if each.isprintable() or each in "\n\t" else " " for each in text)
