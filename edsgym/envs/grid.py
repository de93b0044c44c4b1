"""A grid game as a Gymnasium environment."""

import operator
from typing import TYPE_CHECKING, Any, SupportsIndex

import gymnasium as gym
import numpy as np
from numpy.typing import NDArray

from edsgym.envs.level_set import Levels, LevelSet
from edsgym.vgdl import Action, Game, State
from edsgym.vgdl.files import StrPath

if TYPE_CHECKING:
    from edsgym.render import Painter

Observation = NDArray[np.int8]


class GridEnv(gym.Env[Observation, SupportsIndex]):
    """One player's view of a VGDL game. The reward is the change in score.

    Args:
        game: a built-in game's name, a VGDL file, or a `vgdl.Game`.
        level: an index, a file or a `vgdl.Level`; or a list of them, drawn from at each reset.
        size: the (rows, columns) of observations. By default all the game's levels fit.
        outcome_reward: added to the last reward of a win, and taken from that of a loss.
        cell_size: the pixels to a cell in `rgb_array` frames.
    """

    metadata = {"render_modes": ["rgb_array", "ansi"], "render_fps": 15}  # noqa: RUF012

    def __init__(
        self,
        game: Game | StrPath | None = None,
        level: Levels = 0,
        *,
        size: tuple[int, int] | None = None,
        outcome_reward: float = 0.0,
        render_mode: str | None = None,
        cell_size: int = 24,
    ) -> None:
        if render_mode not in (None, *self.metadata["render_modes"]):
            modes = " or ".join(map(repr, self.metadata["render_modes"]))
            raise ValueError(f"render_mode is {modes}, not {render_mode!r}")
        self.level_set = LevelSet(game, level, size)
        self.game = self.level_set.game
        self.actions = self.game.actions
        self.plane_names = tuple(self.level_set.layout.names)
        self.action_space = gym.spaces.Discrete(len(self.actions))
        self.observation_space = gym.spaces.MultiBinary(self.level_set.layout.shape)
        self.outcome_reward = float(outcome_reward)
        self.render_mode, self.cell_size = render_mode, cell_size
        self.timeline = 0  # changes at each reset or restore, which tells agents to start afresh
        self._state: State | None = None
        self._painter: Painter | None = None

    @property
    def state(self) -> State:
        """The game being played. Step only copies of it."""
        if self._state is None:
            raise gym.error.ResetNeeded("call reset() first")
        return self._state

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        """Start an episode; `options={"level": ...}` sets the level of this one alone."""
        options = options or {}
        if unknown := options.keys() - {"level"}:
            raise ValueError(f"the only option of reset is 'level', not {unknown.pop()!r}")
        super().reset(seed=seed)
        index, game_seed = self.level_set.draw(int(self.np_random.bit_generator.random_raw()))
        level = self.game.level(options.get("level", self.level_set.levels[index]))
        opening, self._planes = self.level_set.opening(level)
        self._state = opening.copy(game_seed)
        self.timeline += 1
        return self.observe(), {"score": 0.0, "tick": 0}

    def step(self, action: SupportsIndex) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        state = self.state
        if state.over:
            raise gym.error.ResetNeeded("the episode is over; call reset() before the next step")
        before = state.score
        state.step(self._meaning(action))
        reward = state.score - before
        info: dict[str, Any] = {"score": state.score, "tick": state.tick}
        if state.over:
            info["outcome"] = outcome = state.players[0].outcome
            reward += self.outcome_reward if outcome == "win" else -self.outcome_reward
        return self.observe(), reward, state.over, False, info

    def _meaning(self, action: SupportsIndex) -> Action:
        if isinstance(action, Action):  # by its name: its number need not be its index here
            return action
        try:
            index = operator.index(action)
        except TypeError:
            raise TypeError(f"an action is one integer, not {action!r}") from None
        if not 0 <= index < len(self.actions):
            names = ", ".join(f"{n} {action.name}" for n, action in enumerate(self.actions))
            raise ValueError(f"{index} is not an action of {self.game.name}, which has {names}")
        return self.actions[index]

    def observe(self) -> Observation:
        """A fresh observation of the game as it stands."""
        state = self.state
        return self._planes.fill(state, np.empty(self._planes.shape, np.int8))

    def clone_state(self) -> State:
        """An exact copy of the game, its random numbers included."""
        return self.state.copy()

    def restore_state(self, saved: State) -> Observation:
        """Go on from a copy of `saved`, a state of this game, and return its observation."""
        if not isinstance(saved, State):
            raise TypeError(f"expected a state from clone_state(), not {saved!r}")
        if saved.game != self.game:
            other = "other rules" if saved.game.name == self.game.name else saved.game.name
            raise ValueError(f"this environment plays {self.game.name}, and the state {other}")
        self._planes = self.level_set.opening(saved.level)[1]
        self._state = saved.copy()
        self.timeline += 1
        return self.observe()

    def render(self) -> Any:
        from edsgym import render  # Pillow and the art load only when something is drawn

        if self.render_mode == "ansi":
            return render.text(self.state)
        if self.render_mode is None:
            gym.logger.warn('render() needs a mode: gym.make(..., render_mode="rgb_array")')
            return None
        if self._painter is None:
            self._painter = render.Painter(self.game, self.level_set.size, self.cell_size)
        return self._painter.frame(self.state)

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_painter": None, "_planes": None}

    def __setstate__(self, attributes: dict[str, Any]) -> None:
        vars(self).update(attributes)
        if self._state is not None:
            self._planes = self.level_set.opening(self._state.level)[1]
