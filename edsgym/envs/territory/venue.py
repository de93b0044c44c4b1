"""Territory as a venue. A level names the opponents, and fog if wanted: "swarm+scripted+fog"."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, Any

import gymnasium as gym
import numpy as np
from numpy.typing import NDArray

from edsgym._core.territory.players.commander import Commander
from edsgym._core.territory.players.swarm import Swarm
from edsgym.envs.territory.opponents import BUILT_IN
from edsgym.envs.territory.side import Observation
from edsgym.envs.territory.single import TerritoryEnv
from edsgym.envs.venue import Json, Venue

if TYPE_CHECKING:
    from matplotlib.figure import Figure


class MeasuredEnv(TerritoryEnv):
    """Keeps the paper's measures of one game: each player's at each turn, and a swarm's own."""

    def __init__(self, setup: Json, render_mode: str | None) -> None:
        self.setup = setup
        opponents = setup["opponents"]
        super().__init__(opponents, len(opponents) + 1, fog=setup["fog"], render_mode=render_mode)
        self.commander: Commander | None = None

    def commanded_by(self, commander: Commander) -> None:
        self.commander = commander

    def reset(self, **arguments: Any) -> tuple[Observation, dict[str, Any]]:
        result = super().reset(**arguments)
        self.figures = [self._figures()]
        return result

    def step(self, action: Any) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        result = super().step(action)
        self.figures.append(self._figures())
        return result

    def _figures(self) -> list[tuple[int, int, int]]:
        return [(each.points, each.territory, each.power) for each in self.state.players]

    def names(self, own: str) -> list[str]:
        others = [name.capitalize() for name in self.setup["opponents"]]
        if len(others) > 1:
            others = [f"{name} {number}" for number, name in enumerate(others, 1)]
        return [own, *others]


class TerritoryVenue(Venue):
    world = "territory"
    level_word = "opponent"
    default_agent = "Swarm"
    default_agents = ("Swarm", "Scripted", "MCTS", "OLETSExpSc", "Random")

    name = "Territory"
    description = "Conquer a hexagonal map with simultaneous orders, against one player or many."
    longest_episode = 24

    def setups(self, levels: Sequence[Any] | None) -> list[tuple[str, Json]]:
        setups = [_setup(level) for level in levels or ["scripted"]]
        for setup in setups:
            self.make(setup)  # too many players show now
        return [(_label(setup), setup) for setup in setups]

    def make(self, setup: Json, render_mode: str | None = None) -> MeasuredEnv:
        return MeasuredEnv(setup, render_mode)

    def measures(self, env: gym.Env[Any, Any]) -> dict[str, Json]:
        assert isinstance(env, MeasuredEnv)
        figures = np.array(env.figures)
        figures = np.pad(figures, [(0, env.state.turns - env.state.turn), (0, 0), (0, 0)], "edge")
        measures = {
            "opponent": _label(env.setup),
            "own": figures[:, 0].tolist(),
            "others": figures[:, 1:].mean(1).round(1).tolist(),
        }
        if isinstance(swarm := env.commander, Swarm):
            measures["reconsiderations"] = round(swarm.reconsiderations / max(1, swarm.actions), 4)
        return measures

    def figures(self, measures: Callable[[], dict[str, list[Json]]]) -> dict[str, "Figure"]:
        from edsgym.render.territory.curves import curves

        by_agent, figures = measures(), {}
        for opponent in sorted({game["opponent"] for each in by_agent.values() for game in each}):
            lines, others = {}, {}
            for agent, episodes in by_agent.items():
                if games := [game for game in episodes if game["opponent"] == opponent]:
                    rates = [game[key] for game in games if (key := "reconsiderations") in game]
                    name = agent + (
                        f"\nreconsiders {np.mean(rates):.0%}\nof its orders" if rates else ""
                    )
                    lines[name] = [game["own"] for game in games]
                    others[name] = [game["others"] for game in games]
            title = f"Territory against {opponent}"
            figures[title] = curves(lines, title, opponents=others)
        return figures

    def frames(self, setup: Json, seed: int, moves: Iterable[Json]) -> Iterator[NDArray[np.uint8]]:
        """Each turn with everybody's orders, and no fog."""
        from edsgym.render.territory import frame

        env = self.make(setup)
        env.reset(seed=seed)
        for move in moves:
            state = env.state
            actions = {0: move} | {n: each.act(state, n) for n, each in env.opponents.items()}
            orders = {player: state.orders(player, action) for player, action in actions.items()}
            yield frame(state, orders, names=env.names("Agent"))
            env.step(move)
        yield frame(env.state, names=env.names("Agent"))


def _setup(level: object) -> Json:
    words = [word.strip() for word in str(level).lower().split("+")]
    opponents = [word for word in words if word != "fog"]
    if not opponents or not BUILT_IN.keys() >= set(opponents):
        raise ValueError(
            f"a level of Territory is an opponent ({', '.join(BUILT_IN)}), or several and perhaps "
            f"fog, as in swarm+scripted+fog; not {level!r}"
        )
    return {"opponents": opponents, "fog": "fog" in words}


def _label(setup: Json) -> str:
    return "+".join(setup["opponents"] + ["fog"] * setup["fog"])
