"""Adapters for voices, for scripts, and for playing at random."""

import copy
import random
from abc import ABC, abstractmethod
from contextvars import ContextVar
from typing import Any, Self

import gymnasium as gym
import numpy as np

from edsgym._core.model import Actor, Model, UniformActor, View
from edsgym._core.opinion import Budget, Opinion
from edsgym.arguments import checked_seed
from edsgym.game import Game, Situation
from edsgym.players.voice import Voice, consult

# True within `predict(deterministic=True)`, for the models and networks that the agent holds.
DETERMINISTIC = ContextVar("deterministic", default=False)


class Adapter(ABC):
    """Plays one seat for its `source`, to which it shows only what that player may know."""

    uses_seed = True  # an episode's
    acts_when_over = False
    budget: Budget | None = None
    last_opinion: Opinion | None = None

    def __init__(self, source: Any) -> None:
        self.source, self.rng, self.has_own_seed = source, random.Random(), False
        self._answer: tuple[int, Any] | None = None  # as a voice: a tick, and the action for it

    @property
    def name(self) -> str:
        return str(getattr(self.source, "name", type(self.source).__name__))

    def configure(self, budget: Budget, seed: int | None) -> None:
        self.budget = budget
        if seed is not None:
            self.rng, self.has_own_seed = random.Random(str(checked_seed(seed))), True

    def begin(self, seed: int, generator: np.random.Generator | None = None) -> None:
        """Start an episode as an opponent, with its seed and the environment's generator."""
        if self.uses_seed and not self.has_own_seed:
            self.rng.seed(seed)
        self.reset()

    def reset(self) -> None:
        """Forget the episode."""
        self._answer = None

    def plays_in(self, env: Any) -> None:  # noqa: B027
        """Hear of the environment, with its wrappers, whose observations `act` will be given."""

    @abstractmethod
    def act(self, now: Situation, observation: Any = None) -> Any:
        """An action. `observation` is given if wrappers have made it differ from the game's."""

    def move(self, game: Game, state: Any, player: int, last_actions: list[Any]) -> None:
        """Act as the only mover."""
        action = game.checked(self.act(Situation(game, state, player, 0, last_actions[player])))
        last_actions[player] = action
        state.apply(action)

    def compiled(self, game: Game) -> Actor | None:
        """What plays the rest of this episode in the same way inside a batch, if anything can."""
        return None

    def explanation(self) -> Opinion | None:
        """The opinion on the last move. If that had several parts, it has `heard` one on each."""
        return self.last_opinion

    def notice(self, now: Situation) -> None:  # noqa: B027
        """See the last state of an episode."""

    def opinion(self, view: View, budget: Budget) -> Opinion:
        """As a voice. Where an action has several parts, it is chosen once for all of them."""
        line = self.turn(view)
        return Opinion(line[0], voice=self.name, line=line)

    def game_of(self, view: View) -> Game:
        game: Game | None = view._game
        if game is None:
            raise ValueError(f"{self.name} needs a view from an agent, and not a bare View(state)")
        return game

    def turn(self, view: View) -> tuple[int, ...]:
        """Its decisions for the rest of the turn, which it plays on the view."""
        game = self.game_of(view)
        line: list[int] = []
        for left in reversed(range(view.turn_length)):
            model = view._model()
            now = Situation(game, model.state, view.player)
            if self._answer is None or self._answer[0] != now.state.tick:
                self.rng.seed(view.random())
                self._answer = now.state.tick, game.checked(self.act(now))
            action = game.engine_part.decision(model, view.player, self._answer[1])
            line.append(action if action in view.actions else view.actions[0])
            if left:
                view.step(line[-1])
        return tuple(line)

    def played(self, action: int | None) -> None:  # noqa: B027
        """As a voice."""

    def fork(self) -> Self:
        """The same player, for another game at the same time."""
        return copy.deepcopy(self)

    def memory(self) -> dict[str, Any]:
        """A copy of all that settles how it goes on playing."""
        return self._copied(vars(self))

    def recall(self, memory: dict[str, Any]) -> None:
        vars(self).update(self._copied(memory))

    def _copied(self, memory: dict[str, Any]) -> dict[str, Any]:
        return copy.deepcopy(memory)

    def __repr__(self) -> str:
        return repr(self.source)


class VoiceAdapter(Adapter):
    source: Voice
    acts_when_over = True
    _tick: int | None = None  # of the last search
    _returned: Any = None
    _legal: tuple[int, ...] = ()
    _parts: tuple[Opinion, ...] = ()  # of the last move
    _planned: tuple[int, ...] = ()  # the rest of a turn that the voice has planned whole

    def explanation(self) -> Opinion | None:
        if len(parts := self._parts) < 2:
            return self.last_opinion
        line, steps = tuple(each.action for each in parts), sum(each.steps for each in parts)
        return Opinion(line[0], voice=self.name, steps=steps, heard=parts, line=line)

    def reset(self) -> None:
        super().reset()
        self._tick, self._planned = None, ()

    def act(self, now: Situation, observation: Any = None) -> Any:
        if (
            not now.game.engine_part.plannable and self.name == Uniform.name
        ):  # which needs no forward model
            return _any_of(now.game.action_space, self.rng.getrandbits(64))
        played, self._parts, self._planned = now.last_action, (), ()
        if not isinstance(played, int | np.integer | None):  # known only if it is the one proposed
            proposed = self.last_opinion and np.array_equal(played, self._returned)
            played = self.last_opinion.action if self.last_opinion and proposed else None

        def choose(model: Model, share: float) -> int:
            nonlocal played
            view = View(model, self.rng.getrandbits(64), now.game)
            if view.over:  # a vector environment ignores this action, and resets
                return view.actions[0]
            if self._planned and self._planned[0] in view.actions:
                action, self._planned = self._planned[0], self._planned[1:]
                return action
            if self._tick is None:
                self.source.reset()
            elif view.tick != self._tick:
                known = played in self._legal and view.tick == self._tick + 1
                self.source.played(int(played) if known else None)
            self._tick, self._legal, self.last_opinion = view.tick, view.actions, None
            assert self.budget is not None
            if whole_turns := share < 1 and getattr(self.source, "plans_turns", False):
                share = 0 if self._parts else 1  # the first decision takes all
            self.last_opinion = consult(self.source, view, self.budget.part(share))
            self._planned = self.last_opinion.line[1:] if whole_turns else ()
            self._parts += (self.last_opinion,)
            played = self.last_opinion.action  # within a move of several parts
            return played

        action = now.game.checked(now.game.engine_part.search(now.state, now.player, choose))
        self._returned = now.game.env_part.in_space(now.state, now.player, action)
        return action


class ScriptAdapter(Adapter):
    def __init__(self, source: Any) -> None:
        super().__init__(source)
        self.uses_seed = getattr(source, "uses_seed", True)  # for the luck of what it is shown

    def act(self, now: Situation, observation: Any = None) -> Any:
        game, state, player, _, _ = now
        seen = game.engine_part.reseeded(state).seen_by(player, self.rng.getrandbits(63))
        return game.env_part.as_listed(self.source.act(seen, player))

    def reset(self) -> None:
        super().reset()
        if hasattr(self.source, "reset"):
            self.source.reset()


class Uniform(Adapter):
    """Any legal action, drawn from the environment's own generator."""

    uses_seed = False
    name = "Random"

    def __init__(self) -> None:
        super().__init__(None)
        self.generator = np.random.default_rng()

    def begin(self, seed: int, generator: np.random.Generator | None = None) -> None:
        self.generator = generator or np.random.default_rng(seed)

    def compiled(self, game: Game) -> Actor:
        return UniformActor(self.generator.bit_generator)

    def act(self, now: Situation, observation: Any = None) -> Any:
        word = int(self.generator.bit_generator.random_raw())
        if isinstance(space := now.game.action_space, gym.spaces.Discrete):
            options = np.asarray(now.game.action_mask(now.state, now.player)).nonzero()[0]
            return options[word % len(options)]
        return _any_of(space, word)


def _any_of(space: gym.Space[Any], seed: int) -> Any:
    (space := copy.deepcopy(space)).seed(seed)
    return space.sample()
