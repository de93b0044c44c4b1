"""The learning points: turning a teacher's taps into cases.

An action is paired with the situation at the start of its phase, and not with that at the tap, so
that the avatar anticipates as its teacher did.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from edsgym._core.tennis.facts import Spot
from edsgym.agents.cases.graph import CaseBase, Edge, case_base, opponent_name
from edsgym.agents.cases.situations import Situation, bucket_of, situation_of
from edsgym.arguments import checked_seed, whole
from edsgym.envs.tennis import STYLES, Court, Order, Sight, play
from edsgym.players import Playable, adapt


@dataclass
class _Phase:
    bucket: str
    situation: Situation
    destination: Spot | None  # starts where the player stands: no tap means "stay here"
    target: Spot | None = None
    at_net: str | None = None  # the bucket of the second situation, once the ball has crossed
    late: bool = False


class Learner:
    """Watches one player. Call `see` at each of its decisions, and `tap` for taps between them."""

    def __init__(self, cases: CaseBase, opponent: str = "") -> None:
        self.cases, self.opponent = case_base(cases), opponent_name(opponent)
        self._phase: _Phase | None = None
        self._latest: list[Edge] = []

    def see(self, observation: Any, action: Any = None) -> None:
        """An observation, and the discrete or continuous action that answered it, if any did."""
        sight = Sight(observation)
        if sight.decision is None:
            return
        order = Order() if action is None else sight.order(action)
        phase, bucket = self._phase, bucket_of(sight)
        situation = situation_of(sight, self.cases.by_contact)
        if sight.decision in ("serve", "prepare"):  # what the last point left open teaches nothing
            self._phase, self._latest = _Phase(bucket, situation, sight.place), []
        elif sight.decision == "server moves" and phase:
            phase.situation = situation
        elif sight.decision == "ball at net" and phase:
            phase.at_net = bucket
        elif sight.decision == "return":  # the opponent has hit
            self._learn("recover")
            self._phase = _Phase(bucket, situation, None)
        elif sight.decision == "recover":  # the player has hit
            self._learn("return")
            self._phase = _Phase(bucket, situation, sight.place)
        self.tap(order)
        if sight.decision == "serve starts":
            self._learn("receive")

    def tap(self, order: Order) -> None:
        """Only the last destination and the last target of a phase are learned."""
        if (phase := self._phase) is None:
            return
        phase.destination = order.destination or phase.destination
        if order.target:
            phase.target, phase.late = order.target, phase.at_net is not None
            self._learn("serve")

    def _learn(self, kind: str) -> None:
        phase = self._phase
        if phase is None or not phase.bucket.startswith(kind):
            return
        self._phase = None
        if kind == "return" and phase.target is None:
            return
        order = Order(phase.destination, phase.target)
        first = self._add(phase.bucket, phase, order, self._latest)
        self._latest = (
            [first, self._add(phase.at_net, phase, order, [])] if phase.at_net else [first]
        )

    def _add(self, bucket: str, phase: _Phase, order: Order, after: list[Edge]) -> Edge:
        return self.cases.learn(
            bucket, phase.situation, order, late=phase.late, opponent=self.opponent, after=after
        )


def watch(
    teacher: Playable,
    opponents: Playable | Iterable[Playable] = STYLES,
    *,
    episodes: int = 3,
    court: Court | str = "set",
    seed: int = 0,
    cases: CaseBase | None = None,
) -> CaseBase:
    """Learn from a style, a trained model or anything with `predict`: by default, for three sets.

    The teacher meets the opponents in turn, starting from one that the seed picks. What is learned
    goes into `cases`, or into a new case base.
    """
    episodes, seed = whole("episodes", episodes), checked_seed(seed)
    several = isinstance(opponents, Iterable) and not isinstance(opponents, str)
    rivals = list(opponents) if several else [opponents]
    names = [adapt(each).name for each in rivals]
    if not rivals:
        raise ValueError("a teacher needs at least one opponent")
    if cases is None:
        cases = CaseBase(f"{adapt(teacher).name}'s avatar")
    for episode in range(episodes):
        turn = (seed + episode) % len(rivals)
        watcher = Learner(cases, names[turn]).see
        play(teacher, rivals[turn], court, seed=seed * 1_000_003 + episode, watcher=watcher)
    return cases
