"""List the games and agents, or describe one game."""

import argparse

import gymnasium as gym

from edsgym import games, registry


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("name", nargs="?", metavar="GAME", help="tell how this game is played")


def run(args: argparse.Namespace) -> None:
    if args.name:
        game = registry.make_game(args.name)
        print(f"{game.name}: {game.description.strip()}\n")
        print(
            f"--level sets the {game.match_part.level_word}:",
            *(each.level for each in game.match_part.setups(None)),
        )
        if game.env_part.action_names:
            names = enumerate(game.env_part.action_names.values())
            print("Actions:", ", ".join(f"{index} {name}" for index, name in names))
        return
    registry.register_installed()
    ours = [*games.BUILT_IN, "VGDL"]
    others = [id for id in registry.ids() if id not in map(registry.env_id, ours)]
    for title, ids in {
        f"Grid games, with levels 0 to {games.LEVEL_COUNT - 1} (* deceptive)": games.NAMES,
        "More grid games, which a tournament plays only if they are named": games.EXTRA,
        "Grid games for two": games.FOR_TWO,
        "Other worlds": others,
    }.items():
        print(f"{title}:")
        for id in (each if each in others else registry.env_id(each) for each in ids):
            mark = "*" if gym.registry[id].name in games.DECEPTIVE + games.EXTRA_DECEPTIVE else " "
            print(f" {mark}{id:24} {_headline(id)}")
        if ids is games.EXTRA:
            print(f"  {registry.env_id('VGDL'):24} Your own game and level files.")
        print()
    first = registry.make_game(games.NAMES[0])
    general = (first.match_part.default_agent, *first.match_part.default_agents)
    print("Agents for any world:\n ", " ".join(general))
    for game in map(registry.make_game, (id for id in others if id.startswith("eds/"))):
        if own := [
            name
            for name in (*game.match_part.default_agents, *game.match_part.more_agents)
            if name not in general
        ]:
            print(f"For {game.name}:\n ", " ".join(own))


def _headline(id: str) -> str:
    try:
        return registry.make_game(id).description.splitlines()[0]
    except Exception as error:  # another package's fault must not hide the rest
        return f"It cannot be made as it is: {error}"
