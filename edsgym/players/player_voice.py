"""Any player as a voice of an ensemble, or as a planner's model of its opponents."""

from typing import Any

from edsgym._core.model import View
from edsgym._core.opinion import Budget, Opinion
from edsgym.game import Game, Situation
from edsgym.players.base import Player
from edsgym.players.voice import Voice


class PlayerVoice(Voice):
    """Shows a player the state behind a view, and gives its action as an opinion."""

    def __init__(self, player: Player) -> None:
        self.player = player
        self._answer: tuple[int, Any] | None = None  # a tick, and the action for it

    @property
    def name(self) -> str:
        return self.player.name

    def reset(self) -> None:
        self._answer = None
        self.player.reset()

    def opinion(self, view: View, budget: Budget) -> Opinion:
        """Where an action has several decisions, it is chosen once for all of them."""
        line = self.turn(view)
        return Opinion(line[0], voice=self.name, line=line)

    def game_of(self, view: View) -> Game:
        """The game behind a view."""
        game: Game | None = view._game
        if game is None:
            raise ValueError(f"{self.name} needs a view from an agent, and not a bare View(state)")
        return game

    def turn(self, view: View) -> tuple[int, ...]:
        """Its decisions for the rest of the turn, which it plays on the view."""
        game = self.game_of(view)
        line: list[int] = []
        for left in reversed(range(view.turn_length)):
            model = view._model()
            now = Situation(game, model.state, view.player)
            if self._answer is None or self._answer[0] != now.state.tick:
                self.player.rng.seed(view.random())
                self._answer = now.state.tick, game.checked(self.player.act(now))
            action = game.engine_part.decision(model, view.player, self._answer[1])
            line.append(action if action in view.actions else view.actions[0])
            if left:
                view.step(line[-1])
        return tuple(line)

    def __repr__(self) -> str:
        return repr(self.player)
