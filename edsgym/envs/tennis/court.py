"""What the Gymnasium and PettingZoo environments share: settings, the state, and pictures."""

from collections.abc import Sequence
from typing import Any

import gymnasium as gym
import numpy as np
from numpy.typing import NDArray

from edsgym._core.tennis.state import TennisState
from edsgym.envs.tennis.sight import DISCRETE_ACTIONS, OBSERVATION_NAMES, action_mask

METADATA: dict[str, Any] = {"render_modes": ["rgb_array", "ansi"], "render_fps": 3}


class Court:
    """Where one match after another is played.

    Args:
        episode: "point", "game", "set" or "match", which is the best of three sets.
        surface: "hard" or "clay".
        skills: each player's, from 0.1 to 10. Skill divides the errors of aim; 1 is the tour's.
        left_handed: for each player.
        discrete: offer 16 actions in place of five numbers.
    """

    world = "tennis"

    def __init__(
        self,
        episode: str = "game",
        *,
        surface: str = "hard",
        skills: Sequence[float] = (1.0, 1.0),
        left_handed: Sequence[bool] = (False, False),
        discrete: bool = False,
        render_mode: str | None = None,
    ) -> None:
        if render_mode not in (None, *METADATA["render_modes"]):
            raise ValueError(f"render_mode is 'rgb_array' or 'ansi', not {render_mode!r}")
        TennisState(episode, surface=surface, skill=skills, left_handed=left_handed)  # checks them
        self.episode, self.surface, self.discrete = episode, surface, bool(discrete)
        self.skills, self.left_handed = tuple(skills), tuple(left_handed)
        self.render_mode = render_mode
        self.names = ["Player 0", "Player 1"]
        self.single_observation_space = gym.spaces.Box(-1, 1, (len(OBSERVATION_NAMES),), np.float32)
        self.single_action_space: gym.Space[Any] = (
            gym.spaces.Discrete(DISCRETE_ACTIONS) if discrete else gym.spaces.Box(-1, 1, (5,))
        )
        self.timeline = 0  # changes at each reset or restore, which tells agents to start afresh
        self._state: TennisState | None = None

    @property
    def match(self) -> TennisState:
        """The match being played. Step only copies of it."""
        if self._state is None:
            raise gym.error.ResetNeeded("call reset() first")
        return self._state

    def begin(self, seed: int) -> TennisState:
        self._state = TennisState(
            self.episode,
            seed,
            surface=self.surface,
            skill=self.skills,
            left_handed=self.left_handed,
        )
        self.timeline += 1
        return self._state

    def clone_state(self) -> TennisState:
        """An exact copy of the match, with the random numbers of ball and scripted styles."""
        return self.match.copy()

    def _restore(self, saved: TennisState) -> None:
        if not isinstance(saved, TennisState):
            raise TypeError(f"expected a state from a tennis clone_state(), not {saved!r}")
        self._state = saved.copy()
        while self._state.player is None and not self._state.over:
            self._state.run_frame()
        self.timeline += 1

    def _answer(self, action: Any) -> None:
        if action is None:  # the engine would take it for no tap
            raise TypeError("an action is one integer or five numbers, not None")
        self.match.step(action)

    def _info(self, player: int) -> dict[str, Any]:
        match = self.match
        won = match.points_won
        info: dict[str, Any] = {"score": float(won[player] - won[1 - player]), "tick": match.tick}
        if match.over:
            info["outcome"] = outcome_of(match, player)
        return info

    def action_masks(self) -> NDArray[np.bool_]:
        """The discrete actions that throw no shot away. The others may be played too."""
        return action_mask(self.match)

    def render(self) -> Any:
        from edsgym.render import tennis  # Pillow loads only when something is drawn

        if self.render_mode is None:
            gym.logger.warn('render() needs a mode: make it with render_mode="rgb_array"')
            return None
        if self.render_mode == "ansi":
            return tennis.text(self.match, self.names)
        return tennis.frame(self.match, self.names, surface=self.match.surface)


def outcome_of(match: TennisState, player: int) -> str:
    return "draw" if match.winner is None else "win" if match.winner == player else "loss"
