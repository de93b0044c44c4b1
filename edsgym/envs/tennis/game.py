"""Tennis as a game."""

from collections.abc import Sequence
from typing import Any

import gymnasium as gym
import numpy as np
from numpy.typing import NDArray

from edsgym._core.tennis.engine import TennisState, check_action
from edsgym.envs.tennis.parts import (
    TennisEnginePart,
    TennisEnvPart,
    TennisMatchPart,
    TennisPicturePart,
)
from edsgym.envs.tennis.sight import DISCRETE_ACTIONS, OBSERVATION_NAMES
from edsgym.game import Game
from edsgym.parts import Pixels


class TennisGame(Game):
    """A step answers one decision, and each point is worth 1 or -1.

    Args:
        episode: "point", "game", "set" or "match", which is the best of three sets.
        surface: "hard" or "clay".
        skill, opponent_skill: from 0.1 to 10. Skill divides the errors of aim; 1 is the tour's.
        left_handed, opponent_left_handed: which side is the backhand.
        skills: both players', by seat. `left_handed` can be such a pair too.
        discrete: offer 16 actions in place of five numbers.
        player: the seat that is not the opponent's.
    """

    name, players = "Tennis", 2
    description = "A set of singles: choose where to run and where to hit."
    engine_part, env_part = TennisEnginePart(), TennisEnvPart()
    picture_part, match_part = TennisPicturePart(), TennisMatchPart()

    def __init__(
        self,
        episode: str = "game",
        *,
        surface: str = "hard",
        skill: float = 1.0,
        opponent_skill: float = 1.0,
        left_handed: bool | Sequence[bool] = False,
        opponent_left_handed: bool = False,
        skills: Sequence[float] | None = None,
        discrete: bool = False,
        player: int = 0,
    ) -> None:
        by_seat = slice(None, None, -1 if player == 1 else 1)
        if skills is not None and (skill, opponent_skill) != (1, 1):
            raise ValueError("give either skills, or skill and opponent_skill")
        hands = (
            left_handed if np.ndim(left_handed) else (left_handed, opponent_left_handed)[by_seat]
        )
        self.episode, self.discrete = episode, bool(discrete)
        self._court: dict[str, Any] = {"surface": surface, "left_handed": hands}
        self._court["skill"] = (skill, opponent_skill)[by_seat] if skills is None else skills
        self.sample = self.match(0)  # checks the settings
        self.observation_space = gym.spaces.Box(-1, 1, (len(OBSERVATION_NAMES),), np.float32)
        self.action_space = (
            gym.spaces.Discrete(DISCRETE_ACTIONS) if discrete else gym.spaces.Box(-1, 1, (5,))
        )

    def match(self, seed: int) -> TennisState:
        return TennisState(self.episode, seed, **self._court)

    def new_state(self, rng: np.random.Generator) -> TennisState:
        return self.match(int(rng.bit_generator.random_raw()))

    checked = staticmethod(check_action)  # of either form

    def action_mask(self, state: TennisState, player: int) -> NDArray[np.bool_]:
        """The discrete actions that throw no shot away. Only the first, "keep", ever does."""
        mask = np.ones(DISCRETE_ACTIONS, bool)
        mask[0] = state.actions[0] == 0
        return mask

    def forward_model(self, state: TennisState, player: int) -> TennisState:
        return state

    def text(self, state: TennisState, player: int | None, names: Sequence[str]) -> str:
        from edsgym.render import tennis  # Pillow loads only when something is drawn

        return tennis.text(state, names)

    def frame(self, state: TennisState, player: int | None, names: Sequence[str]) -> Pixels:
        from edsgym.render import tennis

        return tennis.frame(state, names, surface=state.surface)
