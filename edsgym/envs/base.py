"""What every form of environment has: a game, the state being played, and saving it."""

import copy
import math
from collections.abc import Callable, Mapping
from typing import Any, NoReturn

import gymnasium as gym
import numpy as np
from gymnasium.vector.utils import concatenate, create_empty_array
from numpy.typing import NDArray

from edsgym.arguments import whole
from edsgym.game import Game, Situation
from edsgym.registry import SHARED_NAMES, env_settings, make_game, takes_setting
from edsgym.runner import expect_sound

METADATA: dict[str, Any] = {
    "render_modes": ["human", "rgb_array", "ansi"],
    "render_fps": Game.picture_part.fps,
}


class BaseEnv:
    """The game's settings are its attributes. Setting one varies the game."""

    game: Game
    pays_score: bool  # or else only the outcome
    step_limit: int | None = None  # `max_episode_steps`
    changes: dict[str, Any]  # the settings that were set after it was made
    _trusted: bool
    _has_own_info: bool
    _uncounted: int = 0  # the ticks of this episode that were not steps
    _screen: Any = None  # where the mode "human" draws
    metadata = METADATA
    listener: Callable[[bool], None] | None = None  # hears of a change, and if it is a new state

    def __init__(self, game: Any, /, render_mode: str | None = None, **settings: Any) -> None:
        if render_mode not in (None, *METADATA["render_modes"]):
            raise ValueError(f"render_mode is 'human', 'rgb_array' or 'ansi', not {render_mode!r}")
        names = [
            name for name in SHARED_NAMES if name in settings and not takes_setting(game, name)
        ]
        own = {name: settings.pop(name) for name in names}
        self.changes, self.reward = {}, own.get("reward", "score")
        if (limit := own.get("max_episode_steps")) not in (None, -1):  # as in `gym.make`
            self.step_limit = whole("max_episode_steps", limit, 2**62)
        self.render_mode = render_mode
        self._draws = render_mode == "human"  # at each reset and step
        self._adopt(game := make_game(game, **settings))
        self.metadata = self.metadata | {"render_fps": game.picture_part.fps}
        self.episode_id = 0
        self.names = [f"Player {player}" for player in range(game.players)]
        self.last_actions: list[Any] = [None] * game.players
        self._state: Any = None
        self.changes = {}

    def _adopt(self, game: Game) -> None:
        settings = game.settings.items()
        vars(self).update({k: v for k, v in settings if not hasattr(type(self), k)}, game=game)
        vars(self).update({name: getattr(game, name) for name in game.env_part.exposed})
        vars(self)["_trusted"] = trusted = game.engine_part.trusted
        vars(self)["_has_own_info"] = not trusted and type(game).info is not Game.info

    def __setattr__(self, name: str, value: Any) -> None:
        game: Any = self.__dict__.get("game")
        is_setting = game is not None and name in game.settings
        if name == "reward" and not is_setting:
            if not isinstance(value, str) or value not in ("score", "win"):
                raise ValueError(f"reward is 'score' or 'win', not {value!r}")
            vars(self).update(reward=value, pays_score=value == "score")
            self.changes = self.changes | {name: value}
            return self._tell()
        if not is_setting or hasattr(type(self), name):
            return object.__setattr__(self, name, value)
        varied = game.varied(**{name: value})
        for space in ("observation_space", "action_space", "players"):
            if getattr(varied, space) != getattr(game, space):
                raise ValueError(f"{name}={value!r} changes the {space}; make a new environment")
        self._adopt(varied)
        self.changes = self.changes | {name: value}
        self._tell()

    def describe_rules(self, player: int | None = None) -> str:
        """The rules as a player needs them; by default, the one who is stepped, or the first."""
        return self.game.describe_rules(getattr(self, "player", 0) if player is None else player)

    def ending(self, outcome: str) -> tuple[float, bool]:
        """What is added to the last reward, and whether the game was cut short."""
        bonus, cut_short = self.game.env_part.ending(outcome)
        return bonus + (not self.pays_score) * ((outcome == "win") - (outcome == "loss")), cut_short

    def _info_of(self, player: int) -> dict[str, Any]:
        """A new dict. An own world's is completed, and its score and outcomes are checked."""
        game, state = self.game, self.game_state
        if self._trusted:
            return game.info(state, player)
        info = Game.info(game, state, player)
        if "outcome" in info or not state.movers or not math.isfinite(info["score"]):
            expect_sound(game, state)
        if self._has_own_info:
            info = info | game.info(state, player)
            if info.get("outcome", "") is None:  # as the key alone marks the last step
                del info["outcome"]
        return info

    def _tell(self) -> None:
        if self.listener:
            self.listener(False)

    @property
    def game_state(self) -> Any:
        """The game being played. Step only copies of it."""
        if self._state is None:
            raise gym.error.ResetNeeded("call reset() first")
        return self._state

    def _begin(self, state: Any) -> None:
        own = self.__dict__  # as `__setattr__` would slow every reset
        own["_state"], own["last_actions"] = state, [None] * self.game.players
        own["episode_id"] += 1
        own["_uncounted"] = 0
        if self.listener:
            self.listener(True)

    def situation_of(self, player: int) -> Situation:
        fields = self.game, self.game_state, player, self.episode_id, self.last_actions[player]
        return tuple.__new__(Situation, fields)  # in a third of its constructor's time

    def clone_state(self) -> Any:
        """An exact copy of the state, with all else that settles how the episode goes on."""
        saved = self.game_state.copy()
        saved.context = saved.tick, self._context()
        return saved

    @property
    def steps_taken(self) -> int:
        """The steps of this episode so far, which `max_episode_steps` limits."""
        return int(self.game_state.tick - self._uncounted)

    def _context(self) -> dict[Any, Any]:
        return {"steps": self.steps_taken, "last_actions": list(self.last_actions)}

    def _restore(self, saved: Any) -> dict[Any, Any]:
        """Go on from a copy of `saved`, and return its context."""
        state = self.game.engine_part.restored(saved)
        context, state.context = context_of(saved), None
        self._begin(state)
        self.__dict__["_uncounted"] = state.tick - context.get("steps", 0)
        self.last_actions[:] = context.get("last_actions", self.last_actions)
        return context

    def _render(self, player: int | None) -> Any:
        if self.render_mode is None:
            gym.logger.warn('render() needs a mode: make it with render_mode="rgb_array"')
            return None
        game, seen = self.game, (self.game_state, player, self.names)
        if self.render_mode != "human":
            return (game.text if self.render_mode == "ansi" else game.frame)(*seen)
        if self._screen is None:
            from edsgym.render.screen import Screen

            self._screen = Screen(f"edsgym: {game.name}", self.metadata["render_fps"])
        return self._screen.show(lambda: game.frame(*seen), lambda: game.text(*seen))

    def close(self) -> None:
        """Close the window of the mode "human", if one is open."""
        if self._screen:
            self._screen.close()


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


def context_of(saved: Any) -> dict[Any, Any]:
    """What an environment saved with a state, unless the state was stepped since."""
    tick, context = saved.context or (None, {})
    return context if tick == saved.tick else {}


def with_registered(game: Any, settings: dict[str, Any]) -> dict[str, Any]:
    """An environment's settings: those given, and else those that were registered for an id."""
    registered = env_settings(game)
    if registered.pop("additional_wrappers", None):
        cure = "use gym.make, or gym.make_vec with vectorization_mode='sync'"
        raise ValueError(
            f"{game} is registered with wrappers, which this form cannot apply; {cure}"
        )
    given = dict(settings)
    given.pop("disable_env_checker", None)  # which only `gym.make` would add
    if given.get("max_episode_steps", 0) is None:
        del given["max_episode_steps"]
    return copy.deepcopy(registered) | given  # as `gym.make` copies them


def as_options(options: object) -> dict[str, Any]:
    """A copy, to take from."""
    if not isinstance(options, Mapping | None):
        raise TypeError(f"the options of reset are a dict, not {options!r}")
    return dict(options or {})


def stacked(space: gym.Space[Any], items: list[Any]) -> Any:
    """Elements of a space as one batch."""
    room: Any = create_empty_array(space, len(items), np.empty)
    return concatenate(space, items, room)
