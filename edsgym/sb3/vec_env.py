"""Gymnasium's vector interface, translated to Stable-Baselines3's."""

from typing import Any

import gymnasium as gym
import numpy as np
from gymnasium.vector import AutoresetMode
from stable_baselines3.common.vec_env import VecEnv, VecMonitor
from stable_baselines3.common.vec_env.base_vec_env import VecEnvIndices, VecEnvStepReturn

from edsgym.envs.vector import GridVectorEnv


def make_vec_env(env_id: str, n_envs: int = 8, seed: int | None = None, **settings: Any) -> VecEnv:
    """A grid game on the native core, with episode statistics. Settings are `gym.make_vec`'s."""
    spec, envs = gym.registry.get(env_id.rpartition(":")[2]), None
    if spec is None or spec.vector_entry_point:
        envs = gym.make_vec(env_id, n_envs, autoreset_mode=AutoresetMode.SAME_STEP, **settings)
    if not isinstance(envs, GridVectorEnv):
        cure = "use Stable-Baselines3's own make_vec_env"
        raise TypeError(f"{env_id} is not a grid game for one; {cure}")
    native = NativeVecEnv(envs)
    if seed is not None:
        native.seed(seed)
    return VecMonitor(native)


class NativeVecEnv(VecEnv):
    """Gives what a `DummyVecEnv` of the same games does. Attributes are those of the batch."""

    def __init__(self, venv: GridVectorEnv) -> None:
        if venv.autoreset_mode is not AutoresetMode.SAME_STEP:
            raise ValueError("Stable-Baselines3 needs autoreset_mode=AutoresetMode.SAME_STEP")
        self.venv = venv
        super().__init__(venv.num_envs, venv.single_observation_space, venv.single_action_space)
        self.metadata = venv.metadata

    def reset(self) -> np.ndarray:
        waiting = np.ones(self.num_envs, bool)
        if not all(self.venv.timelines) and any(self._options):
            self.venv.reset(options=self._options[0])  # a mask needs every game to have begun
        while waiting.any():  # once for each game, as a second reset would draw from its stream
            options = self._options[waiting.argmax()]
            alike = np.array([each == options for each in self._options])
            observations, infos = self.venv.reset(
                seed=self._seeds, options=options | {"reset_mask": alike}
            )
            waiting &= ~alike
        self.reset_infos = _split(infos)
        self._reset_seeds()
        self._reset_options()
        return observations

    def step_async(self, actions: np.ndarray) -> None:
        self._actions = actions

    def step_wait(self) -> VecEnvStepReturn:
        observations, rewards, terminated, truncated, batched = self.venv.step(self._actions)
        dones, infos = terminated | truncated, _split(batched)
        for index in dones.nonzero()[0].tolist():
            self.reset_infos[index], last = infos[index], batched["final_info"]
            infos[index] = {
                "score": float(last["score"][index]),
                "tick": int(last["tick"][index]),
                "terminal_observation": batched["final_obs"][index],
            }
            if terminated[index]:
                infos[index]["outcome"] = last["outcome"][index]
        for info, cut_off in zip(infos, (truncated & ~terminated).tolist(), strict=True):
            info["TimeLimit.truncated"] = cut_off
        return observations, rewards.astype(np.float32), dones, infos

    def get_images(self) -> list[np.ndarray | None]:
        return list(self.venv.render())

    def close(self) -> None:
        self.venv.close()

    def get_attr(self, attr_name: str, indices: VecEnvIndices = None) -> list[Any]:
        return [getattr(self.venv, attr_name) for _ in self._get_indices(indices)]

    def set_attr(self, attr_name: str, value: Any, indices: VecEnvIndices = None) -> None:
        if set(self._get_indices(indices)) != set(range(self.num_envs)):
            raise ValueError("the games of a native batch share their attributes: set them all")
        setattr(self.venv, attr_name, value)

    def env_method(
        self, method_name: str, *args: Any, indices: VecEnvIndices = None, **kwargs: Any
    ) -> list[Any]:
        method, chosen = getattr(self.venv, method_name), self._get_indices(indices)
        if method_name in ("clone_state", "observe"):
            return [method(index) for index in chosen]
        if method_name not in ("action_masks", "render"):
            raise AttributeError(f"the games of a native batch cannot {method_name} one by one")
        answers = method(*args, **kwargs)
        return [answers[index] for index in chosen]

    def env_is_wrapped(
        self, wrapper_class: type[gym.Wrapper[Any, Any, Any, Any]], indices: VecEnvIndices = None
    ) -> list[bool]:
        return [False for _ in self._get_indices(indices)]


def _split(infos: dict[str, Any]) -> list[dict[str, Any]]:
    pairs = zip(infos["score"].tolist(), infos["tick"].tolist(), strict=True)
    return [{"score": score, "tick": tick} for score, tick in pairs]
