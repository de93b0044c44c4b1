"""What every form of environment has: a game, the state being played, and saving it."""

from collections.abc import Callable, Mapping
from typing import Any, NoReturn

import gymnasium as gym
import numpy as np
from numpy.typing import NDArray

from edsgym.game import Game, Situation
from edsgym.registry import make_game, takes_setting

METADATA: dict[str, Any] = {"render_modes": ["rgb_array", "ansi"], "render_fps": Game.fps}


class BaseEnv:
    """The game's settings are its attributes. Setting one varies the game."""

    game: Game
    pays_score: bool  # or else only the outcome
    metadata = METADATA
    listener: Callable[[bool], None] | None = None  # hears of a change, and if it is a new state

    def __init__(self, game: Any, /, render_mode: str | None = None, **settings: Any) -> None:
        if render_mode not in (None, *METADATA["render_modes"]):
            raise ValueError(f"render_mode is 'rgb_array' or 'ansi', not {render_mode!r}")
        self.reward = "score"
        if "reward" in settings and not takes_setting(game, "reward"):
            self.reward = settings.pop("reward")
        self._adopt(game := make_game(game, **settings))
        self.metadata = self.metadata | {"render_fps": game.fps}
        self.render_mode, self.episode_id = render_mode, 0
        self.names = [f"Player {player}" for player in range(game.players)]
        self.last_actions: list[Any] = [None] * game.players
        self._state: Any = None

    def _adopt(self, game: Game) -> None:
        settings = game.settings.items()
        vars(self).update({k: v for k, v in settings if not hasattr(type(self), k)}, game=game)
        vars(self).update({name: getattr(game, name) for name in game.exposed})

    def __setattr__(self, name: str, value: Any) -> None:
        game = vars(self).get("game")
        if name == "reward" and (game is None or name not in game.settings):
            if not isinstance(value, str) or value not in ("score", "win"):
                raise ValueError(f"reward is 'score' or 'win', not {value!r}")
            vars(self).update(reward=value, pays_score=value == "score")
            return self._tell()
        if game is None or name not in game.settings or hasattr(type(self), name):
            return object.__setattr__(self, name, value)
        varied = game.varied(**{name: value})
        for space in ("observation_space", "action_space", "players"):
            if getattr(varied, space) != getattr(game, space):
                raise ValueError(f"{name}={value!r} changes the {space}; make a new environment")
        self._adopt(varied)
        self._tell()

    def describe_rules(self, player: int | None = None) -> str:
        """The rules as a player needs them; by default, the one who is stepped, or the first."""
        return self.game.describe_rules(getattr(self, "player", 0) if player is None else player)

    def ending(self, outcome: str) -> tuple[float, bool]:
        """What is added to the last reward, and whether the game was cut short."""
        bonus, cut_short = self.game.ending(outcome)
        return bonus + (not self.pays_score) * ((outcome == "win") - (outcome == "loss")), cut_short

    def _tell(self) -> None:
        if self.listener:
            self.listener(False)

    @property
    def game_state(self) -> Any:
        """The game being played. Step only copies of it."""
        if self._state is None:
            raise gym.error.ResetNeeded("call reset() first")
        return self._state

    def _begin_new(self, generator: np.random.Generator, options: dict[str, Any]) -> None:
        if not self.game.trusted:  # its state may keep the generator, which opponents draw from
            generator = np.random.default_rng(generator.integers(2**63))
        self._begin(self.game.new_state(generator, **options))

    def _begin(self, state: Any) -> None:
        own = self.__dict__  # as `__setattr__` would slow every reset
        own["_state"], own["last_actions"] = state, [None] * self.game.players
        own["episode_id"] += 1
        if self.listener:
            self.listener(True)

    def situation_of(self, player: int) -> Situation:
        last_action = self.last_actions[player]
        return Situation(self.game, self.game_state, player, self.episode_id, last_action)

    def clone_state(self) -> Any:
        """An exact copy of the state, with all else that settles how the episode goes on."""
        saved = self.game_state.copy()
        saved.context = (saved.tick, context) if (context := self._context()) else None
        return saved

    def _context(self) -> dict[Any, Any]:
        return {}

    def _restore(self, saved: Any) -> dict[Any, Any]:
        """Go on from a copy of `saved`, and return its context, unless it was stepped since."""
        state = self.game.restored(saved)
        tick, context = saved.context or (None, {})
        state.context = None
        self._begin(state)
        return context if tick == saved.tick else {}

    def _render(self, player: int | None) -> Any:
        if self.render_mode is None:
            gym.logger.warn('render() needs a mode: make it with render_mode="rgb_array"')
            return None
        draw = self.game.text if self.render_mode == "ansi" else self.game.frame
        return draw(self.game_state, player, self.names)


class PlayerView(gym.Env[Any, Any]):
    """One player's view of a game that another environment steps. `agents.make` takes it."""

    def __init__(self, env: BaseEnv, player: int, action_space: gym.Space[Any]) -> None:
        self._env, self.player = env, player
        self.observation_space, self.action_space = env.game.observation_space, action_space

    @property
    def situation(self) -> Situation:
        return self._env.situation_of(self.player)

    def reset(self, **_: Any) -> NoReturn:
        raise RuntimeError("a side cannot be reset; reset the environment that it came from")

    def step(self, action: Any) -> NoReturn:
        raise RuntimeError("a side cannot be stepped; step the environment that it came from")

    def observe(self) -> Any:
        return self._env.game.observe(self._env.game_state, self.player)

    def action_masks(self) -> NDArray[np.bool_] | None:
        return self._env.game.action_mask(self._env.game_state, self.player)


def as_options(options: object) -> dict[str, Any]:
    """A copy, to take from."""
    if not isinstance(options, Mapping | None):
        raise TypeError(f"the options of reset are a dict, not {options!r}")
    return dict(options or {})
