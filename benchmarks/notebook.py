"""How quickly the widget answers in a real JupyterLab, and whether tennis keeps its pace.

python benchmarks/notebook.py    (needs the test-all extra and Chromium)
"""

import statistics
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "tests" / "helpers"))
from lab import jupyterlab

KEYS, SECONDS = 30, 10
WORLDS = {
    "Sokoban": ("'Sokoban', seed=0", ("ArrowLeft", "ArrowRight")),
    "Butterflies, which is large": ("'Butterflies', seed=0", ("ArrowLeft", "ArrowRight")),
    "Territory": ("'Territory', seed=0, turns=40", ("Space",)),
}
# From a key to the next frame after the picture that answers the message which carried that key.
WATCH = """(box) => {
    const send = WebSocket.prototype.send, image = box.querySelector("img");
    let pressed, sent;
    window.delays = [];
    box.addEventListener("keydown", (event) => { pressed = event.timeStamp; }, true);
    WebSocket.prototype.send = function (data) {
        const text = typeof data === "string" ? data : new TextDecoder().decode(data);
        if (pressed && text.includes('"down"')) [sent, pressed] = [pressed, null];
        return send.call(this, data);
    };
    new MutationObserver(() => {
        const since = sent;
        sent = null;
        if (since) image.addEventListener("load", () => requestAnimationFrame(
            () => window.delays.push(performance.now() - since)), {once: true});
    }).observe(image, {attributeFilter: ["src"]});
}"""
# The session's own clock, without the pauses for calls, as those are the same in the window.
PACE = """
import time
session, beats = w.session, []
session.press("h")
def advance(advance=session.advance):
    resting, before = session._resting, session.lesson.match.frames[0]
    advance()
    beats.append((time.monotonic(), resting, session.lesson.match.frames[0] - before))
session.advance = advance
w.refresh()
"""
RESULT = """
live = [(b[0] - a[0], b[2]) for a, b in zip(beats, beats[1:]) if not b[1]]
seconds, frames = map(sum, zip(*live))
print(f"{frames / seconds:.1f} of the window's {60 * session.speed:.0f} game frames a second, "
      f"in {len(live) / seconds:.0f} pictures a second")
"""


def main() -> None:
    with jupyterlab() as lab:
        page = lab.page
        for name, (arguments, keys) in WORLDS.items():
            box = lab.interact(arguments)
            box.focus()
            box.evaluate(WATCH)
            for count in range(KEYS):
                page.keyboard.press(keys[count % len(keys)])
                page.wait_for_timeout(230)
            delays = sorted(page.evaluate("window.delays"))
            median, most = statistics.median(delays), delays[len(delays) * 9 // 10]
            print(f"{name}: {len(delays)} keys, median {median:.0f} ms, 90% within {most:.0f} ms")
        lab.interact("'Tennis', agent='Attacker', episode='set', seed=0")
        lab.run(PACE)
        page.locator(".eds-play").last.focus()
        page.wait_for_timeout(1000 * SECONDS)
        page.keyboard.press("Escape")
        print("Tennis:", lab.run(RESULT))


if __name__ == "__main__":
    main()
