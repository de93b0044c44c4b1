"""Giving an opponent a budget."""

import os
from typing import Any

import gymnasium as gym

from edsgym.agents.agent import Agent, make
from edsgym.players import Playable


class Against(gym.Wrapper[Any, Any, Any, Any], gym.utils.RecordConstructorArgs):
    """Sets the environment's `opponent`, with a budget for each move. A reset's seed seeds it."""

    def __init__(
        self,
        env: gym.Env[Any, Any],
        opponent: Playable,
        steps: int | None = None,
        ms: float | None = None,
    ) -> None:
        gym.utils.RecordConstructorArgs.__init__(
            self, opponent=opponent, steps=steps, ms=ms, _disable_deepcopy=True
        )
        gym.Wrapper.__init__(self, env)
        self._steps, self._ms = steps, ms
        self.opponent = opponent

    @property
    def opponent(self) -> Agent:
        """Setting it gives the new opponent the same budget."""
        return self._agent

    @opponent.setter
    def opponent(self, given: Playable) -> None:
        self._seat(given, None)

    def _seat(self, given: Playable, seed: int | None) -> None:
        base: Any = self.unwrapped
        self._agent = base.opponent = make(given, base, steps=self._steps, ms=self._ms, seed=seed)
        self._name = given if isinstance(given, str | os.PathLike) else None

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> Any:
        base: Any = self.unwrapped
        if isinstance(seed, int) and seed >= 0:
            own_seed = ~seed  # not the seed of an agent that is given the same one
            if self._name and base.opponents[min(base.opponents)].name == self._agent.name:
                self._seat(self._name, own_seed)
            for opponent in base.opponents.values():  # which may be copies of what was given
                opponent.configure(self._agent.budget, own_seed)
        return self.env.reset(seed=seed, options=options)
