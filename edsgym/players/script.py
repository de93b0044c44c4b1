"""A script as a player: an object with `act(state, player)`."""

from typing import Any

from edsgym.game import Situation
from edsgym.players.base import Player


class ScriptPlayer(Player):
    """Shows its script a copy of the state, without secrets or the real random numbers."""

    def __init__(self, source: Any) -> None:
        super().__init__(source)
        self.uses_seed = getattr(source, "uses_seed", True)  # to reseed what it is shown

    def act(self, now: Situation, observation: Any = None) -> Any:
        game, state, player, _, _ = now
        seen = game.engine_part.reseeded(state).seen_by(player, self.rng.getrandbits(63))
        return game.env_part.as_listed(self.source.act(seen, player))

    def memory(self) -> dict[str, Any]:
        return {} if getattr(self.source, "_is_stateless", None) is True else super().memory()

    def reset(self) -> None:
        if hasattr(self.source, "reset"):
            self.source.reset()
