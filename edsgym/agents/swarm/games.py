"""Whole games between Territory's players, and the paper's measures of them."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from edsgym._core.territory.engine import Commander, State
from edsgym.game import Game, Situation
from edsgym.runner import CallbackPlayer, Runner


def play(start: State, players: Sequence[Any]) -> list[State]:
    """Every position of the game from `start`, which is left as it is, to the end.

    Each player is given a copy of the state, with only what the fog lets it see.
    """
    if not isinstance(start, State):
        raise TypeError(f"a game starts from a State, such as State(Board(seed)), not {start!r}")
    if len(players) != len(start.players):
        raise ValueError(f"this game is for {len(start.players)} players, not {len(players)}")
    for each in players:
        if isinstance(each, type) or not hasattr(each, "act"):
            raise TypeError(f"a player is an object such as Swarm() or Scripted(), not {each!r}")
    seated = [_Side(each) for each in players]
    return Runner(_FromState(start), seated).play(state=start.copy()).states


class _FromState(Game):
    """The game of one state, whose board and rules may have been made by hand."""

    name = "Territory"

    def __init__(self, start: State) -> None:
        self.start, self.players = start, len(start.players)

    def new_state(self, rng: np.random.Generator) -> State:
        return self.start.copy()

    def checked(self, action: Any) -> Any:
        return action  # as `apply` checks it


class _Side(CallbackPlayer):
    """A compiled player applies the fog itself. Any other is given a copy with it applied."""

    def act(self, now: Situation, observation: Any = None) -> Any:
        script, state = self.source, now.state
        is_compiled = getattr(type(script), "act", None) is Commander.act
        return script.act(state if is_compiled else state.seen_by(now.player), now.player)


def history(states: Sequence[State]) -> NDArray[np.float64]:
    """Points, territory and army power, of shape (players, turns + 1, 3).

    A player has NaN until it joins. If the game was decided early, its last figures stand.
    """
    if isinstance(states, State) or not len(states):
        raise ValueError(f"a history is made from the states that `play` gives, not {states!r}")
    table = np.full((len(states[0].players), states[0].turns + 1, 3), np.nan)
    for state in states:
        for number, player in enumerate(state.players):
            if player.status != "waiting":
                table[number, state.turn] = player.points, player.territory, player.power
    if states[-1].over:
        table[:, states[-1].turn :] = table[:, states[-1].turn, None]
    return table
