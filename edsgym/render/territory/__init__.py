"""Pictures and text of Territory: the map, and what a swarm makes of it."""

from edsgym.render.territory.characters import text
from edsgym.render.territory.influence import danger_map, negotiation, plan_picture, value_map
from edsgym.render.territory.picture import frame

__all__ = ["danger_map", "frame", "negotiation", "plan_picture", "text", "value_map"]
