"""Fast game worlds for planning and reinforcement learning. Importing registers the `eds/` ids."""

from edsgym.envs.registration import register_all

__version__ = "0.1.0"

register_all()
