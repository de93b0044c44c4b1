"""The manual's API reference lists every public name, and describes each."""

import importlib
import inspect
import pkgutil
import re

import pytest
from paths import ROOT

PAGES = sorted((ROOT / "docs" / "api").glob("*.md"))
TEXT = "".join(page.read_text("utf-8") for page in PAGES)
ENTRIES = re.findall(r"^::: (\S+)$", TEXT, re.M)
NEEDS = {"edsgym.learning": "torch", "edsgym.sb3": "stable_baselines3"}
NEEDS |= {"edsgym.envs.openspiel": "pyspiel", "edsgym.interactive.widget": "anywidget"}
# The first is internal, and language.md is made from the other two.
ELSEWHERE = {"edsgym.players", "edsgym.vgdl.effects", "edsgym.vgdl.sprites"}
WITH_ALL = {
    ".".join(path.relative_to(ROOT).parent.parts)
    for path in ROOT.glob("edsgym/**/__init__.py")
    if "\n__all__" in path.read_text("utf-8")
}
MODULES = sorted(
    WITH_ALL - ELSEWHERE | {"edsgym.envs", "edsgym.games", "edsgym.render.tennis.plots"}
)


def skip_without_what_it_needs(name):
    for package, needed in NEEDS.items():
        if name.startswith(package):
            pytest.importorskip(needed)


def is_defined(thing):
    return inspect.isclass(thing) or inspect.isroutine(thing)


def is_listed(module, name):
    """A class or a function has an entry, under any of its paths. A constant is mentioned."""
    if not is_defined(thing := getattr(module, name)):
        return f"`{module.__name__.rpartition('.')[2]}.{name}`" in TEXT
    namesakes = (entry for entry in ENTRIES if entry.endswith(f".{name}"))
    return f"{module.__name__}.{name}" in ENTRIES or any(
        pkgutil.resolve_name(entry) is thing for entry in namesakes
    )


@pytest.mark.parametrize("path", MODULES)
def test_every_public_name_is_listed(path):
    skip_without_what_it_needs(path)
    module = importlib.import_module(path)
    own = [
        name
        for name, thing in vars(module).items()
        if is_defined(thing) and thing.__module__ == path and not name.startswith("_")
    ]
    assert [name for name in getattr(module, "__all__", own) if not is_listed(module, name)] == []


@pytest.mark.parametrize("package", sorted({entry.rpartition(".")[0] for entry in ENTRIES}))
def test_every_entry_has_a_docstring(package):
    """A dataclass or a named tuple without a docstring is given its signature as one."""
    skip_without_what_it_needs(package)
    for entry in ENTRIES:
        path, _, name = entry.rpartition(".")
        if path == package:
            docstring = pkgutil.resolve_name(entry).__doc__
            assert docstring, entry
            assert not re.fullmatch(rf"{name}\(.*\)", docstring), entry
