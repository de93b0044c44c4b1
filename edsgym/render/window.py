"""A window that shows frames beside a panel of text, and reports the keys and the mouse."""

from collections.abc import Sequence
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from edsgym.extras import require

PANEL_WIDTH = 330
BACKGROUND, INK, HIGHLIGHT = (18, 18, 28), (225, 225, 235), (255, 214, 90)


class Window:
    def __init__(self, title: str, frame_shape: Sequence[int], min_height: int = 420) -> None:
        self._pygame: Any = require("pygame", "play")
        pygame = self._pygame
        size = (frame_shape[1] + PANEL_WIDTH, max(frame_shape[0], min_height))
        try:
            pygame.display.init()
            self._screen = pygame.display.set_mode(size)
        except pygame.error as error:
            raise OSError(f"cannot open a window: {error}") from None
        if pygame.display.get_driver() == "offscreen":  # what SDL falls back on, unasked
            pygame.quit()
            raise OSError("cannot open a window, as there is no display; try `edsgym run --gif`")
        pygame.font.init()
        pygame.display.set_caption(title)
        self._font, self._clock = pygame.font.Font(None, 22), pygame.time.Clock()
        self.held: list[str] = []  # the keys that are down, the latest last
        self.clicks: list[tuple[int, int]] = []  # those that the last call of `presses` met

    def presses(self) -> list[str]:
        """The keys pressed since the last call, by name. Closing the window is "escape"."""
        pygame, pressed = self._pygame, []
        self.clicks = []
        for event in pygame.event.get():
            if event.type == pygame.QUIT:
                pressed.append("escape")
            elif event.type == pygame.MOUSEBUTTONDOWN and event.button == pygame.BUTTON_LEFT:
                self.clicks.append(event.pos)
            elif event.type in (pygame.KEYDOWN, pygame.KEYUP):
                name = pygame.key.name(event.key)
                self.held = [key for key in self.held if key != name]
                if event.type == pygame.KEYDOWN:
                    pressed.append(name)
                    self.held.append(name)
        return pressed

    def show(self, frame: NDArray[np.uint8], lines: Sequence[str], fps: float) -> None:
        """Draw, and wait for the next beat. A line that starts with ">" is highlighted."""
        pygame = self._pygame
        self._screen.fill(BACKGROUND)
        self._screen.blit(pygame.surfarray.make_surface(frame.swapaxes(0, 1)), (0, 0))
        for row, line in enumerate(lines):
            text = self._font.render(line, True, HIGHLIGHT if line.startswith(">") else INK)
            self._screen.blit(text, (frame.shape[1] + 14, 12 + 19 * row))
        pygame.display.flip()
        self._clock.tick(fps)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._pygame.quit()
