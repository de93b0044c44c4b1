"""Pictures as observations."""

from typing import Any

import gymnasium as gym
import numpy as np
from numpy.typing import NDArray


class Pixels(gym.ObservationWrapper[NDArray[np.uint8], Any, Any], gym.utils.RecordConstructorArgs):
    """Observe a game as an RGB image of what the player may see, whatever its `render_mode`.

    In a grid game a cell has `cell_size` pixels, and `status` keeps the strip that shows the score,
    the clock, health and resources.
    """

    def __init__(self, env: gym.Env[Any, Any], cell_size: int = 8, status: bool = True) -> None:
        gym.utils.RecordConstructorArgs.__init__(self, cell_size=cell_size, status=status)
        gym.ObservationWrapper.__init__(self, env)
        self._base: Any = env.unwrapped
        if not hasattr(self._base, "player") or not hasattr(self._base, "game"):
            raise TypeError(f"Pixels wraps an edsgym game, not {env}; try AddRenderObservation")
        game = self._base.game
        self._camera = game.picture_part.camera(self._base.player, cell_size, status)
        self.observation_space = gym.spaces.Box(0, 255, self._camera(game.sample).shape, np.uint8)

    def observation(self, observation: Any) -> NDArray[np.uint8]:
        picture: NDArray[np.uint8] = self._camera(self._base.situation.state)
        return picture
