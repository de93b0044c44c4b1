"""Pictures and text of a grid game's states, in edsgym's own art."""

from edsgym.render.characters import text
from edsgym.render.gif import Animation, save_gif
from edsgym.render.painter import Painter

__all__ = ["Animation", "Painter", "save_gif", "text"]
