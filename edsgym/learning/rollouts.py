"""The learner's games. Compiled worlds play theirs in one call; any other through environments."""

from collections.abc import Sequence
from typing import Any, Protocol

import numpy as np

from edsgym._core.model import Encoder, Model
from edsgym._core.network.inference import PLACE_COUNT, Experience
from edsgym.envs.single import GameEnv
from edsgym.game import Game
from edsgym.players import Playable
from edsgym.players.network import Network

Ending = tuple[float, str]  # an episode's score and outcome


class Rollouts(Protocol):
    endings: list[Ending]

    def collect(
        self, experience: Experience, steps: int, pool: Sequence[Network], bonus: float
    ) -> None:
        """So many steps in each game. In self-play, the games share out the pool as opponents."""


class Starts:
    """States that the teacher has won from. Some episodes start there, as Salimans and Chen's."""

    def __init__(self, share: float, rng: np.random.Generator) -> None:
        self.share, self.rng = share, rng
        self.states: list[list[Any]] = []  # for each lesson

    def draw(self) -> Any:
        if not self.states or self.rng.random() >= self.share:
            return None
        states = self.states[self.rng.integers(len(self.states))]
        return states[self.rng.integers(len(states))].copy(int(self.rng.integers(2**63)))


class ModelRollouts:
    """On forward models that play as the real game does."""

    def __init__(self, game: Game, encoder: Encoder, count: int, starts: Starts) -> None:
        self.game, self.encoder, self.starts = game, encoder, starts
        self.endings: list[Ending] = []
        self._models: list[Model | None] = [None] * count
        self._places = [bytearray(PLACE_COUNT) for _ in range(count)]
        self._whole = [False] * count  # whether its episode began at the beginning
        self._index = 0

    def collect(
        self, experience: Experience, steps: int, pool: Sequence[Network], bonus: float
    ) -> None:
        opponents = [each.evaluator(self.encoder) for each in pool]
        for self._index, model in enumerate(self._models):  # noqa: B020
            others, places = opponents[self._index % len(pool)], self._places[self._index]
            model = model or experience.begin(self._start(), others)
            model = experience.play(model, others, steps, bonus, places, self._restart)
            self._models[self._index] = model

    def _start(self) -> tuple[Model, int]:
        game, rng, state = self.game, self.starts.rng, self.starts.draw()
        self._whole[self._index] = state is None
        seat = int(rng.integers(game.players)) if game.players > 1 else 0
        return game.forward_model(game.new_state(rng) if state is None else state, seat), seat

    def _restart(self, score: float, outcome: str) -> tuple[Model, int]:
        if self._whole[self._index]:
            self.endings.append((score, outcome))
        return self._start()


class EnvRollouts:
    """On environments, which take any world and any opponent."""

    def __init__(self, game: Game, opponent: Playable, count: int, rng: np.random.Generator) -> None:
        self.endings: list[Ending] = []
        self._self_play = opponent is None and game.players > 1
        self._envs = [GameEnv(game, n % game.players, opponent) for n in range(count)]
        for env in self._envs:
            env.own_opponents()
            env.np_random = np.random.default_rng(rng.integers(2**63))

    def collect(
        self, experience: Experience, steps: int, pool: Sequence[Network], bonus: float
    ) -> None:
        for index, env in enumerate(self._envs):
            game, player, goal = env.game, env.player, experience.count + steps
            for _ in range(steps):
                if not env.episode_id or env.state.outcomes[player]:
                    self._start(env, pool[index % len(pool)])
                if not env.state.outcomes[player]:  # it can be over before the learner's move
                    self._step(env, experience)
                if experience.count >= goal:  # an action may take several decisions
                    break
            experience.close(game.forward_model(env.state, player))

    def _start(self, env: GameEnv, opponent: Network) -> None:
        if self._self_play:
            env.opponent = opponent
        env.start(int(env.np_random.integers(2**63)))

    def _step(self, env: GameEnv, experience: Experience) -> None:
        before = env.state.scores[env.player]
        info = env.step(env.game.react(env.state, env.player, experience.choose))[4]
        experience.pay(info["score"] - before, info.get("outcome"))
        if "outcome" in info:
            self.endings.append((info["score"], info["outcome"]))
