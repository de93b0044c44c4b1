"""Lets a class show well in a notebook without depending on what draws it."""

import pkgutil


def cell_html(kind: str, thing: object) -> str | None:
    """The HTML of `edsgym.viewer.cells`'s function of that name, which loads only now."""
    html: str | None = pkgutil.resolve_name(f"edsgym.viewer.cells:{kind}")(thing)
    return html
