"""Which sprites and amounts a small network is shown."""

from collections import Counter
from collections.abc import Sequence

from edsgym._core.grid.bare_layout import NONE
from edsgym._core.grid.engine import GridEncoder
from edsgym._core.model import Encoder
from edsgym.envs.grid.planes import Layout
from edsgym.vgdl import Game
from edsgym.vgdl.rules import When
from edsgym.vgdl.sprites import Immovable

USUAL_RADIUS, LARGEST_RADIUS = 5, 64


def grid_encoder(game: Game, radius: object) -> GridEncoder:
    """All that the planes of the whole map show, less the floor."""
    if type(radius) is not int or not 1 <= radius <= LARGEST_RADIUS:
        raise ValueError(f"a network's radius is from 1 to {LARGEST_RADIUS}, not {radius!r:.20}")
    layouts = [Layout(game, (1, 1), radius, False, seat) for seat in range(game.players)]
    kinds, floors = game.catalogue.names, _floors(game)
    seen = [[plane != NONE for plane in layout.kind_planes] for layout in layouts]
    shown = [n for n in range(len(kinds)) if any(each[n] for each in seen) and n not in floors]
    places = [
        [shown.index(n) if visible and n in shown else NONE for n, visible in enumerate(each)]
        for each in seen
    ]
    amounts = layouts[0].amounts
    settings = {"radius": radius, "sprites": [kinds[n] for n in shown], "amounts": list(amounts)}
    return GridEncoder({"world": "grid"} | settings, places, list(amounts.values()))


def encoder_among(game: Game, games: Sequence[Game], radius: int) -> Encoder:
    """The game's inputs to a network that is trained on all of `games`, if there are any."""
    encoder = grid_encoder(game, radius)
    listed = [grid_encoder(each, radius).settings for each in games]
    if listed and encoder.settings not in listed:
        raise ValueError(f"shared must list {game.name} too, for it to have a network's inputs")
    distinct = [each for place, each in enumerate(listed) if each not in listed[:place]]
    return encoder.among(distinct) if len(distinct) > 1 else encoder


def _floors(game: Game) -> set[int]:
    """Kinds that lie under most things, and that no rule names."""
    catalogue = game.catalogue
    named: set[int] = set()
    for rule in game.rules.interactions:
        for name in (rule.first, *(rule.seconds if isinstance(rule, When) else ())):
            named |= catalogue.members(name) if name in catalogue.nodes else set()
    uses = Counter(kind for stack in catalogue.mapping.values() for kind in stack)
    return {
        kind
        for kind, count in uses.items()
        if 2 * count >= max(4, len(catalogue.mapping))
        and kind not in named
        and isinstance(catalogue.kinds[kind], Immovable)
    }
