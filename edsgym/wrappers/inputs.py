"""The inputs of edsgym's own networks as observations, in any world."""

from typing import Any, SupportsFloat

import gymnasium as gym
import numpy as np
from numpy.typing import NDArray

from edsgym._core.dense import inputs_of
from edsgym._core.model import Model
from edsgym._core.network.inference import action_count
from edsgym.game import whole_action
from edsgym.parts import inputs_space

Inputs = NDArray[np.float32]


class _Undecided(Exception):
    """A move needs one more decision, in the model that this carries."""


class NetworkInputs(gym.Wrapper[Inputs, Any, Any, Any], gym.utils.RecordConstructorArgs):
    """Observe and act as the networks of `edsgym.learning.train` do, to compare on equal terms.

    Where the game's actions are not `Discrete`, a step is one decision of its forward model: one of
    tennis's 16 actions, or in Territory the order of one army. The game moves on once the whole
    move is decided, and the steps before that pay nothing.
    """

    def __init__(self, env: gym.Env[Any, Any]) -> None:
        gym.utils.RecordConstructorArgs.__init__(self)
        gym.Wrapper.__init__(self, env)
        self._base: Any = env.unwrapped
        if not hasattr(self._base, "player") or not hasattr(self._base, "game"):
            raise TypeError(f"NetworkInputs wraps an edsgym game, not {env}")
        game = self._base.game
        self._encoder: tuple[Any, Any] = (None, None)  # with the game that it is for
        self._decisions: list[int] = []
        self.observation_space = inputs_space(game.engine_part.encoder())
        self._by_decision = not isinstance(env.action_space, gym.spaces.Discrete)
        if self._by_decision:
            self._count = action_count(game.forward_model(game.sample, 0))
            self.action_space = gym.spaces.Discrete(self._count)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Inputs, dict[str, Any]]:
        self._decisions = []
        _, info = self.env.reset(seed=seed, options=options)
        return self._inputs(), info

    def step(self, action: Any) -> tuple[Inputs, SupportsFloat, bool, bool, dict[str, Any]]:
        if self._by_decision:
            if not 0 <= (decision := whole_action(action)) < self._count:
                raise ValueError(f"the actions are 0 to {self._count - 1}, not {action!r}")
            self._decisions.append(decision)
            if isinstance(action := self._move(), Model):
                return self._inputs(action), 0.0, False, False, self._base.info()
            self._decisions = []
        _, *results = self.env.step(action)
        return self._inputs(), *results  # type: ignore[return-value]

    def action_masks(self) -> NDArray[np.bool_]:
        """The legal actions, to which our networks keep."""
        if not self._by_decision:
            return np.asarray(self._base.action_masks())
        mask, model = np.zeros(self._count, bool), self._model()
        mask[list(model.legal_actions(self._base.player)) or slice(None)] = True
        return mask

    def _move(self) -> Any:
        """The move that the decisions make, or the forward model in which the next is due."""
        game, state, player, *_ = self._base.situation
        made = list(reversed(self._decisions))

        def choose(model: Model, share: float) -> int:
            if not made:
                raise _Undecided(model)
            return made.pop()

        try:
            return game.engine_part.react(state, player, choose)
        except _Undecided as undecided:
            return undecided.args[0]

    def _model(self) -> Any:
        game, state, player, *_ = self._base.situation
        model = self._move() if player in state.movers else None
        return model if isinstance(model, Model) else game.forward_model(state, player)

    def _inputs(self, model: Model | None = None) -> Inputs:
        if self._encoder[0] is not (game := self._base.game):
            self._encoder = game, game.engine_part.encoder()
        model = self._model() if model is None else model
        return inputs_of(self._encoder[1], model, self._base.player)

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_encoder": (None, None)}
