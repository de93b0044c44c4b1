"""The session of any world that is played move by move, with a button for each legal action."""

import json
import time
from collections.abc import Iterator, Sequence
from typing import Any

import gymnasium as gym

from edsgym._core.opinion import Opinion
from edsgym.game import Situation
from edsgym.interactive.session import PERSON, Session, credited, figure, opinion_lines, rewound
from edsgym.parts import Pixels, overrides
from edsgym.players import Player
from edsgym.runner import Runner, reasons_of

MOST_VALUES = 7  # of an opinion's, that are listed


class _Seat(Player):
    """Makes the person's move, or else the agent's."""

    def __init__(self, session: "TurnSession") -> None:
        super().__init__(session)
        self._label = PERSON

    def act(self, now: Situation, observation: Any = None) -> Any:
        return self.source.agent.act(now) if self.source.watching else self.source.move

    def explanation(self, whole_move: bool = True) -> Opinion | None:
        return self.source.agent.explanation() if self.source.watching else None


class TurnSession(Session):
    """A `Runner` plays each move, and then the opponents' until it is the person's turn again.

    Attributes:
        pace: the moves a second of an agent that has the seat. With None, each waits for a key.
    """

    pace: float | None = 2
    move: Any = None
    _due = 0.0

    def begin(self, seed: int) -> None:
        players = [*self.opponents[: self.seat], _Seat(self), *self.opponents[self.seat :]]
        seats = range(len(players))
        self._runner = Runner(self.game, players, self.seat, [self.seat], explained=seats)
        self._resume(self._runner.start(seed))
        self.episode.seed = seed
        if self.watching:
            self.agent.begin(seed)
        self._await_turn()

    def _resume(self, state: Any) -> None:
        self._steps = self._runner.steps(state=state)
        self.episode, self.state, self.over = next(self._steps), state, False
        self._names = self.episode.players

    @property
    def names(self) -> list[str]:
        """Who has each seat now."""
        names = list(self._names)
        names[self.seat] = self.agent.name if self.watching else PERSON
        return names

    def play(self, move: Any = None) -> None:
        """Make the person's move, or the agent's if it has the seat."""
        self.move, self.advice = move, []
        credited(self.episode, self.seat, self.names[self.seat])
        self._step()
        self._await_turn()

    def last_reasons(self) -> Sequence[str]:
        """The reasons for the seat's last move, which the runner asks for."""
        return reasons_of(self.agent) if self.watching else ()

    def _step(self) -> None:
        self.over = True  # and stays so if a player fails, until the move is undone
        self.over = next(self._steps, None) is None

    def _await_turn(self) -> None:
        state = self.state
        while not self.over and (self.seat not in state.movers or state.outcomes[self.seat]):
            self._step()
        self.moved()
        if self.over:
            self._report()

    def moved(self) -> None:
        """Take note that the state has changed."""

    def _report(self) -> None:
        state, seat = self.state, self.seat
        outcome, score = state.outcomes[seat] or "stopped", state.scores[seat]
        self.say(f"{self.game.name}: {outcome}, score {score:.12g}, {state.tick} ticks")

    def close(self) -> None:
        if not self.over:
            self._report()

    def is_idle(self, action: Any) -> bool:
        """Whether an action is only the lack of one, which `undo` passes over."""
        return False

    def undo(self) -> None:
        plies = enumerate(zip(self.episode.movers, self.episode.actions, strict=True))
        own = {
            n: each[movers.index(self.seat)] for n, (movers, each) in plies if self.seat in movers
        }
        if not own:
            return
        ply = max((n for n, action in own.items() if not self.is_idle(action)), default=min(own))
        kept = rewound(self.episode, ply)
        self._resume(kept.states[-1])
        vars(self.episode).update(vars(kept))
        for opponent in self.opponents:  # their plans were for a future that is gone
            opponent.reset()
        self.watching, self.advice = False, []
        self.moved()

    def ask(self) -> None:
        if not (self.over or self.watching):
            self.agent.reset()  # as it has not followed the game
            self.advice = list(self.advised(self.proposal(self.state.copy())))

    def proposal(self, state: Any, last_action: Any = None) -> Any:
        """The agent's action in a copy of the state."""
        now = Situation(self.game, state, self.seat, 0, last_action)
        return self.game.checked(self.agent.act(now))

    def advised(self, action: Any) -> Iterator[str]:
        """The agent's action and its reasons, in words."""
        names, opinion = self.game.env_part.action_names, self.agent.explanation()
        yield f"> {self.agent.name} would play {self._named(action)}."
        if opinion and opinion.heard:
            yield from opinion_lines(opinion, names)
        elif opinion:
            ranked = sorted(opinion.values_among(names).items(), key=lambda item: -item[1])
            for each, value in ranked[:MOST_VALUES]:
                yield f"   {self._named(each)}: worth {figure(value)}"
        yield from reasons_of(self.agent)

    def hand_over(self) -> None:
        self.agent.reset()
        self.watching, self.advice = not self.watching, []
        self.pace = self.pace or TurnSession.pace

    @property
    def running(self) -> bool:
        return self.watching and bool(self.pace) and not self.over

    def advance(self) -> None:
        if self.running and self.pace and time.monotonic() >= self._due:
            self._due = time.monotonic() + 1 / self.pace - 0.5 / self.fps
            self.play()

    def choices(self) -> dict[int, str]:
        if self.over or self.watching or not self._is_discrete():
            return {}
        return {int(n): self._named(n) for n in self.state.legal_actions(self.seat)}

    def _named(self, action: Any) -> str:
        return self.game.picture_part.caption(self.state, self.seat, action).removeprefix("plays ")

    def prompt(self) -> str:
        if self.over or self.watching or self._is_discrete():
            return ""
        return f"An action of {self.game.action_space}, as JSON, then Enter"

    def _is_discrete(self) -> bool:
        return isinstance(self.game.action_space, gym.spaces.Discrete)

    def choose(self, action: Any) -> None:
        if action in self.choices():
            self.play(action)
        elif self.prompt():
            try:
                move = self.game.checked(json.loads(action))
            except (TypeError, ValueError):
                self.advice = [f"> {action} is not an action of {self.game.action_space}."]
            else:
                self.play(move)

    def command(self, key: str) -> None:
        for action in self.choices():
            if str(action) == key:
                return self.play(action)

    def picture(self) -> Pixels | str:
        draw = self.game.frame if overrides(self.game, "frame") else self.game.text
        return draw(self.state, self.seat, self.names)

    def status(self) -> str:
        if not self.over:
            return f"{self.agent.name} is playing." if self.watching else "Your move."
        if outcome := self.state.outcomes[self.seat]:
            return f"A {outcome}. Press R to play again."
        return f"Stopped: {self.episode.stopped or 'a move failed'}."

    def panel(self) -> Iterator[str]:
        for seat, (name, score) in enumerate(zip(self.names, self.state.scores, strict=True)):
            yield f"Player {seat}: {name}, score {score:g}"
        yield ""
        yield from self.description()

    def description(self) -> Iterator[str]:
        for paragraph in self.game.description.split("\n\n")[:2]:
            yield from [" ".join(paragraph.split()), ""]
