"""Slips in the files that GVGAI publishes, which it passes over, and we would not.

Such a file is known by a checksum of its text, whatever its white space, and is read as GVGAI
reads it. Any other file, an edited copy too, gets the usual error.
"""

import functools
import re
import zlib
from collections.abc import Sequence
from importlib import resources

# For each checksum: the file, a pattern, and what stands for it.
ERRATA: dict[int, tuple[str, str, str]] = {
    0x725BF93F: ("2player/decks", r"play(?= > Immovable)", "played"),
    0xF67327B2: ("2player/dragonattack", r"orientationDOWN", ""),
    0xF07C0AF5: ("2player/spotted", r"h > hole floor", ""),
    0xFA449B98: ("2player/towerdefense", r"Flase", "False"),
    0xD016AB82: ("gridphysics/flower", r"c > floor coin", ""),
    0xC05AB2B8: ("gridphysics/shipwreck_lvl4", r"(?<=^.{22}).+", ""),
    0xD2781999: ("gridphysics/themole", r"underEnemy(?= >\s+undergroundEnemy)", "buried"),
    0x40CE9F53: ("gridphysics/vortex", r"wall > Immovable img=oryx/bush5", ""),
    0xC8C3385E: ("gridphysics/waferthinmints", r"changeScore=1", ""),
    0x36953465: ("gridphysics/waves_lvl4", r"(?<=^.{32}).+", ""),
    0x929C610A: ("gridphysics/witnessprotected", r"n > floor running", ""),
    0x16A69E8A: ("gridphysics/witnessprotection", r"\d > floor turn(up|down)", ""),
}

# Levels with a character that their own game does not map, which then stands for nothing.
UNMAPPED: dict[int, tuple[str, str]] = {
    0x6DA0BCD4: ("contphysics/arkanoid_lvl3", "t"),
    0x23967E31: ("gameDesign/aliens_lvl1", "2"),
    0x4833AA3F: ("gameDesign/aliens_lvl3", "2"),
    0xD947C3C3: ("gameDesign/aliens_lvl4", "2"),
}


def checksum(lines: Sequence[str]) -> int:
    return zlib.crc32(
        "/".join(filter(None, ("".join(line.split()) for line in lines))).encode(errors="replace")
    )


def is_published(text: str) -> bool:
    return checksum(text.removeprefix("\ufeff").splitlines()) in _published()


@functools.cache
def _published() -> frozenset[int]:
    lines = (resources.files(__package__) / "published.txt").read_text("utf-8").splitlines()
    return frozenset(int(word, 16) for line in lines for word in line.partition("#")[0].split())


def mended(lines: list[str]) -> list[str]:
    if (erratum := ERRATA.get(checksum(lines))) is None:
        return lines
    _, pattern, replacement = erratum
    return re.sub(pattern, replacement, "\n".join(lines), flags=re.MULTILINE).split("\n")


def unmapped_in(rows: Sequence[str]) -> str:
    return UNMAPPED.get(checksum(rows), ("", ""))[1]
