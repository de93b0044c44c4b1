"""Who is entered in a study: learners, learners with search, and players that do not learn."""

import dataclasses
import os
import re
from collections.abc import Iterable, Mapping
from typing import Any

from edsgym.arguments import takes, whole
from edsgym.benchmark.learners import LEARNERS, Learner
from edsgym.players import Entrant
from edsgym.scripts import object_in
from edsgym.tournament.entrants import by_name

SEARCH_STEPS = 200


@dataclasses.dataclass(frozen=True)
class Searching:
    """The networks of a learner, each guiding PUCT with so many steps a move.

    They are trained once, also if the learner is entered too. As text it is "Student+PUCT@200".
    """

    learner: Any
    steps: int = SEARCH_STEPS


@dataclasses.dataclass(frozen=True)
class Learning:
    """A learner, with what its folder calls it, and the steps of any search."""

    learn: Learner
    name: str
    search: int | None = None


def entrants_of(given: Any) -> dict[str, Learning | Entrant]:
    """By their names, from one entrant, several, or a mapping from names to them."""
    if isinstance(given, Mapping):
        return by_name("learner", [_read(each, name) for name, each in given.items()])
    return by_name("learner", list(map(_read, [given] if is_alone(given) else given)))


def is_alone(given: Any) -> bool:
    return isinstance(given, str) or callable(given) or not isinstance(given, Iterable)


def _read(given: Any, label: str | None = None) -> tuple[str, Learning | Entrant]:
    if label is not None:
        is_per_game = isinstance(given.player if isinstance(given, Entrant) else given, Mapping)
        found = Entrant.of(given) if is_per_game else _read(given)[1]
        return label, dataclasses.replace(found, label=label) if type(found) is Entrant else found
    if isinstance(given, Searching):
        name, inner = _read(given.learner)
        if not isinstance(inner, Learning) or inner.search:
            raise ValueError(f"PUCT searches with a learner's networks, and {name} is no learner")
        steps = whole("steps", given.steps)
        name += "+PUCT" + f"@{steps}" * (steps != SEARCH_STEPS)
        return name, dataclasses.replace(inner, search=steps)
    if _learns(given):
        function = getattr(given, "func", given)  # of a partial
        name = str(getattr(function, "__qualname__", type(function).__name__))
        return name.rpartition("<locals>.")[2], Learning(given, name)
    entrant = Entrant.of(given)
    if isinstance(text := entrant.player, str) and (named := _named_learner(text, entrant)):
        return entrant.label or named[0], named[1]
    try:
        return entrant.name, entrant
    except (ValueError, TypeError) as error:
        learners = f"{', '.join(LEARNERS)} or a function of a task, as in mine.py:learn"
        raise ValueError(f"{error}; a learner is {learners}") from None


def _named_learner(text: str, entrant: Entrant) -> tuple[str, Learning | Entrant] | None:
    if match := re.fullmatch(r"(?is)(.+?)\s*\+\s*PUCT", text):
        if entrant.ms:
            raise ValueError(f"the budget of {text} is in steps, as in {text}@200")
        return _read(Searching(match[1], entrant.steps or SEARCH_STEPS))
    name = next((each for each in LEARNERS if each.lower() == text.lower()), text)
    learn = LEARNERS.get(name)
    if "{game}" not in text and (match := re.fullmatch(r"(?s)(.+\.py):(\w+)", text)):
        name, learn = os.path.basename(text), object_in(match[1], match[2])
    if learn is None or not _learns(learn):
        return None
    if entrant.has_budget:
        raise ValueError(f"{name} is a learner, whose budget is the study's seconds or timesteps")
    return name, Learning(learn, name)


def _learns(thing: Any) -> bool:
    """A learner takes a task alone, whereas a function that plays takes a view and a budget."""
    plays = any(hasattr(thing, name) for name in ("predict", "act", "opinion", "as_player"))
    return callable(thing) and takes(thing, 1) and not (plays and _is_ready(thing))


def _is_ready(thing: Any) -> bool:
    """The class of a player that needs an argument is a learner, which trains as it is made."""
    return not isinstance(thing, type) or takes(thing, 0)
