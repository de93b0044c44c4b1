"""An MkDocs hook that puts the viewer, with an episode of each world, on the home page."""

import functools
import re

import edsgym

STILL = r"!\[[^]]*\]\(images/worlds\.png\)"  # which stands in wherever no hook runs
CALLS = {
    "A grid game": 'edsgym.play("Missilecommand", "Council", level=3, seed=0)',
    "Territory": 'edsgym.play("Territory", ["Swarm", "Scripted"], maps=3, seed=0)',
    "Tennis": 'edsgym.play("Tennis", ["CaseBased", "NetRusher"], seed=1)',
}
PLACE = '<div class="episode">{}</div>'  # the viewer is kept from Markdown's parser


def on_page_markdown(markdown, page, **_):
    if page.file.src_uri != "index.md":
        return markdown
    page.meta["hide"] = ["navigation", "toc"]  # to leave room for the voices beside the game
    tabs = [
        f'=== "{world}"\n\n    ```python\n    {call}\n    ```\n\n    {PLACE.format(world)}'
        for world, call in CALLS.items()
    ]
    hint = "Press Play, or step through the moves to see the reasons for each."
    markdown, found = re.subn(STILL, "\n\n".join([hint, *tabs]), markdown)
    if not found:
        raise ValueError("the home page has no picture of the worlds for the viewer to replace")
    return markdown


def on_page_content(html, **_):
    return re.sub(PLACE.format("(.+?)"), lambda found: viewer(CALLS[found[1]]), html)


@functools.cache
def viewer(call):
    return eval(call, {"edsgym": edsgym})._repr_html_()
