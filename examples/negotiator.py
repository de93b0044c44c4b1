"""The swarm's negotiation on another problem: fire crews share out the fires of a town.

A fire is put out only if the crews that come have hoses enough for it.
"""

import math
import random
from typing import NamedTuple

from edsgym.agents.swarm import negotiate


class Crew(NamedTuple):
    name: str
    place: tuple[float, float]
    hoses: int


class Fire(NamedTuple):
    name: str
    place: tuple[float, float]
    hoses_needed: int
    homes_at_risk: int


def a_bad_night(seed):
    rng = random.Random(seed)

    def somewhere():
        return rng.uniform(0, 10), rng.uniform(0, 10)

    crews = [Crew(f"crew {n}", somewhere(), rng.randint(1, 3)) for n in range(8)]
    sizes = [rng.randint(1, 6) for _ in range(10)]
    fires = [Fire(f"fire {n}", somewhere(), size, size * 5) for n, size in enumerate(sizes)]
    return crews, fires


def score(crew, fire):
    """The crew's share of the homes that could be saved, less the further it has to drive."""
    share = min(1, crew.hoses / fire.hoses_needed)
    return share * fire.homes_at_risk / (5 + math.dist(crew.place, fire.place))


def dispatch(crews, fires, negotiation=True):
    return negotiate(
        crews,
        fires,
        score,
        strength=lambda crew: crew.hoses,
        need=lambda fire: fire.hoses_needed,
        negotiation=negotiation,
    )


def homes_saved(consensus):
    hoses = dict.fromkeys(consensus.targets.values(), 0)
    for crew, fire in consensus.targets.items():
        hoses[fire] += crew.hoses
    return sum(fire.homes_at_risk for fire, count in hoses.items() if count >= fire.hoses_needed)


if __name__ == "__main__":
    consensus = dispatch(*a_bad_night(0))
    for crew, intent in consensus.agreed.items():
        wish = consensus.selfish[crew]
        if intent.unit != crew:
            story = f"leaves {wish.target.name} to help {intent.unit.name} at {intent.target.name}"
        else:
            story = f"goes to {intent.target.name}" + " and calls for help" * intent.calls
        print(crew.name, story)

    nights = [a_bad_night(seed) for seed in range(300)]
    for negotiation, how in ((False, "each crew for itself"), (True, "after negotiation")):
        saved = sum(homes_saved(dispatch(*night, negotiation)) for night in nights) / len(nights)
        print(f"Homes saved in a night, {how}: {saved:.1f}")
