"""The settings of older folders, as the present format has them."""

import re
from typing import Any


def from_format_1(settings: dict[str, Any]) -> dict[str, Any]:
    """Then, every grid game was lost at tick 2,000, even one whose Timeout came later."""
    for game in settings["games"].values():
        rules = game.get("rules", "") if isinstance(game, dict) else ""
        limits = re.findall(r"^ +Timeout .*\blimit=(-?[0-9]+)", rules, re.MULTILINE)
        if limits and min(map(int, limits)) > 2000:
            last = "        Timeout win=False limit=2000\n    LevelMapping\n"
            game["rules"] = rules.replace("    LevelMapping\n", last)
    return settings
