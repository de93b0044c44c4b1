"""The questions of the built-in worlds, where they can be put better than any world's."""

import functools
from typing import Any

import gymnasium as gym

from edsgym.agents.language_model.questions import ArrayQuestion, Question
from edsgym.agents.language_model.replies import Menu
from edsgym.agents.language_model.territory import TerritoryQuestion
from edsgym.envs.grid.game import GridGame
from edsgym.envs.openspiel.game import OpenSpielGame
from edsgym.envs.tennis.game import TennisGame
from edsgym.envs.tennis.sight import Sight
from edsgym.envs.territory.game import TerritoryGame
from edsgym.game import Game
from edsgym.vgdl import Action

_TENNIS = """Tennis singles, scored as usual. You choose only where to run and where to aim, and \
your player then runs to the ball and hits it. A shot that is aimed near a line may go out, and \
one that is aimed near the opponent is easily returned.

Places are (x, y) in metres, seen from your end. The middle of the net is (0, 0), x runs to your \
right, and y towards the opponent. The sidelines are at x = -4.1 and 4.1, the service lines at \
y = -6.4 and 6.4, your baseline at y = -11.9, and the opponent's at y = 11.9.

You are asked at these moments. 'serve': where to stand and aim. 'prepare', 'server moves' and \
'serve starts': where to wait for a serve. 'return': where to aim the coming ball. 'ball at net': \
a last chance to change that aim. 'recover': where to run after your shot."""


class GridQuestion(Question):
    """The text observation, with any radius that the game has. Actions go by their names."""

    form = "the name of one legal action"

    def _menu(self) -> Menu:
        legal = [int(each) for each in self.state.legal_actions(self.player)]
        return Menu({int(each): each.name for each in Action}, legal, numbered=False)

    def rules(self) -> str:
        return self.game.describe_rules(self.player)

    def prompt(self) -> str:
        game: Any = self.game
        in_words = GridGame(game.source, observation="text", size=game.size, radius=game.radius)
        return str(in_words.observe(self.state, self.player))


class OpenSpielQuestion(Question):
    """OpenSpiel names an action differently in each position, and the game's text lists them."""

    def _menu(self) -> Menu:
        legal = list(self.state.legal_actions(self.player))
        names = {each: self.state.spiel.action_to_string(self.player, each) for each in legal}
        return Menu(names, legal, numbered=True)

    def position(self) -> str:
        listed = ", ".join(f"{number}: {name}" for number, name in self.menu.names.items())
        return super().position().replace(f"\n{listed.rstrip()}\nYour score", "\nYour score")


class TennisQuestion(Question):
    """The observation in metres, and the discrete actions, which either form of the game takes."""

    def _menu(self) -> Menu:
        caption = functools.partial(self.game.picture_part.caption, self.state, self.player)
        names = {each: caption(each).rpartition(", at '")[0] for each in self.state.actions}
        return Menu(names, list(names), numbered=True)

    def rules(self) -> str:
        return _TENNIS

    def position(self) -> str:
        sight = Sight(self.state.observe(self.player))
        names = ["You", "Opponent"][:: -1 if self.player else 1]
        score = self.game.text(self.state, self.player, names).splitlines()[:2]
        spots = {"You are at": sight.place, "The opponent is at": sight.spot("opponent")}
        if sight.decision in ("return", "ball at net", "recover"):
            spots["The ball is at"] = sight.spot("ball")
        if sight.decision in ("return", "ball at net"):
            spots["It will land at"] = sight.spot("landing")
        if sight["has_target"] > 0:
            spots["You now aim at"] = sight.spot("target")
        facts = [f"{words} ({x:z.1f}, {y:z.1f})." for words, (x, y) in spots.items()]
        facts += ["This is a second serve."] * (sight["second_serve"] > 0)
        return "\n".join(
            ["The score, with * at the server:", *score, *facts, f"Moment: '{sight.decision}'."]
        )


_QUESTIONS: dict[type, type[Question]] = {
    GridGame: GridQuestion,
    OpenSpielGame: OpenSpielQuestion,
    TennisGame: TennisQuestion,
    TerritoryGame: TerritoryQuestion,
}


def question_for(game: Game, state: Any, player: int) -> Question:
    """The question of the player's next move."""
    usual = Question if isinstance(game.action_space, gym.spaces.Discrete) else ArrayQuestion
    kind = next((own for world, own in _QUESTIONS.items() if isinstance(game, world)), usual)
    return kind(game, state, player)
