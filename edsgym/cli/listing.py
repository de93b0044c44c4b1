"""List the games and agents, or describe one game."""

import argparse

from edsgym import games
from edsgym.envs import venue
from edsgym.envs.grid_venue import GridVenue
from edsgym.envs.registration import env_id


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("name", nargs="?", metavar="GAME", help="tell how this game is played")


def run(args: argparse.Namespace) -> None:
    if args.name:
        _describe(venue.select([args.name])[0])
        return
    print(f"Grid games, with levels 0 to {games.LEVEL_COUNT - 1} (* deceptive):")
    grids = venue.select(games.NAMES)
    _print_games(grids)
    print(f"  {env_id('VGDL'):24} Your own game and level files.")
    print("\nGrid games for two:")
    _print_games(venue.select(games.FOR_TWO))
    print("\nOther worlds:")
    worlds = venue.select([world for world in venue.WORLDS if world != "grid"])
    _print_games(worlds)
    general = (grids[0].default_agent, *grids[0].default_agents)
    print("\nAgents for any world:\n ", " ".join(general))
    for world in worlds:
        own = [name for name in world.default_agents if name not in general]
        print(f"For {world.name}:\n ", " ".join(own))


def _print_games(venues: list[venue.Venue]) -> None:
    for each in venues:
        mark = "*" if each.name in games.DECEPTIVE else " "
        print(f" {mark}{env_id(each.name):24} {each.description.splitlines()[0]}")


def _describe(chosen: venue.Venue) -> None:
    print(f"{chosen.name}: {chosen.description.strip()}\n")
    print(f"--level sets the {chosen.level_word}:", *(label for label, _ in chosen.setups(None)))
    if isinstance(chosen, GridVenue):
        actions = (f"{index} {action.name}" for index, action in enumerate(chosen.game.actions))
        print("Actions:", ", ".join(actions))
