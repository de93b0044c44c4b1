"""Gymnasium's vector interface, translated to Stable-Baselines3's."""

import copy
from typing import Any

import gymnasium as gym
import numpy as np
from gymnasium.vector import AutoresetMode
from stable_baselines3.common.vec_env import DummyVecEnv, VecEnv, VecMonitor
from stable_baselines3.common.vec_env.base_vec_env import VecEnvIndices, VecEnvStepReturn

from edsgym.envs.vector import VectorGameEnv
from edsgym.registry import env_settings


def make_vec_env(env_id: Any, n_envs: int = 8, seed: int | None = None, **settings: Any) -> VecEnv:
    """Any game, by its id, or a list of games, with episode statistics.

    The settings are `gym.make_vec`'s.
    """
    spec = gym.registry.get(env_id) if isinstance(env_id, str) else None
    if spec and "game_type" not in spec.kwargs:
        raise TypeError(f"{env_id} is not an edsgym game; use Stable-Baselines3's own make_vec_env")
    if env_settings(env_id).get("additional_wrappers"):  # which need an environment each
        wrapped = DummyVecEnv([lambda: gym.make(env_id, **settings)] * n_envs)
        wrapped.seed(seed)
        return VecMonitor(wrapped)
    envs = VectorGameEnv(env_id, n_envs, autoreset_mode=AutoresetMode.SAME_STEP, **settings)
    return monitored(envs, seed)


def monitored(envs: VectorGameEnv, seed: int | None) -> VecEnv:
    native = NativeVecEnv(envs)
    if seed is not None:
        native.seed(seed)
    return VecMonitor(native)


class NativeVecEnv(VecEnv):
    """Gives what a `DummyVecEnv` of the same games does."""

    def __init__(self, venv: VectorGameEnv) -> None:
        if venv.autoreset_mode is not AutoresetMode.SAME_STEP:
            raise ValueError("Stable-Baselines3 needs autoreset_mode=AutoresetMode.SAME_STEP")
        if not venv.copy:
            raise ValueError(
                "Stable-Baselines3 keeps observations past a step, so it needs copy=True"
            )
        self.venv, venv.batches_infos = venv, False
        super().__init__(venv.num_envs, venv.single_observation_space, venv.single_action_space)
        self.metadata = venv.metadata
        # An own world's infos may hold parts of its state.
        self._are_fresh = venv.game.engine_part.trusted

    def reset(self) -> Any:
        for index, env in enumerate(self.venv.envs):
            _, info = env.reset(seed=self._seeds[index], options=self._options[index])
            self.reset_infos[index] = info
        self._reset_seeds()
        self._reset_options()
        if self.render_mode == "human":
            self.venv.render()
        return self.venv.observe()

    def step_async(self, actions: np.ndarray) -> None:
        self._actions = actions

    def step_wait(self) -> VecEnvStepReturn:
        observations, rewards, terminated, truncated, (infos, restarts) = self.venv.step(
            self._actions
        )
        if not self._are_fresh:
            infos = [copy.deepcopy(info) for info in infos]
        for index, (final, reset_info) in restarts.items():
            infos[index]["terminal_observation"], self.reset_infos[index] = final, reset_info
        for info, cut_off in zip(infos, (truncated & ~terminated).tolist(), strict=True):
            info["TimeLimit.truncated"] = cut_off
        return observations, rewards.astype(np.float32), terminated | truncated, infos

    def get_images(self) -> list[np.ndarray | None]:
        return list(self.venv.render())

    def close(self) -> None:
        self.venv.close()

    def get_attr(self, attr_name: str, indices: VecEnvIndices = None) -> list[Any]:
        return [getattr(self.venv.envs[index], attr_name) for index in self._get_indices(indices)]

    def set_attr(self, attr_name: str, value: Any, indices: VecEnvIndices = None) -> None:
        self.venv.set_each(attr_name, value, self._get_indices(indices))

    def env_method(
        self, method_name: str, *args: Any, indices: VecEnvIndices = None, **kwargs: Any
    ) -> list[Any]:
        return [method(*args, **kwargs) for method in self.get_attr(method_name, indices)]

    def env_is_wrapped(
        self, wrapper_class: type[gym.Wrapper[Any, Any, Any, Any]], indices: VecEnvIndices = None
    ) -> list[bool]:
        return [False for _ in self._get_indices(indices)]
