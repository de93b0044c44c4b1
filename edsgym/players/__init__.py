"""Whatever can play, as a `Player` in any seat of any world, or as a voice of an ensemble."""

import dataclasses

from edsgym._core.opinion import Budget
from edsgym.game import Game
from edsgym.players.base import Player
from edsgym.players.kinds import Playable, player_of
from edsgym.players.parser import Entrant, named, proper_name
from edsgym.players.player_voice import PlayerVoice
from edsgym.players.policy import Policy
from edsgym.players.uniform import Uniform
from edsgym.players.voice import Voice

__all__ = [
    "DEFAULT_STEPS", "Entrant", "Playable", "Player", "Policy", "adapt", "as_opponent", "budget_of",
    "voice_of",
]  # fmt: skip

DEFAULT_STEPS = 2000  # about what GVGAI's agents manage in their 40 ms


def budget_of(steps: int | None = None, ms: float | None = None) -> Budget:
    """The budget for a move, which is the default if neither is given."""
    return Budget(DEFAULT_STEPS if steps is None and ms is None else steps, ms)


def adapt(given: Playable, budget: Budget | None = None, seed: int | None = None) -> Player:
    """The player for anything that can play. A budget of its own comes before `budget`."""
    entrant = Entrant.of(given)
    choice = entrant.choice()
    player = player_of(named(choice) if isinstance(choice, str) else choice)
    player.configure(entrant.budget(budget or player.budget or budget_of()), seed, entrant.label)
    return player


def as_opponent(given: Playable, game: Game) -> Player:
    """The player for an environment's other seat. With None, it is the world's usual opponent."""
    entrant = Entrant.of(given)
    choice = entrant.choice(game.name)
    own = game.engine_part.opponent(proper_name(choice) if isinstance(choice, str) else choice)
    return Uniform() if own is None else adapt(dataclasses.replace(entrant, player=own))


def voice_of(given: Playable) -> Voice:
    """The voice for anything that can play."""
    if Entrant.of(given).has_budget:
        raise ValueError(f"{given} has a budget, but a voice gets its share of the ensemble's")
    player = adapt(given)
    return player.as_voice() if hasattr(player, "as_voice") else PlayerVoice(player)
