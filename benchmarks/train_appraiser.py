"""Train the appraiser behind `Learned` and `Portfolio`: each voice plays the built-in levels alone.

The one that ships comes from the defaults. The games are kept in a tournament's folder, so the
script can be stopped and run again.
"""

import argparse
from collections import defaultdict
from pathlib import Path

from edsgym import agents, games, tournament
from edsgym.agents.ensemble.learned import features
from edsgym.players.parser import named


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="for the tournament")
    parser.add_argument("out", type=Path, help="the appraiser's JSON file")
    parser.add_argument("--agents", nargs="+", default=[], help="named agents to appraise as well")
    parser.add_argument("--games", nargs="+", default=games.NAMES)
    parser.add_argument("--runs", type=int, default=1)
    parser.add_argument("--steps", type=int, default=2000)
    args = parser.parse_args()

    voices = [agents.Solver(), agents.Survivor(), agents.Scout(), agents.Seeker()]
    voices += map(named, args.agents)
    entrants = {voice.name: voice for voice in voices}
    results = tournament.run(args.folder, entrants, args.games, runs=args.runs, steps=args.steps)
    played = defaultdict(list)
    for row in results.rows:
        start = games.load(row.game).start(int(row.level), row.seed)
        played[row.agent].append((features(agents.View(start, row.seed)), row.outcome == "win"))
    agents.Appraiser.fit(played).save(args.out)
    print(results.ranking().round(3).to_string())


if __name__ == "__main__":
    main()
