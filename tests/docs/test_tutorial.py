"""The tutorial's notebook is made from its page, and does what the page says."""

import re
import runpy

import pytest
from paths import ROOT

NOTEBOOK = (ROOT / "docs/tutorial.ipynb").read_text("utf-8")


def test_the_notebook_is_up_to_date():
    assert runpy.run_path(str(ROOT / "docs/make_tutorial_notebook.py"))["notebook"]() == NOTEBOOK


@pytest.mark.slow
def test_the_notebook_prints_and_writes_what_the_page_says(tmp_path):
    pytest.importorskip("torch")
    nbclient, nbformat = pytest.importorskip("nbclient"), pytest.importorskip("nbformat")
    notebook = nbformat.reads(NOTEBOOK.replace("--seconds 20", "--seconds 2"), 4)
    nbclient.execute(notebook, cwd=tmp_path, timeout=300)
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    printed = "".join(output.get("text", "") for output in outputs)
    page = (ROOT / "docs/tutorial.md").read_text("utf-8")

    random, planner, training, _ = re.findall(r"^```text\n(.*?)^```", page, re.M | re.S)
    assert random + planner in printed
    assert training.partition("\n")[2] in printed  # its first line depends on the machine
    assert len(re.findall(r"Random +\+.* yes", printed)) == 2  # tournament and report
    assert any("<iframe" in output.get("data", {}).get("text/html", "") for output in outputs)
    for file in ("aliens.html", "aliens.runs/1/curve.png", "study/report/index.html"):
        assert file in page
        assert (tmp_path / file).is_file()
