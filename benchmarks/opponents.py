"""Planners against other players, in all three worlds. Tournaments resume from their folders."""

import argparse
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from rivals import Blind, Hunter, Pairs, Raider, Turtle
from territory import rate, summary

from edsgym import agents, tournament
from edsgym.envs.single import GameEnv
from edsgym.envs.tennis import STYLES, Court, Record, play

NEW_MAPS = range(30_000, 30_200)  # nothing was tuned on these, nor on the seeds from NEW_SETS
NEW_SETS = 2 * 10**9
RATED = {
    "Territory": "Council MCTS OLETS Swarm Gambler Rusher Scripted Random",
    "Tennis": "Council MCTS OLETS Reader Grinder Attacker NetRusher Trickster CaseBased Random",
    "Gemrush Shootout": "Council OLETSExpSc OLETS MCTS RHEA RS OSLA Random",
}


def territory(args):
    for rival in ("Scripted", "Swarm", Turtle(), Hunter(), Raider(), Pairs()):
        env = GameEnv("Territory", opponent=rival)
        for name in ("Council", "Swarm"):
            agent, leads = agents.make(name, env, ms=10, seed=0), []
            for seed in NEW_MAPS:
                observation, info = env.reset(options={"map": seed, "seat": seed % 2})
                while "outcome" not in info:
                    observation, *_, info = env.step(agent.predict(observation)[0])
                leads.append(info["score"])
            print(f"{name} against {env.names[1]}: {summary(leads)}", flush=True)


def points(player, rival, sets, first=NEW_SETS, court="set"):
    record = Record.joined(play(player, rival, court, seed=first + n) for n in range(sets))
    return [point.winner == 0 for point in record.points]


def tennis(args):
    court = Court("set")
    council = agents.make("Council", court, ms=10, seed=0)
    for name, player in {"Blind": Blind(), "Reader": "Reader", "Council": council}.items():
        for rival in (*STYLES, "Reader"):
            won = points(player, rival, 16 if player is council else 60, court=court)
            print(f"{name} against {rival}: {rate(won)} of {len(won)} points", flush=True)


def blind(args):
    """An evolution strategy over 500 settings. The best five are then measured on new sets."""
    rng, tried = np.random.default_rng(0), []
    usual = np.array([-2.4, 8.2, 0.6, -12.7, -3.2, 5.2, 3.0, -12.5, 1.5])
    spread = np.array([0.5, 0.6, 0.7, 0.8, 0.3, 0.2, 0.5, 0.6, 0.7])

    def player(setting):
        return Blind(*map(tuple, setting[:8].reshape(4, 2).round(1).tolist()), round(setting[8], 1))

    for trial in range(500):
        if trial < 150:  # either corner, and either side of the service box
            centre = usual * np.where(np.isin(range(9), (0, 2)), (-1) ** trial, 1)
            centre[4] = centre[4] if trial % 3 else -0.8
            setting = centre + spread * rng.normal(size=9) * (trial > 0)
        else:
            parent = sorted(tried, key=lambda each: -each[0])[rng.integers(12)][1]
            setting = parent + spread * rng.normal(size=9) / 2
        tried.append((np.mean(points(player(setting), "Reader", 6, 10 * trial)), setting))
    for share, setting in sorted(tried, key=lambda each: -each[0])[:5]:
        again = rate(points(player(setting), "Reader", 100))
        print(f"{player(setting)}: {share:.1%} in the search, then {again}", flush=True)


def duels(args):
    """Each level of GVGAI's games for two, once. They only judge Council; never develop on them."""
    folder, outcomes = args.examples, []
    for first in sorted(folder.glob("*_lvl0.txt")):
        name = first.stem.removesuffix("_lvl0")
        for level in range(len(list(folder.glob(f"{name}_lvl[0-4].txt")))):
            seat = len(outcomes) % 2
            game = partial(GameEnv, folder / f"{name}.txt", level=level)
            # A budget of time, as one of steps takes OLETS minutes in the most crowded games.
            rival = agents.make("OLETS", game(player=1 - seat), ms=1, seed=level)
            env = game(player=seat, opponent=rival)
            agent = agents.make("Council", env, ms=1, seed=level)
            _, info = env.reset(seed=level)
            while "outcome" not in info:
                *_, info = env.step(agent.predict(None)[0])
            outcomes.append((info["outcome"], env.state.outcomes[1 - seat]))
        print(name, outcomes[-level - 1 :], flush=True)
    print(pd.Series(outcomes).value_counts().rename("episodes: Council's, OLETS's").to_string())
    print(
        "Of those that one wins:", rate([own == "win" for own, other in outcomes if own != other])
    )


def ratings(args):
    for games, names in RATED.items():
        entrants = {name: name for name in names.split()}
        entrants |= {"Blind": Blind()} if games == "Tennis" else {}
        runs, steps = {"Territory": (12, 2000), "Tennis": (2, 1000)}.get(games, (1, 2000))
        results = tournament.run(
            args.out / games, entrants, games.split(), round_robin=True, runs=runs, steps=steps
        )
        print(games, results.ratings().round().to_string(), sep="\n")
        print(results.head_to_head().round(2).to_string(), flush=True)


def main():
    studies = {each.__name__: each for each in (territory, tennis, blind, duels, ratings)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("study", choices=studies)
    parser.add_argument("--examples", type=Path, help="for duels: GVGAI's examples/2player folder")
    parser.add_argument("--out", type=Path, default=Path("ratings"), help="for ratings")
    args = parser.parse_args()
    studies[args.study](args)


if __name__ == "__main__":
    main()
