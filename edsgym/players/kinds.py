"""Which kind of player an object is."""

from typing import Any

from edsgym.arguments import takes
from edsgym.players.base import Player
from edsgym.players.bot import Bot, is_bot
from edsgym.players.planner import VoicePlayer
from edsgym.players.policy import Policy
from edsgym.players.random_player import RandomPlayer, is_random
from edsgym.players.script import ScriptPlayer
from edsgym.players.voice import FunctionVoice, Voice

# A name, a voice or a function of (view, budget), a script with `act(state, player)`, or anything
# with `predict`.
Playable = Any


def player_of(given: Playable) -> Player:
    """The player for anything that can play, but text. One that is a player already is copied."""
    if is_bot(given):
        return Bot(given)
    if isinstance(given, type):
        raise TypeError(f"give an instance, {given.__name__}(), and not the class")
    if isinstance(given, Player):
        return given.fork()
    if hasattr(given, "as_player"):
        player: Player = given.as_player()
        return player
    if isinstance(given, Voice):
        return RandomPlayer(given) if is_random(given) else VoicePlayer(given)
    if hasattr(given, "predict"):
        return Policy(given)
    if hasattr(given, "act"):
        return ScriptPlayer(given)
    if takes(getattr(given, "forward", given), 2):  # a Torch module takes what that does
        return VoicePlayer(FunctionVoice(given))
    raise TypeError(
        "a player is a name, a voice, a function of (view, budget), an object with "
        f"act(state, player) or one with predict(observation), not {given!r}"
    )
