"""What we write never harms what was there, and stays a sensible size."""

import io
import os
import struct

import numpy as np
import pytest
from PIL import Image
from tiny import MAZE, game

from edsgym import agents, games, render, tournament, vgdl
from edsgym.agents import cases
from edsgym.cli import main

FRAME = np.zeros((4, 4, 3), np.uint8)
WRITERS = {
    "gif": lambda path: render.save_gif([FRAME], path),
    "animation": lambda path: render.Animation([FRAME]).save(path),
    "log": lambda path: vgdl.save_log(path, games.load("Bait"), 0, 0, []),
    "appraiser": lambda path: agents.Appraiser.load().save(path),
    "cases": lambda path: cases.save(cases.CaseBase(), path),
}


def full_disk(_):
    raise OSError("no space left")


@pytest.mark.parametrize("kind", WRITERS)
def test_a_failed_write_leaves_the_old_file_whole(kind, tmp_path, monkeypatch):
    (path := tmp_path / "old").write_text("precious")
    monkeypatch.setattr(os, "fsync", full_disk)
    with pytest.raises(OSError, match="no space"):
        WRITERS[kind](path)
    assert (path.read_text(), list(tmp_path.iterdir())) == ("precious", [path])


@pytest.mark.skipif(os.name != "posix", reason="needs links and file modes")
@pytest.mark.parametrize("kind", WRITERS)
def test_a_path_may_start_at_home_and_be_a_link(kind, tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    (real := tmp_path / "real").touch(0o600)
    (tmp_path / "link").symlink_to(real)
    WRITERS[kind]("~/link")
    assert real.stat().st_size > 0
    assert real.stat().st_mode & 0o777 == 0o600
    if kind == "appraiser":
        assert agents.Appraiser.load("~/link") == agents.Appraiser.load()


def test_a_missing_folder_is_named_before_anything_is_drawn(tmp_path):
    with pytest.raises(FileNotFoundError, match="there is no folder"):
        render.save_gif((pytest.fail("drawn") for _ in "x"), tmp_path / "no" / "a.gif")


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    folder = tmp_path_factory.mktemp("results")
    return tournament.run(folder, "Random", "Bait", levels=0, workers=1, progress=False)


@pytest.mark.slow
@pytest.mark.parametrize("name", ["index.html", "ranking.png"])
def test_a_report_does_not_replace_someone_elses_file(results, name, tmp_path, capsys):
    (path := tmp_path / name).write_text("mine")
    assert main(["report", str(results.folder), "--out", str(tmp_path)]) == 1
    assert f"{name} is not from a report" in capsys.readouterr().err
    assert (path.read_text(), list(tmp_path.iterdir())) == ("mine", [path])


@pytest.mark.slow
def test_a_report_replaces_a_report_unless_its_write_fails(results, tmp_path, monkeypatch):
    page = results.report(tmp_path)
    page.write_text(old := page.read_text("utf-8") + "<!-- old -->", "utf-8")
    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", full_disk)
        with pytest.raises(OSError, match="no space"):
            results.report(tmp_path)
    assert page.read_text("utf-8") == old
    assert results.report(tmp_path).read_text("utf-8") != old


def test_the_cells_of_a_large_level_shrink(tmp_path):
    (tmp_path / "maze.txt").write_text(MAZE)
    (tmp_path / "maze_lvl0.txt").write_text("\n".join(["Ag".ljust(256, ".")] + ["." * 256] * 99))
    path = tmp_path / "a.gif"
    assert main(["run", "--game", str(tmp_path / "maze.txt"), "--gif", str(path), "--quiet"]) == 0
    assert struct.unpack("<H", path.read_bytes()[6:8]) == (1536,)


def test_a_painter_without_a_size_fits_each_level():
    plain = game("rock > Passive")
    painter = render.Painter(plain)
    levels = [vgdl.Level(["A".ljust(width, ".")]) for width in (128, 10)]
    assert [painter.frame(plain.start(each), False).shape[1] for each in levels] == [1536, 240]


def test_a_frame_too_wide_for_a_gif_shrinks():
    with Image.open(io.BytesIO(render.Animation([np.ones((40, 70_000, 3), np.uint8)]).gif)) as gif:
        assert 2048 < gif.width <= 4096
