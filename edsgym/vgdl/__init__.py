"""The Video Game Description Language: rules as typed data, their text form, games and states."""

from edsgym._core.grid.engine import CrowdingError
from edsgym.vgdl.actions import Action, Direction, Physics
from edsgym.vgdl.errors import RulesError, VGDLError, VGDLWarning
from edsgym.vgdl.game import Game, PlayerStatus, State, load_game
from edsgym.vgdl.levels import Level, load_level, load_levels, parse_level
from edsgym.vgdl.logs import replay_log, save_log
from edsgym.vgdl.moves import parse_moves, write_moves
from edsgym.vgdl.parser import parse_rules
from edsgym.vgdl.prose import describe_rules
from edsgym.vgdl.rules import EDGE, Rules, Timed, When
from edsgym.vgdl.space import load_parameters
from edsgym.vgdl.tracing import trace
from edsgym.vgdl.writer import write_rules

__all__ = [
    "EDGE",
    "Action",
    "CrowdingError",
    "Direction",
    "Game",
    "Level",
    "Physics",
    "PlayerStatus",
    "Rules",
    "RulesError",
    "State",
    "Timed",
    "VGDLError",
    "VGDLWarning",
    "When",
    "describe_rules",
    "load_game",
    "load_level",
    "load_levels",
    "load_parameters",
    "parse_level",
    "parse_moves",
    "parse_rules",
    "replay_log",
    "save_log",
    "trace",
    "write_moves",
    "write_rules",
]
