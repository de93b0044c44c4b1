"""Infos that TorchRL can turn into tensors."""

from typing import Any

import numpy as np
from pettingzoo.utils.wrappers import BaseParallelWrapper

from edsgym.wrappers.uniform_info import uniform


class UniformParallelInfo(BaseParallelWrapper[str, Any, Any]):
    """`UniformInfo` for each agent of a PettingZoo parallel environment, as TorchRL needs.

    A mask whose parts are of one length has a row for each. An agent that is not to move may
    take any action, as its action is passed over.
    """

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> Any:
        observations, infos = self.env.reset(seed=seed, options=options)
        return observations, {agent: _for_tensors(info) for agent, info in infos.items()}

    def step(self, actions: dict[str, Any]) -> Any:
        *rest, infos = self.env.step(actions)
        return *rest, {agent: _for_tensors(info) for agent, info in infos.items()}


def _for_tensors(info: dict[str, Any]) -> dict[str, Any]:
    plain, mask = uniform(info), info.get("action_mask")
    if isinstance(mask, tuple) and len(set(map(np.shape, mask))) == 1:
        plain["action_mask"] = np.stack(mask)  # the shape TorchRL gives to such a MultiDiscrete
    elif isinstance(mask, np.ndarray) and not mask.any():
        plain["action_mask"] = np.ones_like(mask)  # TorchRL samples an action for every agent
    return plain
