"""Tennis against one opponent, as a Gymnasium environment."""

import random
from typing import Any

import gymnasium as gym

from edsgym._core.tennis.state import TennisState
from edsgym.envs.exclusive import exclusive, exclusive_step
from edsgym.envs.tennis.court import METADATA, Court
from edsgym.envs.tennis.players import Player, Predictor, Scripted, as_player, ask, seed_player
from edsgym.envs.tennis.sight import Vector


class TennisEnv(Court, gym.Env[Vector, Any]):
    """The learner is player 0. A step runs to its next decision, and each point is worth 1 or -1.

    Args:
        opponent: the name of a scripted style, or any object with `predict`.
        skill, opponent_skill, left_handed, opponent_left_handed: as in `Court`, with the rest.
    """

    metadata = METADATA

    def __init__(
        self,
        opponent: str | Predictor = "Grinder",
        episode: str = "game",
        *,
        surface: str = "hard",
        skill: float = 1.0,
        opponent_skill: float = 1.0,
        left_handed: bool = False,
        opponent_left_handed: bool = False,
        discrete: bool = False,
        render_mode: str | None = None,
    ) -> None:
        super().__init__(
            episode,
            surface=surface,
            skills=(skill, opponent_skill),
            left_handed=(left_handed, opponent_left_handed),
            discrete=discrete,
            render_mode=render_mode,
        )
        self.observation_space = self.single_observation_space
        self.action_space = self.single_action_space
        self.opponent = opponent
        self._chance = random.Random()  # for a trained model as the opponent

    @property
    def opponent(self) -> Any:
        """It may be replaced at any time, for one by a planner made for this environment."""
        return self._opponent

    @opponent.setter
    def opponent(self, opponent: str | Predictor) -> None:
        player = as_player(opponent)
        self._opponent = player.fork() if isinstance(player, Player) else player
        self.style = player.number if type(player) is Scripted else None
        self.names = ["Player", str(getattr(player, "name", "Opponent"))]

    @property
    def state(self) -> TennisState:
        """The match being played. Step only copies of it."""
        return self.match

    @exclusive
    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Vector, dict[str, Any]]:
        if options:
            raise ValueError(f"reset takes no options in tennis, but got {next(iter(options))!r}")
        super().reset(seed=seed)
        word = int(self.np_random.bit_generator.random_raw())
        self.begin(word)
        if self.style is None:
            self._chance.seed(word)
            if isinstance(self._opponent, Player):
                seed_player(self._opponent, word)
        self._let_opponent_move()
        return self.observe(), self._info(0)

    @exclusive_step
    def step(self, action: Any) -> tuple[Vector, float, bool, bool, dict[str, Any]]:
        match = self.match
        if match.over:
            raise gym.error.ResetNeeded("the episode is over; call reset() before the next step")
        if match.player != 0:
            raise gym.error.ResetNeeded("the opponent failed to move; call reset()")
        won, lost = match.points_won
        self._play(action)
        self._let_opponent_move()
        info = self._info(0)
        truncated = match.over and match.winner is None
        reward = info["score"] - (won - lost)
        return match.observe(0), reward, match.over and not truncated, truncated, info

    def _play(self, action: Any) -> None:
        match = self.match
        before = match.points_won
        self._answer(action)
        if self.style is None and isinstance(self._opponent, Player) and match.points_won != before:
            self._opponent.point_over(match.points_won[1] > before[1])

    def _let_opponent_move(self) -> None:
        match = self.match
        if self.style is not None:
            match.run_scripts(None, self.style)
        while match.player == 1:
            self._play(ask(self._opponent, match.observe(1), match, self._chance))

    def observe(self) -> Vector:
        """A fresh observation of the match as it stands."""
        return self.match.observe(0)

    @exclusive
    def restore_state(self, saved: TennisState) -> Vector:
        """Go on from a copy of `saved`, and return its observation."""
        self._restore(saved)
        self._let_opponent_move()
        return self.observe()
