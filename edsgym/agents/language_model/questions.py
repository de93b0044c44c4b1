"""How a position is put to a language model, and how its answer becomes an action."""

import math
import random
from typing import Any

import gymnasium as gym
import numpy as np

from edsgym.agents.language_model.replies import Invalid, Menu, numbers_in
from edsgym.game import Game
from edsgym.players.uniform import any_of


class Question:
    """One move in any world with `Discrete` actions. It holds only what the player may know.

    Attributes:
        form: what follows "Action:" in a reply.
    """

    form = "the number of one legal action"

    def __init__(self, game: Game, state: Any, player: int) -> None:
        self.game, self.state, self.player = game, state, player
        self.menu = self._menu()

    def _menu(self) -> Menu:
        names = self.game.env_part.action_names
        legal = [int(each) for each in self.state.legal_actions(self.player)]
        return Menu({each: str(each) for each in legal} | names, legal, numbered=True)

    def rules(self) -> str:
        """The rules, from this player's side."""
        seats = f"\n\nYou are player {self.player}, of players 0 to {self.game.players - 1}."
        return self.game.describe_rules(self.player) + seats * (self.game.players > 1)

    def position(self) -> str:
        """What the player sees."""
        names = [f"Player {seat}" for seat in range(self.game.players)]
        seen = self.game.text(self.state, self.player, names).rstrip()
        return f"{seen}\nYour score: {float(self.state.scores[self.player]):g}."

    def actions(self) -> str:
        """What the player may answer."""
        return f"Legal actions: {self.menu.listing()}".replace(" \n", "\n", 1)

    def prompt(self) -> str:
        """The position and the legal actions."""
        return f"{self.position()}\n{self.actions()}"

    def read(self, text: str, is_marked: bool) -> Any:
        """The action in an answer, as states list it. It raises `Invalid` if there is not one."""
        return self.menu.read(text, is_marked)

    def at_random(self, rng: random.Random) -> Any:
        """Any legal action."""
        return rng.choice(self.menu.legal)

    def written(self, action: Any) -> str:
        """An action as an answer would give it."""
        return self.menu.label(action)


class ArrayQuestion(Question):
    """One move in a world whose action is an array."""

    form = "a list of numbers in square brackets"

    def __init__(self, game: Game, state: Any, player: int) -> None:
        self.game, self.state, self.player = game, state, player
        self.space: Any = game.action_space
        if self.space.shape is None:
            raise ValueError(f"a language model cannot play the actions of {self.space}")

    def actions(self) -> str:
        space = self.space
        low, high = getattr(space, "low", 0), getattr(space, "high", 1)
        if isinstance(space, gym.spaces.MultiDiscrete):
            low, high = space.start, space.start + space.nvec - 1
        ends = (np.broadcast_to(each, space.shape).ravel() for each in (low, high))
        ranges = ", ".join(f"{a:g} to {b:g}" for a, b in zip(*ends, strict=True))
        kind = "numbers" if space.dtype.kind == "f" else "whole numbers"
        return f"An action is a list of {math.prod(space.shape)} {kind}, in the ranges {ranges}."

    def read(self, text: str, is_marked: bool) -> Any:
        numbers = numbers_in(text, is_marked)
        is_whole = self.space.dtype.kind != "f"
        if len(numbers) != (size := math.prod(self.space.shape)):
            raise Invalid(f"an action has {size} numbers, and it gives {len(numbers)}")
        if all(math.isfinite(each) and not (is_whole and each % 1) for each in numbers):
            with np.errstate(all="ignore"):
                action = np.reshape(numbers, self.space.shape).astype(self.space.dtype)
            if np.allclose(action.ravel(), numbers, 1e-3, 1e-3) and self.space.contains(action):
                return action.tolist()
        raise Invalid("its numbers are not in their ranges")

    def at_random(self, rng: random.Random) -> Any:
        return any_of(self.space, rng.getrandbits(64))

    def written(self, action: Any) -> str:
        return str(np.ravel(action).tolist())
