"""Writes tutorial.ipynb from tutorial.md. Run it after changing the tutorial."""

import base64
import json
import re
from pathlib import Path

DOCS = Path(__file__).parent
ONLY_ON_THE_PAGE = r"<!-- page only -->.*?<!-- end -->\n*"
KERNEL = {"display_name": "Python 3", "language": "python", "name": "python3"}


def notebook() -> str:
    page = (DOCS / "tutorial.md").read_text("utf-8")
    parts = re.split(
        r"^```(python|sh)\n(.*?)\n```$",
        re.sub(ONLY_ON_THE_PAGE, "", page, flags=re.S),
        flags=re.M | re.S,
    )
    cells = [prose(parts[0])]
    for language, source, after in zip(parts[1::3], parts[2::3], parts[3::3], strict=True):
        # %run needs no PATH, and is the same on every system.
        cells.append(code(re.sub("(?m)^", "%run -m ", source) if language == "sh" else source))
        cells.append(prose(re.sub(r"\A\s*```text\n.*?```", "", after, flags=re.S)))  # its output
    cells = [cell | {"id": f"cell-{n}"} for n, cell in enumerate(cells) if cell["source"]]
    whole = {"cells": cells, "metadata": {"kernelspec": KERNEL}, "nbformat": 4, "nbformat_minor": 5}
    return json.dumps(whole, indent=1, sort_keys=True, ensure_ascii=False) + "\n"


def prose(text: str) -> dict:
    """A cell that can be read in any folder: it holds its pictures, and names the other pages."""
    pictures = {
        Path(path).name: {"image/png": base64.b64encode((DOCS / path).read_bytes()).decode()}
        for path in re.findall(r"\]\((images/[^)]+)\)", text)
    }
    text = re.sub(r"\]\(images/(?:\w+/)*", "](attachment:", text)
    text = re.sub(r"\[([^]]+)\]\(([\w/-]+\.md)[^)]*\)", r"\1 (`docs/\2`)", text)
    cell = {"cell_type": "markdown", "metadata": {}, "source": text.strip().splitlines(True)}
    return cell | {"attachments": pictures} if pictures else cell


def code(text: str) -> dict:
    unrun = {"cell_type": "code", "execution_count": None, "metadata": {}, "outputs": []}
    return unrun | {"source": text.splitlines(True)}


if __name__ == "__main__":
    (DOCS / "tutorial.ipynb").write_text(notebook(), encoding="utf-8")
