"""GVGAI's action logs: a line with the seed, 1 for a win, the score and the clock; then moves."""

from collections.abc import Iterable

from edsgym.files import StrPath, write_file
from edsgym.vgdl.actions import Action
from edsgym.vgdl.errors import VGDLError, unknown
from edsgym.vgdl.files import MAX_FILE_SIZE, expect_utf8, read_text
from edsgym.vgdl.game import Game, LevelChoice, State

_WORDS = {f"ACTION_{action.name}": action for action in Action}
_ABORT = "ACTION_ESCAPE"


def save_log(
    path: StrPath, game: Game, level: LevelChoice, seed: int, moves: Iterable[Action]
) -> None:
    """Write the episode that these moves play from `game.start(level, seed)`."""
    if not -(2**31) <= seed < 2**31:
        raise ValueError(f"GVGAI's seeds have 32 bits, so it could not replay the seed {seed}")
    state, words = _start(game, level, seed), []
    for move in moves:
        if state.over:
            raise ValueError(f"the game is over after {state.tick} moves, and more are given")
        state.step(move)
        words.append(f"ACTION_{Action(move).name}\n")
    won, score = _as_reported(state)
    heading = f"{seed} {won} {score} {state.tick - 1}\n"
    write_file(path, (heading + "".join(words)).encode())


def replay_log(path: StrPath, game: Game, level: LevelChoice | None = None) -> list[State]:
    """Each state of a logged episode. Raises `VGDLError` unless it ends as the log says."""
    return [state for state, _ in logged_plies(path, game, level)]


def logged_plies(
    path: StrPath, game: Game, level: LevelChoice | None = None
) -> list[tuple[State, Action | None]]:
    """The same, each with the move that follows it."""
    file, most = str(path), max(MAX_FILE_SIZE, 20 * game.rules.last_tick)
    if len(text := read_text(path, most)) > most:
        raise VGDLError(file, None, f"a log of {game.name} has at most {most:,} characters")
    numbered = enumerate(text.splitlines(), 1)
    (first, heading), *lines = [(n, line) for n, line in numbered if line.strip()] or [(1, "")]
    try:
        words = heading.split()
        seed, won, score, clock = int(words[0]), int(words[1]), float(words[2]), int(words[3])
    except (ValueError, IndexError):
        raise VGDLError(file, first, "expected the seed, 0 or 1, the score and the tick") from None
    states, moves = [_start(game, level, seed)], []
    for number, line in lines:
        if (word := line.strip().upper()) == _ABORT:
            break
        if word not in _WORDS:
            expect_utf8(line, file, number)
            raise VGDLError(file, number, unknown("action", line.strip(), _WORDS))
        states.append(states[-1].copy())
        states[-1].step(_WORDS[word])
        moves.append(_WORDS[word])
    found = (*_as_reported(states[-1]), states[-1].tick - 1)
    aborted = len(moves) < len(lines)  # GVGAI logs a disqualification's score for it
    if found != (won, score, clock) and not aborted:
        cause = f"the log has win, score and tick {won, score, clock}, and its moves give {found}"
        raise VGDLError(file, first, f"{cause}; is it of this game and level?")
    return list(zip(states, [*moves, None], strict=True))


def _start(game: Game, level: LevelChoice | None, seed: int) -> State:
    if game.players > 1:
        raise ValueError(f"GVGAI's action logs hold one player's moves, and {game.name} has two")
    return game.start(level, seed)


def _as_reported(state: State) -> tuple[int, float]:
    won = state.players[0].outcome == "win"
    return int(won), 1.0 if won and state.score <= 0 else state.score
