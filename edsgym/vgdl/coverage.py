"""What a search never reached: the sprites that no line touched, and the rules that none fired."""

from collections.abc import Iterator
from dataclasses import dataclass

from edsgym._core.grid.engine import CoveredBoard
from edsgym.vgdl.cast import Cast
from edsgym.vgdl.effects import effect_name
from edsgym.vgdl.game import Game, State
from edsgym.vgdl.levels import Level
from edsgym.vgdl.placement import place
from edsgym.vgdl.rules import EDGE, Timed, When
from edsgym.vgdl.writer import rule_text

Cell = tuple[int, int]  # a column and a row


@dataclass(frozen=True)
class Untouched:
    """Sprites of one type that neither an avatar nor its shots met, though a rule names both.

    `cells` has the (column, row) of each. `others_were` says that others of the type were touched.
    """

    name: str
    cells: tuple[Cell, ...]
    others_were: bool = False

    def __str__(self, most: int = 4) -> str:
        places = ", ".join(map(str, self.cells[:most]))
        more = f" and {len(self.cells) - most:,} more" * (len(self.cells) > most)
        if self.others_were or (self.cells and not more):
            return f"{self.name} at {places}{more}"
        return f"any {self.name}"


@dataclass(frozen=True)
class Unfired:
    """A rule that never fired, by its place among the `interactions`, its text and any cause."""

    number: int
    rule: str
    cause: str = ""

    def __str__(self) -> str:
        return self.rule + f" ({self.cause})" * bool(self.cause)


class _CoveredStage(CoveredBoard):
    __slots__ = ("game", "level")
    game: Game
    level: Level


class Coverage:
    """Notes what happens in its `state`, a copy of the start, and in all copies of that."""

    def __init__(self, start: State) -> None:
        game, level = start.game, start.level
        self._catalogue, self._sprites, self._block = game.catalogue, start.sprites(), start.block
        self._placement = place(game.catalogue, level)
        killers = {
            number
            for number, rule in enumerate(game.rules.interactions)
            if effect_name(type(rule.effect)).startswith("killIf")
        }
        self._stage = _CoveredStage(self._placement, level.rows, level.width, game._salt, killers)
        self._stage.game, self._stage.level = game, level
        self.state = State(self._stage)
        self.state._undump(start._dump())

    def untouched(self) -> Iterator[Untouched]:
        """Single sprites are told apart only if they can be killed, and cannot move or be made."""
        cast, block, width = self._cast(), self._block, self._stage.level.width
        for kind in sorted(self._touchable(cast)):
            name, touched = self._catalogue.names[kind], self._stage.touched(kind)
            cells = [(x // block, y // block) for each, x, y in self._sprites if each == name]
            if not touched[-1]:
                yield Untouched(name, tuple(cells))
            elif kind in cast.fixed & cast.killable and (
                left := tuple((x, y) for x, y in cells if not touched[y * width + x])
            ):
                yield Untouched(name, left, others_were=True)

    def unfired(self) -> Iterator[Unfired]:
        cast, met, fired = self._cast(), *map(self._stage.interactions, (False, True))
        for number, rule in enumerate(self._catalogue.rules.interactions):
            if number not in fired and rule.effect.enabled:
                cause = "its condition never held" if number in met else self._lack(cast, rule)
                yield Unfired(number, rule_text(rule), cause)

    def _cast(self) -> Cast:
        used, placement = set("".join(self._stage.level.rows)), self._placement
        plain = [stack for sign, stack in placement.stacks.items() if stack and sign in used]
        return Cast(self._catalogue, [*plain, *placement.special])

    def _touchable(self, cast: Cast) -> set[int]:
        """The kinds that a rule has a player meet. Only a rule can tell that sprites touch."""
        own, found = cast.avatars | cast.shots, set[int]()
        for rule in self._catalogue.rules.interactions:
            for second in rule.seconds if isinstance(rule, When) and rule.effect.enabled else ():
                firsts, seconds = cast.members(rule.first), cast.members(second)
                found.update(seconds if firsts & own else (), firsts if seconds & own else ())
        return found - own

    @staticmethod
    def _lack(cast: Cast, rule: When | Timed) -> str:
        for names in [rule.first], rule.seconds if isinstance(rule, When) else [EDGE]:
            if EDGE not in names and not any(map(cast.members, names)):
                return f"this level has no {' or '.join(names)}"
        return ""
