"""A window with a picture beside a panel of text, and the loop that every world's is run by."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from typing import Any

from edsgym.extras import require
from edsgym.render.palette import BACKDROP, Pixels

PANEL_WIDTH = 330
INK, HIGHLIGHT = (225, 225, 235), (255, 214, 90)


class Window(ABC):
    """At each beat it hears the keys and the clicks in their order, advances, and is drawn."""

    def __init__(self) -> None:
        self.held: list[str] = []  # the keys that are down, the latest last
        self.pointer = (0, 0)

    @abstractmethod
    def press(self, key: str) -> None:
        """A key, by pygame's name for it."""

    def click(self, x: int, y: int, right: bool = False) -> None:  # noqa: B027
        """A click on the picture, which a window may ignore."""

    @abstractmethod
    def advance(self) -> None: ...

    @abstractmethod
    def picture(self) -> Pixels:
        """The first one sets the size of the window."""

    @abstractmethod
    def panel(self) -> Iterable[str]:
        """A line that starts with ">" is highlighted."""

    def loop(self, title: str, fps: float, min_height: int = 420) -> None:
        """Until Esc is pressed, or the window is closed."""
        pygame: Any = require("pygame", "play")
        height, width, _ = self.picture().shape
        try:
            screen = pygame.Surface((width + PANEL_WIDTH, max(height, min_height)))
            shown = _open(pygame, title, screen.get_size())
            zoom = shown.get_width() / screen.get_width()
            font, clock = pygame.font.Font(None, 22), pygame.time.Clock()
            while self._listen(pygame, width, zoom):
                self.advance()
                screen.fill(BACKDROP)
                screen.blit(pygame.surfarray.make_surface(self.picture().swapaxes(0, 1)), (0, 0))
                for row, line in enumerate(self.panel()):
                    text = font.render(line, True, HIGHLIGHT if line.startswith(">") else INK)
                    screen.blit(text, (width + 14, 12 + 19 * row))
                shown.blit(pygame.transform.smoothscale(screen, shown.get_size()), (0, 0))
                pygame.display.flip()
                clock.tick(fps)
        finally:
            pygame.quit()

    def _listen(self, pygame: Any, width: int, zoom: float) -> bool:
        """Pass on what has happened since the last beat, and say whether to go on."""
        for event in pygame.event.get():
            if event.type == pygame.QUIT:
                return False
            x, y = (round(part / zoom) for part in getattr(event, "pos", (0, 0)))
            if event.type == pygame.MOUSEMOTION:
                self.pointer = x, y
            elif event.type == pygame.MOUSEBUTTONDOWN and x < width:
                if event.button in (pygame.BUTTON_LEFT, pygame.BUTTON_RIGHT):
                    self.click(x, y, event.button == pygame.BUTTON_RIGHT)
            elif event.type in (pygame.KEYDOWN, pygame.KEYUP):
                name = pygame.key.name(event.key)
                self.held = [key for key in self.held if key != name]
                if event.type == pygame.KEYDOWN:
                    if name == "escape":
                        return False
                    self.held.append(name)
                    self.press(name)
        return True


def fitted(size: tuple[int, int], desktop: tuple[int, int]) -> tuple[int, int]:
    """Shrunk if need be, to leave room for the window's frame and a task bar."""
    zoom = min(1, (desktop[0] - 16) / size[0], (desktop[1] - 64) / size[1])
    return round(size[0] * zoom), round(size[1] * zoom)


def _open(pygame: Any, title: str, size: tuple[int, int]) -> Any:
    try:
        pygame.display.init()
        screen = pygame.display.set_mode(fitted(size, pygame.display.get_desktop_sizes()[0]))
    except pygame.error as error:
        raise OSError(f"cannot open a window: {error}") from None
    if pygame.display.get_driver() == "offscreen":  # what SDL falls back on, unasked
        raise OSError("cannot open a window, as there is no display; try `edsgym run --gif`")
    pygame.font.init()
    pygame.display.set_caption(title)
    return screen
