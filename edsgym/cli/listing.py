"""List the games and agents, or describe one game."""

import argparse

from edsgym import agents, games
from edsgym.envs.registration import env_id


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("name", nargs="?", metavar="GAME", help="tell how this game is played")


def run(args: argparse.Namespace) -> None:
    if args.name:
        game = games.load(args.name)
        print(f"{env_id(game.name)}: {game.description}")
        print("Actions:", ", ".join(f"{n} {action.name}" for n, action in enumerate(game.actions)))
        return
    print(f"Grid games, with levels 0 to {games.LEVEL_COUNT - 1} (* deceptive):")
    for name in games.NAMES:
        mark = "*" if name in games.DECEPTIVE else " "
        print(f" {mark}{env_id(name):24} {games.load(name).description.splitlines()[0]}")
    print(f"  {env_id('VGDL'):24} Your own game and level files.")
    print("\nAgents:\n ", " ".join(agents.NAMES))
