"""The settings of older folders, as the present format has them."""

import re
from typing import Any

from edsgym.game import Json


def from_format_1(settings: dict[str, Any]) -> dict[str, Any]:
    for name, game in settings["games"].items():
        if game["world"] == "grid":
            game["rules"] = _ending_by_2000(game["rules"])
        levels = settings["levels"][name]
        levels |= {label: _SETUPS[game["world"]](setup) for label, setup in levels.items()}
    settings["players"] = {
        agent: {game: _player(text) for game in settings["games"]}
        for agent, text in settings["agents"].items()
    }
    settings["seeded_by_name"] = {  # so that the games that it planned end as they would have
        "agents": list(settings["agents"]),
        "levels": {game: list(levels) for game, levels in settings["levels"].items()},
        "runs": settings["runs"],
    }
    return settings


def _player(text: str) -> Json:
    return {"text": text, "fingerprint": None, "has_code": False, "recipe": text}


def _ending_by_2000(rules: str) -> str:
    """Then, every grid game was lost at tick 2,000, even one whose Timeout came later."""
    limits = re.findall(r"^ +Timeout .*\blimit=(-?[0-9]+)", rules, re.MULTILINE)
    if min(map(int, limits), default=0) <= 2000:
        return rules
    return rules.replace("    LevelMapping\n", "        Timeout limit=2000\n    LevelMapping\n")


def _grid(old: Json) -> Json:
    rows = old["rows"] if isinstance(old, dict) else old
    settings = {"level": {"rows": rows, "mapping": {}}, "size": [len(rows), max(map(len, rows))]}
    pairing = {"seat": old["seat"], "rival": old["opponent"]} if isinstance(old, dict) else {}
    return {"settings": settings} | pairing


def _territory(old: Json) -> Json:
    settings = {"players": len(old["opponents"]) + 1, "fog": old["fog"]}
    return {"settings": settings, "opponents": old["opponents"]}


def _tennis(old: Json) -> Json:
    return {"settings": {"episode": old["episode"]}, "opponents": [old["opponent"]]}


_SETUPS = {"grid": _grid, "territory": _territory, "tennis": _tennis}
