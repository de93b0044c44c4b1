"""Writes language.md from the tables that the parser reads. Run it after changing them."""

import inspect
import textwrap
from collections.abc import Iterable, Iterator, Mapping
from enum import Enum
from pathlib import Path

from PIL import Image

from edsgym.render import Painter
from edsgym.vgdl import Game, Rules, vocabulary
from edsgym.vgdl.effects import Effect
from edsgym.vgdl.parameters import Parameter, parameters_of
from edsgym.vgdl.sprites import Passive, Sprite
from edsgym.vgdl.terminations import Termination

INTRODUCTION = """\
# VGDL as edsgym accepts it

<!-- Made by make_language_page.py from the parser's own tables. -->

[Writing a game](writing-games.md) explains how these words work together.

A parameter is given as VGDL spells it, with its default; one with no default must be set. Where
typed rules have another name for it, that follows in brackets. In an
effect's description, "it" is the rule's first sprite.
"""


def page() -> str:
    parts = [
        INTRODUCTION,
        "## The first line\n",
        f"`BasicGame` or `GameSpace`, then any of {listed(parameters_of(Rules))}.\n",
        *family("Sprites", Sprite, vocabulary.SPRITE_CLASSES),
        *family("Effects", Effect, vocabulary.EFFECTS),
        *family("Terminations", Termination, vocabulary.TERMINATIONS),
        "## Other words\n",
        words("For `TIME` rules", vocabulary.TIME_PARAMETERS),
        words("Colours", vocabulary.COLOURS),
        words("Icons of terrain, which fills its cell under all else", vocabulary.TERRAIN_ICONS),
        words("Other icons", vocabulary.OTHER_ICONS),
        words("Accepted, with no effect", vocabulary.COSMETIC_PARAMETERS),
        words(
            "Refused by name, as none of GVGAI's games uses them, so we could not check ours",
            vocabulary.UNSUPPORTED_CLASSES | vocabulary.UNSUPPORTED_PARAMETERS,
        ),
        "![Each icon with its name](images/icons.png)\n",
    ]
    return "\n".join(parts)


def family(title: str, base: type, classes: Mapping[str, type]) -> Iterator[str]:
    common = parameters_of(base)
    yield f"## {title}\n"
    yield "All take these:\n\n| parameter | values |\n|---|---|"
    yield from (f"| {listed([each])} | {values(each)} |" for each in common)
    yield "\n| name | what it does | further parameters, and other defaults |\n|---|---|---|"
    for name in sorted(classes):
        meaning = " ".join((inspect.getdoc(classes[name]) or "").split())
        spelt = {each.field: each.vgdl_name for each in parameters_of(classes[name])}
        for field, word in ({"then": "ftype"} | spelt).items():
            meaning = meaning.replace(f"`{field}`", f"`{word}`")
        own = [each for each in parameters_of(classes[name]) if each not in common]
        yield f"| `{name}` | {meaning} | {listed(own)} |"
    yield ""


def listed(parameters: Iterable[Parameter]) -> str:
    entries = []
    for each in parameters:
        default = each.default.name if isinstance(each.default, Enum) else each.default
        setting = each.vgdl_name if each.required else f"{each.vgdl_name}={default}"
        alike = each.field.replace("_", "") == each.vgdl_name.replace("_", "").lower()
        entries.append(f"`{setting}`" + ("" if alike else f" ({each.field})"))
    return ", ".join(entries)


def values(parameter: Parameter) -> str:
    if issubclass(parameter.type, Enum):
        return ", ".join(member.name for member in parameter.type)
    kind = {bool: "True or False", int: "a whole number", float: "a number", str: "a word"}
    several = f"; up to {parameter.most}, with commas" * (parameter.most > 1)
    return f"{kind[parameter.type]} {parameter.bounds or ''}".strip() + several


def words(heading: str, names: Iterable[str]) -> str:
    text = f"- {heading}: {', '.join(f'`{name}`' for name in sorted(names))}."
    return textwrap.fill(text, 100, subsequent_indent="  ") + "\n"


def icons() -> Image.Image:
    kinds = [Passive(name, icon=name) for name in vocabulary.ICONS]
    placed = {chr(256 + number): kind.name for number, kind in enumerate(kinds)}
    unseen = [Passive(name, invisible=True) for name in ("wall", "avatar")]
    game = Game(Rules(sprites=[*kinds, *unseen], mapping=placed))
    return Image.fromarray(Painter(game, (1, 40)).legend())


if __name__ == "__main__":
    icons().save(Path(__file__).with_name("images") / "icons.png", optimize=True)
    Path(__file__).with_name("language.md").write_text(page(), encoding="utf-8")
