"""A report's HTML page with the files beside it, for a tournament or a study."""

import base64
import io
from collections.abc import Iterable
from html import escape
from pathlib import Path

import pandas as pd
from matplotlib.figure import Figure

from edsgym.files import write_file

_HEAD = """<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{title}</title>
<style>
body {{ font: 16px/1.5 system-ui, sans-serif; max-width: 60rem; margin: auto; padding: 1rem }}
table {{ border-collapse: collapse; font-variant-numeric: tabular-nums }}
th, td {{ padding: .25rem .9rem; border-bottom: 1px solid #ddd; text-align: right }}
th:first-child, td:first-child {{ text-align: left }}
div {{ overflow-x: auto; margin: 1rem 0; white-space: nowrap }}
img {{ display: block; max-width: 100%; margin: 1.5rem 0 }}
</style>
<h1>{title}</h1>
<p>{summary}</p>"""


class Page:
    """A folder's `index.html`. It replaces only the files of an earlier report of the same `kind`.

    Attributes:
        files: what is to be written beside it, by name.
    """

    def __init__(self, folder: Path, kind: str) -> None:
        self.path, self._kind, self.files = folder / "index.html", kind, dict[str, bytes]()
        self._replaces_a_report = self._is_a_report()
        self._expect_free(self.path)

    def _is_a_report(self) -> bool:
        if not self.path.is_file():
            return False
        opening = f"{_HEAD.partition('{')[0]}{self._kind}: "  # the same in every release
        with self.path.open(encoding="utf-8", errors="replace") as file:
            return file.read(len(opening)) == opening

    def _expect_free(self, path: Path) -> None:
        if path.exists() and not self._replaces_a_report:
            raise FileExistsError(f"{path} is not from a report of edsgym's; choose another folder")

    def image(self, figure: Figure, stem: str, description: str) -> str:
        """A figure as HTML that holds it. It also becomes a file."""
        figure.savefig(png := io.BytesIO(), format="png", dpi=110)
        self.files[f"{stem}.png"] = png.getvalue()
        data = base64.b64encode(png.getvalue()).decode()
        return f'<img alt="{escape(description)}" src="data:image/png;base64,{data}">'

    def write(self, name: str, summary: str, parts: Iterable[str]) -> Path:
        """Write everything, and return the page's path. Only the `parts` are HTML."""
        head = _HEAD.format(title=escape(f"{self._kind}: {name}"), summary=escape(summary))
        files = {self.path.with_name(each): data for each, data in self.files.items()}
        for path in files:
            self._expect_free(path)
        self.path.parent.mkdir(parents=True, exist_ok=True)
        text = "\n".join([head, *parts, "</html>\n"])
        for path, data in ({self.path: text.encode()} | files).items():  # it marks the rest as ours
            write_file(path, data)
        return self.path


def html_table(table: pd.DataFrame) -> str:
    return f"<div>{table.to_html(index=False, border=0)}</div>"
