"""A walled field whose floor is all connected."""

from edsgym._core.drawing.primitives import Rng, Sketch, add_obstacles, add_rooms


def arena(rng: Rng, width: int, height: int, *, smallest: int, door: int) -> Sketch:
    """Anything from one symmetric hall of obstacles to eight rooms."""
    sketch = Sketch(width, height)
    depth = rng.between(0, 3)
    add_rooms(sketch, rng, depth=depth, smallest=smallest, door=door)
    tries = width * height // rng.between(12, 30) + 2
    add_obstacles(sketch, rng, tries=tries, longest=height // 2, mirror=depth == 0)
    return sketch
