"""Pictures of tennis. The figures are in `edsgym.render.tennis.plots`, which loads matplotlib."""

from edsgym.render.tennis.camera import court_spot, pixel
from edsgym.render.tennis.scene import call, frame, text

__all__ = ["call", "court_spot", "frame", "pixel", "text"]
