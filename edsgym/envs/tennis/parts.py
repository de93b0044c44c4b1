"""The parts that Tennis offers."""

import numbers
from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING, Any

import gymnasium as gym
import numpy as np

from edsgym._core.tennis.engine import TennisEncoder, TennisState, continuous
from edsgym._core.tennis.facts import DECISIONS
from edsgym.envs.tennis.players import STYLES, Player, Style
from edsgym.envs.tennis.sight import Sight
from edsgym.envs.tennis.single import StyleOpponent, TennisBatch
from edsgym.envs.tennis.venue import FILM_FPS, in_real_time
from edsgym.game import Game
from edsgym.parts import EnginePart, EnvPart, Json, MatchPart, PicturePart, Pixels, Plies
from edsgym.setups import Setup

if TYPE_CHECKING:
    from edsgym.envs.tennis.game import TennisGame


class TennisEnginePart(EnginePart):
    """The compiled engine, inside which the four plain styles play."""

    game: "TennisGame"
    trusted = has_exact_model = True

    def restored(self, saved: Any) -> TennisState:
        match: TennisState = super().restored(saved)
        while match.player is None and not match.over:
            match.run_frame()
        return match

    def batch(self, count: int, player: int) -> TennisBatch | None:
        return TennisBatch(count) if player == 0 else None

    def encoder(self, settings: Json = None) -> TennisEncoder:
        return TennisEncoder()

    def opponent(self, given: Any) -> Any:
        if given is None or (isinstance(given, str) and given in STYLES):
            given = Style(given or "Grinder")
        if type(given) is Style and given.name in STYLES:
            return StyleOpponent(given)
        return given.fork() if isinstance(given, Player) else given

    def decision(self, model: Any, player: int, action: Any) -> int:
        return Sight(model.observe(player)).discrete(action)


class TennisEnvPart(EnvPart):
    """A match takes actions of either form, and an environment has one of them."""

    game: "TennisGame"

    def in_space(self, state: TennisState, player: int, action: Any) -> Any:
        if self.game.discrete and isinstance(action, int):
            return int(action)
        if not self.game.discrete and player == state.player:
            return np.array(continuous(DECISIONS.index(state.decision), action), np.float32)
        sight = Sight(state.observe(player))
        return sight.discrete(action) if self.game.discrete else sight.continuous(action)

    def ending(self, outcome: str) -> tuple[float, bool]:
        return 0.0, outcome == "draw"

    def variants(self, space: gym.Space[Any]) -> Iterator[Game]:
        game = self.game
        yield from (game, game.varied(discrete=not game.discrete))


class TennisPicturePart(PicturePart):
    """A film runs in real time."""

    game: "TennisGame"
    fps, film_fps = 3, FILM_FPS
    session = "edsgym.interactive.tennis:TennisSession"

    def caption(self, state: TennisState, player: int, action: Any) -> str:
        spots = zip(("runs to", "aims at"), Sight(state.observe(player)).order(action), strict=True)
        words = [f"{verb} ({at[0]:z.1f}, {at[1]:z.1f}) m" for verb, at in spots if at]
        return f"{' and '.join(words) or 'keeps its order'}, at '{state.decision}'"

    def film(self, plies: Plies, names: Sequence[str]) -> Iterator[Pixels]:
        return in_real_time(plies, names)


class TennisMatchPart(MatchPart):
    """A level is the opponent's style."""

    game: "TennisGame"
    world, level_word = "tennis", "opponent"
    default_agent, more_agents = "CaseBased", ("Reader",)
    default_agents = ("Random", "MCTS", "OLETSExpSc", *STYLES, "CaseBased")

    def setups(self, levels: Sequence[Any] | None) -> Iterator[Setup]:
        """A single game, which is an environment's default, says too little, so a set is played."""
        episode = self.game.episode
        for level in levels or STYLES:
            numbered = isinstance(level, numbers.Integral) and 0 <= int(level) < len(STYLES)
            name = STYLES[int(level)] if numbered else Style(str(level)).name
            yield Setup(name, {"episode": "set" if episode == "game" else episode}, [name])

    def measures(self, plies: Plies, setup: Setup, agent: Any) -> dict[str, Json]:
        """The points, and each own shot that crossed the net: its number, origin and landing."""
        shots, seat = [], setup.seat
        for match, _ in plies:
            hit = match.hit if (match.player, match.decision) == (seat, "recover") else None
            if hit and hit.fate != "net":
                shots.append([hit.number, *[round(x, 2) for x in (*hit.origin, *hit.landing)]])
        return {"points": [match.points_won[seat], match.points_won[1 - seat]], "shots": shots}

    def figures(self, measures: Callable[[], dict[str, list[Json]]]) -> dict[str, Any]:
        from edsgym.render.tennis.plots import charts

        panels = {}
        for agent, episodes in measures().items():
            won, lost = np.sum([episode["points"] for episode in episodes], axis=0)
            shots = [shot for episode in episodes for shot in episode["shots"]]
            panels[agent] = won / max(won + lost, 1), shots
        return {"Where each agent hit from, and to": charts(panels)} if panels else {}
