"""Pictures as observations."""

from typing import Any

import gymnasium as gym
import numpy as np
from numpy.typing import NDArray

from edsgym.envs.grid import GridEnv


class Pixels(gym.ObservationWrapper[NDArray[np.uint8], Any, Any], gym.utils.RecordConstructorArgs):
    """Observe a grid game as an RGB image, whatever its `render_mode`.

    `status` keeps the strip that shows the score, the clock, health and resources.
    """

    def __init__(self, env: gym.Env[Any, Any], cell_size: int = 8, status: bool = True) -> None:
        gym.utils.RecordConstructorArgs.__init__(self, cell_size=cell_size, status=status)
        gym.ObservationWrapper.__init__(self, env)
        from edsgym.render import Painter

        if not isinstance(env.unwrapped, GridEnv):
            raise TypeError(f"Pixels wraps a grid game, not {env}; try AddRenderObservation")
        self._base, self._status = env.unwrapped, status
        levels = self._base.level_set
        self._painter = Painter(levels.game, levels.size, cell_size)
        shape = self._painter.frame(levels.opening(levels.levels[0])[0], status).shape
        self.observation_space = gym.spaces.Box(0, 255, shape, np.uint8)

    def observation(self, observation: Any) -> NDArray[np.uint8]:
        return self._painter.frame(self._base.state, self._status)
