"""A pytest plugin that notes each test that passes in the file $PASSED, and leaves it out after."""

import os
from pathlib import Path

PASSED = Path(os.environ["PASSED"])


def pytest_collection_modifyitems(config, items):
    passed = set(PASSED.read_text("utf-8").splitlines())
    config.hook.pytest_deselected(items=[item for item in items if item.nodeid in passed])
    items[:] = [item for item in items if item.nodeid not in passed]


def pytest_runtest_logreport(report):
    if report.when == "call" and report.passed:
        with PASSED.open("a", encoding="utf-8") as file:
            print(report.nodeid, file=file)
