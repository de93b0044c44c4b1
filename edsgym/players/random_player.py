"""The agent Random as a player, which spares itself the views and opinions of a search."""

from typing import Any

from edsgym._core.model import Model, random_decision
from edsgym._core.opinion import Opinion
from edsgym._core.search.planners import Random
from edsgym.game import Situation
from edsgym.players.planner import VoicePlayer


def is_random(voice: object) -> bool:
    """Whether it is `Random()`, with no settings."""
    return type(voice) is Random and repr(voice) == "Random(idle=False)"


class RandomPlayer(VoicePlayer):
    """Makes the moves, and gives the opinions, that a `VoicePlayer` would for the same seed."""

    uses_last_action = False
    _line: tuple[int, ...] = ()  # the decisions of the last move

    def act(self, now: Situation, observation: Any = None) -> Any:
        engine, self._line = now.game.engine_part, ()
        if not engine.plannable:
            return super().act(now)
        return now.game.checked(engine.react(now.state, now.player, self._choose))

    def _choose(self, model: Model, share: float) -> int:
        action, is_over = random_decision(model, self.rng.getrandbits(64))
        if not is_over:
            self._line += (action,)
        return action

    def explanation(self, whole_move: bool = True) -> Opinion | None:
        self._parts = tuple([Opinion(each, voice="Random", line=(each,)) for each in self._line])
        self._opinion = self._parts[-1] if self._parts else None
        return super().explanation(whole_move)
