"""Every feature through every interface that users call, on a small and a large game.

Prints microseconds of CPU time for each. `python benchmarks/breadth.py predict render` times only
the rows that have one of those words. A row whose package is not installed is passed over.
"""

import argparse
import itertools
import os
import runpy
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import gymnasium as gym
import numpy as np

import edsgym
from edsgym import agents, wrappers
from edsgym.envs import aec_env, parallel_env, speed
from edsgym.envs.single import GameEnv
from edsgym.envs.vector import VectorGameEnv
from edsgym.registry import env_id

Work = Callable[[], int]  # does something, and says how many times

ROOT = Path(__file__).parents[1]
BATCH, SEEDS = 64, itertools.count()
FOLDER = tempfile.TemporaryDirectory()

# A game is a name, or a name with settings.
GRID, FOR_TWO = ["Bait", "Roguelike"], ["Gemrush", "Shootout"]
TERRITORY, TENNIS = ["Territory", ("Territory", {"players": 14})], ["Tennis"]
PYTHON, OPENSPIEL = ["mine/ConnectFour-v0"], ["openspiel:tic_tac_toe", "openspiel:chess"]
SEVERAL = [*FOR_TWO, *TERRITORY, *TENNIS, *PYTHON, *OPENSPIEL]
ALL, EACH_WORLD = [*GRID, *SEVERAL], [*GRID, "Gemrush", "Territory", *TENNIS, *PYTHON]
FORMS = ["symbolic", "sparse", "full", "inputs", "pixels", "text"]
FOREIGN = ["CartPole-v1", "FrozenLake8x8-v1"]


def once(call: Callable[..., object], *args: object, **kwargs: object) -> Work:
    def work() -> int:
        call(*args, **kwargs)
        return 1

    return work


def make(game, **settings):
    if game.startswith("openspiel:"):
        return GameEnv(game, **settings)
    return gym.make(game if "-v" in game else env_id(game), **settings)


def sampled(space, count=97):
    space.seed(0)
    return [space.sample() for _ in range(count)]


def stepping(env, choose=None, after=None) -> Work:
    """Steps with their resets, which are random unless `choose(observation)` gives them."""
    seen, actions = env.reset(seed=0)[0], itertools.cycle(sampled(env.action_space))
    if hasattr(getattr(env.unwrapped, "game", None), "spiel"):  # where an illegal move loses
        choose = choose or (lambda _: env.unwrapped.state.legal_actions(0)[-1])
    count = 1 if choose or after else 20

    def work() -> int:
        nonlocal seen
        for _ in range(count):
            seen, _, terminated, truncated, _ = env.step(choose(seen) if choose else next(actions))
            if terminated or truncated:
                seen = env.reset()[0]
            if after:
                after()
        return count

    return work


def step(game, wrapper=lambda env: env, **settings) -> Work:
    return stepping(wrapper(make(game, **settings)))


def render(game, **settings) -> Work:
    return stepping(env := make(game, **settings), after=env.render)


def predict(game, agent, wrapper=lambda env: env, **settings) -> Work:
    env = wrapper(make(game, **settings))
    player = agents.make(agent(env) if callable(agent) else agent, env, seed=0)
    return stepping(env, lambda seen: player.predict(seen)[0])


def save_and_restore(game, **settings) -> Work:
    stepping(env := make(game, **settings).unwrapped)()
    return once(lambda: env.restore_state(env.clone_state()))


def vector(game, count=BATCH, agent=None, **settings) -> Work:
    envs = VectorGameEnv(game, count, **settings)
    seen, actions = envs.reset(seed=0)[0], itertools.cycle(sampled(envs.action_space, 19))
    player = agent and agents.make(agent(envs) if callable(agent) else agent, envs, seed=0)

    def work() -> int:
        nonlocal seen
        seen = envs.step(player.predict(seen)[0] if player else next(actions))[0]
        return count

    return work


def vec_env(game, **settings) -> Work:
    (envs := edsgym.sb3.make_vec_env(game, BATCH, seed=0, **settings)).reset()
    moves = np.array(sampled(envs.action_space, 19 * BATCH))
    actions = itertools.cycle(np.split(moves, 19))
    return lambda: len(envs.step(next(actions))[1])


def parallel(game, **settings) -> Work:
    (env := parallel_env(game, **settings)).reset(seed=0)
    actions = sampled(env.action_space("player_0"), 97 * env.max_num_agents)
    plies = [dict(zip(env.possible_agents, actions[n::97], strict=True)) for n in range(97)]

    def work() -> int:
        for ply in plies:
            env.step(ply)
            if not env.agents:
                env.reset()
        return len(plies)

    return work


def aec(game, **settings) -> Work:
    env = aec_env(game, **settings)
    actions = itertools.cycle(sampled(env.action_space("player_0")))

    def work() -> int:
        env.reset(seed=next(SEEDS))
        count = 0
        for _ in env.agent_iter(200):
            _, _, terminated, truncated, _ = env.last()
            env.step(None if terminated or truncated else next(actions))
            count += 1
        return count

    return work


def play(game, **settings) -> Work:
    return lambda: len(edsgym.play(game, "Random", seed=next(SEEDS), **settings).actions)


def film(game, suffix, **settings) -> Work:
    """Up to 20 plies of an episode."""
    episode = edsgym.play(game, "Random", seed=0, **settings)
    for name in ("movers", "actions", "opinions", "reasons"):
        del getattr(episode, name)[20:]
    del episode.states[21:]
    frames = sum(1 for _ in episode.frames())
    return lambda: episode.save(Path(FOLDER.name, f"episode.{suffix}")) or frames


def network(env):
    """Random weights, in the trainer's usual widths."""
    from edsgym._core.network.inference import action_count

    game, rng = env.unwrapped.game, np.random.default_rng(0)
    encoder = game.engine_part.encoder()
    sizes = [encoder.size, 128, 64, action_count(game.forward_model(game.sample, 0)) + 1]
    layers = [(rng.normal(0, 0.1, (m, n)), np.zeros(n)) for m, n in itertools.pairwise(sizes)]
    return agents.Network(layers, encoder.settings, 0.99, 0.1)


class Script:
    def act(self, state, player):
        return state.legal_actions(player)[0]


class Model:
    def __init__(self, env):
        self.action = sampled(env.action_space, 1)[0]

    def predict(self, observation):
        return self.action, None


def voice(view, budget):
    return view.choice(view.actions)


def language_model(env):
    """No reply is valid, so each move is one question and then a random action."""
    return agents.LanguageModel(lambda messages: "", retries=0)


def solve(game, **settings) -> Work:
    return once(agents.solve, edsgym.make_game(game, **settings).sample)


def tournament(game, **settings) -> Work:
    def work() -> int:
        folder, games = Path(FOLDER.name, str(next(SEEDS))), edsgym.make_game(game, **settings)
        edsgym.tournament.run(
            folder, ["Random"], games, levels=[0], runs=50, workers=0, progress=False
        )
        return 50

    return work


def command(*words) -> Work:
    return once(subprocess.run, [sys.executable, *words], check=True, capture_output=True)


ROWS: dict[str, tuple[Callable[..., Work], list]] = {
    "gym.make and the first reset": (lambda g, **s: once(lambda: make(g, **s).reset()), ALL),
    "make_vec of 64 and the first reset": (
        lambda g, **s: once(lambda: VectorGameEnv(g, BATCH, **s).reset()), EACH_WORLD,
    ),
    "reset": (lambda g, **s: once(make(g, **s).reset), ALL),
    "reset with a seed": (lambda g, **s: once(make(g, **s).reset, seed=0), EACH_WORLD),
    "reset to a generated level": (lambda g: once(make(g, level="generated").reset), GRID),
    "step": (step, [*ALL, *FOREIGN]),
    "step, radius=5": (partial(step, radius=5), GRID),
    **{
        f"step, {form}": (partial(step, observation=form), GRID)
        for form in FORMS
    },
    "step, with a time limit": (partial(step, max_episode_steps=50), GRID),
    "step, wrappers.Pixels": (partial(step, wrapper=wrappers.Pixels), EACH_WORLD),
    "step, wrappers.UniformInfo": (partial(step, wrapper=wrappers.UniformInfo), EACH_WORLD),
    "step, against a script": (partial(step, opponent=Script()), SEVERAL),
    "step and render, rgb_array": (partial(render, render_mode="rgb_array"), ALL),
    "step and render, ansi": (partial(render, render_mode="ansi"), ALL),
    "save and restore": (save_and_restore, ALL),
    "save and restore, against a script": (partial(save_and_restore, opponent=Script()), SEVERAL),
    **{
        f"save and restore, against {name}": (
            partial(save_and_restore, opponent=f"{name}@20"), FOR_TWO,
        )
        for name in ("MCTS", "Council")
    },
    "vector of 64, a game's step": (vector, [*GRID, *FOR_TWO, *TERRITORY, *TENNIS, *PYTHON]),
    "vector of 8, a game's step": (partial(vector, count=8), EACH_WORLD),
    **{
        f"vector of 64, {form}": (partial(vector, observation=form), GRID)
        for form in FORMS
    },
    "vector of 64, copy=False": (partial(vector, copy=False), EACH_WORLD),
    "vector of 64, generated levels": (partial(vector, level="generated"), GRID),
    "SB3's VecEnv of 64, a game's step": (vec_env, EACH_WORLD),
    "PettingZoo parallel step": (parallel, [*FOR_TWO, *TERRITORY, *TENNIS, *PYTHON]),
    "PettingZoo AEC last and step": (aec, [*FOR_TWO, *TERRITORY, *TENNIS, *PYTHON]),
    "predict and step, Random": (partial(predict, agent="Random"), ALL),
    "predict and step, Random on 64": (partial(vector, agent="Random"), EACH_WORLD),
    "predict and step, a script": (partial(predict, agent=Script()), EACH_WORLD),
    "predict and step, a voice": (partial(predict, agent=lambda _: voice), EACH_WORLD),
    "predict and step, a model": (partial(predict, agent=Model), EACH_WORLD),
    "predict and step, a language model": (partial(predict, agent=language_model), EACH_WORLD),
    "predict and step, a network": (partial(predict, agent=network), EACH_WORLD),
    "predict and step, a network on 64": (partial(vector, agent=network), EACH_WORLD),
    "predict and step, MCTS@100": (partial(predict, agent="MCTS@100"), [*EACH_WORLD, *OPENSPIEL]),
    "predict and step, Council@100": (partial(predict, agent="Council@100"), EACH_WORLD),
    "predict and step, Plannable MCTS@100": (
        partial(predict, agent="MCTS@100", wrapper=wrappers.Plannable), FOREIGN,
    ),
    "predict and step, Swarm": (partial(predict, agent="Swarm"), TERRITORY),
    "predict and step, a case base": (partial(predict, agent="CaseBased"), TENNIS),
    "play, a ply of Random": (play, ALL),
    "tennis.play, a set": (lambda _: once(edsgym.envs.tennis.play, "Attacker", "Grinder"), TENNIS),
    "episode as a viewer, a frame": (partial(film, suffix="html"), EACH_WORLD),
    "episode as a GIF, a frame": (partial(film, suffix="gif"), EACH_WORLD),
    "solve, a level": (solve, ["Bait", "Sokoban"]),
    "tournament, a game of Random": (tournament, GRID),
    "start of Python": (lambda module: command("-c", f"import {module}"), ["gymnasium", "edsgym"]),
    "start of a command": (
        lambda line: command("-m", "edsgym", *line.split()), ["--help", "run Bait --agent Random"],
    ),
}  # fmt: skip


def cpu_time() -> float:
    """With that of the commands that have ended."""
    return time.process_time() + os.times().children_user + os.times().children_system


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("words", nargs="*", default=[""], help="of the rows to time")
    parser.add_argument("--games", nargs="+", help="in place of each row's own")
    parser.add_argument("--seconds", type=float, default=0.12, help="for each figure")
    args = parser.parse_args()
    runpy.run_path(str(ROOT / "examples" / "connect_four.py"))
    for row, (prepare, games) in ROWS.items():
        if not any(word in row for word in args.words):
            continue
        figures = []
        for game in args.games or games:
            name, settings = (game, {}) if isinstance(game, str) else game
            try:
                cost = 1e6 / speed.rate(prepare(name, **settings), args.seconds, cpu_time)
            except ImportError:
                continue
            label = " ".join([name.split(":")[-1].split("/")[-1], *map(str, settings.values())])
            figures.append(f"{label.removesuffix('-v0')} {cost:,.{(cost < 100) + (cost < 1)}f}")
        print(f"{row:38} {'; '.join(figures)}", flush=True)


if __name__ == "__main__":
    main()
