"""Quick tournaments, and agents to enter in them."""

import dataclasses

from edsgym import tournament


def play(folder, entrants, games="Hungrybirds", **changes):
    settings = {"levels": [0], "steps": 20, "workers": 1, "progress": False} | changes
    return tournament.run(folder, entrants, games, **settings)


def games_played(folder):
    return len((folder / "moves.jsonl").read_bytes().splitlines())


@dataclasses.dataclass
class Always:
    action: int

    def __call__(self, view, budget):
        return self.action


def raises(view, budget):
    if view.tick == 2:
        raise RuntimeError("no idea")
    return 0
