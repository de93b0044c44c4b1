"""What a folder's `settings.json` plans, and how two plans become one."""

import copy
import re
from collections.abc import Collection
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from edsgym._core.opinion import Budget
from edsgym.fingerprint import changed_file, play_alike
from edsgym.tournament.table import Key

Plan = dict[str, Any]

MOST_EPISODES = 10_000_000  # whose rows take about 8 GB to report
SECTIONS = ("agents", "games", "levels", "budgets", "players", "worlds", "fingerprints")
_TYPES = {"version": str, "seed": int, "runs": int} | dict.fromkeys(SECTIONS, dict)
_FILES = {"read": dict, "named": dict, "written": list, "doubt": str}


@dataclass
class Outdated:
    """Whose earlier games no longer count, each with the cause."""

    players: dict[tuple[str, str], str] = field(default_factory=dict)  # by agent and game
    games: dict[str, str] = field(default_factory=dict)

    def causes(self) -> list[str]:
        named = [*((agent, why) for (agent, _), why in self.players.items()), *self.games.items()]
        return [f"{name} {cause}" for name, cause in dict.fromkeys(named)]


def check_plan(plan: Plan) -> None:
    for name, kind in _TYPES.items():
        if not isinstance(plan[name], kind):
            raise TypeError(f"its {name!r} is of the wrong type")
    if type(most := plan.get("max_moves", 1)) is not int or most < 1:
        raise TypeError("its 'max_moves' is not a whole number above zero")
    for files in plan["fingerprints"].values():
        if not all(isinstance(files[name], kind) for name, kind in _FILES.items()):
            raise TypeError("its list of an agent's files is of the wrong type")
    for agent, budgets in plan["budgets"].items():
        for game, budget in budgets.items():
            read_budget(budget)
            parts = (
                plan["games"][game],
                plan["players"][agent][game],
                *plan["levels"][game].values(),
            )
            if not all(isinstance(part, dict) for part in parts):
                raise TypeError(f"what it says of {agent} in {game} is of the wrong type")


def write_budget(budget: Budget) -> str:
    return f"{budget.ms:g} ms" if budget.ms else f"{budget.steps} steps"


def read_budget(text: str) -> Budget:
    if not (match := re.fullmatch(r"(\S+) (ms|steps)", text)):
        raise ValueError(f"{text!r} is not a budget")
    return Budget(ms=float(match[1])) if match[2] == "ms" else Budget(int(match[1]))


def is_seeded_by_name(plan: Plan, key: Key) -> bool:
    """Whether format 1 planned this game. Its agent's seed was then not the row's."""
    agent, game, level, run = key
    old = plan.get("seeded_by_name")
    return bool(
        old
        and agent in old["agents"]
        and level in old["levels"].get(game, ())
        and run < old["runs"]
    )


def _change(saved: Plan, other: Plan, old: str | None, new: str, on_disk: bool) -> str | None:
    """How what has the fingerprint `old` in one plan differs from what has `new` in the other."""
    files, others = saved["fingerprints"].get(old), other["fingerprints"].get(new)
    if old == new:
        path = files and others and changed_file(files, others, on_disk)
        return path and f"changed, as its file {path} did"
    if not (files and others):
        return "may have changed, as the release that played it kept too little to tell"
    if doubt := files["doubt"] or others["doubt"]:
        return f"may have changed, as {doubt}"
    return "changed in its code, settings or weights"


def player_change(
    saved: Plan, other: Plan, agent: str, games: tuple[str, str], on_disk: bool = True
) -> str | None:
    """How an agent in a game of one plan differs from that in a game of the other, if it does."""
    old, new = saved["players"][agent][games[0]], other["players"][agent][games[1]]
    digests = old["fingerprint"], new["fingerprint"]
    is_older = digests[0] not in saved["fingerprints"] or digests[1] not in other["fingerprints"]
    is_older |= saved["version"] != other["version"]  # whose parts may be arranged differently
    if is_older and old["known_by_text"] and new["known_by_text"]:
        return None if old["text"] == new["text"] else "changed in its settings or weights"
    return _change(saved, other, *digests, on_disk)


def add_games(plan: Plan, other: Plan, on_disk: bool = True) -> str | None:
    """Add the other's games and levels to the plan; or else say how they differ."""
    if (most := plan.get("max_moves")) != other.get("max_moves"):
        return f"max_moves, which is {most} there"
    for game, rules in other["games"].items():
        if plan["games"].setdefault(game, rules) != rules:
            return f"games; {game} has other rules or settings there"
        if (new := other["worlds"].get(game)) and (
            cause := _change(plan, other, plan["worlds"].setdefault(game, new), new, on_disk)
        ):
            return f"games; {game} {cause}"
        levels = plan["levels"].setdefault(game, {})
        for label, setup in other["levels"][game].items():
            if levels.setdefault(label, setup) != setup:
                return f"levels; level {label} of {game} is another there"
    return None


def grown(
    saved: Plan, asked: Plan, per_game: Collection[str], folder: Path
) -> tuple[Plan, Outdated]:
    """The plan that has both, and whose earlier rows do not belong to it."""

    def refusal(cause: str) -> ValueError:
        cure = "Give it its own settings, or choose another folder"
        return ValueError(f"{folder} holds a tournament that differs in {cause}. {cure}")

    if not play_alike(began := saved["version"], version := asked["version"]):
        raise ValueError(
            f"{folder} holds a tournament of edsgym {began}, and {version} may play differently; "
            f"resume it with {began}, or choose another folder"
        )
    if saved["seed"] != asked["seed"]:
        raise refusal(f"seed; it has {saved['seed']}")
    plan, outdated = copy.deepcopy(saved), _outdated(saved, asked, per_game)
    for game in outdated.games:
        plan["games"][game], plan["levels"][game] = asked["games"][game], {}
        plan["worlds"].pop(game, None)
    if cause := add_games(plan, asked):
        raise refusal(cause)
    for agent, game in outdated.players:
        del plan["budgets"][agent][game], plan["players"][agent][game]
    kept = _digests(plan)
    plan["runs"] = max(saved["runs"] * (saved["runs"] <= MOST_EPISODES), asked["runs"])
    plan["agents"] |= asked["agents"]
    for agent, players in asked["players"].items():
        budgets = plan["budgets"].setdefault(agent, {})
        for game, budget in asked["budgets"][agent].items():
            if budgets.setdefault(game, budget) != budget:
                raise refusal(f"budgets; {agent} has {budgets[game]} in {game}, and not {budget}")
        plan["players"].setdefault(agent, {}).update(players)
    standing = {digest: files for digest, files in plan["fingerprints"].items() if digest in kept}
    plan["fingerprints"] = copy.deepcopy(asked["fingerprints"]) | standing
    if old := plan.get("seeded_by_name"):
        old["agents"] = [name for name in old["agents"] if name not in dict([*outdated.players])]
    return plan, outdated


def _outdated(saved: Plan, asked: Plan, per_game: Collection[str]) -> Outdated:
    """A world that has surely changed is not among them, as the folder refuses it."""
    found = Outdated()
    for game, new in asked["worlds"].items():
        cause = game in saved["games"] and _change(
            saved, asked, saved["worlds"].get(game), new, True
        )
        if cause and cause.startswith("may have"):
            found.games[game] = cause
    for agent, players in saved["players"].items():
        entered = asked["players"].get(agent, {})
        for game, player in players.items():
            # An agent that is not in `per_game` is one player, so a change touches all its games.
            now = game if agent in per_game or game in entered else next(iter(entered), "")
            if now in entered:
                cause = player_change(saved, asked, agent, (game, now))
            else:  # it may be one that is entered under another name
                cause = _change(saved, asked, player["fingerprint"], player["fingerprint"], True)
            if cause:
                found.players[agent, game] = cause
    return found


def _digests(plan: Plan) -> set[str]:
    players = (each for games in plan["players"].values() for each in games.values())
    return {*plan["worlds"].values(), *(each["fingerprint"] for each in players)}
