"""The page that plays episodes back. It holds all that it needs, and may load nothing."""

import base64
import functools
import gzip
import json
import string
from html import escape
from importlib import resources
from pathlib import Path
from typing import TYPE_CHECKING

from edsgym.files import StrPath, write_file
from edsgym.viewer.opinions import KEY
from edsgym.viewer.timeline import timeline

if TYPE_CHECKING:
    from edsgym.episode import Episode


class Viewer:
    """Episodes side by side, on one slider. It shows as the result of a notebook's cell."""

    def __init__(self, *episodes: "Episode") -> None:
        if not episodes:
            raise TypeError("a viewer needs an episode")
        self.episodes = episodes

    @functools.cached_property
    def html(self) -> str:
        """The whole page."""
        timelines, sheets = zip(*map(timeline, self.episodes), strict=True)
        packed = gzip.compress(json.dumps(timelines, separators=(",", ":")).encode(), 3, mtime=0)
        return string.Template(_asset("page.html")).substitute(
            title=escape(", ".join(dict.fromkeys(each.game.name for each in self.episodes))),
            key=KEY,
            style=_asset("page.css"),
            script=_asset("page.js"),
            data=json.dumps({"timelines": base64.b64encode(packed).decode(), "sheets": sheets}),
        )

    def save(self, path: StrPath) -> None:
        """Write the page to a file that ends in ".html"."""
        if Path(path).suffix.lower() != ".html":
            raise ValueError(f"a viewer is saved as a file that ends in .html, not as {path}")
        write_file(path, self.html.encode(errors="replace"))

    def _repr_html_(self) -> str:
        # The page sets its own height where the host lets it.
        style = "width:100%;height:760px;border:0"
        return f'<iframe title="Replay" style="{style}" srcdoc="{escape(self.html)}"></iframe>'

    def __repr__(self) -> str:
        return f"<Viewer of {', '.join(map(repr, self.episodes))}>"


def _asset(name: str) -> str:
    return resources.files("edsgym.viewer").joinpath(name).read_text("utf-8")
