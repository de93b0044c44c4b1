"""Plays Random and Council on the learning benchmark's test levels, and writes OUT/reference.json.

To make that the benchmark's scale, copy it to edsgym/benchmark and raise the benchmark's version.
"""

import argparse
import json
from pathlib import Path

from edsgym import benchmark, tournament
from edsgym.benchmark.splits import VERSION

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("out", type=Path, help="a tournament's folder")
out = parser.parse_args().out
results = tournament.run(
    out, ["Random", "Council"], benchmark.GAMES, levels=[benchmark.TEST_LEVELS]
)
games = {game: {} for game in benchmark.GAMES}
for (game, agent), row in results.by_game().iterrows():
    games[game][agent] = {"wins": round(row.win_rate, 6), "score": round(row.score, 6)}
path = results.folder / "reference.json"
path.write_text(json.dumps({"version": VERSION, "games": games}, indent=1) + "\n", "utf-8")
print(f"Wrote {path}")
