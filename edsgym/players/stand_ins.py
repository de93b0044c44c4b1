"""Any player as a planner's model of its opponents."""

from typing import Any

from edsgym._core.model import Model, View
from edsgym._core.opinion import Budget
from edsgym.game import Game
from edsgym.players import Entrant, Playable, adapt
from edsgym.players.player_voice import PlayerVoice

MOST_STAND_INS = 15
STAND_IN_BUDGET = Budget(100)  # of one that searches, for each move that it is asked for


class StandIn:
    """Answers for whoever is to move in a simulation, knowing nothing of earlier ones."""

    def __init__(self, player: Playable) -> None:
        own = adapt(player).fork()
        own.configure(Entrant.of(player).budget(STAND_IN_BUDGET), None)
        self.voice = PlayerVoice(own)

    def __call__(self, game: Game | None, model: Model, player: int, seed: int) -> list[int]:
        if game is None:
            raise ValueError("a model of the opponent needs a view from an agent")
        self.voice.reset()
        return list(self.voice.turn(View(model, seed, game)))


def stand_ins(given: Any) -> tuple[StandIn, ...]:
    players = given if isinstance(given, list | tuple) else [given]
    if not 0 < len(players) <= MOST_STAND_INS:
        raise ValueError(f"opponents is a player, or a list of 1 to {MOST_STAND_INS} of them")
    return tuple(map(StandIn, players))
