"""Territory as a game. A level names the opponents, and fog if wanted: "swarm+scripted+fog"."""

import itertools
import operator
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

import gymnasium as gym
import numpy as np
from numpy.typing import NDArray

from edsgym._core.territory.engine import (
    Board,
    Commander,
    Forward,
    Gambler,
    RandomOrders,
    Rusher,
    Scripted,
    State,
    Swarm,
    TerritoryEncoder,
    observe,
)
from edsgym._core.territory.records import WAYS
from edsgym.envs.territory.batch import TerritoryBatch
from edsgym.game import Choose, Game, Json, Pixels, Plies

OPPONENTS = {
    "scripted": Scripted, "swarm": Swarm, "rusher": Rusher, "gambler": Gambler,
    "random": RandomOrders, "idle": Commander,
}  # fmt: skip

# What each number means in an army's entry of an action, on the player's own side of the map.
ORDERS = (
    "none",
    *[f"{kind} {way}" for kind in ("defend", "conquer") for way in WAYS],
    *[f"attack {way}" for way in WAYS[1:]],
)


class TerritoryGame(Game):
    """A step is a turn, and the score is the lead in victory points.

    Args:
        players: 2 to 20.
        maps: a map's seed, or a list of them, drawn from at each reset. By default, any map.
        radius: of the map, in cells. By default there are about 30 cells to a player.
        turns: the length of a game.
        fog: whether players see only what is near their own land and armies.
        joins: player -> the turn on which it joins.
        own_levy: whether an action also says how to recruit.
    """

    world, name, trusted = "territory", "Territory", True
    description = "Conquer a hexagonal map with simultaneous orders, against one player or many."
    simultaneous = True
    reset_options = ("map", "seat")
    fps = 2
    window = "edsgym.cli.territory_window:play"
    level_word = "opponent"
    default_agent, more_agents = "Swarm", ("Rusher", "Gambler")
    default_agents = ("Swarm", "Scripted", "MCTS", "OLETSExpSc", "Random")

    def __init__(
        self,
        players: int = 2,
        *,
        maps: int | Sequence[int] | None = None,
        radius: int | None = None,
        turns: int = 24,
        fog: bool = False,
        joins: Mapping[int, int] | None = None,
        own_levy: bool = False,
    ) -> None:
        if isinstance(joins, Mapping):  # JSON turns its keys into text
            joins = {int(n) if isinstance(n, str) else n: turn for n, turn in joins.items()}
        self._maps = _seeds(maps)
        self._rules: dict[str, Any] = dict(turns=turns, fog=fog, joins=joins, own_levy=own_levy)  # noqa: C408
        self.sample: State = State(Board(0, players, radius), **self._rules)  # checks the settings
        self.players, self.longest_episode = len(self.sample.players), self.sample.turns
        ends = [0, *itertools.accumulate(self.sample.action_sizes)]
        self.by_entry = operator.itemgetter(*itertools.starmap(slice, itertools.pairwise(ends)))
        self.action_space = gym.spaces.MultiDiscrete(list(self.sample.action_sizes))
        seen = self.sample.observe(0)
        self.observation_space = gym.spaces.Dict(
            armies=gym.spaces.Box(0, 1, seen["armies"].shape),
            map=gym.spaces.Box(0, 1, seen["map"].shape, np.int8),
            totals=gym.spaces.Box(0, 1, seen["totals"].shape),
        )

    def new_state(
        self, rng: np.random.Generator, map: int | None = None, seat: int | None = None
    ) -> State:
        """`map` and `seat`, which is player 0's home, replace what is drawn."""
        seed, homes = int(rng.integers(2**63)), list(range(self.players))
        rng.shuffle(homes)
        if self._maps is not None:
            seed = self._maps[seed % len(self._maps)]
        if seat is not None:
            if np.ndim(seat) or seat not in homes:
                raise ValueError(f"seat is 0 to {self.players - 1}, not {seat!r}")
            homes = [(int(seat) + each) % self.players for each in range(self.players)]
        board = Board(seed if map is None else map, self.players, self.sample.board.radius)
        return State(board, homes=homes, **self._rules)

    def checked(self, action: Any) -> NDArray[np.int64]:
        return self.sample.check_action(action)

    def action_mask(self, state: State, player: int) -> NDArray[np.bool_]:
        return state.mask(player).view(np.bool_)

    def info(self, state: State, player: int) -> dict[str, Any]:
        mask, (lead, points, territory, power, outcome) = state.mask(player), state.figures(player)
        info = {
            "action_mask": self.by_entry(mask),
            "tick": state.turn,
            "score": lead,
            "points": points,
            "territory": territory,
            "power": power,
        }
        return info if outcome is None else info | {"outcome": outcome}

    def restored(self, saved: Any) -> State:
        state: State = super().restored(saved)
        if (theirs := _shape(state)) != (ours := _shape(self.sample)):
            raise ValueError(f"this environment plays with {ours}, not {theirs}")
        return state

    def action_spaces(self) -> list[gym.Space[Any]]:
        return super().action_spaces()[:1] * self.players  # so that seeding one covers latecomers

    def overview(self, state: State) -> NDArray[np.float32]:
        views = [observe(state, player, fog=False) for player in range(self.players)]
        return np.concatenate([part.ravel() for view in views for part in view.values()])

    def batch(self, count: int, player: int) -> TerritoryBatch | None:
        return None if self._rules["joins"] else TerritoryBatch(self, count, player)

    def encoder(self, settings: Json = None) -> TerritoryEncoder:
        return TerritoryEncoder()

    @property
    def has_exact_model(self) -> bool:  # type: ignore[override]
        return not (self.sample.fog or self._rules["joins"])

    def as_opponent(self, given: Any) -> Any:
        if given is None or (isinstance(given, str) and given.lower() in OPPONENTS):
            return OPPONENTS[(given or "scripted").lower()]()
        return given

    def forward_model(self, state: State, player: int) -> Forward:
        return Forward(state, player)

    def search(self, state: State, player: int, choose: Choose) -> NDArray[np.int64]:
        """One search for each entry of the action, with equal shares of the budget."""
        action, model = np.zeros(len(state.action_sizes), np.int64), Forward(state, player)
        for entry in (entries := model.entries):
            action[entry] = choose(model, 1 / len(entries))
            model.step(action[entry])
        return action

    def decision(self, model: Any, player: int, action: NDArray[np.int64]) -> int:
        return int(action[model.entries[0]])

    def text(self, state: State, player: int | None, names: Sequence[str]) -> str:
        from edsgym.render import territory  # Pillow loads only when something is drawn

        return territory.text(state if player is None else state.seen_by(player))

    def frame(self, state: State, player: int | None, names: Sequence[str]) -> Pixels:
        from edsgym.render import territory

        return territory.frame(state if player is None else state.seen_by(player))

    def film(self, plies: Plies, names: Sequence[str]) -> Iterator[Pixels]:
        """Each turn with everybody's orders, and no fog."""
        from edsgym.render import territory

        for state, actions in plies:
            orders = {player: state.orders(player, action) for player, action in actions.items()}
            yield territory.frame(state, orders, names=list(names))

    def setups(self, levels: Sequence[Any] | None) -> Iterator[tuple[str, Json]]:
        for level in levels or ["+".join(["scripted"] * (self.players - 1))]:
            words = [word.strip() for word in str(level).lower().split("+")]
            opponents = [word for word in words if word != "fog"]
            if not opponents or not OPPONENTS.keys() >= set(opponents):
                raise ValueError(
                    f"a level of Territory is an opponent ({', '.join(OPPONENTS)}), or several and "
                    f"perhaps fog, as in swarm+scripted+fog; not {level!r}"
                )
            settings = {"players": len(opponents) + 1, "fog": "fog" in words or self.sample.fog}
            self.varied(**settings)  # too many players show now
            setup = {"settings": settings, "opponents": opponents}
            yield _label(setup), setup

    def measures(self, plies: Plies, setup: Json, agent: Any) -> dict[str, Json]:
        """The paper's: each player's figures at each turn, and a swarm's own."""
        turns = [[(p.points, p.territory, p.power) for p in state.players] for state, _ in plies]
        figures = np.pad(turns, [(0, self.sample.turns + 1 - len(turns)), (0, 0), (0, 0)], "edge")
        seat = setup.get("seat", 0)
        measures = {
            "opponent": setup.get("rival") or _label(setup),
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


def _label(setup: Json) -> str:
    return "+".join(setup["opponents"] + ["fog"] * setup["settings"]["fog"])


def _seeds(maps: int | Sequence[int] | None) -> Sequence[int] | None:
    if maps is None:
        return None
    try:
        seeds = maps if isinstance(maps, range) else list(map(operator.index, np.ravel(maps)))
    except TypeError:
        raise TypeError(f"maps is a map's seed or a list of them, not {maps!r}") from None
    if not seeds:
        raise ValueError("maps is empty; leave it out for a new map in every game")
    return seeds


def _shape(state: State) -> str:
    players, entries = len(state.board.homes), len(state.action_sizes)
    fog = "fog" if state.fog else "no fog"
    return f"{players} players, radius {state.board.radius}, {fog} and actions of {entries} entries"
