"""The window, on a virtual screen, with real mouse events."""

import contextlib
import select
import subprocess
import sys

import pytest

from edsgym.agents import cases
from edsgym.render.tennis import pixel

STANCE, BOX, DEEP = (0.5, -12.5), {"deuce": (-2, 5), "ad": (2, 5)}, (1, 8.5)
SPOTS = STANCE, *BOX.values(), DEEP


class Screen:
    def __init__(self, process, display):
        self.process, self.display = process, display
        self.id = self.xdotool("search", "--sync", "--onlyvisible", "--pid", process.pid).split()[0]
        self.xdotool("windowfocus", "--sync", self.id)

    def xdotool(self, *words):
        command = ["xdotool", *map(str, words)]
        return subprocess.check_output(command, env=self.display, text=True, timeout=60)

    def click(self, spot):
        self.xdotool(
            "mousemove", "--window", self.id, *map(round, pixel(*spot)), "click", "--delay", 1, 1
        )

    def play_a_point(self, spots=SPOTS):
        for _ in range(1000):
            if select.select([self.process.stdout], [], [], 0.03)[0]:
                return self.process.stdout.readline().decode()
            for spot in spots:
                self.click(spot)
        pytest.fail("no point was played")


def command(path, *options):
    options = ["--avatar", str(path), "--level", "attacker", "--fps", "360", *options]
    return [sys.executable, "-m", "edsgym", "play", "Tennis", *options]


@contextlib.contextmanager
def window(display, path, *options):
    display = display | {"SDL_FRAMEBUFFER_ACCELERATION": "0"}  # Xvfb only emulates it, slowly
    with subprocess.Popen(
        command(path, *options), env=display, stdout=subprocess.PIPE, bufsize=0
    ) as process:
        try:
            yield Screen(process, display)
        finally:
            process.kill()


@pytest.mark.slow
def test_an_avatar_learns_from_clicks_and_a_crash_loses_no_point(display, tmp_path):
    path = tmp_path / "me.cases"
    with window(display, path) as screen:
        for _ in range(12):
            line = screen.play_a_point()
            kinds = {case.bucket.split()[0] for case in cases.load(path)}
            if kinds == {"serve", "receive", "return", "recover"}:
                break
    base = cases.load(path)  # after the process was killed
    assert kinds == {"serve", "receive", "return", "recover"}
    assert len(base) >= int(line.split()[-2])
    for case in base:
        if case.bucket.startswith("serve"):
            assert case.order.target == pytest.approx(BOX[case.bucket.split()[1]], abs=0.1)
        elif case.bucket.startswith("return"):
            assert case.order.target in [pytest.approx(x, abs=0.1) for x in (*BOX.values(), DEEP)]
    assert any(case.order.destination == pytest.approx(STANCE, abs=0.1) for case in base)


@pytest.mark.slow
def test_the_avatar_is_watched_and_then_played_against(display, tmp_path):
    cases.save(base := cases.watch("Attacker", episodes=1), path := tmp_path / "me.cases")
    with window(display, path) as screen:
        second = subprocess.run(command(path), env=display, capture_output=True, text=True)
        assert "open in another window" in second.stderr
        screen.xdotool("key", "2")
        assert f" {len(base)} cases" in screen.play_a_point(spots=())
        screen.xdotool("key", "3")
        lines = (screen.play_a_point() for _ in range(20))
        assert any(
            "Point: Attacker's avatar" in line and f" {len(base)} " not in line for line in lines
        )
        screen.xdotool("key", "Escape")
        assert screen.process.wait(60) == 0
    buckets = cases.load(path).buckets.values()
    assert any("Attacker's avatar" in bucket.counts_against for bucket in buckets)


@pytest.mark.slow
def test_watching_a_planner_teaches_nothing(display, tmp_path):
    with window(display, tmp_path / "me.cases", "--agent", "OSLA") as screen:
        assert ", 0 cases)" in screen.play_a_point()
    assert not (tmp_path / "me.cases").exists()


@pytest.mark.slow
def test_a_damaged_avatar_is_reported_and_left_as_it_is(tmp_path):
    (path := tmp_path / "me.cases").write_bytes(b"not an avatar")
    result = subprocess.run(command(path), capture_output=True, text=True)
    assert result.returncode == 1
    assert "me.cases is not a case base" in result.stderr
    assert path.read_bytes() == b"not an avatar"
