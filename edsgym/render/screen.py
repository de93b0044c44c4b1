"""Where `render_mode="human"` draws: a notebook's cell, a window, or else the terminal."""

import io
import sys
import time
from collections.abc import Callable
from typing import Any

from PIL import Image

from edsgym.extras import require
from edsgym.render.palette import Pixels


class Screen:
    """Shows one frame after another, at most `fps` a second. A copy has a place of its own."""

    def __init__(self, title: str, fps: float) -> None:
        self.title, self.fps = title, fps
        self._output: Any = None  # in a notebook
        self._pygame: Any = None
        self._size: tuple[int, int] | None = None
        self._prints, self._due = False, 0.0

    def __reduce__(self) -> tuple[Any, ...]:
        return Screen, (self.title, self.fps)

    def show(self, frame: Callable[[], Pixels], text: Callable[[], str]) -> None:
        if not self._prints:
            picture = frame()
            time.sleep(max(0, self._due - time.monotonic()))
            self._due = time.monotonic() + 1 / self.fps
            try:
                return self._in_cell(picture) if _in_notebook() else self._in_window(picture)
            except (ModuleNotFoundError, OSError) as error:  # `check_env` tries every mode
                print(f"The game is shown as text ({error}).", file=sys.stderr)
                self._prints = True
        print(text(), end="\n\n")

    def _in_cell(self, picture: Pixels) -> None:
        display: Any = sys.modules["IPython.display"]
        image = display.Image(png(picture))
        if self._output is None:
            self._output = display.display(image, display_id=True)
        else:
            self._output.update(image)

    def _in_window(self, picture: Pixels) -> None:
        pygame: Any = require("pygame", "play")
        surface = pygame.surfarray.make_surface(picture.swapaxes(0, 1))
        if pygame.display.get_surface() is None or surface.get_size() != self._size:
            open_window(pygame, self.title, surface.get_size())
            self._pygame, self._size = pygame, surface.get_size()
        window = pygame.display.get_surface()
        window.blit(pygame.transform.smoothscale(surface, window.get_size()), (0, 0))
        pygame.event.pump()
        pygame.display.flip()

    def close(self) -> None:
        if self._pygame:
            self._pygame.display.quit()
        self._pygame = self._output = None


def _in_notebook() -> bool:
    ipython: Any = sys.modules.get("IPython")
    return ipython is not None and hasattr(ipython.get_ipython(), "kernel")


def png(picture: Pixels) -> bytes:
    """A picture as a PNG file, made quickly rather than small."""
    Image.fromarray(picture).save(file := io.BytesIO(), "PNG", compress_level=1)
    return file.getvalue()


def fitted(size: tuple[int, int], desktop: tuple[int, int]) -> tuple[int, int]:
    """Shrunk if need be, to leave room for the window's frame and a task bar."""
    zoom = min(1, (desktop[0] - 16) / size[0], (desktop[1] - 64) / size[1])
    return round(size[0] * zoom), round(size[1] * zoom)


def open_window(pygame: Any, title: str, size: tuple[int, int]) -> Any:
    """Open pygame's one window, and return its surface."""
    try:
        pygame.display.init()
        screen = pygame.display.set_mode(fitted(size, pygame.display.get_desktop_sizes()[0]))
    except pygame.error as error:
        raise OSError(f"cannot open a window: {error}") from None
    if pygame.display.get_driver() == "offscreen":  # what SDL falls back on, unasked
        pygame.display.quit()
        raise OSError("cannot open a window, as there is no display; try `edsgym run --gif`")
    pygame.display.set_caption(title)
    return screen
