"""The settings and records of older folders, as the present format has them."""

import re
from typing import Any

from edsgym.parts import Json
from edsgym.tournament.entrants import is_known_by_text

# These agents play differently than in any release that wrote format 1.
_CHANGED = r"\b(Solver|Survivor|Scout|Seeker|CaseBased|PUCT)\("
_CHANGED_BEYOND_GRIDS = _CHANGED + r"|\b(OSLA|MCTS|OLETS|RS|RHEA)\("
# These play differently than in any that wrote format 1 or 2: in any world, and in a user's own.
_CHANGED_SINCE_2 = r"\b(PUCT|Solver|Scout|Seeker)\("
_CHANGED_IN_OWN_WORLDS = (
    r"(PUCT|Duelist|Solver|Survivor|Scout|Seeker|Tactician|MCTS|RS|RHEA|Score)\("
)

# In Territory and Tennis, Council plays as it did before it had a Strategist.
_OLD_COUNCIL = re.compile(
    r"Ensemble\(\[(?P<voices>Tactician\((?P<opponents>opponents=.*?)?\), Duelist\(\), .*?\]),"
    r" most_confident, InTurn\(\[(?P<offers>1, 0.35, 1, 0.2, 0.5, 1)\]\)\)"
)


def from_format_2(settings: dict[str, Any]) -> dict[str, Any]:
    """A fingerprint of then can equal only another of then, as it has no entry of its own."""
    for players in settings["players"].values():
        for game, player in players.items():
            del player["has_code"]
            player["fingerprint"] = f"format 2: {player['fingerprint']}"
            world = settings["games"][game]["world"]
            changed = _CHANGED_SINCE_2 if world in _SETUPS else _CHANGED_IN_OWN_WORLDS
            is_same = not re.search(changed, player["text"])
            if world in _SETUPS.keys() - {"grid"} and _OLD_COUNCIL.fullmatch(player["text"]):
                is_same, player["text"] = True, _OLD_COUNCIL.sub(_with_a_strategist, player["text"])
            player["known_by_text"] = is_same and is_known_by_text(player["recipe"])
    return settings | {"worlds": {}, "fingerprints": {}}


def from_format_1(settings: dict[str, Any]) -> dict[str, Any]:
    for name, game in settings["games"].items():
        if game["world"] == "grid":
            game["rules"] = _ending_by_2000(game["rules"])
        levels = settings["levels"][name]
        levels |= {label: _SETUPS[game["world"]](setup) for label, setup in levels.items()}
    settings["players"] = {
        agent: {name: _player(text, game) for name, game in settings["games"].items()}
        for agent, text in settings["agents"].items()
    }
    settings["seeded_by_name"] = {  # so that the games that it planned end as they would have
        "agents": list(settings["agents"]),
        "levels": {game: list(levels) for game, levels in settings["levels"].items()},
        "runs": settings["runs"],
    }
    return settings | {"worlds": {}, "fingerprints": {}}


def with_replies(record: dict[str, Json]) -> dict[str, Json]:
    """The record of a game against a rival. Format 1 kept both players' moves as pairs."""
    if "replies" in record:
        return record
    pairs = record["moves"]
    return record | {"moves": [pair[0] for pair in pairs], "replies": [pair[1] for pair in pairs]}


def _with_a_strategist(council: re.Match[str]) -> str:
    voices = f"[Strategist({council['opponents'] or ''}), {council['voices']}"
    return f"Ensemble({voices}, most_confident, InTurn([1, {council['offers']}]))"


def _player(text: str, game: Json) -> Json:
    changed = re.search(_CHANGED if game["world"] == "grid" else _CHANGED_BEYOND_GRIDS, text)
    known = {"fingerprint": f"format 1: {text}", "known_by_text": not changed}
    return {"text": text, **known, "recipe": text}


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
