"""The learner's games. Compiled worlds play theirs in one call; any other through environments."""

from collections.abc import Sequence
from typing import Protocol

import numpy as np

from edsgym._core.model import Encoder, Model
from edsgym._core.network.inference import PLACE_COUNT, Evaluator, Experience, Visits
from edsgym.envs.single import GameEnv
from edsgym.game import Game
from edsgym.learning.archive import Archive, Trail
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


class _Episode:
    """One of the games that are played side by side, as `Experience.play` takes it."""

    def __init__(self, rollouts: "ModelRollouts", counted: bool) -> None:
        self.rollouts, self.counted, self.places = rollouts, counted, bytearray(PLACE_COUNT)
        self.model: Model | None = None
        self.visits: Visits | None = None
        self._archive: Archive | None = None
        self._trail: Trail | None = None
        self._from_opening, self._explores = True, False
        self._has_found = False  # a new cell, in this stretch

    def start(self) -> tuple[Model, int]:
        game, starts, alone = self.rollouts.game, self.rollouts.starts, self.rollouts.alone
        state = game.new_state(starts.rng)
        self._trail = trail = starts.draw(state) if alone and not self.counted else None
        if trail:
            state = trail.state.copy(int(starts.rng.bit_generator.random_raw()))
        self._from_opening, self._explores = not trail, bool(trail and trail.whole)
        self._has_found = True  # it has not yet had a whole stretch
        self._archive = starts.archive_of(state) if alone else None
        self.visits = self._archive.visits if self._archive else None
        seat = 0 if alone else int(starts.rng.integers(game.players))
        return game.forward_model(state, seat), seat

    def play(self, experience: Experience, others: Evaluator, steps: int, bonus: float) -> bool:
        """Play a stretch. Return False if it was meant to explore, and has found nothing new."""
        self.model = self.model or experience.begin(self.start(), others)
        if self.rollouts.alone:
            self._keep_state()
        self._has_found = False
        experience.play(self, others, steps, bonus)
        return self._has_found or not self._explores

    def _keep_state(self) -> Trail:
        assert self.model is not None
        before = self._trail
        self._trail = Trail(self.model.state.copy(), before, before is None or before.whole)
        return self._trail

    def reach(self, cell: int) -> None:
        assert self._archive
        self._has_found = True
        self._archive.add(cell, self._keep_state())

    def restart(self, score: float, outcome: str, steps: int) -> tuple[Model, int]:
        rollouts, won = self.rollouts, outcome == "win"
        rollouts.objective.note_ending(outcome, steps)
        if self.counted:
            rollouts.endings.append((score, outcome))
        if self._archive and self._from_opening:
            self._archive.note_result(won)
        if won and self._trail and self._trail.whole:
            rollouts.starts.add_win(self._trail.states(), "learner", whole=True)
        return self.start()


class ModelRollouts:
    """On forward models that play as the real game does.

    Most episodes of a game for one may be dropped while nothing happens in them, as a spoilt
    puzzle would fill the rollouts until its time ran out. The others give the `endings`.
    """

    def __init__(
        self, game: Game, encoder: Encoder, config: Config, starts: Starts, objective: Objective
    ) -> None:
        self.game, self.encoder, self.starts, self.objective = game, encoder, starts, objective
        self.endings: list[Ending] = []
        self.alone, self._turn = game.players == 1, 0
        self._dropping = config.dropping if self.alone else 0
        all_whole = not self.alone or not (config.dropping or config.starts)
        self._episodes = [_Episode(self, all_whole or n % COUNTED == 0) for n in range(config.envs)]

    def collect(
        self, experience: Experience, steps: int, pool: Sequence[Network], bonus: float
    ) -> None:
        opponents = [each.evaluator(self.encoder) for each in pool]
        dropping = 0 if self.objective.has_long_wins else self._dropping
        drops = (self.starts.rng.random(len(self._episodes)) < dropping).tolist()
        stretch = min(self.objective.stretch, len(self._episodes))
        self._turn, steps = self._turn + 1, steps * stretch
        for index in range(self._turn % stretch, len(self._episodes), stretch):
            episode, events = self._episodes[index], experience.events
            goes_on = episode.play(experience, opponents[index % len(pool)], steps, bonus)
            is_idle = not episode.counted and experience.events == events
            if not goes_on or (is_idle and drops[index]):
                self._episodes[index] = _Episode(self, counted=False)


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
