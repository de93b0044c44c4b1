"""Wrappers that Gymnasium does not have."""

from edsgym.wrappers.pixels import Pixels
from edsgym.wrappers.plannable import Plannable

__all__ = ["Pixels", "Plannable"]
