"""The acting graph. A vertex is a situation; an edge is an action that led on from it."""

import hashlib
import math
import threading
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from edsgym.agents.cases.situations import BUCKETS, Situation
from edsgym.envs.tennis.sight import Order

CELL = 0.5  # situations in one cell, in metres, are one vertex
MERGE = 0.25  # and actions from it that are in one such cell are one edge
POINT_END = -1  # in place of a next vertex
FARTHEST = 40  # metres from the net
_COLUMNS = ("situations", "actions", "counts", "late", "vertices", "successors")

# Held by all that changes a case base, or reads more than one of its arrays. One lock serves all,
# as a lock cannot be copied or pickled with its owner, and this work holds the GIL anyway.
LOCK = threading.RLock()

Edge = tuple[str, int]  # a bucket, and a place on it
Tallies = dict[str, NDArray[np.float64]]  # for each opponent, a number for each edge


class Case(NamedTuple):
    """A situation, and the order that the teacher gave in it."""

    bucket: str
    situation: Situation
    order: Order
    seen: int  # how often
    late: bool  # the teacher aimed after the ball had crossed the net


class Bucket:
    """The edges of one kind of decision, in arrays with room to grow. Only `size` are in use."""

    def __init__(self, name: str) -> None:
        self.name, self.size, self.observations = name, 0, 0
        self.situations = np.zeros((6, 0), np.float32)
        self.actions = np.zeros((4, 0))  # destination and target; zero where the phase has none
        self.counts = np.zeros(0, np.int64)
        self.late = np.zeros(0, bool)
        self.vertices = np.zeros(0, np.int64)
        self.successors = np.zeros(0, np.int64)  # the vertex that the edge last led to
        self.counts_against: Tallies = {}  # how often each edge was seen against an opponent
        self.values_against: Tallies = {}  # and how it fared, from -1 to 1
        self.places: dict[tuple[int, ...], int] = {}

    def add(
        self, vertex: int, cell: Sequence[int], action: Sequence[float], late: bool, times: int
    ) -> int:
        """Count an edge, which is made if it is new, and return its place."""
        key = (vertex, late, *[math.floor(part / MERGE) for part in action])
        place = self.places.get(key, self.size)
        if place == self.size:
            if place == len(self.counts):
                vars(self).update({name: _widened(getattr(self, name)) for name in _COLUMNS})
            self.situations[:, place] = [part * CELL for part in cell]
            self.actions[:, place] = action
            self.late[place], self.vertices[place], self.successors[place] = late, vertex, POINT_END
            # Ctrl-C strikes only at calls and loops. With none below, no edge is left uncounted.
            self.places[key], self.size = place, place + 1
        self.counts[place] += times
        self.observations += times
        return place

    def tally(self, tallies: Tallies, opponent: str) -> NDArray[np.float64]:
        """An opponent's array, which is made or lengthened to cover every edge."""
        old = tallies.get(opponent, ())
        if opponent not in tallies or len(old) < self.size:
            longer = np.zeros(len(self.counts))
            longer[: len(old)] = old
            tallies[opponent] = longer
        return tallies[opponent]

    def contents(self) -> Iterator[bytes]:
        """All that it holds, whatever room its arrays have."""
        for name in _COLUMNS:
            yield getattr(self, name)[..., : self.size].tobytes()
        for tallies in (self.counts_against, self.values_against):
            yield ascii(list(tallies)).encode()
            for tally in tallies.values():
                yield tally.nonzero()[0].tobytes() + tally[tally != 0].tobytes()

    def case(self, place: int) -> Case:
        x, y, target_x, target_y = self.actions[:, place].tolist()
        phase = self.name.split()[0]
        order = Order(
            None if phase == "return" else (x, y),
            (target_x, target_y) if phase in ("serve", "return") else None,
        )
        situation = tuple(self.situations[:, place].tolist())
        return Case(self.name, situation, order, int(self.counts[place]), bool(self.late[place]))


def _widened(array: NDArray[Any]) -> NDArray[Any]:
    room = np.zeros((*array.shape[:-1], array.shape[-1] + 16), array.dtype)
    return np.concatenate([array, room], axis=-1)


class CaseBase:
    """All that one avatar knows. Its length is the number of times that a case was learned.

    With `by_contact`, a return's situation holds where the player meets the ball, and not where
    it stood when the opponent hit. Tracked shots tell only the first.
    """

    def __init__(self, name: str = "Avatar", *, by_contact: bool = False) -> None:
        self.name, self.by_contact = name, bool(by_contact)
        self.buckets = {bucket: Bucket(bucket) for bucket in BUCKETS}
        self.vertices: dict[tuple[str, tuple[int, ...]], int] = {}

    @property
    def name(self) -> str:
        return self._name

    @name.setter
    def name(self, name: str) -> None:
        if not (isinstance(name, str) and 0 < len(name) <= 200 and name.isprintable()):
            raise ValueError(f"a name is one line of 1 to 200 characters, not {name!r:.220}")
        self._name = name

    def bucket(self, name: str) -> Bucket:
        if name not in self.buckets:
            raise ValueError(f"there is no bucket {name!r}; they are {', '.join(BUCKETS)}")
        return self.buckets[name]

    def learn(
        self,
        bucket: str,
        situation: Situation,
        order: Order,
        *,
        late: bool = False,
        opponent: str = "",
        after: Sequence[Edge] = (),
    ) -> Edge:
        """Count one action in one situation, and make the edges `after` lead to that situation."""
        edges, opponent = self.bucket(bucket), opponent_name(opponent)
        action = [round(float(part), 3) for spot in order for part in spot or (0, 0)]
        numbers = (*situation, *action)
        if (len(situation), len(action)) != (6, 4) or not all(abs(n) <= FARTHEST for n in numbers):
            raise ValueError(f"a case needs spots near the court, not {situation} and {order}")
        needed = "target" if bucket.startswith(("serve", "return")) else "destination"
        if getattr(Order(*order), needed) is None:
            raise ValueError(
                f"a case on the bucket {bucket!r} needs a {needed}, and {order} has none"
            )
        cell = tuple([round(part / CELL) for part in situation])
        with LOCK:
            vertex = self.vertices.setdefault((bucket, cell), len(self.vertices))
            place = edges.add(vertex, cell, action, bool(late), 1)
            edges.successors[place] = POINT_END
            if opponent:
                edges.tally(edges.counts_against, opponent)[place] += 1
            for earlier, earlier_place in after:
                self.buckets[earlier].successors[earlier_place] = vertex
        return bucket, place

    def __len__(self) -> int:
        return sum(bucket.observations for bucket in self.buckets.values())

    def __iter__(self) -> Iterator[Case]:
        for bucket in self.buckets.values():
            yield from map(bucket.case, range(bucket.size))

    @property
    def fingerprint(self) -> str:
        """A digest, by which a tournament tells when an avatar's file has changed."""
        digest = hashlib.sha256(bytes([self.by_contact]))
        with LOCK:
            for bucket in self.buckets.values():
                for part in bucket.contents():
                    digest.update(part)
        return digest.hexdigest()[:12]

    def __repr__(self) -> str:
        return f"<CaseBase {self.name!r} of {len(self):,} cases, {self.fingerprint}>"


def case_base(cases: object) -> CaseBase:
    if not isinstance(cases, CaseBase):
        sources = "from `watch` or `load`, or an avatar's `cases`"
        raise TypeError(f"expected a CaseBase ({sources}), not {cases!r:.80}")
    return cases


def opponent_name(opponent: object) -> str:
    if not isinstance(opponent, str):
        raise TypeError(f"opponent is a name, not {opponent!r}")
    return opponent
