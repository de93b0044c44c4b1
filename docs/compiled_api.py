"""A Griffe extension for the API pages, which mends what inspection tells of compiled classes."""

import inspect
import pkgutil
from pathlib import Path

import griffe

ROOT = Path(__file__).parent.parent


class CompiledClasses(griffe.Extension):
    def on_package(self, *, pkg, **_):
        for path in ROOT.glob(f"{pkg.name}/**/*.pyi"):
            module = pkg[path.relative_to(ROOT).with_suffix("").parts[1:]]
            drop_docstrings_of_values(module)
            stubs = griffe.visit(module.name, path, path.read_text("utf-8"))
            for name, stub in stubs.members.items():
                if not stub.is_alias and stub.is_class and not module[name].is_alias:
                    take_constructor(module[name], stub)
                    drop_docstrings_of_values(module[name])


def take_constructor(cls, stub):
    """A compiled `__init__` shows as (*args, **kwargs), so the stub's takes its place."""
    cls.members.pop("__init__", None)
    constructor = stub.members.get("__init__") or stub.members.get("__new__")
    if constructor is None:
        return
    try:
        real = inspect.signature(pkgutil.resolve_name(cls.path)).parameters
    except ValueError:
        real = {}
    for parameter in constructor.parameters:
        if parameter.default == "..." and parameter.name in real:
            parameter.default = repr(real[parameter.name].default)
    cls.set_member("__init__", griffe.Function("__init__", parameters=constructor.parameters))


def drop_docstrings_of_values(owner):
    """An attribute that is True would otherwise be described by the docstring of `bool`."""
    for name, value in vars(pkgutil.resolve_name(owner.path)).items():
        member = owner.members.get(name)
        if isinstance(member, griffe.Attribute) and isinstance(value, int | float | str | tuple):
            member.docstring = None
