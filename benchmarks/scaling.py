"""How the grid world's time and memory grow with its size, and whether memory stays flat. Linux.

Each job runs in a new process, so that its peak memory is its own.
"""

import multiprocessing
import resource
import subprocess
import sys
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from statistics import median

import gymnasium as gym
import numpy as np

from edsgym import agents, games, vgdl
from edsgym.envs import speed
from edsgym.envs.single import GameEnv

SECONDS = 0.3
GAMES = ("Butterflies", "Digdug", "Infection")
PILE = """BasicGame
  SpriteSet
    germ > RandomNPC
    source > SpawnPoint stype=germ total={size}
  InteractionSet
    germ wall germ > stepBack
  LevelMapping
    s > source
"""


def peak_megabytes() -> float:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024


def tiled(name: str, times: int) -> GameEnv:
    """Level 0, with copies of it beside and below that have no avatar."""
    game = games.load(name)
    rows, across = game.level(0).rows, 5 if times == 10 else times
    empty = [row.replace("A", ".") for row in rows]
    wide = [row + copy * (across - 1) for row, copy in zip(rows, empty, strict=True)]
    return GameEnv(
        game, level=vgdl.Level((*wide, *[row * across for row in empty] * (times // across - 1)))
    )


def area(name: str, what: str, times: int) -> float:
    env = tiled(name, times)
    env.reset(seed=0)
    if what == "planner's step":
        return 1 / speed.planner_loop(env.state, SECONDS)
    if what == "env.step":
        return 1 / speed.env_steps(env, SECONDS)
    return move_seconds("Council", env, 2000)


def pile(times: int) -> float:
    """Sprites that are born into one walled cell, and whose rule is between any two of them."""
    size = 150 * times
    game = vgdl.Game(vgdl.parse_rules(PILE.format(size=size)))
    state = game.start(vgdl.Level(("wwww", "wswA", "wwww")))
    for _ in range(size):
        state.step(vgdl.Action.NIL)

    def tick() -> int:
        state.copy().step(vgdl.Action.NIL)
        return 1

    return 1 / speed.rate(tick, SECONDS)


def batch(times: int) -> float:
    envs = gym.make_vec("eds/Aliens-v0", 400 * times, threads=1)
    return envs.num_envs / speed.vector_steps(envs, SECONDS)


def move_seconds(agent: str, env: GameEnv, steps: int) -> float:
    player, (observation, _) = agents.make(agent, env, steps=steps, seed=0), env.reset(seed=0)
    moves, started = 0, time.process_time()
    while moves < 10 and not env.state.over:
        observation = env.step(player.predict(observation)[0])[0]
        moves += 1
    return (time.process_time() - started) / moves


def budget(agent: str, times: int) -> float:
    """In a game that no search solves, as Council would then leave its budget unspent."""
    return move_seconds(agent, GameEnv("Whackamole"), 20_000 * times)


def measured(job: Callable[[int], float], times: int) -> tuple[float, float]:
    before = peak_megabytes()
    return job(times), peak_megabytes() - before


def ten_million_steps(share: float, envs: gym.vector.VectorEnv) -> None:
    actions = np.random.default_rng(0).integers(envs.single_action_space.n, size=(97, 64))
    for step in range(int(share * 10_000_000 / 64)):
        envs.step(actions[step % 97])


def flatness(what: str) -> list[float]:
    """Peak memory after a tenth of the work, and after all of it."""
    env = gym.make("eds/Aliens-v0" if what == "steps" else "eds/Crossfire-v0")
    envs, agent = gym.make_vec("eds/Aliens-v0", 64), agents.make("Council", env, steps=50, seed=0)
    env.reset(seed=0)
    envs.reset(seed=0)
    actions, peaks = np.random.default_rng(0).integers(env.action_space.n, size=997).tolist(), []
    for tenth in range(10):
        if what == "vector":
            ten_million_steps(0.1, envs)
        for step in range(1_000_000 if what == "steps" else 0):
            if any(env.step(actions[step % 997])[2:4]):
                env.reset()
        for episode in range(1000 if what == "episodes" else 0):
            observation, _ = env.reset(options={"level": episode % 5})
            for _ in range(3):  # and then it is cut short
                observation = env.step(agent.predict(observation)[0])[0]
        if tenth in (0, 9):
            peaks.append(peak_megabytes())
    return peaks


def import_ms() -> float:
    code = (
        "import time, gymnasium; t = time.perf_counter(); import edsgym;"
        "print(1000 * (time.perf_counter() - t))"
    )
    return median(float(subprocess.check_output([sys.executable, "-c", code])) for _ in range(7))


def main() -> None:
    jobs = {
        **{
            f"level area, {name}, {what}": partial(area, name, what)
            for what in ("planner's step", "env.step", "Council's move")
            for name in GAMES
        },
        "pile of sprites, from 150, a tick": pile,
        "vector batch, from 400": batch,
        **{
            f"budget, from 20,000 steps, {agent}": partial(budget, agent)
            for agent in ("MCTS", "OLETS", "Council")
        },
    }
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload(["edsgym.agents", "edsgym.envs.vector"])
    with ProcessPoolExecutor(1, context, max_tasks_per_child=1) as pool:
        print(f"{'with ten times the':48}time grows  added MB")
        for name, job in jobs.items():
            small, large = (pool.submit(measured, job, times).result() for times in (1, 10))
            print(f"{name:48}{large[0] / small[0]:10.1f}{small[1]:8.1f} to {large[1]:.1f}")
        for what in ("steps", "vector", "episodes"):
            early, late = pool.submit(flatness, what).result()
            print(f"peak memory over {what}: {early:.1f} MB after a tenth, {late:.1f} at the end")
    print(f"import edsgym, after gymnasium: {import_ms():.0f} ms")


if __name__ == "__main__":
    main()
