"""The learner's games. Compiled worlds play theirs in one call; any other through environments."""

import dataclasses
import functools
from collections.abc import Sequence
from typing import Any, Protocol

import numpy as np

from edsgym._core.model import Encoder, Model
from edsgym._core.network.inference import PLACE_COUNT, Experience
from edsgym.envs.single import GameEnv
from edsgym.game import Game
from edsgym.learning.objective import Objective
from edsgym.learning.starts import Starts
from edsgym.players import Playable
from edsgym.players.network import Network
from edsgym.train_config import Config

Ending = tuple[float, str]  # an episode's score and outcome
COUNTED = 8  # one in so many games is always played from its start to its end


class Rollouts(Protocol):
    endings: list[Ending]

    def collect(
        self, experience: Experience, steps: int, pool: Sequence[Network], bonus: float
    ) -> None:
        """So many steps in each game. In self-play, the games share out the pool as opponents."""


@dataclasses.dataclass
class _Episode:
    model: Model | None = None
    places: bytearray = dataclasses.field(default_factory=lambda: bytearray(PLACE_COUNT))
    whole: bool = True  # it began at the beginning
    trail: list[Any] = dataclasses.field(default_factory=list)  # a state from each stretch


class ModelRollouts:
    """On forward models that play as the real game does.

    Most episodes of a game for one may be dropped while nothing happens in them, as a spoilt
    puzzle would fill the rollouts until its time ran out. The others give the `endings`.
    """

    def __init__(
        self, game: Game, encoder: Encoder, config: Config, starts: Starts, objective: Objective
    ) -> None:
        self.game, self.encoder, self.starts, self.objective = game, encoder, starts, objective
        self._turn = 0
        self.endings: list[Ending] = []
        self._episodes = [_Episode() for _ in range(config.envs)]
        self._alone = game.players == 1
        self._dropping = config.dropping if self._alone else 0

    def collect(
        self, experience: Experience, steps: int, pool: Sequence[Network], bonus: float
    ) -> None:
        opponents = [each.evaluator(self.encoder) for each in pool]
        drops = (self.starts.rng.random(len(self._episodes)) < self._dropping).tolist()
        stretch = min(self.objective.stretch, len(self._episodes))
        self._turn, steps = self._turn + 1, steps * stretch
        for index in range(self._turn % stretch, len(self._episodes), stretch):
            episode = self._episodes[index]
            others, events = opponents[index % len(pool)], experience.events
            counted = not self._dropping or index % COUNTED == 0
            model = episode.model or experience.begin(self._start(episode, counted), others)
            if self._alone:
                episode.trail.append(model.state.copy())
            restart = functools.partial(self._restart, episode, counted)
            episode.model = experience.play(model, others, steps, bonus, episode.places, restart)
            if drops[index] and not counted and experience.events == events:
                self._episodes[index] = _Episode()

    def _start(self, episode: _Episode, counted: bool) -> tuple[Model, int]:
        game, rng = self.game, self.starts.rng
        state = self.starts.draw() if self._alone and not counted else None
        episode.whole, episode.trail = state is None, []
        seat = 0 if self._alone else int(rng.integers(game.players))
        return game.forward_model(game.new_state(rng) if state is None else state, seat), seat

    def _restart(
        self, episode: _Episode, counted: bool, score: float, outcome: str, steps: int
    ) -> tuple[Model, int]:
        self.objective.note_ending(outcome, steps)
        if counted:
            self.endings.append((score, outcome))
        if episode.whole and outcome == "win":
            self.starts.add_win(episode.trail, "learner", whole=True)
        return self._start(episode, counted)


class EnvRollouts:
    """On environments, which take any world and any opponent."""

    def __init__(
        self,
        game: Game,
        opponent: Playable,
        count: int,
        rng: np.random.Generator,
        objective: Objective,
    ) -> None:
        self.objective = objective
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
        info = env.step(env.game.engine_part.react(env.state, env.player, experience.choose))[4]
        experience.pay(info["score"] - before, info.get("outcome"))
        if "outcome" in info:
            self.endings.append((info["score"], info["outcome"]))
            self.objective.note_ending(info["outcome"], env.state.tick)
