"""Self-play with search, in the manner of AlphaZero (Silver et al., 2018)."""

import functools
from collections import deque
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from edsgym._core.model import Encoder, Model, View
from edsgym._core.network.inference import Experience
from edsgym._core.opinion import Budget, Opinion
from edsgym._core.search.planners import PUCT, Strategist
from edsgym.game import Game
from edsgym.learning.objective import Objective
from edsgym.learning.rollouts import Ending
from edsgym.learning.samples import Samples
from edsgym.players.network import Network

DECISIONS = 256  # in a stretch, which one network plays
KEPT_STRETCHES = 160
KEPT_PROBABILITIES = 2**24  # so that a game with many actions keeps fewer
USUAL_LAMBDA = 0.9
AT_RANDOM, BY_VISITS = 0.05, 0.25  # the shares of moves that are not the search's own choice


class Targets(NamedTuple):
    """Decisions, each with the search's policy, and the return that followed as its `target`."""

    samples: Samples
    policies: NDArray[np.float32]


def suits_self_play(game: Game) -> bool:
    """Whether there are several players, and a search has nodes for them all."""
    return game.players > 1 and Strategist().takes_part(View(game.forward_model(game.sample, 0)))


class SelfPlay:
    """PUCT plays every seat, and the latest decisions are kept to learn from."""

    def __init__(
        self,
        game: Game,
        encoder: Encoder,
        budget: Budget,
        objective: Objective,
        rng: np.random.Generator,
    ) -> None:
        self.game, self.encoder, self.budget = game, encoder, budget
        self.objective, self.rng = objective, rng
        self.endings: list[Ending] = []
        self._state: Any = None
        self._kept: deque[list[Targets]] = deque()

    def play(self, network: Network) -> int:
        """Play a stretch, and return the number of its decisions."""
        game, evaluator = self.game, network.evaluator(self.encoder)
        seats = [_Seat(network, Experience(evaluator)) for _ in range(game.players)]
        for _ in range(DECISIONS):
            if self._state is None or self._state.over:
                self._state = game.engine_part.first_state(self.rng, {})
            if not self._state.over:  # it can be over before any move
                self._move(seats)
            if (count := sum(len(seat.opinions) for seat in seats)) >= DECISIONS:
                break
        if not count:
            raise ValueError(f"{game.name} ends before the learner's first move")
        self._kept.append([self._targets(seat, network.actions) for seat in seats if seat.opinions])
        if len(self._kept) > min(
            KEPT_STRETCHES, 1 + KEPT_PROBABILITIES // count // network.actions
        ):
            self._kept.popleft()
        return count

    def targets(self) -> Targets:
        """All that is kept."""
        samples, policies = zip(*(one for each in self._kept for one in each), strict=True)
        return Targets(Samples.joined(samples), np.concatenate(policies))

    def _move(self, seats: list["_Seat"]) -> None:
        game, state = self.game, self._state
        scores, outcomes = list(state.scores), list(state.outcomes)
        choices = {n: functools.partial(self._choose, seats[n]) for n in state.movers}
        state.apply(*[game.engine_part.search(state, *each) for each in choices.items()])
        for player, seat in enumerate(seats):
            if not outcomes[player]:
                seat.experience.pay(state.scores[player] - scores[player], state.outcomes[player])
        if state.over:
            player = int(self.rng.integers(game.players))
            self.endings.append((state.scores[player], state.outcomes[player]))
            self.objective.note_ending(state.outcomes[player], state.tick)

    def _choose(self, seat: "_Seat", model: Model, share: float) -> int:
        view = View(model, int(self.rng.integers(2**63)), self.game)
        seat.opinions.append(opinion := seat.search.opinion(view, self.budget))
        seat.experience.label(model, opinion.action)
        draw = self.rng.random()
        if draw < AT_RANDOM:
            return view.choice(view.actions)
        if draw < AT_RANDOM + BY_VISITS and opinion.visits:
            visits = np.array(list(opinion.visits.values()))
            return int(self.rng.choice(list(opinion.visits), p=visits / visits.sum()))
        return opinion.action

    def _targets(self, seat: "_Seat", actions: int) -> Targets:
        samples = Samples.of(seat.experience, self.encoder.size, actions)
        policies = np.zeros((samples.size, actions), np.float32)
        for policy, opinion in zip(policies, seat.opinions, strict=True):
            policy[list(opinion.visits)] = list(opinion.visits.values())
            policy[opinion.action] += max(policy.sum(), 1)  # a proof needs few visits
        # A return blends the result with the search's values on the way, as TD(λ) does.
        records, objective = samples.records, self.objective
        returns, lasts, following = records["target"], records["last"], None
        discount, decay = objective.discount, objective.config.trace_decay
        decay = USUAL_LAMBDA if decay is None else decay
        objective.note_gains(records["gain"])
        rewards = records["reward"] + objective.score_weight * records["gain"]
        for row, opinion in reversed(list(enumerate(seat.opinions))):
            if lasts[row]:
                result = rewards[row]
            else:
                result = opinion.value if following is None else rewards[row] + discount * following
            returns[row] = following = decay * result + (1 - decay) * opinion.value
        return Targets(samples, policies / policies.sum(1, keepdims=True))


class _Seat:
    def __init__(self, network: Network, experience: Experience) -> None:
        self.search, self.experience = PUCT(network), experience
        self.opinions: list[Opinion] = []
