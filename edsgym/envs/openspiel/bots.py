"""OpenSpiel's searching bots, which an agent's text may name."""

import dataclasses
import math
from typing import Any

import numpy as np

from edsgym.arguments import whole
from edsgym.envs.openspiel.library import pyspiel
from edsgym.extras import require
from edsgym.players.bot import Bot

MOST_MEMORY = 1000  # megabytes of tree


@dataclasses.dataclass(frozen=True)
class _Search:
    simulations: int = 1000
    uct_c: float = 2.0
    rollouts: int = 1

    def __post_init__(self) -> None:
        for name, least in ("simulations", 2), ("rollouts", 1):  # the first adds no move
            if not least <= whole(name, value := getattr(self, name)) < 2**31:
                raise ValueError(f"{name} must be from {least} to {2**31 - 1:,}, not {value}")
        if not 0 <= self.uct_c < math.inf:
            raise ValueError(f"uct_c must be a number from 0 up, not {self.uct_c}")

    def as_player(self) -> Bot:
        return Bot(self, has_memory=False)


@dataclasses.dataclass(frozen=True)
class MCTSBot(_Search):
    """OpenSpiel's UCT with random `rollouts`. With `solve`, it backs up proven results.

    It makes `simulations` for each move, whatever the budget. Where there is hidden information, it
    searches one guess at it.
    """

    solve: bool = True

    def __call__(self, game: Any, seed: int) -> Any:
        if game.get_type().dynamics.name != "SEQUENTIAL":
            raise ValueError(f"MCTSBot needs a game of turns, unlike {game}")
        search = self.uct_c, self.simulations, MOST_MEMORY, bool(self.solve)
        evaluator = pyspiel().RandomRolloutEvaluator(self.rollouts, seed ^ 1)
        return pyspiel().MCTSBot(game, evaluator, *search, seed, False)


@dataclasses.dataclass(frozen=True)
class ISMCTSBot(_Search):
    """OpenSpiel's information set MCTS, for games of turns with hidden information.

    It makes `simulations` for each move, whatever the budget, and draws a move by its visits. This
    is OpenSpiel's version in Python, as no seed repeats the moves of its compiled one.
    """

    def __call__(self, game: Any, rng: np.random.RandomState) -> Any:
        kind = game.get_type()
        if (kind.dynamics.name, kind.information.name) != ("SEQUENTIAL", "IMPERFECT_INFORMATION"):
            raise ValueError(f"ISMCTSBot needs turns and hidden information, unlike {game}")
        ismcts, mcts = (
            require(f"open_spiel.python.algorithms.{name}", "openspiel")
            for name in ("ismcts", "mcts")
        )
        bot = ismcts.ISMCTSBot(
            game,
            mcts.RandomRolloutEvaluator(self.rollouts, rng),
            self.uct_c,
            self.simulations,
            random_state=rng,
            final_policy_type=ismcts.ISMCTSFinalPolicyType.NORMALIZED_VISITED_COUNT,
            use_observation_string=not kind.provides_information_state_string,
        )
        bot.set_resampler(lambda state, player: state.resample_from_infostate(player, rng.random))
        return bot
