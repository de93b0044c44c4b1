"""Several folders as one tournament."""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from edsgym.fingerprint import play_alike
from edsgym.parts import Json
from edsgym.setups import Setup
from edsgym.tournament.plan import SECTIONS, Plan, add_games, player_change
from edsgym.tournament.store import EARLIER, Store
from edsgym.tournament.table import Key, Row


@dataclass
class Part:
    """A folder, and what its agents, levels and runs are called in the whole."""

    store: Store
    plan: Plan
    rows: dict[Key, Row]
    names: dict[str, str] = field(default_factory=dict)  # where they differ
    labels: dict[tuple[str, str], str] = field(default_factory=dict)
    first_run: int = 0

    @classmethod
    def read(cls, store: Store) -> "Part":
        plan = store.settings()
        return cls(store, plan, store.table(plan).rows)

    def key(self, own: Key) -> Key:
        agent, game, level, run = own
        label = self.labels.get((game, level), level)
        return self.names.get(agent, agent), game, label, self.first_run + run


def merged(parts: Sequence[Part]) -> Plan:
    """Folders with other seeds add runs. Different agents of one name are told apart by folder."""
    first = parts[0]
    plan: Plan = {"version": first.plan["version"], "seed": first.plan["seed"], "runs": 0}
    plan |= {name: {} for name in SECTIONS}
    plan |= {name: value for name, value in first.plan.items() if name == "max_moves"}
    clashing = {agent for pair in itertools.combinations(parts, 2) for agent in _clashes(*pair)}
    for seed in dict.fromkeys(part.plan["seed"] for part in parts):
        alike = [part for part in parts if part.plan["seed"] == seed]
        for part in alike:
            part.first_run = plan["runs"]
        plan["runs"] += max(part.plan["runs"] for part in alike)
    paths = [part.store.folder.resolve() for part in parts]
    short = [f"{EARLIER} " * (path.parent.name == EARLIER) + path.name for path in paths]
    for part, name in zip(parts, short, strict=True):
        folder, own = part.store.folder, part.plan
        if not play_alike(own["version"], plan["version"]):
            versions = f"edsgym {plan['version']} and {own['version']}"
            raise ValueError(f"{first.store.folder} and {folder} are of {versions}, which differ")
        tag = name if short.count(name) == 1 else str(folder)
        part.names = {agent: f"{agent} ({tag})" for agent in own["agents"] if agent in clashing}
        levels = {game: dict(_levels(part, game)) for game in own["games"]}
        if cause := add_games(plan, own | {"levels": levels}, on_disk=False):
            raise ValueError(f"{folder} differs from the folders before it in {cause}")
        plan["fingerprints"] = own["fingerprints"] | plan["fingerprints"]
        for agent, description in own["agents"].items():
            plan["agents"][known := part.names.get(agent, agent)] = description
            for section in ("budgets", "players"):
                plan[section].setdefault(known, {}).update(own[section][agent])
    return plan


def _clashes(one: Part, other: Part) -> Iterator[str]:
    """The agents that are different players, or have different budgets, in the two."""
    for agent, mine in one.plan["budgets"].items():
        theirs = other.plan["budgets"].get(agent, {})
        if any(
            mine[game] != theirs[game]
            or player_change(one.plan, other.plan, agent, (game, game), on_disk=False)
            for game in mine.keys() & theirs.keys()
        ):
            yield agent


def _levels(part: Part, game: str) -> Iterator[tuple[str, Json]]:
    for label, saved in part.plan["levels"][game].items():
        if (setup := Setup.from_saved(label, saved)).rival in part.names:
            setup = replace(setup, rival=part.names[setup.rival])
            part.labels[game, label], saved = setup.label, saved | {"rival": setup.rival}
        yield setup.label, saved
