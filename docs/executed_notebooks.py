"""An MkDocs hook that runs each notebook in examples/, and makes a page of it with its results."""

import functools
import re
import tempfile
from html import escape
from importlib.util import find_spec
from pathlib import Path

import nbclient
import nbformat
from mkdocs.structure.files import File

EXAMPLES = Path(__file__).parent.parent / "examples"
WIDGET = "application/vnd.jupyter.widget-view+json"
results = []  # as HTML, which is kept from Markdown's parser


def on_files(files, config):
    for path in sorted(EXAMPLES.glob("*.ipynb")):
        text = page_of(path.read_text("utf-8"))
        text += f"\n\nThis page is the notebook `examples/{path.name}`."
        files.append(File.generated(config, f"examples/{path.stem}.md", content=text))


def on_page_content(html, **_):
    return re.sub(r"<!-- result (\d+) -->", lambda found: results[int(found[1])], html)


@functools.cache
def page_of(source):
    notebook = nbformat.reads(source, 4)
    if "`train` extra" not in source or find_spec("torch"):  # too large to install for a manual
        with tempfile.TemporaryDirectory() as folder:
            nbclient.execute(notebook, cwd=folder, timeout=600)
        if "image/" not in str([cell.get("outputs") for cell in notebook.cells]):
            raise ValueError(f"a notebook shows no picture: {notebook.cells[0].source[:60]}")
    parts = []
    for cell in notebook.cells:
        if cell.cell_type == "markdown":
            parts.append(cell.source.replace("](../docs/", "](../"))
            continue
        parts += [f"```python\n{cell.source}\n```", f"<!-- result {len(results)} -->"]
        results.append("".join(map(html_of, cell.outputs)))
    return "\n\n".join(parts)


def html_of(output):
    data = output.get("data", {})
    if WIDGET in data:
        return "<p><em>In a running notebook, you play here.</em></p>"
    if "text/html" in data:
        return data["text/html"]
    if "image/png" in data:
        return f'<img alt="The result of the cell" src="data:image/png;base64,{data["image/png"]}">'
    return f"<pre><code>{escape(output.get('text') or data.get('text/plain', ''))}</code></pre>"
