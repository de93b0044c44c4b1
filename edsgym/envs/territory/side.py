"""One player's place at a game that something else steps."""

from typing import Any

import gymnasium as gym
import numpy as np
from numpy.typing import NDArray

from edsgym._core.territory.players.commander import Commander
from edsgym._core.territory.records import WAYS
from edsgym._core.territory.senses import observe
from edsgym._core.territory.state import State
from edsgym.envs.territory.table import Table

Observation = dict[str, NDArray[Any]]

# What each number means in an army's entry of an action, on the player's own side of the map.
ORDERS = (
    "none",
    *[f"{kind} {way}" for kind in ("defend", "conquer") for way in WAYS],
    *[f"attack {way}" for way in WAYS[1:]],
)


class Side(gym.Env[Observation, Any]):
    """All that `agents.make` needs of an environment."""

    world = "territory"

    def __init__(self, table: Table, player: int) -> None:
        self.table, self.player = table, player
        self.action_space = table.action_space()
        self.observation_space = table.observation_space()

    @property
    def state(self) -> State:
        """The game being played, with no fog. Step only copies of it."""
        return self.table.state

    @property
    def timeline(self) -> int:
        return self.table.timeline

    def observe(self) -> Observation:
        """A fresh observation of the game as it stands."""
        return observe(self.state, self.player)

    def action_masks(self) -> NDArray[np.bool_]:
        """The masks of all entries, end to end, as MaskablePPO takes them."""
        return self.state.mask(self.player).view(np.bool_)

    def commanded_by(self, commander: Commander) -> None:
        """Hear which of Territory's own players is giving this side's orders."""

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        raise RuntimeError("a side cannot be reset; reset the environment that it came from")

    def step(self, action: Any) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        raise RuntimeError("a side cannot be stepped; step the environment that it came from")
