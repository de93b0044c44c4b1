from collections.abc import Callable
from typing import Any

def file_listeners() -> list[Callable[[str, tuple[Any, ...]], None]]: ...
