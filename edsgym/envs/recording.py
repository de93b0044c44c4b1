"""Playing an episode of a setup, as `edsgym run` and tournaments do, and playing it again."""

import itertools
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from edsgym._core.opinion import Opinion
from edsgym.envs.single import GameEnv
from edsgym.files import StrPath
from edsgym.game import Game, Situation
from edsgym.parts import Json, Pixels
from edsgym.players.base import Player
from edsgym.reseeding import global_generators_seeded

STOPPED = "stopped"  # the outcome of an episode that did not end
MOST_MOVES = 30_000  # of one player; Atari's usual limit is 27,000


def most_moves(game: Game) -> int:
    """The moves of one player after which an episode is taken to be endless."""
    return max(game.longest_episode or 0, MOST_MOVES)


def paired(
    setups: Iterable[tuple[str, Json]], rivals: Iterable[str], seats: Iterable[int]
) -> Iterator[tuple[str, Json]]:
    """Each setup from each seat against each rival, who has all the other seats."""
    for (label, setup), seat, rival in itertools.product(setups, seats, rivals):
        yield paired_label(label, seat, rival), setup | {"seat": seat, "rival": rival}


def without_opponents(setups: Iterable[tuple[str, Json]]) -> list[tuple[str, Json]]:
    """What is left of a world's setups once rivals take the seats of its own opponents."""
    distinct = {
        " ".join(f"{name}={value}" for name, value in setup["settings"].items()): setup["settings"]
        for _, setup in setups
    }
    return [(label, {"settings": settings}) for label, settings in distinct.items()]


def paired_label(level: str, seat: int, rival: str) -> str:
    return f"{level} seat {seat} v {rival}"


def seeds_of(seed: int) -> tuple[int, int]:
    """The agent's and its rival's, in the episode that has this seed."""
    return seed, ~seed


def setup_env(game: Game, setup: Json) -> GameEnv:
    return GameEnv(game, setup.get("seat", 0), setup.get("opponents"), **setup["settings"])


@dataclass
class Recording:
    """`moves` are the agent's actions, and `replies` its rival's, as plain numbers or lists."""

    game: Game
    setup: Json
    seed: int
    moves: list[Json] = field(default_factory=list)
    replies: list[Json] = field(default_factory=list)
    info: dict[str, Any] = field(default_factory=dict)  # of the latest step

    def seat_rival(self, env: GameEnv, rival: Player) -> None:
        seats = range(env.game.players - 1)
        env.opponent = [_Recorded(rival.fork() if n else rival, self.replies) for n in seats]

    def play(self, env: GameEnv, agent: Any) -> Iterator[None]:
        """Record an agent with `predict` in `setup_env`'s environment, pausing at each state."""
        with global_generators_seeded(self.seed):  # for players that draw from them
            try:
                observation, self.info = env.reset(seed=self.seed)
                yield
                while "outcome" not in self.info:
                    _expect_an_end(env.game, len(self.moves))
                    action = agent.predict(observation)[0]
                    observation, *_, self.info = env.step(action)
                    self.moves.append(np.asarray(action).tolist())
                    yield
            except _Endless as cause:
                ending = {"outcome": STOPPED, "cause": str(cause)}
                self.info = {"score": 0.0, "tick": 0} | self.info | ending

    def steps(self, history: list[Any] | None = None) -> Iterator[GameEnv]:
        """The environment after its reset, and after each move."""
        env = setup_env(self.game, self.setup)
        if "rival" in self.setup:
            env.opponent = [_Replayed(iter(self.replies))] * (env.game.players - 1)
        env.history = history
        env.reset(seed=self.seed)
        yield env
        for move in self.moves:
            env.step(move)
            yield env

    def plies(self) -> Iterator[tuple[Any, dict[int, Any]]]:
        """Every state, with the actions of all who moved in it."""
        history: list[Any] = []
        for env in self.steps(history):  # noqa: B007
            yield from history
            history.clear()
        yield env.state.copy(), {}

    def film(self) -> Iterator[Pixels]:
        game, names = self._cast()
        return game.picture_part.film(self.plies(), names)

    def save_gif(self, path: StrPath, opinions: Sequence[Opinion | None] | None = None) -> None:
        """With the agent's `opinions`, there is one frame for each of its moves."""
        from edsgym.render import save_gif
        from edsgym.render.voices import with_voices

        game, names = self._cast()
        if opinions is None:
            save_gif(self.film(), path, game.picture_part.film_fps or game.picture_part.fps)
        else:
            frames = (game.frame(env.state, None, names) for env in self.steps())
            save_gif(
                with_voices(frames, opinions, game.env_part.action_names),
                path,
                game.picture_part.fps,
            )

    def _cast(self) -> tuple[Game, list[str]]:
        env = setup_env(self.game, self.setup)
        names = [self.setup.get("rival", name) for name in env.names]
        names[env.player] = "Agent"
        return env.game, names


class _Endless(Exception):
    """An episode has gone on for so long that it may never end."""


def _expect_an_end(game: Game, moves: int) -> None:
    if moves >= (most := most_moves(game)):
        cure = "a game that takes longer must give its longest_episode"
        raise _Endless(f"no end after {most:,} moves of one player; {cure}")


class _Shared(Player):
    def fork(self) -> Any:
        return self  # all its seats write to one record, or read from one


class _Recorded(_Shared):
    def __init__(self, rival: Player, replies: list[Json]) -> None:
        super().__init__(rival)
        self.replies = replies

    def begin(self, seed: int, generator: np.random.Generator | None = None) -> None:
        self.source.begin(seed, generator)

    def act(self, now: Situation, observation: Any = None) -> Any:
        _expect_an_end(now.game, len(self.replies) // (now.game.players - 1))
        action = now.game.env_part.in_space(
            now.state, now.player, now.game.checked(self.source.act(now))
        )
        self.replies.append(np.asarray(action).tolist())
        return action


class _Replayed(_Shared):
    def act(self, now: Situation, observation: Any = None) -> Any:
        if (action := next(self.source, None)) is None:
            raise ValueError("the record of the opponent's moves ends too soon")
        return action
