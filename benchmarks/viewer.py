"""The size of the viewer's page, and the time to write it and to scrub it, for docs/speed.md.

It needs Playwright, and Chromium on the PATH.
"""

import statistics
import sys
import tempfile
import time
from pathlib import Path

import edsgym
from edsgym import games, vgdl

sys.path.append(str(Path(__file__).parents[1] / "tests/helpers"))
from browser import chromium

# The time, in ms, that the script, the layout and the canvas take for 200 jumps of the slider.
SCRUB = """slider => Array.from({length: 200}, (_, n) => {
    const started = performance.now();
    slider.value = (n * 7919) % slider.max;
    slider.dispatchEvent(new Event("input"));
    document.querySelector("canvas").getContext("2d").getImageData(0, 0, 1, 1);
    return performance.now() - started;
})"""


def endless(name, ticks, folder):
    """Council on a built-in game whose only ending is a limit of ticks."""
    lines = vgdl.write_rules(games.load(name).rules).splitlines()
    place = [line.strip() for line in lines].index("TerminationSet") + 1
    kept = [line for line in lines[place:] if " win=" not in line]
    rules = [*lines[:place], f"        Timeout limit={ticks} win=True", *kept]
    (path := folder / f"{name}{ticks}.txt").write_text("\n".join(rules), "utf-8")
    level = edsgym.make_game(name, level=0).sample.level
    return edsgym.play(str(path), "Council", seed=0, steps=100, level=level)


def main():
    with tempfile.TemporaryDirectory() as name, chromium() as browser:
        folder = Path(name)
        episodes = [endless(game, 2000, folder) for game in ("Lemmings", "Chase", "Sistersavior")]
        episodes.append(endless("Chase", 20_000, folder))
        episodes += [edsgym.play(world, "Council", seed=0) for world in ("Territory", "Tennis")]
        for episode in episodes:
            started = time.process_time()
            episode.save(path := folder / "page.html")
            seconds = time.process_time() - started
            with browser.new_page() as page:
                page.goto(path.as_uri())
                page.wait_for_selector("aside p")
                jumps = page.locator("#slider").evaluate(SCRUB)
            jump = f"{statistics.median(jumps):.1f} ms, and {max(jumps):.0f} at worst"
            size = path.stat().st_size / 1e6
            print(f"{episode}: {size:.2f} MB, {seconds:.2f} s, a jump {jump}")


if __name__ == "__main__":
    main()
