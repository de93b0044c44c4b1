"""Draws the shot maps of docs/tennis-avatars.md, from the very sets behind the table there.

python benchmarks/tennis_pictures.py
"""

from pathlib import Path

from PIL import Image
from tennis_avatars import PUPILS, examined, taught

from edsgym.envs.tennis import Record, Style
from edsgym.render.tennis import plots

PATH = Path(__file__).parents[1] / "docs" / "images" / "tennis-shot-maps.png"


def main() -> None:
    records = {}
    for style in ("Grinder", "NetRusher"):
        avatars = [taught(style, pupil, "3 sets") for pupil in range(PUPILS)]
        teachers = [Style(style)] * PUPILS
        for name, players in {style: teachers, f"{style}'s avatars": avatars}.items():
            sets = [each for n, player in enumerate(players) for each in examined(player, style, n)]
            records[name] = record = Record.joined(sets)
            print(f"{name}: {record.share():.1%} of {len(record.points):,} points")
    plots.shot_maps(records).savefig(PATH, dpi=80)
    Image.open(PATH).convert("RGB").quantize(128, Image.Quantize.FASTOCTREE).save(
        PATH, optimize=True
    )


if __name__ == "__main__":
    main()
