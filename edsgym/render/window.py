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
            screen = _open(pygame, title, (width + PANEL_WIDTH, max(height, min_height)))
            font, clock = pygame.font.Font(None, 22), pygame.time.Clock()
            while self._listen(pygame, width):
                self.advance()
                screen.fill(BACKDROP)
                screen.blit(pygame.surfarray.make_surface(self.picture().swapaxes(0, 1)), (0, 0))
                for row, line in enumerate(self.panel()):
                    text = font.render(line, True, HIGHLIGHT if line.startswith(">") else INK)
                    screen.blit(text, (width + 14, 12 + 19 * row))
                pygame.display.flip()
                clock.tick(fps)
        finally:
            pygame.quit()

    def _listen(self, pygame: Any, width: int) -> bool:
        """Pass on what has happened since the last beat, and say whether to go on."""
        for event in pygame.event.get():
            if event.type == pygame.QUIT:
                return False
            if event.type == pygame.MOUSEMOTION:
                self.pointer = event.pos
            elif event.type == pygame.MOUSEBUTTONDOWN and event.pos[0] < width:
                if event.button in (pygame.BUTTON_LEFT, pygame.BUTTON_RIGHT):
                    x, y = event.pos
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


def _open(pygame: Any, title: str, size: tuple[int, int]) -> Any:
    try:
        pygame.display.init()
        screen = pygame.display.set_mode(size)
    except pygame.error as error:
        raise OSError(f"cannot open a window: {error}") from None
    if pygame.display.get_driver() == "offscreen":  # what SDL falls back on, unasked
        raise OSError("cannot open a window, as there is no display; try `edsgym run --gif`")
    pygame.font.init()
    pygame.display.set_caption(title)
    return screen
