"""A study's results, finished or not, and what follows from them."""

import functools
import itertools
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy import stats

from edsgym.benchmark import readable
from edsgym.benchmark.folder import blaming, budget_text, load_learner, read
from edsgym.benchmark.scores import MEASURES, Scores, reference
from edsgym.benchmark.splits import EPISODES, GAMES, VERSION, finished
from edsgym.benchmark.statistics import TRIMMED, Estimate, improvement, trimmed_mean
from edsgym.benchmark.training import CURVE, kept_network
from edsgym.files import StrPath
from edsgym.parts import Json
from edsgym.players.network import Network
from edsgym.vgdl.errors import unknown

RECORD = "study.json"
_CURVE_COLUMNS = ["agent", "game", "training_seed", "done", "test_win_rate", "test_score"]


class Comparison(NamedTuple):
    """The first entrant's mean less the second's, and its probability of improvement."""

    difference: Estimate
    p_value: float
    improvement: Estimate


def folder_of(parent: Path, entry: Json, game: Json, seed: int) -> Path:
    """Of an entrant's test. A search's is inside that of the run whose network it has."""
    if "objective" not in entry:
        return Path(parent, entry["folder"], game["stem"])
    run = Path(parent, entry["folder"], f"{game['stem']}-{seed}")
    return run / f"PUCT@{entry['search']}" if "search" in entry else run


class Study(Mapping[str, Scores]):
    """Each entrant's `Scores` by its name, and their comparison.

    Attributes:
        games: the names of all that were asked for.
        pooled: those that every entrant has finished, on which results over all games rest.
        scales: Random's and Council's win rate and mean score, by game.
    """

    def __init__(self, folder: Path, record: Json) -> None:
        self.folder, self.record, self.games = folder, record, list(record["games"])
        self.seeds, entrants = int(record["seeds"]), record["entrants"]
        self.scales = {game: self._scale(game) for game in self.games}
        self.is_benchmark = all(
            game in GAMES and (saved["stem"], len(saved["levels"])) == (game, EPISODES)
            for game, saved in record["games"].items()
        )
        self._scores, self.unfinished, incomplete = dict[str, Scores](), 0, set()
        for name, entry in entrants.items():
            seeds, tables = self.seeds if self.learns(name) else 1, []
            for game, seed in itertools.product(self.games, range(seeds)):
                if (table := self._table(entry, game, seed)) is None:
                    self.unfinished += 1
                    incomplete.add(game)
                else:
                    tables.append(table.assign(training_seed=seed))
            if tables:
                budget = f"{budget_text(record)}, " * self.learns(name)
                self._scores[name] = Scores(
                    pd.concat(tables, ignore_index=True),
                    f"{budget}{name}, edsgym {record['version']}",
                    None if self.is_benchmark else self.scales,
                    1 if self.learns(name) else self.seeds,
                )
        self.pooled = [game for game in self.games if game not in incomplete]

    def _table(self, entry: Json, game: str, seed: int) -> pd.DataFrame | None:
        saved = self.record["games"][game]
        return finished(folder_of(self.folder, entry, saved, seed), saved["levels"], saved["runs"])

    def _scale(self, game: str) -> Json:
        if self.record["games"][game]["has_reference"]:
            return reference()[game]
        tables = {n: self._table(entry, game, 0) for n, entry in self.record["references"].items()}
        return {
            name: {"wins": (table.outcome == "win").mean(), "score": table.score.mean()}
            for name, table in tables.items()
            if table is not None
        }

    def __getitem__(self, name: str) -> Scores:
        return self._scores[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._scores)

    def __len__(self) -> int:
        return len(self._scores)

    def learns(self, name: str) -> bool:
        """Whether an entrant is trained, and so has a run for each seed."""
        return "objective" in self.record["entrants"][name]

    def _expect_a_run(self) -> None:
        if not self:
            raise ValueError(f"no run of the study in {self.folder} has ended yet")

    @property
    def table(self) -> pd.DataFrame:
        """A row for each test episode of each run."""
        self._expect_a_run()
        tables = (scores.table.assign(agent=name) for name, scores in self.items())
        return pd.concat(tables, ignore_index=True)

    @functools.cached_property
    def curves(self) -> pd.DataFrame:
        """The points of each finished run's curve. `done` is the share of the budget."""
        found = []
        for name, scores in self.items():
            if self.learns(name) and "search" not in self.record["entrants"][name]:
                runs = scores.table[["game", "training_seed"]].drop_duplicates()
                for game, seed in runs.itertuples(index=False):
                    if (path := self.run_folder(name, game, seed) / CURVE).exists():
                        with blaming(path):
                            points = pd.read_csv(path, dtype=float)
                        found.append(points.assign(agent=name, game=game, training_seed=seed))
        table = pd.concat(found, ignore_index=True) if found else pd.DataFrame()
        return table.reindex(columns=list(dict.fromkeys([*_CURVE_COLUMNS, *table.columns])))

    def run_folder(self, name: str, game: str, seed: int = 0) -> Path:
        """That of one run. `tournament.load` opens its test, in which the entrant is "Player"."""
        _expect("entrant", name, self.record["entrants"])
        _expect("game", game, self.games)
        return folder_of(
            self.folder, self.record["entrants"][name], self.record["games"][game], seed
        )

    def network(self, name: str, game: str, seed: int = 0) -> Network:
        """The network that a learner's run has left."""
        folder = self.run_folder(name, game, seed)
        folder = folder.parent if "search" in self.record["entrants"][name] else folder
        if (network := kept_network(folder)) is None:
            raise FileNotFoundError(f"{folder} holds no network")
        return network

    def _repeated(self, name: str, runs: Any) -> Any:
        return runs if self.learns(name) else np.tile(runs, (max(self.seeds, 2), 1))

    def by_game(self) -> pd.DataFrame:
        """Each entrant's win rate and mean score in each game, with 95% intervals."""
        rows = {}
        for game, (name, scores) in itertools.product(self.games, self.items()):
            if (won := scores.runs("wins").get(game)) is not None:
                wins, score = (
                    trimmed_mean([self._repeated(name, runs)])[0]
                    for runs in (won, scores.runs("score")[game])
                )
                if np.isnan(wins.low) and (len(won) > 1 or not self.learns(name)):
                    # All were won or lost, which is no certainty.
                    reach = 1 - 0.025 ** (1 / won.shape[1])
                    wins = Estimate(wins.value, wins.value - reach, wins.value + reach)
                rows[game, name] = *np.clip(wins, 0, 1), *score, len(won)
        columns = ["win_rate", "low", "high", "score", "score_low", "score_high", "runs"]
        index = pd.MultiIndex.from_tuples(list(rows), names=["game", "agent"])
        return pd.DataFrame(list(rows.values()), index, columns)

    def _pooled(self, runs: dict[str, Any]) -> list[Any]:
        return [runs[game] for game in self.pooled if game in runs]

    def iqm(self, measure: str = "wins") -> pd.DataFrame:
        """Each entrant's interquartile mean of normalised "wins" or "score", with its interval."""
        found = [
            trimmed_mean(self._pooled(scores.normalised(measure)), trimmed=TRIMMED)[0]
            for scores in self.values()
        ]
        return pd.DataFrame(found, pd.Index(list(self), name="agent"), list(Estimate._fields))

    def compare(
        self, first: str, second: str, measure: str = "wins", game: str | None = None
    ) -> Comparison:
        """A test of "wins" or "score" over the seeds, in one game or normalised over all."""
        for name in (first, second):
            _expect("entrant", name, self)
        plain = {name: self[name].runs(measure) for name in (first, second)}
        if game is None:
            scaled = (self._pooled(self[name].normalised(measure)) for name in (first, second))
            unscaled = [self._pooled(plain[name]) for name in (first, second)]
        else:
            _expect("game", game, [each for each in plain[first] if each in plain[second]])
            unscaled = [[plain[name][game]] for name in (first, second)]
            scaled = ([self._repeated(name, plain[name][game])] for name in (first, second))
        return Comparison(*trimmed_mean(*scaled), improvement(*unscaled))  # type: ignore[arg-type]

    def comparisons(self, game: str | None = None) -> pd.DataFrame:
        """Each pair by each measure, the leader first. `differ` allows for the number of tests."""
        rows, names = [], [name for name in self if game is None or game in self[name].runs()]
        for measure, pair in itertools.product(MEASURES, itertools.combinations(names, 2)):
            if (found := self.compare(*pair, measure, game)).difference.value < 0:
                found = self.compare(*(pair := pair[::-1]), measure, game)
            rows.append((measure, *pair, *found.difference, found.p_value, *found.improvement))
        columns = ["measure", "first", "second", "difference", "low", "high", "p_value"]
        columns += ["improvement", "improvement_low", "improvement_high"]
        table = pd.DataFrame(rows, columns=columns)
        tested = table.p_value.dropna()
        adjusted = stats.false_discovery_control(tested.to_numpy(float))
        differ = pd.Series(np.asarray(adjusted) < 0.05, tested.index)
        return table.assign(differ=differ.reindex(table.index, fill_value=False))

    def summary(self) -> str:
        """What was run, and how, in a few sentences."""
        seen = [game for game, saved in self.record["games"].items() if not saved["held_out"]]
        scaled = {game for scores in self.values() for game in scores.normalised("score")}
        unscaled = [game for game in self.pooled if game not in scaled]
        return (
            f"Unfinished: {self.unfinished:,} runs are left, and results over all games rest on "
            f"{', '.join(self.pooled) or 'none'}. "
            * bool(self.unfinished)
            + f"edsgym benchmark {VERSION}. " * self.is_benchmark
            + f"Games: {len(self.games)}. Training seeds: {self.seeds}. "
            f"Budget a run: {budget_text(self.record)}. edsgym {self.record['version']}."
            + f" The test levels are not held out in {', '.join(seen)}." * bool(seen)
            + f" Left out of normalised scores, for want of a scale: {', '.join(unscaled)}."
            * bool(unscaled)
        )

    def figure(self, game: str) -> Any:
        """The held-out curves of one game, as a Matplotlib figure."""
        from edsgym.benchmark.plots import curves

        _expect("game", game, self.games)
        return curves(self, game)

    def report(self, folder: StrPath | None = None) -> Path:
        """Write the images and one HTML page, into `report` by default, and return the page."""
        from edsgym.benchmark.report import write_report

        self._expect_a_run()
        return write_report(self, Path(folder).expanduser() if folder else self.folder / "report")

    def __repr__(self) -> str:
        return f"<Study of {', '.join(self.record['entrants'])} in {self.folder}>"

    def __str__(self) -> str:
        return readable.as_text(self)

    def _repr_html_(self) -> str:
        return readable.as_html(self)


def _expect(what: str, name: str, known: Any) -> None:
    if name not in known:
        raise ValueError(f"{unknown(what, str(name), known)} (the study has {', '.join(known)})")


def load(folder: StrPath) -> Any:
    """The `Study` that was last run in a folder, or the `Scores` in one learner's folder."""
    if not (path := Path(folder).expanduser() / RECORD).exists():
        return load_learner(path.parent)
    record = read(path)
    with blaming(path):
        return Study(path.parent, record)
