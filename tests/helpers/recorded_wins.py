"""The recorded win on each built-in level."""

import json

from paths import ROOT

FOLDER = ROOT / "tests" / "games" / "playthroughs"


def recorded(name):
    return json.loads((FOLDER / f"{name.lower()}.json").read_text())
