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

import edsgym
from edsgym.agents import Budget, View
from edsgym.envs.openspiel import ISMCTSBot, MCTSBot
from edsgym.players.parser import named

BOARDS = ["connect_four", "breakthrough(rows=6,columns=6)", "hex(board_size=7)", "othello"]
COMPILED = "compiled_connect_four:CompiledConnectFour"
SIMULATIONS, TIMED_SIMULATIONS, PLAYOUTS = 300, 1000, 5


def bots_steps(state, rng):
    """Estimate the moves that the bot simulates here: each simulation plays the game to its end."""
    moves = 0
    for _ in range(PLAYOUTS):
        trial = state.spiel.clone()
        while not trial.is_terminal():
            trial.apply_action(rng.choice(trial.legal_actions()))
            moves += 1
    return SIMULATIONS * moves // PLAYOUTS


def play_at_equal_time(agent, seed):
    """For each move, the agent has the CPU time that the bot takes in that same position."""
    game, spiel = edsgym.make_game(COMPILED), edsgym.make_game("openspiel:connect_four").spiel
    voice, bot, rng = named(agent), MCTSBot(TIMED_SIMULATIONS)(spiel, seed), random.Random(seed)
    state, twin, seat = game.sample.copy(), spiel.new_initial_state(), seed % 2
    while not state.over:
        started = time.thread_time()
        action = bot.step(twin)
        budget = Budget(ms=1000 * (time.thread_time() - started))
        if state.movers == (seat,):
            action = voice.opinion(View(state, rng.getrandbits(64), game), budget).action
        state.apply(action)
        twin.apply_action(action)
    return (state.scores[seat] + 1) / 2


def play(name, agent, seed):
    """Play one game, in the seat that the seed gives. Return the agent's points, or its chips."""
    if name == "equal-time":
        return play_at_equal_time(agent, seed)
    if name == "plain-mcts":
        players = [agent, "MCTS@2000"][:: -1 if seed % 2 else 1]
        return (edsgym.play(COMPILED, players, seed=seed).scores[seed % 2] + 1) / 2
    game, rng, seat = edsgym.make_game(f"openspiel:{name}"), random.Random(seed), seed % 2
    if game.has_secrets:
        players = [agent, ISMCTSBot(SIMULATIONS)][:: -1 if seat else 1]
        return edsgym.play(game, players, seed=seed).scores[seat]
    voice, bot = named(agent), MCTSBot(SIMULATIONS)(game.spiel, seed)
    state = game.sample.copy()
    while not state.over:
        if state.movers == (seat,):
            view = View(game.forward_model(state, seat), rng.getrandbits(64), game)
            state.apply(voice.opinion(view, Budget(bots_steps(state, rng))).action)
        else:
            state.apply(bot.step(state.spiel))
    return (state.scores[seat] + 1) / 2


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
                row = dict(zip(("game", "agent", "seed"), key, strict=True), score=play(*key))
                known[key] = row = row | {"seconds": time.process_time() - started}
                with given.file.open("a", encoding="utf-8") as file:
                    print(json.dumps(row), file=file)
            scores = [known[key]["score"] for key in keys]
            error = statistics.pstdev(scores) / len(scores) ** 0.5
            seconds = sum(known[key]["seconds"] for key in keys)
            mean = f"{statistics.mean(scores):.3f} ± {error:.3f}"
            print(f"{name}, {agent}: {mean} in {len(scores)} games, {seconds:.0f} s", flush=True)


if __name__ == "__main__":
    main()
