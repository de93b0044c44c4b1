"""Observations in words, for language models."""

import functools
import string
from typing import Any, NoReturn

import gymnasium as gym
from gymnasium.vector.utils import create_shared_memory

from edsgym.render import characters
from edsgym.render.lettering import numeral, printable
from edsgym.render.themes import nearest_direction
from edsgym.vgdl import Action, Direction, Game, State

_SENTENCES = 600  # characters, for all but the map and the names


class Words(gym.spaces.Text):
    """Gymnasium reads text from shared memory only once, and then gives blanks for ever."""


@create_shared_memory.register(Words)
def _refuse_shared_memory(space: Words, *_: Any, **__: Any) -> NoReturn:
    raise gym.error.CustomSpaceError('text needs vector_kwargs={"shared_memory": False}')


def text_space(game: Game, rows: int, columns: int) -> gym.spaces.Text:
    names = "".join(printable(name) + 30 * " " for name in game.catalogue.nodes)
    letters = {*string.printable[:95], "\n", *names, *"".join(characters.signs(game).values())}
    longest = rows * (columns + 1) + 3 * len(names) + _SENTENCES
    return Words(longest, charset="".join(sorted(letters)))


def describe(state: State, player: int, window: tuple[int, int, int] | None) -> str:
    """`window` is the top row, the left column and the side of the square that is seen."""
    game, level = state.game, state.level
    top, left, side = window or (0, 0, max(level.height, level.width))
    rows = range(max(top, 0), min(top + side, level.height))
    columns = range(max(left, 0), min(left + side, level.width))
    lines = characters.rows(state, player)[rows.start : rows.stop]
    shown = "\n".join([line[columns.start : columns.stop] for line in lines] if window else lines)
    legend = dict.fromkeys([entry for sign, entry in _legend(game) if sign in shown])
    lines = [
        f"Map, of rows {rows[0]} to {rows[-1]} from the top "
        f"and columns {columns[0]} to {columns[-1]} from the left:",
        shown,
        f"Legend: {'; '.join(legend)}.",
        _avatar(state, player),
        _condition(state, player),
        _actions(state.actions_of(player)),
    ]
    return "\n".join(lines)


@functools.lru_cache(maxsize=64)
def _legend(game: Game) -> list[tuple[str, str]]:
    """Each sign with the entry that explains it."""
    entries = [
        (sign, f"{' '.join(signs)} = {printable(name)}")
        for name, signs in characters.signs(game).items()
        for sign in signs
    ]
    return [*entries, (" ", "a space is empty")]


@functools.cache
def _actions(actions: tuple[Action, ...]) -> str:
    return f"Actions: {', '.join(action.name for action in actions)}."


def _avatar(state: State, player: int) -> str:
    if (pose := state.avatar(player)) is None:
        return "Your avatar is gone."
    name, x, y, *towards = pose
    row, column = characters.nearest_cell(state, x, y)
    words = [f"You are {printable(name)}, in row {row} and column {column}"]
    if (facing := nearest_direction(*towards)) is not Direction.NONE:
        words.append(f"facing {facing.name.lower()}")
    if others := [
        each for each in characters.names_in(state, player, (row, column)) if each != name
    ]:
        words.append(f"on {' and '.join(map(printable, others))}")
    return ", ".join(words) + "."


def _condition(state: State, player: int) -> str:
    game, status = state.game, state.players[player]
    words = [f"Score: {numeral(status.score)}"]
    words += (
        [f"Other player's score: {numeral(state.scores[1 - player])}"] if game.players > 1 else []
    )
    words += [f"Health: {status.health}"] * characters.shows_health(game)
    if status.resources:
        held = (f"{count} {printable(name)}" for name, count in status.resources.items())
        words.append(f"You hold: {', '.join(held)}")
    words.append(f"Moves left: {game.rules.last_tick + 1 - state.tick}")
    words += [f"You have {'won' if status.outcome == 'win' else 'lost'}"] * bool(status.outcome)
    return ". ".join(words) + "."
