"""The words of VGDL: those that we implement, those without effect, and those that we refuse."""

from collections.abc import Iterator
from types import ModuleType
from typing import TypeVar

from edsgym.vgdl import effects, sprites, terminations
from edsgym.vgdl.effects import effect_name
from edsgym.vgdl.parameters import parameters_of
from edsgym.vgdl.rules import Rules

T = TypeVar("T")


def _classes(module: ModuleType, base: type[T]) -> Iterator[type[T]]:
    for value in vars(module).values():
        if isinstance(value, type) and issubclass(value, base) and value is not base:
            yield value


SPRITE_CLASSES = {cls.__name__: cls for cls in _classes(sprites, sprites.Sprite)}
EFFECTS = {effect_name(cls): cls for cls in _classes(effects, effects.Effect)}
TERMINATIONS = {cls.__name__: cls for cls in _classes(terminations, terminations.Termination)}

# These say how GVGAI draws a game or reads its keyboard.
COSMETIC_PARAMETERS = frozenset(
    """
    img orientedImg autotiling randomtiling frameRate shrinkfactor draw_arrow key_handler
    alternate_keys
    """.split()
)

# These are read by the parser itself, for TIME rules.
TIME_PARAMETERS = frozenset({"nextExecution", "repeating", "timer"})

# GVGAI's, and those that only our palette has. A light or dark shade is drawn as the nearest.
COLOURS = tuple(
    """
    BLACK BLUE BROWN GOLD GRAY GREEN ORANGE PINK RED WHITE YELLOW RANDOM
    DARKBLUE DARKGRAY DARKGREEN LIGHTBLUE LIGHTGRAY LIGHTGREEN LIGHTORANGE LIGHTRED LIGHTYELLOW
    CYAN GREY LIME PURPLE TAN TEAL
    """.split()
)

# The pictures in `render/art`. Terrain fills its cell, and is drawn under all else.
TERRAIN_ICONS = tuple(
    """
    avenue block brick earth finish grass gums hedge plain planks pool road sand stars surface tile
    water
    """.split()
)
OTHER_ICONS = tuple(
    """
    airship angry apple ball banker bat bee bird bomb bones boulder breakfast bubbles bud bully
    bunker burger burrow burst butterfly camel cannon car cat cave cavity chair cigarette city cloud
    coat cocoon coin crab crate diver doctor door fallen fighter fire fish flag flower gem ghost
    girl goat gust heart helicopter hero hole honey hotdog hourglass ingots invader key keyholder
    lemming lock log market mint mole monster mushroom parcel person pick plate portal potion rider
    rocket satellite scorpion shark shoot shot sick slash spider spikes spring squid star stove
    submarine sword table tank target tooth toothpaste tree trophy truck tulip turret virus waiter
    warhead whale zombie
    """.split()
)
ICONS = TERRAIN_ICONS + OTHER_ICONS

_PARTS: list[type] = [Rules, *SPRITE_CLASSES.values(), *EFFECTS.values(), *TERMINATIONS.values()]
KNOWN_PARAMETERS = {
    *COSMETIC_PARAMETERS,
    *TIME_PARAMETERS,
    "block_size",
    *(parameter.vgdl_name for cls in _PARTS for parameter in parameters_of(cls)),
}

# GVGAI has these, but none of its games uses them, so there is nothing to check ours against.
UNSUPPORTED_CLASSES = frozenset(
    """
    AlternateChaser Conveyor ErraticMissile NullAvatar RandomAltChaser RandomInertial
    ResourcePack SpriteProducer spawnIfCounterSubTypes waterPhysics
    """.split()
)
UNSUPPORTED_PARAMETERS = frozenset(
    "applyScore is_oriented limits maxHealthPoints only_active resource_name rotation".split()
)
