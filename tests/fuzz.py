"""Feeds the parsers invented and damaged files, and plays what they accept.

Any error but `VGDLError` or `CrowdingError` is a fault, and so is a case that takes more than a
minute. Each case is made from its number alone: `--first N --cases 1 --show` repeats one.
docs/architecture.md tells how to run it under AddressSanitizer.
"""

import argparse
import contextlib
import faulthandler
import itertools
import pickle
import random
import re
import time
import warnings
from collections import Counter
from enum import Enum
from pathlib import Path

from edsgym import agents, games, vgdl
from edsgym.envs.single import GameEnv
from edsgym.vgdl import vocabulary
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
        with warnings.catch_warnings(action="ignore", category=vgdl.VGDLWarning):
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
    name = rng.choice(["OSLA", "BestFour", "MCTS", "Council"])
    agent = agents.make(name, env, steps=500 if name == "Council" else 20, seed=number)
    while not twin.over and twin.tick < 60 and len(twin.sprites()) < CROWD:
        moves = rng.choices(list(vgdl.Action), k=game.players)
        if twin.tick % 20 == 1 or (name == "Council" and twin.tick < 5):
            agent.predict(observation)
        observation, *_ = env.step(moves if game.players > 1 else moves[0])
        twin = pickle.loads(pickle.dumps(twin)) if twin.tick == 5 else twin.copy()
        twin.step(*moves)
    assert (twin.sprites(), twin.players) == (env.state.sprites(), env.state.players)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--folder", type=Path, help="more games to damage, at any depth")
    parser.add_argument("--seconds", type=float, default=60)
    parser.add_argument("--first", type=int, default=0)
    parser.add_argument("--cases", type=int)
    parser.add_argument("--show", action="store_true", help="print each case's files")
    args = parser.parse_args()
    real, counts, started = samples(args.folder), Counter(), time.process_time()
    for number in itertools.islice(itertools.count(args.first), args.cases):
        print(f"\rcase {number}", end="", flush=True)  # so that a crash leaves its number
        if args.show:
            print("", *files(number, real), sep="\n")
        faulthandler.dump_traceback_later(60, exit=True)
        ticks = run_case(number, real)
        counts.update(cases=1, accepted=int(ticks is not None), ticks=ticks or 0)
        if time.process_time() - started > args.seconds:
            break
    print(f"\nNo fault: {dict(counts)}")


if __name__ == "__main__":
    main()
