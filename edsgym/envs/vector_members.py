"""The environments of a vector, which may play different games."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import numpy as np

from edsgym.envs.base import context_of, with_registered
from edsgym.envs.single import GameEnv

if TYPE_CHECKING:
    from edsgym.envs.vector import VectorGameEnv


class Member(GameEnv):
    """An environment whose vector counts its steps and episodes, as a batch passes it by."""

    vector: "VectorGameEnv"
    index = -1  # until it joins

    def join(self, vector: "VectorGameEnv", index: int, listener: Callable[[bool], None]) -> None:
        """From now on the vector draws, once all have moved, and applies the time limit."""
        vars(self).update(vector=vector, index=index, listener=listener)
        vars(self).update(_draws=False, step_limit=None)

    @property
    def episode_id(self) -> int:
        number: int = self.__dict__["episode_id"]
        return number if self.index < 0 else number + self.vector._restarts.item(self.index)

    @episode_id.setter
    def episode_id(self, number: int) -> None:
        vars(self)["episode_id"] = number
        if self.index >= 0:
            self.vector._restarts[self.index] = 0

    @property
    def np_random(self) -> np.random.Generator:
        return super().np_random

    @np_random.setter
    def np_random(self, generator: np.random.Generator) -> None:
        self._np_random, self._np_random_seed = generator, -1  # as Gymnasium does
        self._tell()

    @property
    def is_plain(self) -> bool:
        """Whether a new episode needs only a new state, drawn from a generator of its own."""
        was_restored = self._restored[0] == self.episode_id
        return not was_restored and self._np_random_seed not in (None, -1)

    def render(self) -> Any:
        """The mode "human" shows only the first of the games."""
        return None if self.index and self.render_mode == "human" else super().render()

    def _context(self) -> dict[Any, Any]:
        steps, ended = self.vector._steps[self.index], self.vector._ended[self.index]
        return super()._context() | {"steps": int(steps), "ended": bool(ended)}

    def restore_state(self, saved: Any) -> Any:
        observation = super().restore_state(saved)
        vector, steps = self.vector, self.steps_taken
        cut_off = context_of(saved).get("ended") and steps == vector._limit
        vector._steps[self.index] = steps
        vector._ended[self.index] = cut_off or ("outcome" in self.info() and self.unpaid is None)
        return observation


def members(game_type: Any, count: int, settings: dict[str, Any]) -> list[Member]:
    """So many environments. With a list as `game_type` or as `game`, they take those in turn."""
    if isinstance(game_type, list | tuple):
        firsts = _mixed([(each, settings) for each in game_type], count)
    elif isinstance(games := settings.get("game"), list | tuple):
        firsts = _mixed([(game_type, settings | {"game": each}) for each in games], count)
    else:
        firsts = [Member(game_type, **settings)]
    return firsts + [firsts[n % len(firsts)].sibling() for n in range(len(firsts), count)]


def _mixed(kinds: list[tuple[Any, dict[str, Any]]], count: int) -> list[Member]:
    if not 0 < len(kinds) <= count:
        raise ValueError(f"{count} environments can play 1 to {count} games, not {len(kinds)}")
    envs = [Member(game_type, **settings) for game_type, settings in kinds]
    games = envs[0].game.env_part.mixed([env.game for env in envs])
    envs = [
        Member(game, **with_registered(game_type, settings) | game.settings)
        for game, (game_type, settings) in zip(games, kinds, strict=True)
    ]
    for env in envs[1:]:
        for name in ("action_space", "observation_space", "player", "step_limit"):
            if (theirs := getattr(env, name)) != (ours := getattr(envs[0], name)):
                cause = f"{envs[0].game.name} has {ours}, and {env.game.name} has {theirs}"
                raise ValueError(f"the games of a vector need the same {name}, but {cause:.600}")
    return envs
