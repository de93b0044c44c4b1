"""What goes wrong in rules and levels, and how it is worded."""

import difflib
import warnings
from collections.abc import Iterable, Mapping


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


class VGDLWarning(UserWarning):
    """A line of a file that is valid, but will not play as it reads."""


def warn_of(file: str, line: int, cause: str) -> None:
    """Python shows the user's own line under the warning, and each warning once."""
    message = str(VGDLError(file, line, cause))
    registry = globals().setdefault("__warningregistry__", {})
    warnings.warn_explicit(message, VGDLWarning, file, line, __name__, registry)


def unknown(
    what: str, name: str, known: Iterable[str], synonyms: Mapping[str, str] | None = None
) -> str:
    """Say that `name` is not a known `what`, and offer the nearest one that is."""
    meanings = {**(synonyms or {}), **{candidate.lower(): candidate for candidate in known}}
    nearest = difflib.get_close_matches(name[:100].lower(), meanings, n=1)
    hint = f"; did you mean {meanings[nearest[0]]!r}?" if nearest else ""
    return f"unknown {what} {name[:100]!r}{hint}"
