"""The host of a session in pygame's window: its picture, beside a panel of text."""

import textwrap
from collections.abc import Iterator
from typing import Any

from edsgym.extras import require
from edsgym.interactive.session import Session
from edsgym.render.palette import BACKDROP
from edsgym.render.screen import open_window

PANEL_WIDTH, PANEL_LETTERS, LEAST_HEIGHT = 330, 40, 460
INK, HIGHLIGHT = (225, 225, 235), (255, 214, 90)


def show(session: Session) -> None:
    """Run a session until Esc is pressed, the window is closed or the session leaves it."""
    pygame: Any = require("pygame", "play")
    picture: Any = session.picture()
    height, width, _ = picture.shape
    try:
        screen = pygame.Surface((width + PANEL_WIDTH, max(height, LEAST_HEIGHT)))
        shown = open_window(pygame, f"edsgym: {session.game.name}", screen.get_size())
        zoom = shown.get_width() / screen.get_width()
        pygame.font.init()
        font, clock = pygame.font.Font(None, 22), pygame.time.Clock()
        while _listen(pygame, session, width, zoom) and not session.leaving:
            session.advance()
            screen.fill(BACKDROP)
            picture = session.picture()
            screen.blit(pygame.surfarray.make_surface(picture.swapaxes(0, 1)), (0, 0))
            for row, (line, colour) in enumerate(_lines(session)):
                screen.blit(font.render(line, True, colour), (width + 14, 12 + 19 * row))
            shown.blit(pygame.transform.smoothscale(screen, shown.get_size()), (0, 0))
            pygame.display.flip()
            clock.tick(session.fps)
    finally:
        pygame.quit()
    if not session.leaving:
        session.close()


def _lines(session: Session) -> Iterator[tuple[str, tuple[int, int, int]]]:
    status = textwrap.wrap(session.status(), PANEL_LETTERS)
    for line in status + [""] * (3 - len(status)):  # so that the rest stays in its place
        yield line, HIGHLIGHT
    keys = [f"{key.title()}: {label.lower()}" for key, label in session.controls().items()]
    listed = " ".join(each.replace(" ", "\N{NO-BREAK SPACE}") + "," for each in keys)
    for paragraph in [*session.advice, f"{listed} Esc: quit.", "", *session.panel()]:
        for line in textwrap.wrap(paragraph, PANEL_LETTERS) or [""]:
            yield line, HIGHLIGHT if paragraph.startswith(">") else INK


def _listen(pygame: Any, session: Session, width: int, zoom: float) -> bool:
    """Pass on what has happened since the last beat, and say whether to go on."""
    for event in pygame.event.get():
        x, y = (round(part / zoom) for part in getattr(event, "pos", (0, 0)))
        if event.type == pygame.QUIT:
            return False
        if event.type == pygame.MOUSEMOTION:
            session.pointer = x, y
        elif event.type == pygame.MOUSEBUTTONDOWN and x < width:
            if event.button in (pygame.BUTTON_LEFT, pygame.BUTTON_RIGHT):
                session.click(x, y, event.button == pygame.BUTTON_RIGHT)
        elif event.type == pygame.KEYUP:
            session.key_up(pygame.key.name(event.key))
        elif event.type == pygame.KEYDOWN:
            if event.key == pygame.K_ESCAPE:
                return False
            session.key_down(pygame.key.name(event.key))
    return True
