"""Whoever plays the other sides of a Gymnasium environment."""

from collections.abc import Callable
from typing import Any, Protocol

import gymnasium as gym
import numpy as np
from numpy.typing import NDArray

from edsgym._core.territory.players.commander import Commander, RandomOrders
from edsgym._core.territory.players.scripted import Scripted
from edsgym._core.territory.players.swarm import Swarm
from edsgym._core.territory.senses import observe
from edsgym._core.territory.state import State
from edsgym.envs.predicting import predicted
from edsgym.envs.territory.side import Side
from edsgym.envs.territory.table import Table

BUILT_IN: dict[str, Callable[[], Commander]] = {
    "scripted": Scripted,
    "swarm": Swarm,
    "random": RandomOrders,
    "idle": Commander,
}


class Opponent(Protocol):
    def act(self, state: State, player: int) -> Any: ...


class Predictor:
    def __init__(self, model: Any) -> None:
        self.model = model

    def act(self, state: State, player: int) -> Any:
        return ask(self.model, state, player, deterministic=True)


def ask(model: Any, state: State, player: int, deterministic: bool) -> NDArray[np.int64]:
    """The action of anything with Stable-Baselines3's `predict`, from what the player observes."""
    observation = observe(state, player)
    if (space := getattr(model, "observation_space", None)) is not None:
        shapes = {key: part.shape for key, part in observation.items()}
        if not isinstance(space, gym.spaces.Dict) or any(
            shapes.get(key) != part.shape for key, part in space.items()
        ):
            raise ValueError(
                f"this model was trained on {space}, but this Territory gives {shapes}"
            )
        observation = {key: observation[key] for key in space.spaces}  # it may use only some
    masks = state.mask(player).view(np.bool_)
    action = predicted(model, observation, deterministic=deterministic, action_masks=masks)
    return state.check_action(action)


def seat_opponent(opponent: Any, table: Table, player: int) -> Opponent:
    if isinstance(opponent, str):
        if opponent.lower() not in BUILT_IN:
            raise ValueError(
                f"the built-in opponents are {', '.join(BUILT_IN)}, not {opponent!r}; for any "
                f"other agent, give opponent=functools.partial(agents.make, NAME)"
            )
        return BUILT_IN[opponent.lower()]()
    if isinstance(opponent, type) and issubclass(opponent, Commander):
        return opponent()
    if isinstance(opponent, type) or (callable(opponent) and not hasattr(opponent, "predict")):
        opponent = opponent(Side(table, player))
    if isinstance(opponent, Commander):
        return opponent
    if not hasattr(opponent, "predict"):
        raise TypeError(
            "an opponent is a name, an object with `predict`, or a function that makes one from "
            f"an environment, not {opponent!r}"
        )
    return Predictor(opponent)
