"""Which plane of an observation shows what. It follows from the rules, so all levels share it."""

from edsgym.vgdl import Game
from edsgym.vgdl.effects import AddHealthPoints, KillIfScoreNegative
from edsgym.vgdl.sprites import MovingAvatar

NONE = -1
DIRECTIONS = ("up", "left", "down", "right")


class Layout:
    """`names` labels the planes. The other attributes are for `_core.grid.planes`."""

    def __init__(self, game: Game, size: tuple[int, int]) -> None:
        catalogue = game.catalogue
        makeable = catalogue.makeable()
        visible = [kind for kind in makeable if not kind.invisible]
        self.names = [kind.name for kind in visible]
        self.kind_planes = [
            self.names.index(name) if name in self.names else NONE for name in catalogue.names
        ]

        oriented = {isinstance(kind, MovingAvatar) for kind in visible if kind.oriented}
        self.avatar_facing = self._add_facing("avatar") if True in oriented else NONE
        self.other_facing = self._add_facing("sprite") if False in oriented else NONE

        # A gauge has a cell for each point at least, so that small amounts can be told apart.
        cells = size[0] * size[1]
        effects = {type(effect) for effect in catalogue.effects()}
        avatars = [kind for kind in makeable if isinstance(kind, MovingAvatar)]
        self.gauges: list[tuple[int, str | int, int]] = []
        if AddHealthPoints in effects and avatars:
            self._add_gauge("health", "health", min(cells, max(a.health_limit for a in avatars)))
        elif health := max((avatar.health for avatar in avatars), default=0):
            self._add_gauge("health", "health", min(cells, health))
        for slot, resource in enumerate(catalogue.resources):
            self._add_gauge(f"{resource} held", slot, min(cells, catalogue.capacity(resource)))
        if KillIfScoreNegative in effects:
            self._add_gauge("score", "score", cells)
        self._add_gauge("time left", "clock", game.longest_episode)
        self.shape = (len(self.names), *size)

    def _add_facing(self, who: str) -> int:
        self.names += [f"{who} facing {direction}" for direction in DIRECTIONS]
        return len(self.names) - len(DIRECTIONS)

    def _add_gauge(self, name: str, source: str | int, full: int) -> None:
        self.gauges.append((len(self.names), source, max(full, 1)))
        self.names.append(name)
