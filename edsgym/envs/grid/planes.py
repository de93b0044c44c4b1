"""Which plane of an observation shows what. It follows from the rules, so all levels share it."""

from collections import Counter

from edsgym.vgdl import Game
from edsgym.vgdl.effects import AddHealthPoints, KillIfScoreNegative
from edsgym.vgdl.parameters import for_player
from edsgym.vgdl.sprites import MovingAvatar, Sprite

NONE = -1
DIRECTIONS = ("up", "left", "down", "right")

# The shared layout gives each role so many planes. Kinds beyond that share its last one.
SHARED_ROLES = {
    "avatar": 4, "wall": 3, "resource": 4, "portal": 4, "npc": 4, "static": 8, "movable": 6,
}  # fmt: skip
SHARED_STOCKS = 3
SHARED_SIZE = (22, 48)  # holds every built-in level


class Layout:
    """`names` labels the planes; only a sprite's has no space. The rest is for the core."""

    def __init__(
        self,
        game: Game,
        size: tuple[int, int],
        radius: int | None = None,
        shared: bool = False,
        player: int = 0,
    ) -> None:
        self.radius, self.player = radius, player
        if radius is not None:
            size = (2 * radius + 1, 2 * radius + 1)
        visible = [kind for kind in game.catalogue.makeable() if not kind.never_seen]
        if shared:
            self.names = [
                f"{role} {n}" for role, count in SHARED_ROLES.items() for n in range(count)
            ]
            labels = _shared_labels(game, visible)
        else:
            self.names = [kind.name for kind in visible]
            labels = {name: name for name in self.names}
        self.kind_planes = [
            self.names.index(labels[kind.name])
            if kind.name in labels and not for_player(kind.invisible, player)
            else NONE
            for kind in game.catalogue.kinds
        ]
        self.own_avatar = len(self.names) if game.players > 1 else NONE
        self.names += ["own avatar"] * (game.players > 1)

        oriented = {isinstance(kind, MovingAvatar) for kind in visible if kind.oriented}
        self.avatar_facing = self._add_facing("avatar") if shared or True in oriented else NONE
        self.other_facing = self._add_facing("sprite") if shared or False in oriented else NONE
        self.map_planes = len(self.names)
        if radius is not None:
            self.names.append("outside")
        self.gauges: list[tuple[int, str | int, int]] = []
        self._add_gauges(game, size[0] * size[1], shared)
        self.shape = (len(self.names), *size)

    def _add_facing(self, who: str) -> int:
        self.names += [f"{who} facing {direction}" for direction in DIRECTIONS]
        return len(self.names) - len(DIRECTIONS)

    def _add_gauges(self, game: Game, cells: int, shared: bool) -> None:
        """Each point fills a cell at least, so that small amounts can be told apart."""

        def add(name: str, source: str | int, full: int) -> None:
            if full > 0:
                self.gauges.append((len(self.names), source, full))
            if full > 0 or shared:
                self.names.append(name)

        catalogue = game.catalogue
        effects = {type(effect) for effect in catalogue.effects()}
        healths = [
            kind.health_limit if AddHealthPoints in effects else kind.health
            for kind in catalogue.makeable()
            if isinstance(kind, MovingAvatar)
        ]
        add("avatar health", "health", min(cells, max(healths, default=0)))
        stocks = catalogue.resources
        for slot in range(SHARED_STOCKS if shared else len(stocks)):
            full = min(cells, catalogue.capacity(stocks[slot])) if slot < len(stocks) else 0
            add(f"stock {slot}" if shared else f"{stocks[slot]} held", slot, full)
        add("score so far", "score", cells if KillIfScoreNegative in effects else 0)
        add("time left", "clock", game.rules.last_tick + 1)


def _shared_labels(game: Game, kinds: list[Sprite]) -> dict[str, str]:
    taken: Counter[str] = Counter()
    labels = {}
    for kind in kinds:
        role = "wall" if "wall" in game.catalogue.lineage[kind.name] else kind.category
        labels[kind.name] = f"{role} {min(taken[role], SHARED_ROLES[role] - 1)}"
        taken[role] += 1
    return labels
