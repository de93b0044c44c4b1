"""PUCT with a Torch model of one's own, which values the leaves of many games in one call."""

import math
from collections import deque
from typing import Any

import gymnasium as gym
import numpy as np
from gymnasium.utils.env_checker import data_equivalence

from edsgym._core.model import UniformActor
from edsgym._core.network.inference import action_count
from edsgym._core.opinion import Budget
from edsgym._core.search.planners import AskingSearch
from edsgym.agents.agent import seats_of
from edsgym.envs.base import stacked
from edsgym.extras import require
from edsgym.game import Situation
from edsgym.players.policy import NEEDS_STATISTICS
from edsgym.players.transforms import Stack, VecStack, training_of


class BatchedPUCT:
    """An agent for `env`, which is best a vector of many environments.

    Args:
        model: a Stable-Baselines3 model with a critic; or a Torch module, or any function, from a
            batch of the game's observations, as float tensors, to the logits and the values.
        steps: of the forward model, for each move in each environment.
        discount: of the values. By default the model's `gamma`, or else 0.99.
        score_weight, outcome_reward: a value counts each point so much, and a win or a loss so
            much. By default, as the environment pays.
    """

    def __init__(
        self,
        model: Any,
        env: Any,
        *,
        steps: int = 200,
        exploration: float = 0.5,
        discount: float | None = None,
        score_weight: float | None = None,
        outcome_reward: float | None = None,
        seed: int | None = None,
    ) -> None:
        self._seats, self._wrapped = seats_of(env)
        paying = env.unwrapped
        paying = getattr(paying, "venv", paying)  # Stable-Baselines3's
        paying = paying.envs[0].unwrapped if hasattr(paying, "envs") else paying
        if not isinstance(space := paying.game.action_space, gym.spaces.Discrete):
            raise ValueError(f"this search needs Discrete actions, not {space}")
        self._settings = (
            exploration,
            getattr(model, "gamma", 0.99) if discount is None else discount,
            float(paying.pays_score) if score_weight is None else score_weight,
            paying.ending("win")[0] if outcome_reward is None else outcome_reward,
        )
        if not all(0 <= each < math.inf for each in self._settings):
            raise ValueError(f"the search's settings are numbers from 0 up, not {self._settings}")
        self.model, self.steps = getattr(model, "policy", model), int(Budget(steps).steps or 0)
        if hasattr(model, "policy") and not hasattr(self.model, "predict_values"):
            self.model = model
        if not callable(self.model):
            raise TypeError(f"give a model with logits and values, not {model!r}")
        (self._transforms, _, unknown), lacks_statistics = training_of(model)
        if lacks_statistics:
            raise ValueError(f"the model {NEEDS_STATISTICS}")
        if unknown or any(isinstance(each, Stack | VecStack) for each in self._transforms):
            cause = f"the model was trained under {unknown or 'stacked frames'}"
            raise ValueError(f"{cause}, and a search has only the game's own observations")
        self._floats = _as_floats(model.observation_space) if self._transforms else None
        self._rng, self._single = np.random.default_rng(seed), isinstance(env, gym.Env)

    def predict(self, observation: Any = None, *unused: Any, **ignored: Any) -> tuple[Any, None]:
        """An action for each environment, from where it stands."""
        situations = [seat() for seat in self._seats]
        if self._wrapped and observation is not None:
            self._expect_own(observation, situations)
        trees = [self._plant(now) for now in situations]
        pairs = [(now, tree) for now, tree in zip(situations, trees, strict=True) if tree]
        while leaves := [(now, tree, leaf) for now, tree in pairs if (leaf := tree.leaf())]:
            self._answer(leaves)
        actions = [
            now.game.env_part.in_space(now.state, now.player, self._action(now, tree))
            if tree
            else 0
            for now, tree in zip(situations, trees, strict=True)
        ]
        return (actions[0] if self._single else np.array(actions)), None

    def _expect_own(self, observation: Any, situations: list[Situation]) -> None:
        own = [now.game.observe(now.state, now.player) for now in situations]
        expected = own[0] if self._single else stacked(situations[0].game.observation_space, own)
        if not data_equivalence(observation, expected, exact=True):
            cause = "a wrapper changes the observations, and a search has only the game's own"
            raise ValueError(f"{cause}; let the model make that change")

    def _plant(self, now: Situation) -> AskingSearch | None:
        if now.state.outcomes[now.player]:  # a vector environment ignores the action, and resets
            return None
        root, seed = now.game.forward_model(now.state, now.player), int(self._rng.integers(2**63))
        others = UniformActor(self._rng.bit_generator)
        return AskingSearch(root, others, now.game, Budget(self.steps), seed, *self._settings)

    @staticmethod
    def _action(now: Situation, tree: AskingSearch) -> Any:
        choice = tree.choice()
        return now.game.checked(
            now.game.engine_part.react(now.state, now.player, lambda *_: choice)
        )

    def _answer(self, leaves: list[tuple[Situation, AskingSearch, Any]]) -> None:
        (game, _, player, *_), _, sample = leaves[0]
        count = int(game.action_space.n)  # type: ignore[attr-defined]
        seen = [leaf.observed(now.game, tree.mover) for now, tree, leaf in leaves]
        for transform in self._transforms:
            seen = [transform(each, deque()) for each in seen]
        space = self._floats or game.observation_space
        logits, values = self._call(stacked(space, seen))
        if logits.shape != (len(seen), count) or values.size != len(seen):
            wanted = f"logits of shape {(len(seen), count)} and {len(seen)} values"
            raise ValueError(f"the model must give {wanted}, not {logits.shape} and {values.shape}")
        if np.isnan(logits).any() or not np.isfinite(values).all():
            raise ValueError("the model gave a logit or a value that is not a number")
        numbers = [game.engine_part.decision(sample, player, game.checked(n)) for n in range(count)]
        spread = np.full((len(seen), action_count(sample)), -1e30)
        spread[:, numbers] = logits.clip(-1e30, 1e30)
        for (_, tree, _), row, value in zip(leaves, spread.tolist(), values.flat, strict=True):
            tree.answer(row, value)

    def _call(self, batch: Any) -> tuple[Any, Any]:
        torch, model = require("torch", "train"), self.model
        with torch.no_grad():
            if hasattr(model, "predict_values"):
                given = model.obs_to_tensor(batch)[0]
                answer = (
                    model.get_distribution(given).distribution.logits,
                    model.predict_values(given),
                )
            else:
                device = next((each.device for each in getattr(model, "parameters", list)()), "cpu")

                def tensor(array: Any) -> Any:
                    return torch.as_tensor(array, dtype=torch.float32, device=device)

                is_dict = isinstance(batch, dict)
                answer = model(
                    {key: tensor(batch[key]) for key in batch} if is_dict else tensor(batch)
                )
        if not isinstance(answer, tuple | list) or len(answer) != 2:
            raise TypeError("the model must return a pair: the logits and the values")
        logits, values = (torch.as_tensor(each).cpu().double().numpy() for each in answer)
        return logits, values


def _as_floats(space: Any) -> gym.Space[Any]:
    """`VecNormalize` leaves a space's type as it was, though it gives floats."""
    if isinstance(space, gym.spaces.Dict):
        return gym.spaces.Dict({key: _as_floats(part) for key, part in space.items()})
    return gym.spaces.Box(-np.inf, np.inf, space.shape)
