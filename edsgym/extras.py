"""Optional dependencies, which load only when used."""

import importlib
from types import ModuleType


def require(module: str, extra: str) -> ModuleType:
    """Import a module, or say which extra brings it."""
    try:
        return importlib.import_module(module)
    except ModuleNotFoundError as error:
        if error.name != module.partition(".")[0]:
            raise
        cure = f'in edsgym\'s folder, run: pip install -e ".[{extra}]"'
        raise ModuleNotFoundError(f"this needs {error.name}; {cure}", name=error.name) from None
