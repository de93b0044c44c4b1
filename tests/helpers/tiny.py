"""Small games whose outcome can be worked out on paper."""

from edsgym import vgdl
from edsgym.envs.grid import GridGame
from edsgym.envs.single import GameEnv

KEYS = dict(zip(".ULDRS", vgdl.Action, strict=True))
DOOR = "SpriteCounter stype=avatar; SpriteCounter stype=goal win=True"

MAZE = """\
BasicGame square_size=10
    SpriteSet
        goal > Door
        pit > Immovable
        coin > Immovable
        bell > Immovable
        avatar > MovingAvatar
    InteractionSet
        avatar wall > stepBack
        avatar bell > stepBack
        goal avatar > killSprite
        coin avatar > killSprite scoreChange=1
        avatar pit > killSprite scoreChange=-1
    TerminationSet
        SpriteCounter stype=avatar win=False
        SpriteCounter stype=goal win=True
        Timeout limit=30 win=False
    LevelMapping
        g > goal
        p > pit
        c > coin
        b > bell
        . >
"""


def game(sprites, interactions="", mapping="", terminations="", heading="square_size=10"):
    """A game from its sections, with `;` between lines and `+` for one step of nesting."""
    sections = {
        "SpriteSet": sprites,
        "InteractionSet": interactions,
        "LevelMapping": f". >;{mapping}",
        "TerminationSet": terminations,
    }
    lines = [f"BasicGame {heading}"]
    for title, entries in sections.items():
        lines += [
            f"  {title}",
            *(f"    {e.strip().replace('+', '  ')}" for e in entries.split(";")),
        ]
    return vgdl.Game(vgdl.parse_rules("\n".join(lines)))


def level(rows):
    return vgdl.parse_level(rows.replace("/", "\n"))


def grid_env(game, level=None, **settings):
    return GameEnv(GridGame, game=game, level=level, **settings)


def maze(rows, **settings):
    env = grid_env(vgdl.Game(vgdl.parse_rules(MAZE), "maze"), level(rows), **settings)
    env.reset(seed=0)
    return env


def play(state, keys):
    for key in keys:
        state.step(KEYS[key])
    return state


def where(state, name):
    return [(x, y) for sprite, x, y in state.sprites() if sprite == name]


def snapshot(state):
    return state.tick, state.over, state.players, state.poses()
