"""What a folder's `settings.json` plans, and how two plans become one."""

import copy
import re
from collections.abc import Collection
from pathlib import Path
from typing import Any

import edsgym
from edsgym._core.opinion import Budget
from edsgym.tournament.table import Key

Plan = dict[str, Any]

# These releases play every game and agent alike, so each resumes what another began. Add a release
# only while that holds; after a change to any play, start the list anew.
PLAY_ALIKE = {"0.1.0", "0.2.0", "0.2.1", "0.3.0"}
# But for these agents, which play otherwise than in any release that wrote format 1. A rival
# is one of the agents, and tests hold the worlds' own opponents to the play that they had then.
_CHANGED = re.compile(r"\b(Solver|Survivor|Scout|Seeker|CaseBased)\(")
_CHANGED_BEYOND_GRIDS = re.compile(r"\b(OSLA|MCTS|OLETS|RS|RHEA)\(")
_TYPES = {
    "version": str, "seed": int, "runs": int,
    "agents": dict, "games": dict, "levels": dict, "budgets": dict, "players": dict,
}  # fmt: skip


def check_plan(plan: Plan) -> None:
    for name, kind in _TYPES.items():
        if not isinstance(plan[name], kind):
            raise TypeError(f"its {name!r} is of the wrong type")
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


def play_alike(one: str, other: str) -> bool:
    return one == other or {one, other} <= PLAY_ALIKE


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


def same_player(one: Plan, other: Plan, agent: str, game: str, other_game: str) -> bool:
    """Format 1 has no fingerprint, and its description tells all only of an agent without code."""
    first, second = one["players"][agent][game], other["players"][agent][other_game]
    if first["fingerprint"] and second["fingerprint"]:
        return bool(first["fingerprint"] == second["fingerprint"])
    if first["fingerprint"] or second["fingerprint"]:
        is_grid = one["games"][game]["world"] == "grid"
        changes = [_CHANGED] if is_grid else [_CHANGED, _CHANGED_BEYOND_GRIDS]
        if any(change.search(first["text"]) for change in changes):
            return False
    return first["text"] == second["text"] and not (first["has_code"] or second["has_code"])


def add_games(plan: Plan, other: Plan) -> str | None:
    """Add the other's games and levels to the plan; or else say how they differ."""
    for game, rules in other["games"].items():
        if plan["games"].setdefault(game, rules) != rules:
            return f"games; {game} has other rules or settings there"
        levels = plan["levels"].setdefault(game, {})
        for label, setup in other["levels"][game].items():
            if levels.setdefault(label, setup).get("play") != setup.get("play"):
                return f"games; {game} plays otherwise there"
            if levels[label] != setup:
                return f"levels; level {label} of {game} is another there"
    return None


def grown(
    saved: Plan, asked: Plan, per_game: Collection[str], folder: Path
) -> tuple[Plan, set[tuple[str, str]]]:
    """The plan that has both, and each (agent, game) whose earlier rows are another player's.

    An agent that is not in `per_game` is one player, so a change touches all the games that it had.
    """

    def refusal(cause: str) -> ValueError:
        cure = "Give it its own settings, or choose another folder"
        return ValueError(f"{folder} holds a tournament that differs in {cause}. {cure}")

    if not play_alike(began := saved["version"], version := edsgym.__version__):
        raise ValueError(
            f"{folder} holds a tournament of edsgym {began}, and {version} may play otherwise; "
            f"resume it with {began}, or choose another folder"
        )
    if saved["seed"] != asked["seed"]:
        raise refusal(f"seed; it has {saved['seed']}")
    plan, changed = copy.deepcopy(saved), set()
    if cause := add_games(plan, asked):
        raise refusal(cause)
    plan["runs"] = max(saved["runs"], asked["runs"])
    plan["agents"] |= asked["agents"]
    for agent, players in asked["players"].items():
        budgets = plan["budgets"].setdefault(agent, {})
        for game in saved["players"].get(agent, ()):
            now = game if game in players or agent in per_game else next(iter(players))
            if now in players and not same_player(saved, asked, agent, game, now):
                changed.add((agent, game))
                del budgets[game], plan["players"][agent][game]
        for game, budget in asked["budgets"][agent].items():
            if budgets.setdefault(game, budget) != budget:
                raise refusal(f"budgets; {agent} has {budgets[game]} in {game}, and not {budget}")
        plan["players"].setdefault(agent, {}).update(players)
    if old := plan.get("seeded_by_name"):
        old["agents"] = [name for name in old["agents"] if name not in dict(changed)]
    return plan, changed
