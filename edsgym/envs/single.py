"""One player of any game, as a Gymnasium environment."""

import copy
import inspect
import operator
import random
from collections.abc import Callable, Sequence
from types import EllipsisType
from typing import Any, Self, SupportsIndex

import gymnasium as gym
import numpy as np
from numpy.typing import NDArray

from edsgym._core.model import deep_copy
from edsgym.envs.base import BaseEnv, PlayerView, as_options, with_registered
from edsgym.game import Game, Situation
from edsgym.players import Playable, Player, as_opponent, memories
from edsgym.players.uniform import Uniform
from edsgym.registry import takes_setting
from edsgym.runner import next_word

Step = tuple[Any, float, bool, bool, dict[str, Any]]
_WHOLE = (int, np.integer)


class GameEnv(BaseEnv, gym.Env[Any, Any]):
    """A step runs to the player's next move. The reward is the change in its score.

    Args:
        game_type: the game, as `edsgym.make_game` takes it. The other keywords are its settings.
        reward: "win" pays only 1 for a win and -1 for a loss, in place of the "score".
        max_episode_steps: a time limit, which a saved state carries.
        player: the seat that is stepped; by default the one registered for an id, or 0.
        opponent: who has the other seats: anything that `agents.make` takes, or a function that
            makes one from its own side of the environment. A list has one for each seat.
    """

    _stepper: Callable[..., Step | None] | None
    unpaid: float | None = None  # the reward, if the score changed or the game ended before a step
    _seeded_at = 0  # the `episode_id` before the last reset with a seed
    _restored: tuple[int, Any] = (-1, None)  # the `episode_id` and origin of a restored episode

    def __init__(
        self,
        game_type: Any,
        player: int | EllipsisType = ...,
        opponent: Playable = ...,
        **settings: Any,
    ) -> None:
        settings = with_registered(game_type, settings)
        usual_player, usual_opponent = settings.pop("player", 0), settings.pop("opponent", None)
        player = usual_player if isinstance(player, EllipsisType) else player
        if (player or usual_player) and takes_setting(game_type, "player"):
            settings["player"] = player  # for a game whose settings speak of "the opponent"
        super().__init__(game_type, **settings)
        game = self.game
        if not isinstance(player, SupportsIndex) or player not in range(game.players):
            seats = f"players 0 to {game.players - 1}" if game.players > 1 else "only player 0"
            raise ValueError(f"{game.name} has {seats}, not {player!r}")
        self._player = operator.index(player)
        self.observation_space = game.observation_space
        self.action_space = deep_copy(game.action_space)  # with a generator of its own
        self._takes_pairs = (
            game.simultaneous and game.players == 2 and game.action_space.shape == ()
        )
        self.names[player] = "Player"
        self.opponent = usual_opponent if opponent is ... else opponent
        self.changes = {}

    def _adopt(self, game: Game) -> None:
        super()._adopt(game)
        self._find_stepper()

    def _find_stepper(self) -> None:
        does_more = self.step_limit or self._draws
        vars(self)["_stepper"] = None if does_more else self.game.engine_part.stepper()

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_stepper": None}

    def __setstate__(self, attributes: dict[str, Any]) -> None:
        vars(self).update(attributes)
        self._find_stepper()

    @property
    def player(self) -> int:
        return self._player

    @property
    def state(self) -> Any:
        """The game being played. Step only copies of it."""
        return self.game_state

    @property
    def situation(self) -> Situation:
        return self.situation_of(self._player)

    @property
    def opponents(self) -> dict[int, Player]:
        """The players in the other seats, by seat."""
        return self._opponents

    @property
    def opponent(self) -> Any:
        """Whoever has the first of the other seats. Setting it, at any time, sets them all."""
        for opponent in self._opponents.values():  # a copy too may now be given to another game
            memories.note(self, opponent)
        return next((opponent.source for opponent in self._opponents.values()), None)

    @opponent.setter
    def opponent(self, given: Playable) -> None:
        seats = [seat for seat in range(self.game.players) if seat != self._player]
        if not seats and given is not None:
            raise ValueError(f"{self.game.name} is a game for one, so it has no opponent")
        several = isinstance(given, list | tuple)
        if several and len(given) != len(seats):
            wanted = f"{self.game.players} players need {len(seats)} opponents"
            raise ValueError(f"{wanted}, not {len(given)}")
        self._seat(dict(zip(seats, given if several else [given] * len(seats), strict=True)))
        by_name = all(isinstance(each, str | None) for each in (given if several else [given]))
        self.changes = self.changes | {"opponent": given if by_name else ...}

    def _seat(self, players: dict[int, Playable]) -> None:
        makers = {seat: each for seat, each in players.items() if _makes_a_player(each)}
        opponents: dict[int, Player] = {}
        taken: set[int] = set()
        for seat, each in players.items():
            opponent = as_opponent(self._made(each, seat) if seat in makers else each, self.game)
            parts = memories.parts_of(opponent)
            opponents[seat] = opponent.fork() if parts & taken else opponent
            taken |= parts
            self.names[seat] = opponent.name + f" {seat}" * (len(players) > 1)
        self._opponents, self._makers = opponents, makers
        for opponent in opponents.values():
            memories.take(self, opponent)
        if self._state is not None and self._state.movers:
            # They join an episode, and take their random numbers from its seed and its tick.
            seed = random.Random(repr((self._origin(), int(self._state.tick)))).getrandbits(62)
            generator = np.random.default_rng(seed)
            for order, opponent in enumerate(opponents.values()):
                opponent.begin(seed + order, generator)
        self._tell()

    def _origin(self) -> Any:
        """The seed that this episode follows from, and how many episodes came between."""
        episode_id, origin = self._restored
        if episode_id == self.episode_id and origin is not None:
            return origin
        return self._np_random_seed, self.episode_id - self._seeded_at

    def give_up(self, parts: set[int]) -> None:
        """Go on with a copy of each opponent that another environment is taking."""
        for seat, opponent in self._opponents.items():
            if parts & memories.parts_of(opponent):
                self._opponents = self._opponents | {seat: memories.copy_of(opponent)}
                self._tell()

    def _made(self, maker: Any, seat: int) -> Playable:
        try:
            made = maker(PlayerView(self, seat, self.action_space))
            as_opponent(made, self.game)
        except Exception as error:
            error.add_note(
                "An opponent's function of one argument gets a side, and makes a player."
            )
            raise
        return made

    def sibling(self) -> Self:
        """Copy a new environment, with opponents of its own."""
        other = copy.copy(self)
        other.names = list(self.names)
        other.own_opponents()
        return other

    def own_opponents(self) -> None:
        """Play against copies, as the same opponents play elsewhere too."""
        self._seat(self._opponents | self._makers)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Any, dict[str, Any]]:
        self.start(seed, options)
        if self._draws:
            self.render()
        return self.observe(), self.info()

    def info(self) -> dict[str, Any]:
        """Every step has `is_success`, as Stable-Baselines3 must find it wherever a limit cuts."""
        game, player = self.game, self._player
        info = game.info(self.game_state, player) if self._trusted else self._info_of(player)
        if "is_success" not in info:
            info["is_success"] = info.get("outcome") == "win"
        return info

    def start(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        """`reset`, without its observation."""
        options = {} if options is None else self._known(options)
        if seed is not None:
            super().reset(seed=seed)
            vars(self)["_seeded_at"] = self.episode_id
        generator, word = self.np_random, 0
        if self._opponents and any(each.uses_seed for each in self._opponents.values()):
            word = next_word(generator)
        if self._trusted:  # as `first_state` would, without a call that slows every reset
            self._begin(self.game.new_state(generator, **options))
        else:
            self._begin(self.game.engine_part.first_state(generator, options))
        if self._opponents:
            for order, opponent in enumerate(self._opponents.values()):
                opponent.begin(word + order, generator)
        state, player = self._state, self._player
        if player not in state.movers or self.unpaid is not None:
            self._await_turn(None if state.movers else float(state.scores[player]))

    def _await_turn(self, unpaid: float | None) -> None:
        """Let the others move. A reset gives no reward and no end, so the next step does."""
        state, player = self._state, self._player
        if player not in state.movers and not state.outcomes[player]:
            before = state.scores[player]
            self.let_others_move()
            if (gain := float(state.scores[player] - before)) or state.outcomes[player]:
                unpaid = gain
        vars(self)["unpaid"] = unpaid

    def _known(self, given: object) -> dict[str, Any]:
        options, known = as_options(given), self.game.env_part.reset_options
        options.pop("minari_autoseed", None)  # Minari's collector hands its own option on
        if unknown := options.keys() - known:
            has = f"the options {' and '.join(map(repr, known))}" if known else "no options"
            raise ValueError(f"in {self.game.name}, reset takes {has}, not {unknown.pop()!r}")
        return options

    def step(self, action: Any) -> Step:
        if (
            self._stepper is not None
            and self.pays_score
            and (step := self._stepper(self._state, action, self.last_actions)) is not None
        ):
            return self._last_step(step[1], self.game.info(self._state, 0)) if step[2] else step
        state, game, player = self._state, self.game, self._player
        movers = () if state is None else state.movers
        if player not in movers and self.unpaid is None:
            ended = self.game_state.outcomes[player] or not movers
            cause = "the episode is over" if ended else "the opponent failed to move"
            raise gym.error.ResetNeeded(f"{cause}; call reset() before the next step")
        before = state.scores[player]
        if player not in movers:
            self._uncounted -= 1  # it was out before its first move
        elif len(movers) > 1:
            self._play(self.given(action))
        else:
            self.last_actions[player] = action = game.checked(action)
            state.apply(action)
        if self.unpaid is not None:
            before, self.unpaid = before - self.unpaid, None
        if self._opponents and player not in state.movers:
            self.let_others_move()
        if self._draws:
            self.render()
        info = game.info(state, player) if self._trusted else self._info_of(player)
        score = float(state.scores[player]) if self._has_own_info else info["score"]
        reward = score - before if self.pays_score else 0.0
        if "outcome" not in info:
            if "is_success" not in info:
                info["is_success"] = False
            out_of_time = self.step_limit is not None and self.steps_taken >= self.step_limit
            return game.observe(state, player), reward, False, out_of_time, info
        return self._last_step(reward, info)

    def _last_step(self, reward: float, info: dict[str, Any]) -> Step:
        for seat, opponent in self._opponents.items():
            opponent.notice(self.situation_of(seat))
        bonus, cut_short = self.ending(info["outcome"])
        info.setdefault("is_success", info["outcome"] == "win")
        out_of_time = self.step_limit is not None and self.steps_taken >= self.step_limit
        return self.observe(), reward + bonus, not cut_short, cut_short or out_of_time, info

    def given(self, action: Any) -> dict[int, Any]:
        """Where two move at once, a pair of numbers is this player's action and the other's."""
        game = self.game
        if self._takes_pairs and not isinstance(action, _WHOLE):
            listed = isinstance(action, Sequence) and not isinstance(action, str)
            shape = (len(action),) if listed else getattr(action, "shape", ())
            if shape == (2,):
                seats = self._player, 1 - self._player
                return dict(zip(seats, map(game.checked, action), strict=True))
        return {self._player: game.checked(action)}

    def _play(self, actions: dict[int, Any]) -> None:
        """Play one ply, in which the opponents choose the actions that are not given."""
        state, last = self._state, self.last_actions
        movers = state.movers
        for seat in movers:
            if seat not in actions:
                now = tuple.__new__(Situation, (self.game, state, seat, 0, last[seat]))
                actions[seat] = self.game.checked(self._opponents[seat].act(now))
        for seat in movers:
            last[seat] = actions[seat]
        state.apply(*map(actions.get, movers))

    def let_others_move(self) -> None:
        """Play on until it is this player's move, or its game has ended."""
        state, player = self._state, self._player
        before = state.tick
        while player not in (movers := state.movers) and movers and not state.outcomes[player]:
            if len(movers) > 1:
                self._play({})
            else:
                self._opponents[movers[0]].move(self.game, state, movers[0], self.last_actions)
        self.__dict__["_uncounted"] += state.tick - before

    def observe(self) -> Any:
        """A fresh observation of the game as it stands."""
        return self.game.observe(self.game_state, self._player)

    def action_masks(self) -> NDArray[np.bool_] | None:
        """The legal actions, as MaskablePPO takes them. The others may be played too."""
        return self.game.action_mask(self.game_state, self._player)

    def _context(self) -> dict[Any, Any]:
        context = super()._context()
        context["origin"] = self._origin()
        for seat, opponent in self._opponents.items():
            if memory := opponent.memory():
                context[_who(seat, opponent)] = memory
        if self.unpaid is not None:
            context["unpaid", self._player] = self.unpaid
        return context

    def restore_state(self, saved: Any) -> Any:
        """Go on from a copy of `saved`, and return its observation."""
        context, generator = self._restore(saved), None
        self.__dict__["_restored"] = self.episode_id, context.get("origin")
        for order, (seat, opponent) in enumerate(self._opponents.items()):
            if memory := context.get(_who(seat, opponent)):
                opponent.recall(memory)
            else:  # it was saved with another opponent, or none; it still has one future
                opponent.begin(saved.tick + order)
            if type(opponent) is Uniform:  # these draw from one generator, and each recalled a copy
                opponent.generator = generator = generator or opponent.generator
        self._await_turn(context.get(("unpaid", self._player)))
        return self.game.observe(self._state, self._player)

    def render(self) -> Any:
        return self._render(self._player)


def _who(seat: int, opponent: Player) -> tuple[Any, ...]:
    return seat, type(opponent).__name__, opponent.name, opponent.budget


def _is_model(given: Playable) -> bool:
    return hasattr(given, "predict") or hasattr(given, "forward")


def _makes_a_player(given: Playable) -> bool:
    """A function of an environment, and not one of (view, budget)."""
    if not callable(given) or (_is_model(given) and not isinstance(given, type)):
        return False
    try:
        parameters = inspect.signature(given).parameters.values()
    except ValueError:
        return False
    needed = [each for each in parameters if each.default is each.empty]
    return [each.kind <= each.POSITIONAL_OR_KEYWORD for each in needed].count(True) == 1
