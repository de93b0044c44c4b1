"""Feeds the parsers invented and damaged files, and plays what they accept.

Any error but `VGDLError` or `CrowdingError` is a fault, and so is a case that takes more than a
minute. Each case is made from its number alone: `--first N --cases 1 --show` repeats one.
It also damages a file of levels, a network's file and an agent's text. The last two may raise what
the command line reports in one line: `ValueError` or `OSError`. Then it steps a batch of invented
games, searches an invented world, and trains if Torch is there. `--only` picks some of these kinds.
docs/architecture.md tells how to run it under AddressSanitizer.
"""

import argparse
import contextlib
import faulthandler
import importlib.util
import inspect
import io
import itertools
import json
import pickle
import random
import re
import tempfile
import time
import warnings
from collections import Counter
from enum import Enum
from pathlib import Path

import gymnasium as gym
import numpy as np
from gymnasium.vector import AutoresetMode
from solved_games import Small, World
from worlds import same, sampled

import edsgym
from edsgym import agents, games, vgdl
from edsgym._core.network.inference import action_count
from edsgym.agents.named import CATALOGUE, NAMES
from edsgym.envs.single import GameEnv
from edsgym.players.parser import Entrant, named
from edsgym.train_config import Config
from edsgym.vgdl import vocabulary
from edsgym.vgdl.coverage import Coverage
from edsgym.vgdl.parameters import parameters_of
from edsgym.vgdl.sprites import MovingAvatar

AVATARS = [cls for cls in vocabulary.SPRITE_CLASSES.values() if issubclass(cls, MovingAvatar)]
OTHERS = [cls for cls in vocabulary.SPRITE_CLASSES.values() if cls not in AVATARS]
WORDS = sorted({*vocabulary.SPRITE_CLASSES, *vocabulary.EFFECTS, *vocabulary.TERMINATIONS})
NOISE = [*"\t\n\r >=#,:-.\0\ufeff\u2028é", "EOS", "TIME", "nan", "inf", "1e99", "9" * 30, "-1", "0"]
CROWD = (
    3000  # sprites; the moves of a case stop here, so that crowded ones do not take all the time
)


FORMS = ("planes", "planes", "full", "sparse", "text")
BOARDS = ["#####\n#@$.#\n#####", "  ####\n###  #\n#+*$ #\n#-_  #\n######"]
BETWEEN = ["\n\n", "\n; 1\n", "\n\nTitle: a $5 box\n\n", "\n# 2\n\n", "\r\n\r\n", "\n"]
LEVEL_NOISE = [*NOISE, *"#@+$*._;Aw", "\nLevelMapping\n", "\nLevelDescription\n", "#" * 300]
ODD = [None, True, -1, 0, 1, 2, 0.5, 2**31, 10**30, 10**400, 1e999, "", "x", [], [[]], [0.5], {}]
WORLDS = ("eds/Aliens-v0", "eds/Gemrush-v0", "eds/Territory-v0", "eds/Tennis-v0")
AGENTS = [
    "MCTS(WMH, depth=20, exploration=1.4)",
    "mine=RHEA(EMH, depth=5, population=4)@500",
    "Ensemble([OLETS(WMH), Seeker], diplomatic)@2.5ms",
    "Ensemble([Solver, Scout, RS], most_confident, InTurn([1, 0.2, 0.5]), name='Three')",
    "Ensemble([Occasional(Scout, longest=15), Rationed(OSLA, 0.5)], Consensus(by_rank))",
    "Ensemble([Survivor(depth=10, tolerance=0.02), MCTS], arbitrator=Bandit(1, 2))",
    "Swarm(negotiation=False)",
    "OLETS:published",
]


def samples(folder=None):
    """The text of real games, each with that of a level."""
    built_in = map(games.load, games.BUILT_IN)
    found = [(vgdl.write_rules(game.rules), "\n".join(game.level(0).rows)) for game in built_in]
    for level in sorted(folder.rglob("*_lvl0.txt")) if folder else ():
        game = level.with_name(level.name.replace("_lvl0", ""))
        if game.exists():
            found.append((game.read_text("utf-8"), level.read_text("utf-8")))
    return found


def value(rng, parameter, names):
    if parameter.names:
        return ",".join(rng.choices(names, k=rng.choice([1, 1, min(parameter.most, 3)])))
    if parameter.vgdl_name == "ftype":
        return rng.choice(list(vocabulary.EFFECTS))
    if issubclass(parameter.type, Enum):
        return rng.choice(list(parameter.type.__members__))
    if parameter.type in (bool, str):
        return rng.choice(["True", "False"])
    low, high = (parameter.bounds.low, parameter.bounds.high) if parameter.bounds else (-9, 9)
    number = rng.choice([low, high, 0, 0.1, 0.5, 1, 1, 1, 2, 3, 5, -1])
    return str(parameter.type(min(max(number, low), high)))


def settings(rng, cls, names, chance):
    chosen = (p for p in parameters_of(cls) if p.required or rng.random() < chance)
    return " ".join(f"{each.vgdl_name}={value(rng, each, names)}" for each in chosen)


def invented(rng):
    """Any classes and effects, in any company, with values at the ends of their ranges."""
    players, chance = rng.choice([1, 1, 2]), rng.choice([0.03, 0.1, 0.3])
    things = [*"abcde"[: rng.randint(1, 5)]]
    names = [*things, *"PQ"[:players], "wall"]
    lines = [
        f"BasicGame no_players={players} no_counters=4 square_size={rng.choice([0, 1, 7, 1000])}"
    ]
    lines += ["  SpriteSet"]
    for name in names[:-1]:
        cls = rng.choice(OTHERS if name in things else AVATARS)
        lines += [f"    {name} > {cls.__name__} {settings(rng, cls, names, chance)}"]
    lines += ["  InteractionSet"]
    for word, cls in rng.choices(list(vocabulary.EFFECTS.items()), k=rng.randint(0, 7)):
        second = rng.choice([*names, *names, *names, "EOS", "TIME"])
        extra = "timer=2 repeating=True" if second == "TIME" else ""
        if word == "addTimer":
            extra = f"ftype=killAll stype={rng.choice(names)}"
        lines += [
            f"    {rng.choice(names)} {second} > {word} {settings(rng, cls, names, chance)} {extra}"
        ]
    lines += ["  TerminationSet"]
    for word, cls in rng.choices(list(vocabulary.TERMINATIONS.items()), k=rng.randint(0, 1)):
        lines += [f"    {word} {settings(rng, cls, names, chance)}"]
    lines += ["  LevelMapping", "    . >", f"    * > {' '.join(things)}"]
    lines += [f"    {name} > {name}" for name in names[:-1]]
    width, height = rng.randint(2, 7), rng.randint(1, 6)
    cells = rng.choices([*things, *"..w*"], k=width * height - players) + list("PQ"[:players])
    rng.shuffle(cells)
    rows = ("".join(cells[start : start + width]) for start in range(0, len(cells), width))
    return "\n".join(lines), "\n".join(rows)


def damaged(rng, text):
    pieces = re.split(r"(\w+)", text)
    for _ in range(rng.choice([0, 1, 1, 2, 5])):
        place = rng.randrange(len(pieces))
        pieces[place] = rng.choice(
            ["", rng.choice(NOISE), rng.choice(WORDS), rng.choice(pieces), pieces[place] * 2]
        )
    return "".join(pieces)


def files(number, real):
    rng = random.Random(number)
    game, level = invented(rng) if number % 3 else rng.choice(real)
    if number % 3 < 2:
        return (damaged(rng, game), level) if rng.random() < 0.7 else (game, damaged(rng, level))
    return game, level


def run_case(number, real):
    """The number of ticks played, or None if the files were refused."""
    game_text, level_text = files(number, real)
    try:
        with quiet():
            game, level = vgdl.Game(vgdl.parse_rules(game_text)), vgdl.parse_level(level_text)
        form = FORMS[number // 4 % len(FORMS)]
        env = GameEnv(game, level=level, radius=number % 4 or None, observation=form, capacity=9999)
    except vgdl.VGDLError:
        return None
    with contextlib.suppress(vgdl.CrowdingError):
        play(env, number)
    return env.state.tick


def play(env, number):
    game, rng = env.game, random.Random(number)
    observation, _ = env.reset(seed=number)
    assert observation in env.observation_space
    assert env.describe_rules()
    twin = env.clone_state()
    coverage = Coverage(twin)
    name = rng.choice(["OSLA", "BestFour", "MCTS", "Council"])
    agent = agents.make(name, env, steps=500 if name == "Council" else 20, seed=number)
    while not twin.over and twin.tick < 60 and len(twin.sprites()) < CROWD:
        moves = rng.choices(list(vgdl.Action), k=game.players)
        if twin.tick % 20 == 1 or (name == "Council" and twin.tick < 5):
            agent.predict(observation)
            assert vgdl.trace(twin, *moves)
        observation, *_ = env.step(moves if game.players > 1 else moves[0])
        twin = pickle.loads(pickle.dumps(twin)) if twin.tick == 5 else twin.copy()
        twin.step(*moves)
        coverage.state.step(*moves)
    for each in (twin, coverage.state):
        assert (each.sprites(), each.players) == (env.state.sprites(), env.state.players)
    assert all([*coverage.untouched(), *coverage.unfired()])


def mutated(rng, whole, noise):
    """Text or bytes, with stretches dropped, repeated or replaced."""
    for _ in range(rng.choice([0, 1, 1, 2, 5])):
        start = rng.randint(0, len(whole))
        end = start + rng.choice([0, 1, 1, 1, 4, rng.randint(0, len(whole))])
        new = rng.choice([whole[:0], whole[start:end] * 2, rng.choice(noise), rng.choice(noise)])
        whole = whole[:start] + new + whole[end:]
    return whole


def level_file(number):
    """The name of a game, and the bytes of a file of levels for it."""
    rng = random.Random(number)
    name = rng.choice(["sokoban", rng.choice(list(games.BUILT_IN))])
    levels = BOARDS if name == "sokoban" else ["\n".join(games.load(name).level(0).rows)]
    text = rng.choice(BETWEEN).join(rng.choices(levels, k=rng.randint(1, 3)))
    return name, mutated(rng, text, LEVEL_NOISE).encode(rng.choice(["utf-8"] * 19 + ["utf-16"]))


def run_levels(number, folder):
    """Whether the input was accepted, as for the next two."""
    name, data = level_file(number)
    (path := folder / "levels.txt").write_bytes(data)
    try:
        with quiet():
            envs = [GameEnv(name, level=level) for level in vgdl.load_levels(path)]
    except vgdl.VGDLError:
        return False
    for env in envs:
        assert env.reset(seed=number)[0] in env.observation_space
    return True


def network_file(number):
    """A world and a network. Checksums catch damaged bytes, so most cases damage a part."""
    rng = random.Random(number)
    game = edsgym.make_game(world := rng.choice(WORLDS))
    encoder, outputs = (
        game.engine_part.encoder(),
        action_count(game.forward_model(game.sample, 0)) + 1,
    )
    header = {"format": "edsgym network", "version": 1, "layers": 2, "discount": 0.9}
    header |= {"score_weight": 0.1, "observation": dict(encoder.settings)}
    shapes = {"weights0": (encoder.size, 2), "biases0": 2, "weights1": (2, outputs)}
    arrays = {name: np.ones(shape) for name, shape in (shapes | {"biases1": outputs}).items()}
    part = rng.choice([header, header["observation"], arrays, {}])
    if part:
        old = part.pop(key := rng.choice(list(part)))
        if part is arrays:
            odd = [old.T, old[1:], old[:0], old[None], old.sum(), old * np.nan, old * 3e38]
            odd += [old * 1e300, *[old.astype(kind) for kind in "?cDOUV"]]
        if rng.random() < 0.9:
            part[key] = rng.choice(odd if part is arrays else ODD)
    np.savez(
        file := io.BytesIO(), header=np.frombuffer(json.dumps(header).encode(), "u1"), **arrays
    )
    data = file.getvalue()
    return world, data if part else mutated(rng, data, [b"\0", b"\xff", b"\xff" * 4, b"PK"])


def run_network(number, folder):
    world, data = network_file(number)
    (path := folder / "damaged.net").write_bytes(data)
    return plays(world, str(path), number)


def agent_text(number):
    """A world, and an agent as it is typed after `--agent`."""
    rng = random.Random(number)

    def setting():
        return rng.choice(
            [repr(rng.choice(ODD)).replace("inf", "1e999"), rng.choice([*CATALOGUE.makers])]
        )

    text = rng.choice(AGENTS)
    if number % 3 == 0:
        text = mutated(rng, text, [*NOISE, *"()[]'@*", "[" * 300, "-" * 1500, "**", "\udcff"])
    elif number % 3 == 1:
        found = rng.choice(list(re.finditer(r"[\w.]+", text)))
        text = text[: found.start()] + setting() + text[found.end() :]
    else:
        name = rng.choice([rng.choice(NAMES), rng.choice([*CATALOGUE.makers])])
        takes = [
            key
            for key in inspect.signature(CATALOGUE.makers[name]).parameters
            if rng.random() < 0.4
        ]
        text = f"{name}({', '.join(f'{key}={setting()}' for key in takes)})"
    return rng.choice([WORLDS[0], *WORLDS]), text


def run_agent(number, folder):
    with contextlib.chdir(folder):  # some texts name files
        return plays(*agent_text(number), number)


def plays(world, text, number):
    """As `edsgym run` does, but on a small budget, whatever the text asks for."""
    env = GameEnv(world)
    observation, _ = env.reset(seed=number)
    try:
        given = Entrant.of(text)
        assert isinstance(given.name, str)
        agent = agents.make(given.loaded(env.game.name).player, env, steps=20, seed=number)
        action = agent.predict(observation)[0]
    except (ValueError, OSError):
        return False
    env.step(action)
    return True


def playable(rng):
    """The text of an invented game that the parser accepts, and of two levels of it."""
    while True:
        game, level = invented(rng)
        with contextlib.suppress(vgdl.VGDLError), quiet():
            vgdl.Game(vgdl.parse_rules(game)).start(vgdl.parse_level(level))
            return game, level, "\n".join(map("".join, zip(*level.split(), strict=True)))


def parsed(game, *levels):
    return {"game": vgdl.Game(vgdl.parse_rules(game)), "level": [*map(vgdl.parse_level, levels)]}


def quiet():
    return warnings.catch_warnings(action="ignore", category=vgdl.VGDLWarning)


def batch_settings(number):
    """Files, the settings of each environment, and those of the vector."""
    rng = random.Random(number)
    form = rng.choice(["planes", "symbolic", "pixels", "sparse", "full", "inputs"])
    single = {"observation": form, "render_mode": "rgb_array", "radius": rng.choice([None, 1, 9])}
    single |= {"cell_size": rng.choice([None, 1, 3, 17]), "shared": rng.random() < 0.2}
    single |= {"capacity": 9999} if form in ("sparse", "full") else {}
    vector = {"num_envs": rng.choice([1, 3, 10]), "threads": rng.choice([1, 2])}
    vector |= {"copy": rng.random() < 0.5, "autoreset_mode": rng.choice(["NextStep", "SameStep"])}
    return playable(rng), single | {"max_episode_steps": rng.choice([1, 7, 99])}, vector


def run_batch(number, folder):
    """A compiled batch gives what single environments do. False if its games got too crowded."""
    texts, single, vector = batch_settings(number)
    count, mode = vector["num_envs"], AutoresetMode(vector["autoreset_mode"])
    with contextlib.suppress(vgdl.CrowdingError), quiet():
        ours = gym.make_vec("eds/VGDL-v0", **parsed(*texts), **single, **vector)
        theirs = gym.make_vec(
            "eds/VGDL-v0", count, "sync", {"autoreset_mode": mode}, **parsed(*texts), **single
        )
        with contextlib.closing(ours):
            assert same(ours.reset(seed=number), theirs.reset(seed=number))
            for actions in sampled(ours.action_space, 25, number):
                assert same(ours.step(actions), theirs.step(actions))
                if any(len(env.state.sprites()) > CROWD // 10 for env in ours.envs):
                    break
            assert same(ours.render()[0], theirs.render()[0])
        return True
    return False


class Invented(Small):
    """A world in which each position's movers, moves and scores are drawn from its number."""

    def __init__(self, players, actions, positions, length, stake, together, chance, secret):
        self.players, self.actions, self.positions = players, actions, positions
        self.length, self.stake = length, stake
        self.together, self.chance, self.secret = together, chance, secret
        self.outcomes, self.scores = (None,) * players, (0.0,) * players
        self.position = self.luck = self.turn = 0

    def draw(self, *causes):
        return hash((self.position, self.positions, *causes)) >> 8

    def legal_actions(self, player):
        step = 1 + self.draw(player) % self.actions
        return range(self.draw(player, 1) % step, self.actions, step)

    def play(self, *actions):
        self.luck = hash((self.luck, 1)) if self.chance else self.luck
        self.position = self.draw(self.luck % 3, *actions) % self.positions
        seats = range(self.players)
        self.scores = tuple(self.scores[n] + self.stake * (self.draw(n, 2) % 3 - 1) for n in seats)
        self.turn = (self.turn + (self.tick % 2 or self.draw(4) % 2)) % self.players
        joins = [self.together and self.draw(n, 3) % 2 for n in seats]
        self.movers = tuple(n for n in seats if n == self.turn or joins[n])
        if self.tick >= self.length or self.draw(5) % self.length == 1:
            self.movers = ()
            self.outcomes = tuple(("win", "loss", "draw")[self.draw(n, 6) % 3] for n in seats)

    def copy(self, seed=None):
        twin = super().copy()
        twin.luck = seed if self.chance and seed is not None else self.luck
        return twin

    def seen_by(self, player, seed=None):
        twin = self.copy(seed)
        twin.luck = (seed or 0) if self.secret else twin.luck
        return twin

    def key(self):
        return self.position, self.turn, self.scores, self.over, self.luck % 3 * self.secret


def world_settings(number):
    """Those of an `Invented` world, and a planner with its budget."""
    rng = random.Random(number)
    sizes = [1, 2, 2, 3, 8], [1, 2, 3, 9, 200], [2, 30, 10**9], [1, 4, 30, 10**4]
    world = [*map(rng.choice, sizes), rng.choice([0, 0, 1, 1e-300, 1e30, 1e300])]
    world += [rng.random() < 0.3 for _ in range(3)]
    name = rng.choice(["Council", "Council", "MCTS", "Strategist", "Duelist", "OLETS"])
    return world, name, rng.choice([1, 2, 30, 300, 1000 // world[0]])


def run_world(number, folder):
    """Each seat keeps its planner, and so its tree. The world refuses an illegal move."""
    world, name, steps = world_settings(number)
    state = Invented(*world)
    game, voices = World(state, state.actions), [named(name) for _ in state.outcomes]
    while not state.over and state.tick < 4:
        views = [agents.View(game.forward_model(state, n), number, game) for n in state.movers]
        seated = zip(state.movers, views, strict=True)
        moves = [voices[n].opinion(view, agents.Budget(steps)).action for n, view in seated]
        state = state.copy()
        state.apply(*moves)
    return True


def training_settings(number):
    """Files, and the settings of a `Trainer`."""
    rng = random.Random(number)
    widths = tuple(rng.choices([2, 5, 32, 33], k=rng.choice([1, 2, 7])))
    config = Config(widths, *(rng.choice([1, 3, 16]) for _ in range(3)), starts=rng.choice([0, 1]))
    settings = {"objective": rng.choice(["win", "score"]), "workers": rng.choice([0, 2])}
    if teacher := rng.choice([None, None, "search", "OSLA"]):
        settings |= {"teacher": teacher, "teacher_steps": 5}
    game, *levels = playable(rng)
    # A lesson may last a whole episode, in which a game can fill up with sprites.
    game = game.replace(
        "TerminationSet", f"TerminationSet\n    Timeout limit=9 win={number % 2 > 0}"
    )
    return (game, *levels), settings | {"config": config, "timesteps": 8 * config.envs**2 + 20}


def run_training(number, folder):
    """The network must then play. False if its games got too crowded."""
    from edsgym.learning import train

    texts, settings = training_settings(number)
    with contextlib.suppress(vgdl.CrowdingError), quiet():
        env = GameEnv("eds/VGDL-v0", **parsed(*texts))
        network = train(env.game, **settings, seed=number, progress=False)
        observation, _ = env.reset(seed=number)
        env.step(agents.make(agents.PUCT(network), env, steps=20).predict(observation)[0])
        return True
    return False


PLAYS = {"batches": (batch_settings, run_batch), "worlds": (world_settings, run_world)}
if importlib.util.find_spec("torch"):
    PLAYS["training"] = (training_settings, run_training)
READERS = {
    "levels": (level_file, run_levels),
    "networks": (network_file, run_network),
    "agents": (agent_text, run_agent),
}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--folder", type=Path, help="more games to damage, at any depth")
    parser.add_argument("--seconds", type=float, default=60)
    parser.add_argument("--first", type=int, default=0)
    parser.add_argument("--cases", type=int)
    parser.add_argument("--show", action="store_true", help="print each case's files")
    kinds = ["games", *READERS, *PLAYS]
    parser.add_argument("--only", nargs="+", choices=kinds, default=kinds, help="kinds of case")
    args = parser.parse_args()
    real, counts, started = samples(args.folder), Counter(), time.process_time()
    for number in itertools.islice(itertools.count(args.first), args.cases):
        print(f"\rcase {number}", end="", flush=True)  # so that a crash leaves its number
        faulthandler.dump_traceback_later(60, exit=True)
        counts.update(cases=1)
        if "games" in args.only:
            if args.show:
                print("", *files(number, real), sep="\n")
            ticks = run_case(number, real)
            counts.update(accepted=int(ticks is not None), ticks=ticks or 0)
        for kind, (make, run) in (READERS | PLAYS).items():
            if kind in args.only:
                if args.show:
                    print("", ascii(make(number)), sep="\n")
                with tempfile.TemporaryDirectory() as folder:
                    counts[f"{kind} accepted"] += run(number, Path(folder))
        if time.process_time() - started > args.seconds:
            break
    print(f"\nNo fault: {dict(counts)}")


if __name__ == "__main__":
    main()
