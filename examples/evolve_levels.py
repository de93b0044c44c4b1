"""Evolves levels for a game of one's own: those that can be won, and that a weak agent loses.

Give the number of generations as an argument. The default only shows that it runs.
"""

import random
import sys

import gymnasium as gym

from edsgym import agents, vgdl

RULES = """
BasicGame
  SpriteSet
    pit > Immovable
    exit > Door
    crate > Passive
  LevelMapping
    . >
    o > pit
    x > exit
    c > crate
  InteractionSet
    avatar wall > stepBack
    crate avatar > bounceForward
    crate wall crate exit > undoAll
    crate pit > killBoth scoreChange=1
    avatar pit > killSprite
    exit avatar > killSprite
  TerminationSet
    SpriteCounter stype=avatar win=False
    SpriteCounter stype=exit win=True
    Timeout limit=150 win=False
"""
FIRST = ["wwwwwwww", "wA.....w", "w.c.c..w", "w......w", "w....oow", "w....oxw", "wwwwwwww"]
game, rng = vgdl.Game(vgdl.parse_rules(RULES), "Pits"), random.Random(0)


def mutated(level: vgdl.Level) -> vgdl.Level:
    rows = [list(row) for row in level.rows]
    for _ in range(2):
        y, x = rng.randrange(1, level.height - 1), rng.randrange(1, level.width - 1)
        if rows[y][x] not in "Ax":
            rows[y][x] = rng.choice("...wwoc")
    return vgdl.Level(map("".join, rows))


def weak_agent_wins(level: vgdl.Level) -> bool:
    env = gym.make("eds/VGDL-v0", game=game, level=level)
    agent = agents.make("MCTS", env, steps=50, seed=0)
    observation, info = env.reset(seed=0)
    while "outcome" not in info:
        observation, *_, info = env.step(agent.predict(observation)[0])
    return info["outcome"] == "win"


def fitness(level: vgdl.Level) -> tuple[bool, int] | None:
    """Whether the weak agent loses, and the length of a win; None if no win is found."""
    moves = agents.solve(game.start(level), seconds=0.1).moves
    return None if moves is None else (not weak_agent_wins(level), len(moves))


first = vgdl.Level(FIRST)
population = {first: fitness(first)}
for _ in range(int(sys.argv[1]) if len(sys.argv) > 1 else 8):
    for child in [mutated(rng.choice(list(population))) for _ in range(10)]:
        if child not in population and (found := fitness(child)):
            population[child] = found
    population = dict(sorted(population.items(), key=lambda pair: pair[1], reverse=True)[:5])
for level, (is_hard, length) in population.items():
    if is_hard:
        print(f"; won in {length} moves, and lost by MCTS", *level.rows, sep="\n")
