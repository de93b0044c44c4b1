"""OpenSpiel itself, which loads when a game or a bot is first made."""

import functools
from typing import Any

from edsgym.extras import require


@functools.cache
def pyspiel() -> Any:
    return require("pyspiel", "openspiel")


def cause_of(error: Exception) -> str:
    """The first line of one of OpenSpiel's errors, which may go on to list every game."""
    return str(error).strip().partition("\n")[0].removesuffix(" Available games are:")
