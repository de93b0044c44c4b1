"""A trained Stable-Baselines3 model as a voice in a grid game."""

import hashlib
import itertools
from typing import Any, Self

import numpy as np

from edsgym._core.grid.planes import Planes, board_of
from edsgym._core.search.opinion import Budget, Opinion
from edsgym._core.search.view import View
from edsgym.envs.planes import Layout
from edsgym.vgdl import Action
from edsgym.vgdl.game import Stage


class Policy:
    """Plays as a PPO, A2C or DQN model does, which must have been trained on planes.

    Their `size`, `radius` and `shared` settings are read from the model's observation space. Its
    opinion's value is the model's own estimate of the return. A stochastic policy is sampled, from
    the agent's seed, unless `deterministic` is set.
    """

    def __init__(self, model: Any, deterministic: bool = False, name: str | None = None) -> None:
        if not hasattr(model, "policy"):
            raise TypeError(f"give a model, as PPO(...) or PPO.load(...) returns it, not {model!r}")
        self.name = name or type(model).__name__
        self.network, self.deterministic = model.policy, deterministic
        self.network.set_training_mode(False)
        self._observers: dict[int, tuple[Planes, tuple[Action, ...]]] = {}  # by seat

    def opinion(self, view: View, budget: Budget) -> Opinion:
        import torch

        planes, actions = self._observer_for(view)
        observation = planes.fill(view, np.empty(planes.shape, np.int8))
        with torch.no_grad():
            tensor = self.network.obs_to_tensor(observation)[0]
            if hasattr(self.network, "q_net"):
                returns = self.network.q_net(tensor)[0].tolist()
                values: dict[int, float] = dict(zip(actions, returns, strict=True))
                best = max(view.actions, key=values.__getitem__)
                return Opinion(best, values[best], values, self.name)
            odds = self.network.get_distribution(tensor).distribution.probs[0].cpu().numpy()
            value = float(self.network.predict_values(tensor))
        drawn = np.searchsorted(odds.cumsum()[:-1], view.random(), "right")
        action = actions[int(odds.argmax() if self.deterministic else drawn)]
        return Opinion(action if action in view.actions else Action.NIL, value, voice=self.name)

    def played(self, action: int | None) -> None:
        pass

    def reset(self) -> None:
        pass

    def _observer_for(self, view: View) -> tuple[Planes, tuple[Action, ...]]:
        stage, observer = board_of(view), self._observers.get(view.player)
        assert isinstance(stage, Stage)
        if observer is None or observer[0].board is not stage:
            self._observers[view.player] = observer = self._find_observer(stage, view.player)
        return observer

    def _find_observer(self, stage: Stage, seat: int) -> tuple[Planes, tuple[Action, ...]]:
        shape: tuple[int, ...] = self.network.observation_space.shape or ()
        if len(shape) == 3:
            for shared, radius in itertools.product((False, True), (None, shape[1] // 2)):
                layout = Layout(stage.game, (shape[1], shape[2]), radius, shared, seat)
                actions = tuple(Action) if shared else stage.game.actions
                if layout.shape == shape and len(actions) == self.network.action_space.n:
                    return Planes(stage, layout), actions
        space = self.network.observation_space
        raise ValueError(f"{self.name} observes {space}, which are not planes of {stage.game.name}")

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        return self  # it remembers nothing of an episode

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_observers": {}}

    def __repr__(self) -> str:
        weights = hashlib.sha256(self.network.parameters_to_vector().tobytes()).hexdigest()[:16]
        return f"Policy({self.name}, weights {weights}, deterministic={self.deterministic})"
