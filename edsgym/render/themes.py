"""The look of each of a game's sprites, and the order in which they are drawn."""

import dataclasses
import functools

from edsgym.render.fallback import guess, tinted
from edsgym.render.icons import Look, paragraphs
from edsgym.vgdl import Direction, Game
from edsgym.vgdl.sprites import MovingAvatar, Sprite


@functools.cache
def themes() -> dict[str, dict[str, Look]]:
    """The looks in `themes.txt`, by the game's name in lower case and then the sprite's."""
    return {
        game.lower(): dict(_read_entry(*entry.split()) for entry in " ".join(lines).split(","))
        for game, *lines in paragraphs("themes.txt")
    }


@functools.lru_cache(maxsize=64)
def looks(game: Game) -> dict[str, Look]:
    """A look for each of the game's sprite types. Those that are guessed are like no other."""
    catalogue = game.catalogue
    theme = themes().get(game.name.lower(), {})
    kinds = catalogue.kinds
    chosen = {kind.name: theme[kind.name] for kind in kinds if kind.name in theme and not kind.icon}
    taken = {dataclasses.replace(look, facing=Direction.NONE) for look in chosen.values()}
    shown = {kind.name for kind in visible(game)}
    # What the rules ask for comes first, and what nobody will see must not use up the best looks.
    for kind in sorted(
        kinds, key=lambda k: (k.name not in shown, not k.icon, not (k.icon and k.color))
    ):
        if kind.name not in chosen:
            icon = kind.icon.lower()
            chosen[kind.name] = (
                tinted(kind, icon, _usual_colour(icon), taken)
                if icon
                else guess(kind, catalogue, taken)
            )
            taken.add(chosen[kind.name])
    return chosen


def _usual_colour(icon: str) -> str | None:
    """The one that the built-in games give it most often."""
    used = [
        look.colour for theme in themes().values() for look in theme.values() if look.icon == icon
    ]
    return max(used, key=used.count, default=None)


def visible(game: Game) -> list[Sprite]:
    """The types that can appear in a picture, in the order of definition."""
    return [kind for kind in game.catalogue.makeable() if not kind.never_seen]


def layers(game: Game) -> list[Sprite]:
    """The visible types from the bottom up: terrain, the rest as they were defined, avatars.

    Terrain fills its cell, so anywhere higher it would hide whatever passes through a wall.
    """
    look = looks(game)
    return sorted(
        visible(game),
        key=lambda kind: (isinstance(kind, MovingAvatar), not look[kind.name].terrain),
    )


def nearest_direction(x: float, y: float) -> Direction:
    if abs(x) >= abs(y):
        return Direction.RIGHT if x > 0 else Direction.LEFT if x < 0 else Direction.NONE
    return Direction.DOWN if y > 0 else Direction.UP


def _read_entry(sprite: str, icon: str, colour: str, facing: str = "none") -> tuple[str, Look]:
    return sprite, Look(icon, colour, Direction[facing.upper()])
