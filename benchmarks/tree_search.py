"""Council against OpenSpiel's bots, for docs/results/tree-search.md.

    python benchmarks/tree_search.py results.jsonl --games connect_four --count 100

Besides OpenSpiel's games, `--games` takes two names that need examples/compiled_connect_four:
"equal-time" is against MCTSBot, and "plain-mcts" is against MCTS with 2,000 steps.

Each game is a line of the file, so a run that was stopped goes on where it left off.
"""

import argparse
import json
import random
import statistics
import time
from pathlib import Path

from counted_bot import counted_search

import edsgym
from edsgym.agents import Budget, View
from edsgym.envs.openspiel import ISMCTSBot, MCTSBot
from edsgym.players.parser import named

BOARDS = ["connect_four", "breakthrough(rows=6,columns=6)", "hex(board_size=7)", "othello"]
COMPILED = "compiled_connect_four:CompiledConnectFour"
SIMULATIONS, TIMED_SIMULATIONS = 300, 1000
OPENING = 3000  # steps that are lent to an agent who moves first


def play_at_equal_steps(game, agent, seed):
    """The agent may simulate as many moves as the bot has so far in this game."""
    voice, rng, state, seat = named(agent), random.Random(seed), game.sample.copy(), seed % 2
    spent = allowed = 0
    while not state.over:
        if state.movers == (seat,):
            view = View(game.forward_model(state, seat), rng.getrandbits(64), game)
            opinion = voice.opinion(view, Budget(max(allowed - spent, 1) if allowed else OPENING))
            action, spent = opinion.action, spent + opinion.steps
        else:
            action, moves = counted_search(state.spiel, SIMULATIONS, rng.getrandbits(31))
            allowed += moves
        state.apply(action)
    return {"score": (state.scores[seat] + 1) / 2, "spent": spent, "allowed": allowed}


def play_at_equal_time(agent, seed):
    """For each move, the agent has the CPU time that the bot takes in that same position."""
    game, spiel = edsgym.make_game(COMPILED), edsgym.make_game("openspiel:connect_four").spiel
    voice, bot, rng = named(agent), MCTSBot(TIMED_SIMULATIONS)(spiel, seed), random.Random(seed)
    state, twin, seat = game.sample.copy(), spiel.new_initial_state(), seed % 2
    spent = allowed = 0
    while not state.over:
        started = time.thread_time()
        action = bot.step(twin)
        seconds = time.thread_time() - started
        if state.movers == (seat,):
            view, started = View(state, rng.getrandbits(64), game), time.thread_time()
            action = voice.opinion(view, Budget(ms=1000 * seconds)).action
            spent, allowed = spent + time.thread_time() - started, allowed + seconds
        state.apply(action)
        twin.apply_action(action)
    return {"score": (state.scores[seat] + 1) / 2, "spent": spent, "allowed": allowed}


def play(name, agent, seed):
    """Play one game, in the seat that the seed gives. The "score" is in points, or in chips."""
    if name == "equal-time":
        return play_at_equal_time(agent, seed)
    seat = seed % 2
    if name == "plain-mcts":
        players = [agent, "MCTS@2000"][:: -1 if seat else 1]
        return {"score": (edsgym.play(COMPILED, players, seed=seed).scores[seat] + 1) / 2}
    game = edsgym.make_game(f"openspiel:{name}")
    if game.has_secrets:
        players = [agent, ISMCTSBot(SIMULATIONS)][:: -1 if seat else 1]
        return {"score": edsgym.play(game, players, seed=seed).scores[seat]}
    return play_at_equal_steps(game, agent, seed)


def summary(rows):
    scores = [row["score"] for row in rows]
    error = statistics.pstdev(scores) / len(scores) ** 0.5
    text = f"{statistics.mean(scores):.3f} ± {error:.3f} in {len(scores)} games"
    if all("allowed" in row for row in rows):
        spent, allowed = (statistics.mean(row[key] for row in rows) for key in ("spent", "allowed"))
        over = sum(row["spent"] > row["allowed"] for row in rows)
        text += f", spending {spent:.6g} a game to the bot's {allowed:.6g}, and more in {over}"
    return f"{text}, {sum(row['seconds'] for row in rows):.0f} s"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    parser.add_argument("--games", nargs="+", default=[*BOARDS, "leduc_poker"])
    parser.add_argument("--agents", nargs="+", default=["Council"])
    parser.add_argument("--count", type=int, default=100)
    parser.add_argument("--first-seed", type=int, default=0)
    given = parser.parse_args()
    given.file.touch()
    rows = [json.loads(line) for line in given.file.read_text("utf-8").splitlines()]
    known = {(row["game"], row["agent"], row["seed"]): row for row in rows}
    for name in given.games:
        for agent in given.agents:
            keys = [(name, agent, given.first_seed + run) for run in range(given.count)]
            for key in (key for key in keys if key not in known):
                started = time.process_time()
                row = dict(zip(("game", "agent", "seed"), key, strict=True)) | play(*key)
                known[key] = row = row | {"seconds": time.process_time() - started}
                with given.file.open("a", encoding="utf-8") as file:
                    print(json.dumps(row), file=file)
            print(f"{name}, {agent}: {summary([known[key] for key in keys])}", flush=True)


if __name__ == "__main__":
    main()
