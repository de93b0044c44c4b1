"""`edsgym.interact`, which seats a person and gives the widget."""

import pkgutil
from typing import TYPE_CHECKING, Any

from edsgym.agents import cases
from edsgym.extras import require
from edsgym.files import StrPath
from edsgym.players import Playable, budget_of
from edsgym.playing import seating
from edsgym.runner import CallbackPlayer

if TYPE_CHECKING:
    from edsgym.interactive.widget import Widget


def interact(
    game: Any,
    players: Playable | list[Playable] = None,
    /,
    *,
    agent: Playable = None,
    avatar: cases.CaseBase | StrPath | None = None,
    seed: int | None = None,
    steps: int | None = None,
    ms: float | None = None,
    **settings: Any,
) -> "Widget":
    """Play any game yourself, in a notebook. Other keywords are as for `edsgym.play`.

    Args:
        game: a name, an id, or anything else that `edsgym.make_game` takes.
        players: a player for each seat, where the first None is you. Without a list, `player`
            is your seat and `opponent` has the others, and one player given here is the `agent`.
        agent: who gives opinions and takes over. By default it is the world's own agent, and in
            tennis your avatar.
        avatar: in tennis, the case base that learns from you, or a file to start one from.
        seed: it settles the first episode and all that follow. By default it is drawn.
        steps: the budget for a move, for each player that has none of its own.
        ms: the budget in CPU time instead.
    """
    require("anywidget", "notebook")
    from edsgym.interactive.tennis import TennisSession
    from edsgym.interactive.widget import Widget

    if players is None and not isinstance(settings.get("players"), int):
        players = settings.pop("players", None)
    person = CallbackPlayer(id)  # it only marks the seat
    if isinstance(players, list | tuple):
        if not (free := [seat for seat, each in enumerate(players) if each is None]):
            raise ValueError("put None in the list of players for the seat that is yours")
        players = [person if seat == free[0] else each for seat, each in enumerate(players)]
    elif players is not None and agent is not None:
        raise ValueError("give one agent; the other seats are the opponent's")
    else:
        agent, players = players if agent is None else agent, person
    runner, seed = seating(game, players, seed, steps, ms, settings)
    game, opponents = runner.game, list(runner.players)
    opponents.pop(seat := list(map(type, opponents)).index(CallbackPlayer))
    kind, own = pkgutil.resolve_name(game.picture_part.session), {}
    if avatar is not None:
        if not issubclass(kind, TennisSession):
            raise ValueError(f"an avatar plays Tennis, and not {game.name}")
        own["avatar"] = cases.CaseBased(avatar).cases
    budget = None if steps is None and ms is None else budget_of(steps, ms)
    return Widget(kind(game, opponents, seat, agent, budget=budget, seed=seed, **own))
