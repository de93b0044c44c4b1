"""One of OpenSpiel's bots as a player."""

import inspect
import sys
from contextlib import suppress
from typing import Any

import numpy as np

from edsgym.game import Situation
from edsgym.players.base import Player


def is_bot(thing: Any) -> bool:
    """Whether it is a `pyspiel.Bot`, or a class of them."""
    cls = thing if isinstance(thing, type) else type(thing)
    return "pyspiel" in sys.modules and issubclass(cls, sys.modules["pyspiel"].Bot)


class _Sitting:
    """A bot with the position that it has been told of. A copy is empty, as a bot has no copies."""

    bot: Any = None
    told: Any = None

    def __reduce__(self) -> tuple[Any, ...]:
        return _Sitting, ()


class Bot(Player):
    """Plays OpenSpiel's games with a `pyspiel.Bot`, which is made anew for each episode.

    Where there is hidden information, the bot is given a position that its player cannot tell from
    the real one, and is not told of the others' moves.

    Args:
        source: a class of bots, or a function that makes one. It is given those of `game`,
            `player_id`, `seed` and `rng` (a `numpy.random.RandomState`) that it takes.
        has_memory: without this, the bot is made anew for each move, and is told of no others.
    """

    def __init__(self, source: Any, has_memory: bool = True) -> None:
        if is_bot(source) and not isinstance(source, type):
            cure = "give its class, or Bot(lambda game, player_id, seed: ...)"
            raise TypeError(f"a pyspiel.Bot cannot be copied or seeded for each episode; {cure}")
        super().__init__(source)
        self.has_memory, self._sitting = has_memory, _Sitting()
        self._label = getattr(source, "__name__", None)

    def reset(self) -> None:
        self._sitting = _Sitting()

    def act(self, now: Situation, observation: Any = None) -> Any:
        if not hasattr(now.state, "spiel"):
            raise ValueError(f"{self.name} plays only OpenSpiel's games, and not {now.game.name}")
        seen = now.state.seen_by(now.player, self.rng.getrandbits(63)).spiel
        game, sitting = seen.get_game(), self._sitting
        try:
            if sitting.bot is None or not self.has_memory:
                sitting.bot, sitting.told = self._made(game, now.player), game.new_initial_state()
            if self.has_memory and game.get_type().information.name != "IMPERFECT_INFORMATION":
                self._inform(seen.history(), now.player)
            return sitting.bot.step(seen)
        except sys.modules["pyspiel"].SpielError as error:
            raise ValueError(f"{self.name} cannot play {now.game.name}: {error}") from None

    def _made(self, game: Any, player: int) -> Any:
        seed, taken = self.rng.getrandbits(31), set[str]()
        with suppress(ValueError):  # the compiled constructor of `pyspiel.Bot` has no signature
            taken.update(inspect.signature(self.source).parameters)
        offered = {"game": game, "player_id": player, "seed": seed}
        offered |= {"rng": np.random.RandomState(seed)} if "rng" in taken else {}
        bot = self.source(**{name: offered[name] for name in offered.keys() & taken})
        bot.restart()
        return bot

    def _inform(self, history: list[int], player: int) -> None:
        """Tell the bot of the moves that others and chance have made since it last looked."""
        bot, told = self._sitting.bot, self._sitting.told
        while actions := history[len(told.history()) :]:
            if told.is_simultaneous_node():
                bot.inform_actions(told.clone(), actions := actions[: told.num_players()])
                told.apply_actions(actions)
            else:
                if (mover := told.current_player()) != player:
                    bot.inform_action(told.clone(), mover, actions[0])
                told.apply_action(actions[0])
