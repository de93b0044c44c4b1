"""A real JupyterLab on loopback, with one notebook open in Chromium."""

import contextlib
import json
import os
import secrets
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import pytest
from browser import chromium

NOTEBOOK = {
    "cells": [],
    "metadata": {"kernelspec": {"name": "python3", "display_name": "Python 3"}},
    "nbformat": 4,
    "nbformat_minor": 5,
}
SETTINGS = {
    "apputils-extension/notification": {"fetchNews": "false", "checkForUpdates": False},
    "notebook-extension/tracker": {"windowingMode": "none"},
}
OPTIONS = """
    --no-browser --allow-root --ip=127.0.0.1 --port=0 --expose-app-in-browser
    --LabApp.news_url=None --LabApp.extension_manager=readonly
    --LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate
    --ServerApp.terminals_enabled=False
""".split()
RUN = """async (code) => {
    const app = window.jupyterapp, notebook = app.shell.currentWidget.content;
    notebook.activeCellIndex = notebook.widgets.length - 1;
    await app.commands.execute("notebook:insert-cell-below");
    notebook.activeCell.model.sharedModel.setSource(code);
    await app.commands.execute("notebook:run-cell");
    return notebook.activeCell.model.outputs.toJSON();
}"""


class Lab:
    def __init__(self, page):
        self.page = page

    def run(self, code):
        """Run a new cell, and return what it prints."""
        outputs = self.page.evaluate(RUN, code)
        assert not [each for each in outputs if each["output_type"] == "error"], outputs
        return "".join("".join(each.get("text", "")) for each in outputs).strip()

    def interact(self, arguments):
        """Show `w = edsgym.interact(...)`, and return its box."""
        self.run(f"w = edsgym.interact({arguments})\nw")
        cells = self.page.locator(".jp-Cell")
        box = cells.nth(cells.count() - 1).locator(".eds-play")
        box.scroll_into_view_if_needed()
        return box

    def click(self, box, x, y):
        """Click a pixel of the picture, however it is scaled."""
        picture = box.locator("img")
        ratio = "(image) => image.naturalWidth && image.width / image.naturalWidth"
        zoom = self.page.wait_for_function(ratio, arg=picture.element_handle()).json_value()
        picture.click(position={"x": x * zoom, "y": y * zoom})


@contextlib.contextmanager
def jupyterlab(width=1100):
    pytest.importorskip("jupyterlab")
    pytest.importorskip("anywidget")
    with chromium() as browser, tempfile.TemporaryDirectory() as name, _server(Path(name)) as url:
        page = browser.new_page(viewport={"width": width, "height": 1100})
        page.set_default_timeout(120_000)
        page.goto(url)
        page.wait_for_function(
            "window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel?.status"
            " === 'idle'"
        )
        page.evaluate("window.jupyterapp.shell.collapseLeft()")
        (lab := Lab(page)).run("import edsgym")
        page.set_default_timeout(30_000)
        yield lab


@contextlib.contextmanager
def _server(folder):
    (folder / "play.ipynb").write_text(json.dumps(NOTEBOOK))
    for name, values in SETTINGS.items():
        path = folder / f"config/lab/user-settings/@jupyterlab/{name}.jupyterlab-settings"
        path.parent.mkdir(parents=True)
        path.write_text(json.dumps(values))
    env = os.environ | {"JUPYTER_TOKEN": secrets.token_hex(), "IPYTHONDIR": str(folder / "ipython")}
    for name in ("config", "data", "runtime"):
        env[f"JUPYTER_{name.upper()}_DIR"] = str(folder / name)
    command = [sys.executable, "-m", "jupyterlab", *OPTIONS]
    with (
        open(log := folder / "log", "w") as file,
        subprocess.Popen(command, cwd=folder, env=env, stdout=file, stderr=file) as server,
    ):
        try:
            while "is running at" not in log.read_text():
                assert server.poll() is None, log.read_text()
                time.sleep(0.1)
            [info] = (folder / "runtime").glob("jpserver-*.json")
            port = json.loads(info.read_text())["port"]
            yield f"http://127.0.0.1:{port}/lab/tree/play.ipynb?token={env['JUPYTER_TOKEN']}"
        finally:
            server.terminate()
