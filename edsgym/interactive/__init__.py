"""Playing by hand: a session for each world, and its two hosts, a window and a notebook widget."""

from edsgym.interactive.demonstrations import record_dataset, teach
from edsgym.interactive.notebook import interact
from edsgym.interactive.session import Session

__all__ = ["Session", "interact", "record_dataset", "teach"]
