"""Saved tournaments, finished or not."""

import collections
import functools
import html
import math
import os
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

from edsgym._core.opinion import Opinion
from edsgym.episode import Episode
from edsgym.files import StrPath
from edsgym.game import Game
from edsgym.parts import Json
from edsgym.players import Entrant, Playable, Player, adapt
from edsgym.players.parser import named
from edsgym.players.voice import listed_opinion
from edsgym.playing import replayed, runner_of
from edsgym.registry import saved_world
from edsgym.setups import Setup
from edsgym.tournament.merging import Part, merged
from edsgym.tournament.migration import with_replies
from edsgym.tournament.opinions import asking_again, unpack_opinions
from edsgym.tournament.plan import read_budget
from edsgym.tournament.schedule import player_seeds
from edsgym.tournament.store import Store
from edsgym.tournament.table import COLUMNS, STOPPED, VOID, Key, Row
from edsgym.transcript import Transcript
from edsgym.vgdl.errors import unknown

if TYPE_CHECKING:
    import pandas as pd

    from edsgym.tournament.comparison import Comparison


class Results:
    """One folder's, or several as one. pandas, SciPy and matplotlib load on first use."""

    def __init__(self, *folders: StrPath, games: dict[str, Game] | None = None) -> None:
        self._games = games or {}
        paths = {(path := Path(each).expanduser()).resolve(): path for each in folders}
        self.folders = list(paths.values())
        if not self.folders:
            raise ValueError("name a tournament's folder")
        self.folder = self.folders[0]
        first, *others = self._parts = [Part.read(Store(each)) for each in self.folders]
        self.settings = merged(self._parts) if others else first.plan
        self._origins: dict[Key, tuple[Part, Key]] = {}  # of rows that are not the first's own
        rows: dict[Key, Row] = {} if others else first.rows
        for part in self._parts if others else ():
            for own, row in part.rows.items():
                if (key := part.key(own)) not in rows or row.finished > rows[key].finished:
                    rows[key], self._origins[key] = Row._make(key + row[4:]), (part, own)
        self.rows = sorted(rows.values())

    @property
    def planned(self) -> int:
        """The number of games once every agent has played every level and run."""
        levels = sum(map(len, self.settings["levels"].values()))
        return int(self.settings["runs"]) * len(self.settings["agents"]) * levels

    @functools.cached_property
    def _table(self) -> "pd.DataFrame":
        import pandas as pd

        return pd.DataFrame(self.rows, columns=COLUMNS)

    @property
    def table(self) -> "pd.DataFrame":
        """A row for each game played.

        If a language model has played, three more columns count its `replies`, those that were
        `invalid`, and the `random_moves` for which it gave no valid one.
        """
        import pandas as pd

        numbered = pd.Series(self._table.level.unique(), dtype=str).str.fullmatch(
            "0|[1-9][0-9]{0,8}"
        )
        table = self._table.astype({"level": int} if numbered.all() else {}).copy()
        if self._counts:
            counts = [self._counts.get(row.key, {}) for row in self.rows]
            table = table.join(pd.DataFrame(counts).astype("Int64"))
        return table

    @functools.cached_property
    def _counts(self) -> dict[Key, dict[str, int]]:
        """Those of each transcript."""
        players = self.settings["players"]
        rows = {row.key: row for row in self.rows if players[row.agent][row.game].get("asks")}
        latest = {
            key: (own := _transcripts(record).get(self._setup(rows[key]).seat)) and own.counts()
            for key, record in self._records(rows)
        }
        return {key: counts for key, counts in latest.items() if counts}

    def _replies(self) -> str:
        """A sentence on each language model."""
        totals = collections.defaultdict[str, collections.Counter[str]](collections.Counter)
        for (agent, *_), counts in sorted(self._counts.items()):
            totals[agent].update(counts)
        words = (
            " Invalid replies of {}: {invalid:,} of {replies:,}; random moves: {random_moves:,}."
        )
        return "".join(words.format(agent, **counts) for agent, counts in totals.items())

    def summary(self) -> str:
        """What was played, and how, in a few sentences."""
        settings = self.settings
        budgets = {budget for games in settings["budgets"].values() for budget in games.values()}
        budget = budgets.pop() if len(budgets) == 1 else "set for each agent and game"
        count = f"{len(self.rows):,}"
        if len(self.rows) < self.planned:
            count = f"Unfinished: {count} of {self.planned:,}"
        seeds = ", ".join(map(str, dict.fromkeys(part.plan["seed"] for part in self._parts)))
        cure = " A call that names all its agents, games, levels and runs finishes it."
        outcomes = collections.Counter(row.outcome for row in self.rows)
        most = settings.get("max_moves")
        limit = f"at {most:,} moves, as draws" if most else "as endless"
        return (
            f"{count} episodes. Agents: {len(settings['agents'])}. "
            f"Games: {len(settings['games'])}. Runs a level: {settings['runs']}. "
            f"Budget a move: {budget}. Seed: {seeds}. edsgym {settings['version']}."
            + f" Forfeited by the opponent: {outcomes[VOID]:,}." * (VOID in outcomes)
            + f" Stopped {limit}: {outcomes[STOPPED]:,}." * (STOPPED in outcomes)
            + self._replies()
            + cure * (len(self.rows) < self.planned)
        )

    def by_game(self) -> "pd.DataFrame":
        """Wins, mean score, mean ticks and Formula-1 points, on what a game's agents share."""
        from edsgym.tournament.ranking import by_game

        return by_game(self._played())

    def by_level(self) -> "pd.DataFrame":
        """Wins and mean score for each game, level and agent, from all seats against all rivals."""
        from edsgym.tournament.ranking import shared, summarise

        table = self._played()
        levels = {key: setup.level for key, setup in self._setups()}
        table = table.assign(board=_looked_up(table, levels))
        if (paired := table.board != table.level).any():  # an agent may have met other rivals
            common = shared(table[paired], ["game", "board"])
            met = table.set_index(["game", "board"]).index.isin(
                [*zip(common.game, common.board, strict=True)]
            )
            table = table[~met | table.index.isin(common.index)]
        return summarise(table.assign(level=table.board), ["game", "level", "agent"])

    def ranking(self) -> "pd.DataFrame":
        """Formula-1 points and win rates with 95% intervals, on what all agents have played."""
        from edsgym.tournament.ranking import ranking

        return ranking(self._played())

    def compare(
        self, first: str, second: str, measure: str = "wins", game: str | None = None
    ) -> "Comparison":
        """A paired test of "wins" or "score", on the seeds that both met in one game or in all."""
        from edsgym.tournament.comparison import compare, side_by_side

        table = self._played(game)
        first, second = (_spelt("agent", name, self.settings["agents"]) for name in (first, second))
        columns = side_by_side(table[table.agent.isin([first, second])], measure)
        if (found := compare(columns, first, second, measure)) is None:
            raise ValueError(f"{first} and {second} have not finished any level with the same seed")
        return found

    def neighbours(self) -> "pd.DataFrame":
        """Each agent in the ranking compared with the next, and whether their wins `differ`."""
        from edsgym.tournament.comparison import neighbours
        from edsgym.tournament.ranking import shared

        return neighbours(shared(self._played(), []), list(self.ranking().index))

    @property
    def round_robins(self) -> list[str]:
        """The games in which the agents play each other."""
        return sorted({game for (game, _), setup in self._setups() if setup.rival})

    def head_to_head(self, game: str | None = None) -> "pd.DataFrame":
        """In a round robin, the share of games that each row's agent won against each column's."""
        from edsgym.tournament.ratings import head_to_head

        return head_to_head(self._with_rivals(game))

    def ratings(self, game: str | None = None) -> "pd.DataFrame":
        """In a round robin, Elo ratings around 0 with 95% intervals, best agent first."""
        from edsgym.tournament.ratings import ratings

        return ratings(self._with_rivals(game))

    def report(self, folder: StrPath | None = None, replays: bool = True) -> Path:
        """Write the images and one HTML page, into `report` by default, and return the page.

        With `replays`, it links to a page of each agent's first episode in each game.
        """
        from edsgym.tournament.report import write_report

        usual = self.folder / ("report" if len(self.folders) == 1 else "joint-report")
        return write_report(self, Path(folder).expanduser() if folder else usual, replays)

    def game(self, name: str) -> Game | None:
        """The game of that name, or None if its class is neither built in, installed nor loaded."""
        saved = self.settings["games"][name]
        if name not in self._games and (world := saved_world(saved["world"])):
            self._games[name] = world.match_part.from_saved(world, name, saved)
        return self._games.get(name)

    def measures(self, game: str) -> dict[str, list[dict[str, Json]]]:
        """What the game's world kept of each finished episode, by agent."""
        ended = (row for row in self.rows if row.finished and row.outcome != STOPPED)
        keys = {row.key for row in ended if row.game == game}
        latest = {key: record["measures"] for key, record in self._records(keys)}
        by_agent: dict[str, list[dict[str, Json]]] = {}
        for key in sorted(latest):
            by_agent.setdefault(key[0], []).append(latest[key])
        return by_agent

    def episode(
        self, agent: str, game: str, level: int | str = 0, run: int = 0, player: Playable = None
    ) -> Episode:
        """A recorded game, with the agent's opinions where they were kept or can be worked out.

        Only a folder of format 1 needs to be given the `player`, if that was written in Python.
        """
        row = self.row(agent, game, level, run)
        if player is None:
            with suppress(ValueError):
                return self._explained(row, None)
            return self._replayed(row)
        return self._explained(row, player)

    def transcript(self, agent: str, game: str, level: int | str = 0, run: int = 0) -> Transcript:
        """All that a language model was told and said in a recorded game."""
        row = self.row(agent, game, level, run)
        if (found := _transcripts(self._record(row)).get(self._setup(row).seat)) is None:
            raise ValueError(f"{row.agent} has no transcript, which only a LanguageModel keeps")
        return found

    def replay(self, agent: str, game: str, level: int | str = 0, run: int = 0) -> Iterator[Any]:
        """Each state of a recorded game in which the agent moved, and then the last."""
        row = self.row(agent, game, level, run)
        return iter(self._replayed(row).states_of(self._setup(row).seat))

    def opinions(
        self, agent: str, game: str, level: int | str = 0, run: int = 0, player: Playable = None
    ) -> list[Opinion | None]:
        """What the agent thought in each state of `replay` but the last, or None for a script."""
        row = self.row(agent, game, level, run)
        return self._explained(row, player).opinions_of(self._setup(row).seat)

    def save_gif(
        self,
        path: StrPath,
        agent: str,
        game: str,
        level: int | str = 0,
        run: int = 0,
        *,
        voices: bool = False,
        player: Playable = None,
    ) -> None:
        """Draw a recorded game; with `voices`, above the agent's `opinions`."""
        row = self.row(agent, game, level, run)
        if voices:
            self._explained(row, player).save_gif(path, self._setup(row).seat)
        else:
            self._replayed(row).save_gif(path)

    def save_log(
        self, path: StrPath, agent: str, game: str, level: int | str = 0, run: int = 0
    ) -> None:
        """Write a recorded grid game as an action log that GVGAI can replay."""
        row = self.row(agent, game, level, run)
        self._replayed(row).game.match_part.save_log(path, row.seed, self._record(row)["moves"])

    def _record(self, row: Row, read: dict[str, Json] | None = None) -> dict[str, Json]:
        if not (record := read or dict(self._records([row.key])).get(row.key)):
            raise ValueError(f"{self._origin(row.key)[0].store.folder} has no moves for {row.key}")
        return with_replies(record) if self._setup(row).rival else record

    def _setup(self, row: Row) -> Setup:
        return Setup.from_saved(row.level, self.settings["levels"][row.game][row.level])

    def _replayed(
        self, row: Row, record: dict[str, Json] | None = None, agent: Player | None = None
    ) -> Episode:
        record, setup = record or self._record(row), self._setup(row)
        if (played := self.game(row.game)) is None:
            world = self.settings["games"][row.game]["world"]
            cure = f"import the class {world}, or give `edsgym report` --game FILE.py:{world}"
            raise ValueError(f"to replay {row.game}, first {cure}")
        agent = agent or replayed(record["moves"], row.agent)
        rival = replayed(record.get("replies", ()), str(setup.rival))  # for all its seats
        runner = runner_of(played, setup, agent, None if setup.rival is None else lambda _: rival)
        runner.most_moves = self.settings.get("max_moves")
        episode = runner.play(row.seed)
        _add_transcripts(episode, _transcripts(record))
        same_score = math.isclose(episode.scores[setup.seat], row.score)  # spreadsheets round
        if row.finished and not (same_score and episode.states[-1].tick == row.ticks):
            raise ValueError(f"the saved moves of {row.key} do not lead to its saved result")
        return episode

    def _first_episodes(self) -> Iterator[tuple[Row, Episode]]:
        """Each agent's first finished episode of each game, wherever that can be replayed.

        It has opinions only if they were kept, so that no agent has to think again.
        """
        first = {(row.agent, row.game): row for row in reversed(self.rows) if row.finished}
        records = dict(self._records({row.key for row in first.values()}))
        for row in (row for row in first.values() if row.key in records):
            with suppress(ValueError, ImportError):  # its game has changed or gone
                record = self._record(row, records[row.key])
                if "opinions" in record:
                    yield row, self._explained(row, None, record)
                else:
                    yield row, self._replayed(row, record)

    def _explained(self, row: Row, player: Playable, record: Json = None) -> Episode:
        record, seat = record or self._record(row), self._setup(row).seat
        if "opinions" in record:
            agent, opinions = None, unpack_opinions(record["opinions"])
        else:
            agent, opinions = asking_again(
                self._made_again(row, player), record["moves"], row.agent
            )
        episode, left = self._replayed(row, record, agent), iter(opinions)
        listed = (each and listed_opinion(each, episode.game) for each in left)
        episode.opinions = [
            tuple(next(listed, None) if each == seat else None for each in movers)
            for movers in episode.movers
        ]
        return episode

    def _made_again(self, row: Row, player: Playable) -> Player:
        part, own = self._origin(row.key)
        budget = read_budget(part.plan["budgets"][own[0]][row.game])
        if budget.ms:
            raise ValueError(
                "this game's opinions were not kept, and a budget of time never repeats"
            )
        if player is not None:
            player = Entrant.of(player).loaded(row.game).player
        else:
            try:
                player = named(part.plan["players"][own[0]][row.game]["recipe"] or "")
            except (ValueError, OSError):
                cure = "give it as `player`, or to `edsgym report` as --agent"
                raise ValueError(f"the folder cannot make {row.agent} again; {cure}") from None
        return adapt(player, budget, player_seeds(part.plan, own, row.seed)[0])

    def _origin(self, key: Key) -> tuple[Part, Key]:
        return self._origins.get(key, (self._parts[0], key))

    def _records(self, keys: Collection[Key]) -> Iterator[tuple[Key, dict[str, Json]]]:
        for part in self._parts:
            if wanted := {
                own: key for key in keys for of, own in [self._origin(key)] if of is part
            }:
                yield from ((wanted[own], record) for own, record in part.store.records(wanted))

    def _setups(self) -> Iterator[tuple[tuple[str, str], Setup]]:
        for game, levels in self.settings["levels"].items():
            yield from (((game, n), Setup.from_saved(n, saved)) for n, saved in levels.items())

    @functools.cached_property
    def _judged(self) -> "pd.DataFrame":
        from edsgym.tournament.ranking import with_forfeits

        forfeited = {row.game for row in self.rows if row.outcome == VOID}
        cooperative = [name for name in forfeited if getattr(self.game(name), "cooperative", False)]
        return with_forfeits(self._table, cooperative)

    def _played(self, game: str | None = None) -> "pd.DataFrame":
        table = self._judged
        if game is not None:
            table = table[table.game == _spelt("game", game, self.settings["games"])]
        if table.empty:
            raise ValueError(f"no game of the tournament in {self.folder} has ended yet")
        return table

    def _with_rivals(self, game: str | None) -> "pd.DataFrame":
        table, rivals = self._played(game), {key: each.rival for key, each in self._setups()}
        if (table := table.assign(rival=_looked_up(table, rivals)).dropna(subset="rival")).empty:
            raise ValueError("the agents have not played each other; ask for a round robin")
        return table

    def row(self, agent: str, game: str, level: int | str = 0, run: int = 0) -> Row:
        """The row of one game, from names in any letter case."""
        rows = self.rows
        for field, wanted in {"agent": agent, "game": game, "level": level, "run": run}.items():
            value = _spelt(field, str(wanted), {str(getattr(row, field)) for row in rows})
            rows = [row for row in rows if str(getattr(row, field)) == value]
        return rows[0]

    def _repr_html_(self) -> str:
        from edsgym.tournament import readable

        ranked, note = readable.ranked_on(self) if self.rows else (None, "")
        table = "" if ranked is None else readable.ranking(ranked).to_html(index=False, border=0)
        return f"{table}<p>{html.escape(f'{self.summary()} {note}'.strip())}</p>"

    def __repr__(self) -> str:
        folders = ", ".join(map(str, self.folders))
        return f"<Results of {len(self.rows)} of {self.planned} games in {folders}>"


def _transcripts(record: dict[str, Json]) -> dict[int, Transcript]:
    saved = record.get("transcripts", {})
    return {int(seat): Transcript.from_saved(each) for seat, each in saved.items()}


def _add_transcripts(episode: Episode, transcripts: dict[int, Transcript]) -> None:
    episode.transcripts = transcripts
    left = {n: map(each.reasons, range(len(each.moves))) for n, each in transcripts.items()}
    episode.reasons = [
        tuple(next(left[seat], ()) if seat in left else () for seat in movers)
        for movers in episode.movers
    ]


def _spelt(what: str, wanted: str, known: Collection[str]) -> str:
    """A name as the results have it, from any letter case."""
    alike = sorted(name for name in known if name.lower() == str(wanted).lower())
    if not alike:
        some = ", ".join(sorted(known)[:50])
        raise ValueError(f"{unknown(what, str(wanted), known)} (the results have {some})")
    return wanted if wanted in alike else alike[0]


def _looked_up(table: "pd.DataFrame", values: dict[tuple[str, str], Any]) -> list[Any]:
    return [values[key] for key in zip(table.game.tolist(), table.level.tolist(), strict=True)]


def load(folder: StrPath | Iterable[StrPath], *others: StrPath) -> Results:
    """Open a tournament's folder, or several as one."""
    return Results(*([folder] if isinstance(folder, str | os.PathLike) else folder), *others)
