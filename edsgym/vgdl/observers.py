"""Observations for a grid state that no environment holds."""

import functools
from typing import Any, NamedTuple, Self

import gymnasium as gym


class ObservationSettings(NamedTuple):
    """Observes as an environment that is made with these settings does."""

    observation: str = "planes"
    capacity: int | None = None
    size: tuple[int, int] | None = None
    radius: int | None = None
    shared: bool = False
    cell_size: int | None = None

    @classmethod
    def of(cls, observer: Any) -> Self:
        """Read the settings of an environment's game, which itself may not be fit to pickle."""
        return cls(*(getattr(observer, name) for name in cls._fields))

    def observe(self, state: Any, player: int) -> Any:
        return _environment_game(state.board, self).observe(state, player)


@functools.lru_cache(maxsize=16)
def _environment_game(stage: Any, settings: ObservationSettings) -> Any:
    """Environments are a layer above this package, so Gymnasium's registry makes one."""
    own = stage.game.level_numbers if settings.size is None else ()
    env: Any = gym.make(
        "eds/VGDL-v0", game=stage.game, level=[stage.level, *own], **settings._asdict()
    )
    return env.unwrapped.game
