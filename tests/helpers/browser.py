"""A real browser, which asks nothing of any other host."""

import contextlib
import shutil

import pytest

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]


@contextlib.contextmanager
def chromium():
    playwright = pytest.importorskip("playwright.sync_api")
    if not (program := shutil.which("chromium")):
        pytest.skip("needs Chromium")
    with playwright.sync_playwright() as driver:
        flags = [*QUIET, "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]
        with driver.chromium.launch(executable_path=program, args=flags) as browser:
            yield browser
