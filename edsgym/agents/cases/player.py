"""The decision points: an avatar that plays from a case base."""

import dataclasses
from dataclasses import dataclass

import numpy as np

from edsgym.agents.cases.graph import LOCK, Bucket, Case, CaseBase, opponent_name
from edsgym.agents.cases.learning import watch
from edsgym.agents.cases.retrieval import Retrieval, retrieve, similarity
from edsgym.agents.cases.reuse import adapt
from edsgym.agents.cases.situations import Situation, bucket_of, situation_of, swapped
from edsgym.agents.cases.storage import load
from edsgym.envs.tennis import Order, Player, Sight, Style
from edsgym.envs.tennis.sight import Vector
from edsgym.files import StrPath

WRONG_MOMENT = 4.0  # a case whose teacher aimed at the other moment counts as this many metres off
LEARNING_RATE, DISCOUNT = 0.2, 0.9
MOST_DRAWS = 8  # of cases that turn out not to apply


@dataclass(frozen=True)
class Decision:
    """Why the avatar did what it did. With no `case`, it fell back on the grinder."""

    point: str  # the decision point
    situation: Situation
    order: Order
    case: Case | None = None
    similarity: float = 0.0
    retrieval: Retrieval | None = None
    edge: tuple[Bucket, int] | None = None
    overrides: bool = False  # an earlier decision of the same phase


class CaseBased(Player):
    """Draws a case like the situation, checks that it applies, and does as its teacher did.

    Args:
        cases: a case base, or its file. It is shared, not copied. With none, it starts empty.
        opponent: a name. Cases that were seen against it weigh more.
        beta: how strongly cases that won points against that opponent are preferred. With 0 the
            avatar only imitates; otherwise it stores what wins in the case base as it plays.
        second_decision: think again when the ball crosses the net.
        mirror: use cases from the other side of the court too, at half weight.
        prior: a broader case base, or its file. It has the more say the fewer own cases match.
    """

    def __init__(
        self,
        cases: CaseBase | StrPath | None = None,
        *,
        opponent: str = "",
        beta: float = 0.0,
        second_decision: bool = True,
        mirror: bool = False,
        prior: CaseBase | StrPath | None = None,
        seed: int | None = None,
    ) -> None:
        if not 0 <= beta <= 50:
            raise ValueError(f"beta is a number from 0 to 50, not {beta!r}")
        if not isinstance(cases, CaseBase):
            cases = CaseBase() if cases is None else load(cases)
        if not isinstance(prior, CaseBase | None):
            prior = load(prior)
        self.cases, self.opponent, self.beta = cases, opponent_name(opponent), beta
        self.second_decision, self.mirror, self.prior = second_decision, mirror, prior
        super().__init__(seed)

    @property
    def name(self) -> str:
        return self.cases.name

    def shared(self) -> list[object]:
        bases = [base for base in (self.cases, self.prior) if base is not None]
        return [*bases, *(bucket for base in bases for bucket in base.buckets.values())]

    def reseed(self, seed: int | None) -> None:
        super().reseed(seed)
        self.decision: Decision | None = None  # the one in force
        self._trail: list[Decision] = []  # those that were carried out in this point
        self._grinder = Style("Grinder", self.random.getrandbits(64))

    def act(self, observation: Vector) -> Vector:
        sight = Sight(observation)
        if sight.decision is None:  # a vector environment ignores this action, and resets
            return sight.action(Order())
        if sight.decision in ("serve", "prepare") and not sight["second_serve"]:
            if sight["last_point"]:
                self.point_over(sight["last_point"] > 0)
            self._trail = []
        if sight.decision in ("ball at net", "serve starts"):
            return sight.action(self._reconsider(sight))
        if sight.decision == "server moves":
            del self._trail[-1:]
        decision = self._decide(sight, situation_of(sight, self.cases.by_contact))
        self._adopt(decision := decision or self._fall_back(sight))
        return sight.action(decision.order)

    def last_reasons(self) -> list[str]:
        """Tell which case the decision that is in force drew on."""
        if (decision := self.decision) is None:
            return []
        if (case := decision.case) is None:
            return [f"At '{decision.point}' no case applied, so it did as the grinder would."]
        return [
            f"At '{decision.point}' it drew one of {len(decision.retrieval or ()):,} cases of "
            f"'{case.bucket}', with a similarity of {decision.similarity:.2f}.",
            f"Times that its teacher did so: {case.seen:,}.",
        ]

    def _reconsider(self, sight: Sight) -> Order:
        """A later decision of a phase overrides the earlier one only if it matches better."""
        first, at_net = self.decision, sight.decision == "ball at net"
        situation = situation_of(sight, self.cases.by_contact)
        if at_net and not sight["has_target"]:  # it took over in the middle of a rally
            self._adopt(decision := self._decide(sight, situation) or self._fall_back(sight))
            return decision.order
        if first is None or (at_net and not self.second_decision):
            return Order()
        second = self._decide(sight, first.situation if at_net else situation)
        if second is None or second.similarity <= first.similarity:
            return Order()
        del self._trail[-1:]
        self._adopt(dataclasses.replace(second, overrides=True))
        return second.order

    def _adopt(self, decision: Decision) -> None:
        self.decision = decision
        self._trail.append(decision)

    def _decide(self, sight: Sight, situation: Situation) -> Decision | None:
        bucket = bucket_of(sight)
        if not self.cases.buckets[bucket].size:
            bucket = swapped(bucket, "first", "second")
        found = retrieve(
            self.cases,
            bucket,
            situation,
            opponent=self.opponent,
            beta=self.beta,
            mirror=self.mirror,
            prior=self.prior,
        )
        weights = found.probabilities.copy()
        for _ in range(min(MOST_DRAWS, len(found))):
            running = weights.cumsum()
            index = int(np.searchsorted(running, self.random.random() * running[-1], "right"))
            case = found.case(index := min(index, len(found) - 1))
            if order := adapt(case.order, sight):
                group, row = found.locate(index)
                mistimed = case.late != (sight.decision == "ball at net")
                match = similarity(float(group.squared[row]) + mistimed * WRONG_MOMENT**2)
                own = self.cases.buckets[group.bucket.name] is group.bucket
                edge = (group.bucket, int(group.places[row])) if own else None
                return Decision(str(sight.decision), situation, order, case, match, found, edge)
            weights[index] = 0
        return None

    def _fall_back(self, sight: Sight) -> Decision:
        observation = sight.observation.copy()
        if sight.decision == "ball at net":  # the grinder aims only early
            observation[4:6] = 1, 0
        order = sight.order(self._grinder.act(observation))
        return Decision(str(sight.decision), situation_of(sight, self.cases.by_contact), order)

    def point_over(self, won: bool) -> None:
        """Move the value of each case that was used towards the result, the latest the most."""
        trail, self._trail = self._trail, []
        for age, decision in enumerate(reversed(trail if self.beta else [])):
            if decision.edge:
                bucket, place = decision.edge
                goal = (1 if won else -1) * DISCOUNT**age
                with LOCK:
                    values = bucket.tally(bucket.values_against, self.opponent)
                    values[place] += LEARNING_RATE * (goal - values[place])

    def __repr__(self) -> str:
        options = ("opponent", "beta", "second_decision", "mirror", "prior")
        settings = "".join(f", {name}={getattr(self, name)!r}" for name in options)
        return f"CaseBased({self.cases!r}{settings})"


def named_player(name: str) -> Player:
    """A style, the avatar in a file, or "CaseBased": one that has watched the trickster."""
    if name == "CaseBased":
        return CaseBased(watch("Trickster"))
    return CaseBased(name) if name.lower().endswith(".cases") else Style(name)
