"""A grid game as a venue. Rules and levels are spelt out, so that a record stands by itself."""

import itertools
import numbers
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from gymnasium.utils import seeding

from edsgym.envs.grid import GridEnv
from edsgym.envs.venue import Json, Venue
from edsgym.files import StrPath
from edsgym.vgdl import Game, Level, parse_rules, save_log, write_rules


class GridVenue(Venue):
    world = "grid"
    default_agent = "Council"
    default_agents = (
        "Random", "OSLA", "MCTS", "OLETS", "RHEA", "RS",
        "BestFour", "BestFourDiplo", "BestExpSc", "MCTSExpSc", "OLETSExpSc", "OLETSExpScAsync",
    )  # fmt: skip

    def __init__(self, game: Game) -> None:
        self.game, self.name, self.description = game, game.name, game.description
        self.longest_episode = game.longest_episode

    def setups(self, levels: Sequence[Any] | None) -> list[tuple[str, Json]]:
        setups = []
        for place, choice in enumerate(levels or self.game.level_numbers or [0]):
            level = self.game.level(choice)
            self.game.start(level)  # a mistake shows now, with its file and line
            if isinstance(choice, numbers.Integral):
                label = str(choice)
            else:
                label = f"level {place}" if level.file == Level.file else Path(level.file).stem
            own = {"rows": list(level.rows), "mapping": dict(level.mapping)}
            setups.append((label, own if level.mapping else own["rows"]))
        return setups

    def first_setup(self) -> tuple[str, Json]:
        return self.setups(self.game.level_numbers[:1])[0]  # another level may have a mistake

    def make(self, setup: Json, render_mode: str | None = None) -> GridEnv:
        setup = setup if isinstance(setup, dict) else {"rows": setup}
        level = Level(tuple(setup["rows"]), mapping=setup.get("mapping", ()))
        seat = setup.get("seat", 0)
        size = level.height, level.width
        return GridEnv(self.game, level, player=seat, size=size, render_mode=render_mode)

    def paired(
        self, setups: list[tuple[str, Json]], opponents: Iterable[str], seats: Iterable[int]
    ) -> list[tuple[str, Json]]:
        if self.game.players == 1:
            return setups
        return [
            (
                f"{label} seat {seat} v {opponent}",
                (rows if isinstance(rows, dict) else {"rows": rows})
                | {"seat": seat, "opponent": opponent},
            )
            for (label, rows), seat, opponent in itertools.product(setups, seats, opponents)
        ]

    def opponent(self, setup: Json) -> str | None:
        return setup.get("opponent") if isinstance(setup, dict) else None

    def save_log(self, path: StrPath, setup: Json, seed: int, moves: Iterable[Json]) -> None:
        levels = self.make(setup).level_set
        level, game_seed = levels.draw(seeding.np_random(seed)[0])
        save_log(path, self.game, level, game_seed, map(levels.meaning, moves))

    def saved(self) -> dict[str, Json]:
        return {"rules": write_rules(self.game.rules)}

    @classmethod
    def restore(cls, name: str, saved: dict[str, Json]) -> Venue:
        return cls(
            Game(parse_rules(saved["rules"], f"the saved rules of {name}", warn=False), name)
        )
