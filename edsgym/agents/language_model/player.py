"""The conversation with a language model: its history, and its retries."""

import contextvars
import copy
import inspect
import operator
import threading
from collections.abc import Callable
from typing import Any, Self, SupportsIndex

from edsgym.agents.language_model.identity import AskFingerprint
from edsgym.agents.language_model.questions import Question
from edsgym.agents.language_model.replies import Invalid, answer_in
from edsgym.game import Situation
from edsgym.players import Player
from edsgym.transcript import Exchange, Transcript

Messages = list[dict[str, str]]

LONGEST_RECALLED = 2_000  # characters, at the end of an earlier reply, that are sent again
FROM_ASK = "This was raised by the ask of a LanguageModel."  # a note on the exception
# Once this is set, the thread that holds it asks nothing more.
STOPPED: contextvars.ContextVar[threading.Event | None] = contextvars.ContextVar(
    "stopped", default=None
)
_TASK = """You are playing {game}. Try to win, and to score as much as you can.

{rules}

Each message shows the game as it stands. You may think first. End your reply with one line that \
has "Action:" and then {form}."""
_AGAIN = """That reply is invalid: {fault}.
{actions}
Reply with one line that has "Action:" and then {form}."""


class LanguageModel:
    """Plays any world through text, with a function from chat messages to a reply.

    Args:
        ask: it takes a list of `{"role": ..., "content": ...}`, and returns the reply's text. All
            games share it, and a tournament calls it from several threads at once.
        history: how many earlier moves are sent with each question.
        retries: how often an invalid reply is asked for again. After that, the move is random.
        name: what results call it.
        fingerprint: your own word for this model and its settings. If it is given, a tournament
            takes any `ask` with the same word for the same player.

    Attributes:
        transcript: that of the present episode, in the copy that plays it: an agent's `voice`.
    """

    def __init__(
        self,
        ask: Callable[[Messages], str],
        *,
        history: int = 4,
        retries: int = 2,
        name: str = "LanguageModel",
        fingerprint: str | None = None,
    ) -> None:
        # An error shows only the type of what was given, which may be an API key.
        if not callable(ask):
            raise TypeError(f"ask is a function of chat messages, not a {type(ask).__name__}")
        if inspect.iscoroutinefunction(ask):
            raise TypeError("ask must return its reply, and so cannot be async; threads overlap it")
        if not isinstance(name, str) or not isinstance(fingerprint, str | None):
            raise TypeError("a language model's name and fingerprint are strings")
        self.ask, self.name, self._given = ask, name, fingerprint
        self.history, self.retries = _count("history", history), _count("retries", retries)
        self.transcript = Transcript()

    @property
    def fingerprint(self) -> str:
        """All that tells it from another player. It shows nothing of what `ask` holds."""
        known = AskFingerprint(self.ask).digest if self._given is None else self._given
        return f"fingerprint={known!r}, history={self.history}, retries={self.retries}"

    def as_player(self) -> Player:
        """A player with a transcript of its own."""
        return _Conversation(copy.deepcopy(self))

    def last_reasons(self) -> list[str]:
        """The lines of its replies on the last move."""
        return self.transcript.reasons(-1) if self.transcript.moves else []

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        twin = copy.copy(self)
        twin.transcript = Transcript(self.transcript.system, list(self.transcript.moves))
        return twin

    def __repr__(self) -> str:
        return f"LanguageModel({self.fingerprint})"


class _Conversation(Player):
    source: LanguageModel
    _recalled: tuple[tuple[str, str], ...] = ()  # the prompt and the reply of the latest moves

    def __init__(self, source: LanguageModel) -> None:
        # It loads every world, which other players need not wait for, and threads must not race to.
        from edsgym.agents.language_model.worlds import question_for

        super().__init__(source)
        self._question_for = question_for

    def reset(self) -> None:
        self.source.transcript, self._recalled = Transcript(), ()

    def act(self, now: Situation, observation: Any = None) -> Any:
        model, question = self.source, self._question_for(now.game, now.state, now.player)
        transcript, prompt = model.transcript, question.prompt()
        transcript.system = transcript.system or _TASK.format(
            game=now.game.name, rules=question.rules(), form=question.form
        )
        action, exchanges = self._answer(question, prompt)
        transcript.moves.append(exchanges)
        if exchanges[-1].fault:
            action = question.at_random(self.rng)
        said = f"Action: {question.written(action)}" if exchanges[-1].fault else exchanges[-1].reply
        self._recalled = (*self._recalled, (prompt, said))[-model.history :] * (model.history > 0)
        return now.game.env_part.as_listed(action)

    def _answer(self, question: Question, prompt: str) -> tuple[Any, list[Exchange]]:
        """The action, if any reply gives one, and the exchanges that it took."""
        exchanges: list[Exchange] = []
        for _ in range(1 + self.source.retries):
            reply = self._asked([*self._recalled, *(each[:2] for each in exchanges)], prompt)
            try:
                return answer_in(reply, question.read), [*exchanges, Exchange(prompt, reply)]
            except Invalid as fault:
                exchanges.append(Exchange(prompt, reply, str(fault)))
                prompt = _AGAIN.format(fault=fault, actions=question.actions(), form=question.form)
        return None, exchanges

    def _asked(self, earlier: list[tuple[str, str]], prompt: str) -> str:
        if (stopped := STOPPED.get()) and stopped.is_set():
            raise InterruptedError("the tournament has stopped")
        turns = [("system", self.source.transcript.system)]
        for asked, said in earlier:  # some providers refuse an empty message
            turns += [("user", asked), ("assistant", said[-LONGEST_RECALLED:].strip() or "...")]
        turns.append(("user", prompt))
        try:
            reply: object = self.source.ask([{"role": n, "content": text} for n, text in turns])
        except BaseException as error:
            error.add_note(FROM_ASK)
            raise
        if not isinstance(reply, str | None):  # None is how clients tell of a refusal
            raise TypeError(f"ask must return the reply as a str, not a {type(reply).__name__}")
        return (reply or "").encode(errors="replace").decode()


def _count(name: str, value: object) -> int:
    if isinstance(value, SupportsIndex) and operator.index(value) >= 0:
        return operator.index(value)
    raise ValueError(f"{name} must be a whole number from 0 up, not {value!r}")
