"""Draws the tennis court, and the shot maps of the very sets that the avatars are measured on.

python benchmarks/tennis_pictures.py
"""

from pathlib import Path

from PIL import Image
from tennis_avatars import PUPILS, examined, taught

from edsgym.envs.tennis import Record, Style, TennisState
from edsgym.render.tennis import frame, plots

PATH = Path(__file__).parents[1] / "docs" / "images" / "tennis-shot-maps.png"


def draw_court() -> None:
    match = TennisState("set", 4)
    while not (match.decision == "ball at net" and match.player == 0 and match.hit.number > 2):
        match.step(match.scripted_action(2 * match.player))
    Image.fromarray(frame(match, ["Grinder", "NetRusher"])).save(
        PATH.with_name("tennis-court.png"), optimize=True
    )


def main() -> None:
    draw_court()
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
