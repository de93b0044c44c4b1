"""The examples, the notebooks and the code in the docs all run."""

import ast
import pkgutil
import re
import runpy
import subprocess
import sys

import pytest
from paths import ROOT

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]
OPTIONAL = (
    "stable_baselines3",
    "sb3_contrib",
    "minigrid",
    "minari",
    "distributed",
    "torchrl",
    "jax",
)


def skip_without_what_it_needs(code):
    if re.search(r"\blearning\b[.,]", code):
        pytest.importorskip("torch")
    if "record_dataset" in code:
        pytest.importorskip("minari")
    if "edsgym.interact(" in code:
        pytest.importorskip("anywidget")
    if "openspiel:" in code:
        pytest.importorskip("pyspiel")
    for module in OPTIONAL:
        if module in code:
            pytest.importorskip(module)


def blocks(page):
    """A guide's blocks follow on from each other, but each of the reference's stands alone."""
    found = re.findall(r"^```python\n(.*?)^```", page.read_text("utf-8"), re.M | re.S)
    if page.parent.name == "api":
        found = [f"exec({block!r}, {{'__name__': '__main__'}})" for block in found]
    return "\n".join(found)


def anchors(page):
    headings = re.findall(r"^#+ (.+)", page.read_text("utf-8"), re.M)
    return {re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in headings}


def name_of(path):
    return path.name


def place_of(page):
    """Pages in different folders may have the same name."""
    return page.relative_to(ROOT).as_posix()


@pytest.mark.slow
@pytest.mark.parametrize("path", sorted(ROOT.glob("examples/*.py")), ids=name_of)
def test_a_script_runs(path, tmp_path):
    skip_without_what_it_needs(path.read_text("utf-8"))
    assert subprocess.check_output([sys.executable, path], cwd=tmp_path)


@pytest.mark.slow
@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page)], ids=place_of)
def test_the_code_on_a_page_runs(page, tmp_path, monkeypatch):
    skip_without_what_it_needs(blocks(page))
    monkeypatch.setenv("MINARI_DATASETS_PATH", str(tmp_path))
    subprocess.run([sys.executable, "-c", blocks(page)], cwd=tmp_path, check=True)


@pytest.mark.parametrize("page", [*PAGES, ROOT / "CHANGELOG.md"], ids=place_of)
def test_links_lead_to_files_and_headings(page):
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)", page.read_text("utf-8")):
        target = page.parent / file if file else page
        assert target.exists()
        assert not anchor or anchor in anchors(target), f"{file}#{anchor}"


@pytest.mark.parametrize("name", ["games", "language"])
def test_a_page_that_is_made_from_the_code_is_up_to_date(name):
    made = runpy.run_path(str(ROOT / f"docs/make_{name}_page.py"))["page"]()
    assert (ROOT / f"docs/{name}.md").read_text("utf-8") == made


@pytest.mark.parametrize("script", sorted(ROOT.glob("benchmarks/*.py")), ids=lambda path: path.stem)
def test_all_that_a_benchmark_imports_from_edsgym_exists(script):
    pytest.importorskip("stable_baselines3")
    for node in ast.walk(ast.parse(script.read_text("utf-8"))):
        if isinstance(node, ast.ImportFrom) and node.module.startswith("edsgym"):
            for name in node.names:
                assert pkgutil.resolve_name(f"{node.module}.{name.name}") is not None
