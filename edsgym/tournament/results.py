"""A saved tournament, finished or not."""

from collections.abc import Iterator
from dataclasses import astuple
from pathlib import Path
from typing import TYPE_CHECKING, Any

from edsgym.envs.recording import Recording, setup_env
from edsgym.files import StrPath
from edsgym.game import Game, Json
from edsgym.registry import saved_world
from edsgym.tournament.store import COLUMNS, Row, Store
from edsgym.vgdl.errors import unknown

if TYPE_CHECKING:
    import pandas as pd


class Results:
    """pandas and matplotlib load on first use, so that workers start without them."""

    def __init__(self, folder: StrPath, games: dict[str, Game] | None = None) -> None:
        self._games = games or {}
        self.folder = Path(folder).expanduser()
        self._store = Store(self.folder)
        self.settings = self._store.settings()
        self.rows = self._store.rows()

    @property
    def planned(self) -> int:
        """The number of games in the finished tournament."""
        levels = sum(map(len, self.settings["levels"].values()))
        return int(self.settings["runs"]) * len(self.settings["agents"]) * levels

    @property
    def table(self) -> "pd.DataFrame":
        """A row for each game played."""
        import pandas as pd

        table = pd.DataFrame(map(astuple, self.rows), columns=COLUMNS)
        numbered = table.level.astype(str).str.fullmatch("0|[1-9][0-9]{0,8}").all()
        return table.astype({"level": int}) if numbered else table

    def summary(self) -> str:
        """What was played, and how, in a few sentences."""
        settings = self.settings
        budgets = {budget for games in settings["budgets"].values() for budget in games.values()}
        budget = budgets.pop() if len(budgets) == 1 else "set for each agent and game"
        count = f"{len(self.rows):,}"
        if len(self.rows) < self.planned:
            count = f"Unfinished: {count} of {self.planned:,}"
        return (
            f"{count} episodes. Agents: {len(settings['agents'])}. "
            f"Games: {len(settings['games'])}. Runs a level: {settings['runs']}. "
            f"Budget a move: {budget}. Seed: {settings['seed']}. edsgym {settings['version']}."
        )

    def by_game(self) -> "pd.DataFrame":
        """Wins, mean score, mean ticks and Formula-1 points for each game and agent."""
        from edsgym.tournament.ranking import by_game

        return by_game(self._played())

    def ranking(self) -> "pd.DataFrame":
        """Formula-1 points and win rates with 95% intervals, best agent first."""
        from edsgym.tournament.ranking import ranking

        return ranking(self._played())

    def report(self, folder: StrPath | None = None) -> Path:
        """Write the images and one HTML page, into `report` by default, and return the page."""
        from edsgym.tournament.report import write_report

        return write_report(self, Path(folder).expanduser() if folder else self.folder / "report")

    def game(self, name: str) -> Game | None:
        """None if its class is neither built in, installed nor loaded."""
        saved = self.settings["games"][name]
        if name not in self._games and (world := saved_world(saved["world"])):
            self._games[name] = world.from_saved(name, saved)
        return self._games.get(name)

    def measures(self, game: str) -> dict[str, list[dict[str, Json]]]:
        """What the game's world kept of each finished episode, by agent."""
        keys = {row.key for row in self.rows if row.game == game and not row.error}
        latest = {key: record["measures"] for key, record in self._store.records(keys)}
        by_agent: dict[str, list[dict[str, Json]]] = {}
        for key in sorted(latest):
            by_agent.setdefault(key[0], []).append(latest[key])
        return by_agent

    def replay(self, agent: str, game: str, level: int | str = 0, run: int = 0) -> Iterator[Any]:
        """Each state of a recorded game, from the one before the first move."""
        return (env.state.copy() for env in self._recording(agent, game, level, run).steps())

    def save_gif(
        self, path: StrPath, agent: str, game: str, level: int | str = 0, run: int = 0
    ) -> None:
        """Draw a recorded game."""
        from edsgym.render import save_gif

        recording = self._recording(agent, game, level, run)
        save_gif(recording.film(), path, recording.fps)

    def save_log(
        self, path: StrPath, agent: str, game: str, level: int | str = 0, run: int = 0
    ) -> None:
        """Write a recorded grid game as an action log that GVGAI can replay."""
        recording = self._recording(agent, game, level, run)
        played = setup_env(recording.game, recording.setup).game
        played.save_log(path, recording.seed, recording.moves)

    def _recording(self, agent: str, game: str, level: int | str, run: int) -> Recording:
        row = self._find(agent, game, str(level), run)
        if not (record := dict(self._store.records([row.key])).get(row.key)):
            raise ValueError(f"{self.folder} has no moves for {row.key}")
        if (played := self.game(row.game)) is None:
            world = self.settings["games"][row.game]["world"]
            cure = f"import the class {world}, or give `edsgym report` --game FILE.py:{world}"
            raise ValueError(f"to replay {row.game}, first {cure}")
        setup = self.settings["levels"][row.game][row.level]
        recording = Recording(played, setup, row.seed, record["moves"], record.get("replies", []))
        *_, env = recording.steps()
        if (env.state.scores[env.player], env.state.tick) != (row.score, row.ticks):
            raise ValueError(f"the saved moves of {row.key} do not lead to its saved result")
        return recording

    def _played(self) -> "pd.DataFrame":
        if not self.rows:
            raise ValueError(f"no game of the tournament in {self.folder} has ended yet")
        return self.table

    def _find(self, agent: str, game: str, level: str, run: int) -> Row:
        rows = self.rows
        for field, wanted in {"agent": agent, "game": game, "level": level, "run": run}.items():
            values = {str(getattr(row, field)) for row in rows}
            alike = sorted(value for value in values if value.lower() == str(wanted).lower())
            if not alike:
                cause = unknown(field, str(wanted), values)
                raise ValueError(f"{cause} (the results have {', '.join(sorted(values))})")
            value = str(wanted) if str(wanted) in alike else alike[0]
            rows = [row for row in rows if str(getattr(row, field)) == value]
        return rows[0]

    def __repr__(self) -> str:
        return f"<Results of {len(self.rows)} of {self.planned} games in {self.folder}>"


def load(folder: StrPath) -> Results:
    """Open a tournament's folder."""
    return Results(folder)
