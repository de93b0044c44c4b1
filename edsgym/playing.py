"""`edsgym.play`, and the seating of players that it shares with commands and tournaments."""

import secrets
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from typing import Any

from edsgym.arguments import checked_seed, whole
from edsgym.episode import Episode
from edsgym.game import Game, Situation
from edsgym.parts import Json
from edsgym.players import Entrant, Playable, Player, adapt, as_opponent, budget_of
from edsgym.players.memories import parts_of
from edsgym.registry import env_settings, expect_bare, make_game, takes_setting
from edsgym.runner import CallbackPlayer, Runner, Stop
from edsgym.setups import Setup


def play(
    game: Any,
    players: Playable | list[Playable] = None,
    /,
    *,
    seed: int | None = None,
    steps: int | None = None,
    ms: float | None = None,
    max_moves: int | None = None,
    **settings: Any,
) -> Episode:
    """Play one episode of any game, and return its record. Other keywords are the game's settings.

    Args:
        game: a name, an id, or anything else that `edsgym.make_game` takes.
        players: a player for each seat, where None is the opponent that an environment would have.
            Or one player, by default the world's own agent, with any `opponent` and `player` as
            in `gym.make`.
        seed: it settles the game's chance and the players'. By default it is drawn.
        steps: the budget for a move, for each player that has none of its own.
        ms: the budget in CPU time instead, with which a seed does not repeat an episode.
        max_moves: the episode is stopped, with no outcome, when a player has made this many.
    """
    if max_moves is not None and takes_setting(game, "max_moves"):
        settings["max_moves"], max_moves = max_moves, None
    runner, seed = seating(game, players, seed, steps, ms, settings)
    runner.most_moves = None if max_moves is None else whole("max_moves", max_moves)
    return runner.play(seed)


def seating(
    game: Any,
    players: Playable | list[Playable],
    seed: int | None,
    steps: int | None,
    ms: float | None,
    settings: dict[str, Any],
) -> tuple[Runner, int]:
    """The runner and the seed for the arguments of `play`."""
    expect_bare(game)
    if players is None and not isinstance(settings.get("players"), int):  # or it is their number
        players = settings.pop("players", None)
    usual, is_list = env_settings(game), isinstance(players, list | tuple)
    for name in {"opponent", "player"} & settings.keys():  # as an environment takes them
        usual[name] = settings[name] if takes_setting(game, name) else settings.pop(name)
        if is_list and name == "opponent":
            raise ValueError("give either a player for each seat, or one player and an opponent")
    if is_list and takes_setting(game, "players"):
        settings["players"] = len(players)
    game = make_game(game, **settings)
    budget = None if steps is None and ms is None else budget_of(steps, ms)
    if not is_list:
        agent = game.match_part.default_agent if players is None else players
        others = usual.get("opponent")
        players = (
            list(others) if isinstance(others, list | tuple) else [others] * (game.players - 1)
        )
        if (seat := usual.get("player", 0)) not in range(game.players):
            raise ValueError(f"{game.name} has players 0 to {game.players - 1}, not {seat!r}")
        players.insert(seat, agent)
    if len(players) != game.players:
        raise ValueError(f"{game.name} has seats for {game.players}, and not for {len(players)}")
    seed = secrets.randbits(31) if seed is None else checked_seed(seed) % 2**64
    given = [seat for seat, each in enumerate(players) if each is not None]
    seated: list[Player] = []
    for seat, each in enumerate(players):
        if each is None:
            player = as_opponent(None, game)
        else:
            player = adapt(labelled(each, game), budget, seed_in_order(seed, given.index(seat)))
        shares_memory = any(parts_of(player) & parts_of(other) for other in seated)
        seated.append(player.fork() if shares_memory else player)
    return Runner(game, seated, in_space=given, explained=range(game.players)), seed


def labelled(given: Playable, game: Game) -> Entrant:
    """The entrant for this game. One that was given as text keeps that as its name."""
    entrant = Entrant.of(given)
    entrant = replace(entrant, player=entrant.choice(game.name))
    return replace(entrant, label=entrant.name) if isinstance(entrant.player, str) else entrant


def seed_in_order(seed: int, order: int) -> int:
    """The seed of an episode's first player, which is the episode's, or of one of the others."""
    return seed if order == 0 else ~seed - (order - 1)


def game_of(game: Game, setup: Setup) -> Game:
    """The game with a setup's settings. Some speak of "the opponent", and so need the seat."""
    seat = {"player": setup.seat} if setup.seat and takes_setting(game, "player") else {}
    if setup.seat not in range((game := make_game(game, **setup.settings | seat)).players):
        raise ValueError(f"{game.name} has players 0 to {game.players - 1}, not {setup.seat}")
    return game


def runner_of(
    game: Game,
    setup: Setup,
    agent: Player,
    rival: Callable[[int], Player] | None = None,
    **options: Any,
) -> Runner:
    """The agent in its seat, against the world's own opponents or `rival(n)` in the nth other."""
    game = game_of(game, setup)
    if rival is None:
        names: list[Any] = setup.opponents or [None] * (game.players - 1)
        others = [as_opponent(name, game) for name in names]
    else:
        others = list(map(rival, range(game.players - 1)))
    players = [*others[: setup.seat], agent, *others[setup.seat :]]
    in_space = [setup.seat] if rival is None else range(game.players)
    return Runner(game, players, setup.seat, in_space, **options)


def replayed(moves: Iterable[Json], name: str) -> CallbackPlayer:
    """A player that makes these moves, and then stops the episode."""
    left: Iterator[Json] = iter(moves)

    def next_move(now: Situation) -> Json:
        if (move := next(left, None)) is None:
            raise Stop("the record ends here")
        return move

    return CallbackPlayer(next_move, name)
