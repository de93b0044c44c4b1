"""Tennis as a game. A level is the opponent's style."""

import numbers
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import gymnasium as gym
import numpy as np
from numpy.typing import NDArray

from edsgym._core.tennis.engine import TennisEncoder, TennisState, check_action
from edsgym.envs.tennis.players import STYLES, Player, Style, style_name
from edsgym.envs.tennis.sight import DISCRETE_ACTIONS, OBSERVATION_NAMES, Sight
from edsgym.envs.tennis.single import StyleOpponent, TennisBatch
from edsgym.envs.tennis.venue import FILM_FPS, in_real_time
from edsgym.game import Game, Json, Pixels, Plies


class TennisGame(Game):
    """A step answers one decision, and each point is worth 1 or -1.

    Args:
        episode: "point", "game", "set" or "match", which is the best of three sets.
        surface: "hard" or "clay".
        skill, opponent_skill: from 0.1 to 10. Skill divides the errors of aim; 1 is the tour's.
        left_handed, opponent_left_handed: which side is the backhand.
        skills: both players', by seat. `left_handed` can be such a pair too.
        discrete: offer 16 actions in place of five numbers.
        player: the seat that is not the opponent's.
    """

    world, name, trusted = "tennis", "Tennis", True
    description = "A set of singles: choose where to run and where to hit."
    players, has_exact_model = 2, True
    fps, film_fps = 3, FILM_FPS
    window = "edsgym.cli.tennis_window:play"
    level_word = "opponent"
    default_agent, more_agents = "CaseBased", ("Reader",)
    default_agents = ("Random", "MCTS", "OLETSExpSc", *STYLES, "CaseBased")

    def __init__(
        self,
        episode: str = "game",
        *,
        surface: str = "hard",
        skill: float = 1.0,
        opponent_skill: float = 1.0,
        left_handed: bool | Sequence[bool] = False,
        opponent_left_handed: bool = False,
        skills: Sequence[float] | None = None,
        discrete: bool = False,
        player: int = 0,
    ) -> None:
        by_seat = slice(None, None, -1 if player == 1 else 1)
        if skills is not None and (skill, opponent_skill) != (1, 1):
            raise ValueError("give either skills, or skill and opponent_skill")
        hands = (
            left_handed if np.ndim(left_handed) else (left_handed, opponent_left_handed)[by_seat]
        )
        self.episode, self.discrete = episode, bool(discrete)
        self._court: dict[str, Any] = {"surface": surface, "left_handed": hands}
        self._court["skill"] = (skill, opponent_skill)[by_seat] if skills is None else skills
        self.sample = self.match(0)  # checks the settings
        self.observation_space = gym.spaces.Box(-1, 1, (len(OBSERVATION_NAMES),), np.float32)
        self.action_space = (
            gym.spaces.Discrete(DISCRETE_ACTIONS) if discrete else gym.spaces.Box(-1, 1, (5,))
        )

    def match(self, seed: int) -> TennisState:
        return TennisState(self.episode, seed, **self._court)

    def new_state(self, rng: np.random.Generator) -> TennisState:
        return self.match(int(rng.bit_generator.random_raw()))

    checked = staticmethod(check_action)  # of either form

    def in_space(self, state: TennisState, player: int, action: Any) -> Any:
        sight = Sight(state.observe(player))
        return sight.discrete(action) if self.discrete else sight.continuous(action)

    def action_mask(self, state: TennisState, player: int) -> NDArray[np.bool_]:
        """The discrete actions that throw no shot away. Only the first, "keep", ever does."""
        mask = np.ones(DISCRETE_ACTIONS, bool)
        mask[0] = state.actions[0] == 0
        return mask

    def ending(self, outcome: str) -> tuple[float, bool]:
        return 0.0, outcome == "draw"

    def restored(self, saved: Any) -> TennisState:
        match: TennisState = super().restored(saved)
        while match.player is None and not match.over:
            match.run_frame()
        return match

    def batch(self, count: int, player: int) -> TennisBatch | None:
        return TennisBatch(count) if player == 0 else None

    def encoder(self, settings: Json = None) -> TennisEncoder:
        return TennisEncoder()

    def as_opponent(self, given: Any) -> Any:
        if given is None or (isinstance(given, str) and style_name(given)):
            given = Style(given or "Grinder")
        if type(given) is Style and given.name in STYLES:
            return StyleOpponent(given)
        return given.fork() if isinstance(given, Player) else given

    def forward_model(self, state: TennisState, player: int) -> TennisState:
        return state

    def decision(self, model: Any, player: int, action: Any) -> int:
        return Sight(model.observe(player)).discrete(action)

    def variants(self, space: gym.Space[Any]) -> Iterator[Game]:
        yield from (self, self.varied(discrete=not self.discrete))

    def text(self, state: TennisState, player: int | None, names: Sequence[str]) -> str:
        from edsgym.render import tennis  # Pillow loads only when something is drawn

        return tennis.text(state, names)

    def frame(self, state: TennisState, player: int | None, names: Sequence[str]) -> Pixels:
        from edsgym.render import tennis

        return tennis.frame(state, names, surface=state.surface)

    def film(self, plies: Plies, names: Sequence[str]) -> Iterator[Pixels]:
        return in_real_time(plies, names)

    def setups(self, levels: Sequence[Any] | None) -> Iterator[tuple[str, Json]]:
        for level in levels or STYLES:
            numbered = isinstance(level, numbers.Integral) and 0 <= int(level) < len(STYLES)
            name = STYLES[int(level)] if numbered else Style(str(level)).name
            yield name, {"settings": {"episode": "set"}, "opponents": [name]}

    def measures(self, plies: Plies, setup: Json, agent: Any) -> dict[str, Json]:
        """The points, and each own shot that crossed the net: its number, origin and landing."""
        shots, seat = [], setup.get("seat", 0)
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
