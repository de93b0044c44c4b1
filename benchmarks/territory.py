"""Who beats whom in Territory, and what each part of the swarm adds.

python benchmarks/territory.py [duels] [parts] [diplomacy] [crowd]
"""

import sys

import numpy as np
import pandas as pd

from edsgym.agents.swarm import RandomOrders, Scripted, Swarm, history, optimal_assignment, play
from edsgym.envs.territory import Board, State
from edsgym.tournament.ranking import wilson_interval

# No rule or weight was tuned on these.
TEST_MAPS = range(10_000, 10_200)
MORE_MAPS = range(10_000, 12_000)

PAPERS = dict.fromkeys(("diplomacy", "needs", "owned_maps", "value_spread"), False)
VARIANTS = {
    "Swarm": {},
    "no negotiation": {"negotiation": False},
    "no help factor": {"help_factor": False},
    "no unique targets": {"unique_targets": False},
    "no danger map": {"danger_map": False},
    "no weighting by needs": {"needs": False},
    "maps not owned by agents": {"owned_maps": False},
    "no value along paths": {"value_spread": False},
    "not strongest first": {"strongest_first": False},
    "no occupant's claim": {"occupant_claim": False},
    "the paper's swarm": PAPERS,
    "the paper's, no negotiation": PAPERS | {"negotiation": False},
    "the paper's, not strongest first": PAPERS | {"strongest_first": False},
    "the paper's, no occupant's claim": PAPERS | {"occupant_claim": False},
    "central assignment": {"assign": optimal_assignment, "negotiation": False},
    "central assignment, then negotiation": {"assign": optimal_assignment},
}

# The paper's large game had 14 players, two of whom joined late.
CROWD = ["Swarm", "Scripted"] * 7
CROWD_RULES = {"turns": 32, "joins": {12: 6, 13: 6}}


def rate(wins):
    won, low, high = wilson_interval(pd.Series([np.sum(wins)]), pd.Series([len(wins)])).iloc[0]
    return f"{won:.1%} ({100 * low:.1f} to {100 * high:.1f})"


def mean(values):
    return f"{np.mean(values):+.1f} ± {1.96 * pd.Series(values).sem():.1f}"


def summary(leads):
    return f"wins {rate(np.greater(leads, 0))}, lead {mean(leads)}"


def duel_leads(first, second, maps, homes=(0, 1), fog=False):
    starts = (State(Board(seed), homes=homes, fog=fog) for seed in maps)
    return np.array([play(start, [first, second])[-1].lead(0) for start in starts])


def duels():
    pairs = [(Scripted(), RandomOrders()), (Swarm(), RandomOrders()), (Swarm(), Scripted())]
    for first, second in pairs:
        for homes in ((0, 1), (1, 0)):
            leads = duel_leads(first, second, TEST_MAPS, homes)
            print(f"{first} against {second}, from seat {homes[0]}: {summary(leads)}")
    print("The same in fog:", summary(duel_leads(Swarm(), Scripted(), TEST_MAPS, fog=True)))


def parts():
    print("| Player | Beats Scripted | Change in lead | Lead over Swarm | Reconsiders |")
    full = duel_leads(Swarm(), Scripted(), MORE_MAPS)
    print(f"(the whole swarm's lead is {mean(full)})")
    for name, settings in VARIANTS.items():
        swarm = Swarm(**settings)
        leads = duel_leads(swarm, Scripted(), MORE_MAPS)
        reconsidered = swarm.reconsiderations / swarm.actions
        against_swarm = duel_leads(swarm, Swarm(), MORE_MAPS)
        row = [
            name,
            rate(leads > 0),
            mean(leads - full),
            mean(against_swarm),
            f"{reconsidered:.3f}",
        ]
        print("|", " | ".join(row), "|")


def diplomacy():
    """Six swarms, of which the first four may have a diplomat."""
    points = {}
    for talks in (False, True):
        sides = [Swarm(diplomacy=talks and player < 4) for player in range(6)]
        ends = [play(State(Board(seed, 6)), sides)[-1].players for seed in MORE_MAPS[:500]]
        points[talks] = np.array([np.mean([p.points for p in end[:4]]) for end in ends])
        won = [any(p.outcome == "win" for p in end[:4]) for end in ends]
        print(f"diplomats: {talks}; one of the four wins {rate(won)}; points {mean(points[talks])}")
    print("points gained:", mean(points[True] - points[False]))


def crowd_histories(swarm, maps=TEST_MAPS[:100]):
    sides = [swarm if name == "Swarm" else Scripted() for name in CROWD]
    games = np.array([history(play(State(Board(seed, 14), **CROWD_RULES), sides)) for seed in maps])
    return {
        "Swarm": games[:, 0:12:2].mean(1),
        "Scripted": games[:, 1:12:2].mean(1),
        "Swarm, joining late": games[:, 12],
        "Scripted, joining late": games[:, 13],
    }


def crowd():
    for swarm in (Swarm(), Swarm(diplomacy=False)):
        print(swarm)
        for name, games in crowd_histories(swarm).items():
            print(f"| {name} |", " | ".join(mean(games[:, -1, n]) for n in range(3)), "|")
        print(f"reconsiderations per action: {swarm.reconsiderations / swarm.actions:.3f}")


if __name__ == "__main__":
    for study in (duels, parts, diplomacy, crowd):
        if study.__name__ in sys.argv[1:] or not sys.argv[1:]:
            study()
