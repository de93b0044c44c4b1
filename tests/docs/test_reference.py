"""The manual's API reference describes every name that it lists."""

import importlib
import inspect
import re

import pytest
from paths import ROOT

PAGES = sorted((ROOT / "docs" / "api").glob("*.md"))
# A last part in lower case is a module's.
MODULES = re.findall(r"^::: ([a-z0-9_.]+)$", "".join(p.read_text("utf-8") for p in PAGES), re.M)
NEEDS = {"edsgym.learning": "torch", "edsgym.sb3": "stable_baselines3"}


def is_described(name, thing):
    """A dataclass or a named tuple without a docstring is given its signature as one."""
    return thing.__doc__ and not re.fullmatch(rf"{name}\(.*\)", thing.__doc__)


@pytest.mark.parametrize("name", MODULES)
def test_every_public_class_and_function_has_a_docstring(name):
    if name in NEEDS:
        pytest.importorskip(NEEDS[name])
    module = importlib.import_module(name)
    own = [each for each, thing in vars(module).items() if inspect.getmodule(thing) is module]
    public = {each: getattr(module, each) for each in getattr(module, "__all__", own)}
    assert [
        each
        for each, thing in public.items()
        if (inspect.isclass(thing) or inspect.isroutine(thing))
        and not each.startswith("_")
        and not is_described(each, thing)
    ] == []
