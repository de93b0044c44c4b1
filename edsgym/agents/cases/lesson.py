"""A person's match, frame by frame, from which an avatar learns. It knows nothing of windows."""

import math

from edsgym._core.tennis.facts import Point
from edsgym.agents.cases.graph import CaseBase
from edsgym.agents.cases.learning import Learner
from edsgym.envs.tennis import Court, Order, Sight
from edsgym.players import Playable, adapt


class Lesson:
    """Player 0 taps the court, and `cases` learns; or else a `stand_in` plays, and nothing does."""

    def __init__(
        self,
        court: Court,
        cases: CaseBase,
        opponent: Playable,
        seed: int,
        stand_in: Playable = None,
    ) -> None:
        self.court, self.match = court, court.begin(seed)
        self.players = [None if each is None else adapt(each) for each in (stand_in, opponent)]
        for side, player in enumerate(self.players):
            if player:
                player.begin(2 * seed + side)
        self.learner = Learner(cases, str(getattr(opponent, "name", "")))
        self.destination: tuple[float, float] | None = None  # as last tapped in this phase
        self.phase = ""  # player 0's latest decision
        self._aimed = False
        self._answer_decisions()

    @property
    def awaits_serve(self) -> bool:
        return self.players[0] is None and self.phase == "serve" and not self._aimed

    def tap(self, x: float, y: float) -> None:
        if self.players[0] is not None or (effect := self.match.tap(0, x, y)) is None:
            return
        kind, x, y = effect
        order = Order(**{kind: (x, y)})
        self.learner.tap(order)
        self.destination = order.destination or self.destination
        self._aimed |= kind == "target"
        self._answer_decisions()

    def run_frame(self) -> Point | None:
        """Returns the point, if this frame ended one. A person may take any time over a serve."""
        match = self.match
        if self.awaits_serve and not self._is_walking():
            return None
        before = match.points_won
        match.run_frame()
        point = None if match.points_won == before else match.last_point
        for side, player in enumerate(self.players):
            if point and player:
                player.notice(self.court.situation_of(side))
        self._answer_decisions()
        return point

    def _is_walking(self) -> bool:
        sight = Sight(self.match.observe(0))
        return self.destination is not None and math.dist(sight.place, self.destination) > 0.01

    def _answer_decisions(self) -> None:
        match = self.match
        while (side := match.player) is not None:
            player, observation = self.players[side], match.observe()
            if side == 0:
                self.phase = str(match.decision)
                if self.phase in ("serve", "prepare", "return", "recover"):
                    self.destination, self._aimed = None, False
            if player is None:
                self.learner.see(observation)
            action = None if player is None else self.court.ask(player)
            match.step(action, run=False)
