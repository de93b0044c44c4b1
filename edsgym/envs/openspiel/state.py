"""OpenSpiel's states as edsgym's. Planners call these methods at every step."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, Self

from edsgym.envs.openspiel.library import cause_of, pyspiel
from edsgym.state import State

if TYPE_CHECKING:
    from edsgym.envs.openspiel.game import OpenSpielGame

CHANCE, SIMULTANEOUS, NO_ACTION = -1, -2, -1  # as OpenSpiel numbers them
_WORD = 2**64 - 1
_ALONE = [(player,) for player in range(1024)]


class OpenSpielState(State):
    """A position at which somebody moves, or the end. Chance moves are made within `apply`.

    Attributes:
        spiel: the `pyspiel.State`, which is for reading.
    """

    __slots__ = ("_game", "_legal", "_random", "movers", "outcomes", "scores", "spiel", "tick")
    scores: Sequence[float]

    def __init__(self, game: "OpenSpielGame", seed: int) -> None:
        self._game, self.spiel, self._random = game, game.spiel.new_initial_state(), seed
        self.tick, self.outcomes, self.scores = 0, (None,) * game.players, (0.0,) * game.players
        self._legal: tuple[int, ...] | None = None  # of the only mover, once they are asked for
        self._settle(self.spiel.current_player())

    def legal_actions(self, player: int) -> tuple[int, ...]:
        if player not in self.movers:
            return ()
        if self._game.simultaneous:
            return tuple(self.spiel.legal_actions(player))
        if (legal := self._legal) is None:
            legal = self._legal = tuple(self.spiel.legal_actions())
        return legal

    def apply(self, *actions: int) -> None:
        """A player whose action is not legal forfeits the game."""
        spiel, movers = self.spiel, self.movers
        if len(actions) != len(movers) or not movers:
            wanted = f"an action for each of the movers {movers}"
            raise ValueError(f"give {wanted}, not {actions}" if movers else "the game is over")
        self.tick += 1
        if (legal := self._legal) and actions[0] in legal:
            spiel.apply_action(actions[0])
        else:
            chosen = dict(zip(movers, actions, strict=True))
            if offenders := [n for n in movers if chosen[n] not in self.legal_actions(n)]:
                self.scores, self.outcomes = self._game.payoffs.forfeited(self.scores, offenders)
                self.movers, self._legal = (), None
                return
            if spiel.is_simultaneous_node():
                spiel.apply_actions([chosen.get(n, NO_ACTION) for n in range(self._game.players)])
            else:
                spiel.apply_action(actions[0])
        self._legal = None
        if (player := spiel.current_player()) >= 0 and not self._game.pays_early:
            self.movers = _ALONE[player]
        else:
            self._settle(player)

    def _settle(self, player: int) -> None:
        """Make any chance moves, and read who moves next or how the game has ended."""
        spiel, game = self.spiel, self._game
        while player == CHANCE:
            drawn, left = None, self._uniform()
            for action, probability in spiel.chance_outcomes():
                if probability > 0:
                    drawn, left = action, left - probability
                    if left < 0:
                        break
            if drawn is None:
                raise ValueError(f"{game.name} has a chance move with no outcome")
            spiel.apply_action(drawn)
            player = spiel.current_player()
        if spiel.is_terminal():
            self.movers, self.scores = (), tuple(spiel.returns())
            self.outcomes = game.payoffs.outcomes(self.scores)
            return
        if player == SIMULTANEOUS:
            self.movers = tuple(n for n in range(game.players) if spiel.legal_actions(n))
        else:
            self.movers = _ALONE[player]
        if game.pays_early:
            self.scores = tuple(spiel.returns())

    def _uniform(self) -> float:
        """SplitMix64, whose state is one number, so that a copy costs nothing."""
        word = self._random = (self._random + 0x9E3779B97F4A7C15) & _WORD
        word = (word ^ word >> 30) * 0xBF58476D1CE4E5B9 & _WORD
        word = (word ^ word >> 27) * 0x94D049BB133111EB & _WORD
        return ((word ^ word >> 31) >> 11) / 2**53

    def observe(self, player: int) -> Any:
        return self._game.observe(self, player)

    def key(self) -> bytes:
        """The board where that settles the future, and otherwise the history."""
        spiel = self.spiel
        position = spiel.to_string() if self._game.transposes else spiel.history_str()
        return f"{self.movers or self.outcomes}{position}".encode()

    def copy(self, seed: int | None = None) -> Self:
        return self._with(self.spiel.clone(), seed)

    def _with(self, spiel: Any, seed: int | None) -> Self:
        twin = object.__new__(type(self))
        is_kept = seed is None or self._game.is_certain  # by which a search knows it for certain
        twin.spiel, twin._random = spiel, self._random if is_kept else int(seed or 0)
        twin._game, twin._legal, twin.tick = self._game, self._legal, self.tick
        twin.movers, twin.outcomes, twin.scores = self.movers, self.outcomes, self.scores
        return twin

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        twin = self.copy()
        vars(twin).update(vars(self))
        return twin

    def __str__(self) -> str:
        return str(self.spiel)


class HiddenState(OpenSpielState):
    """A position of a game with hidden information."""

    __slots__ = ()

    def seen_by(self, player: int, seed: int | None = None) -> Self:
        """One of the positions that the player cannot tell from this one."""
        if not self.movers:
            return self.copy(seed)
        self._game.expect_resampling()
        twin = self._with(None, seed)
        try:
            twin.spiel = self.spiel.resample_from_infostate(player, twin._uniform)
        except pyspiel().SpielError as error:
            at = f"{self._game.name} at tick {self.tick}"
            raise ValueError(f"OpenSpiel cannot resample {at}: {cause_of(error)}") from None
        twin._legal = None
        return twin
