"""Filling the other seat of a grid game for two."""

from typing import Any

import gymnasium as gym

from edsgym.agents.agent import Entrant, as_entrant, make
from edsgym.envs.grid import OtherSide


def other_side(env: gym.Env[Any, Any]) -> OtherSide:
    side = getattr(env.unwrapped, "other_side", None)
    if not isinstance(side, OtherSide):
        raise ValueError("only a grid game for two has a seat for an opponent")
    return side


class Pair:
    """Two agents as one, whose action is the pair that `GridEnv.step` takes."""

    def __init__(self, agent: Any, opponent: Any, side: OtherSide) -> None:
        self.agent, self.opponent, self.side = agent, opponent, side

    def predict(self, observation: Any) -> tuple[Any, None]:
        own = self.agent.predict(observation)[0]
        return [int(own), int(self.opponent.predict(self.side.observe())[0])], None


class Against(gym.Wrapper[Any, Any, Any, Any], gym.utils.RecordConstructorArgs):
    """Gives the other seat to anything that `agents.make` takes. A reset's seed seeds it too."""

    def __init__(
        self,
        env: gym.Env[Any, Any],
        opponent: Entrant,
        steps: int | None = None,
        ms: float | None = None,
    ) -> None:
        gym.utils.RecordConstructorArgs.__init__(
            self, opponent=opponent, steps=steps, ms=ms, _disable_deepcopy=True
        )
        gym.Wrapper.__init__(self, env)
        self._side, self._voice = other_side(env), as_entrant(opponent)
        self._steps, self._ms = steps, ms
        self._seat_opponent(None)

    def _seat_opponent(self, seed: int | None) -> None:
        self.opponent = make(self._voice, self._side, steps=self._steps, ms=self._ms, seed=seed)

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> Any:
        result = self.env.reset(seed=seed, options=options)
        if seed is not None:
            self._seat_opponent(~seed)  # not the seed of an agent that is given the same one
        return result

    def step(self, action: Any) -> Any:
        return self.env.step([action, self.opponent.predict(self._side.observe())[0]])
