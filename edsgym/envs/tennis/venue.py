"""Tennis for `edsgym run` and tournaments: one set against a scripted style."""

import numbers
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from edsgym.envs.tennis.court import METADATA
from edsgym.envs.tennis.players import STYLES, Scripted
from edsgym.envs.tennis.single import TennisEnv
from edsgym.envs.venue import Json, Venue

if TYPE_CHECKING:
    from matplotlib.figure import Figure

GIF_FPS = 15
CALL_FRAMES = 12  # of a GIF, for which the end of a point stays up


class ChartedEnv(TennisEnv):
    """Keeps the learner's shots that crossed the net: the number, the origin and the landing."""

    metadata = METADATA | {"render_fps": GIF_FPS}

    def reset(self, **arguments: Any) -> Any:
        self.chart: list[list[float]] = []
        return super().reset(**arguments)

    def step(self, action: Any) -> Any:
        result = super().step(action)
        if self.match.decision == "recover" and (hit := self.match.hit) and hit.fate != "net":
            self.chart.append([hit.number, *[round(x, 2) for x in (*hit.origin, *hit.landing)]])
        return result


class TennisVenue(Venue):
    world, name, level_word = "tennis", "Tennis", "opponent"
    description = "A set of singles: choose where to run and where to hit."
    default_agent = "CaseBased"
    default_agents = ("Random", "MCTS", "OLETSExpSc", *STYLES, "CaseBased")

    def setups(self, levels: Sequence[Any] | None) -> list[tuple[str, Json]]:
        names = [
            STYLES[int(level)]
            if isinstance(level, numbers.Integral) and 0 <= int(level) < len(STYLES)
            else Scripted(str(level)).name
            for level in levels or STYLES
        ]
        return [(name, {"opponent": name, "episode": "set", "surface": "hard"}) for name in names]

    def make(self, setup: Json, render_mode: str | None = None) -> ChartedEnv:
        return ChartedEnv(**setup, render_mode=render_mode)

    def measures(self, env: Any) -> dict[str, Json]:
        return {"points": list(env.match.points_won), "shots": env.chart}

    def figures(self, measures: Callable[[], dict[str, list[Json]]]) -> dict[str, "Figure"]:
        from edsgym.render.tennis.plots import charts

        panels = {}
        for agent, episodes in measures().items():
            won, lost = np.sum([episode["points"] for episode in episodes], axis=0)
            shots = [shot for episode in episodes for shot in episode["shots"]]
            panels[agent] = won / max(won + lost, 1), shots
        return {"Where each agent hit from, and to": charts(panels)} if panels else {}

    def frames(self, setup: Json, seed: int, moves: Iterable[Json]) -> Iterator[NDArray[np.uint8]]:
        """In real time, without the walks between the points."""
        from edsgym.render import tennis

        env, answers = self.make(setup), iter(moves)
        env.reset(seed=seed)
        match, names = env.match, ["Agent", env.names[1]]
        assert env.style is not None
        yield tennis.frame(match, names, surface=env.surface)
        while not match.over:
            if match.player is not None:
                action = match.scripted_action(env.style) if match.player else next(answers, None)
                if action is None:  # the agent failed here
                    return
                match.step(action, run=False)
                continue
            before = match.copy()
            match.run_frame()
            if match.points_won != before.points_won and match.last_point:
                shown, call = match if match.over else before, tennis.call(match.last_point, names)
                yield from [
                    tennis.frame(shown, names, surface=env.surface, banner=call)
                ] * CALL_FRAMES
            elif match.hit and match.frames[1] % (60 // GIF_FPS) == 0:
                yield tennis.frame(match, names, surface=env.surface)
