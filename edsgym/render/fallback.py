"""Looks for sprites that have no theme, guessed from their name, class and colour."""

import itertools
import re
from collections.abc import Container, Iterable

from edsgym.render.icons import Look, library
from edsgym.render.palette import BOLD
from edsgym.vgdl import sprites
from edsgym.vgdl.catalogue import Catalogue

# "icon colour": the words in a sprite's name that suggest it. The first that fits is taken.
_TERRAIN = {
    "brick steel": "wall",
    "tile slate": "floor ground background",
    "grass meadow": "grass lawn land",
    "pool blue": "water river sea",
    "earth soil": "dirt earth mud",
    "sand dune": "sand",
    "road asphalt": "road highway street",
    "tile sky": "ice sky",
}
_THINGS = {
    "door green": "door exit goal gate",
    "key yellow": "key",
    "crate tan": "box crate block",
    "lock orange": "lock",
    "rocket red": "rocket torpedo",
    "hole grey": "hole pit",
    "spikes grey": "trap spike",
    "fire red": "fire lava flame",
    "burst orange": "explosion blast",
    "coin yellow": "coin gold pellet",
    "gem cyan": "gem diamond jewel",
    "boulder grey": "boulder rock stone",
    "sword white": "sword weapon",
    "heart red": "heart health life",
    "apple red": "food fruit apple",
    "mushroom red": "mushroom",
    "tree green": "tree forest bush",
    "target red": "target switch",
    "flag yellow": "flag",
    "bomb red": "bomb",
    "ball white": "ball",
    "car red": "car",
    "truck yellow": "truck",
    "tank green": "tank",
    "city teal": "city",
    "cloud white": "cloud",
    "ghost white": "ghost phantom",
    "invader lime": "alien",
    "zombie lime": "zombie",
    "spider purple": "spider",
    "fish orange": "fish",
    "bird yellow": "bird",
    "butterfly orange": "butterfly",
    "monster red": "monster enemy",
}
# Subclasses come before their bases.
_CLASSES: dict[type[sprites.Sprite], str] = {
    sprites.FlakAvatar: "cannon blue",
    sprites.MovingAvatar: "hero blue",
    sprites.Fleeing: "goat white",
    sprites.Chaser: "ghost red",
    sprites.RandomNPC: "monster purple",
    sprites.Bomber: "invader lime",
    sprites.SpawnPoint: "cave purple",
    sprites.Missile: "shot orange",
    sprites.Flicker: "burst orange",
    sprites.Resource: "gem cyan",
    sprites.Passive: "crate tan",
    sprites.Portal: "portal purple",
    sprites.Door: "door green",
    sprites.Sprite: "ball grey",
}
_GROUND_COLOURS = ("slate", "meadow", "dune", "ocean", "clay", "chalk", "wine", "purple")
_VGDL_COLOURS = {"gray": "grey", "gold": "yellow", "lightblue": "cyan", "lightgreen": "lime"}


def guess(kind: sprites.Sprite, catalogue: Catalogue, taken: Container[Look]) -> Look:
    """The most fitting look that is not taken."""
    icon, usual = _suggest(kind, catalogue).split()
    # Other colours of the right icon come first: a pink key is still a key.
    fitting = itertools.product([icon], [_stated_colour(kind) or usual, *_colours_for(icon)])
    spare = (name for name, art in library().items() if not art.terrain and name != "pointer")
    choices = itertools.starmap(Look, itertools.chain(fitting, itertools.product(spare, BOLD)))
    return next(look for look in choices if look not in taken)


def tinted(kind: sprites.Sprite, icon: str, usual: str | None, taken: Container[Look]) -> Look:
    """The icon that the rules ask for, in their colour; or else in one that is not taken."""
    if stated := _stated_colour(kind):
        return Look(icon, stated)
    choices = [Look(icon, colour) for colour in (usual, *_colours_for(icon)) if colour]
    return next((look for look in choices if look not in taken), choices[0])


def _colours_for(icon: str) -> Iterable[str]:
    return _GROUND_COLOURS if library()[icon].terrain else BOLD


def _suggest(kind: sprites.Sprite, catalogue: Catalogue) -> str:
    # An avatar called "withkey" is not a key, and a "waterSnake" that moves is not water.
    if not isinstance(kind, sprites.MovingAvatar):
        hints = _THINGS | _TERRAIN if isinstance(kind, sprites.Immovable) else _THINGS
        for name in reversed(catalogue.lineage[kind.name]):
            for look, keywords in hints.items():
                if any(_mentions(name, keyword) for keyword in keywords.split()):
                    return look
    if type(kind) is sprites.Immovable and _underfoot(kind, catalogue):
        return "tile slate"
    return next(look for cls, look in _CLASSES.items() if isinstance(kind, cls))


def _underfoot(kind: sprites.Sprite, catalogue: Catalogue) -> bool:
    """Whether levels put other sprites on top of it, as they do on a floor."""
    number = catalogue.numbers[kind.name]
    return any(len(stack) > 1 and min(stack) == number for stack in catalogue.mapping.values())


def _mentions(name: str, keyword: str) -> bool:
    """Short keywords must be whole words: there is no car in "carcass", or key in "monkey"."""
    if len(keyword) > 3:
        return keyword in name.lower()
    words = map(str.lower, re.findall("[A-Z]?[a-z]+|[A-Z]+(?![a-z])", name))
    return any(word in (keyword, f"{keyword}s") for word in words)


def _stated_colour(kind: sprites.Sprite) -> str | None:
    stated = kind.color.lower()
    for name in (stated, stated.removeprefix("light").removeprefix("dark")):
        if (colour := _VGDL_COLOURS.get(name, name)) in BOLD:
            return colour
    return None
