"""Any Gymnasium environment as a game for one, so that it can be played and searched like ours."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import Any, SupportsFloat

import gymnasium as gym
import numpy as np

from edsgym.game import Game, State

Step = tuple[Any, SupportsFloat, bool, bool, dict[str, Any]]


@dataclass(eq=False)
class EnvState(State):
    """An environment, with what its steps have told so far."""

    env: gym.Env[Any, Any]
    observation: Any
    scores: Sequence[float] = (0.0,)
    tick: int = 0
    movers: tuple[int, ...] = (0,)
    outcomes: tuple[str | None] = (None,)

    def step(self, action: Any) -> Step:
        """Step the environment, and give what it gave."""
        self.observation, reward, terminated, truncated, _ = result = self.env.step(action)
        self.scores = (self.scores[0] + float(reward),)
        self.tick += 1
        if terminated or truncated:
            self.movers, self.outcomes = (), (self.outcome_of(result),)
        return result

    def outcome_of(self, last: Step) -> str:
        """Rewards alone do not say whether an ending is a good one."""
        told: str = last[4].get("outcome", "draw")
        return told if told in ("win", "loss") else "draw"

    def apply(self, *actions: Any) -> None:
        self.step(actions[0])

    def observe(self, player: int) -> Any:
        return self.observation

    def key(self) -> Hashable:
        return plain(self.observation)


class EnvGame(Game):
    """The environment starts its own episodes, and checks its own actions."""

    def __init__(self, env: gym.Env[Any, Any]) -> None:
        self.name = str(env.unwrapped)
        self.observation_space, self.action_space = env.observation_space, env.action_space

    def new_state(self, rng: np.random.Generator) -> Any:
        raise TypeError("the environment starts its own episodes")

    def checked(self, action: Any) -> Any:
        return action


def plain(value: Any) -> str:
    """The same text for equal values, whether they hold NumPy's types or Python's."""
    if isinstance(value, dict):
        value = list(value.values())
    if isinstance(value, list | tuple):
        return repr([plain(item) for item in value])
    return repr(value.tolist() if isinstance(value, np.ndarray | np.generic) else value)
