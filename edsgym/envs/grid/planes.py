"""Which plane of an observation shows what. It follows from the rules, so all levels share it."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

import gymnasium as gym
import numpy as np

from edsgym._core.grid.bare_layout import NONE, BareLayout
from edsgym._core.grid.engine import LARGEST_AMOUNT
from edsgym.vgdl import Game
from edsgym.vgdl.cast import Cast
from edsgym.vgdl.effects import AddHealthPoints, KillIfScoreNegative
from edsgym.vgdl.parameters import for_player
from edsgym.vgdl.sprites import MovingAvatar, Sprite
from edsgym.vgdl.terminations import StopCounter

DIRECTIONS = ("up", "left", "down", "right")

# The shared layout gives each role so many planes. Kinds beyond that share its last one.
SHARED_ROLES = {
    "avatar": 4, "wall": 3, "resource": 4, "portal": 4, "npc": 4, "static": 8, "movable": 6,
}  # fmt: skip
SHARED_STOCKS = 3
SHARED_SIZE = (22, 48)  # holds every built-in level

# What a full observation adds, in the order that `_core/grid/full.pxi` writes them.
CELL_PLANES = ("cell offset x", "cell offset y", "cell cooldown", "cell counter")
FIELDS = (
    "kind", "x", "y", "facing x", "facing y", "last x", "last y", "idle", "counter", "heading",
    "flags", "player", "health",
)  # fmt: skip
BODY_FIELDS = (
    "speed", "rotation", "life", "serial", "quarry", "quarry x", "quarry y", "lead", "spawns",
)  # fmt: skip
SPARE_ROOM = 64  # for sprites or marks beyond what the cells would hold


class Layout(BareLayout):
    """`names` labels the planes; only a sprite's has no space. The rest is for the core."""

    def __init__(
        self,
        game: Game,
        size: tuple[int, int],
        radius: int | None = None,
        shared: bool = False,
        player: int = 0,
        observation: str = "planes",
        capacity: int | None = None,
        others: Sequence[Game] = (),
    ) -> None:
        """`others` are the games that must have the same space, with `shared`."""
        full = observation == "full"
        self.radius, self.player = radius, player
        if radius is not None:
            size = (2 * radius + 1, 2 * radius + 1)
        super().__init__(size, [1] * len(game.catalogue.kinds))
        visible = [kind for kind in game.catalogue.makeable() if full or not kind.never_seen]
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
            if kind.name in labels and (full or not for_player(kind.invisible, player))
            else NONE
            for kind in game.catalogue.kinds
        ]
        self.own_avatar = len(self.names) if game.players > 1 else NONE
        self.names += ["own avatar"] * (game.players > 1)

        self.outside_mark = int(radius is not None or full)
        sprites = len(self.names)

        oriented = {isinstance(kind, MovingAvatar) for kind in visible if kind.oriented}
        self.avatar_facing = self._add_facing("avatar") if shared or True in oriented else NONE
        self.other_facing = self._add_facing("sprite") if shared or False in oriented else NONE
        self.map_planes = len(self.names)
        if radius is not None or full:
            self.names.append("outside")
        self.marked_planes, cells = len(self.names), size[0] * size[1]
        self._add_gauges(game, cells, shared)
        self.stocks = SHARED_STOCKS if shared else len(game.catalogue.resources)
        self.capacity = capacity or 0
        if full or observation == "sparse":
            del self.names[self.marked_planes :]
        if full:
            self._add_hidden_state(game, cells, shared, others)
        self.shape = (len(self.names), *size)
        self.space: gym.Space[Any] = gym.spaces.Box(0, 1, self.shape, np.int8)
        if full:
            self.space = _numbers(self.shape)
        elif observation == "sparse":
            self._make_sparse([game, *others], cells)
        elif observation == "symbolic":
            self._make_symbolic(game, sprites, size)

    @property
    def parts(self) -> list[tuple[str | None, Any, Any]]:
        named = self.space.items() if isinstance(self.space, gym.spaces.Dict) else ()
        return [(key, each.shape, each.dtype) for key, each in named or [(None, self.space)]]

    def make_array(self, space: gym.Space[Any]) -> None:
        """Give up the planes for an array that something else writes."""
        self.space, self.names, self.amounts = space, [], {}

    def _make_sparse(self, games: list[Game], cells: int) -> None:
        deepest = max(
            len(each) for game in games for each in (*game.catalogue.mapping.values(), ())
        )
        marks = self.marked_planes * cells
        self.capacity = self.capacity or min(marks, (deepest + 1) * cells + SPARE_ROOM)
        self._make_dict("indices", gym.spaces.Box(0, marks, (self.capacity,), np.int32))

    def _make_symbolic(self, game: Game, sprites: int, size: tuple[int, int]) -> None:
        """A symbol is 1 + the plane that would show the sprite. They lie as in a picture."""
        from edsgym.render.themes import layers

        self.names = self.names[:sprites] + ["outside"] * (self.radius is not None)
        self.kind_marks = [plane + 1 for plane in self.kind_planes]
        self.kind_planes = [min(plane, 0) for plane in self.kind_planes]
        self.map_planes = self.marked_planes = 1
        self.own_mark, self.outside_mark = self.own_avatar + 1, self.outside_mark * (sprites + 1)
        self.depths = [0] * (sprites + 1)
        for depth, kind in enumerate(layers(game), 1):
            self.depths[self.kind_marks[game.catalogue.numbers[kind.name]]] = depth
        self.depths[self.own_mark] = 255
        self.depths[0] = 0
        self._make_dict("cells", gym.spaces.Box(0, len(self.names), size, np.uint8))

    def _make_dict(self, name: str, space: gym.spaces.Box) -> None:
        self.space = gym.spaces.Dict({"amounts": _numbers((len(self.amounts),)), name: space})

    def _add_hidden_state(
        self, game: Game, cells: int, shared: bool, others: Sequence[Game]
    ) -> None:
        rules, catalogue = game.rules, game.catalogue
        self.amounts["next timer"] = "alarm"
        if self.radius is not None:  # the table's places are the level's
            self.amounts |= {"avatar x": "x", "avatar y": "y"}
        if shared or any(isinstance(ending, StopCounter) for ending in rules.terminations):
            self.amounts["endings held"] = "held"
        counters = max(each.rules.counters for each in (game, *others))
        self.amounts |= {f"counter {n}": f"counter {n}" for n in range(counters)}
        everything = [tuple(catalogue.numbers[kind.name] for kind in catalogue.makeable())]
        cast = Cast(catalogue, everything)
        self.bodied = shared or bool(cast.bodied)
        stocks = [f"stock {slot}" for slot in range(self.stocks)] if shared else catalogue.resources
        fields = [*FIELDS, *stocks, *BODY_FIELDS * self.bodied]
        stacks = () if shared else catalogue.mapping.values()
        deepest = max((sum(kind not in cast.tiled for kind in each) for each in stacks), default=1)
        layers = -(-(self.capacity or max(SPARE_ROOM, deepest * cells)) // cells)
        self.capacity = layers * cells
        self.names += [*self.amounts, *CELL_PLANES]
        self.names += [
            f"table {field}" + f" {n}" * bool(n) for field in fields for n in range(layers)
        ]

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
            if full > 0 or shared or source == "score":
                self.amounts[name] = source if full > 0 or source == "score" else "nothing"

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
        if game.players > 1:
            self.amounts["other score"] = "other score"
        add("time left", "clock", game.rules.last_tick + 1)


def _numbers(shape: tuple[int, ...]) -> gym.spaces.Box:
    return gym.spaces.Box(-LARGEST_AMOUNT, LARGEST_AMOUNT, shape, np.float32)


def _shared_labels(game: Game, kinds: list[Sprite]) -> dict[str, str]:
    taken: Counter[str] = Counter()
    labels = {}
    for kind in kinds:
        role = "wall" if "wall" in game.catalogue.lineage[kind.name] else kind.category
        labels[kind.name] = f"{role} {min(taken[role], SHARED_ROLES[role] - 1)}"
        taken[role] += 1
    return labels
