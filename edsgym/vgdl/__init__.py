from edsgym.vgdl.actions import Action, Direction
from edsgym.vgdl.rules import EDGE, Rules, Timed, When
