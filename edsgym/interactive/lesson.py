"""A person's tennis match, frame by frame, from which an avatar learns."""

import copy
import math
from collections import deque
from collections.abc import Sequence
from typing import Any, NamedTuple

from edsgym._core.opinion import Opinion
from edsgym._core.tennis.facts import Point, Spot
from edsgym.agents.cases import CaseBase, Learner
from edsgym.envs.tennis import Order, Sight, TennisGame
from edsgym.episode import Episode
from edsgym.game import Situation
from edsgym.interactive.session import PERSON, credited, rewound
from edsgym.players import Player
from edsgym.runner import reasons_of

MOST_UNDONE = 10  # points in a row, as each needs a copy of the case base


class _Move(NamedTuple):
    side: int
    action: Any
    opinion: Opinion | None = None
    reasons: Sequence[str] = ()


class Lesson:
    """Player 0 taps the court, and `cases` learns; or else a `stand_in` plays, and nothing does.

    `episode` has the true state at each decision. Taps come between decisions, and it gives them
    as the action of player 0's last one.
    """

    def __init__(
        self,
        game: TennisGame,
        cases: CaseBase,
        opponent: Player,
        seed: int,
        stand_in: Player | None = None,
    ) -> None:
        self.game, self.cases, self.opponent, self.stand_in = game, cases, opponent, stand_in
        self.match, self._seed = game.match(seed), seed
        for side, player in enumerate((stand_in, opponent)):
            if player:
                player.begin(2 * seed + side)
        self.episode = Episode(game, (PERSON, opponent.name), None, [])
        self.destination: Spot | None = None  # as last tapped in this phase
        self.phase = ""  # player 0's latest decision
        self._points: deque[tuple[int, CaseBase]] = deque(maxlen=MOST_UNDONE + 1)
        self._resume()

    def _resume(self) -> None:
        self.learner = Learner(self.cases, self.opponent.name)
        self._last: list[Any] = [None, None]
        self._open: _Move | None = None  # the latest, which has yet to lead to a state
        self._asked: int | None = None  # the ply of player 0's latest decision
        self._order = Order()  # what was tapped since then
        self._aimed = False
        self._mark_point()
        self._answer_decisions()

    def _mark_point(self) -> None:
        known = self._points[-1][1] if self._points else None
        if known is None or len(known) != len(self.cases):
            known = copy.deepcopy(self.cases)
        self._points.append((len(self.episode.states), known))
        self._point_began = self.match.frames

    def undo(self) -> None:
        """Go back to the start of this point, or of the last, and forget what it taught."""
        if len(self._points) > 1 and self.match.frames == self._point_began:
            self._points.pop()
        ply, known = self._points.pop()
        if len(known) != len(self.cases):
            vars(self.cases).update(vars(copy.deepcopy(known)))
        self.episode = rewound(self.episode, ply)
        self.match, self.stand_in = self.episode.states.pop(), None
        self.opponent.reset()
        self._resume()

    def hand_to(self, stand_in: Player | None) -> None:
        """Change who plays, in the middle of a point too."""
        self.stand_in, self.learner = stand_in, Learner(self.cases, self.opponent.name)
        if stand_in:
            stand_in.begin(2 * self._seed)
            for spot in filter(None, self.order_of(stand_in)):
                self._tap(*spot)

    def order_of(self, player: Player) -> Order:
        """What a player would have done at player 0's latest decision."""
        if self._asked is None or self.match.over:
            return Order()
        match = self.episode.states[self._asked].copy()
        return self._sight.order(self.game.checked(player.act(Situation(self.game, match, 0))))

    @property
    def awaits_serve(self) -> bool:
        return self.stand_in is None and self.phase == "serve" and not self._aimed

    def tap(self, x: float, y: float) -> None:
        if self.stand_in is None:
            self._tap(x, y)

    def _tap(self, x: float, y: float) -> None:
        if (effect := self.match.tap(0, x, y)) is None:
            return
        kind, x, y = effect
        order = Order(**{kind: (x, y)})
        if self.stand_in is None:
            self.learner.tap(order)
        self.destination = order.destination or self.destination
        self._aimed |= kind == "target"
        if self._asked is not None:
            self._order = self._order._replace(**{kind: (x, y)})
            action = self._sight.action(self._order)
            if self._asked < len(self.episode.actions):
                self.episode.actions[self._asked] = (action,)
            else:
                self._open = _Move(0, action)
        self._answer_decisions()

    def run_frame(self) -> Point | None:
        """Returns the point, if this frame ended one. A person may take any time over a serve."""
        match = self.match
        if self.awaits_serve and not self._is_walking():
            return None
        before = match.points_won
        match.run_frame()
        if point := None if match.points_won == before else match.last_point:
            for side, player in enumerate((self.stand_in, self.opponent)):
                if player:
                    player.notice(Situation(self.game, match, side, 0, self._last[side]))
            self._asked = None
            self._mark_point()
            if match.over:
                self._record()
        self._answer_decisions()
        return point

    def _is_walking(self) -> bool:
        sight = Sight(self.match.observe(0))
        return self.destination is not None and math.dist(sight.place, self.destination) > 0.01

    def _record(self) -> None:
        """Add the state as it stands to the episode, after the decision that led to it."""
        episode = self.episode
        episode.states.append(self.match.copy())
        if self._open:
            side, action, opinion, reasons = self._open
            episode.movers.append((side,))
            episode.actions.append((action,))
            episode.opinions.append((opinion,))
            episode.reasons.append((reasons,))

    def _answer_decisions(self) -> None:
        match = self.match
        while (side := match.player) is not None:
            self._record()
            player = self.opponent if side else self.stand_in
            if side == 0:
                credited(self.episode, 0, player.name if player else PERSON)
                self.phase, self._asked = str(match.decision), len(self.episode.actions)
                self._sight, self._order = Sight(match.observe()), Order()
                if self.phase in ("serve", "prepare", "return", "recover"):
                    self.destination, self._aimed = None, player is not None
            if player is None:
                self.learner.see(match.observe())
                self._open, action = _Move(0, self._sight.action(Order())), None
            else:
                now = Situation(self.game, match, side, 0, self._last[side])
                self._last[side] = action = self.game.checked(player.act(now))
                self._open = _Move(side, action, player.explanation(), reasons_of(player))
            match.step(action, run=False)
