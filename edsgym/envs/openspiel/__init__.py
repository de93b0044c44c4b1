"""OpenSpiel's games as worlds, named as in "openspiel:hex(board_size=7)", and its bots."""

from edsgym.envs.openspiel.bots import ISMCTSBot, MCTSBot
from edsgym.envs.openspiel.game import OpenSpielGame
from edsgym.envs.openspiel.state import OpenSpielState
from edsgym.players.bot import Bot

__all__ = ["Bot", "ISMCTSBot", "MCTSBot", "OpenSpielGame", "OpenSpielState"]
