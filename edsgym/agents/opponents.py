"""Giving an opponent a budget."""

from typing import Any

import gymnasium as gym

from edsgym.agents.agent import make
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
        self._given, self._steps, self._ms = opponent, steps, ms
        self._seat(None)

    def _seat(self, seed: int | None) -> None:
        base: Any = self.unwrapped
        self.opponent = make(self._given, base, steps=self._steps, ms=self._ms, seed=seed)
        base.opponent = self.opponent

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> Any:
        if isinstance(seed, int) and seed >= 0:
            self._seat(~seed)  # not the seed of an agent that is given the same one
        return self.env.reset(seed=seed, options=options)
