"""The parts that Territory offers."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any

import gymnasium as gym
import numpy as np
from numpy.typing import NDArray

from edsgym._core.territory.engine import (
    Forward,
    RandomOrders,
    Scripted,
    State,
    Swarm,
    TerritoryEncoder,
    observe,
)
from edsgym.envs.territory.batch import TerritoryBatch
from edsgym.parts import Choose, EnginePart, EnvPart, Json, MatchPart, PicturePart, Pixels, Plies
from edsgym.setups import Setup

if TYPE_CHECKING:
    from edsgym.envs.territory.game import TerritoryGame

OPPONENTS = ("scripted", "swarm", "rusher", "gambler", "random", "idle")  # in a level's name
_SHAPE = "{} players, radius {}, {} and actions of {} entries"


class TerritoryEnginePart(EnginePart):
    """The compiled engine, whose forward model decides one entry of an action at a time."""

    game: "TerritoryGame"
    trusted = True

    @property
    def has_exact_model(self) -> bool:  # type: ignore[override]
        return not (self.game.sample.fog or self.game._rules["joins"])

    def restored(self, saved: Any) -> State:
        state: State = super().restored(saved)
        if _shape(state) != _shape(self.game.sample):
            ours, theirs = (_SHAPE.format(*_shape(each)) for each in (self.game.sample, state))
            raise ValueError(f"this environment plays with {ours}, not {theirs}")
        return state

    def batch(self, count: int, player: int) -> TerritoryBatch | None:
        return None if self.game._rules["joins"] else TerritoryBatch(self.game, count, player)

    def encoder(self, settings: Json = None) -> TerritoryEncoder:
        return TerritoryEncoder()

    def opponent(self, given: Any) -> Any:
        if isinstance(given, str) and given == "Random":
            return RandomOrders()
        return Scripted() if given is None else given

    def search(self, state: State, player: int, choose: Choose) -> NDArray[np.int64]:
        """One search for each entry of the action, with equal shares of the budget."""
        action, model = np.zeros(len(state.action_sizes), np.int64), Forward(state, player)
        for entry in (entries := model.entries):
            action[entry] = choose(model, 1 / len(entries))
            model.step(action[entry])
        return action

    def decision(self, model: Any, player: int, action: NDArray[np.int64]) -> int:
        return int(action[model.entries[0]])


class TerritoryEnvPart(EnvPart):
    """Players may join late, and a central critic sees through the fog."""

    game: "TerritoryGame"
    reset_options = ("map", "seat")

    def action_spaces(self) -> list[gym.Space[Any]]:
        return (
            super().action_spaces()[:1] * self.game.players
        )  # so that seeding one covers latecomers

    def overview(self, state: State) -> NDArray[np.float32]:
        views = [observe(state, player, fog=False) for player in range(self.game.players)]
        return np.concatenate([part.ravel() for view in views for part in view.values()])


class TerritoryPicturePart(PicturePart):
    """A film shows everybody's orders."""

    game: "TerritoryGame"
    fps = 2
    session = "edsgym.interactive.territory:TerritorySession"

    def caption(self, state: State, player: int, action: Any) -> str:
        orders = state.orders(player, action).values()
        words = ", ".join(f"{order.kind} #{order.target}" for order in orders)
        return f"orders: {words}" if words else "gives its armies no orders"

    def labels(self, state: State, actions: Mapping[int, Any]) -> dict[str, tuple[float, float]]:
        from edsgym.render.territory.picture import label_places

        spots = label_places(state, _orders(state, actions))
        return {f"#{cell}": (round(at.real), round(at.imag)) for cell, at in spots.items()}

    def film(self, plies: Plies, names: Sequence[str]) -> Iterator[Pixels]:
        """Each turn with everybody's orders, and no fog."""
        from edsgym.render import territory

        for state, actions in plies:
            yield territory.frame(state, _orders(state, actions), names=list(names))


def _orders(state: State, actions: Mapping[int, Any]) -> dict[int, Any]:
    return {player: state.orders(player, action) for player, action in actions.items()}


class TerritoryMatchPart(MatchPart):
    """A level names the opponents, and fog if wanted, as in "swarm+scripted+fog"."""

    game: "TerritoryGame"
    world, level_word = "territory", "opponent"
    default_agent, more_agents = "Swarm", ("Rusher", "Gambler")
    default_agents = ("Swarm", "Scripted", "MCTS", "OLETSExpSc", "Random")

    def setups(self, levels: Sequence[Any] | None) -> Iterator[Setup]:
        game = self.game
        for level in levels or ["+".join(["scripted"] * (game.players - 1))]:
            words = [word.strip() for word in str(level).lower().split("+")]
            opponents = [word for word in words if word != "fog"]
            if not opponents or not set(OPPONENTS) >= set(opponents):
                raise ValueError(
                    f"a level of Territory is an opponent ({', '.join(OPPONENTS)}), or several and "
                    f"perhaps fog, as in swarm+scripted+fog; not {level!r}"
                )
            settings = {
                "players": len(opponents) + 1,
                "fog": "fog" in words or game.sample.fog,
            }
            game.varied(**settings)  # too many players show now
            yield Setup("+".join(opponents + ["fog"] * settings["fog"]), settings, opponents)

    def measures(self, plies: Plies, setup: Setup, agent: Any) -> dict[str, Json]:
        """The paper's: each player's figures at each turn, and a swarm's own."""
        turns = [[(p.points, p.territory, p.power) for p in state.players] for state, _ in plies]
        figures = np.pad(
            turns, [(0, self.game.sample.turns + 1 - len(turns)), (0, 0), (0, 0)], "edge"
        )
        seat = setup.seat
        measures = {
            "opponent": setup.rival or setup.level,
            "own": figures[:, seat].tolist(),
            "others": np.delete(figures, seat, 1).mean(1).round(1).tolist(),
        }
        if isinstance(agent, Swarm):
            measures["reconsiderations"] = round(agent.reconsiderations / max(1, agent.actions), 4)
        return measures

    def figures(self, measures: Callable[[], dict[str, list[Json]]]) -> dict[str, Any]:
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


def _shape(state: State) -> tuple[int, int, str, int]:
    fog = "fog" if state.fog else "no fog"
    return len(state.board.homes), state.board.radius, fog, len(state.action_sizes)
