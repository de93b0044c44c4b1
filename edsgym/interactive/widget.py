"""The host of a session in a notebook. The browser keeps time, so the kernel needs no thread."""

from pathlib import Path
from typing import Any

import anywidget
import numpy as np
import traitlets

from edsgym.agents.cases import CaseBased
from edsgym.episode import Episode
from edsgym.interactive.session import Session
from edsgym.interactive.tennis import TennisSession
from edsgym.render.screen import png

_HERE = Path(__file__).parent


class Widget(anywidget.AnyWidget):
    """Shows a session, and passes on the browser's keys and clicks.

    Attributes:
        session: the `Session`. After driving it from Python, call `refresh`.
    """

    _esm = (_HERE / "widget.js").read_text("utf-8")
    _css = (_HERE / "widget.css").read_text("utf-8")
    _image = traitlets.Bytes().tag(sync=True)
    _view = traitlets.Dict().tag(sync=True)

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session, self._answers = session, 0
        self._drawn: Any = None
        self.refresh()
        self.on_msg(self._hear)

    @property
    def episodes(self) -> list[Episode]:
        """Each episode in which a move was made. The last may still be going on."""
        return self.session.episodes

    @property
    def avatar(self) -> CaseBased:
        """In tennis, the player that has learned from you."""
        if not isinstance(self.session, TennisSession):
            raise AttributeError(f"an avatar plays Tennis, and not {self.session.game.name}")
        return self.session.avatar

    def _hear(self, _: object, events: list[list[Any]], buffers: object) -> None:
        session, failure = self.session, ""
        handlers: dict[str, Any] = {
            "down": session.key_down,
            "up": session.key_up,
            "press": session.press,
            "choose": session.choose,
            "click": session.click,
            "point": lambda x, y: setattr(session, "pointer", (x, y)),
            "leave": lambda: session.held.clear(),
            "beat": session.advance,
        }
        try:
            for kind, *details in events:
                handlers[kind](*details)
        except Exception as error:  # a notebook would put it only in a log that few look at
            failure = f"{type(error).__name__}: {error}"
            raise
        finally:
            self.refresh(failure)

    def refresh(self, failure: str = "") -> None:
        """Show the session as it stands, under the message of any `failure`."""
        session, picture = self.session, self.session.picture()
        self._answers += 1  # so that the view always changes, which tells the browser to go on
        with self.hold_sync():
            if not isinstance(picture, str) and not np.array_equal(picture, self._drawn):
                self._image, self._drawn = png(picture), picture
            self._view = {
                "answer": self._answers,
                "title": session.game.name,
                "text": picture if isinstance(picture, str) else None,
                "status": failure or session.status(),
                "controls": list(session.controls().items()),
                "choices": list(session.choices().items()),
                "prompt": session.prompt(),
                "panel": [*session.advice, *[""] * bool(session.advice), *session.panel()],
                "period": 1000 / session.fps,
                "running": session.running and not failure,
            }

    def __repr__(self) -> str:
        return f"<Widget of {self.session.game.name}, {len(self.episodes)} episodes>"
