"""Territory as plain text."""

from collections import defaultdict

from edsgym._core.territory.engine import State
from edsgym._core.territory.records import Terrain

_GROUND = ".fh^~ "
_CELL_WIDTH = 6
_KEY = (
    ". plain  f forest  h hills  ^ mountain  ~ water  # town  ? fog\n"
    "then the owner's letter; then an army's letter, in capitals, and its soldiers"
)


def text(state: State) -> str:
    """The map in characters, with the standings and a key."""
    cells, width = state.cells, state.board.width
    soldiers: dict[int, int] = defaultdict(int)
    letters = {}
    for army in sorted(state.armies, key=lambda army: army.strength):
        soldiers[army.cell] += army.strength
        letters[army.cell] = chr(ord("A") + army.player)
    rows = [" " * (_CELL_WIDTH // 2 * row) for row in range(width)]
    for number, terrain in enumerate(state.board.terrain.tolist()):
        marks = _GROUND[terrain]
        if terrain < Terrain.WATER:
            cell = cells[number]
            marks = "#" if cell.town else marks
            marks += "?" if cell.hidden else "" if cell.owner is None else chr(97 + cell.owner)
            if number in letters:
                marks += f"{letters[number]}{min(soldiers[number], 999)}"
        rows[number // width] += marks.ljust(_CELL_WIDTH)
    lines = [f"Turn {state.turn} of {state.turns} played"]
    lines += [row[_CELL_WIDTH // 2 * state.board.radius :].rstrip() for row in rows]
    for number, player in enumerate(state.players):
        figures = f"{player.points} points, {player.territory} cells, {player.power} soldiers"
        ally = "" if player.ally is None else f", allied with {chr(ord('A') + player.ally)}"
        outcome = f" ({player.outcome})" if player.outcome else ""
        words = figures + ally if player.status == "playing" else player.status
        lines.append(f"{chr(ord('A') + number)}: {words}{outcome}")
    return "\n".join([*lines, _KEY])
