"""Episodes as pages that can be played back, and what other objects look like in a notebook."""

from edsgym.viewer.page import Viewer

__all__ = ["Viewer"]
