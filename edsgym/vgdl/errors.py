"""What goes wrong in rules and levels, and how it is worded."""

import difflib
from collections.abc import Iterable


class RulesError(ValueError):
    """Typed rules that make no sense. `part` is the sprite, interaction or ending at fault."""

    def __init__(self, cause: str, part: object = None) -> None:
        super().__init__(cause)
        self.part = part


class VGDLError(ValueError):
    """A mistake in a game or level file. `line` counts from 1; None means the whole file."""

    def __init__(self, file: str, line: int | None, cause: str) -> None:
        super().__init__(file, line, cause)
        self.file, self.line, self.cause = file, line, cause

    def __str__(self) -> str:
        place = self.file if self.line is None else f"{self.file}, line {self.line}"
        return f"{place}: {self.cause}"


def unknown(what: str, name: str, known: Iterable[str]) -> str:
    """Say that `name` is not a known `what`, and offer the nearest one that is."""
    by_lower_case = {candidate.lower(): candidate for candidate in known}
    nearest = difflib.get_close_matches(name[:100].lower(), by_lower_case, n=1)
    hint = f"; did you mean {by_lower_case[nearest[0]]!r}?" if nearest else ""
    return f"unknown {what} {name[:100]!r}{hint}"
